package taskqueue_test

import (
	"context"
	"errors"
	"fmt"
	"log"
	"os"
	"path/filepath"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A release in two steps. The first fails once and is tried again, and the second waits for it, though it is more urgent.
func ExampleWorker() {
	ctx := context.Background()
	dir := orPanic(os.MkdirTemp("", "worker"))
	defer os.RemoveAll(dir)
	store := orPanic(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()
	owner := orPanic(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"})).Owner()
	list := orPanic(orPanic(store.Admin(ctx, owner)).AddList(ctx, sqlboard.NewList{Name: "Release", Key: "REL"}))
	board := orPanic(store.Board(ctx, owner, taskqueue.Policy{Backoff: -1})) // a failed task is offered again at once

	upload := orPanic(board.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: "Upload the archives"}))
	orPanic(board.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: "Announce it", Priority: taskqueue.Urgent, BlockedBy: []string{upload.Key}}))

	err := taskqueue.Worker{
		Claimer: board,
		Request: taskqueue.ClaimRequest{ListID: list.ID},
		Do: func(_ context.Context, claim taskqueue.Claim) (summary string, _ error) {
			if claim.Task.ID == upload.ID && claim.Attempt == 1 {
				return "", errors.New("the mirror is down")
			}
			return "Done.", nil
		},
		Report: func(o taskqueue.Outcome) {
			fmt.Printf("%s, attempt %d: %s\n", o.Claim.Task.Title, o.Claim.Attempt, o.Ending)
		},
	}.Run(ctx)
	if err != nil {
		log.Panic(err)
	}
	for _, comment := range orPanic(board.Task(ctx, upload.Key)).Detail.Comments {
		fmt.Println("Comment:", comment.Text)
	}
	// Output:
	// Upload the archives, attempt 1: failed
	// Upload the archives, attempt 2: completed
	// Announce it, attempt 1: completed
	// Comment: the mirror is down
	// Comment: Done.
}

func orPanic[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
