package clickuptest_test

import (
	"fmt"
	"net/url"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestTaskRefusals(t *testing.T) {
	a := newAPI(t)
	assert.Equal(t, 204, a.del("/v2/task/"+ClosedTaskID).status)
	before := a.task(TaskID)
	for _, c := range []struct{ method, path, body, want string }{
		{"GET", "/v2/task/nope", "", "401 OAUTH_027"},
		{"GET", "/v2/task/CU-" + TaskID, "", "401 OAUTH_027"},
		{"GET", "/v2/task/" + ClosedTaskID, "", "404 ITEM_013"},
		{"PUT", "/v2/task/" + ClosedTaskID, "{}", "404 ITEM_013"},
		{"GET", "/v2/task/ENG-1", "", "401 OAUTH_027"},
		{"GET", "/v2/task/ENG-1?custom_task_ids=true", "", "401 OAUTH_018"},
		{"GET", "/v2/task/ENG-1?custom_task_ids=true&team_id=" + WorkspaceID, "", "200"},
		{"POST", "/v2/task/ENG-1/link/" + SubtaskID + "?custom_task_ids=true&team_id=" + WorkspaceID, "", "401 OAUTH_027"},
		{"GET", team + "/task?parent=ENG-1", "", "400 TEST_400"},
		{"GET", "/v2/task/..%2Flist%2F" + SprintListID, "", "401 OAUTH_027"},
		{"GET", "/v2/list/abc", "", "400 INPUT_003"},
		{"GET", "/v2/folder/abc", "", "500 SHARD_001"},
		{"GET", sprint + "/task?order_by=priority", "", "500 ITEMV2_003"},
		{"GET", sprint + "/task?statuses=review", "", "400 PUBAPITASK_014"},
		{"GET", sprint + "/task?assignees=1,2", "", "400 PUBAPITASK_017"},
		{"GET", sprint + "/task?custom_items=1", "", "400 PUBAPITASK_008"},
		{"POST", sprint + "/task", `{}`, "400 INPUT_005"},
		{"POST", sprint + "/task", `{"name":"N","due_date":"2024-01-01"}`, "400 INPUT_006"},
		{"POST", sprint + "/task", `{"name":"N","status":"nope"}`, "400 CRTSK_001"},
		{"POST", queue + "/task", `{"name":"N","parent":"` + TaskID + `"}`, "400 ITEM_137"},
		{"PUT", bug, `{"name":"Renamed","status":"nope"}`, "400 ITEM_114"},
		{"PUT", bug, `{"name":"Renamed","priority":9}`, "400 TEST_400"},
		{"PUT", bug, `{"parent":"` + SubtaskID + `"}`, "400 TEST_400"},
		{"PUT", bug, `{`, "400 TEST_400"},
		{"POST", bug + "/field/" + SeverityFieldID, `{"value":"High"}`, "400 FIELD_011"},
	} {
		assert.Equal(t, c.want, a.refusal(c.method, c.path, c.body), "%s %s %s", c.method, c.path, c.body)
	}
	assert.Equal(t, before, a.task(TaskID))
}

func TestUpdatesThatDoNothing(t *testing.T) {
	a := newAPI(t)
	const path = "/v2/task/" + SubtaskID
	want := a.task(SubtaskID)
	a.put(path, `{"assignees":[%d],"tags":["docs"],"list_id":%q,"parent":null,"description":"","custom_fields":[{"id":%q,"value":1}]}`,
		UserID, QueueListID, CustomersFieldID)
	got := a.task(SubtaskID)
	assert.True(t, got.Updated.After(want.Updated))
	want.Updated = got.Updated
	assert.Equal(t, want, got)

	a.put(path, `{"assignees":{"add":[%d],"rem":[%d]}}`, UserID, MemberID)
	assert.Equal(t, []int64{UserID}, a.task(SubtaskID).Assignees)
	assert.True(t, a.task(SubtaskID).Updated.After(got.Updated), "even though the clock stands still")
}

func TestDatesSnapToFourInTheUsersZone(t *testing.T) {
	zone := time.FixedZone("Pacific/Honolulu", -10*3600)
	a := newAPI(t, WithTimeZone(zone))
	midnight := time.Date(2027, 1, 15, 0, 0, 0, 0, time.UTC).UnixMilli()
	assert.Equal(t, "Pacific/Honolulu", a.get("/v2/user").at("user.timezone"))
	assert.Equal(t, fmt.Sprint(time.Date(2027, 1, 14, 4, 0, 0, 0, zone).UnixMilli()), a.put(bug, `{"due_date":%d}`, midnight).at("due_date"))
	assert.Equal(t, fmt.Sprint(midnight), a.put(bug, `{"due_date":%d,"due_date_time":true}`, midnight).at("due_date"))
	assert.Nil(t, a.put(bug, `{"due_date":null}`).at("due_date"))
}

func TestDescriptions(t *testing.T) {
	a := newAPI(t)
	const markdown = "See **the** [report](https://example.com/r).![shot](https://example.com/s.png)"
	assert.Equal(t, absent, a.put(bug, `{"description":"loses","markdown_content":%q}`, markdown).at("description"))
	assert.Equal(t, "See the report.", a.get(bug).at("description"))
	assert.Equal(t, absent, a.get(bug).at("markdown_description"))
	assert.Equal(t, markdown, a.get(bug+"?include_markdown_description=true").at("markdown_description"))
	a.put(bug, `{"description":"**as typed**"}`)
	assert.Equal(t, "**as typed**", a.get(bug).at("text_content"))
	a.put(bug, `{"description":" "}`)
	assert.Equal(t, "", a.get(bug).at("description"))
}

func TestTypesDrift(t *testing.T) {
	a := newAPI(t)
	rows := a.get(sprint + "/task?reverse=true")
	assert.Equal(t, "5400000", rows.at("tasks.0.time_spent"))
	assert.Equal(t, 0.0, rows.at("tasks.1.time_spent"))
	assert.Nil(t, rows.at("tasks.1.description"))
	assert.Equal(t, []any{0.0, "42"}, rows.at("tasks.0.custom_fields.*.value").([]any)[:2])
	assert.Equal(t, absent, rows.at("tasks.1.custom_fields.0.value"))
	assert.Equal(t, 2.5, a.get(bug).at("checklists.0.items.1.orderindex"))
	assert.Equal(t, 2.0, a.get("/v2/list/"+BacklogListID).at("task_count"))
	assert.Equal(t, "2", a.get("/v2/folder/"+FolderID).at("task_count"))
	made := a.post(sprint+"/task", `{"name":"N"}`)
	assert.Nil(t, made.at("custom_id"))
	assert.Equal(t, "ENG-20", a.get("/v2/task/"+made.text("id")).at("custom_id"))
}

func TestTaskFilters(t *testing.T) {
	a := newAPI(t)
	ids := func(query string) []string { return a.get(sprint + "/task?" + query).taskIDs() }
	assert.Subset(t, ids(""), []string{TaskID, DoneTaskID})
	assert.NotContains(t, ids(""), ClosedTaskID)
	assert.NotContains(t, ids(""), SubtaskID)
	assert.Equal(t, ids(""), ids("search=login&limit=1"))
	assert.Empty(t, ids("statuses[]=nope"))
	assert.Empty(t, ids("statuses[]=closed"))
	assert.Equal(t, []string{ClosedTaskID}, ids("statuses[]=closed&include_closed=true"))
	assert.Equal(t, []string{SubtaskID}, a.get(team+"/task?parent="+TaskID).taskIDs())
	assert.Empty(t, ids("assignees[]=5"))
	assert.Equal(t, []string{TaskID}, ids("tags[]=auth&custom_items[]=1001"))

	a.post(sprint+"/task/"+QueueTaskID, "")
	assert.NotContains(t, ids(""), QueueTaskID)
	assert.Contains(t, ids("include_timl=true"), QueueTaskID)
	assert.NotContains(t, a.get(team+"/task?include_timl=true&list_ids[]="+SprintListID).taskIDs(), QueueTaskID)

	a.put(bug, `{"archived":true}`)
	assert.Equal(t, []string{TaskID}, ids("archived=true&subtasks=true"))
	a.put(queue, `{"archived":true}`)
	assert.NotContains(t, a.get(team+"/task").taskIDs(), QueueTaskID)
}

func TestTaskPages(t *testing.T) {
	a := newAPI(t)
	ids := a.AddTasks(InfraListID, slices.Repeat([]Task{{Name: "T"}}, 200)...)
	const list = "/v2/list/" + InfraListID + "/task"
	assert.Equal(t, ids[199], a.get(list).at("tasks.0.id"))
	assert.Equal(t, false, a.get(list).at("last_page"))
	assert.Equal(t, ids[100:], a.get(list+"?page=1&reverse=true").taskIDs())
	assert.Equal(t, true, a.get(list+"?page=1").at("last_page"))
	assert.Empty(t, a.get(list+"?page=2").taskIDs())
	assert.Equal(t, absent, a.get(team+"/task").at("last_page"))
	for _, id := range []string{ids[7], ids[3]} {
		a.wait(time.Second)
		a.put("/v2/task/"+id, `{"priority":1}`)
		assert.Equal(t, id, a.get(list+"?order_by=updated").at("tasks.0.id"))
		assert.Equal(t, id, a.get(list+"?order_by=updated&reverse=true&page=1").at("tasks.99.id"))
	}
}

func TestLongWalkYieldsEachTaskOnce(t *testing.T) {
	a := newAPI(t)
	want := a.AddTasks(InfraListID, slices.Repeat([]Task{{Name: "T"}}, 1150)...)
	slices.Reverse(want)
	var got []string
	for page := range 12 {
		got = append(got, a.get(fmt.Sprintf("/v2/list/%s/task?page=%d", InfraListID, page)).taskIDs()...)
	}
	assert.Equal(t, want, got)
}

func TestSubtasksAndMoves(t *testing.T) {
	a := newAPI(t)
	leaf := a.post(sprint+"/task", `{"name":"Leaf","parent":%q}`, SubtaskID)
	assert.Equal(t, TaskID, leaf.at("top_level_parent"))
	assert.Equal(t, []string{SubtaskID, leaf.text("id")}, a.get(bug+"?include_subtasks=true").texts("subtasks.*.id"))
	a.put("/v2/task/"+SubtaskID, `{"parent":%q}`, QueueTaskID)
	assert.Equal(t, QueueListID, a.task(leaf.text("id")).ListID)
	a.del("/v2/task/" + QueueTaskID)
	assert.Equal(t, "404 ITEM_013", a.refusal("GET", "/v2/task/"+leaf.text("id"), ""))

	const move = v3 + "/tasks/" + TaskID + "/home_list/" + CampaignsListID
	assert.Contains(t, a.try("PUT", move, "{}").at("message"), "status_mappings")
	a.put(move, `{"move_custom_fields":true,"status_mappings":[{"source_status_id":%q,"destination_status_id":%q}]}`,
		a.get(bug).text("status.id"), a.get("/v2/list/"+CampaignsListID).text("statuses.0.id"))
	assert.Contains(t, a.get("/v2/list/"+CampaignsListID+"/task").taskIDs(), TaskID)
	assert.NotContains(t, a.get(sprint+"/task").taskIDs(), TaskID)
	assert.Equal(t, "Critical", a.task(TaskID).Fields["Severity"])

	assert.Empty(t, a.post("/v2/task/"+OverdueTaskID+"/merge", `{"source_task_ids":[%q]}`, TaskID).raw)
	assert.Len(t, a.task(OverdueTaskID).Comments, 2)
	assert.Equal(t, "404 ITEM_013", a.refusal("GET", bug, ""))
}

func TestDependenciesAndLinks(t *testing.T) {
	a := newAPI(t)
	const blocked = "/v2/task/" + BlockedTaskID
	assert.Equal(t, a.get(bug).at("dependencies"), a.get(blocked).at("dependencies"))
	a.must("DELETE", blocked+"/dependency", `{"depends_on":%q}`, TaskID)
	require.Equal(t, []string{TaskID}, a.task(BlockedTaskID).DependsOn, "a body is ignored")
	a.del(blocked + "/dependency?depends_on=" + TaskID)
	assert.Empty(t, a.get(bug).at("dependencies"))
	a.post(blocked+"/dependency", `{"dependency_of":%q}`, TaskID)
	assert.Equal(t, []string{BlockedTaskID}, a.task(TaskID).DependsOn)

	a.post(bug+"/link/"+BlockedTaskID, "")
	assert.Len(t, a.get(blocked).at("linked_tasks"), 1)
	assert.Empty(t, a.del(blocked+"/link/"+TaskID).at("task.linked_tasks"))
}

func TestCustomFieldValues(t *testing.T) {
	a := newAPI(t)
	for _, c := range []struct {
		kind, sent, path string
		want             any
	}{
		{"text", `"hello"`, "", "hello"},
		{"currency", `12.5`, "", "12.5"},
		{"checkbox", `true`, "", "true"},
		{"emoji", `3`, "", "3"},
		{"date", `1800014400000`, "", "1799985600000"},
		{"drop_down", `1`, "", 1.0},
		{"users", fmt.Sprintf(`{"add":[%d]}`, MemberID), ".0.email", MemberEmail},
		{"users", fmt.Sprintf(`[%d]`, MemberID), "", absent},
		{"tasks", `{"add":["` + TaskID + `"]}`, ".0.id", TaskID},
		{"manual_progress", `{"current":20}`, ".percent_completed", 0.2},
		{"location", `{"location":{"lat":1,"lng":2},"formatted_address":"Here"}`, ".location.lng", 2.0},
	} {
		list := a.AddList(SpaceID, c.kind)
		field := a.AddField(list, Field{Name: "F", Type: c.kind, Options: []string{"A", "B"}})
		task := "/v2/task/" + a.AddTask(list, Task{Name: "T"})
		a.post(task+"/field/"+field, `{"value":%s}`, c.sent)
		assert.Equal(t, c.want, a.get(task).at("custom_fields.0.value"+c.path), c.kind)
		a.del(task + "/field/" + field)
		assert.Equal(t, absent, a.get(task).at("custom_fields.0.value"), c.kind)
	}
	formula := a.AddField(SpaceID, Field{Name: "Sum", Type: "formula", TaskTypes: []int64{BugTypeID}})
	assert.Equal(t, 400, a.try("POST", bug+"/field/"+formula, `{"value":1}`).status)
	assert.Contains(t, a.get(bug).texts("custom_fields.*.id"), formula)
	assert.NotContains(t, a.get("/v2/task/"+SubtaskID).texts("custom_fields.*.id"), formula)
}

func TestCustomFieldFilters(t *testing.T) {
	a := newAPI(t)
	note := a.AddField(SprintListID, Field{Name: "Note", Type: "short_text"})
	a.post(bug+"/field/"+note, `{"value":"Seen in production"}`)
	fields := a.get(sprint + "/field")
	quoted := func(path string) string { return fmt.Sprintf("%q", fields.text(path)) }
	for _, c := range []struct {
		field, operator, value string
		want                   int
	}{
		{note, "=", `"production"`, 1},
		{note, "==", `"production"`, 0},
		{CustomersFieldID, ">", `7`, 1},
		{CustomersFieldID, "RANGE", `[7,42]`, 2},
		{CustomersFieldID, "RANGE", `{"low_value":8,"high_value":100}`, 1},
		{SeverityFieldID, "IS NOT NULL", `null`, 3},
		{SeverityFieldID, "=", quoted("fields.0.type_config.options.0.id"), 1},
		{ComponentsFieldID, "ALL", "[" + quoted("fields.2.type_config.options.1.id") + "]", 1},
	} {
		filter := fmt.Sprintf(`[{"field_id":%q,"operator":%q,"value":%s}]`, c.field, c.operator, c.value)
		assert.Len(t, a.get(sprint+"/task?custom_fields="+url.QueryEscape(filter)).taskIDs(), c.want, filter)
	}
}

func TestComments(t *testing.T) {
	a := newAPI(t)
	const comments = "/v2/task/" + QueueTaskID + "/comment"
	for i := range 30 {
		assert.IsType(t, 0.0, a.post(comments, `{"comment_text":"**%d**"}`, i).at("id"))
	}
	first := a.get(comments)
	require.Len(t, first.at("comments"), 25)
	assert.Equal(t, "**29**", first.at("comments.0.comment_text"))
	start := comments + "?start=" + first.text("comments.24.date")
	assert.Equal(t, first.raw, a.get(start).raw, "start alone does not page")
	assert.Len(t, a.get(start+"&start_id="+first.text("comments.24.id")).at("comments"), 5)

	one := "/v2/comment/" + first.text("comments.0.id")
	a.put(one, `{"comment":[{"text":"Hi "},{"type":"tag","user":{"id":%d}}],"comment_text":" Hi"}`, MemberID)
	assert.Equal(t, "Hi @Sam Chen Hi", a.get(comments).at("comments.0.comment_text"))
	assert.Equal(t, "401 COMM_047", a.as(MemberToken).refusal("PUT", one, `{"comment_text":"Mine"}`))
	a.post(one+"/reply", `{"comment_text":"Reply"}`)
	assert.Equal(t, 1.0, a.get(comments).at("comments.0.reply_count"))
	assert.Equal(t, "{}", a.del(one).raw)
	assert.Equal(t, "**28**", a.get(comments).at("comments.0.comment_text"))
}

func BenchmarkPageOfALargeList(b *testing.B) {
	s := New()
	s.AddTasks(InfraListID, slices.Repeat([]Task{{Name: "T"}}, 100_000)...)
	for _, query := range []string{"page=0", "page=999", "page=999&order_by=updated"} {
		b.Run(query, func(b *testing.B) {
			for b.Loop() {
				s.Do(Token, "GET", "/v2/list/"+InfraListID+"/task?"+query, "")
			}
		})
	}
}

func BenchmarkNew(b *testing.B) {
	for b.Loop() {
		New()
	}
}
