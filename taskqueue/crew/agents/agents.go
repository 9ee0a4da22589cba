// Package agents drives Claude Code, Codex and Gemini CLI for a crew.
//
// Each preset lets its CLI edit files in the task's directory and call the work tools, and leaves the CLI's other
// permission checks on. The token is never in a command line, and no file is written in the task's directory.
package agents

import (
	"encoding/json"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// Named returns the preset called "claude", "codex" or "gemini".
func Named(name string) (crew.Agent, error) {
	var names []string
	for _, agent := range []crew.Agent{Claude(), Codex(), Gemini()} {
		if strings.EqualFold(agent.Name, name) {
			return agent, nil
		}
		names = append(names, agent.Name)
	}
	return crew.Agent{}, fmt.Errorf("there is no preset for the agent %q: choose one of %s", name, strings.Join(names, ", "))
}

// unlessGiven returns a flag with its value, unless the user's arguments have that flag or one of its rivals.
// Some CLIs refuse a flag that is given twice.
func unlessGiven(args []string, flag, value string, rivals ...string) []string {
	for _, arg := range args {
		name, _, _ := strings.Cut(arg, "=")
		if name == flag || slices.Contains(rivals, name) {
			return nil
		}
	}
	return []string{flag, value}
}

// mcpConfig is the list of MCP servers that Claude Code and Gemini CLI read.
type mcpConfig struct {
	Name    string               `json:"name,omitempty"` // these two make it a Gemini extension
	Version string               `json:"version,omitempty"`
	Servers map[string]mcpServer `json:"mcpServers"`
}

type mcpServer struct {
	Type    string            `json:"type"`
	URL     string            `json:"url"`
	Headers map[string]string `json:"headers"`
	// AlwaysLoad makes Claude Code show its model the tools from the start, without a search for them.
	AlwaysLoad bool `json:"alwaysLoad,omitempty"`
}

func serverAt(tools crew.Access) mcpServer {
	return mcpServer{Type: "http", URL: tools.URL, Headers: map[string]string{"Authorization": "Bearer " + tools.Token}}
}

// save writes the file for its owner alone, since it holds the token.
func (c mcpConfig) save(path string) error {
	data, err := json.Marshal(c)
	if err != nil {
		return err
	}
	if err := os.MkdirAll(filepath.Dir(path), 0o700); err != nil {
		return err
	}
	return os.WriteFile(path, data, 0o600)
}
