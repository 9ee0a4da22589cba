package clickuptest

import (
	"cmp"

	"github.com/clickcrew/clickcrew/internal/each"
)

func moveRoutes() routes {
	return routes{
		"POST /v2/list/{list}/task/{task}":                        addTaskToList,
		"DELETE /v2/list/{list}/task/{task}":                      removeTaskFromList,
		"POST /v2/task/{task}/merge":                              mergeTasks,
		"PUT /v3/workspaces/{team}/tasks/{task}/home_list/{list}": moveTask,
	}
}

// listAndTask returns the two that the path names. These routes take no custom ids.
func (c *call) listAndTask() (*list, *task) {
	t, l := c.nativeTask(c.params["task"]), c.list()
	if l.ws != t.list.ws {
		failUnauthorized()
	}
	return l, t
}

func addTaskToList(c *call) any {
	if l, t := c.listAndTask(); !c.off[MultipleLists] && l != t.list {
		c.edit(t, func(t *task) { t.alsoIn = with(t.alsoIn, l) })
		l.tasks = insertTask(l.tasks, t)
	}
	return done{}
}

func removeTaskFromList(c *call) any {
	l, t := c.listAndTask()
	demand(l != t.list, "A task cannot be removed from its home list")
	c.edit(t, func(t *task) { t.alsoIn = without(t.alsoIn, l) })
	return done{}
}

// rehome moves a task and its subtasks. Each takes the status mapped from its own, else the one of
// the same name, else the first.
func (c *call) rehome(root *task, to *list, mapped map[string]*status) {
	for _, t := range where(root.family(), func(t *task) bool { return t.list != to }) {
		c.edit(t, func(t *task) {
			t.list, t.alsoIn = to, without(t.alsoIn, to)
			t.setStatus(cmp.Or(mapped[t.status.ID], to.status(t.status.Name), to.statuses()[0]), c.now)
		})
		to.tasks = insertTask(to.tasks, t)
	}
}

func moveTask(c *call) any {
	to, t := c.listAndTask()
	demand(t.parent == nil, "A subtask moves only with its parent")
	body := decode[struct {
		MoveFields bool     `json:"move_custom_fields"`
		Fields     []string `json:"custom_fields_to_move"`
		Mappings   []struct {
			// The reference and the guide name these differently.
			FromID string `json:"source_status_id"`
			ToID   string `json:"destination_status_id"`
			From   string `json:"source_status"`
			To     string `json:"destination_status"`
		} `json:"status_mappings"`
	}](c)
	mapped := map[string]*status{}
	for _, m := range body.Mappings {
		destination := find(to.statuses(), func(s *status) bool { return s.ID == cmp.Or(m.ToID, m.To) })
		demand(destination != nil, "Destination status not found")
		mapped[cmp.Or(m.FromID, m.From)] = destination
	}
	demand(cmp.Or(mapped[t.status.ID], to.status(t.status.Name)) != nil,
		"Status %q is not in the new list; send status_mappings", t.status.Name)
	fields := each.Of(body.Fields, t.field)
	if body.MoveFields && len(fields) == 0 {
		fields = t.fields()
	}

	to.fields = with(to.fields, without(fields, to.allFields()...)...)
	c.rehome(t, to, mapped)
	return keyed("data", struct {
		TaskID string `json:"task_id"`
		ListID string `json:"new_list_id"`
	}{t.id, to.id})
}

func mergeTasks(c *call) any {
	target := c.nativeTask(c.params["task"])
	sources := each.Of(decode[struct {
		IDs []string `json:"source_task_ids"`
	}](c).IDs, c.nativeTask)
	demand(len(sources) > 0, "source_task_ids is required")
	for above := target; above != nil; above = above.parent {
		demand(len(without(sources, above)) == len(sources), "A task cannot be merged into itself or its subtask")
	}
	for _, source := range with(nil, sources...) {
		c.edit(target, func(t *task) {
			t.describe(new(joinBlocks(t.markdown, source.markdown)), nil)
			t.assignees, t.tags = with(t.assignees, source.assignees...), with(t.tags, source.tags...)
			t.attachments = with(t.attachments, source.attachments...)
		})
		for _, sub := range source.subtasks() {
			c.edit(sub, func(sub *task) { sub.parent = target })
			target.children = with(target.children, sub)
			c.rehome(sub, target.list, nil)
		}
		c.moveComments(source, target)
		c.trash(source)
	}
	return emptyBody()
}
