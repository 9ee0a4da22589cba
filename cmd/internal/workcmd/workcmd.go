// Package workcmd holds the commands around the work queue that are not tools: those that run and oversee a crew, and doctor.
package workcmd

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Commands returns the commands, and the work tools as commands.
func Commands(a *app.App) []tool.Tool {
	return slices.Concat(a.WorkTools(a.Board), a.Commands(run, watch, showLog, stop, pause, resume, requeue, importFile, inbox, answer, approve, sendBack, doctor))
}

func openList(ctx context.Context, a *app.App, name string) (app.WorkSession, taskqueue.List, error) {
	session, err := a.Board(ctx)
	if err != nil {
		return session, taskqueue.List{}, err
	}
	list, err := worktools.FindList(ctx, session.Board, name)
	return session, list, err
}

// forPeople reports whether nothing but a table was asked for, so that stdout need not be parsed.
func forPeople(a *app.App) bool {
	f := a.Flags
	return (f.Format == "" || f.Format == compact.Table) && f.JQ == "" && !f.Quiet
}

// printRows is for a command that has rows to show even though it goes on to fail.
func printRows[T any](ctx context.Context, a *app.App, rows []T, columns ...string) error {
	result, err := tool.RowsOf(rows...)
	if err != nil {
		return err
	}
	result.Columns = columns
	return a.Flags.Print(ctx, a.Stdout, result)
}
