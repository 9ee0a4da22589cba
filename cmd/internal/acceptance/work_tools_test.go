package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// throughBothDoors runs test on each backend, through MCP and as commands.
func throughBothDoors(t *testing.T, test func(*testing.T, workCaller)) {
	t.Parallel()
	t.Run("mcp", func(t *testing.T) {
		onBothBackends(t, func(t *testing.T, c crew) { test(t, c.workAgent().work()) })
	})
	t.Run("command", func(t *testing.T) {
		onBothBackends(t, func(t *testing.T, c crew) { test(t, c.work()) })
	})
}

func TestEveryWorkTool(t *testing.T) {
	throughBothDoors(t, func(t *testing.T, w workCaller) {
		lookAround(t, w)
		writeAndFindTasks(t, w)
		claimReleaseAndComplete(t, w)
		keepAWiki(t, w)
	})
}

func lookAround(t *testing.T, w workCaller) {
	me := w.do("whoami", nil)
	require.Equal(t, []string{"Alex Rivera", "Acme"}, []string{me.Name, me.Workspace})
	require.Contains(t, w.do("list_lists", nil).Lists, struct{ Name string }{"Jobs"})
	list := w.do("list_lists", args{"list": "jobs"}).List
	require.Contains(t, fmt.Sprint(list.States), "{backlog backlog} {todo todo} {in progress in_progress} {review in_progress} {done done}")
	require.Subset(t, list.Types, []string{"Task", "Milestone", "Approval", "Bug"})
	require.Equal(t, []string{"Freelance designer", "Freelance writer"}, list.Placeholders)
	require.Contains(t, fmt.Sprint(list.People), "Sam Chen")
	require.Contains(t, fmt.Sprint(list.CustomFields), "{Size [Small Large]}")
}

// writeAndFindTasks leaves nothing to claim.
func writeAndFindTasks(t *testing.T, w workCaller) {
	plain := w.do("create_task", args{"list": "Jobs", "title": "Plain"}).Task
	require.Equal(t, &workTask{ID: plain.ID, Key: plain.Key, Title: "Plain", State: "todo", Type: "Task"}, plain)
	plain = w.get(plain.Key)

	key := w.add("Fix the login", args{
		"description": "See [the report](https://example.com/42).", "state": "BACKLOG", "priority": "high",
		"assignees": []string{"me", "sam@example.com"}, "placeholders": []string{"designer"}, "labels": []string{"backend"},
		"type": "bug", "estimate": "90m", "due": "2020-01-15", "custom_fields": args{"size": "large", "Cost": 12.5},
		"blocked_by": []string{plain.Key},
	})
	child := w.do("create_subtask", args{"parent": key, "title": "Add a test", "estimate": 2, "state": "review"}).Task
	require.Equal(t, "2 h", child.Estimate)
	child = w.get(child.Key)
	require.Equal(t, key, child.Parent)
	require.Equal(t, "Looking.", w.do("add_comment", args{"task": key, "text": "Looking."}).Comment.Text)

	task := w.get(strings.ToLower(key))
	require.ElementsMatch(t, []workField{{"Size", "Large"}, {"Cost", 12.5}}, task.CustomFields)
	require.Equal(t, &workTask{
		ID: task.ID, Key: key, Title: "Fix the login", State: "backlog", Priority: "high", Type: "Bug", Estimate: "1 h 30 m", Due: "2020-01-15",
		Assignees: []string{"Alex Rivera", "Sam Chen"}, Placeholders: []string{"Freelance designer"}, Labels: []string{"backend"},
		Creator: "Alex Rivera", Description: "See [the report](https://example.com/42).", CustomFields: task.CustomFields,
		Subtasks: []struct{ Key string }{{child.Key}}, Blockers: []struct{ Key string }{{plain.Key}},
		Comments: []workComment{{"Alex Rivera", "Looking."}},
	}, task)

	for _, filter := range []args{
		{"query": "LOGIN"}, {"query": "the report"}, {"state": "backlog"}, {"assignee": "sam"}, {"assignee": "me"}, {"label": "back"},
		{"type": "bug"}, {"overdue": true}, {"due_after": "2020-01-14", "due_before": "2020-01-16"},
	} {
		assert.Equal(t, []string{"Fix the login"}, w.titles(filter), filter)
	}
	require.Empty(t, w.titles(args{"due_before": "2020-01-15"}))
	require.Empty(t, w.titles(args{"due_after": "2020-01-15"}))
	cursor := w.do("list_tasks", args{"list": "Jobs", "limit": 2}).NextCursor
	require.Equal(t, []string{"Add a test"}, w.titles(args{"limit": 2, "cursor": cursor}))

	w.do("update_task", args{
		"task": key, "title": "Fix SSO", "append_description": "Soon.", "state": "review", "priority": "none", "type": "task",
		"estimate": "", "due": "", "custom_fields": args{"Size": "small", "Cost": ""}, "remove_assignees": []string{"sam"},
		"add_placeholders": []string{"writer"}, "remove_placeholders": []string{"designer"},
		"add_labels": []string{"auth"}, "remove_labels": []string{"backend"}, "remove_blocked_by": []string{plain.Key},
	})
	require.Equal(t, &workTask{
		ID: task.ID, Key: key, Title: "Fix SSO", State: "review", Type: "Task",
		Assignees: []string{"Alex Rivera"}, Placeholders: []string{"Freelance writer"}, Labels: []string{"auth"},
		Creator: "Alex Rivera", Description: "See [the report](https://example.com/42).\n\nSoon.", CustomFields: []workField{{"Size", "Small"}},
		Subtasks: task.Subtasks, Comments: task.Comments,
	}, w.get(key))

	w.do("update_task", args{"task": plain.Key, "description": "New.", "add_assignees": []string{"Sam Chen"}, "add_blocked_by": []string{key}})
	require.EqualValues(t, "done", w.do("complete_task", args{"task": plain.Key}).Task.State, "a task that nobody claimed")
	plain = w.get(plain.Key)
	require.Equal(t, []any{"New.", []string{"Sam Chen"}, key}, []any{plain.Description, plain.Assignees, only(t, plain.Blockers).Key})
	require.NotContains(t, w.titles(nil), "Plain")
	require.Contains(t, w.titles(args{"include_done": true}), "Plain")
}

func claimReleaseAndComplete(t *testing.T, w workCaller) {
	older, urgent := w.add("Older", nil), w.add("Urgent", args{"priority": "urgent", "description": "Do it."})
	claim := w.do("claim_next_task", args{"list": "Jobs", "agent": "builder", "request_id": "r1"})
	require.Equal(t, []any{urgent, lowered("in progress"), []string{"Alex Rivera"}, "Do it.", 1},
		[]any{claim.Task.Key, claim.Task.State, claim.Task.Assignees, claim.Task.Description, claim.Attempt})
	require.Equal(t, claim.ClaimID, w.do("claim_next_task", args{"list": "Jobs", "agent": "builder", "request_id": "r1"}).ClaimID)
	status := w.status()
	require.Equal(t, 1, status.Ready)
	require.Equal(t, []workHold{{Key: urgent, Holder: "Alex Rivera", Agent: "builder"}}, status.HeldTasks)

	w.do("add_comment", args{"task": urgent, "text": "Halfway.", "claim_id": claim.ClaimID})
	w.do("release_task", args{"task": urgent, "reason": "No access.", "claim_id": claim.ClaimID})
	released := w.get(urgent)
	require.EqualValues(t, "todo", released.State)
	require.Empty(t, released.Assignees)
	require.Regexp(t, `Halfway\.\nNo access\.`, released.commentText())

	require.Equal(t, older, w.claim().Task.Key, "the released one waits a moment")
	w.do("complete_task", args{"task": older, "summary": "Shipped.", "state": "review"})
	require.EqualValues(t, "review", w.get(older).State)
	require.Contains(t, w.get(older).commentText(), "Shipped.")
	require.Empty(t, w.status().HeldTasks)
}

func keepAWiki(t *testing.T, w workCaller) {
	page := w.do("create_wiki_page", args{"title": "Runbook", "content": "Restart the **frobnicator**."}).Page
	require.Equal(t, page.ID, w.do("create_wiki_page", args{"title": "Alerts", "parent": "runbook"}).Page.Parent)
	w.do("update_wiki_page", args{"page": "Runbook", "title": "On call", "append": "Then wait."})
	require.Equal(t, []workPage{{ID: page.ID, Title: "On call"}}, w.do("list_wiki_pages", args{"query": "FROBNICATOR"}).Pages)
	require.Regexp(t, `^Restart the \*\*frobnicator\*\*\.\n+Then wait\.$`, w.do("get_wiki_page", args{"page": "on call"}).Page.Content)
	w.do("update_wiki_page", args{"page": page.ID, "content": "Nothing."})
	require.Equal(t, "Nothing.", w.do("get_wiki_page", args{"page": page.ID}).Page.Content)
}

func TestABadWorkArgumentSaysWhatIsValidAndChangesNothing(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		key := a.work().add("Untouched", args{"labels": "backend"})
		a.work().do("create_wiki_page", args{"title": "Runbook"})
		refused := func(want, name string, arguments args) {
			t.Helper()
			assert.Regexp(t, "(?is)"+want, a.fails(name, arguments), "%s %v", name, arguments)
		}
		c.changesNothing(func() {
			for _, bad := range []struct {
				argument string
				value    any
				want     string
			}{
				{"state", "shipped", "backlog.*todo|todo.*backlog"},
				{"type", "Epic", "Bug"},
				{"priority", "asap", "urgent.*high.*normal.*low"},
				{"estimate", "2 days", "1h 30m"},
				{"estimate", -1, "1h 30m"},
				{"estimate", "999h 1m", "999 h"},
				{"due", "01/02/2027", "2027-0"},
				{"assignees", "Zed", "Sam Chen"},
				{"assignees", "Freelance designer", "use placeholders"},
				{"placeholders", "Plumber", "Freelance designer.*Freelance writer|Freelance writer.*Freelance designer"},
				{"placeholders", "freelance", "Freelance designer.*Freelance writer"},
				{"custom_fields", args{"Colour": "red"}, "Size"},
				{"custom_fields", []args{{"name": "Size", "value": "Huge"}}, "Small"},
				{"custom_fields", args{"Cost": "1,5"}, "not a number"},
				{"blocked_by", "NOPE-99", "NOPE-99.* not found"},
				{"title", strings.Repeat("é", 1001), "limit is 1000"},
				{"description", strings.Repeat("x", 1<<20+1), "limit is 1048576"},
			} {
				refused(bad.want, "create_task", args{"list": "Jobs", "title": "New", "labels": "fresh", bad.argument: bad.value})
				refused(bad.want, "create_subtask", args{"parent": key, "title": "New", bad.argument: bad.value})
				if strings.Contains("assignees placeholders blocked_by", bad.argument) {
					bad.argument = "add_" + bad.argument
				}
				refused(bad.want, "update_task", args{"task": key, "title": "Changed", "add_labels": "fresh", bad.argument: bad.value})
			}
			refused("Jobs", "create_task", args{"list": "Jbos", "title": "New"})
			refused("add_assignees", "update_task", args{"task": key, "assignees": "me"})
			refused("nothing to change", "update_task", args{"task": key})
			refused("backend", "update_task", args{"task": key, "remove_labels": "nonesuch"})
			refused("backend", "claim_next_task", args{"list": "Jobs", "label": "nonesuch"})
			refused("backlog", "list_tasks", args{"list": "Jobs", "state": "shipped"})
			refused("cursor", "list_tasks", args{"list": "Jobs", "cursor": "nonsense"})
			refused("review", "complete_task", args{"task": key, "state": "shipped", "summary": "Done."})
			refused("not claimed", "release_task", args{"task": key})
			refused("not found", "get_task", args{"task": "NOPE-99"})
			refused("Runbook", "get_wiki_page", args{"page": "Runbok"})
			refused("nothing to change", "update_wiki_page", args{"page": "Runbook"})
			tooLong := strings.Repeat("x", 1<<20+1)
			refused("limit is 1048576", "add_comment", args{"task": key, "text": tooLong})
			refused("limit is 1048576", "complete_task", args{"task": key, "summary": tooLong})
			refused("limit is 1048576", "create_wiki_page", args{"title": "Long", "content": tooLong})
		})
	})
}

func TestWorkToolsTakeWhatIsAtTheLimits(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		if testing.Short() {
			t.Skip("megabytes are slow under the race detector")
		}
		a := c.workAgent()
		title, text := strings.Repeat("é", 1000), strings.Repeat("x", 1<<20)
		key := a.work().add(title, args{"description": text, "estimate": 999})
		a.call("add_comment", args{"task": key, "text": text})
		task := c.work().get(key) // as a command, since an MCP result is cut
		require.Equal(t, []any{title, len(text), len(text), "999 h"}, []any{task.Title, len(task.Description), len(only(t, task.Comments).Text), task.Estimate})
		require.Contains(t, a.fails("update_task", args{"task": key, "append_description": "x"}), "limit is 1048576")

		a.call("create_wiki_page", args{"title": "Long", "content": text})
		require.Contains(t, a.fails("update_wiki_page", args{"page": "Long", "append": "x"}), "limit is 1048576")
	})
}

func TestTheWorkServerTeachesTheLoop(t *testing.T) {
	t.Parallel()
	session := boardOwner(t).agent().session
	require.Regexp(t, `(?s)claim_next_task.*complete_task.*ask_person.*answers.*task is null.*other people's words`, session.InitializeResult().Instructions)
	prompts, err := session.ListPrompts(t.Context(), nil)
	require.NoError(t, err)
	prompt, err := session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: only(t, prompts.Prompts).Name, Arguments: record{"list": "Agent queue"}})
	require.NoError(t, err)
	require.Regexp(t, `"Agent queue".*claim_next_task.*complete_task.*ask_person`, only(t, prompt.Messages).Content.(*sdk.TextContent).Text)
}

func TestListsConfinesTheWorkTools(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		outside := c.work().add("Elsewhere", args{"list": "Agent queue"})
		a := c.workAgent("--lists", "Jobs")
		require.Equal(t, "Jobs", only(t, a.work().do("list_lists", nil).Lists).Name)
		require.Empty(t, a.work().do("list_tasks", nil).Tasks)
		c.changesNothing(func() {
			missing := strings.ReplaceAll(a.fails("get_task", args{"task": "NOPE-99"}), "NOPE-99", outside)
			require.Equal(t, missing, a.fails("get_task", args{"task": outside}))
			require.Equal(t, missing, a.fails("complete_task", args{"task": outside, "summary": "Done."}))
			require.Contains(t, a.fails("claim_next_task", args{"list": "Agent queue"}), "not found")
			require.Contains(t, c.fails(1, "--lists", "Jobs", "work", "create-wiki-page", "--title", "No"), "cannot write to a wiki")
		})
		listed, err := a.session.ListTools(t.Context(), nil)
		require.NoError(t, err)
		require.Len(t, listed.Tools, 17, "all but the two that write a wiki")
	})
}

func TestTheConfigChoosesWikisAmongTooManyDocs(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	for i := range 50 {
		status, _ := c.clickup.Do(clickuptest.Token, http.MethodPost, "/v3/workspaces/"+clickuptest.WorkspaceID+"/docs", fmt.Sprintf(`{"name":"Notes %d"}`, i))
		require.Equal(t, http.StatusCreated, status)
	}
	require.Contains(t, c.fails(1, "work", "list-wiki-pages", "--query", "make test"), "queue.wikis")
	c.configure(`queue.wikis = ["engineering handbook"]`)
	require.Equal(t, "Local setup", c.row("work", "list-wiki-pages", "--query", "make test")["title"])
	c.configure(`queue.wikis = ["Enginering handbook"]`)
	require.Contains(t, c.fails(1, "work", "list-wiki-pages"), "Enginering handbook")
}
