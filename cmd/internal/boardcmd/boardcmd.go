// Package boardcmd holds the `board` commands: all that only a person may do on the built-in board.
package boardcmd

import (
	"cmp"
	"context"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// Commands returns the commands.
func Commands(a *app.App) []tool.Tool {
	commands := append(a.Commands(initBoard, export, importBoard, workspaceList, workspaceAdd), tool.Bind(provideAdmin(a),
		memberList, memberAdd, memberRemove,
		placeholderList, placeholderAdd, placeholderArchive, placeholderUnarchive,
		projectList, projectAdd, access[project]("project"),
		listList, listAdd, access[list]("list"), listCompleteTo,
		wikiList, wikiAdd, access[wiki]("wiki"),
		stateList, stateAdd, stateRemove,
		labelList, labelAdd, labelRemove,
		typeList, typeAdd, typeAllow, typeDisallow,
		fieldList, fieldAdd, fieldRemove,
		trash, trashed, restore, answer, activity,
	)...)
	for i := range commands {
		commands[i].Command = "board " + commands[i].Name
	}
	return commands
}

// admin is what a command acts with.
type admin struct {
	*sqlboard.Admin
	zone *time.Location
	// findList finds a list as the work tools do.
	findList func(ctx context.Context, name string) (taskqueue.List, error)
}

// command is named by its words after "board".
type command[A any] = tool.Def[admin, A]

type noArgs struct{}

func provideAdmin(a *app.App) tool.Provider[admin] {
	return func(ctx context.Context) (admin, error) {
		actor, err := a.Actor(ctx)
		if err != nil {
			return admin{}, err
		}
		store, err := a.Store(ctx)
		if err != nil {
			return admin{}, err
		}
		b, err := store.Admin(ctx, actor)
		findList := func(ctx context.Context, name string) (taskqueue.List, error) {
			session, err := a.BoardAs(ctx, actor)
			if err != nil {
				return taskqueue.List{}, err
			}
			return worktools.FindList(ctx, session.Board, name)
		}
		return admin{b, cmp.Or(a.Settings.Zone, time.Local), findList}, err
	}
}

// rows makes a row of each item, unless getting them failed.
func rows[T, Row any](items []T, err error, row func(T) Row) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	converted := make([]Row, len(items))
	for i, item := range items {
		converted[i] = row(item)
	}
	return tool.RowsOf(converted...)
}

func one[T, Row any](item T, err error, row func(T) Row) (tool.Result, error) {
	return rows([]T{item}, err, row)
}

func done(err error, format string, args ...any) (tool.Result, error) {
	return tool.Messagef(format, args...), err
}

// named is the row of something that has only a name.
type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}
