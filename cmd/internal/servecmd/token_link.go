package servecmd

import (
	"cmp"
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/console"
)

type linkArgs struct {
	PublicURL string `json:"public_url" help:"The console's URL; by default that of the one last started on this database"`
}

var linkToken = app.Command[linkArgs]{
	Name: "link", Group: "token", Class: tool.Write,
	Description: "Print a link that signs you, or on the board --as, in to the console. It works once, within 10 minutes.",
	Run: func(ctx context.Context, a *app.App, args linkArgs) (tool.Result, error) {
		if a.Flags.Demo {
			return tool.Result{}, errors.New("each --demo has a database of its own, so this link would fit no console: `--demo console` prints one as it starts")
		}
		store, err := a.Store(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		last, err := consoleRecord(ctx, a, store)
		if err != nil {
			return tool.Result{}, err
		}
		endpoint, err := publicEndpoint(cmp.Or(args.PublicURL, string(last.Value), "http://"+defaultConsoleAddress))
		if err != nil {
			return tool.Result{}, err
		}
		link, err := newLink(ctx, a, siteOf(endpoint))
		return tool.Result{Message: link}, err
	},
}

// newLink signs in the user, confined to --lists.
func newLink(ctx context.Context, a *app.App, base string) (string, error) {
	session, err := a.Board(ctx)
	if err != nil {
		return "", err
	}
	grant := token.Grant{Backend: token.Backend(a.Settings.Backend)}
	if grant.ListIDs, err = a.ListIDs(ctx); err != nil {
		return "", err
	}
	store, err := a.Store(ctx)
	if err != nil {
		return "", err
	}
	return console.NewLink(ctx, store.Tokens(), base, session.Board, grant, ownCredential(a))
}

// ownCredential is what a token of the user's must carry in order to act as them.
func ownCredential(a *app.App) string {
	if a.Settings.Backend == app.ClickUp {
		return a.Settings.Token
	}
	return ""
}
