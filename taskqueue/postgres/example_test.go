package postgres_test

import (
	"context"
	"fmt"
	"log"

	"github.com/jackc/pgx/v5/pgxpool"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/postgres"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// A service lends the store its own pool, and queues a task for its agents. The example needs a server, so no test runs it.
func ExampleNew() {
	ctx := context.Background()
	pool, err := pgxpool.New(ctx, "postgres://app@localhost/app")
	if err != nil {
		log.Panic(err)
	}
	defer pool.Close()

	store, err := postgres.New(pool, postgres.Options{Schema: "agents"})
	if err != nil {
		log.Panic(err)
	}
	if err := store.Migrate(ctx); err != nil { // or once, when the service is deployed
		log.Panic(err)
	}
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{Name: "Acme"})
	if err != nil {
		log.Panic(err)
	}
	board, err := store.Board(ctx, workspace.Owner(), taskqueue.Policy{})
	if err != nil {
		log.Panic(err)
	}
	lists, err := board.Lists(ctx)
	if err != nil {
		log.Panic(err)
	}
	task, err := board.CreateTask(ctx, taskqueue.NewTask{ListID: lists[0].ID, Title: "Rotate the keys"})
	if err != nil {
		log.Panic(err)
	}
	fmt.Println("queued", task.Key)
}
