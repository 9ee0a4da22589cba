package basecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"time"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type sandboxArgs struct {
	Listen  string `json:"listen" help:"Address to serve on (localhost:4010)"`
	Sprints bool   `json:"sprints" help:"Add a last and a next sprint, and give all three dates, as --demo does"`
}

var sandbox = app.Command[sandboxArgs]{
	Name: "sandbox", Class: tool.Read,
	Description: "Serve the sample workspace as a stand-in for ClickUp's API.",
	Run: func(ctx context.Context, a *app.App, args sandboxArgs) (tool.Result, error) {
		listener, err := app.Listen(ctx, cmp.Or(args.Listen, "localhost:4010"))
		if err != nil {
			return tool.Result{}, err
		}
		a.Notef("Serving a sample workspace until Ctrl-C. Its writes last until then. In another shell:")
		fmt.Fprintf(a.Stdout, "export CLICKUP_API_URL=http://%s/api CLICKUP_TOKEN=%s CLICKUP_WORKSPACE=%s\n",
			listener.Addr(), clickuptest.Token, clickuptest.WorkspaceID)

		var options []clickuptest.Option
		if args.Sprints {
			options = append(options, clickuptest.WithSprints())
		}
		server := &http.Server{Handler: clickuptest.New(options...), ReadHeaderTimeout: 10 * time.Second}
		defer context.AfterFunc(ctx, func() { server.Close() })()
		if err := server.Serve(listener); !errors.Is(err, http.ErrServerClosed) {
			return tool.Result{}, err
		}
		return tool.Result{}, nil
	},
}
