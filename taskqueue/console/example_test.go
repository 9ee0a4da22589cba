package console_test

import (
	"context"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"regexp"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/console"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// proxySignIn trusts a header that the company's own proxy sets, and that nobody else can.
type proxySignIn struct {
	store   *sqlboard.Store
	members map[string]sqlboard.Actor // by user name
}

func (proxySignIn) Session(r *http.Request) string { return r.Header.Get("X-User") }

func (p proxySignIn) Visitor(ctx context.Context, user string) (console.Visitor, error) {
	actor, known := p.members[user]
	if !known {
		return console.Visitor{}, console.ErrSignedOut
	}
	board, err := p.store.Board(ctx, actor, taskqueue.Policy{})
	return console.Visitor{Board: board}, err
}

// A console inside another service, under a prefix and behind that service's own sign-in.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "console"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	if err != nil {
		log.Fatal(err)
	}

	routes := http.NewServeMux()
	routes.Handle("/crew/", must(console.New(console.Config{
		SignIn:   proxySignIn{store, map[string]sqlboard.Actor{"ann": workspace.Owner()}},
		Journal:  store.Journal(),
		Revision: store.Revision,
		Prefix:   "/crew",
	})))

	// An agent asks a question, and the tab's title counts it.
	board := must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))
	task := must(board.CreateTask(ctx, taskqueue.NewTask{ListID: must(board.Lists(ctx))[0].ID, Title: "Rename the service"}))
	must(board.(taskqueue.Asker).Ask(ctx, taskqueue.AskRequest{Task: task.ID, Question: "To what?"}))

	for _, user := range []string{"ann", "nobody"} {
		request, response := httptest.NewRequest(http.MethodGet, "/crew/", nil), httptest.NewRecorder()
		request.Header.Set("X-User", user)
		routes.ServeHTTP(response, request)
		fmt.Println(response.Code, regexp.MustCompile("<title>(.*)</title>").FindStringSubmatch(response.Body.String())[1])
	}
	// Output:
	// 200 (1) Now · Clickcrew
	// 401 Sign in · Clickcrew
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
