package clickuptest

import (
	"cmp"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
)

func taskRoutes() routes {
	return routes{
		"GET /v2/list/{list}/task":  getListTasks,
		"GET /v2/team/{team}/task":  getWorkspaceTasks,
		"POST /v2/list/{list}/task": createTask,
		"GET /v2/task/{task}":       getTask,
		"PUT /v2/task/{task}":       updateTask,
		"DELETE /v2/task/{task}":    deleteTask,

		"PUT /v3/workspaces/{team}/tasks/{task}/time_estimates_by_user":   setEstimates,
		"PATCH /v3/workspaces/{team}/tasks/{task}/time_estimates_by_user": setEstimates,
	}
}

type task struct {
	history[task]
	id, customID string
	serial       int64
	creator      *user
	list         *list
	alsoIn       []*list
	parent       *task
	children     []*task // past ones too; see subtasks

	name              string
	markdown, plain   string
	described         bool // until then, the description is null rather than ""
	status            *status
	stays             []stay
	priority, typeID  integer
	estimate          integer
	estimates         map[string]integer // by user id or "unassigned"
	points            *float64
	spent             int64
	archived, deleted bool
	recurrence        *Recurrence

	created, updated, closed, done, start, due millis

	assignees, watchers []*user
	groups              []*group
	tags                []*tag
	values              map[*field]any
	dependencies        []*dependency
	links               []*link
	checklists          []*checklist
	attachments         []*attachment
}

func (t *task) gone() bool { return t.deleted || t.list.gone() }

func (t *task) subtasks() []*task {
	return where(t.children, func(sub *task) bool { return sub.parent.id == t.id && !sub.deleted })
}

// family returns t and everything below it.
func (t *task) family() []*task {
	all := []*task{t}
	for _, sub := range t.subtasks() {
		all = append(all, sub.family()...)
	}
	return all
}

func byCreation(a, b *task) int {
	return cmp.Or(cmp.Compare(a.created, b.created), cmp.Compare(a.serial, b.serial))
}

// insertTask keeps tasks oldest first, so that the default order needs no sorting.
func insertTask(tasks []*task, t *task) []*task {
	at, present := slices.BinarySearchFunc(tasks, t, byCreation)
	if present {
		return tasks
	}
	return slices.Insert(tasks, at, t)
}

// draftTask returns a task that does not exist until it is passed to saveTask.
func (c *call) draftTask(l *list, name string) *task {
	demandName("Task", name)
	return &task{list: l, name: name, creator: c.user, watchers: []*user{c.user}, created: c.now, updated: c.now}
}

func (c *call) saveTask(t *task) *task {
	ws := t.list.ws
	t.serial = c.next("task")
	t.id = "86a" + fmt.Sprintf("%06s", strconv.FormatInt(t.serial, 36))
	if t.status == nil {
		t.setStatus(t.list.statuses()[0], t.created)
	}
	if prefix := t.list.folder.space.idPrefix; prefix != "" && t.customID == "" {
		t.customID = prefix + "-" + itoa(c.next(prefix))
	}
	if t.customID != "" {
		ws.customIDs[t.customID] = t
	}
	if t.parent != nil {
		t.parent.children = with(t.parent.children, t)
	}
	c.tasks[t.id] = t
	ws.tasks, t.list.tasks = insertTask(ws.tasks, t), insertTask(t.list.tasks, t)
	c.announceNewTask(t)
	return t
}

func (c *call) taskLag() time.Duration { return max(c.lag.Lists, c.lag.Tasks) }

// edit changes a task. date_updated always rises, even on a clock that stands still.
func (c *call) edit(t *task, change func(*task)) {
	c.editQuietly(t, func(t *task) {
		change(t)
		t.updated = max(c.now, t.updated+1)
	})
}

// editQuietly changes a task, but not its date_updated.
func (c *call) editQuietly(t *task, change func(*task)) {
	before := *t
	revise(c, t, c.taskLag(), change)
	c.announceEdit(&before, t)
}

// editTagsOrFields is for the changes on whose effect on date_updated ClickUp's users disagree.
func (c *call) editTagsOrFields(t *task, change func(*task)) {
	if c.off[TagsAndFieldsUpdateTasks] {
		c.editQuietly(t, change)
	} else {
		c.edit(t, change)
	}
}

func (c *call) task() *task { return c.taskByID(c.params["task"]) }

// taskByID finds any task that a request names. custom_task_ids covers all of them.
func (c *call) taskByID(id string) *task { return c.live(c.taskOrTombstone(id)) }

// nativeTask is for the places that take no custom id.
func (c *call) nativeTask(id string) *task { return c.live(c.visible(c.tasks[id])) }

func (c *call) taskOrTombstone(id string) *task {
	if !c.flag("custom_task_ids") || c.v3() {
		return c.visible(c.tasks[id])
	}
	if c.query.Get("team_id") == "" {
		fail(http.StatusUnauthorized, "OAUTH_018", "Team id required with custom task ids")
	}
	return c.visible(c.workspaceByID(c.query.Get("team_id")).customIDs[id])
}

func (c *call) visible(t *task) *task {
	if t == nil || !c.belongsTo(t.list.ws) || c.params["team"] != "" && c.workspace() != t.list.ws {
		failUnauthorized()
	}
	if !t.list.ws.member(c.user.ID).sees(t.id, &t.list.place) {
		fail(http.StatusUnauthorized, "ACCESS_083", "You do not have access to this task")
	}
	return t
}

func (c *call) live(t *task) *task {
	if t.gone() {
		fail(http.StatusNotFound, "ITEM_013", "Task not found, deleted")
	}
	return t
}

func getTask(c *call) any {
	t := c.taskOrTombstone(c.params["task"])
	for cutoff := c.cutoff(c.lag.Tasks); t.written > cutoff && t.prev != nil; {
		t = t.prev
	}
	r := c.taskDetail(c.live(t))
	if c.flag("include_subtasks") {
		r.Subtasks = each.Of(t.family()[1:], c.subtaskReply)
	}
	return r
}

func deleteTask(c *call) any {
	c.trash(c.task())
	return noContent()
}

func (c *call) trash(root *task) {
	for _, t := range root.family() {
		for _, d := range t.dependencies {
			c.removeDependency(d)
		}
		for _, l := range t.links {
			c.removeLink(l)
		}
		c.edit(t, func(t *task) { t.deleted = true })
	}
}
