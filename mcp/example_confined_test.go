package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// A service gives an agent a token for one list. It opens the board as usual, and the library keeps the agent to that list.
func Example_confinedService() {
	ctx := context.Background()
	dir := must(os.MkdirTemp("", "board"))
	defer os.RemoveAll(dir)
	store := must(sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{}))
	defer store.Close()

	// The board has two lists, with a task in each.
	workspace, _, err := store.Init(ctx, sqlboard.NewWorkspace{})
	if err != nil {
		log.Fatal(err)
	}
	admin := must(store.Admin(ctx, workspace.Owner()))
	bugs := must(admin.AddList(ctx, sqlboard.NewList{Name: "Bugs", Key: "BUG"}))
	payroll := must(admin.AddList(ctx, sqlboard.NewList{Name: "Payroll", Key: "PAY"}))
	board := must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{}))
	must(board.CreateTask(ctx, taskqueue.NewTask{ListID: bugs.ID, Title: "Fix the login page"}))
	must(board.CreateTask(ctx, taskqueue.NewTask{ListID: payroll.ID, Title: "Review salaries"}))

	tokens := new(token.MemoryStore) // store.Tokens() would keep them in the database
	secret := must(token.Issue(ctx, tokens, token.Token{Name: "bug-fixer", Grant: token.Grant{
		Backend: token.Board, WorkspaceID: workspace.ID, MemberID: workspace.OwnerID, ListIDs: []string{bugs.ID},
	}}, ""))
	server := must(mcp.NewServer(mcp.Config{Tools: worktools.Tools(tool.Constant(worktools.Session[taskqueue.Board]{Board: board}))}))
	service := must(server.Handler(mcp.HTTPConfig{Authenticator: mcp.TokenAuthenticator(tokens, token.Board)}))

	fmt.Println(callOver(service, secret, "list_tasks", `{}`))
	fmt.Println(callOver(service, secret, "get_task", `{"task":"PAY-1"}`))
	if err := tokens.Revoke(ctx, "bug-fixer"); err != nil {
		log.Fatal(err)
	}
	fmt.Println(callOver(service, secret, "list_tasks", `{}`))
	// Output:
	// {"tasks":[{"id":"task_1","key":"BUG-1","title":"Fix the login page","state":"Todo","type":"Task"}]}
	// Error: task "PAY-1" not found
	// Unauthorized
}

// callOver calls a tool as an agent's host would, and returns its answer or the HTTP status.
func callOver(service http.Handler, secret, name, arguments string) string {
	body := fmt.Sprintf(`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":%q,"arguments":%s}}`, name, arguments)
	request := httptest.NewRequest(http.MethodPost, "/mcp", strings.NewReader(body))
	request.Header.Set("Content-Type", "application/json")
	request.Header.Set("Authorization", "Bearer "+secret)
	response := httptest.NewRecorder()
	service.ServeHTTP(response, request)

	var reply struct {
		Result struct{ Content []struct{ Text string } }
	}
	if json.Unmarshal(response.Body.Bytes(), &reply) != nil || len(reply.Result.Content) == 0 {
		return http.StatusText(response.Code)
	}
	return reply.Result.Content[0].Text
}

func must[T any](value T, err error) T {
	if err != nil {
		log.Fatal(err)
	}
	return value
}
