package clickupbatch_test

import (
	"context"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
)

// The reply to a create is lost. The repeat finds that task, and adds the dependency that was left.
func Example() {
	server := clickuptest.New()
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://clickup.test/api", Transport: server.Transport()})
	if err != nil {
		log.Fatal(err)
	}
	ledger := &taskqueue.MemoryLedger{}
	runner := clickupbatch.Runner{
		Client: client, Names: resolve.New(client, resolve.Config{}), Concurrency: 1,
		Ledger: func(context.Context) (taskqueue.Ledger, error) { return ledger, nil },
	}
	plan := clickupbatch.Plan{ListID: clickuptest.InfraListID, Tasks: []clickupbatch.NewTask{
		{Task: clickup.TaskCreate{Name: "Build"}, RowName: taskqueue.RowName{Ref: "build"}},
		{Task: clickup.TaskCreate{Name: "Deploy"}, DependsOn: []string{"build"}},
	}}

	server.Fail(clickuptest.Fault{Method: "POST", AfterWrite: true, Drop: true})
	result, _ := runner.Create(context.Background(), plan)
	fmt.Println(result.Rows[0].Outcome, result.Rows[1].Outcome)

	plan.RequestID = result.RequestID
	_, err = runner.Create(context.Background(), plan)
	fmt.Println(err, server.Count("POST", "/v2/list/*/task"), "tasks,", server.Count("POST", "/v2/task/*/dependency"), "dependency")
	// Output:
	// unknown partial
	// <nil> 2 tasks, 1 dependency
}
