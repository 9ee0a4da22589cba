package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestGoalTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	id := a.row("clickup_goal_create", args{"name": "Grow", "due_date": 1800000000000, "description": "More users", "owner_ids": []any{clickuptest.MemberID, "me"}})["id"]
	path := "/v2/goal/" + id
	require.Subset(t, u.stored(path, "goal"), args{"due_date": "1800000000000", "multiple_owners": true})

	require.Equal(t, record{"id": id, "name": "Grow"}, a.row("clickup_goal_update", args{"goal_id": "grow", "due_date": "2027-06-30"}))
	result := a.row("clickup_goal_add_kr", args{"goal_id": id, "name": "Revenue", "type": "currency", "steps_start": 0, "steps_end": 2000000, "unit": "USD", "owner_ids": []string{"priya"}})["id"]
	require.Equal(t, clickuptest.AdminName, u.stored(path, "goal.key_results.0.owners.0.username"))
	require.Equal(t, record{"id": result, "name": "Sales", "steps_current": "500000", "steps_end": "2000000"},
		a.row("clickup_goal_update_kr", args{"kr_id": "revenue", "steps_current": 500000, "name": "Sales", "unit": "EUR"}))
	require.Equal(t, record{
		"id": id, "name": "Grow", "percent_completed": "0.25", "due_date": "2027-06-30", "description": "More users",
		"owners": "Sam Chen, Alex Rivera", "key_results": "Sales: 500000 of 2000000 EUR (currency, id " + result + ")",
	}, a.row("clickup_goal_get", args{"goal_id": u.stored(path, "goal.pretty_url")}))

	a.message("clickup_goal_delete_kr", args{"kr_id": "Grow/Sales"})
	require.Empty(t, u.stored(path, "goal.key_results"))
	a.row("clickup_goal_add_kr", args{"goal_id": id, "name": "Ship", "type": "automatic", "steps_start": 0, "steps_end": 0, "task_ids": []string{clickuptest.TaskCustomID}, "list_ids": []string{"Backlog"}})
	require.Subset(t, u.stored(path, "goal.key_results.0"), args{"task_ids": []any{clickuptest.TaskID}, "subcategory_ids": []any{clickuptest.BacklogListID}})
	require.Contains(t, a.fails("clickup_goal_update_kr", args{"kr_id": "Grow/Ship", "steps_current": 77}), "ignored the change to steps_current")

	a.message("clickup_goal_delete", args{"goal_id": "Grow"})
	u.gone(path)
	require.Equal(t, clickuptest.GoalID, a.row("clickup_goal_list", nil)["id"])
}

func TestGoalCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	made := u.row("goal", "create", "--name", "Grow", "--due-date", "1800000000000", "--description", "More users", "--color", "#112233", "--owner", "81000002")
	id, path := made["id"], "/v2/goal/"+made["id"]
	require.Equal(t, record{"id": id, "name": "Grow", "percent_completed": "0", "due_date": "2027-01-15"}, made)
	require.Equal(t, "#112233", u.stored(path, "goal.color"))

	u.typing("From stdin\n").run("goal", "update", id, "--name", "Scale", "--description", "@-", "--color", "#445566", "--add-owner", "priya", "--rem-owner", "sam")
	require.Subset(t, u.row("goal", "get", "Scale"), record{"description": "From stdin", "owners": clickuptest.AdminName, "due_date": "2027-01-15"})
	require.Equal(t, "#445566", u.stored(path, "goal.color"))

	for _, flag := range []string{"--kr-type", "--type"} {
		result := u.row("goal", "add-kr", id, "--name", "Users", flag, "number", "--steps-start", "0", "--steps-end", "10", "--unit", "people", "--owner", "me")["id"]
		require.Equal(t, "10", u.row("goal", "update-kr", result, "--steps-current", "10", "--note", "Done")["steps_current"])
		require.Equal(t, "Done", u.stored(path, "goal.history.0.note"))
		require.Len(t, u.rows("goal", "list"), 1)
		require.Len(t, u.rows("goal", "list", "--include-completed"), 2)
		u.run("goal", "delete-kr", result)
		require.Empty(t, u.stored(path, "goal.key_results"))
	}
	u.run("goal", "delete", id)
	u.gone(path)
}
