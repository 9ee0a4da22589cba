package workcmd

import (
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// followInterval is how often a log is looked at. It costs a read of the database, and no request.
const followInterval = 500 * time.Millisecond

type logArgs struct {
	Task   string `json:"task" required:"" cli:"<TASK>" help:"The task's key or id"`
	Follow bool   `json:"follow" help:"Go on until its latest attempt is over"`
}

type logRow struct {
	attemptRow
	Output string `json:"output"`
}

var showLog = app.Command[logArgs]{
	Name: "log", Group: "work", Class: tool.Read,
	Description: "Show each attempt that a runner has made at a task, with the end of its output.",
	Run: func(ctx context.Context, a *app.App, args logArgs) (tool.Result, error) {
		session, desk, err := openDesk(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		if args.Follow {
			return tool.Result{}, followLog(ctx, a, desk, args.Task, session.Zone)
		}
		asRows := !forPeople(a) || a.Flags.Fields != nil || a.Flags.NoHeader
		var rows []logRow
		err = desk.Log(ctx, args.Task, 0, func(entry crew.LogEntry) error {
			rows = append(rows, viewEntry(entry, session.Zone))
			if asRows {
				return nil
			}
			return printEntry(a.Stdout, entry, session.Zone)
		})
		if err == nil && len(rows) == 0 {
			tool.Notef(ctx, "No runner has worked on %s in the last 30 days.", args.Task)
		}
		if err != nil || !asRows {
			return tool.Result{}, err
		}
		return tool.Result{}, printRows(ctx, a, rows, "key", "attempt", "worker", "started", "ended", "outcome", "action?", "verify?", "branch?", "tokens?", "cost?")
	},
}

func viewEntry(entry crew.LogEntry, zone *time.Location) logRow {
	return logRow{viewAttempt(entry.Attempt, zone), entry.Output.Text}
}

// followLog writes text or, for --output json, a line for each piece of news.
func followLog(ctx context.Context, a *app.App, desk crew.Desk, task string, zone *time.Location) error {
	if err := a.RefuseOutputFlags(); err != nil {
		return err
	}
	if earlier, err := desk.Attempts(ctx, task); err == nil && len(earlier) == 0 {
		a.Notef("Waiting for a runner to start on %s.", task)
	}
	err := desk.Log(ctx, task, followInterval, func(entry crew.LogEntry) error {
		if a.Flags.Format == compact.JSON {
			return json.NewEncoder(a.Stdout).Encode(viewEntry(entry, zone))
		}
		return printEntry(a.Stdout, entry, zone)
	})
	if ctx.Err() != nil {
		return nil //nolint:nilerr // Ctrl-C is a usual way to end it
	}
	return err
}

func printEntry(w io.Writer, entry crew.LogEntry, zone *time.Location) error {
	var text strings.Builder
	row := viewAttempt(entry.Attempt, zone)
	if entry.First {
		fmt.Fprintf(&text, "== %s, attempt %d, by %s, started %s\n", row.Key, row.Number, row.Worker, row.Started.Format(time.DateTime))
	}
	if entry.Skipped > 0 {
		fmt.Fprintf(&text, "… %d bytes here are only in the log file.\n", entry.Skipped)
	}
	text.WriteString(entry.Output.Text)
	switch {
	case row.RunnerGone:
		text.WriteString("== Its runner gives no sign of life.\n")
	case !row.Ended.IsZero():
		text.WriteString(describeEnd(row))
	}
	_, err := io.WriteString(w, compact.Printable(text.String()))
	return err
}

func describeEnd(row attemptRow) string {
	text := fmt.Sprintf("== %s after %s", row.Outcome, row.Took)
	if why, _, _ := strings.Cut(row.Detail, "\n"); why != "" { // the rest is in the output
		text += ": " + why
	}
	tokens := ""
	if row.Tokens > 0 {
		tokens = fmt.Sprintf("%d in, %d out", row.InputTokens, row.OutputTokens)
	}
	for _, fact := range [][2]string{
		{"verify", string(row.Verify)}, {"branch", row.Branch}, {"changes", row.Changes}, {"tokens", tokens}, {"cost", row.Cost}, {"whole log", row.LogFile},
	} {
		if fact[1] != "" {
			text += fmt.Sprintf("\n   %s: %s", fact[0], fact[1])
		}
	}
	return text + "\n\n"
}
