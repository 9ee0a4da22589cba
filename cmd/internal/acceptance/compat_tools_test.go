package acceptance

import (
	"encoding/json"
	"fmt"
	"maps"
	"net/http"
	"net/http/httptest"
	"net/http/httputil"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/spectest"
)

func (o oldTool) arguments() map[string]oldArgument {
	all := maps.Clone(o.Args)
	maps.Copy(all, o.LaterArgs)
	return all
}

func (u *user) listedByName(flags ...string) map[string]listedTool {
	listed := map[string]listedTool{}
	for _, entry := range toolsIn[listedTool](u.t, u.toolsListReply(flags...)) {
		listed[entry.Name] = entry
	}
	return listed
}

func TestOldToolsKeepTheirGroupClassAndArguments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	listed, groups := u.listedByName(), map[string]map[string]listedTool{}
	safe := u.listedByName("--profile", "safe")
	oldArguments, ourArguments := 0, 0
	for _, old := range oldTools(t) {
		if groups[old.Group] == nil {
			groups[old.Group] = u.listedByName("--groups", old.Group)
		}
		require.Contains(t, groups[old.Group], old.Name)
		ours := listed[old.Name]
		assert.Equal(t, old.Class == "read", ours.Annotations.ReadOnlyHint, old.Name)
		_, isSafe := safe[old.Name]
		assert.Equal(t, old.Class == "destructive", !isSafe, old.Name)
		assert.True(t, isSafe || ours.Annotations.DestructiveHint, old.Name)

		schema := decode[argumentSchema](t, string(ours.InputSchema))
		for name, argument := range old.arguments() {
			require.Contains(t, schema.Properties, name, old.Name)
			assert.True(t, accepts(schema.Properties[name], argument), "%s: the type of %s", old.Name, name)
		}
		for _, name := range schema.Required {
			assert.True(t, old.Args[name].Required, "%s now needs %s", old.Name, name)
		}
		oldArguments += len(old.arguments())
	}
	for _, ours := range listed {
		ourArguments += len(decode[argumentSchema](t, string(ours.InputSchema)).Properties)
	}
	t.Logf("%d tools with %d arguments, against 144 with %d", len(listed), ourArguments, oldArguments)
	assert.Len(t, groups, 27)
	assert.Greater(t, len(listed), 144)
	assert.Greater(t, ourArguments, oldArguments)
}

// accepts allows a string where a name now works as well as a number.
func accepts(ours argumentSchema, old oldArgument) bool {
	if old.Type == "array" {
		return ours.Type == "array" && accepts(*ours.Items, *old.Items)
	}
	return ours.Type == old.Type || ours.Type == "string" && (old.Type == "integer" || old.Type == "")
}

func TestProfilesExposeTheSameOldTools(t *testing.T) {
	t.Parallel()
	for profile, c := range map[string]struct {
		classes []string
		count   int
	}{"read": {[]string{"read"}, 52}, "safe": {[]string{"read", "write"}, 115}} {
		listed, count := newUser(t).listedByName("--profile", profile), 0
		for _, old := range oldTools(t) {
			_, exposed := listed[old.Name]
			assert.Equal(t, slices.Contains(c.classes, old.Class), exposed, "%s in %s", old.Name, profile)
			if exposed && old.Since == "" {
				count++
			}
		}
		assert.Equal(t, c.count, count, profile)
	}
}

// argumentSamples are JSON, of the type that clickup-cli asks for, by "tool argument", by "group argument", by argument or by type.
var argumentSamples = map[string]string{
	"any boolean": `true`, "any integer": `1800000000000`, "any string": `"Fresh"`,

	"team_id": `"<team>"`, "space_id": `"<space>"`, "folder_id": `"<folder>"`, "parent_folder_id": `"<folder>"`, "list_id": `"<list>"`,
	"task_id": `"<task>"`, "comment_id": `"<comment>"`, "field_id": `"<field>"`, "timer_id": `"<time>"`, "goal_id": `"<goal>"`, "kr_id": `"<kr>"`,
	"view_id": `"<view>"`, "doc_id": `"<doc>"`, "page_id": `"<page>"`, "parent_page_id": `"<page>"`, "channel_id": `"<channel>"`,
	"message_id": `"<message>"`, "checklist_id": `"<checklist>"`, "item_id": `"<item>"`, "webhook_id": `"<webhook>"`, "group_id": `"<group>"`,
	"user_id": `<user>`, "guest_id": `<guest>`, "assignee": `<user>`, "scope_id": `"<team>"`, "object_id": `"<list>"`,
	"parent": `"<other task>"`, "links_to": `"<other task>"`, "depends_on": `"<other task>"`, "dependency_of": `"` + clickuptest.BlockedTaskID + `"`,

	"space_ids": `["<space>"]`, "project_ids": `["<folder>"]`, "list_ids": `["<list>"]`, "task_ids": `["<task>"]`, "entry_ids": `["<time>"]`, "group_ids": `["<group>"]`,
	"assignees": `["<user>"]`, "add_assignees": `[<user>]`, "rem_assignees": `[81000001]`, "owner_ids": `[<user>]`, "user_ids": `[<user>]`,
	"member_ids": `[<user>]`, "add_members": `[81000003]`, "rem_members": `[<user>]`,

	"status": `"review"`, "statuses": `["review"]`, "tags": `["auth"]`, "tag_name": `"auth"`, "tag_names": `["debugging"]`, "custom_items": `[1001]`,
	"custom_fields": `[{"field_id":"<field>","operator":">","value":"10"}]`, "value": `7`, "tag_fg": `"#112233"`, "tag_bg": `"#445566"`,
	"email": `"new@example.com"`, "endpoint": `"https://example.com/new"`, "events": `["taskDeleted"]`, "emoji": `"heart"`, "file_path": `"picture.png"`,
	"duration": `60000`, "time_estimate": `60000`, "estimates": `[{"assignee":81000001,"time":60000},{"assignee":"unassigned","time":1000}]`,
	"entries": `[{"kind":"user","id":"<user>","permission_level":3}]`, "cursor": `""`, "page": `0`, "limit": `1`, "position": `1`, "page_rows": `1`,
	"steps_start": `0`, "steps_end": `10`, "steps_current": `3`, "start": `1700000000000`,
	"text": `"**See** https://example.com/a"`,

	"list status": `"red"`, "audit-log applicability": `"auth-and-security"`, "audit-log event_type": `"USER_LOGIN"`, "audit-log event_status": `"SUCCESS"`,
	"audit-log user_id": `["81000001"]`, "audit-log user_email": `["alex@example.com"]`,

	"task_list list_id": `"` + clickuptest.SprintListID + `"`, "field_list list_id": `"` + clickuptest.SprintListID + `"`,
	"task_create list_id": `"` + clickuptest.SprintListID + `"`, "task_create assignees": `[<user>]`,
	"task_update parent": `"<task>"`, "task_update task_id": `"<other task>"`, "task_add_tag tag_name": `"docs"`, "task_set_estimate user_id": `81000001`,
	"comment_update comment_id": `"<my comment>"`, "task_add_dep dependency_of": `"<other task>"`, "time_rename_tag name": `"debugging"`, "doc_create parent": `{"id":"<space>","type":4}`,
	"template_apply_task template_id":   `"` + clickuptest.TaskTemplateID + `"`,
	"template_apply_list template_id":   `"` + clickuptest.ListTemplateID + `"`,
	"template_apply_folder template_id": `"` + clickuptest.FolderTemplateID + `"`,
}

func (s *stage) argumentSample(old oldTool, name string) json.RawMessage {
	if values := old.values(name); values != nil {
		last, _ := json.Marshal(values[len(values)-1]) // the first is often the default
		return last
	}
	return json.RawMessage(s.fill(sampleFor(s.t, argumentSamples,
		strings.TrimPrefix(old.Name, "clickup_")+" "+name, old.Group+" "+name, name, "any "+old.arguments()[name].Type)))
}

// values returns what clickup-cli documents for an argument, less what ClickUp itself refuses.
func (o oldTool) values(name string) []any {
	if name == "applicability" {
		return nil
	}
	return slices.DeleteFunc(slices.Concat(o.arguments()[name].Values, o.arguments()[name].Enum), func(v any) bool { return v == "mind_map" })
}

// oldCalls returns the shortest call to a tool, under "", and under each optional argument's name a
// call that adds it. There is also one under "name=value" for each documented value.
func (s *stage) oldCalls(old oldTool) map[string]args {
	with := func(base args, names ...string) args {
		call := maps.Clone(base)
		for _, name := range names {
			call[name] = s.argumentSample(old, name)
		}
		return call
	}
	required := args{}
	for name, argument := range old.Args {
		if argument.Required {
			required = with(required, name)
		}
	}
	oneOf := old.NeedsOneOf
	if strings.HasSuffix(old.Name, "_dep") {
		oneOf = []string{"depends_on", "dependency_of"}
	}
	shortest := with(required, oneOf[:min(1, len(oneOf))]...)
	calls := map[string]args{"": shortest}
	for name := range old.arguments() {
		switch {
		case shortest[name] != nil:
		case slices.Contains(oneOf, name):
			calls[name] = with(required, name)
		case old.Pagination == "start_id" && strings.HasPrefix(name, "start"):
			calls[name] = with(shortest, "start")
			calls[name]["start_id"] = "90170000000002"
		case name == "mode" && old.Name == "clickup_doc_edit_page":
			calls[name] = with(shortest, name, "content")
		case name == "type" && old.Name == "clickup_chat_message_send": // ClickUp refuses a post with no title
			calls[name] = with(shortest, name)
			calls[name]["title"], calls[name]["subtype"] = "News", "Update"
			continue
		default:
			calls[name] = with(shortest, name)
		}
		for _, value := range old.values(name) {
			call := maps.Clone(shortest)
			maps.Copy(call, calls[name])
			call[name], calls[fmt.Sprint(name, "=", value)] = value, call
			if name == "scope" || name == "object_type" {
				call[strings.TrimSuffix(name, "_type")+"_id"] = s.ids[value.(string)]
			}
		}
	}
	return calls
}

// Each optional argument is sent alone, and must change the request or the answer.
func TestOldCallsWorkAndEveryOperationIsReached(t *testing.T) {
	t.Parallel()
	tools, cover := oldTools(t), spectest.Cover(t)
	s := newStage(t, func(api http.Handler) http.Handler {
		return &httputil.ReverseProxy{Rewrite: func(*httputil.ProxyRequest) {}, Transport: cover.Transport(t, inProcess{api})}
	})
	a := s.agent()
	for _, old := range tools {
		calls, traces := s.oldCalls(old), map[string]string{}
		var requests []clickuptest.Request
		shown := false
		for _, name := range slices.Sorted(maps.Keys(calls)) {
			s.reset(old.Name)
			got := a.try(old.Name, calls[name])
			traces[name] = s.sent(old.endpoints()) + got.text
			if (name == "" || name == "team_id" || strings.HasPrefix(name, "object_type")) && strings.Contains(got.text, "nothing to change") {
				continue
			}
			if !assert.False(t, got.isError, "%s %s: %s", old.Name, calls[name], got.text) {
				continue
			}
			assert.NotEmpty(t, reached(s.clickup.Requests(), old.endpoints()), "%s %s", old.Name, calls[name])
			requests = append(requests, s.clickup.Requests()...)
			shown = checkOldShape(t, old, got.text, slices.Contains(pagingArguments, strings.Split(name, "=")[0]) && old.Pagination != "") || shown
			if name != "" && name != "team_id" && !strings.Contains(name, "=") {
				assert.NotEqual(t, traces[""], traces[name], "%s ignores %s", old.Name, name)
			}
		}
		assert.Equal(t, old.endpoints(), reached(requests, old.endpoints()), old.Name)
		assert.True(t, shown, "%s never had a row to check", old.Name)
	}
	checkEveryOperationIsReached(s, a, cover)
}

var pagingArguments = []string{"page", "cursor", "start", "start_id", "page_rows", "page_timestamp", "page_direction", "limit", "all"}

// checkOldShape reports whether the answer had anything in it.
func checkOldShape(t *testing.T, old oldTool, text string, paged bool) bool {
	t.Helper()
	switch old.Output {
	case "raw":
		return assert.NotEmpty(t, decode[args](t, text), old.Name)
	case "message":
		return assert.Subset(t, slices.Collect(maps.Keys(decode[args](t, text))), append(old.MessageExtras, "message"), old.Name)
	}
	if paged {
		envelope := decode[struct {
			Items      json.RawMessage
			Pagination args
		}](t, text)
		text = string(envelope.Items)
		assert.Subset(t, envelope.Pagination, args{"style": old.Pagination, "returned": float64(len(decode[[]args](t, text)))}, old.Name)
		assert.Subset(t, slices.Collect(maps.Keys(envelope.Pagination)), []string{"has_more", "all"}, old.Name)
	}
	rows := decode[[]args](t, text)
	if old.Shape == "one" {
		assert.Len(t, rows, 1, old.Name)
	}
	columns := slices.Collect(maps.Keys(old.LaterOutput))
	for _, column := range old.Output.([]any) {
		columns = append(columns, column.(string))
	}
	for _, row := range rows {
		for _, column := range columns {
			if !strings.HasSuffix(column, "?") {
				assert.IsType(t, "", row[column], "%s: %s in %v", old.Name, column, row)
			}
		}
		assert.NotEqual(t, "-", row[old.Output.([]any)[0].(string)], "%s: %v", old.Name, row)
	}
	return len(rows) > 0
}

// newCalls reach the operations that clickup-cli's tools leave out.
var newCalls = [][2]string{
	{"doc_delete_page", `{"doc_id":"` + clickuptest.DocID + `","page_id":"` + clickuptest.PageID + `"}`},
	{"comment_create", `{"list_id":"<list>","text":"Hi"}`}, {"comment_list", `{"list_id":"<list>"}`},
	{"comment_create", `{"view_id":"` + clickuptest.ChatViewID + `","text":"Hi"}`}, {"comment_list", `{"view_id":"` + clickuptest.ChatViewID + `"}`},
	{"field_list", `{"folder_id":"<folder>"}`}, {"field_list", `{"space_id":"<space>"}`}, {"field_list", `{"workspace_level":true}`},
	{"template_list", `{"kind":"list"}`}, {"template_list", `{"kind":"folder"}`},
	{"task_time_in_status", `{"task_ids":["<task>","<other task>"]}`}, {"task_merge", `{"task_id":"<task>","source_task_ids":["<other task>"]}`},
	{"folder_move", `{"folder_id":"<folder>","space_id":"Marketing"}`},
	{"chat_channel_create", `{"list_id":"<list>"}`}, {"chat_post_subtypes", `{}`},
	{"attachment_upload", `{"task_id":"<task>","field_id":"Files","file_path":"picture.png"}`}, {"attachment_list", `{"field_id":"Files"}`},
	{"doc_pages", `{"doc_id":"<doc>","max_depth":1}`},
}

func checkEveryOperationIsReached(s *stage, a *agent, cover *spectest.Coverage) {
	s.reset("")
	s.clickup.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Files", Type: "attachment"})
	for _, call := range newCalls {
		a.call("clickup_"+call[0], decode[args](s.t, s.fill(call[1])))
	}
	missing := cover.Missing()
	unreached := slices.DeleteFunc(cover.Operations(), func(id string) bool { return !slices.Contains(missing, id) })
	libraryOnly := []string{"GetAccessToken", "Tracktime", "Gettrackedtime", "Edittimetracked", "Deletetimetracked"}
	assert.ElementsMatch(s.t, libraryOnly, unreached, "operations that no tool reaches")
}

type inProcess struct{ http.Handler }

func (p inProcess) RoundTrip(r *http.Request) (*http.Response, error) {
	w := httptest.NewRecorder()
	p.ServeHTTP(w, r)
	return w.Result(), nil
}
