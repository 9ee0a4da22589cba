package servecmd

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"net"
	"net/http"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

type httpArgs struct {
	HTTP    *string `json:"http" help:"Serve HTTP on this address, such as localhost:4000, in place of stdio"`
	Console bool    `json:"console" help:"With --http, also serve the console, on which people watch the crew and answer it"`
	reachArgs
}

func serveHTTP(ctx context.Context, a *app.App, sets toolsets, args serveArgs) error {
	switch {
	case strings.TrimSpace(*args.HTTP) == "":
		return errors.New("--http is empty: give an address such as localhost:4000, or leave it out to serve on stdio")
	case a.Flags.As != "":
		return errors.New("over HTTP each token says who acts: give --as to `token create`")
	case sets.api && a.Settings.Backend == app.Board:
		return errors.New("the board's tokens hold no ClickUp credential: serve --toolset api from a server with --backend clickup")
	}
	if args.Mirror && !a.CanMirror() {
		return app.ErrNoCache
	}
	callers := newCallers(a, args.Mirror)
	config, err := serverConfig(a, sets, args, callers.api, callers.work)
	if err != nil {
		return err
	}
	config.Logger = newLogger(a, slog.LevelInfo)
	server, err := mcp.NewServer(config)
	if err != nil {
		return err
	}
	// All that can fail comes before an empty board is set up, since only that start prints a token.
	listener, endpoint, err := args.listen(ctx, a, *args.HTTP)
	if err != nil {
		return err
	}
	defer listener.Close()
	store, err := a.Store(ctx)
	if err != nil {
		return err
	}
	handler, err := server.Handler(mcp.HTTPConfig{
		Authenticator: mcp.TokenAuthenticator(store.Tokens(), token.Backend(a.Settings.Backend)),
		PublicURL:     args.PublicURL,
	})
	if err != nil {
		return err
	}
	if err := welcome(ctx, a, store, endpoint); err != nil {
		return err
	}
	if err := callers.confine(ctx); err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("/mcp", handler)
	routes.Handle("/mcp/{$}", handler)
	routes.Handle("GET /healthz", health(store))
	if args.Console {
		if err := callers.serveConsoleBeside(ctx, routes, endpoint, config.Logger); err != nil {
			return err
		}
	}
	a.Notef("%s", server.Summary())
	if sets.api {
		a.Notef("%s", noAdminTools)
	}
	a.Notef("Serving at %s (listening on %s)", endpoint, listener.Addr())
	return serveUntilDone(ctx, listener, routes, config.Logger)
}

// welcome gives a new board, or a demo, its first token. A board whose tokens were all revoked gets none.
func welcome(ctx context.Context, a *app.App, store *sqlboard.Store, endpoint string) (err error) {
	isNew := a.Flags.Demo
	if a.Settings.Backend == app.Board {
		if _, isNew, err = store.Init(ctx, sqlboard.NewWorkspace{}); err != nil {
			return err
		}
	}
	if isNew {
		first, err := issue(ctx, a, createArgs{Name: "first"}, endpoint)
		if err == nil {
			_, err = fmt.Fprintln(a.Stdout, first.instructions())
		}
		return err
	}
	tokens, err := store.Tokens().List(ctx)
	for _, t := range tokens {
		if t.Kind == token.Agent && string(t.Backend) == a.Settings.Backend {
			return nil
		}
	}
	if err == nil {
		a.Notef("Nobody has a token for this server yet. To create one: %s --backend %s token create --name NAME", a.Name, a.Settings.Backend)
	}
	return err
}

func health(store *sqlboard.Store) http.HandlerFunc {
	return func(w http.ResponseWriter, r *http.Request) {
		ctx, cancel := context.WithTimeout(r.Context(), 2*time.Second)
		defer cancel()
		if store.Ping(ctx) != nil {
			http.Error(w, "the database does not answer", http.StatusServiceUnavailable)
			return
		}
		fmt.Fprintln(w, "ok")
	}
}

// serveUntilDone stops taking requests when ctx ends, and lets the calls under way finish.
func serveUntilDone(ctx context.Context, listener net.Listener, handler http.Handler, logger *slog.Logger) error {
	server := &http.Server{
		Handler:  handler,
		ErrorLog: slog.NewLogLogger(logger.Handler(), slog.LevelWarn),
		// The MCP handler moves these two deadlines for a caller whom it has admitted.
		ReadTimeout:    mcp.DefaultStallTimeout,
		WriteTimeout:   2 * mcp.DefaultCallTimeout,
		IdleTimeout:    2 * time.Minute,
		MaxHeaderBytes: 64 << 10,
	}
	defer server.Close()
	failed := make(chan error, 1)
	go func() { failed <- server.Serve(listener) }()
	select {
	case err := <-failed:
		return err
	case <-ctx.Done():
	}
	logger.Info("stopping when the calls under way have finished")
	grace, cancel := context.WithTimeout(context.WithoutCancel(ctx), mcp.DefaultCallTimeout+mcp.DefaultMaxWait)
	defer cancel()
	return server.Shutdown(grace)
}
