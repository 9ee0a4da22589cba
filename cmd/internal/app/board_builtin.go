package app

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// Actor is who acts on the built-in board: the member named by --as, else the
// owner, of the chosen workspace, else the oldest. An empty board is set up first.
func (a *App) Actor(ctx context.Context) (sqlboard.Actor, error) {
	store, err := a.Store(ctx)
	if err != nil {
		return sqlboard.Actor{}, err
	}
	workspace, err := a.boardWorkspace(ctx, store)
	if err != nil || a.Flags.As == "" {
		return workspace.Owner(), err
	}
	members, err := membersOf(ctx, store, workspace.ID)
	if err != nil {
		return sqlboard.Actor{}, err
	}
	member, err := people(members).Choose(ctx, a.Flags.As)
	if err != nil {
		return sqlboard.Actor{}, fmt.Errorf("--as: %w", err)
	}
	return workspace.As(member.ID), nil
}

func (a *App) boardWorkspace(ctx context.Context, store *sqlboard.Store) (sqlboard.Workspace, error) {
	oldest, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	// A number in the environment or the config is the user's ClickUp workspace.
	name := cmp.Or(a.Flags.Workspace, a.Settings.Workspace)
	if err != nil || a.Flags.Workspace == "" && strings.Trim(name, "0123456789") == "" {
		return oldest, err
	}
	all, err := store.Workspaces(ctx)
	if err != nil {
		return oldest, err
	}
	return match.Set[sqlboard.Workspace]{Kind: "workspace of the board", Items: all, Describe: func(w sqlboard.Workspace) match.Entry {
		return match.Entry{ID: w.ID, Name: w.Name}
	}}.Choose(ctx, name)
}

// membersOf asks as the workspace's owner, since an AI teammate may not.
func membersOf(ctx context.Context, store *sqlboard.Store, workspaceID string) ([]taskqueue.Person, error) {
	all, err := store.Workspaces(ctx)
	i := slices.IndexFunc(all, func(w sqlboard.Workspace) bool { return w.ID == workspaceID })
	if err != nil || i < 0 {
		return nil, cmp.Or(err, taskqueue.ErrNotFound)
	}
	admin, err := store.Admin(ctx, all[i].Owner())
	if err != nil {
		return nil, err
	}
	return admin.Members(ctx)
}

// BoardAs opens the built-in board as one member. It costs a few small queries, so it can be called for each request.
// Each confinement that is not empty names lists by id, key, path or whole name, and only those in all of them exist.
func (a *App) BoardAs(ctx context.Context, actor sqlboard.Actor, confinements ...[]string) (WorkSession, error) {
	store, err := a.Store(ctx)
	if err != nil {
		return WorkSession{}, err
	}
	return a.open(ctx, backend{
		zone: a.Settings.Zone,
		board: func(policy taskqueue.Policy) (taskqueue.Board, error) {
			policy.SprintFolder, policy.Zone = a.Config.Defaults.SprintFolder.String(), a.Settings.Zone
			return store.Board(ctx, actor, policy)
		},
		members: func() ([]taskqueue.Person, error) { return membersOf(ctx, store, actor.WorkspaceID) },
	}, confinements)
}
