package sqlboard_test

import (
	"context"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A person sets up a list and an AI teammate, who then claims and completes a task.
func Example() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "board"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()

	workspace := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"}))
	admin := must(store.Admin(ctx, workspace.Owner()))
	list := must(admin.AddList(ctx, sqlboard.NewList{Name: "Development", Key: "DEV"}))
	bot := must(admin.AddMember(ctx, sqlboard.NewMember{Name: "Bot", AI: true}))

	owners := must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))
	must(owners.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: "Fix the login page"}))

	bots := must(store.Board(ctx, workspace.As(bot.ID), taskqueue.Policy{}))
	claim := must(bots.Claim(ctx, taskqueue.ClaimRequest{ListID: list.ID}))
	must(bots.Complete(ctx, taskqueue.CompleteRequest{Task: claim.Task.Key, ClaimID: claim.ID}))

	for _, entry := range must(admin.Activity(ctx, "DEV-1")) {
		fmt.Printf("%s %s: %s\n", entry.Actor.Name, entry.Action, entry.Detail)
	}
	// Output:
	// Owner created: Fix the login page
	// Bot claimed: Todo → In progress, assigned, attempt 1
	// Bot claim_ended: completed
	// Bot state: In progress → Done
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
