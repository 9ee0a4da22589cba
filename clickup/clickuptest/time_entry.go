package clickuptest

import (
	"cmp"
	"net/http"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

func timeEntryRoutes() routes {
	const entries = " /v2/team/{team}/time_entries"
	return routes{
		"GET" + entries:                      getTimeEntries,
		"POST" + entries:                     createTimeEntry,
		"GET" + entries + "/current":         getRunningTimer,
		"POST" + entries + "/start":          startTimer,
		"POST" + entries + "/stop":           stopTimer,
		"GET" + entries + "/{entry}":         getTimeEntry,
		"PUT" + entries + "/{entry}":         updateTimeEntry,
		"DELETE" + entries + "/{entry}":      deleteTimeEntry,
		"GET" + entries + "/{entry}/history": func(c *call) any { return keyed("data", orEmpty(found(c.timeEntry(), "Time entry").changes)) },
		"GET" + entries + "/tags":            func(c *call) any { return keyed("data", orEmpty(c.workspace().timeTags)) },
		"POST" + entries + "/tags":           tagTimeEntries,
		"DELETE" + entries + "/tags":         tagTimeEntries,
		"PUT" + entries + "/tags":            renameTimeTag,

		"GET /v2/task/{task}/time":            getIntervals,
		"POST /v2/task/{task}/time":           createInterval,
		"PUT /v2/task/{task}/time/{entry}":    updateInterval,
		"DELETE /v2/task/{task}/time/{entry}": deleteInterval,
	}
}

type timeEntry struct {
	id             string
	ws             *workspace
	user           *user
	task           *task
	start, end, at millis // end is zero while the timer runs
	description    string
	billable       bool
	tags           []*tag
	changes        []timeChange
}

type timeChange struct {
	ID     string `json:"id"`
	Field  string `json:"field"`
	Before string `json:"before"`
	After  string `json:"after"`
	Date   millis `json:"date"`
	User   *user  `json:"user"`
}

func (e *timeEntry) running() bool   { return e.end == 0 }
func (e *timeEntry) duration() int64 { return int64(e.end - e.start) } // negative while it runs

func (c *call) newTimeEntry(ws *workspace, who *user) *timeEntry {
	return &timeEntry{id: itoa(4611686018427388000 + c.next("time entry")), ws: ws, user: who, at: c.now}
}

func (c *call) timeEntry() *timeEntry {
	return find(c.workspace().timeEntries, func(e *timeEntry) bool { return e.id == c.params["entry"] })
}

func (ws *workspace) timer(userID int64) *timeEntry {
	return find(ws.timeEntries, func(e *timeEntry) bool { return e.user.ID == userID && e.running() })
}

func (ws *workspace) timeOn(t *task) []*timeEntry {
	return where(ws.timeEntries, func(e *timeEntry) bool { return e.task == t && !e.running() })
}

func totalTime(entries []*timeEntry) (total int64) {
	for _, e := range entries {
		total += e.duration()
	}
	return total
}

func (c *call) saveEntry(e *timeEntry) {
	e.ws.timeEntries = with(e.ws.timeEntries, e)
	c.recount(e.task)
}

func (c *call) removeEntry(e *timeEntry) {
	e.ws.timeEntries = without(e.ws.timeEntries, e)
	c.recount(e.task)
}

// recount brings the time spent on a task up to date, which moves its date_updated.
func (c *call) recount(t *task) {
	if t == nil {
		return
	}
	if spent := totalTime(t.list.ws.timeOn(t)); spent != t.spent {
		c.edit(t, func(t *task) { t.spent = spent })
	}
}

// getTimeEntries is not paged. By default it has only the caller's last 30 days, and no running timer.
func getTimeEntries(c *call) any {
	ws := c.workspace()
	scopes := without(each.Of([]string{"space_id", "folder_id", "list_id", "task_id"}, c.query.Get), "")
	if len(scopes) > 1 {
		fail(http.StatusBadRequest, "TIMEENTRY_065", "Only one location filter may be given")
	}
	if id := c.query.Get("task_id"); id != "" {
		scopes[0] = c.taskByID(id).id
	}
	from, to := c.number("start_date", int64(c.now)-(30*day).Milliseconds()), c.number("end_date", int64(c.now))
	people := strings.Split(cmp.Or(c.query.Get("assignee"), itoa(c.user.ID)), ",")
	if len(people) > 1 && c.token == OAuthToken {
		fail(http.StatusForbidden, "TIMEENTRY_059", "You do not have access to these time entries")
	}
	entries := where(ws.timeEntries, func(e *timeEntry) bool {
		return !e.running() && int64(e.start) >= from && int64(e.start) <= to && slices.Contains(people, itoa(e.user.ID)) &&
			(len(scopes) == 0 || e.task != nil && (e.task.id == scopes[0] || e.task.list.within(scopes[0]))) &&
			(!c.query.Has("is_billable") || e.billable == c.flag("is_billable"))
	})
	return keyed("data", each.Of(entries, c.timeEntryReply))
}

func getTimeEntry(c *call) any {
	if e := c.timeEntry(); e != nil {
		return keyed("data", c.timeEntryReply(e))
	}
	return keyed[any]("data", nil)
}

func getRunningTimer(c *call) any {
	if e := c.workspace().timer(c.number("assignee", c.user.ID)); e != nil {
		return keyed("data", c.timeEntryReply(e))
	}
	return keyed("data", done{})
}

type timeEntryBody struct {
	Description      optional[string]
	Billable         optional[bool]
	Start, Stop, End millis
	Duration         integer
	Assignee         integer
	TaskID           string `json:"tid"`
	Tags             []tag
	TagAction        string `json:"tag_action"`
}

func (c *call) changeTimeEntry(e *timeEntry, body timeEntryBody) {
	if body.TaskID != "" {
		e.task = c.taskByID(body.TaskID)
	}
	body.Description.apply(&e.description)
	body.Billable.apply(&e.billable)
	c.retag(e, body.TagAction, body.Tags)
	e.at = c.now
}

func (c *call) retag(e *timeEntry, action string, tags []tag) {
	demand(slices.Contains([]string{"", "add", "remove", "replace"}, action), "tag_action must be add, remove or replace")
	if action == "replace" {
		e.tags = nil
	}
	for _, t := range tags {
		if action == "remove" {
			e.tags = without(e.tags, findTag(e.tags, t.Name))
		} else {
			e.tags = with(e.tags, c.ensureTag(&e.ws.timeTags, t))
		}
	}
}

func (e *timeEntry) setSpan(start, end millis, duration integer) {
	end = cmp.Or(end, start+millis(duration))
	demand(start > 0 && end > start, "A time entry needs a start, and a later end or a duration")
	e.start, e.end = start, end
}

func createTimeEntry(c *call) any {
	ws, body := c.workspace(), decode[timeEntryBody](c)
	e := c.newTimeEntry(ws, cmp.Or(ws.person(body.Assignee), c.user))
	e.setSpan(body.Start, cmp.Or(body.Stop, body.End), body.Duration)
	c.changeTimeEntry(e, body)
	c.saveEntry(e)
	r := c.timeEntryReply(e)
	r.Start, r.Duration, r.At = int64(e.start), e.duration(), int64(e.at)
	return keyed("data", r)
}

// updateTimeEntry reads end, and ignores the stop that a create takes.
func updateTimeEntry(c *call) any {
	e, body := found(c.timeEntry(), "Time entry"), decode[timeEntryBody](c)
	old, draft := *e, *e
	if body.Start != 0 || body.End != 0 || body.Duration != 0 {
		draft.setSpan(cmp.Or(body.Start, e.start), body.End, cmp.Or(body.Duration, integer(e.duration())))
	}
	c.changeTimeEntry(&draft, body)
	*e = draft
	for _, change := range []timeChange{
		{Field: "description", Before: old.description, After: e.description},
		{Field: "start", Before: itoa(old.start), After: itoa(e.start)},
		{Field: "duration", Before: itoa(old.duration()), After: itoa(e.duration())},
	} {
		if change.Before != change.After {
			change.ID, change.Date, change.User = c.newID(), c.now, c.user
			e.changes = append(e.changes, change)
		}
	}
	c.saveEntry(e)
	c.recount(old.task)
	return keyed("data", []timeEntryReply{c.timeEntryReply(e)})
}

func deleteTimeEntry(c *call) any {
	e := found(c.timeEntry(), "Time entry")
	c.removeEntry(e)
	return keyed("data", []timeEntryReply{c.timerReply(e)})
}

func (c *call) stop(e *timeEntry) {
	e.end, e.at = c.now, c.now
	c.saveEntry(e)
}

func startTimer(c *call) any {
	e := c.newTimeEntry(c.workspace(), c.user)
	c.changeTimeEntry(e, decode[timeEntryBody](c))
	if running := e.ws.timer(c.user.ID); running != nil {
		c.stop(running)
	}
	e.start = c.now
	c.saveEntry(e)
	return keyed("data", c.timerReply(e))
}

func stopTimer(c *call) any {
	e := c.workspace().timer(c.user.ID)
	demand(e != nil, "No timer is running")
	c.stop(e)
	return keyed("data", c.timerReply(e))
}

func tagTimeEntries(c *call) any {
	ws, action := c.workspace(), "add"
	if c.method == http.MethodDelete {
		action = "remove"
	}
	body := decode[struct {
		IDs  []string `json:"time_entry_ids"`
		Tags []tag
	}](c)
	demand(len(body.IDs) > 0 && len(body.Tags) > 0, "time_entry_ids and tags are required")
	for _, e := range each.Of(body.IDs, func(id string) *timeEntry {
		return found(find(ws.timeEntries, func(e *timeEntry) bool { return e.id == id }), "Time entry")
	}) {
		c.retag(e, action, body.Tags)
	}
	return done{}
}

func renameTimeTag(c *call) any {
	body := decode[struct {
		tag
		NewName string `json:"new_name"`
	}](c)
	t := found(findTag(c.workspace().timeTags, body.Name), "Tag")
	demand(body.NewName != "" && body.Foreground != "" && body.Background != "", "new_name, tag_bg and tag_fg are required")
	t.Name, t.Foreground, t.Background = strings.ToLower(body.NewName), body.Foreground, body.Background
	return done{}
}
