package mirror_test

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/pagination"
)

func TestAnyTextIsAQueryWithAMirrorOrAScan(t *testing.T) {
	simulate(t, func(w *world) {
		list := w.server.AddList(fake.SpaceID, "Texts")
		for _, name := range []string{
			"Port to C++", "Port to C", "Don’t panic", "red fox", "fox red", "Crème brûlée", "Straße", "deployments running",
			"修复登录页面", "修复login页面", "録画を登る", "サーバーの設定", "화면에서", "ship 🚀", "a -> b", "mail a@b.com", "AND NOT NEAR", "100% sure",
		} {
			w.server.AddTask(list, fake.Task{Name: name, CustomID: "X"})
		}
		w.server.AddTasks(list, fake.Task{Name: "short", CustomID: "OPS-12"}, fake.Task{Name: "long", CustomID: "OPS-123"}, fake.Task{Name: "see OPS-123"})
		w.sync(plain)
		for text, want := range map[string]string{
			"C++": "Port to C++", "don't": "Don’t panic", `"red fox"`: "red fox", "“fox red": "fox red", "creme BRULEE": "Crème brûlée",
			"strasse": "Straße", "deploy runn": "deployments running", `"deploy"`: "", "登录": "修复登录页面", "login": "修复login页面",
			"サーバー": "サーバーの設定", "화면": "화면에서", "🚀": "ship 🚀", "->": "a -> b", "a@b.com": "mail a@b.com", "NOT AND": "AND NOT NEAR",
			"%": "100% sure", "ops-12": "short", "OPS-123": "long|see OPS-123", `"`: "", "*": "", "title:x OR (": "", "'; DROP TABLE tasks": "", "\x00": "",
			strings.Repeat("many words ", 2000):             "",
			"https://app.clickup.com/t/9/OPS-123?comment=1": "long|see OPS-123", "app.clickup.com/t/OPS-12?a fox": "",
		} {
			q := search.Query{Text: text, Filter: tasksearch.Query{TaskQuery: clickup.TaskQuery{ListIDs: []string{list}}}}
			scanned := must(search.Scan(w.Context(), tasksearch.New(w.client, w.names), q, 0))
			for how, hits := range map[string][]search.Hit{"mirror": w.hits(q), "scan": scanned.Hits} {
				assert.Equal(w, want, strings.Join(each.Of(hits, func(h search.Hit) string { return h.Name }), "|"), "%.40q by %s", text, how)
			}
		}
	})
}

func TestHitsOfEachKindAreRankedAndPlaced(t *testing.T) {
	simulate(t, func(w *world) {
		ids := w.server.AddTasks(fake.BacklogListID,
			fake.Task{Name: "Zoo", Description: "Feed the walrus daily", Comments: []string{"The walruses ate"}}, fake.Task{Name: "Walrus"})
		w.do("PUT", "/v3/workspaces/"+fake.WorkspaceID+"/docs/"+fake.DocID+"/pages/"+fake.PageID, `{"name":"Pets","content":"No walrus"}`)
		w.sync(withComments)

		hits := w.hits(search.Query{Text: "walrus"})
		require.Len(w, hits, 4)
		assert.Equal(w, ids[1], hits[0].ID)
		assert.ElementsMatch(w, []string{
			"task Walrus in Engineering/Platform/Backlog: Walrus",
			"task Zoo in Engineering/Platform/Backlog: Feed the walrus daily",
			"comment" + ids[0] + " Zoo in Engineering/Platform/Backlog: The walruses ate",
			"doc" + fake.DocID + " Pets in Engineering/Engineering handbook: No walrus",
		}, each.Of(hits, func(h search.Hit) string {
			return string(h.Kind) + h.TaskID + h.DocID + " " + h.Name + " in " + h.Place + ": " + h.Snippet
		}))

		assert.True(w, must(w.Search(w.Context(), search.Query{Text: "walrus", Limit: 3}, nil)).More)
		count := func(filter tasksearch.Query) int { return len(w.hits(search.Query{Text: "walrus", Filter: filter})) }
		assert.Equal(w, 4, count(tasksearch.Query{TaskQuery: clickup.TaskQuery{SpaceIDs: []string{fake.SpaceID}}}))
		assert.Equal(w, 3, count(tasksearch.Query{TaskQuery: clickup.TaskQuery{FolderIDs: []string{fake.FolderID}}}))
		assert.Equal(w, 3, count(tasksearch.Query{Unassigned: true}))
		assert.Zero(w, count(tasksearch.Query{Overdue: true}))
	})
}

func TestAsASourceItListsWhatClickUpDoes(t *testing.T) {
	simulate(t, func(w *world) {
		w.do("POST", "/v2/list/"+fake.InfraListID+"/task/"+fake.TaskID, "")
		w.server.AddTask(fake.InfraListID, fake.Task{Name: "ＬＯＧＩＮ Straße", Tags: []string{"bug"}})
		shelf := w.server.AddList(fake.SpaceID, "Shelf")
		w.server.AddTask(shelf, fake.Task{Name: "login"})
		w.do("PUT", "/v2/list/"+shelf, `{"archived":true}`)
		w.sync(plain)
		type api = clickup.TaskQuery
		now, infra := time.Now(), []string{fake.InfraListID}
		for _, q := range []tasksearch.Query{
			{}, {Text: "ogin"}, {Text: "strasse"}, {Overdue: true}, {Blocked: true}, {Unassigned: true}, {ListID: shelf},
			{Priorities: []clickup.Priority{clickup.PriorityNone, clickup.PriorityUrgent}},
			{TaskQuery: api{IncludeClosed: true, Subtasks: true}}, {TaskQuery: api{Statuses: []string{"In Progress"}}},
			{TaskQuery: api{Assignees: []int64{fake.UserID}}}, {TaskQuery: api{Tags: []string{"bug"}}},
			{TaskQuery: api{TypeIDs: []int64{fake.BugTypeID}}}, {TaskQuery: api{DueBefore: now}}, {TaskQuery: api{DueAfter: now}},
			{TaskQuery: api{DoneBefore: now.Add(time.Hour), IncludeClosed: true}}, {TaskQuery: api{Parent: clickup.TaskID(fake.TaskID)}},
			{TaskQuery: api{SpaceIDs: []string{fake.MarketingSpaceID}}}, {TaskQuery: api{FolderIDs: []string{fake.FolderID}}},
			{TaskQuery: api{ListIDs: infra}}, {TaskQuery: api{ListIDs: infra, IncludeTIML: true}}, {TaskQuery: api{Reverse: true}},
		} {
			list := func(finder tasksearch.Finder) []string {
				tasks := must(must(finder.Find(w.Context(), q)).Collect(w.Context(), pagination.Options{All: true})).Items
				return each.Of(tasks, func(t clickup.Task) string { return t.ID + " " + t.Folder.Name + "/" + t.List.Name })
			}
			want := list(tasksearch.New(w.client, w.names))
			require.NotEmpty(w, want, "%+v", q)
			assert.True(w, must(w.Holds(w.Context(), q)))
			assert.Zero(w, w.requests(func() { assert.Equal(w, want, list(tasksearch.Finder{Source: w.Mirror, Names: w.names}), "%+v", q) }))
		}
		assert.False(w, must(w.Holds(w.Context(), tasksearch.Query{ListID: "404"})))
	})
}

func TestChangesSayFromWhatToWhat(t *testing.T) {
	simulate(t, func(w *world) {
		id := w.server.AddTask(fake.InfraListID, fake.Task{Name: "One", Description: "old"})
		w.sync(plain)
		w.rename(id, "Two")
		w.sync(plain)
		time.Sleep(time.Minute)
		since := time.Now()
		for _, update := range []string{`{"status":"review"}`, `{"status":"done","priority":1,"description":"new","assignees":{"add":[81000002]}}`} {
			w.do("PUT", "/v2/task/"+id, update)
			w.sync(plain)
		}
		changes := must(report.Changes(w.Context(), tasksearch.Finder{Source: w.Mirror, Names: w.names}, tasksearch.Query{}, report.ChangeOptions{Since: since}))
		require.Len(w, changes.Changes, 1)
		assert.Equal(w, []report.FieldChange{
			{Field: "status", From: "to do", To: "done"}, {Field: "priority", To: "urgent"},
			{Field: "assignees", To: fake.MemberName}, {Field: "description", From: "old", To: "new"},
		}, changes.Changes[0].Fields)
	})
}
