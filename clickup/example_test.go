package clickup_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func Example() {
	// With a real token, leave out Transport.
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	query := clickup.TaskQuery{Tags: []string{"security"}}
	for task, err := range client.Tasks.List(clickuptest.SprintListID, query).All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		task, err = client.Tasks.Update(ctx, task.Ref(), clickup.TaskUpdate{
			Priority: clickup.Set(clickup.PriorityUrgent),
			DueDate:  clickup.Null[clickup.Time](),
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.Name, "is", task.Priority)
	}
	// Output: Rotate the staging credentials is urgent
}
