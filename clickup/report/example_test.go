package report_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
)

// Who in the sprint is behind?
func Example() {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	finder := tasksearch.New(client, resolve.New(client, resolve.Config{}))
	sprint := tasksearch.Query{ListID: clickuptest.SprintListID, TaskQuery: clickup.TaskQuery{Subtasks: true, IncludeTIML: true}}
	sums, err := report.Tasks(context.Background(), finder, sprint, report.TaskOptions{GroupBy: report.ByAssignee})
	if err != nil {
		log.Fatal(err)
	}
	for _, row := range sums.Rows {
		if row.Overdue > 0 {
			fmt.Printf("%s: %d of %d open tasks overdue\n", row.Name, row.Overdue, row.Open)
		}
	}
	fmt.Printf("not counted: %q\n", sums.LeftOut)
	// Output:
	// Alex Rivera: 2 of 3 open tasks overdue
	// Sam Chen: 1 of 4 open tasks overdue
	// not counted: ["closed tasks" "archived tasks"]
}
