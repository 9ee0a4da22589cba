package tool_test

import (
	"context"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

func TestNotesAndErrorsAreSpelledForTheCaller(t *testing.T) {
	type args struct {
		List string `json:"list_id"`
	}
	failure := errors.New(`no task "a task_get b": see task_get, or /tmp/task_get`)
	get := tool.Def[int, args]{Name: "my_task_get", Group: "task", Run: func(ctx context.Context, _ int, _ args) (tool.Result, error) {
		tool.Notef(ctx, "Use my_task_get. %s %s, %s, %s", tool.Name(ctx, "my_task_get"), tool.Arg(ctx, "list_id"),
			tool.ArgWith(ctx, "include_closed", true), tool.ArgWith(ctx, "list_id", "Sprint 12"))
		return tool.Result{}, failure
	}}.Bind(tool.Constant(0))

	var note string
	ctx := tool.WithCommands(tool.WithHost(t.Context(), tool.Host{Note: func(n string) { note = n }}), []tool.Tool{get})
	_, err := get.Call(ctx, nil)
	require.Equal(t, `Use my_task_get. my_task_get list_id, include_closed: true, list_id: "Sprint 12"`, note)
	require.Equal(t, failure, err)

	_, err = get.InShell().Call(ctx, nil)
	require.Equal(t, "Use `task get`. `task get` --list, --include-closed, --list \"Sprint 12\"", note)
	require.EqualError(t, err, "no task \"a task_get b\": see `task get`, or /tmp/task_get")
	require.ErrorIs(t, err, failure)
}
