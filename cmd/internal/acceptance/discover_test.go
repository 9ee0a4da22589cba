package acceptance

import (
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

type foundTool struct {
	Name     string
	CallWith string `json:"call_with"`
}

func (a *agent) find(query string) []foundTool {
	a.t.Helper()
	return decode[[]foundTool](a.t, a.call("find_tools", args{"query": query}))
}

// missedRequests returns the requests in a file whose tool is not among the first three found.
func missedRequests(t *testing.T, file string, count int) (missed []string) {
	text, err := os.ReadFile("testdata/" + file)
	require.NoError(t, err)
	lines := slices.DeleteFunc(slices.Collect(strings.Lines(string(text))), func(line string) bool { return line[0] == '#' })
	require.Len(t, lines, count)
	a, first := newUser(t).agent("--discover"), 0
	for _, line := range lines {
		want, request, _ := strings.Cut(strings.TrimSpace(line), " ")
		require.Equal(t, want, only(t, a.find(want)).Name)
		found := a.find(request)
		switch rank := slices.IndexFunc(found, func(f foundTool) bool { return f.Name == want }); rank {
		case 0:
			first++
		case 1, 2:
		default:
			missed = append(missed, request+" -> "+want)
		}
	}
	t.Logf("of %d, %d are in the first three and %d first", count, count-len(missed), first)
	return missed
}

func TestFindToolsRanksTheRightToolInItsFirstThree(t *testing.T) {
	t.Parallel()
	missed := missedRequests(t, "requests.txt", 60)
	require.LessOrEqual(t, len(missed), 5, strings.Join(missed, "\n"))
}

func TestFindToolsOnMoreRequests(t *testing.T) {
	t.Parallel()
	missed := missedRequests(t, "requests-more.txt", 86)
	require.LessOrEqual(t, len(missed), 12, strings.Join(missed, "\n"))
}

// Tuning on these would spend them, so a failure does not name the misses.
func TestFindToolsOnRequestsThatItWasNotTunedOn(t *testing.T) {
	t.Parallel()
	require.LessOrEqual(t, len(missedRequests(t, "requests-held-out.txt", 30)), 4)
}

func TestEachToolIsFoundByTheWordsOfItsName(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent("--discover")
	for _, listed := range toolsIn[listedTool](t, u.toolsListReply()) {
		found := a.find(strings.ReplaceAll(strings.TrimPrefix(listed.Name, "clickup_"), "_", " "))
		assert.True(t, slices.ContainsFunc(found, func(f foundTool) bool { return f.Name == listed.Name }), "%s: %v", listed.Name, found)
	}
}

func TestAnAgentFindsAndCallsToolsOfEachClass(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent("--discover")
	do := func(query string, arguments args) string {
		best := a.find(query)[0]
		return a.call(best.CallWith, args{"tool": best.Name, "arguments": arguments})
	}
	id := only(t, decode[[]record](t, do("create a task", args{"list_id": "Infrastructure", "name": "Found"})))["id"]
	require.Equal(t, clickuptest.InfraListID, u.task(id).ListID)
	require.Contains(t, do("get a task", args{"task_id": id}), `"name":"Found"`)
	require.Contains(t, a.fails("call_write", args{"tool": "clickup_task_delete", "arguments": args{"task_id": id}}), "call_destructive")
	do("delete a task", args{"task_id": id})
	u.gone("/v2/task/" + id)

	reader := u.agent("--discover", "--read-only", "--output", "dense")
	require.NotContains(t, reader.call("find_tools", args{"query": "delete a task"}), "clickup_task_delete")
	require.Contains(t, reader.fails("call_read", args{"tool": "clickup_task_delete"}), "not among the tools")
	require.Contains(t, reader.call("call_read", args{"tool": "clickup_space_list"}), clickuptest.SpaceID+"\tEngineering")
}
