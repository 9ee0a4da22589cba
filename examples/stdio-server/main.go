// Command stdio-server is an MCP server of your own: ClickUp's tools for reading tasks, and one more.
//
//	claude mcp add tasks --env CLICKUP_TOKEN=pk_… -- go run ./examples/stdio-server
package main

import (
	"context"
	"io"
	"log"
	"os"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// The struct is the tool's schema, and its arguments arrive checked.
type countArgs struct {
	List string `json:"list" required:"" help:"The list's name or id"`
}

var countByStatus = tool.Def[clickuptools.Session, countArgs]{
	Name: "count_by_status", Group: "task", Class: tool.Read,
	Description: "Count a list's open tasks in each status.",
	Run: func(ctx context.Context, s clickuptools.Session, args countArgs) (tool.Result, error) {
		listID, err := s.Names.List(ctx, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		counts := map[string]int{}
		for task, err := range s.Client.Tasks.List(listID, clickup.TaskQuery{}).All(ctx) {
			if err != nil {
				return tool.Result{}, err
			}
			counts[task.Status.Name]++
		}
		return tool.Result{Object: counts}, nil
	},
}

func main() {
	if err := run(context.Background(), os.Stdin, os.Stdout); err != nil {
		log.Fatal(err)
	}
}

func run(ctx context.Context, in io.Reader, out io.Writer) error {
	client, err := clickup.New(clickup.Config{Token: os.Getenv("CLICKUP_TOKEN"), BaseURL: os.Getenv("CLICKUP_API_URL")})
	if err != nil {
		return err
	}
	session := tool.Constant(clickuptools.Session{
		Client: client,
		Names:  resolve.New(client, resolve.Config{Workspace: os.Getenv("CLICKUP_WORKSPACE")}),
	})
	server, err := mcp.NewServer(mcp.Config{
		Name:   "tasks",
		Tools:  append(clickuptools.Tools(session), countByStatus.Bind(session)),
		Filter: mcp.Filter{Profile: mcp.ProfileRead, Groups: []string{"task", "comment"}},
	})
	if err != nil {
		return err
	}
	return server.ServeStdio(ctx, in, out)
}
