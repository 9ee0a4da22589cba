package clickuptools_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// Pass the tools to mcp.NewServer or to kongtool, or call them from an agent loop of your own, as here.
func Example() {
	ctx := context.Background()
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	tools := clickuptools.Tools(tool.Constant(clickuptools.Session{Client: client, Names: resolve.New(client, resolve.Config{})}))

	list := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "clickup_task_list" })]
	result, err := list.Call(ctx, json.RawMessage(`{"list_id": "Sprint 12", "assignees": "me", "overdue": true, "fields": "name,status"}`))
	if err != nil {
		log.Fatal(err)
	}
	text, err := result.Text(ctx, false)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Println(text)
	// Output:
	// [{"name":"Rotate the staging credentials","status":"to do"},{"name":"Fix login timeout with SSO","status":"in progress"}]
}
