package servecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"net/url"
	"strings"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/democrew"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/console"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const (
	defaultConsoleAddress = "localhost:4100"
	defaultServerURL      = "http://localhost:4000"
)

type consoleArgs struct {
	Listen *string `json:"listen" help:"Address to serve on (localhost:4100)"`
	reachArgs
	MCPURL string `json:"mcp_url" help:"Your HTTP server's URL, for the snippets of new tokens (http://localhost:4000)"`
}

var serveConsole = app.Command[consoleArgs]{
	Name: "console", Class: tool.Write,
	Description: "Serve the page on which people watch the crew and answer it, and print a link that signs you in.",
	Run: func(ctx context.Context, a *app.App, args consoleArgs) (tool.Result, error) {
		if err := a.RefuseOutputFlags(); err != nil {
			return tool.Result{}, err
		}
		if err := runConsole(ctx, a, args); err != nil && ctx.Err() == nil {
			return tool.Result{}, err
		}
		return endQuietly(a), nil
	},
}

func runConsole(ctx context.Context, a *app.App, args consoleArgs) error {
	address := *cmp.Or(args.Listen, new(defaultConsoleAddress))
	if strings.TrimSpace(address) == "" {
		return errors.New("--listen is empty: give an address such as localhost:4100, or leave it out")
	}
	endpoint, err := publicEndpoint(cmp.Or(args.MCPURL, defaultServerURL))
	if err != nil {
		return errors.New(strings.Replace(err.Error(), "--public-url", "--mcp-url", 1))
	}
	listener, ownEndpoint, err := args.listen(ctx, a, address)
	if err != nil {
		return err
	}
	defer listener.Close()
	var notice string
	if a.Flags.Demo {
		notice = democrew.Notice
		stop, err := democrew.Start(ctx, a)
		if err != nil {
			return err
		}
		defer stop()
	}
	callers, base, logger := newCallers(a, false), siteOf(ownEndpoint), newLogger(a, slog.LevelWarn)
	if err := callers.confine(ctx); err != nil {
		return err
	}
	handler, err := callers.console(ctx, base, endpoint, notice, logger)
	if err != nil {
		return err
	}
	a.Notef("The console is at %s until Ctrl-C. This link signs you in once, within 10 minutes; `%s token link` makes another.", base, a.Name)
	if err := printLink(ctx, a, base); err != nil {
		return err
	}
	return serveUntilDone(ctx, listener, handler, logger)
}

// serveConsoleBeside adds the console to an MCP server's routes. A server's output is often logged, so it prints no link.
func (c *callers) serveConsoleBeside(ctx context.Context, routes *http.ServeMux, endpoint string, logger *slog.Logger) error {
	a, base := c.app, siteOf(endpoint)
	handler, err := c.console(ctx, base, endpoint, "", logger)
	if err != nil {
		return err
	}
	routes.Handle("/", handler)
	if a.Flags.Demo { // no other process has its database
		return printLink(ctx, a, base)
	}
	a.Notef("The console is at %s. To sign in: %s --backend %s token link", base, a.Name, a.Settings.Backend)
	return nil
}

// siteOf returns the URL that a server's MCP endpoint is under, which is that of its console.
func siteOf(endpoint string) string { return strings.TrimSuffix(endpoint, "/mcp") }

// console returns the handler of a console that people reach at base.
func (c *callers) console(ctx context.Context, base, mcpURL, notice string, logger *slog.Logger) (http.Handler, error) {
	a := c.app
	store, err := a.Store(ctx)
	if err != nil {
		return nil, err
	}
	public, err := url.Parse(base)
	if err != nil {
		return nil, err
	}
	config := console.Config{
		SignIn:  &console.Links{Store: store.Tokens(), Backend: token.Backend(a.Settings.Backend), Open: c.visitor, Secure: public.Scheme == "https"},
		Journal: store.Journal(), Revision: store.Revision, Prefix: public.Path, MCPURL: mcpURL, Notice: notice, Logger: logger,
	}
	if a.Flags.Demo {
		config.RequestsPerMinute = 1000 // the sample workspace has requests to spare
	}
	handler, err := console.New(config)
	if err != nil {
		return nil, err
	}
	return addPrefix(public.Path, handler), rememberConsole(ctx, a, store, base)
}

// addPrefix puts back the path of a public URL, which the proxy in front takes off, as it does for /mcp.
func addPrefix(prefix string, next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		r = r.Clone(r.Context())
		if r.URL.Path = prefix + r.URL.Path; r.URL.RawPath != "" {
			r.URL.RawPath = prefix + r.URL.RawPath
		}
		next.ServeHTTP(w, r)
	})
}

// visitor opens the board of a person who has signed in, just as for a call with their token.
func (c *callers) visitor(ctx context.Context, bearer token.Bearer) (console.Visitor, error) {
	session, err := c.work(mcp.WithToken(ctx, bearer))
	visitor := console.Visitor{Board: session.Board, Zone: session.Zone}
	if err != nil || c.app.Settings.Backend != app.Board {
		return visitor, err
	}
	store, err := c.app.Store(ctx)
	if err == nil {
		visitor.Admin, err = store.Admin(ctx, sqlboard.Actor{WorkspaceID: bearer.WorkspaceID, MemberID: bearer.MemberID})
	}
	return visitor, err
}

// consoleRecord is where the ledger has the URL of the console that was last started, so that `token link` need not be told.
func consoleRecord(ctx context.Context, a *app.App, store *sqlboard.Store) (taskqueue.Record, error) {
	record := taskqueue.Record{Key: "console/" + a.Settings.Backend}
	found, err := store.Ledger().Get(ctx, record.Key)
	if len(found) > 0 {
		record = found[0]
	}
	return record, err
}

func rememberConsole(ctx context.Context, a *app.App, store *sqlboard.Store, base string) error {
	record, err := consoleRecord(ctx, a, store)
	if err == nil {
		record.Value = []byte(base)
		_, err = store.Ledger().Swap(ctx, record) // if another console has just started, its URL will do
	}
	return err
}

func printLink(ctx context.Context, a *app.App, base string) error {
	link, err := newLink(ctx, a, base)
	if err == nil {
		_, err = fmt.Fprintln(a.Stdout, link)
	}
	return err
}
