package plan_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A plan names its own rows as parents and blockers, in any order. Repeating it with its request id adds nothing.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "plan"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	workspace := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"}))
	admin := must(store.Admin(ctx, workspace.Owner()))
	must(admin.AddList(ctx, sqlboard.NewList{Name: "Development", Key: "DEV"}))

	editor := plan.Editor{Board: must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))}
	login := plan.Plan{List: "Development", RequestID: "login-1", Rows: []plan.Row{
		{Task: plan.Task{Title: "Build the form", Parent: "login", BlockedBy: []string{"api"}, Estimate: "1h 30m"}},
		{Ref: "api", Task: plan.Task{Title: "Add the endpoint", Parent: "login", Assignees: []string{"me"}}},
		{Ref: "login", Task: plan.Task{Title: "Sign in by email", Priority: "high"}},
	}}
	for _, row := range must(editor.CreateMany(ctx, login)).Rows {
		fmt.Println(row.Key, row.Title)
	}
	fmt.Println(must(editor.CreateMany(ctx, login)).Count(taskqueue.RowAlready), "were there already")

	urgent := plan.Bulk{Tasks: []string{"DEV-1", "DEV-2"}, Change: plan.Change{Priority: "urgent"}}
	for _, row := range must(editor.UpdateMany(ctx, urgent)).Rows {
		fmt.Println(row.Key, row.Changes)
	}
	// Output:
	// DEV-2 Build the form
	// DEV-3 Add the endpoint
	// DEV-1 Sign in by email
	// 3 were there already
	// DEV-1 [priority: high → urgent]
	// DEV-2 [priority: none → urgent]
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
