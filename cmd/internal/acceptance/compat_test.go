package acceptance

import (
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

// The compat_ files replay what clickup-cli's users send, from its own lists of tools and commands.

// oldTool is an entry of clickup-cli-tools.json.
type oldTool struct {
	Name, Group, Class, HTTP, Shape, Pagination, Since string

	Args          map[string]oldArgument
	LaterArgs     map[string]oldArgument `json:"later_args"`
	NeedsOneOf    []string               `json:"needs_one_of"`
	HTTPAlt       []string               `json:"http_alt"`
	HTTPThen      string                 `json:"http_then"`
	Output        any                    `json:"output_fields"` // "message", "raw" or the columns
	LaterOutput   map[string]string      `json:"later_output_fields"`
	MessageExtras []string               `json:"message_extra_keys"`
}

type oldArgument struct {
	Type     string
	Required bool
	Items    *oldArgument
	Enum     []any
	Values   []any `json:"documented_values"`
}

func oldTools(t testing.TB) []oldTool {
	tools := decode[[]oldTool](t, string(reftest.Read(t, "reference/clickup-cli-tools.json")))
	require.Len(t, tools, 144)
	return tools
}

func (o oldTool) endpoints() []string {
	return slices.DeleteFunc(append([]string{o.HTTP, o.HTTPThen}, o.HTTPAlt...), func(e string) bool { return e == "" })
}

var pathParameter = regexp.MustCompile(`\{\w+\}`)

// reached returns those of endpoints, such as "GET /v2/task/{task_id}", that some request went to.
func reached(requests []clickuptest.Request, endpoints []string) []string {
	return slices.DeleteFunc(slices.Clone(endpoints), func(endpoint string) bool {
		pattern := regexp.MustCompile("^" + pathParameter.ReplaceAllString(endpoint, "[^/]+") + "$")
		return !slices.ContainsFunc(requests, func(r clickuptest.Request) bool { return pattern.MatchString(r.Method + " " + r.Path) })
	})
}

// stage is a user whose ClickUp can be put back as it was, so that calls can be compared.
type stage struct {
	*user
	current atomic.Pointer[clickuptest.Server]
	now     time.Time
	// ids are the sample's, by the kind of thing.
	ids map[string]string
}

func newStage(t testing.TB, wrap ...func(http.Handler) http.Handler) *stage {
	s := &stage{now: time.Now()}
	var api http.Handler = http.HandlerFunc(func(w http.ResponseWriter, r *http.Request) { s.current.Load().ServeHTTP(w, r) })
	for _, wrap := range wrap {
		api = wrap(api)
	}
	s.user = newUserOf(t, api)
	s.reset("")
	s.write("picture.png", "\x89PNG")
	text := func(path, key string) string { return s.stored(path, key).(string) }
	s.ids = map[string]string{
		"team": clickuptest.WorkspaceID, "space": clickuptest.SpaceID, "folder": clickuptest.FolderID, "list": clickuptest.InfraListID,
		"task": clickuptest.TaskID, "other task": clickuptest.OverdueTaskID, "comment": clickuptest.CommentID, "field": clickuptest.CustomersFieldID,
		"time": clickuptest.TimeEntryID, "goal": clickuptest.GoalID, "view": clickuptest.ViewID, "doc": clickuptest.DocID, "page": clickuptest.PageID,
		"channel": clickuptest.ChannelID, "message": clickuptest.MessageID, "user": fmt.Sprint(clickuptest.MemberID), "guest": fmt.Sprint(clickuptest.GuestID),
		"checklist":  text("/v2/task/"+clickuptest.TaskID, "checklists.0.id"),
		"item":       text("/v2/task/"+clickuptest.TaskID, "checklists.0.items.1.id"),
		"first item": text("/v2/task/"+clickuptest.TaskID, "checklists.0.items.0.id"),
		"kr":         text("/v2/goal/"+clickuptest.GoalID, "goal.key_results.1.id"),
		"my comment": text("/v2/comment/"+clickuptest.CommentID+"/reply", "comments.1.id"),
		"webhook":    text(webhooksPath, "webhooks.0.id"),
		"group":      text(groupsPath, "groups.0.id"),
	}
	return s
}

// reset gives the user a new sample workspace, which has what the named tool needs.
func (s *stage) reset(tool string) {
	s.clickup = clickuptest.New(clickuptest.WithClock(func() time.Time { return s.now }))
	const task, guest = "/v2/task/" + clickuptest.TaskID, "/guest/81000004"
	timer := [][2]string{{sampleTimeEntries + "/start", `{"tid":"` + clickuptest.TaskID + `"}`}}
	for _, post := range map[string][][2]string{
		"clickup_time_stop":            timer,
		"clickup_time_current":         timer,
		"clickup_list_remove_task":     {{"/v2/list/" + clickuptest.InfraListID + "/task/" + clickuptest.TaskID}},
		"clickup_task_unlink":          {{task + "/link/" + clickuptest.OverdueTaskID}},
		"clickup_chat_reaction_remove": {{reactionsPath, `{"reaction":"heart"}`}},
		"clickup_guest_unshare_list":   {{"/v2/list/" + clickuptest.InfraListID + guest, `{"permission_level":"read"}`}},
		"clickup_guest_unshare_folder": {{"/v2/folder/" + clickuptest.FolderID + guest, `{"permission_level":"read"}`}},
		"clickup_task_remove_dep":      {{task + "/dependency", `{"depends_on":"` + clickuptest.OverdueTaskID + `"}`}},
	}[tool] {
		status, reply := s.clickup.Do(clickuptest.Token, http.MethodPost, post[0], post[1])
		require.Less(s.t, status, http.StatusMultipleChoices, "%s", reply)
	}
	s.clickup.ClearRequests()
	s.current.Store(s.clickup)
}

// fill replaces each <kind> in text with the id of such a thing.
func (s *stage) fill(text string) string {
	for kind, id := range s.ids {
		text = strings.ReplaceAll(text, "<"+kind+">", id)
	}
	return text
}

// sent is the requests to endpoints, whole.
func (s *stage) sent(endpoints []string) (text string) {
	for _, r := range s.clickup.Requests() {
		if r.Method != http.MethodGet || len(reached([]clickuptest.Request{r}, endpoints)) > 0 {
			text += fmt.Sprintf("%s %s?%s %s\n", r.Method, r.Path, r.Query.Encode(), r.Body)
		}
	}
	return text
}

// sampleFor returns the first value that a table has for any of keys.
func sampleFor(t testing.TB, samples map[string]string, keys ...string) string {
	t.Helper()
	for _, key := range keys {
		if value, ok := samples[key]; ok {
			return value
		}
	}
	require.Fail(t, "no sample value", "%q", keys)
	return ""
}
