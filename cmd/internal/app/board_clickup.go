package app

import (
	"context"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/config"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

// ClickUpAs opens a ClickUp workspace as a client's user, confined as in [App.BoardAs]. The database is
// opened by the first claim or write. Keep the session if you can: it remembers its listings.
func (a *App) ClickUpAs(ctx context.Context, client *clickup.Client, names *resolve.Resolver, confinements ...[]string) (WorkSession, error) {
	// Without the user, the zone would quietly be the machine's.
	if _, err := a.ClickUpBoard(client, names, taskqueue.Policy{}).Me(ctx); err != nil {
		return WorkSession{}, err
	}
	return a.open(ctx, backend{
		zone: names.Zone(ctx),
		board: func(policy taskqueue.Policy) (taskqueue.Board, error) {
			return a.ClickUpBoard(client, names, policy), nil
		},
		members: func() (members []taskqueue.Person, _ error) {
			users, err := names.Members(ctx)
			for _, user := range users {
				members = append(members, taskqueue.Person{ID: fmt.Sprint(user.ID), Name: user.Username, Email: user.Email})
			}
			return members, err
		},
	}, confinements)
}

// ClickUpBoard is a ClickUp workspace with the config's statuses, AI teammates and wikis. It makes no request.
func (a *App) ClickUpBoard(client *clickup.Client, names *resolve.Resolver, policy taskqueue.Policy) *clickupboard.Board {
	return clickupboard.New(clickupboard.Config{
		Client: client, Resolver: names, Policy: policy, Lists: statusMaps(a.Config.Lists), TrustedLists: statusMaps(a.Config.OwnLists),
		AITeammates: a.Config.Queue.AITeammates.Strings(), Wikis: a.Config.Queue.Wikis.Strings(),
		Ledger: a.Ledger,
	})
}

func statusMaps(configured map[string]config.Statuses) map[string]clickupboard.StatusMap {
	lists := map[string]clickupboard.StatusMap{}
	for name, s := range configured {
		lists[name] = clickupboard.StatusMap{
			Backlog: s.Backlog.Strings(), Todo: s.Todo.Strings(), InProgress: s.InProgress.Strings(), Done: s.Done.Strings(),
			CompleteTo: s.CompleteTo.String(),
		}
	}
	return lists
}

// Ledger opens the ledger through which claims and appends on ClickUp take turns.
func (a *App) Ledger(ctx context.Context) (taskqueue.Ledger, error) {
	store, err := a.Store(ctx)
	if err != nil {
		return nil, err
	}
	return store.Ledger(), nil
}
