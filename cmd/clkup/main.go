// Command clkup is clickup-cli under a shorter name.
package main

import "github.com/clickcrew/clickcrew/cmd/internal/cli"

func main() { cli.Main("clkup") }
