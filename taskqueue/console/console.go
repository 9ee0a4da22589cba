// Package console is a web page on which people watch a crew of agents and answer it.
//
// It is an [http.Handler] over any [taskqueue.Board], and can be mounted under any prefix. Its templates, stylesheet
// and script are embedded, and it loads nothing from another host. There is no open mode: a [SignIn] says who each
// visitor is, and they see and do only what their own board lets them.
package console

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net/http"
	"regexp"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// DefaultRequestsPerMinute is a tenth of ClickUp's smallest rate limit, so that agents keep the rest.
const DefaultRequestsPerMinute = 10

// requestTimeout bounds the work for one page or action.
const requestTimeout = time.Minute

// Config sets up a console. SignIn and Journal are required.
type Config struct {
	// SignIn says who each request comes from. [Links] is one.
	SignIn SignIn
	// Journal is the one that the runners write to.
	Journal journal.Store
	// Revision returns text that differs after each change to the boards and the journal, as the SQL stores'
	// method of that name does. With it, an open page is read again only after a change. Without it, every second.
	Revision func(context.Context) (string, error)
	// Prefix is the path that the console is mounted under, such as "/crew". Do not strip it from requests.
	Prefix string
	// MCPURL is the MCP endpoint for the snippets that come with a new token. Without it there are none.
	MCPURL string
	// Notice, if set, is shown at the top of every page.
	Notice string
	// RequestsPerMinute bounds what one person's open pages ask of a board that is a [taskqueue.Remote].
	// Loading a page and pressing a button are outside the bound.
	RequestsPerMinute int
	// Logger, if set, hears of failures that are not the visitor's mistake.
	Logger *slog.Logger
}

// console is the state that requests share.
type console struct {
	Config
	assets    assets
	templates templates
	live      liveUpdates
	meters    cache[*meter]      // by person
	actions   cache[*lastAction] // by session
}

// New returns the console's handler. It starts nothing, so there is nothing to close.
func New(config Config) (http.Handler, error) {
	config.Prefix = strings.TrimSuffix(config.Prefix, "/")
	config.RequestsPerMinute = cmp.Or(config.RequestsPerMinute, DefaultRequestsPerMinute)
	config.Logger = cmp.Or(config.Logger, slog.New(slog.DiscardHandler))
	links, usesLinks := config.SignIn.(*Links)
	switch {
	case config.SignIn == nil || config.Journal == nil:
		return nil, errors.New("a console needs a SignIn and a Journal")
	case usesLinks && (links.Store == nil || links.Open == nil):
		return nil, errors.New("a console's Links need a Store and Open")
	case config.RequestsPerMinute < 0:
		return nil, errors.New("a console's RequestsPerMinute cannot be negative")
	case !regexp.MustCompile(`^(/[\w~-][\w.~-]*)*$`).MatchString(config.Prefix):
		return nil, fmt.Errorf("a console's Prefix is a plain path such as /crew, not %q", config.Prefix)
	}
	c := &console{Config: config}
	if err := c.assets.load(); err != nil {
		return nil, err
	}
	sameSite := http.NewCrossOriginProtection()
	sameSite.SetDenyHandler(http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		http.Error(w, "Another site sent this form, so it was refused. Use the console's own page.", http.StatusForbidden)
	}))
	return withSafeHeaders(sameSite.Handler(c.routes())), nil
}

func (c *console) routes() http.Handler {
	mux := http.NewServeMux()
	get := func(path string, handler http.HandlerFunc) { mux.Handle("GET "+c.Prefix+path, handler) }
	post := func(path string, handler http.HandlerFunc) { mux.Handle("POST "+c.Prefix+path, handler) }

	get("/{$}", c.page(nowPage))
	post("/decide", c.action(decide))
	post("/pause", c.action(pause))
	post("/resume", c.action(resume))
	post("/stop", c.action(stop))

	get("/board", c.page(boardPage))
	get("/graph", c.page(graphPage))
	get("/trash", c.page(trashPage))
	post("/tasks", c.action(addTask))
	post("/plan", c.action(addPlan))
	post("/restore", c.action(restoreTask))

	get("/tasks/{task}", c.page(taskPage))
	get("/tasks/{task}/log/{attempt}", c.serveLog)
	post("/tasks/{task}/edit", c.action(editTask))
	post("/tasks/{task}/move", c.action(moveTask))
	post("/tasks/{task}/blockers", c.action(changeBlockers))
	post("/tasks/{task}/comments", c.action(addComment))
	post("/tasks/{task}/trash", c.action(trashTask))

	get("/wiki", c.page(wikiPage))
	get("/wiki/{page}", c.page(wikiPage))

	get("/tokens", c.page(tokensPage))
	post("/tokens", c.action(createToken))
	post("/tokens/revoke", c.action(revokeToken))

	get("/assets/{name}", c.assets.serve)
	if links, ok := c.SignIn.(*Links); ok {
		get(signInPath, func(w http.ResponseWriter, r *http.Request) { links.signIn(c, w, r) })
		post("/signout", func(w http.ResponseWriter, r *http.Request) { links.signOut(c, w, r) })
	}
	get("/", func(w http.ResponseWriter, r *http.Request) { c.showFailure(w, r, nil, errNoSuchPage) })
	return mux
}

// withSafeHeaders lets a page use only the console's own files, so that text which escaped a template could still do nothing.
func withSafeHeaders(next http.Handler) http.Handler {
	return http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) {
		header := w.Header()
		header.Set("Content-Security-Policy", "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self'; "+
			"connect-src 'self'; form-action 'self'; base-uri 'none'; frame-ancestors 'none'")
		header.Set("X-Content-Type-Options", "nosniff")
		header.Set("Referrer-Policy", "same-origin")
		header.Set("Cross-Origin-Resource-Policy", "same-origin")
		header.Set("Cache-Control", "no-store")
		next.ServeHTTP(w, r)
	})
}
