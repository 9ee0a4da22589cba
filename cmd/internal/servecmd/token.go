package servecmd

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// listedToken is a token as `token list` shows it. Its name is its id.
type listedToken struct {
	ID        string `json:"id"`
	Name      string `json:"name"`
	Status    string `json:"status"`
	Member    string `json:"member"`
	Backend   string `json:"backend"`
	Workspace string `json:"workspace"`
	Scope     string `json:"scope"`
	Created   string `json:"created"`
	Expires   string `json:"expires"`
	LastUsed  string `json:"last_used"`
}

var listTokens = app.Command[struct{}]{
	Name: "list", Group: "token", Class: tool.Read,
	Description: "List the tokens, with when each was last used.",
	Columns:     "name,status,member,backend,workspace,scope,expires,last_used",
	Run: func(ctx context.Context, a *app.App, _ struct{}) (tool.Result, error) {
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		tokens, err := store.Tokens().List(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		rows := make([]listedToken, len(tokens))
		for i, t := range tokens {
			rows[i] = listedToken{
				ID: t.Name, Name: t.Name, Status: t.Status(time.Now()), Member: t.MemberName, Backend: string(t.Backend), Workspace: t.WorkspaceID,
				Scope: t.Scope(), Created: when(a, t.Created), Expires: when(a, t.Expires), LastUsed: when(a, t.LastUsed),
			}
		}
		return tool.RowsOf(rows...)
	},
}

func when(a *app.App, t time.Time) string {
	if t.IsZero() {
		return "never"
	}
	return t.In(zone(a)).Format("2006-01-02 15:04")
}

func zone(a *app.App) *time.Location { return cmp.Or(a.Settings.Zone, time.Local) }

type revokeArgs struct {
	Name string `json:"name" required:"" cli:"<NAME>" help:"The token's whole name"`
}

var revokeToken = app.Command[revokeArgs]{
	Name: "revoke", Group: "token", Class: tool.Destructive,
	Description: "Revoke a token. Its next request fails, on every server that shares the database.",
	Run: func(ctx context.Context, a *app.App, args revokeArgs) (tool.Result, error) {
		if strings.HasPrefix(args.Name, token.Prefix) {
			return tool.Result{}, errors.New("give the token's name, not its secret: `token list` shows the names")
		}
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		tokens, err := store.Tokens().List(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		found, err := match.Set[token.Token]{Kind: "token", Items: tokens, Describe: func(t token.Token) match.Entry {
			return match.Entry{ID: t.Name, Name: t.Name}
		}}.Exact(args.Name)
		if err == nil {
			err = store.Tokens().Revoke(ctx, found.Name)
		}
		return tool.Messagef("Token %q revoked", found.Name), err
	},
}
