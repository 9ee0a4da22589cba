package acceptance

import (
	"encoding/csv"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/reftest"
)

func TestARecordedPageOfTasksThroughTheBinary(t *testing.T) {
	t.Parallel()
	page := reftest.Recorded(t, "ben-tasks-full-page.json")
	u := newUserOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) { _, _ = w.Write(page) })).with("CLICKUP_TIMEZONE=UTC")
	sent := decode[struct{ Tasks []map[string]any }](t, string(page)).Tasks
	require.Len(t, sent, 100)
	var ids []string
	for _, task := range sent {
		ids = append(ids, task["id"].(string))
	}
	first := record{"id": "86ex00100", "name": "Name 140", "status": "wip", "priority": "-", "assignees": "-", "due_date": "-"}
	output := func(u *user, args ...string) string {
		out, err := u.binary(args...).Output()
		require.NoError(t, err, args)
		return string(out)
	}
	list := func(flags ...string) string {
		return output(u, append([]string{"task", "list", "--list", "900000000002"}, flags...)...)
	}

	require.Equal(t, ids, strings.Fields(list("-q")))
	require.Equal(t, sent, decode[[]map[string]any](t, list("--output", "json")), "json loses nothing")
	flat := decode[[]record](t, list("--output", "json-compact"))
	require.Equal(t, ids, column(flat, "id"))
	require.Equal(t, first, flat[0])

	cells, err := csv.NewReader(strings.NewReader(list("--output", "csv"))).ReadAll()
	require.NoError(t, err)
	require.Len(t, cells, 101)
	require.Equal(t, []string{"id", "name", "status", "priority", "assignees", "due_date"}, cells[0], "clickup-cli's columns")
	require.Equal(t, []string{"86ex00100", "Name 140", "wip", "-", "-", "-"}, cells[1])

	table := strings.Split(strings.TrimSpace(list()), "\n")
	require.Len(t, table, 101)
	require.Regexp(t, `^86ex00100 +Name 140 +wip +- +- +-$`, table[1])
	dense := list("--output", "dense")
	require.Contains(t, dense, "86ex00100\tName 140")
	require.Contains(t, dense, ids[99])

	call := `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clickup_task_list","arguments":{"list_id":"900000000002"}}}`
	reply := decode[struct {
		Result struct{ Content []struct{ Text string } }
	}](t, output(u.typing(call+"\n"), "mcp", "serve"))
	require.Equal(t, flat, decode[[]record](t, reply.Result.Content[0].Text))
}
