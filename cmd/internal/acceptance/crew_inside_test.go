//go:build unix

package acceptance

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// withSavedToken is a crew whose commands find the program, and a ClickUp token in the config file.
func (c crew) withSavedToken() crew {
	c.configure("auth.token = '" + clickuptest.Token + "'\nqueue.max_attempts = 1")
	return c.withProgram()
}

func TestAScriptInARunCanUseClickUpsOwnCommands(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t).withSavedToken()
	key := c.work().add("Mine", nil)
	c.run(runScript(`set -e
		clickup-cli task get --fields name --no-header > got
		clickup-cli comment create --task "$CLICKUP_TASK_ID" --text "From the script."
		clickup-cli api GET "/v2/task/$CLICKUP_TASK_ID" --jq .name >> got
		clickup-cli work log "$CLICKUP_TASK_KEY" --fields outcome --no-header >> got
		clickup-cli status
		echo '{"jsonrpc":"2.0","id":1,"method":"tools/list"}' | clickup-cli mcp serve > tools`)...)

	require.Equal(t, []string{"Mine", "Mine", "running"}, strings.Fields(strings.ReplaceAll(c.fileText("got"), `"`, "")))
	require.Contains(t, c.work().get(key).commentText(), "From the script.")
	require.Contains(t, c.fileText("tools"), "clickup_task_get")
}

func TestClickUpsOwnCommandsKeepToTheRunsWorkspace(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t).withProgram()
	c.user = c.with("CLICKUP_WORKSPACE=")
	c.configure("auth.token = '" + clickuptest.Token + "'\ndefaults.workspace_id = '404'")
	c.user = c.with("CLICKUP_WORKSPACE=" + clickuptest.WorkspaceID)
	c.work().add("Mine", nil)
	run := append([]string{"--workspace", clickuptest.WorkspaceID}, runScript(`clickup-cli task list --list Jobs`)...)
	require.Contains(t, c.with("CLICKUP_WORKSPACE=").run(run...), "Mine")
}

func TestClickUpsOwnCommandsAreNoWayRoundVerify(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t).withSavedToken()
	key := c.work().add("Checked", nil)
	c.fails(1, runScript(`exec 2> refused
		clickup-cli task update --status done
		clickup-cli task update-many "$CLICKUP_TASK_ID" --status=done
		clickup-cli mcp serve --toolset api
		clickup-cli task update --name Renamed`, "--verify", "false")...)

	require.Equal(t, 3, strings.Count(c.fileText("refused"), "this run verifies each task"), c.fileText("refused"))
	require.Equal(t, []any{"Renamed", lowered("todo")}, []any{c.work().get(key).Title, c.work().get(key).State})
}

func TestARunThatIsNotOnClickUpDoesNotReachItInSilence(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t).withSavedToken()
	c.work().add("On the board", nil)
	got := c.try(runScript(`clickup-cli comment create --task "$CLICKUP_TASK_KEY" --text astray; clickup-cli auth whoami`)...)
	require.Contains(t, got.stderr, "that task is on the run's built-in board")
	require.Contains(t, got.stderr, "Note: this works on ClickUp")
	require.Contains(t, got.stdout, clickuptest.UserName)

	got = c.try("--demo", "work", "run", "--list", "Agent queue", "--", "sh", "-c", "clickup-cli comment create --text astray; true")
	require.Contains(t, got.stderr, "is a demo")
	require.Empty(t, c.writes())
}

func TestAScriptInARunCanReadTheBoardThatItsSettingsName(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t).withProgram()
	key := c.work().add("Mine", nil)
	table := c.run(runScript(`clickup-cli board activity "$CLICKUP_TASK_KEY" > activity`, "--output", "csv")...)
	require.Equal(t, "key,title,attempt,outcome\n"+key+",Mine,1,completed\n", table)
	require.Contains(t, c.fileText("activity"), "Alex Rivera")
}

func TestACommandThatMovesItsTaskToDoneHasCompletedIt(t *testing.T) {
	onEveryStore(t, func(t *testing.T, c crew) {
		c = c.withProgram()
		c.initRepository()
		plain, renamed := c.work().add("Plain", nil), c.work().add("Old", nil)
		rows := c.rows(runScript(`touch work; [ "$CLICKUP_TASK_TITLE" = Plain ] || more="--title New"
			clickup-cli work update-task "$CLICKUP_TASK_KEY" --state done $more`, "--worktree", "--on-done", `git ls-files work >> "$SHARED/done"`)...)

		require.Equal(t, []string{"completed", "completed"}, column(rows, "outcome"))
		require.Equal(t, "work\nwork\n", c.shared("done"))
		require.Equal(t, []any{lowered("done"), lowered("done"), "New"}, []any{c.work().get(plain).State, c.work().get(renamed).State, c.work().get(renamed).Title})
	})
}
