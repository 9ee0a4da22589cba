package clickuptest

import "slices"

func relationRoutes() routes {
	return routes{
		"POST /v2/task/{task}/dependency":     createDependency,
		"DELETE /v2/task/{task}/dependency":   deleteDependency,
		"POST /v2/task/{task}/link/{other}":   createLink,
		"DELETE /v2/task/{task}/link/{other}": deleteLink,
	}
}

// dependency says that TaskID waits on DependsOn. The same row appears on both tasks.
type dependency struct {
	TaskID    string     `json:"task_id"`
	DependsOn string     `json:"depends_on"`
	Type      int        `json:"type"`
	ChainID   nullString `json:"chain_id"`
	origin
}

// link also appears unchanged on both tasks.
type link struct {
	TaskID string `json:"task_id"`
	LinkID string `json:"link_id"`
	origin
}

type origin struct {
	Created     millis `json:"date_created"`
	UserID      int64  `json:"userid,string"`
	WorkspaceID string `json:"workspace_id"`
}

func (c *call) relate(a, b *task) origin {
	demand(a != b, "A task cannot be related to itself")
	if a.list.ws != b.list.ws {
		failUnauthorized()
	}
	return origin{c.now, c.user.ID, a.list.ws.id}
}

func (c *call) editBoth(a, b string, change func(*task)) {
	c.edit(c.tasks[a], change)
	c.edit(c.tasks[b], change)
}

func (t *task) dependencyOn(blocker *task) *dependency {
	return find(t.dependencies, func(d *dependency) bool { return d.TaskID == t.id && d.DependsOn == blocker.id })
}

func (c *call) newDependency(waiting, blocker *task) *dependency {
	return &dependency{TaskID: waiting.id, DependsOn: blocker.id, Type: 1, origin: c.relate(waiting, blocker)}
}

func (c *call) removeDependency(d *dependency) {
	c.editBoth(d.TaskID, d.DependsOn, func(t *task) { t.dependencies = without(t.dependencies, d) })
}

func createDependency(c *call) any {
	body := decode[struct {
		DependsOn    string `json:"depends_on"`
		DependencyOf string `json:"dependency_of"`
	}](c)
	waiting, blocker := c.task(), c.task()
	demand((body.DependsOn == "") != (body.DependencyOf == ""), "Give one of depends_on and dependency_of")
	if body.DependsOn != "" {
		blocker = c.taskByID(body.DependsOn)
	} else {
		waiting = c.taskByID(body.DependencyOf)
	}
	if d := c.newDependency(waiting, blocker); waiting.dependencyOn(blocker) == nil {
		c.editBoth(d.TaskID, d.DependsOn, func(t *task) { t.dependencies = with(t.dependencies, d) })
	}
	return done{}
}

// deleteDependency reads only the query, and answers 200 even if that names nothing.
func deleteDependency(c *call) any {
	t := c.task()
	var rows []*dependency
	if id := c.query.Get("depends_on"); id != "" {
		rows = append(rows, t.dependencyOn(c.taskByID(id)))
	}
	if id := c.query.Get("dependency_of"); id != "" {
		rows = append(rows, c.taskByID(id).dependencyOn(t))
	}
	for _, d := range without(rows, nil) {
		c.removeDependency(d)
	}
	return done{}
}

func (t *task) linkTo(other *task) *link {
	return find(t.links, func(l *link) bool { return slices.Contains(other.links, l) })
}

func (c *call) addLink(t, other *task) {
	if l := (&link{t.id, other.id, c.relate(t, other)}); t.linkTo(other) == nil {
		c.editBoth(l.TaskID, l.LinkID, func(t *task) { t.links = with(t.links, l) })
	}
}

func (c *call) removeLink(l *link) {
	c.editBoth(l.TaskID, l.LinkID, func(t *task) { t.links = without(t.links, l) })
}

func createLink(c *call) any {
	t := c.task()
	c.addLink(t, c.taskByID(c.params["other"]))
	return keyed("task", c.taskReply(t))
}

func deleteLink(c *call) any {
	t, other := c.task(), c.taskByID(c.params["other"])
	if l := t.linkTo(other); l != nil && t != other {
		c.removeLink(l)
	}
	return keyed("task", c.taskReply(t))
}
