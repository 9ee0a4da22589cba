package clickuptest_test

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

// samplePath fills a documented path with ids from the sample.
func samplePath(pattern string) string {
	ids := map[string]string{
		"team_id": WorkspaceID, "workspace_id": WorkspaceID, "space_id": SpaceID, "folder_id": FolderID, "list_id": SprintListID,
		"task_id": TaskID, "goal_id": GoalID, "view_id": ViewID, "comment_id": CommentID, "timer_id": TimeEntryID,
		"doc_id": DocID, "page_id": PageID, "channel_id": ChannelID, "message_id": MessageID, "comment_type": "post",
		"user_id": fmt.Sprint(MemberID), "guest_id": fmt.Sprint(GuestID), "entity_type": "attachments", "entity_id": TaskID,
	}
	return regexp.MustCompile(`\{\w+\}`).ReplaceAllStringFunc(strings.TrimPrefix(pattern, "/api"), func(name string) string {
		if id, ok := ids[strings.ToLower(strings.Trim(name, "{}"))]; ok {
			return id
		}
		return "1"
	})
}

func TestEveryOperationHasARoute(t *testing.T) {
	operations := [][2]string{{"PUT", "/v2/folder/{folder_id}/position"}}
	for _, name := range []string{"v2", "v3"} {
		var spec struct {
			Paths map[string]map[string]json.RawMessage
		}
		require.NoError(t, json.Unmarshal(reftest.Read(t, "clickup-api/"+name+".json"), &spec))
		for path, methods := range spec.Paths {
			for method := range methods {
				if method != "parameters" {
					operations = append(operations, [2]string{strings.ToUpper(method), path})
				}
			}
		}
	}
	require.Len(t, operations, 173)
	require.Equal(t, "404 APP_001", newAPI(t).refusal("GET", "/v2/nowhere", ""))

	for _, op := range operations {
		method, path := op[0], samplePath(op[1])
		r := newAPI(t).try(method, path+"?team_id="+WorkspaceID+"&task_ids="+TaskID, "{}")
		assert.NotEqual(t, "APP_001", r.text("ECODE"), "%s %s has no route", method, path)
		assert.Less(t, r.status, 500, "%s %s: %s", method, path, r.raw)
		if method == "GET" {
			assert.Equal(t, 200, r.status, "GET %s: %s", path, r.raw)
		}
	}
}

// shape holds the JSON types seen at each path, such as ".tasks[].id".
type shape map[string]map[string]bool

func (s shape) add(path string, v any) shape {
	if s[path] == nil {
		s[path] = map[string]bool{}
	}
	if v != nil {
		s[path][fmt.Sprintf("%T", v)] = true
	}
	switch v := v.(type) {
	case map[string]any:
		for key, child := range v {
			s.add(path+"."+key, child)
		}
	case []any:
		for _, item := range v {
			s.add(path+"[]", item)
		}
	}
	return s
}

func TestRepliesHaveTheShapeOfTheRecordings(t *testing.T) {
	a := newAPI(t)
	a.post(bug+"/link/"+OverdueTaskID, "")
	a.post(sprint+"/task/"+QueueTaskID, "")
	a.put("/v2/task/"+SubtaskID, `{"points":3}`)
	a.post(v3+"/chat/channels", `{"name":"second"}`)
	tasks := a.get(sprint + "/task?subtasks=true&include_closed=true&include_timl=true")
	rows := tasks.at("tasks").([]any)
	bulk := a.get("/v2/task/bulk_time_in_status/task_ids?task_ids=" + TaskID).at(TaskID)
	goal := []any{a.get("/v2/goal/" + GoalID).at("goal")}

	ours := map[string][]any{
		"bstag-user.json":                   {a.get("/v2/user").json},
		"bstag-teams-pending-member.json":   {a.get("/v2/team").json},
		"bstag-spaces.json":                 {a.get(team + "/space").json},
		"bstag-space-update.json":           {a.put("/v2/space/"+SpaceID, `{"color":"#AB00FF"}`).json},
		"bstag-folder-create.json":          {a.post("/v2/space/"+SpaceID+"/folder", `{"name":"F"}`).json},
		"bstag-lists.json":                  {a.get("/v2/folder/" + FolderID + "/list").json},
		"bstag-list.json":                   {a.get(sprint).json},
		"bstag-list-folderless-create.json": {a.post("/v2/space/"+SpaceID+"/list", `{"name":"L"}`).json},
		"guitarbum-task-subtasks.json":      {a.get(bug + "?include_subtasks=true").json},
		"guitarbum-tasks.json":              {tasks.json},
		"guitarbum-time-in-status.json":     {bulk},
		"ben-tasks-full-page.json":          {tasks.json},
		"yoryoboy-task-custom-fields.json":  rows,
		"tap-tasks.json":                    {a.get(team + "/task").json},
		"faros-goal-key-results.json":       goal,
		"faros-goal-key-results-2.json":     goal,
		"faros-task-tags-links-emoji.json":  rows,
		"faros-task-closed.json":            rows,
		"faros-task-subtask.json":           rows,
		"faros-folder-with-lists.json":      a.get("/v2/space/" + SpaceID + "/folder").at("folders").([]any),
		"faros-time-in-status.json":         {a.get(bug + "/time_in_status").json},
		"faros-team.json":                   a.get("/v2/team").at("teams").([]any),
		"amp-chat-channels.json":            {a.get(v3 + "/chat/channels").json},
		"amp-chat-channel-create.json":      {a.post(v3+"/chat/channels", `{"name":"third"}`).json},
	}
	// What depends on one workspace's ClickApps and fields, or on a task's having been edited in the app.
	varies := regexp.MustCompile(`\.features\.(priorities|check_unresolved|multiple_assignees|zoom)|\.type_config\.|\.value(_richtext|\[\].*)?$`)

	for name, replies := range ours {
		var recording any
		require.NoError(t, json.Unmarshal(reftest.Recorded(t, name), &recording))
		got := shape{}
		for _, r := range replies {
			got.add("", r)
		}
		for path, types := range (shape{}).add("", recording) {
			parent := path[:max(strings.LastIndexAny(path, ".["), 0)]
			if varies.MatchString(path) || len(got[parent]) == 0 || strings.HasSuffix(path, "[]") && got[path] == nil {
				continue // nothing to compare under a null or an empty array
			}
			if !assert.NotNil(t, got[path], "%s has %s", name, path) || len(types) == 0 {
				continue
			}
			if strings.HasSuffix(path, ".time_spent") {
				types["string"] = true // reported, though in no recording
			}
			assert.Subset(t, slices.Collect(maps.Keys(types)), slices.Collect(maps.Keys(got[path])), "%s: type of %s", name, path)
		}
	}
}

func TestErrorsEqualTheRecordings(t *testing.T) {
	a := newAPI(t)
	a.SetPlan(Free)
	for range 3 {
		a.post(team+"/space", `{"name":"S"}`)
	}
	for name, r := range map[string]reply{
		"bstag-error-401-list.json":    a.try("GET", "/v2/list/1", ""),
		"bstag-error-404-space.json":   a.try("GET", "/v2/space/1", ""),
		"bstag-error-403-paywall.json": a.try("POST", team+"/space", `{"name":"S"}`),
		"amp-error-workspace.json":     a.try("GET", "/v3/workspaces/1/chat/channels", ""),
	} {
		assert.JSONEq(t, string(reftest.Recorded(t, name)), r.raw, name)
	}
}
