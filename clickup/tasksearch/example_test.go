package tasksearch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

// Which urgent tasks are waiting on other work? ClickUp can filter by neither.
func Example() {
	server := clickuptest.New()
	list := server.AddList(clickuptest.SpaceID, "Launch")
	keys := server.AddTask(list, clickuptest.Task{Name: "Get the signing keys", Priority: 1})
	server.AddTasks(list,
		clickuptest.Task{Name: "Sign the release", Priority: 1, DependsOn: []string{keys}},
		clickuptest.Task{Name: "Archive the old keys", Priority: 4, DependsOn: []string{keys}})

	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: server.Transport()})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	finder := tasksearch.New(client, resolve.New(client, resolve.Config{}))
	query := tasksearch.Query{ListID: list, Priorities: []clickup.Priority{clickup.PriorityUrgent}, Blocked: true}
	matches, err := finder.Find(ctx, query)
	if err != nil {
		log.Fatal(err)
	}
	for task, err := range matches.All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.Name)
	}
	fmt.Printf("left out: %q\n", query.LeftOut())
	// Output:
	// Sign the release
	// left out: ["subtasks" "tasks added from other lists" "archived tasks"]
}
