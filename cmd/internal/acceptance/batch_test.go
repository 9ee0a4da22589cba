package acceptance

import (
	"encoding/json"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

type batchResult struct {
	Message  string
	Requests int
	Tasks    []record
}

// launchPlan is 20 tasks with 8 dependencies, under the names that a tool has for a title and for blockers.
func launchPlan(title, blockedBy string) (rows []args) {
	const plan = `spec Write the launch spec|design Design the sign-up flow<spec|schema Add the accounts table<spec|api Build the accounts API<schema|
		form Build the sign-up form<design|email Send the welcome email|limits Add rate limits|billing Connect billing<api|tests Write browser tests<form|
		load Run a load test|audit Review security|docs Write the user guide|faq Draft the FAQ|pricing Update the pricing page|blog Write the blog post|
		metrics Add sign-up metrics|alerts Set up alerts|support Train the support team|beta Invite beta users<tests|launch Launch to everyone<beta`
	for line := range strings.SplitSeq(plan, "|") {
		line, blocker, blocked := strings.Cut(strings.TrimSpace(line), "<")
		ref, text, _ := strings.Cut(line, " ")
		if rows = append(rows, args{"ref": ref, title: text}); blocked {
			rows[len(rows)-1][blockedBy] = []string{blocker}
		}
	}
	return rows
}

func asJSON(t *testing.T, value any) string {
	text, err := json.Marshal(value)
	require.NoError(t, err)
	return string(text)
}

func TestAPlanOfTwentyTasksIsOneCallWithinItsBudget(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a, plan := c.workAgent(), args{"list": "Jobs", "tasks": launchPlan("title", "blocked_by"), "request_id": "launch-1"}
		answer := a.call("create_tasks", plan)
		requireTokensWithin(t, 900, "create_tasks", asJSON(t, plan)+answer)
		made := decode[batchResult](t, answer).Tasks
		require.Len(t, made, 20)
		assert.Equal(t, "launch", made[19]["ref"])
		assert.Contains(t, a.call("get_task", args{"task": made[19]["key"]}), "Invite beta users")

		again := decode[batchResult](t, c.workAgent().call("create_tasks", plan)).Tasks
		assert.Equal(t, column(made, "id"), column(again, "id"))
		assert.Len(t, a.work().titles(args{}), 20)
	})
}

func TestAPlanOnClickUpIsOneCallWithinItsBudget(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a, plan := u.agent(), args{"list_id": "Infrastructure", "tasks": launchPlan("name", "depends_on"), "dry_run": true}
	assert.Contains(t, fmt.Sprint(a.try("clickup_task_create_many", plan)), "It would create 20 tasks with 28 requests.")
	require.Empty(t, u.writes())

	delete(plan, "dry_run")
	answer := a.call("clickup_task_create_many", plan)
	requireTokensWithin(t, 900, "clickup_task_create_many", asJSON(t, plan)+answer)
	assert.Len(t, u.writes(), 28)
	made := decode[[]record](t, answer)
	assert.Contains(t, a.row("clickup_task_get", args{"task_id": made[19]["key"]})["waits_on"], made[18]["id"])

	u.clickup.ClearRequests()
	assert.Contains(t, a.fails("clickup_task_create", args{"list_id": "Infrastructure", "name": "Late", "depends_on": "ENG-999"}), "ENG-999")
	require.Empty(t, u.writes())
	id := a.row("clickup_task_create", args{"list_id": "Infrastructure", "name": "Late", "depends_on": clickuptest.TaskCustomID})["id"]
	assert.Contains(t, a.row("clickup_task_get", args{"task_id": id})["waits_on"], clickuptest.TaskID)
}

func TestEveryBadRowOfAPlanIsReportedAtOnce(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		c.changesNothing(func() {
			text := a.fails("create_tasks", args{"list": "Jobs", "tasks": []args{
				{"title": "Fine"}, {"title": "B", "assignees": "Nobody", "due": "01/02/2027"}, {"ref": "c"}, {"title": "D", "parent": "typo"},
				{"title": "E", "ref": "e", "blocked_by": "e"}, {"title": "F", "assignees": "Nobody"}, {"title": "G", "blocked_by": "c", "colour": "red"},
			}})
			for _, want := range []string{`tasks[1], tasks[5]: no person matches "Nobody"`, "01/02/2027", "tasks[2].title", `tasks[3]: "typo"`, "e → e", "tasks[6]: unknown"} {
				assert.Contains(t, text, want)
			}
			assert.NotContains(t, text, "tasks[0]")
			assert.Contains(t, a.fails("create_tasks", args{"list": "Jobs", "tasks": slices.Repeat([]args{{"title": "A"}}, 501)}), "500")
		})
	})
}

func TestEveryBadRowOfAPlanOnClickUpIsReportedAtOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	text := u.agent().fails("clickup_task_create_many", args{"list_id": "Infrastructure", "tasks": []args{
		{"name": "Fine"}, {"name": "B", "assignees": "Nobody"}, {"name": "C", "status": "nowhere"}, {"name": "D", "depends_on": "typo"},
	}})
	for _, want := range []string{"tasks[1].assignees", "tasks[2]: ", `tasks[3]: "typo"`} {
		assert.Contains(t, text, want)
	}
	assert.Empty(t, u.writes())
}

func TestACommandSaysHowToFinishAPlanAndAnotherFinishesIt(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	command := []string{"task", "create-many", "--list", "Infrastructure", "--tasks", "@" + u.write("plan.json", asJSON(t, launchPlan("name", "depends_on")))}
	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, Skip: 4, AfterWrite: true})
	report := u.fails(5, command...)
	assert.Contains(t, report, "1 unknown")
	assert.Regexp(t, `done: .*\w+ = \w+`, report)

	assert.Contains(t, u.fails(1, "task", "create-many", "--list", "Infrastructure", "--tasks", "[\n{},\n]"), "not a JSON array: line 3")

	request := regexp.MustCompile(`--request-id (\S+)\.`).FindStringSubmatch(report)
	require.NotNil(t, request, report)
	assert.Len(t, u.rows(append(command, "--request-id", request[1])...), 20)
	assert.Len(t, u.writes(), 28)
}

func TestManyTasksChangeAndMoveInOneCall(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		w := a.work()
		keys := []string{w.add("A", args{"assignees": "me", "labels": "bug"}), w.add("B", args{"estimate": "2h"}), w.add("C", args{"assignees": "Sam"})}
		change := args{"tasks": keys, "add_assignees": "Sam", "remove_assignees": "Alex", "remove_labels": "bug", "dry_run": true}
		c.changesNothing(func() {
			result := decode[batchResult](t, a.call("update_tasks", change))
			assert.Contains(t, result.Message, "It would change 2 tasks")
			assert.Equal(t, "assigned: Sam Chen", result.Tasks[1]["changes"])
			assert.Contains(t, a.fails("update_tasks", args{"tasks": keys}), "nothing to change")
		})
		delete(change, "dry_run")
		assert.Equal(t, []string{"", "", "unchanged"}, column(decode[batchResult](t, a.call("update_tasks", change)).Tasks, "outcome"))
		assert.Len(t, w.titles(args{"assignee": "Sam"}), 3)

		a.call("update_tasks", args{"tasks": keys, "clear": "estimate", "title": ""})
		assert.NotContains(t, a.call("get_task", args{"task": keys[1]}), "estimate")

		c.typing(keys[1]+"\r\n"+keys[2]+"\n").run("work", "update-tasks", keys[0], "-", "--move-to", "Agent queue", "--priority", "high")
		assert.Empty(t, w.titles(args{}))
		assert.Equal(t, "high", w.get(keys[2]).Priority, "its old key still finds it")
		assert.Len(t, c.rows("work", "create-tasks", "--list", "Jobs", "--tasks", `[{"title":"D"},{"title":"E"}]`), 2)
	})
}

func TestTaskUpdateTakesSeveralTasksAndStdin(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rows := u.rows("task", "update", "ENG-1", "ENG-3", clickuptest.OverdueTaskID, "--status", "review")
	assert.Equal(t, []string{"ENG-1", "ENG-3", "ENG-4"}, column(rows, "key"))
	assert.Equal(t, "status: to do → review", rows[2]["changes"])
	assert.Len(t, u.writes(), 3)

	u.typing(u.run("task", "list", "--list", "Agent queue", "-q")).run("task", "update", "-", "--add-tag", "triaged")
	assert.Contains(t, u.task(clickuptest.QueueTaskID).Tags, "triaged")

	u.clickup.ClearRequests()
	assert.Contains(t, u.typing("\n").fails(1, "task", "update", "-", "--status", "done"), "there were none")
	assert.Contains(t, u.fails(3, "task", "update", "ENG-1", "ENG-999", "--status", "done"), "ENG-999")
	u.run("task", "update", "ENG-1", "--status", "done", "--dry-run")
	assert.Empty(t, u.writes())
}

func TestASprintRollsOverInOneCall(t *testing.T) {
	t.Parallel()
	u := newUser(t, clickuptest.WithSprints())
	a := u.agent()
	homes := func(list string) []string {
		return column(a.rows("clickup_task_list", args{"list_id": list, "include_timl": true, "fields": "list"}), "list")
	}
	before := homes("Sprint 12")
	require.Contains(t, before, "Backlog")
	moved := a.rows("clickup_task_update_many", args{"where": args{"list_ids": "current sprint"}, "move_to": "next sprint", "move_custom_fields": true})
	assert.Len(t, moved, len(before)-1)
	assert.Equal(t, []string{"Sprint 12"}, homes("Sprint 12"))
	assert.Equal(t, clickuptest.SprintListID, u.task(clickuptest.DoneTaskID).ListID)
	assert.Equal(t, []string{"Backlog", "Sprint 13"}, slices.Compact(slices.Sorted(slices.Values(homes("Sprint 13")))))
	assert.Contains(t, a.call("clickup_task_get", args{"task_id": clickuptest.TaskID}), "Severity")

	u.clickup.AddTasks(clickuptest.InfraListID, slices.Repeat([]clickuptest.Task{{Name: "Job"}}, 30)...)
	command := []string{"task", "update-many", "--where", `{"list_ids":"Infrastructure"}`, "--priority", "low"}
	assert.Contains(t, u.fails(1, command...), "matches 30 tasks")
	assert.Contains(t, u.try(append(command, "--dry-run")...).stderr, "add --expect 30")
	assert.Len(t, u.rows(append(command, "--expect", "30")...), 30)
}

func TestFindToolsKnowsWholeJobs(t *testing.T) {
	t.Parallel()
	for toolset, requests := range map[string]map[string]string{
		"api": {
			"plan a project as 20 tasks with dependencies":     "clickup_task_create_many",
			"break this epic down into tickets":                "clickup_task_create_many",
			"add a batch of tasks to the backlog":              "clickup_task_create_many",
			"reassign all of Sam's tasks to Priya":             "clickup_task_update_many",
			"roll the sprint over":                             "clickup_task_update_many",
			"carry unfinished tickets over to the next sprint": "clickup_task_update_many",
			"bulk close these tickets":                         "clickup_task_update_many",
		},
		"work": {"plan a feature as several tasks": "create_tasks", "reassign several tasks": "update_tasks", "move a task to another list": "update_tasks"},
	} {
		a := newUser(t).agent("--discover", "--toolset", toolset)
		for request, want := range requests {
			found := a.find(request)
			assert.True(t, slices.ContainsFunc(found[:min(len(found), 3)], func(f foundTool) bool { return f.Name == want }), "%s: %v", request, found)
		}
	}
}

func TestABulkChangeThatCannotBeMeantIsRefusedBeforeAnyWrite(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for _, where := range []args{{"overdue": false}, {"blocked": false, "subtasks": false}} {
		assert.Contains(t, a.fails("clickup_task_update_many", args{"where": where, "priority": "low"}), "where has no filter")
	}
	twice := a.fails("clickup_task_update_many", args{"task_ids": "ENG-1", "custom_fields": []string{"Severity=High", "Severity=Low"}, "dry_run": true})
	assert.Contains(t, twice, "given twice")
	assert.Empty(t, u.writes())

	filled := args{"where": args{"list_ids": "Backlog", "query": "", "subtasks": false}, "priority": "low", "dry_run": true}
	assert.NotContains(t, a.said("clickup_task_update_many", filled), "were kept", "a filter is no value of a task")
}

func TestAMoveOfManyNamesHiddenFieldsInTheCallersWords(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	assert.Contains(t, u.run("task", "update-many", "ENG-1", "--move-to", "Backlog", "--dry-run"), "fields hidden without --move-custom-fields: Severity")
	assert.Contains(t, u.run("work", "update-tasks", "ENG-1", "--move-to", "Backlog", "--dry-run"), "fields hidden: Severity")
}

func TestQuietPrintsWhatAnotherCommandTakes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	made := u.typing(`[{"name":"Plan","ref":"a"},{"name":"Build"}]`).run("task", "create-many", "--list", "Infrastructure", "--tasks", "@-", "-q")
	ids := strings.Fields(made)
	require.Len(t, ids, 2)
	assert.Equal(t, "Plan", u.task(ids[0]).Name)

	u.run("work", "claim-next-task", "--task", "ENG-14")
	u.run("work", "ask-person", "ENG-14", "--question", "Which version?")
	assert.Equal(t, "ENG-14\n", u.run("work", "inbox", "-q"))
	assert.Contains(t, strings.Fields(u.run("workspace", "tree", "-q")), clickuptest.SprintListID)
}
