// Command embedder is a service in a module of its own. It copies a ClickUp list onto a board,
// and serves the work tools over HTTP beside a tool of its own, which reads a pager of its own.
package main

import (
	"context"
	"fmt"
	"io"
	"log"
	"net/http"
	"net/http/httptest"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

var builds = pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) ([]int, bool, error) {
	return []int{2*page + 1, 2*page + 2}, page == 1, nil
})

var listBuilds = tool.Def[pagination.Pager[int], tool.PagePaging]{
	Name: "list_builds", Group: "ci", Class: tool.Read, Description: "List the builds.", Columns: "id",
	Run: func(ctx context.Context, builds pagination.Pager[int], args tool.PagePaging) (tool.Result, error) {
		return tool.Paged(ctx, builds, args.Walk(), func(id int) compact.Row {
			return compact.Row{JSON: fmt.Appendf(nil, `{"id":%d}`, id)}
		}), nil
	},
}

func main() {
	ctx := context.Background()
	store := must(sqlite.Open(ctx, "board.db", sqlite.Options{}))
	defer store.Close()
	workspace := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"}))
	list := must(must(store.Admin(ctx, workspace.Owner())).AddList(ctx, sqlboard.NewList{Name: "Security", Key: "SEC"}))
	board := must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))

	client := must(clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://localhost/api", Transport: clickuptest.New().Transport()}))
	for task, err := range client.Tasks.List(clickuptest.SprintListID, clickup.TaskQuery{Tags: []string{"security"}}).All(ctx) {
		must(board.CreateTask(ctx, taskqueue.NewTask{ListID: list.ID, Title: must(task, err).Name}))
	}

	tools := worktools.Tools(tool.Constant(worktools.Session[taskqueue.Board]{Board: board, Zone: time.UTC}))
	server := must(mcp.NewServer(mcp.Config{Tools: append(tools, listBuilds.Bind(tool.Constant(builds)))}))
	service := httptest.NewServer(must(server.Handler(mcp.HTTPConfig{Authenticator: func(*http.Request) (mcp.Caller, error) {
		return mcp.Caller{Name: "ci"}, nil
	}})))
	defer service.Close()

	for _, call := range []string{`"claim_next_task","arguments":{"list":"security"}`, `"list_builds","arguments":{"all":true}`} {
		body := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":` + call + `}}`
		reply := must(http.Post(service.URL, "application/json", strings.NewReader(body)))
		fmt.Println(strings.TrimSpace(string(must(io.ReadAll(reply.Body)))))
		reply.Body.Close()
	}
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Panic(err)
	}
	return value
}
