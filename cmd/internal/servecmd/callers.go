package servecmd

import (
	"context"
	"errors"
	"sync/atomic"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// callers gives each HTTP call the session of its token, and never the server's own. The tools hold it to the token's grant.
type callers struct {
	app      *app.App
	lists    []string // the server's --lists
	accounts tool.Provider[*account]
}

// account is one ClickUp credential in one workspace.
type account struct {
	client *clickup.Client
	names  *resolve.Resolver
	mirror app.MirrorFinder                // nil without --mirror
	work   atomic.Pointer[app.WorkSession] // nil until it has been opened
}

func newCallers(a *app.App, mirrored bool) *callers {
	return &callers{app: a, accounts: mcp.PerCredential(mcp.DefaultMaxSessions, func(credential, workspaceID string) (*account, error) {
		names := resolve.Config{Workspace: workspaceID, Zone: a.Settings.Zone, SprintFolder: a.Config.Defaults.SprintFolder.String()}
		if mirrored {
			return mirroredAccount(a, credential, names)
		}
		client, err := clickup.New(a.ClientConfig(credential))
		if err != nil {
			return nil, err
		}
		return &account{client: client, names: resolve.New(client, names)}, nil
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
func (c *callers) api(ctx context.Context) (clickuptools.Session, error) {
	account, err := c.accounts(ctx)
	if err != nil {
		return clickuptools.Session{}, err
	}
	return clickuptools.Session{Client: account.client, Names: account.names, Ledger: c.app.Ledger, Mirror: account.mirror}, nil
}

func (c *callers) work(ctx context.Context) (none app.WorkSession, _ error) {
	bearer, err := mcp.TokenOf(ctx)
	if err != nil {
		return none, err
	}
	if c.app.Settings.Backend == app.Board {
		return c.app.BoardAs(ctx, sqlboard.Actor{WorkspaceID: bearer.WorkspaceID, MemberID: bearer.MemberID}, c.lists)
	}
	account, err := c.accounts(ctx)
	if err != nil {
		return none, err
	}
	if account.work.Load() == nil {
		opened, err := c.app.ClickUpAs(ctx, account.client, account.names, c.lists)
		if err != nil {
			return none, err
		}
		account.work.CompareAndSwap(nil, &opened)
	}
	return *account.work.Load(), nil
}
