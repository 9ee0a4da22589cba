package acceptance

import (
	"encoding/json"
	"maps"
	"net/http"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// reaches has a call for each argument of a work tool that names a task, list, page or wiki, with ? in its place.
// MINE is a task that the token sees.
var reaches = map[string][]string{
	"task": {
		`get_task {"task":?}`,
		`update_task {"task":?,"title":"x"}`,
		`update_task {"task":"MINE","add_blocked_by":[?]}`,
		`update_task {"task":"MINE","remove_blocked_by":[?]}`,
		`create_task {"list":"Agent queue","title":"x","blocked_by":[?]}`,
		`create_subtask {"parent":?,"title":"x"}`,
		`create_subtask {"parent":"MINE","title":"x","blocked_by":[?]}`,
		`create_tasks {"list":"Agent queue","tasks":[{"title":"x","parent":?}]}`,
		`create_tasks {"list":"Agent queue","tasks":[{"title":"x","blocked_by":[?]}]}`,
		`update_tasks {"tasks":["MINE",?],"title":"x"}`,
		`update_tasks {"tasks":["MINE"],"add_blocked_by":[?]}`,
		`ask_person {"task":?,"question":"x"}`,
		`add_comment {"task":?,"text":"x"}`,
		`complete_task {"task":?,"summary":"x"}`,
		`release_task {"task":?,"reason":"x"}`,
	},
	"list": {
		`list_lists {"list":?}`,
		`list_tasks {"list":?}`,
		`create_task {"list":?,"title":"x"}`,
		`create_tasks {"list":?,"tasks":[{"title":"x"}]}`,
		`update_tasks {"tasks":["MINE"],"move_to":?}`,
		`claim_next_task {"list":?}`,
		`queue_status {"list":?}`,
	},
	"page": {
		`get_wiki_page {"page":?}`,
		`update_wiki_page {"page":?,"append":"x"}`,
		`create_wiki_page {"title":"x","parent":?}`,
	},
	"wiki": {`create_wiki_page {"title":"x","wiki":?}`},
}

// surveys are calls that name nothing hidden, but whose answers or hints list what there is.
var surveys = []string{
	`whoami {}`,
	`list_lists {}`,
	`list_lists {"list":"Agent queue"}`,
	`list_tasks {"include_done":true}`,
	`list_tasks {"query":"ecre"}`,
	`list_tasks {"state":"nothing"}`,
	`list_tasks {"label":"nothing"}`,
	`list_tasks {"assignee":"nothing"}`,
	`list_tasks {"type":"nothing"}`,
	`get_task {"task":"MINE"}`,
	`queue_status {"list":"Agent queue"}`,
	`list_wiki_pages {}`,
	`list_wiki_pages {"query":"ecre"}`,
}

// hidden is something that a token must not see, and one of the same form that does not exist.
// The name of everything hidden has Secret in it.
type hidden struct{ why, kind, real, absent string }

func assertHidden(t *testing.T, a *agent, mine string, things []hidden) {
	t.Helper()
	offered, called := a.offered(), map[string]bool{}
	ask := func(call, ref string) answer {
		name, arguments, _ := strings.Cut(strings.NewReplacer("?", `"`+ref+`"`, "MINE", mine).Replace(call), " ")
		if !slices.Contains(offered, name) {
			return answer{text: a.refused(name), isError: true}
		}
		called[name] = true
		return a.try(name, decode[args](t, arguments))
	}
	for _, thing := range things {
		for _, call := range reaches[thing.kind] {
			want, got := ask(call, thing.absent), ask(call, thing.real)
			assert.True(t, want.isError, "%s: %s", call, want.text)
			assert.NotContains(t, strings.ReplaceAll(want.text, thing.absent, ""), "Secret", call)
			want.text = strings.ReplaceAll(want.text, thing.absent, thing.real)
			assert.Equal(t, want, got, "%s: %s", thing.why, call)
		}
	}
	for _, call := range surveys {
		got := ask(call, "")
		assert.NotContains(t, got.text+strings.Join(got.notes, ""), "Secret", call)
	}
	assert.ElementsMatch(t, offered, slices.Collect(maps.Keys(called)), "the table has every tool")
}

// seenBy requires that each thing is really there, for someone who may see it.
func seenBy(a *agent, things ...hidden) []hidden {
	a.t.Helper()
	readers := map[string]string{"task": "get_task", "list": "list_lists", "page": "get_wiki_page"}
	for _, thing := range things {
		if reader := readers[thing.kind]; reader != "" {
			a.call(reader, args{thing.kind: thing.real})
		}
	}
	return things
}

// idOf returns the id of the one thing in a work tool's answer.
func idOf(t *testing.T, text string) string {
	for _, thing := range decode[map[string]json.RawMessage](t, text) {
		return decode[struct{ ID string }](t, string(thing)).ID
	}
	return ""
}

func TestOnTheBoardWhatATokenCannotSeeDoesNotExist(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	u.run("board", "member", "add", "Bo")
	u.run("board", "workspace", "add", "Secret side", "--owner", "Secret owner")
	ada, side := u.agent(), u.agent("--workspace", "side")

	hideList := func(why string, owner *agent, key string, flags ...string) []hidden {
		name := "Secret " + key
		listID := u.row(append([]string{"board", "list", "add", name, "--key", key}, flags...)...)["id"]
		taskID := idOf(t, owner.call("create_task", args{"list": key, "title": "Secret task", "labels": "Secret label"}))
		return seenBy(owner,
			hidden{why, "list", listID, "list_9"}, hidden{why, "list", key, "ZZZ"}, hidden{why, "list", name, "Secret ZZZ"},
			hidden{why, "task", taskID, "task_9"}, hidden{why, "task", key + "-1", "ZZZ-1"})
	}
	hideWiki := func(why string, owner *agent, name string, flags ...string) []hidden {
		wikiID := u.row(append([]string{"board", "wiki", "add", name}, flags...)...)["id"]
		pageID := idOf(t, owner.call("create_wiki_page", args{"wiki": name, "title": name + " page"}))
		return seenBy(owner,
			hidden{why, "wiki", wikiID, "wiki_9"}, hidden{why, "wiki", name, "Secret ZZZ"},
			hidden{why, "page", pageID, "page_9"}, hidden{why, "page", name + " page", "Secret ZZZ page"})
	}
	u.run("board", "project", "add", "Secret project", "--member", "Ada")
	ada.call("create_task", args{"list": "AQ", "title": "In view"})
	trashed := idOf(t, ada.call("create_subtask", args{"parent": "AQ-1", "title": "Secret subtask"}))
	u.run("board", "trash", "AQ-2")
	things := slices.Concat(
		hideList("another workspace", side, "SIDE", "--workspace", "side"),
		hideWiki("another workspace", side, "Secret notes", "--workspace", "side"),
		hideList("a private list", ada, "PAY", "--member", "Ada"),
		hideList("a private project", ada, "FIN", "--project", "Secret project"),
		hideWiki("a private wiki", ada, "Secret minutes", "--member", "Ada"),
		[]hidden{{"the Trash", "task", trashed, "task_9"}, {"the Trash", "task", "AQ-2", "AQ-9"}},
	)
	ada.call("update_task", args{"task": "AQ-1", "add_blocked_by": "PAY-1"})
	s, bo := u.serveHTTP(), u.token("bo", "--as", "Bo")
	exported := func() string {
		_, belowTheDate, _ := strings.Cut(u.run("board", "export"), `"workspaces"`)
		return belowTheDate
	}
	before := exported()
	require.Contains(t, before, "In view")
	assertHidden(t, s.agent(bo), "AQ-1", things)
	assert.Equal(t, before, exported(), "nothing was written")

	things = hideList("outside --lists", ada, "OPS")
	things = append(seenBy(s.agent(bo), things...), hidden{"a private wiki", "page", "Secret minutes page", "Secret ZZZ page"})
	assertHidden(t, s.agent(u.token("confined", "--as", "Bo", "--lists", "AQ")), "AQ-1", things)
	onlyQueue := u.serveHTTP("--lists", "Agent queue")
	assertHidden(t, onlyQueue.agent(bo), "AQ-1", things)
	assertHidden(t, onlyQueue.agent(u.token("wider", "--as", "Bo", "--lists", "AQ,OPS")), "AQ-1", things)
}

func TestOnClickUpWhatATokenCannotSeeDoesNotExist(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	fake, mine := u.clickup, clickuptest.QueueTaskID
	const absentList, absentTask = "901299999999", "86azzzzzz"
	hideList := func(why, spaceID, name string) []hidden {
		listID := fake.AddList(spaceID, name)
		taskID := fake.AddTask(listID, clickuptest.Task{Name: "Secret task", Tags: []string{"Secret tag"}})
		return []hidden{{why, "list", listID, absentList}, {why, "list", name, "Secret ZZZ"}, {why, "task", taskID, absentTask}}
	}
	side := fake.AddWorkspace("Secret side", clickuptest.UserID)
	status, doc := fake.Do(clickuptest.Token, http.MethodPost, "/v3/workspaces/"+side.ID+"/docs", `{"name":"Secret notes","create_page":true}`)
	require.Less(t, status, 300, "%s", doc)
	inSide := u.agent("--toolset", "work", "--workspace", side.ID)
	page := idOf(t, inSide.call("create_wiki_page", args{"wiki": "Secret notes", "title": "Secret page"}))
	sidePage := hidden{"another workspace", "page", page, page[:len(page)-3] + "999"}
	deleted := fake.AddTask(clickuptest.QueueListID, clickuptest.Task{Name: "Secret, deleted"})
	u.run("task", "delete", deleted)
	things := append(seenBy(inSide, append(hideList("another workspace", side.SpaceID, "Secret plans"), sidePage)...),
		hidden{"another workspace", "wiki", decode[struct{ ID string }](t, string(doc)).ID, "8cd0c-9999"},
		hidden{"deleted", "task", deleted, absentTask},
		hidden{"archived", "task", fake.AddTask(clickuptest.QueueListID, clickuptest.Task{Name: "Secret, archived", Archived: true}), absentTask},
	)
	fake.ClearRequests()
	s, whole := u.serveHTTP("--toolset", "work"), u.token("whole")
	assertHidden(t, s.agent(whole), mine, things)

	things = append(hideList("outside --lists", clickuptest.MarketingSpaceID, "Secret launch"), hidden{"outside --lists", "task", clickuptest.TaskCustomID, "ENG-999"})
	things = append(seenBy(s.agent(whole), things...), sidePage)
	assertHidden(t, s.agent(u.token("confined", "--lists", "Agent queue")), mine, things)
	withNoAccount := u.with("CLICKUP_TOKEN=").serveHTTP("--toolset", "work", "--lists", "Agent queue")
	assertHidden(t, withNoAccount.agent(whole), mine, things)
	assert.Empty(t, u.writes())
}
