package acceptance

import (
	"encoding/json"
	"fmt"
	"maps"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// crew is Alex Rivera, with the same set-up on either backend: Sam Chen as a colleague, a wiki, and the empty
// list Jobs, which has the states Backlog, Todo, In progress, Review and Done, the type Bug, two placeholders and two fields.
type crew struct {
	*user
	onBoard bool
	listID  string // on ClickUp
}

func crewOnBoard(t *testing.T) crew { return boardCrewOf(newUser(t)) }

func boardCrewOf(u *user) crew {
	u = u.with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=", "CLICKUP_TIMEZONE=UTC")
	for _, command := range [][]string{
		{"init", "--name", "Acme", "--owner", clickuptest.UserName, "--email", clickuptest.UserEmail},
		{"member", "add", clickuptest.MemberName, "--email", clickuptest.MemberEmail},
		{"list", "add", "Jobs", "--key", "JOB"},
		{"state", "add", "Review", "--category", "in_progress", "--list", "Jobs"},
		{"type", "add", "Bug"},
		{"type", "allow", "Bug", "--list", "Jobs"},
		{"placeholder", "add", "Freelance designer"},
		{"placeholder", "add", "Freelance writer"},
		{"field", "add", "Size", "--kind", "select", "--option", "Small", "--option", "Large", "--list", "Jobs"},
		{"field", "add", "Cost", "--kind", "number", "--list", "Jobs"},
	} {
		u.run(append([]string{"board"}, command...)...)
	}
	return crew{user: u, onBoard: true}
}

func crewOnClickUp(t *testing.T) crew {
	u := newUser(t)
	list := u.clickup.AddList(clickuptest.SpaceID, "Jobs",
		clickuptest.Status{Name: "backlog", Type: "open"}, clickuptest.Status{Name: "todo", Type: "unstarted"},
		clickuptest.Status{Name: "in progress", Type: "custom"}, clickuptest.Status{Name: "review", Type: "custom"},
		clickuptest.Status{Name: "done", Type: "closed"})
	u.clickup.AddTaskType("Approval")
	u.clickup.AddField(list, clickuptest.Field{Name: "Placeholders", Type: "labels", Options: []string{"Freelance designer", "Freelance writer"}})
	u.clickup.AddField(list, clickuptest.Field{Name: "Size", Type: "drop_down", Options: []string{"Small", "Large"}})
	u.clickup.AddField(list, clickuptest.Field{Name: "Cost", Type: "number"})
	return crew{user: u, listID: list}
}

func onBothBackends(t *testing.T, test func(*testing.T, crew)) {
	t.Parallel()
	for name, newCrew := range map[string]func(*testing.T) crew{"board": crewOnBoard, "clickup": crewOnClickUp} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			test(t, newCrew(t))
		})
	}
}

// asSam is the same crew, acting as Sam Chen: the user, and the flags that they need.
func (c crew) asSam() (*user, []string) {
	if c.onBoard {
		return c.user, []string{"--as", "sam"}
	}
	return c.with("CLICKUP_TOKEN=" + clickuptest.MemberToken), nil
}

// configure writes the project's config file.
func (c crew) configure(text string) { c.write(".clickup.toml", text) }

// changesNothing requires that job leaves the backend as it was.
func (c crew) changesNothing(job func()) {
	c.t.Helper()
	everything := func() string {
		if c.onBoard {
			return regexp.MustCompile(`"exported":"[^"]*"`).ReplaceAllString(c.run("board", "export"), "")
		}
		return strings.Join(c.writes(), "\n")
	}
	before := everything()
	job()
	require.Equal(c.t, before, everything())
}

// workCaller calls a work tool that must succeed, and returns its JSON.
type workCaller struct {
	t    testing.TB
	call func(name string, arguments args) string
}

func (c crew) workAgent(flags ...string) *agent {
	return c.agent(append([]string{"--toolset", "work"}, flags...)...)
}

func (a *agent) work() workCaller { return workCaller{a.t, a.call} }

// work runs each tool as a command, with a flag for each argument.
func (u *user) work() workCaller {
	return workCaller{u.t, func(name string, arguments args) string {
		u.t.Helper()
		command := []string{"work", strings.ReplaceAll(name, "_", "-"), "--output", "json"}
		for _, key := range slices.Sorted(maps.Keys(arguments)) {
			flag := "--" + strings.ReplaceAll(key, "_", "-") + "="
			if key == "task" && name != "claim_next_task" || key == "page" {
				flag = ""
			}
			switch value := arguments[key].(type) {
			case []string:
				for _, item := range value {
					command = append(command, flag+item)
				}
			case args:
				for name, item := range value {
					command = append(command, fmt.Sprint(flag, name, "=", item))
				}
			default:
				command = append(command, fmt.Sprint(flag, value))
			}
		}
		return u.run(command...)
	}}
}

// do calls a tool. It requires that the result is an object with no empty key, but for the null task and a listing.
func (w workCaller) do(name string, arguments args) workResult {
	w.t.Helper()
	text := w.call(name, arguments)
	for key, value := range decode[map[string]json.RawMessage](w.t, text) {
		if !slices.Contains([]string{"task null", "tasks []", "pages []"}, key+" "+string(value)) {
			require.NotRegexp(w.t, `":\s*(""|null|\[\]|\{\})`, `":`+string(value), "%s of %s", key, name)
		}
	}
	return decode[workResult](w.t, text)
}

// add creates a task in Jobs, and returns its key, which ClickUp gives out only after it has replied.
func (w workCaller) add(title string, more args) string {
	w.t.Helper()
	arguments := args{"list": "Jobs", "title": title}
	maps.Copy(arguments, more)
	return w.get(w.do("create_task", arguments).Task.ID).Key
}

func (w workCaller) get(key string) *workTask {
	w.t.Helper()
	return w.do("get_task", args{"task": key}).Task
}

func (w workCaller) claim() workResult {
	w.t.Helper()
	return w.do("claim_next_task", args{"list": "Jobs"})
}

func (w workCaller) status() workResult {
	w.t.Helper()
	return w.do("queue_status", args{"list": "Jobs"})
}

// titles searches Jobs.
func (w workCaller) titles(filter args) (titles []string) {
	w.t.Helper()
	arguments := args{"list": "Jobs"}
	maps.Copy(arguments, filter)
	for _, task := range w.do("list_tasks", arguments).Tasks {
		titles = append(titles, task.Title)
	}
	return titles
}

// workResult has the keys of every work tool's result.
type workResult struct {
	Name, Workspace string

	Lists []struct{ Name string }
	List  struct {
		States []struct {
			Name     lowered
			Category string
		}
		Types, Placeholders []string
		People              []struct{ Name string }
		CustomFields        []struct {
			Name    string
			Options []string
		} `json:"custom_fields"`
	}

	Task       *workTask
	Tasks      []workTask
	NextCursor string `json:"next_cursor"`
	Comment    workComment

	ClaimID                      string `json:"claim_id"`
	Attempt                      int
	Message                      string
	Ready, Blocked, Held, Parked int
	Untrusted                    int
	AssignedToOthers             int        `json:"assigned_to_others"`
	HeldTasks                    []workHold `json:"held_tasks"`

	Replayed           bool
	Questions, Reviews int
	Answers            []struct{ Question, Answer string }
	SentBack           string                 `json:"sent_back"`
	OpenSubtasks       []struct{ Key string } `json:"open_subtasks"`

	Page  workPage
	Pages []workPage
}

type workTask struct {
	ID, Key, Title, Priority, Type, Estimate, Due string
	State                                         lowered
	Assignees, Placeholders, Labels               []string
	Start, Why                                    string
	Creator, Parent, Description                  string
	CustomFields                                  []workField `json:"custom_fields"`
	Subtasks, Blockers                            []struct{ Key string }
	Comments                                      []workComment
}

func (t *workTask) commentText() (text string) {
	for _, comment := range t.Comments {
		text += comment.Text + "\n"
	}
	return text
}

type (
	workComment struct{ Author, Text string }
	workPage    struct{ ID, Title, Parent, Content string }
	workField   struct {
		Name  string
		Value any
	}
	workHold struct {
		Key, Holder, Agent string
		Overdue            bool
	}
)

// lowered is a state's name, which ClickUp keeps in lower case and the board does not.
type lowered string

func (l *lowered) UnmarshalText(text []byte) error {
	*l = lowered(strings.ToLower(string(text)))
	return nil
}
