// Package clickuptools is the whole ClickUp API as tools, with the names, arguments and
// results of clickup-cli's. Serve them with package mcp, or as commands with kongtool.
//
// Wherever a tool takes an id it also takes what a person would say: a name, a path or a URL.
package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"io"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Session is who a call acts as.
type Session struct {
	Client *clickup.Client
	// Names knows the workspace and the time zone. Keep it between calls, for its cache: without one, each call looks its names up again.
	Names *resolve.Resolver
	// Open opens a file to upload. Leave it nil when the caller is on another
	// machine: no tool can then read a file, and uploads come inline.
	Open func(path string) (io.ReadCloser, error)
	// Save keeps what the command `attachment download` fetched, and returns where: see
	// [clickup.Download.Save]. No call over MCP uses it.
	Save func(file clickup.Download, to string) (path string, err error)
	// Ledger, if set, opens the ledger through which appends to a description take turns with those of
	// other processes. Without one, or if it fails to open, they take turns only within this process.
	Ledger func(context.Context) (taskqueue.Ledger, error)
	// LedgerExists, if set, keeps a ledger from being created only to tell the work queue of a write.
	LedgerExists func() bool
	// Mirror, if set, finds this account's copy of the workspace that names is for, or fails with [search.ErrNoMirror].
	// Searches and reports read it. No write is decided by it.
	Mirror func(ctx context.Context, names *resolve.Resolver) (search.Mirror, error)
}

// Tools returns every tool. Each call asks provide for its session.
//
// Over HTTP the tools hold each call to its token's grant. They reach all that the session's account does, so they
// refuse a token that is confined to lists, is for another person, or is for one workspace when the account has several.
func Tools(provide tool.Provider[Session]) []tool.Tool {
	return tool.Bind(func(ctx context.Context) (*call, error) {
		session, err := provide(ctx)
		if err != nil {
			return nil, err
		}
		if session.Names == nil {
			session.Names = resolve.New(session.Client, resolve.Config{})
		}
		c := &call{Client: session.Client, names: session.Names, open: session.Open, save: session.Save, ledger: session.Ledger, findMirror: session.Mirror}
		c.ledgerExists = session.LedgerExists
		if err := c.holdToGrant(ctx); err != nil {
			return nil, err
		}
		if tool.ClassOf(ctx) == tool.Destructive {
			c.names = c.names.Strict()
		}
		return c, nil
	}, catalogue()...)
}

// call is what a handler acts with.
type call struct {
	*clickup.Client
	names  *resolve.Resolver
	open   func(path string) (io.ReadCloser, error)
	save   func(file clickup.Download, to string) (path string, err error)
	ledger func(context.Context) (taskqueue.Ledger, error)

	ledgerExists func() bool

	findMirror func(context.Context, *resolve.Resolver) (search.Mirror, error)
	mirror     *refreshedMirror // nil unless the tool reads one, and there is one

	unchecked *resolve.Resolver // the account's, if the check of the caller's grant was put off

	linkedWorkspace string // the one that a URL among the arguments names, if any
}

// def declares one tool.
type def[A any] tool.Def[*call, A]

// group is the tools of one resource.
type group []tool.Definition[*call]

// Bind adds what every tool does around its handler.
func (d def[A]) Bind(provide tool.Provider[*call]) tool.Tool {
	run := d.Run
	d.Run = func(ctx context.Context, c *call, args A) (tool.Result, error) {
		if d.Class != tool.Read && changesNames(d.Group) {
			defer c.names.Forget()
		}
		result, err := run(ctx, c, args)
		if errors.Is(err, search.ErrDamaged) {
			if err = d.Prepare(ctx, c, args); err == nil {
				result, err = run(ctx, c, args)
			}
		}
		result.DateLayout = dateLayout
		result.Zone = func() *time.Location { return c.names.Zone(ctx) }
		return result, err
	}
	d.Context, d.Synonyms = reportWaits, synonyms
	d.Overwrites = d.Class == tool.Write && !onlyAdds(d.Name)
	prepare := d.Prepare
	d.Prepare = func(ctx context.Context, c *call, args A) error {
		c.followLinks(args)
		var err error
		if prepare != nil {
			err = prepare(ctx, c, args)
		}
		return cmp.Or(c.settleGrant(ctx), err)
	}
	return tool.Def[*call, A](d).Bind(provide)
}

// onlyAdds goes by the verb in a writing tool's name, so that a new tool counts as overwriting until it is known not to.
func onlyAdds(name string) bool {
	adding := []string{"create", "add", "reply", "send", "dm", "link", "invite", "apply", "upload", "embed"}
	return slices.ContainsFunc(strings.Split(name, "_"), func(word string) bool { return slices.Contains(adding, word) })
}

func reportWaits(ctx context.Context) context.Context {
	return clickup.OnWait(ctx, func(wait time.Duration) {
		tool.Progressf(ctx, "waiting %s for ClickUp's rate limit", wait.Round(time.Second))
	})
}

func changesNames(group string) bool {
	return slices.Contains([]string{"space", "folder", "list", "tag", "user", "guest", "template"}, group)
}
