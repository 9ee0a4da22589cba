package taskqueue_test

import (
	"context"
	"fmt"
	"log"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// chores is a whole Tracker: one list, kept in a map.
type chores map[string]taskqueue.Item

var choreStates = map[string]taskqueue.State{
	"open":   {ID: "open", Category: taskqueue.Todo},
	"active": {ID: "active", Category: taskqueue.InProgress},
	"closed": {ID: "closed", Category: taskqueue.Done},
}

func (c chores) Workflow(context.Context, string) (taskqueue.Workflow, error) {
	open, active, closed := choreStates["open"], choreStates["active"], choreStates["closed"]
	return taskqueue.Workflow{States: []taskqueue.State{open, active, closed}, Working: active, CompleteTo: closed}, nil
}

func (c chores) List(context.Context, string, []taskqueue.State, string) (page taskqueue.ItemPage, _ error) {
	for _, item := range c {
		page.Items = append(page.Items, item)
	}
	return page, nil
}

func (c chores) Get(_ context.Context, id string) (taskqueue.Item, error) {
	if item, ok := c[id]; ok {
		return item, nil
	}
	return taskqueue.Item{}, taskqueue.ErrNotFound
}

func (c chores) Set(_ context.Context, id string, change taskqueue.Change) (taskqueue.Item, error) {
	item := c[id]
	item.State, item.Updated, item.Assignees = choreStates[change.StateID], item.Updated.Add(time.Second), nil
	for _, person := range change.AssigneeIDs.Add {
		item.Assignees = append(item.Assignees, taskqueue.Person{ID: person})
	}
	c[id] = item
	return item, nil
}

func (c chores) Comment(context.Context, string, string) error { return nil }

// Any tracker gets exclusive claims from a Queue. Processes that share a
// database's ledger, in place of this one in memory, exclude each other too.
func ExampleQueue() {
	tracker := chores{}
	for id, priority := range map[string]taskqueue.Priority{"sweep": taskqueue.Low, "fix the leak": taskqueue.Urgent} {
		task := taskqueue.Task{ID: id, ListID: "house", State: choreStates["open"], Priority: priority}
		tracker[id] = taskqueue.Item{Task: task, Updated: time.Now()}
	}
	queue, err := taskqueue.NewQueue(taskqueue.QueueConfig{
		Tracker: tracker,
		Ledger:  &taskqueue.MemoryLedger{},
		Me:      taskqueue.Identity{Person: taskqueue.Person{ID: "robot"}},
	})
	if err != nil {
		log.Fatal(err)
	}

	for range 3 {
		claim, err := queue.Claim(context.Background(), taskqueue.ClaimRequest{ListID: "house"})
		if err != nil {
			fmt.Println(err)
			break
		}
		fmt.Println(claim.Task.ID, "is", claim.Task.State.ID)
	}
	// Output:
	// fix the leak is active
	// sweep is active
	// nothing to claim
}
