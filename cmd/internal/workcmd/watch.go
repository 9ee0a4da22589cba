package workcmd

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const clearScreen = "\x1b[H\x1b[2J"

type watchArgs struct {
	List     string  `json:"list" required:"" help:"The list's name, key or id"`
	Interval float64 `json:"interval" min:"0.05" help:"Seconds between looks (1 on the board, 5 on ClickUp)"`
}

var watch = app.Command[watchArgs]{
	Name: "watch", Group: "work", Class: tool.Read,
	Description: "Show who holds what in a list, live, until Ctrl-C.",
	Run: func(ctx context.Context, a *app.App, args watchArgs) (tool.Result, error) {
		_, list, err := openList(ctx, a, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		interval := 5 * time.Second // each look may cost some of the token's requests
		if args.Interval > 0 {
			interval = time.Duration(min(args.Interval, 24*time.Hour.Seconds()) * float64(time.Second))
		} else if a.Settings.Backend == app.Board {
			interval = time.Second
		}
		return tool.Result{}, watchList(ctx, a, list, interval)
	},
}

// watchList redraws a terminal, and to anything else writes a frame whenever it differs from the last.
func watchList(ctx context.Context, a *app.App, list taskqueue.List, interval time.Duration) error {
	var home, shown string
	if forPeople(a) && app.TerminalWidth(a.Stdout) > 0 {
		home = clearScreen
	}
	for first := true; ; first = false {
		frame, err := statusFrame(ctx, a, list)
		switch {
		case ctx.Err() != nil:
		case err != nil && (first && !errors.Is(err, taskqueue.ErrBusy) || errors.Is(err, taskqueue.ErrNotFound)):
			return err
		case err != nil:
			a.Notef("Not up to date: %v", err)
			shown = ""
		case frame != shown:
			if _, err := io.WriteString(a.Stdout, home+frame); err != nil {
				return err
			}
			shown = frame
		}
		select {
		case <-ctx.Done():
			return nil // the one way to end a watch
		case <-time.After(interval):
		}
	}
}

// statusFrame is what `work queue-status` prints, under a heading with its counts.
func statusFrame(ctx context.Context, a *app.App, list taskqueue.List) (string, error) {
	tools := worktools.Tools(a.Board)
	status := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "queue_status" })].InShell()
	arguments, err := json.Marshal(map[string]string{"list": list.ID})
	if err != nil {
		return "", err
	}
	var counts []string
	ctx = tool.WithHost(ctx, tool.Host{Note: func(note string) { counts = append(counts, note) }})
	result, err := status.Call(ctx, arguments)
	if err != nil {
		return "", err
	}
	var rows bytes.Buffer
	if err := a.Flags.Print(ctx, &rows, result); err != nil || !forPeople(a) {
		return rows.String(), err
	}
	return compact.Printable(fmt.Sprintf("%s: %s\n", list.Name, strings.Join(counts, "\n"))) + rows.String() + "\n", nil
}
