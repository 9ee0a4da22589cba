package app

import (
	"context"
	"errors"
	"fmt"
	"sync"

	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// WorkSession is a board of either backend, as one person sees it.
type WorkSession = worktools.Session[taskqueue.Board]

// ownBoard remembers only a success, so that a server recovers from an outage.
type ownBoard struct {
	mu      sync.Mutex
	session WorkSession
}

// Board is the user's own session on the chosen backend, confined to --lists. It is a [tool.Provider].
func (a *App) Board(ctx context.Context) (_ WorkSession, err error) {
	a.board.mu.Lock()
	defer a.board.mu.Unlock()
	if a.board.session.Board == nil {
		a.board.session, err = a.openBoard(ctx)
	}
	return a.board.session, err
}

func (a *App) openBoard(ctx context.Context) (WorkSession, error) {
	session, err := a.ownSession(ctx)
	if err != nil || a.Flags.Lists == nil {
		return session, err
	}
	ids, err := findLists(ctx, session.Board, a.Flags.Lists)
	if err != nil {
		return WorkSession{}, err
	}
	return a.ownSession(ctx, ids)
}

// ListIDs returns the ids of the lists that --lists names, as the user sees them. It is nil without the flag.
func (a *App) ListIDs(ctx context.Context) ([]string, error) {
	if a.Flags.Lists == nil {
		return nil, nil
	}
	session, err := a.ownSession(ctx)
	if err != nil {
		return nil, err
	}
	return findLists(ctx, session.Board, a.Flags.Lists)
}

func findLists(ctx context.Context, directory taskqueue.Directory, names []string) (ids []string, _ error) {
	for _, name := range names {
		list, err := worktools.FindList(ctx, directory, name)
		if err != nil {
			return nil, fmt.Errorf("--lists: %w", err)
		}
		ids = append(ids, list.ID)
	}
	return ids, nil
}

func (a *App) ownSession(ctx context.Context, confinements ...[]string) (WorkSession, error) {
	if a.Settings.Backend == Board {
		actor, err := a.Actor(ctx)
		if err != nil {
			return WorkSession{}, err
		}
		return a.BoardAs(ctx, actor, confinements...)
	}
	if a.Flags.As != "" {
		return WorkSession{}, errors.New("--as names a member of the built-in board, and on ClickUp the token says who acts: add --backend board, or leave --as out")
	}
	own, err := a.Session(ctx)
	if err != nil {
		return WorkSession{}, err
	}
	return a.ClickUpAs(ctx, own.Client, own.Names, confinements...)
}
