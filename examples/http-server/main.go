// Command http-server mounts the work tools in a Go service, over a board in SQLite. The first run prints a token.
//
//	go run ./examples/http-server board.db
package main

import (
	"context"
	"errors"
	"fmt"
	"io"
	"log"
	"log/slog"
	"net/http"
	"os"
	"time"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func main() {
	if len(os.Args) != 2 {
		log.Fatal("usage: http-server DATABASE")
	}
	log.Fatal(run(context.Background(), os.Stdout, os.Args[1], func(service http.Handler) error {
		log.Print("serving at http://localhost:4000/mcp")
		return (&http.Server{Addr: "localhost:4000", Handler: service, ReadHeaderTimeout: 10 * time.Second}).ListenAndServe()
	}))
}

func run(ctx context.Context, out io.Writer, path string, serve func(http.Handler) error) error {
	store, err := sqlite.Open(ctx, path, sqlite.Options{})
	if err != nil {
		return err
	}
	defer store.Close()
	if err := setUp(ctx, out, store); err != nil {
		return err
	}

	// Each call sees the board as its token's owner does. The tools keep it to the token's lists.
	callersBoard := func(ctx context.Context) (session worktools.Session[taskqueue.Board], _ error) {
		bearer, err := mcp.TokenOf(ctx)
		if err != nil {
			return session, err
		}
		actor := sqlboard.Actor{WorkspaceID: bearer.WorkspaceID, MemberID: bearer.MemberID}
		session.Board, err = store.Board(ctx, actor, taskqueue.Policy{})
		return session, err
	}
	server, err := mcp.NewServer(mcp.Config{
		Tools: worktools.Tools(callersBoard), Instructions: worktools.InstructionsWithQuestions,
		Hook: freezeWikis, Logger: slog.Default(),
	})
	if err != nil {
		return err
	}
	handler, err := server.Handler(mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(store.Tokens(), token.Board)})
	if err != nil {
		return err
	}
	routes := http.NewServeMux()
	routes.Handle("/mcp", handler)
	return serve(routes)
}

// freezeWikis is a policy of the service's own. A hook is also the place for tracing.
func freezeWikis(ctx context.Context, call mcp.Call, next func(context.Context) error) error {
	if call.Tool.Name == "update_wiki_page" {
		return errors.New("agents may not change a wiki page here: create a new one")
	}
	return next(ctx)
}

// setUp gives an empty board a workspace, and its owner a token.
func setUp(ctx context.Context, out io.Writer, store *sqlboard.Store) error {
	workspace, created, err := store.Init(ctx, sqlboard.NewWorkspace{})
	if err != nil || !created {
		return err
	}
	grant := token.Grant{Backend: token.Board, WorkspaceID: workspace.ID, MemberID: workspace.OwnerID}
	secret, err := token.Issue(ctx, store.Tokens(), token.Token{Name: "first", Grant: grant}, "")
	if err == nil {
		_, err = fmt.Fprintln(out, "Authorization: Bearer", secret)
	}
	return err
}
