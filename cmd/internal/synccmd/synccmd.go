// Package synccmd holds the command that keeps the local mirror of a workspace.
package synccmd

import (
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Commands returns the commands.
func Commands(a *app.App) []tool.Tool { return a.Commands(syncCommand) }

type syncArgs struct {
	Comments   *bool    `json:"comments" help:"Add comments, at a request for each task. This is remembered; --comments=false drops them"`
	Spaces     []string `json:"spaces" cli:"space" xor:"spaces" help:"Keep only these spaces. This is remembered"`
	AllSpaces  bool     `json:"all_spaces" xor:"spaces" help:"Keep the whole workspace again, after --space"`
	Full       bool     `json:"full" help:"Read every task now, which finds deletions. A sync does so every 6 hours"`
	Follow     bool     `json:"follow" help:"Keep syncing until Ctrl-C"`
	WebhookURL *string  `json:"webhook_url" help:"With --follow, the public address at which ClickUp can report changes"`
	Listen     *string  `json:"listen" help:"The local address that it leads to, such as localhost:4020"`
	Status     bool     `json:"status" xor:"action" help:"Only say what the mirror covers"`
	Forget     bool     `json:"forget" xor:"action" help:"Delete the mirror"`
}

var syncCommand = app.Command[syncArgs]{
	Name: "sync", Class: tool.Write,
	Description: "Build or update a local copy of the workspace, for search and reports.",
	Run: func(ctx context.Context, a *app.App, args syncArgs) (tool.Result, error) {
		if err := args.check(a); err != nil {
			return tool.Result{}, err
		}
		own, err := a.Mirror(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		switch {
		case args.Status:
			return showStatus(ctx, a, own)
		case args.Forget:
			return forget(own)
		}
		opts, err := args.options(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		if args.Follow {
			if err := follow(ctx, a, own, opts, args); err != nil {
				return tool.Result{}, err
			}
			return showStatus(context.WithoutCancel(ctx), a, own)
		}
		synced, err := own.Sync(ctx, opts)
		if ctx.Err() != nil {
			tool.Notef(ctx, "What was read is kept, and the next sync goes on from there.")
		}
		if err != nil {
			return tool.Result{}, err
		}
		return describe(ctx, a, synced.Status, &synced.Changed), nil
	},
}

func (args syncArgs) check(a *app.App) error {
	syncs := args.Comments != nil || args.Spaces != nil || args.AllSpaces || args.Full || args.Follow
	switch {
	case strings.EqualFold(a.Flags.Backend, app.Board) || a.Flags.As != "" || a.Flags.Lists != nil:
		return errors.New("sync copies a ClickUp workspace, so it takes no --backend board, --as or --lists: --space narrows it")
	case (args.Status || args.Forget) && syncs:
		return errors.New("--status and --forget do not sync: leave out the other flags")
	case (args.WebhookURL == nil) != (args.Listen == nil), args.Listen != nil && !args.Follow:
		return errors.New("a webhook needs all of --follow, --webhook-url and --listen")
	case args.Listen != nil && strings.TrimSpace(*args.Listen) == "":
		return errors.New("--listen is empty: give an address such as localhost:4020")
	}
	return nil
}

func (args syncArgs) options(ctx context.Context, a *app.App) (mirror.SyncOptions, error) {
	opts := mirror.SyncOptions{Comments: clickup.SetIf(args.Comments), Full: args.Full, Progress: showProgress(ctx, a)}
	session, err := a.Session(ctx)
	if err != nil {
		return opts, err
	}
	rememberPeople(ctx, session.Names)
	var ids []string
	for _, name := range args.Spaces {
		id, err := session.Names.Space(ctx, name)
		if err == nil { // an id is taken on trust, and a wrong one would empty the mirror
			_, err = session.Client.Spaces.Get(ctx, id)
		}
		if err != nil {
			return opts, fmt.Errorf("--space: %w", err)
		}
		ids = append(ids, id)
	}
	if ids != nil || args.AllSpaces {
		opts.Spaces = clickup.Set(ids)
	}
	return opts, nil
}

// rememberPeople looks up the user, the members and the groups, unless that was ever done, so that
// a filter by them and the user's time zone work in an outage. A sync can do without them.
func rememberPeople(ctx context.Context, names *resolve.Resolver) {
	if _, err := names.Offline().Me(ctx); err != nil {
		if _, err := names.Me(ctx); err == nil {
			_, _ = names.Members(ctx)
			_, _ = names.Groups(ctx)
		}
	}
}

func forget(own *mirror.Mirror) (tool.Result, error) {
	switch err := own.Forget(); {
	case errors.Is(err, search.ErrNoMirror):
		return tool.Messagef("There is no mirror of this workspace for this token, so nothing was deleted."), nil
	case err != nil:
		return tool.Result{}, err
	}
	return tool.Messagef("Deleted the mirror %s.", own.Path()), nil
}
