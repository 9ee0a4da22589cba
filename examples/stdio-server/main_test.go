package main

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestServesItsOwnToolBesideThoseThatRead(t *testing.T) {
	fake := clickuptest.New()
	fake.AddTasks(clickuptest.InfraListID, clickuptest.Task{Name: "a"}, clickuptest.Task{Name: "b"}, clickuptest.Task{Name: "c", Status: "review"})
	api := httptest.NewServer(fake)
	defer api.Close()
	t.Setenv("CLICKUP_API_URL", api.URL+"/api")
	t.Setenv("CLICKUP_TOKEN", clickuptest.Token)
	t.Setenv("CLICKUP_WORKSPACE", "")

	var out strings.Builder
	require.NoError(t, run(t.Context(), strings.NewReader(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}
{"jsonrpc":"2.0","id":2,"method":"tools/call","params":{"name":"count_by_status","arguments":{"list":"Infrastructure"}}}`), &out))
	require.Contains(t, out.String(), `{\"review\":1,\"to do\":2}`)
	require.Contains(t, out.String(), `"clickup_task_get"`)
	require.NotContains(t, out.String(), `"clickup_task_create"`)
}
