package worktools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// tickets stands in for a tracker of your own. It has only the part of a board that this example calls.
type tickets struct{ taskqueue.Claimer }

func (tickets) Claim(_ context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if req.ListID != "support" {
		return taskqueue.Claim{}, &taskqueue.EmptyError{Waiting: taskqueue.Waiting{Parked: 2}}
	}
	return taskqueue.Claim{ID: "c1", Attempt: 1, Task: taskqueue.Task{ID: "7", Key: "SUP-7", Title: "Reset a password"}}, nil
}

// A backend gets the tools for the parts that it has. Pass them to mcp.NewServer, or call them directly.
func Example() {
	tools := worktools.Tools(tool.Constant(worktools.Session[taskqueue.Claimer]{Board: tickets{}}))
	for _, t := range tools {
		fmt.Println(t.Name)
	}
	for _, arguments := range []string{`{"list": "support"}`, `{"list": "billing"}`} {
		result, err := tools[0].Call(context.Background(), json.RawMessage(arguments))
		if err != nil {
			log.Fatal(err)
		}
		text, err := json.Marshal(result.Object)
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(string(text))
	}
	// Output:
	// claim_next_task
	// complete_task
	// release_task
	// {"claim_id":"c1","attempt":1,"task":{"id":"7","key":"SUP-7","title":"Reset a password"}}
	// {"task":null,"message":"Nothing can be claimed: 2 parked.","parked":2}
}
