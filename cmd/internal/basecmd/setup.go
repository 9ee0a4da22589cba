package basecmd

import (
	"bufio"
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"strconv"
	"strings"

	"golang.org/x/term"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

var setup = app.Command[struct{}]{
	Name: "setup", Class: tool.Write,
	Description: "Check a token, choose a workspace and save both.",
	Run: func(ctx context.Context, a *app.App, _ struct{}) (tool.Result, error) {
		if a.Flags.Demo {
			return tool.Result{}, errors.New("--demo needs no setup: leave it out to save your own token")
		}
		return tool.Result{}, prompter{a, bufio.NewReader(a.Stdin)}.setup(ctx)
	},
}

type prompter struct {
	*app.App
	lines *bufio.Reader
}

func (p prompter) setup(ctx context.Context) (err error) {
	token := strings.TrimSpace(p.Flags.Token)
	if token == "" {
		if token, err = p.ask(ctx, "ClickUp API token (Settings > Apps)", "--token", true); err != nil {
			return err
		}
	}
	client, err := clickup.New(p.ClientConfig(token))
	if err != nil {
		return err
	}
	me, err := client.Users.Me(ctx)
	if err != nil {
		return err
	}
	workspaces, err := client.Workspaces.List(ctx)
	if err != nil {
		return err
	}
	chosen, err := p.choose(ctx, workspaces)
	if err != nil {
		return err
	}
	path, err := p.SaveConfig(
		config.Setting{Table: "auth", Key: "token", Value: token},
		config.Setting{Table: "defaults", Key: "workspace_id", Value: chosen.ID},
	)
	if err != nil {
		return err
	}
	p.Notef("Signed in as %s, in the workspace %s (%s). Saved to %s", cmp.Or(me.Username, me.Email), chosen.Name, chosen.ID, path)
	if p.Config.Defaults.Backend.String() == app.Board {
		p.Notef("The work tools still use the board: remove defaults.backend from the config to use ClickUp.")
	}
	return nil
}

func (p prompter) choose(ctx context.Context, workspaces []clickup.Workspace) (clickup.Workspace, error) {
	answer := p.Flags.Workspace
	switch {
	case len(workspaces) == 0:
		return clickup.Workspace{}, errors.New("this token sees no workspace: join or create one in ClickUp first")
	case answer == "" && len(workspaces) == 1:
		return workspaces[0], nil
	case answer == "":
		for i, w := range workspaces {
			p.Notef("  %d. %s (%s)", i+1, w.Name, w.ID)
		}
		var err error
		if answer, err = p.ask(ctx, "Workspace", "--workspace", false); err != nil {
			return clickup.Workspace{}, err
		}
		if n, err := strconv.Atoi(answer); err == nil && n >= 1 && n <= len(workspaces) {
			return workspaces[n-1], nil
		}
	}
	describe := func(w clickup.Workspace) match.Entry { return match.Entry{ID: w.ID, Name: w.Name} }
	return match.Set[clickup.Workspace]{Kind: "workspace", Items: workspaces, Describe: describe}.Find(answer)
}

// ask reads in a goroutine, since a read from a terminal does not end on Ctrl-C.
func (p prompter) ask(ctx context.Context, question, flag string, secret bool) (string, error) {
	fmt.Fprint(p.Stderr, question+": ")
	read := func() string {
		line, _ := p.lines.ReadString('\n') // a last line needs no newline, and no line is an empty answer
		return line
	}
	if file, ok := p.Stdin.(*os.File); ok && secret {
		fd := int(file.Fd())
		if state, err := term.GetState(fd); err == nil {
			defer func() {
				_ = term.Restore(fd, state) // or Ctrl-C would leave the echo off
				fmt.Fprintln(p.Stderr)
			}()
			read = func() string {
				line, _ := term.ReadPassword(fd)
				return string(line)
			}
		}
	}
	answers := make(chan string, 1)
	go func() { answers <- strings.TrimSpace(read()) }()
	select {
	case <-ctx.Done():
		return "", context.Cause(ctx)
	case answer := <-answers:
		if answer == "" {
			return "", fmt.Errorf("no answer, so nothing was saved: type one, or give %s", flag)
		}
		return answer, nil
	}
}
