package agentcmd

import (
	"context"
	"fmt"
	"os"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type injectArgs struct {
	File string `json:"file" cli:"<FILE>" help:"By default the project's CLAUDE.md, AGENTS.md or the like"`
}

func inject(block func() string) app.Command[injectArgs] {
	return app.Command[injectArgs]{
		Name: "inject", Group: "agent-config", Class: tool.Write,
		Description: "Put that reference in an agent's instruction file, or bring it up to date.",
		Run: func(_ context.Context, a *app.App, args injectArgs) (tool.Result, error) {
			if args.File == "" {
				args.File = instructionFile(a)
			}
			file, err := readProjectFile(a.Path(args.File))
			if err != nil {
				return tool.Result{}, err
			}
			text, err := withBlock(file, block())
			switch {
			case err != nil:
				return tool.Result{}, err
			case text == file.text:
				return tool.Messagef("The reference in %s is up to date", args.File), nil
			}
			return tool.Messagef("Wrote the reference to %s", args.File), file.write(text)
		},
	}
}

func instructionFile(a *app.App) string {
	names := []string{"CLAUDE.md", "agent.md", "AGENT.md", ".cursorrules", ".github/copilot-instructions.md", "AGENTS.md", "AI.md"}
	for _, name := range names {
		if info, err := os.Stat(a.Path(name)); err == nil && !info.IsDir() {
			return name
		}
	}
	return names[0]
}

// withBlock leaves every byte outside the markers as it was.
func withBlock(file projectFile, block string) (string, error) {
	text := file.text
	before, rest, _ := strings.Cut(text, beginMarker)
	_, after, closed := strings.Cut(rest, endMarker)
	switch markers := strings.Count(text, beginMarker) + strings.Count(text, endMarker); {
	case markers == 2 && closed:
		return before + file.lines(block) + after, nil
	case markers > 0:
		return "", fmt.Errorf("%s was left as it is, because it needs one %s and then one %s, or neither: fix the markers", file.path, beginMarker, endMarker)
	case strings.TrimSpace(strings.TrimPrefix(text, byteOrderMark)) == "":
		text += file.lines("# Project\n")
	}
	for !strings.HasSuffix(text, file.lines("\n\n")) {
		text += file.lines("\n")
	}
	return text + file.lines(block+"\n"), nil
}
