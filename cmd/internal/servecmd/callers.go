package servecmd

import (
	"context"
	"errors"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// callers gives each HTTP call the session of its token, and never the server's own.
type callers struct {
	app      *app.App
	lists    []string // the server's --lists
	accounts tool.Provider[*account]
}

// account is one ClickUp credential in one workspace.
type account struct {
	client  *clickup.Client
	names   *resolve.Resolver
	unbound *resolve.Resolver // has no workspace chosen, so it finds the only one or fails
	boards  sync.Map          // an app.WorkSession for each set of lists that its tokens are confined to
}

func newCallers(a *app.App) *callers {
	return &callers{app: a, accounts: mcp.PerCredential(mcp.DefaultMaxSessions, func(credential, workspaceID string) (*account, error) {
		client, err := clickup.New(a.ClientConfig(credential))
		if err != nil {
			return nil, err
		}
		return &account{
			client:  client,
			names:   resolve.New(client, resolve.Config{Workspace: workspaceID, Zone: a.Settings.Zone}),
			unbound: resolve.New(client, resolve.Config{}),
		}, nil
	})}
}

// confine reads --lists. A server with no ClickUp token of its own cannot
// look names up, so it matches them, whole, among each caller's lists.
func (c *callers) confine(ctx context.Context) (err error) {
	if c.lists, err = c.app.ListIDs(ctx); errors.Is(err, app.ErrNoToken) {
		c.lists, err = c.app.Flags.Lists, nil
	}
	return err
}

// api has no Open, so that no tool can read the server's files.
func (c *callers) api(ctx context.Context) (none clickuptools.Session, _ error) {
	bearer, err := mcp.TokenOf(ctx)
	if err != nil {
		return none, err
	}
	if len(bearer.ListIDs) > 0 { // a token that a program issued need not have a filter to match
		return none, errors.New("this token is confined to some lists, and the clickup_* tools cannot be: use the work tools")
	}
	account, err := c.accounts(ctx)
	if err != nil {
		return none, err
	}
	if !bearer.AnyWorkspace {
		switch only, err := account.unbound.Workspace(ctx); {
		case err != nil && !errors.Is(err, resolve.ErrNoWorkspace):
			return none, err
		case only != bearer.WorkspaceID:
			return none, errors.New("this token's ClickUp account has joined another workspace, which the clickup_* tools would reach: " +
				"use the work tools, or create a token with --any-workspace")
		}
	}
	return clickuptools.Session{Client: account.client, Names: account.names}, nil
}

func (c *callers) work(ctx context.Context) (none app.WorkSession, _ error) {
	bearer, err := mcp.TokenOf(ctx)
	if err != nil {
		return none, err
	}
	if c.app.Settings.Backend == app.Board {
		return c.app.BoardAs(ctx, sqlboard.Actor{WorkspaceID: bearer.WorkspaceID, MemberID: bearer.MemberID}, c.lists, bearer.ListIDs)
	}
	account, err := c.accounts(ctx)
	if err != nil {
		return none, err
	}
	key := strings.Join(bearer.ListIDs, ",")
	session, kept := account.boards.Load(key)
	if !kept {
		opened, err := c.app.ClickUpAs(ctx, account.client, account.names, c.lists, bearer.ListIDs)
		if err != nil {
			return none, err
		}
		session, _ = account.boards.LoadOrStore(key, opened)
	}
	return session.(app.WorkSession), nil
}
