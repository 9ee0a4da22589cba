package clickuptest_test

import (
	"cmp"
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// TestLifecycles creates, lists, changes and deletes one of each plain resource.
func TestLifecycles(t *testing.T) {
	const space, named = "/v2/space/" + SpaceID, `{"name":%q}`
	for _, c := range []struct{ create, body, id, list, names, one, method string }{
		{team + "/space", named, "id", "", "spaces.*.name", "/v2/space/", "PUT"},
		{space + "/folder", named, "id", "", "folders.*.name", "/v2/folder/", "PUT"},
		{space + "/list", named, "id", "", "lists.*.name", "/v2/list/", "PUT"},
		{"/v2/folder/" + FolderID + "/list", named, "id", "", "lists.*.name", "/v2/list/", "PUT"},
		{sprint + "/task", named, "id", "", "tasks.*.name", "/v2/task/", "PUT"},
		{bug + "/checklist", named, "checklist.id", bug, "checklists.*.name", "/v2/checklist/", "PUT"},
		{sprint + "/comment", `{"comment_text":%q}`, "id", "", "comments.*.comment_text", "/v2/comment/", "PUT"},
		{"/v2/view/" + ChatViewID + "/comment", `{"comment_text":%q}`, "id", "", "comments.*.comment_text", "/v2/comment/", "PUT"},
		{team + "/goal", named, "goal.id", "", "goals.*.name", "/v2/goal/", "PUT"},
		{"/v2/goal/" + GoalID + "/key_result", `{"name":%q,"type":"number"}`, "key_result.id", "/v2/goal/" + GoalID, "goal.key_results.*.name", "/v2/key_result/", "PUT"},
		{team + "/view", `{"name":%q,"type":"list"}`, "view.id", "", "views.*.name", "/v2/view/", "PUT"},
		{team + "/group", named, "id", "/v2/group?team_id=" + WorkspaceID, "groups.*.name", "/v2/group/", "PUT"},
		{team + "/webhook", `{"endpoint":%q,"events":["*"]}`, "id", "", "webhooks.*.endpoint", "/v2/webhook/", "PUT"},
		{team + "/time_entries", `{"description":%q,"start":1799000000000,"duration":1}`, "data.id", "", "data.*.description", team + "/time_entries/", "PUT"},
		{v3 + "/chat/channels", named, "data.id", "", "data.*.name", v3 + "/chat/channels/", "PATCH"},
		{v3 + "/chat/channels/" + ChannelID + "/messages", `{"type":"message","content":%q}`, "id", "", "data.*.content", v3 + "/chat/messages/", "PATCH"},
	} {
		t.Run(c.create, func(t *testing.T) {
			const first, second = "https://example.com/first", "https://example.com/second"
			a := newAPI(t)
			names := func() []string { return a.get(cmp.Or(c.list, c.create)).texts(c.names) }
			before := names()
			one := c.one + a.post(c.create, c.body, first).text(c.id)
			assert.ElementsMatch(t, append(before, first), names())
			a.must(c.method, one, c.body, second)
			assert.ElementsMatch(t, append(before, second), names())
			a.del(one)
			assert.Equal(t, before, names())
			assert.Contains(t, []int{401, 404}, a.try(c.method, one, c.body, first).status)
		})
	}
}

func TestHierarchy(t *testing.T) {
	a := newAPI(t)
	const folder = "/v2/folder/" + FolderID
	assert.Equal(t, "hidden", a.put(sprint, `{"folder_id":%q}`, FolderID).at("folder.name"), "a list cannot be moved")
	sub := a.post("/v2/space/"+SpaceID+"/folder", `{"name":"Sub","parent_folder_id":%q}`, FolderID).text("id")
	assert.Equal(t, []string{"", FolderID}, a.get("/v2/space/"+SpaceID+"/folder").texts("folders.*.parent_folder"))
	assert.Equal(t, 400, a.try("POST", "/v2/space/"+SpaceID+"/folder", `{"name":"Deep","parent_folder_id":%q}`, sub).status)
	a.put(folder+"/position", `{"space_id":%q,"position":0}`, MarketingSpaceID)
	assert.Equal(t, "Marketing", a.get(folder+"?include_subfolders=true").at("folders.0.space.name"))
	a.del("/v2/space/" + MarketingSpaceID)
	assert.Equal(t, "401 OAUTH_027", a.refusal("GET", "/v2/list/"+BacklogListID, ""))

	list := a.AddList(SpaceID, "Odd", Status{Name: "WIP", Type: "open"}, Status{Name: "iced", Type: "custom"})
	assert.Equal(t, "wip", a.post("/v2/list/"+list+"/task", `{"name":"N","custom_item_id":%d}`, a.AddTaskType("Chore")).at("status.status"))
	assert.PanicsWithError(t, `clickuptest: list "Odd" has no status "to do"`, func() { a.AddTask(list, Task{Name: "N", Status: "to do"}) })
}

func TestTagsAndChecklistItems(t *testing.T) {
	a := newAPI(t)
	const tags = "/v2/space/" + SpaceID + "/tag"
	a.post(bug+"/tag/Needs%20A%2FB", "")
	assert.Contains(t, a.get(tags).texts("tags.*.name"), "needs a/b")
	a.put(tags+"/auth", `{"tag":{"name":"Login","tag_bg":"#111111","fg_color":"#222222"}}`)
	assert.Equal(t, map[string]any{"name": "login", "tag_fg": "#222222", "tag_bg": "#7c4dff", "creator": float64(UserID)}, a.get(bug).at("tags.0"))
	a.del(tags + "/login")
	a.del(bug + "/tag/backend")
	assert.Equal(t, []string{"needs a/b"}, a.task(TaskID).Tags)

	items := "/v2/checklist/" + a.get(bug).text("checklists.0.id") + "/checklist_item"
	ids := a.post(items, `{"name":"Third"}`).texts("checklist.items.*.id")
	assert.Equal(t, 2.0, a.put(items+"/"+ids[2], `{"resolved":true,"parent":%q}`, ids[0]).at("checklist.resolved"))
	a.del(items + "/" + ids[0])
	assert.Equal(t, ids[1:2], a.get(bug).texts("checklists.0.items.*.id"))
}

func TestDocs(t *testing.T) {
	a := newAPI(t)
	const doc = v3 + "/docs/" + DocID
	made := a.post(v3+"/docs", `{"title":"Ignored","content":"Ignored"}`)
	assert.Equal(t, "", made.at("name"))
	assert.Equal(t, []string{""}, a.get(v3+"/docs/"+made.text("id")+"/pages").texts("*.content"))
	assert.Equal(t, []string{DocID}, a.get(v3+"/docs?parent_type=SPACE&creator_id=1").texts("docs.*.id"))
	assert.Equal(t, "404 APP_001", a.refusal("DELETE", doc, ""))

	assert.Equal(t, ChildPageID, a.get(doc+"/page_listing").at("0.pages.0.id"))
	assert.Equal(t, absent, a.get(doc+"/pages?max_page_depth=1").at("0.pages"))
	const page = doc + "/pages/" + ChildPageID
	assert.Empty(t, a.put(page, `{"content":"**New**"}`).raw)
	a.put(page, `{"content":"More","content_edit_mode":"append"}`)
	assert.Equal(t, "**New**\n\nMore", a.get(page).at("content"))
	assert.Equal(t, "New\n\nMore", a.get(page+"?content_format=text/plain").at("content"))
}

func TestChat(t *testing.T) {
	a := newAPI(t)
	const messages, one = v3 + "/chat/channels/" + ChannelID + "/messages", v3 + "/chat/messages/" + MessageID
	first := a.get(messages + "?limit=1")
	a.post(messages, `{"type":"post","content":"Meanwhile","post_data":{"title":"T","subtype":{"id":%q}}}`,
		a.get(v3+"/comments/types/post/subtypes").text("comment_subtypes.0.id"))
	last := a.get(messages + "?limit=1&cursor=" + first.text("next_cursor"))
	assert.Equal(t, []string{MessageID}, last.texts("data.*.id"))
	assert.Equal(t, "", last.at("next_cursor"))
	assert.Equal(t, 1.0, last.at("data.0.replies_count"))

	assert.Equal(t, "type must be message or post", a.try("POST", one+"/replies", `{"content":"Hi"}`).at("message"))
	assert.Equal(t, 400, a.try("POST", one+"/reactions", `{"reaction":"👍"}`).status)
	a.post(one+"/reactions", `{"reaction":"heart"}`)
	assert.Equal(t, []string{"eyes", "heart"}, a.get(one+"/reactions").texts("data.*.reaction"))
	a.del(one + "/reactions/heart")
	assert.Len(t, a.get(one+"/reactions").at("data"), 1)
	assert.Equal(t, []string{UserEmail}, a.get(one+"/tagged_users").texts("data.*.email"))

	open := func() reply { return a.post(v3+"/chat/channels/direct_message", `{"user_ids":["%d"]}`, MemberID) }
	assert.Equal(t, []int{201, 200}, []int{open().status, open().status})
	assert.Len(t, a.as(AdminToken).get(v3+"/chat/channels").at("data"), 1)
	assert.Equal(t, "Sprint 12", a.post(v3+"/chat/channels/location", `{"location":{"id":%q,"type":"list"}}`, SprintListID).at("data.name"))
}

func TestTimeTracking(t *testing.T) {
	a := newAPI(t)
	const entries = team + "/time_entries"
	assert.Equal(t, `{"data":null}`, a.get(entries+"/1").raw)
	assert.Equal(t, `{"data":{}}`, a.get(entries+"/current").raw)
	assert.Equal(t, "400 TIMEENTRY_065", a.refusal("GET", entries+"?list_id=1&space_id=2", ""))
	assert.Empty(t, a.as(MemberToken).get(entries).at("data"))

	old := a.post(entries, `{"start":1000,"stop":3000}`)
	assert.Equal(t, []any{1000.0, "3000", absent}, []any{old.at("data.start"), old.at("data.end"), old.at("data.task")})
	assert.Len(t, a.get(entries).at("data"), 2)
	assert.Len(t, a.get(entries+"?start_date=0").at("data"), 3)
	one := entries + "/" + old.text("data.id")
	assert.Equal(t, "2000", a.put(one, `{"stop":9000}`).at("data.0.duration"))
	assert.Equal(t, "8000", a.put(one, `{"end":9000}`).at("data.0.duration"))
	assert.Equal(t, []string{"duration"}, a.get(one+"/history").texts("data.*.field"))

	a.post(entries+"/tags", `{"time_entry_ids":[%q],"tags":[{"name":"ops"}]}`, old.text("data.id"))
	assert.Equal(t, 400, a.try("PUT", entries+"/tags", `{"name":"ops","new_name":"run"}`).status)
	a.put(entries+"/tags", `{"name":"ops","new_name":"run","tag_bg":"#000","tag_fg":"#fff"}`)
	assert.Equal(t, []string{"run"}, a.get(one).texts("data.tags.*.name"))

	a.post(entries+"/start", `{"tid":%q}`, TaskID)
	a.wait(time.Minute)
	assert.Negative(t, a.get(entries+"/current").at("data.duration"))
	assert.Len(t, a.get(entries).at("data"), 2)
	assert.Equal(t, 60000.0, a.post(entries+"/stop", "").at("data.duration"))

	interval := bug + "/time/" + a.post(bug+"/time", `{"start":1000,"end":2000,"time":1000}`).text("id")
	a.put(interval, `{"start":1000,"end":6000}`)
	assert.Equal(t, 5465000.0, a.get(bug+"/time").at("data.0.time"))
	a.del(interval)
	assert.Equal(t, 5460000.0, a.get(bug).at("time_spent"))

	const estimates = v3 + "/tasks/" + TaskID + "/time_estimates_by_user"
	a.put(estimates, `[{"assignee":%d,"time":10}]`, UserID)
	assert.Equal(t, 15.0, a.must("PATCH", estimates, `[{"assignee":"unassigned","time":5}]`).at("data.total_time_estimate"))
	assert.Equal(t, 1.0, a.put(estimates, `[{"assignee":"unassigned","time":1}]`).at("data.total_time_estimate"))
}

func TestPeopleAndSharing(t *testing.T) {
	a := newAPI(t)
	invited := a.post(team+"/user", `{"email":"new@example.com","admin":true,"custom_role_id":%d}`, RoleID)
	assert.Nil(t, invited.at("team.members.4.user.username"))
	id := invited.text("team.members.4.user.id")
	assert.Equal(t, []string{id}, a.get(team+"/customroles?include_members=true").texts("custom_roles.0.members"))
	assert.Equal(t, 3.0, a.put(team+"/user/"+id, `{"admin":false}`).at("member.user.role"))
	assert.Len(t, a.del(team+"/user/"+id).at("team.members"), 4)

	guest := fmt.Sprint("/guest/", GuestID)
	assert.Equal(t, true, a.put(team+guest, `{"can_edit_tags":true}`).at("guest.can_edit_tags"))
	a.post(queue+guest, `{"permission_level":"read"}`)
	assert.Equal(t, "5", a.as(GuestToken).get(team+"/shared").at("shared.lists.0.task_count"))
	a.del(queue + guest)
	assert.Equal(t, 401, a.as(GuestToken).try("GET", queue, "").status)

	a.must("PATCH", v3+"/list/"+SprintListID+"/acls", `{"private":true,"entries":[{"kind":"user","id":"%d","permission_level":4}]}`, AdminID)
	assert.Equal(t, []string{UserEmail, AdminEmail}, a.get(sprint+"/member").texts("members.*.email"))
	assert.Equal(t, 401, a.as(MemberToken).try("GET", bug, "").status)
}

func TestAuditLogPagesThroughTheBody(t *testing.T) {
	a := newAPI(t)
	const query = `{"applicability":"auth-and-security","pagination":{"pageRows":2,"pageDirection":%q,"pageTimestamp":%s}}`
	first := a.post(v3+"/auditlogs", query, "before", "0")
	require.Equal(t, []string{"3", "2"}, first.texts("data.*.id"))
	assert.Equal(t, []string{"1"}, a.post(v3+"/auditlogs", query, "before", first.text("data.1.eventTime")).texts("data.*.id"))
	assert.Equal(t, []string{"3"}, a.post(v3+"/auditlogs", query, "after", first.text("data.1.eventTime")).texts("data.*.id"))
	assert.Equal(t, 400, a.try("POST", v3+"/auditlogs", query, "NEXT", "0").status)
	assert.Equal(t, 400, a.try("POST", v3+"/auditlogs", `{"applicability":"WORKSPACE"}`).status)
}

func TestViewsGoalsTemplatesAndWebhooks(t *testing.T) {
	a := newAPI(t)
	const view = "/v2/view/" + ViewID
	a.put(view, `{"name":"V","type":"list","filters":{"search":"login"}}`)
	assert.Equal(t, []string{TaskID}, a.get(view+"/task?page=0").taskIDs())
	assert.Equal(t, "", a.put(view, `{"name":"V","type":"list"}`).at("view.filters.search"), "a partial update loses the rest")

	goal := a.get("/v2/goal/" + GoalID)
	assert.InDelta(t, 2.0/12, goal.at("goal.key_results.0.percent_completed"), 1e-9)
	assert.Equal(t, 0.25, a.put("/v2/key_result/"+goal.text("goal.key_results.1.id"), `{"steps_current":5}`).at("key_result.percent_completed"))

	assert.Empty(t, a.get(team+"/taskTemplate?page=1").at("templates"))
	assert.Equal(t, "T", a.task(a.post(sprint+"/taskTemplate/"+TaskTemplateID, `{"name":"T"}`).text("id")).Name)
	assert.Equal(t, 1.0, a.post("/v2/space/"+SpaceID+"/list_template/"+ListTemplateID, `{"name":"L"}`).at("list.task_count"))
	assert.Len(t, a.post("/v2/space/"+SpaceID+"/folder_template/"+FolderTemplateID, `{"name":"F"}`).at("folder.lists"), 1)

	hooks := a.get(team + "/webhook")
	assert.Len(t, hooks.at("webhooks.0.secret"), 64)
	assert.Equal(t, 400, a.try("PUT", "/v2/webhook/"+hooks.text("webhooks.0.id"), `{"status":"suspended"}`).status)
}

// FuzzRequest holds that no input reaches a fault in the server itself.
func FuzzRequest(f *testing.F) {
	targets := []string{
		"PUT " + bug, "POST " + sprint + "/task", "GET " + sprint + "/task", "POST " + bug + "/comment",
		"POST " + bug + "/field/" + ComponentsFieldID, "PUT /v2/view/" + ViewID, "GET " + v3 + "/docs", "POST " + team + "/webhook",
	}
	for i := range targets {
		f.Add(uint(i), `custom_fields=[{"operator":"RANGE","value":{}}]&cursor=e30`, `{"name":"N","value":[1],"comment":[null],"events":null}`)
	}
	f.Fuzz(func(t *testing.T, target uint, query, body string) {
		method, path, _ := strings.Cut(targets[target%uint(len(targets))], " ")
		a := newAPI(t)
		req := a.request(method, path, strings.NewReader(body))
		req.URL.RawQuery = query
		assert.NotEqual(t, "TEST_500", a.roundTrip(req).text("ECODE"))
	})
}
