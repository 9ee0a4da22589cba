// Package agentcmd holds the commands that teach the others to an agent or a shell: agent-config and completions.
package agentcmd

import (
	"bytes"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/atomicfile"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands returns the commands. The function all gives every command of the program, these included.
func Commands(a *app.App, all func() []tool.Tool) []tool.Tool {
	block := func() string { return reference(a.Name, all()) }
	show := app.Command[struct{}]{
		Name: "show", Group: "agent-config", Class: tool.Read,
		Description: "Print a short reference to every command, for an agent's instructions.",
		Run: func(context.Context, *app.App, struct{}) (tool.Result, error) {
			_, err := fmt.Fprintln(a.Stdout, block())
			return tool.Result{}, err
		},
	}
	return a.Commands(show, inject(block), initProject, completions)
}

const byteOrderMark = "\ufeff"

// projectFile is a file of the user's that is changed in place. It need not exist yet.
type projectFile struct {
	path, text string
	mode       fs.FileMode
}

func readProjectFile(path string) (projectFile, error) {
	info, err := os.Stat(path)
	if errors.Is(err, fs.ErrNotExist) {
		return projectFile{path: path, mode: 0o644}, nil
	}
	if err != nil {
		return projectFile{}, err
	}
	if !info.Mode().IsRegular() {
		return projectFile{}, fmt.Errorf("%s is not a file", path)
	}
	data, err := os.ReadFile(path)
	if bytes.IndexByte(data, 0) >= 0 {
		return projectFile{}, fmt.Errorf("%s is not UTF-8 text, so it was left as it is: save it as UTF-8", path)
	}
	return projectFile{path, string(data), info.Mode().Perm()}, err
}

// lines gives text the line ends that the file has.
func (f projectFile) lines(text string) string {
	if strings.Contains(f.text, "\r\n") {
		return strings.ReplaceAll(text, "\n", "\r\n")
	}
	return text
}

func (f projectFile) write(text string) error { return atomicfile.Write(f.path, []byte(text), f.mode) }
