package agentcmd

import (
	"context"
	"embed"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// CompleteCommand is the hidden command that the scripts call. It takes the word being typed,
// after a colon because Windows PowerShell drops an empty argument, and then the words before
// it. It prints a line for each candidate: the word, a tab and its help.
const CompleteCommand = "__complete"

//go:embed scripts
var scripts embed.FS

type completionsArgs struct {
	Shell string `json:"shell" cli:"<SHELL>" required:"" enum:"bash,elvish,fish,powershell,zsh" help:"The shell"`
}

var completions = app.Command[completionsArgs]{
	Name: "completions", Class: tool.Read,
	Description: "Print a shell's completion script. Its first lines say how to load it.",
	Run: func(_ context.Context, a *app.App, args completionsArgs) (tool.Result, error) {
		script, err := scripts.ReadFile("scripts/" + args.Shell)
		if err != nil {
			return tool.Result{}, err
		}
		name := strings.TrimSuffix(filepath.Base(a.Program), ".exe")
		if !regexp.MustCompile(`^\w[\w.-]*$`).MatchString(name) { // anything else could be code in a script
			name = a.Name
		}
		_, err = strings.NewReplacer("PROGRAM", name, "COMPLETE", CompleteCommand, "\r", "").WriteString(a.Stdout, string(script))
		return tool.Result{}, err
	},
}
