package crewtools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/mcp/crewtools"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A command sees only the run's list, and nothing once its access is revoked.
// A runner makes the calls of Admit and revoke itself, given the server as its Tools.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "crewtools"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	owner := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"})).Owner()
	admin, board := must(store.Admin(ctx, owner)), must(store.Board(ctx, owner, taskqueue.Policy{}))
	development := must(admin.AddList(ctx, sqlboard.NewList{Name: "Development", Key: "DEV"}))
	payroll := must(admin.AddList(ctx, sqlboard.NewList{Name: "Payroll", Key: "PAY"}))
	must(board.CreateTask(ctx, taskqueue.NewTask{ListID: development.ID, Title: "Fix the login page"}))
	must(board.CreateTask(ctx, taskqueue.NewTask{ListID: payroll.ID, Title: "Raises"}))

	server := must(crewtools.Listen(ctx, crewtools.Config{Session: worktools.Session[taskqueue.Board]{Board: board}}))
	defer server.Close()
	access, revoke, err := server.Admit(ctx, development.ID, nil)
	if err != nil {
		log.Panic(err)
	}
	canRead := func(key string) bool {
		_, err := crewtools.Client{Access: access}.Call(ctx, "get_task", must(json.Marshal(map[string]string{"task": key})))
		return err == nil
	}
	fmt.Println(canRead("DEV-1"), canRead("PAY-1"))
	revoke()
	fmt.Println(canRead("DEV-1"))
	// Output:
	// true false
	// false
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
