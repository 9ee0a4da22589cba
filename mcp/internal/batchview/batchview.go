// Package batchview puts what a batch did into the words and rows of a tool's answer.
package batchview

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// The columns of a [Row] in a shell. The id comes first, since -q prints the first column.
const (
	CreatedColumns = "id?,key?,ref?,title,outcome?"
	ChangedColumns = "id,key,title,outcome?,changes?"
)

// Args are the arguments that every batch tool takes.
type Args struct {
	DryRun    bool   `json:"dry_run" change:"false" help:"Only check"`
	RequestID string `json:"request_id" cli:"request-id" change:"false" help:"Makes a repeat safe"`
}

// Options returns the arguments as a batch takes them, with its progress going to the caller.
func (a Args) Options(ctx context.Context) taskqueue.BatchOptions {
	return taskqueue.BatchOptions{DryRun: a.DryRun, RequestID: a.RequestID, Progress: func(done, total int) { tool.Count(ctx, done, total) }}
}

// Row is what became of one row. It leaves out what the caller sent, and the outcome if that is the expected one.
type Row struct {
	Ref     string `json:"ref,omitempty"`
	ID      string `json:"id,omitempty"`
	Key     string `json:"key,omitempty"`
	Title   string `json:"title,omitempty"`
	Outcome string `json:"outcome,omitempty"`
	Changes string `json:"changes,omitempty"`
}

// Created returns the rows of a batch that creates tasks. refs has each row's ref, or "".
func Created(ctx context.Context, result taskqueue.BatchResult, refs []string) []Row {
	rows := make([]Row, len(result.Rows))
	for i, row := range result.Rows {
		rows[i] = Row{Ref: strings.TrimSpace(refs[i]), ID: row.ID, Key: row.Key}
		if row.Outcome == taskqueue.RowAlready {
			rows[i].Outcome = "created earlier"
		}
		if tool.IsCommand(ctx) || row.Outcome == taskqueue.RowPlanned {
			rows[i].Title = row.Title
		}
	}
	return rows
}

// Changed returns the rows of a batch that changes tasks.
func Changed(ctx context.Context, result taskqueue.BatchResult, dryRun bool) []Row {
	rows, why := make([]Row, len(result.Rows)), "the tasks were already as asked"
	for i, row := range result.Rows {
		rows[i] = Row{ID: row.ID, Key: row.Key, Changes: strings.Join(row.Changes, "; ")}
		if row.Earlier {
			rows[i].Outcome, why = "done earlier", "this request id has been carried out. To make the change again, use a new one"
		} else if row.Outcome == taskqueue.RowAlready {
			rows[i].Outcome = "unchanged"
		}
		if tool.IsCommand(ctx) || dryRun {
			rows[i].Title = row.Title
		}
	}
	if !dryRun && result.Count(taskqueue.RowDone) == 0 {
		tool.Notef(ctx, "Nothing was changed: %s.", why)
	}
	return rows
}

// DryRun says what a dry run would do. verb is "create" or "change".
func DryRun(result taskqueue.BatchResult, verb string) string {
	text := fmt.Sprintf("Dry run: nothing was written. It would %s %s", verb, count(result.Count(taskqueue.RowPlanned), "task"))
	if result.Requests > 0 {
		text += " with " + count(result.Requests, "request")
	}
	return text + "."
}

func count(n int, thing string) string {
	if n == 1 {
		return "1 " + thing
	}
	return fmt.Sprintf("%d %ss", n, thing)
}

// Explain adds to a [taskqueue.ErrUnfinished] how to go on, and what became of each row. refs may be nil.
// What is left comes first, since a long answer is cut at its end.
func Explain(ctx context.Context, err error, result taskqueue.BatchResult, refs []string) error {
	if !errors.Is(err, taskqueue.ErrUnfinished) {
		return err
	}
	var text strings.Builder
	if result.RequestID != "" {
		fmt.Fprintf(&text, "\nTo finish it, repeat the call with %s. Nothing is done twice.", tool.ArgWith(ctx, "request_id", result.RequestID))
	}
	for _, outcome := range []taskqueue.RowOutcome{taskqueue.RowUnknown, taskqueue.RowPartial, taskqueue.RowRemaining, taskqueue.RowDone} {
		var names []string
		for i, row := range result.Rows {
			if row.Outcome == outcome || row.Outcome == taskqueue.RowAlready && outcome == taskqueue.RowDone {
				names = append(names, describe(row, refs, i))
			}
		}
		if names != nil {
			fmt.Fprintf(&text, "\n%s: %s", outcome, strings.Join(names, ", "))
		}
	}
	return fmt.Errorf("%w%s", err, text.String())
}

func describe(row taskqueue.RowResult, refs []string, i int) string {
	name := cmp.Or(row.Key, tool.Place("tasks", i, ""))
	if refs != nil {
		if name = cmp.Or(strings.TrimSpace(refs[i]), tool.Place("tasks", i, "")); row.Key != "" {
			name += " = " + row.Key
		}
	}
	if row.Err != nil {
		name += fmt.Sprintf(" (%.300s)", row.Err)
	}
	return name
}

// Refuse returns the rows that could not be read, together with those that a dry run of the rest found bad.
func Refuse(unread *tool.Problems, dryRun error) error {
	if problems, ok := errors.AsType[taskqueue.RowErrors](dryRun); ok {
		return errors.Join(problems, unread.Err())
	}
	return taskqueue.Invalidf("nothing was written\n%w", unread.Err())
}
