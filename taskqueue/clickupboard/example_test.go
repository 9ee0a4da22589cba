package clickupboard_test

import (
	"context"
	"errors"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

func Example() {
	ctx := context.Background()
	server := clickuptest.New() // stands in for ClickUp
	list := server.AddList(clickuptest.SpaceID, "Chores")
	server.AddTasks(list, clickuptest.Task{Name: "Sweep"}, clickuptest.Task{Name: "Fix the leak", Priority: 1})
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: server.Transport()})
	if err != nil {
		log.Fatal(err)
	}

	// To exclude other processes too, use the Ledger of a store from package sqlite or postgres.
	ledger := &taskqueue.MemoryLedger{}
	board := clickupboard.New(clickupboard.Config{
		Client: client,
		Ledger: func(context.Context) (taskqueue.Ledger, error) { return ledger, nil },
	})

	for {
		claim, err := board.Claim(ctx, taskqueue.ClaimRequest{ListID: list})
		if errors.Is(err, taskqueue.ErrEmpty) {
			break
		} else if err != nil {
			log.Fatal(err)
		}
		task, err := board.Complete(ctx, taskqueue.CompleteRequest{Task: claim.Task.ID, ClaimID: claim.ID, Summary: "All done."})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Printf("%s: %s, then %s\n", task.Title, claim.Task.State.Name, task.State.Name)
	}
	// Output:
	// Fix the leak: in progress, then done
	// Sweep: in progress, then done
}
