// Command clickup-cli works in ClickUp from a shell, and serves the same tools over MCP.
package main

import "github.com/clickcrew/clickcrew/cmd/internal/cli"

func main() { cli.Main("clickup-cli") }
