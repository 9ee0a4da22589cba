package agentcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

const (
	hostFile   = ".mcp.json"
	serverName = "clickup-cli"
)

type initArgs struct {
	MCP bool `json:"mcp" help:"Also add this program to the project's .mcp.json"`
}

var initProject = app.Command[initArgs]{
	Name: "init", Group: "agent-config", Class: tool.Write,
	Description: "Write this project's .clickup.toml, with --token and --workspace if they are given.",
	Run: func(_ context.Context, a *app.App, args initArgs) (tool.Result, error) {
		if a.Flags.Demo {
			return tool.Result{}, errors.New("--demo never writes your config: leave it out to save settings")
		}
		var host projectFile
		var hostText string
		if args.MCP { // first, so that a broken file changes nothing
			program, err := os.Executable()
			if err == nil {
				host, err = readProjectFile(a.Path(hostFile))
			}
			if err == nil {
				hostText, err = withServer(host, program)
			}
			if err != nil {
				return tool.Result{}, err
			}
		}
		done, err := saveProject(a)
		switch {
		case err != nil:
			return tool.Result{}, err
		case !args.MCP:
			return tool.Messagef("%s", done), nil
		case hostText == host.text:
			return tool.Messagef("%s. Kept the %s server that %s has", done, serverName, hostFile), nil
		}
		if err := host.write(hostText); err != nil {
			return tool.Result{}, fmt.Errorf("%s, but not %s: %w", done, hostFile, err)
		}
		return tool.Messagef("%s. Wrote the %s server to %s", done, serverName, hostFile), nil
	},
}

// saveProject takes only flags: a token from the environment is not one that the user asked to have written down.
func saveProject(a *app.App) (done string, err error) {
	path, token := a.Path(config.ProjectFile), strings.TrimSpace(a.Flags.Token)
	settings := []config.Setting{
		{Table: "auth", Key: "token", Value: token},
		{Table: "defaults", Key: "workspace_id", Value: strings.TrimSpace(a.Flags.Workspace)},
	}
	if _, err := os.Stat(path); err == nil {
		if settings = slices.DeleteFunc(settings, func(s config.Setting) bool { return s.Value == "" }); len(settings) == 0 {
			return "Kept " + config.ProjectFile, nil
		}
	}
	if err := config.Save(path, settings...); err != nil {
		return "", err
	}
	if token != "" {
		a.Notef("Warning: %[1]s holds your token, so keep it out of git: add %[1]s to .gitignore", config.ProjectFile)
	}
	return "Wrote " + config.ProjectFile, nil
}

// withServer points our entry at program. Its flags stay, since one may be --read-only,
// and an entry that runs some other way, as through Docker, stays whole.
func withServer(file projectFile, program string) (string, error) {
	text := strings.TrimSpace(strings.TrimPrefix(file.text, byteOrderMark))
	if text == "" {
		text = "{}"
	}
	err := json.Unmarshal([]byte(text), new(json.RawMessage))
	if err == nil {
		text, err = withMember(text, "mcpServers", func(servers string) (string, error) {
			return withMember(servers, serverName, func(server string) (string, error) { return runningProgram(server, program) })
		})
	}
	var out bytes.Buffer
	if err == nil {
		err = json.Indent(&out, []byte(text), "", "  ")
	}
	if err != nil {
		return "", fmt.Errorf("nothing was written, because %s cannot be read: %w. Fix it and try again", file.path, err)
	}
	if old := new(bytes.Buffer); json.Indent(old, []byte(strings.TrimSpace(file.text)), "", "  ") == nil && old.String() == out.String() {
		return file.text, nil
	}
	return file.lines(out.String() + "\n"), nil
}

func runningProgram(server, program string) (string, error) {
	if server == "{}" {
		return `{"command":` + quote(program) + `,"args":["mcp","serve"]}`, nil
	}
	var entry struct{ Args []string }
	if err := json.Unmarshal([]byte(server), &entry); err != nil || len(entry.Args) == 0 || entry.Args[0] != "mcp" {
		return server, err
	}
	return withMember(server, "command", func(string) (string, error) { return quote(program), nil })
}

// withMember changes one member of a JSON object, and keeps the order and spelling of the rest.
// A missing or null member is changed from an empty object.
func withMember(object, key string, change func(string) (string, error)) (string, error) {
	if object[0] != '{' {
		return "", fmt.Errorf("want an object around %q, not %.40s", key, object)
	}
	var members []string
	at, old := -1, "{}"
	s := jsonscan.New(object)
	for name := range s.Keys() {
		value := s.Value()
		if name == key {
			if at = len(members); value != "null" {
				old = value
			}
		}
		members = append(members, quote(name)+":"+value)
	}
	if at < 0 {
		at, members = len(members), append(members, "")
	}
	value, err := change(old)
	members[at] = quote(key) + ":" + value
	return "{" + strings.Join(members, ",") + "}", err
}

func quote(text string) string {
	quoted, _ := json.Marshal(text) // a string always can be
	return string(quoted)
}
