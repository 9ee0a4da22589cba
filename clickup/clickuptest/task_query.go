package clickuptest

import (
	"cmp"
	"iter"
	"maps"
	"net/http"
	"slices"
	"strings"
)

const tasksPerPage = 100

// taskFilter is a set of conditions that must all hold.
type taskFilter []func(*task) bool

func (f *taskFilter) add(condition func(*task) bool) { *f = append(*f, condition) }

func (f taskFilter) matches(t *task) bool {
	for _, condition := range f {
		if !condition(t) {
			return false
		}
	}
	return true
}

// anyOf adds an array filter. A value that nothing has is no error: it matches nothing.
func (f *taskFilter) anyOf(c *call, name, code string, has func(t *task, value string) bool) {
	if len(c.query[name]) == 1 {
		fail(http.StatusBadRequest, code, name+" must be an array")
	}
	if values := slices.Concat(c.query[name+"[]"], c.query[name]); len(values) > 0 {
		f.add(func(t *task) bool { return slices.ContainsFunc(values, func(v string) bool { return has(t, v) }) })
	}
}

// between adds the _gt and _lt filters of a date.
func (f *taskFilter) between(c *call, name string, date func(*task) millis) {
	after, before := millis(c.number(name+"_gt", 0)), millis(c.number(name+"_lt", int64(endOfTime)))
	if name == "date_updated" && after > 0 {
		after-- // ClickUp returns rows that are not newer
	}
	if c.query.Has(name+"_gt") || c.query.Has(name+"_lt") {
		f.add(func(t *task) bool { return date(t) != 0 && date(t) > after && date(t) < before })
	}
}

func hasUser(users []*user, id string) bool {
	return slices.ContainsFunc(users, func(u *user) bool { return u.ID == atoi(id) })
}

// queryFilter reads the filters that lists and workspaces share. There is no text search.
func (c *call) queryFilter(subtasks bool) taskFilter {
	var f taskFilter
	closed, archived := c.flag("include_closed"), c.flag("archived")
	f.add(func(t *task) bool {
		return t.archived == archived && (subtasks || t.parent == nil) && (closed || t.status.Type != "closed")
	})
	f.anyOf(c, "statuses", "PUBAPITASK_014", func(t *task, name string) bool { return strings.EqualFold(t.status.Name, name) })
	f.anyOf(c, "assignees", "PUBAPITASK_017", func(t *task, id string) bool { return hasUser(t.assignees, id) })
	f.anyOf(c, "watchers", "", func(t *task, id string) bool { return hasUser(t.watchers, id) })
	f.anyOf(c, "custom_items", "PUBAPITASK_008", func(t *task, id string) bool { return itoa(t.typeID) == id })
	f.anyOf(c, "tags", "", func(t *task, name string) bool { return findTag(t.tags, name) != nil })
	f.between(c, "due_date", func(t *task) millis { return t.due })
	f.between(c, "date_created", func(t *task) millis { return t.created })
	f.between(c, "date_updated", func(t *task) millis { return t.updated })
	f.between(c, "date_done", func(t *task) millis { return t.done })
	for _, condition := range c.fieldConditions() {
		f.add(condition.matches)
	}
	return f
}

type taskPage struct {
	Tasks    []taskReply `json:"tasks"`
	LastPage *bool       `json:"last_page,omitempty"`
}

func getListTasks(c *call) any {
	l, f, others := c.list(), c.queryFilter(c.flag("subtasks")), c.flag("include_timl")
	f.add(func(t *task) bool { return t.list == l || others && slices.Contains(t.alsoIn, l) })
	return c.taskPage(l.ws, l.tasks, f)
}

func getWorkspaceTasks(c *call) any {
	ws, f := c.workspace(), c.queryFilter(c.flag("subtasks") || c.query.Has("parent"))
	f.add(func(t *task) bool { return !t.list.anyAbove(func(p *place) bool { return p.archived }) })
	for _, name := range []string{"space_ids", "project_ids", "list_ids"} {
		f.anyOf(c, name, "", func(t *task, id string) bool { return t.list.within(id) })
	}
	if parent := c.query.Get("parent"); parent != "" {
		demand(c.tasks[parent] != nil, "Task ID invalid") // as is any custom id
		f.add(func(t *task) bool { return t.parent != nil && t.parent.id == parent })
	}
	candidates := ws.tasks
	if c.query.Get("order_by") == "updated" {
		candidates = c.updatedInRange(ws)
	}
	page := c.taskPage(ws, candidates, f)
	page.LastPage = nil // neither the reference nor the recording has it
	return page
}

// updatedInRange returns the tasks that the date_updated filters may match, the least recently updated first.
// A walk by timestamp sends new filters with every request, so the tasks are sorted once for all of them.
func (c *call) updatedInRange(ws *workspace) []*task {
	cutoff := c.cutoff(c.lag.Lists)
	if key := ws.id + " " + itoa(c.revision) + " " + itoa(cutoff); c.byUpdate.key != key {
		var shown []*task
		for _, t := range ws.tasks {
			if t = asOf(t, cutoff); t != nil {
				shown = append(shown, t)
			}
		}
		slices.SortStableFunc(shown, func(a, b *task) int { return cmp.Compare(a.updated, b.updated) })
		c.byUpdate = sortedTasks{key, shown}
	}
	firstAt := func(updated int64) int {
		i, _ := slices.BinarySearchFunc(c.byUpdate.tasks, millis(updated), func(t *task, at millis) int { return cmp.Compare(t.updated, at) })
		return i
	}
	from, to := firstAt(c.number("date_updated_gt", 0)), firstAt(c.number("date_updated_lt", int64(endOfTime)))
	return c.byUpdate.tasks[from:max(from, to)]
}

// taskPage returns the page asked for, out of candidates that are oldest first.
func (c *call) taskPage(ws *workspace, candidates []*task, f taskFilter) taskPage {
	number := c.number("page", 0)
	demand(number >= 0 && number < 1<<24, "Page invalid")
	me, cutoff, oldestFirst := ws.member(c.user.ID), c.cutoff(c.lag.Lists), c.flag("reverse")
	matching := func(yield func(*task) bool) {
		order := slices.Backward(candidates)
		if oldestFirst {
			order = slices.All(candidates)
		}
		for _, t := range order {
			t = asOf(t, cutoff)
			if t != nil && f.matches(t) && !t.gone() && me.sees(t.id, &t.list.place) && !yield(t) {
				return
			}
		}
	}

	size := tasksPerPage
	if c.off[FullPages] {
		size--
	}
	page, skip := taskPage{Tasks: []taskReply{}, LastPage: new(true)}, number*int64(size)
	for t := range c.ordered(matching) {
		if skip--; skip >= 0 {
			continue
		}
		if len(page.Tasks) == size {
			*page.LastPage = false
			break
		}
		page.Tasks = append(page.Tasks, c.taskRow(t))
	}
	return page
}

// sortedTasks remembers the last sorted listing, so that walking its pages sorts once.
type sortedTasks struct {
	key   string
	tasks []*task
}

// ordered applies order_by: latest first, or earliest first with reverse.
func (c *call) ordered(tasks iter.Seq[*task]) iter.Seq[*task] {
	var date func(*task) millis
	switch c.query.Get("order_by") {
	case "", "created", "id":
		if c.number("page", 0) < 10 { // in order already, and too near the start to be worth remembering
			return tasks
		}
		date = func(t *task) millis { return t.created }
	case "updated":
		if c.params["team"] != "" && c.number("page", 0) < 10 { // updatedInRange has put them in order
			return tasks
		}
		date = func(t *task) millis { return t.updated }
	case "due_date":
		date = func(t *task) millis { return t.due }
	default:
		fail(http.StatusInternalServerError, "ITEMV2_003", "Internal server error")
	}
	query := maps.Clone(c.query)
	query.Del("page")
	key := strings.Join([]string{c.path, query.Encode(), c.token, itoa(c.revision), itoa(c.cutoff(c.lag.Lists))}, " ")
	if c.sorted.key != key {
		direction := -1
		if c.flag("reverse") {
			direction = 1
		}
		c.sorted = sortedTasks{key, slices.SortedStableFunc(tasks, func(a, b *task) int { return direction * cmp.Compare(date(a), date(b)) })}
	}
	return slices.Values(c.sorted.tasks)
}
