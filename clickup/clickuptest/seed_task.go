package clickuptest

import (
	"cmp"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
)

// Task is a task as [Server.AddTask] takes it and [Server.Task] reports it. Only Name is required.
type Task struct {
	ID, ListID string    // reported only
	Updated    time.Time // by default Created; it may be in the future, as some of ClickUp's are
	Comments   []string  // their text, oldest first

	CustomID    string // by default the next of the space's, if it has them
	Name        string
	Description string // markdown
	Status      string // by default the list's first
	Priority    int    // 1 (urgent) to 4 (low); 0 for none
	TypeID      int64
	Creator     int64 // by default the workspace's owner
	Assignees   []int64
	Groups      []string // the names of the user groups that it is assigned to
	Tags        []string
	Parent      string
	DependsOn   []string
	Archived    bool
	Estimate    time.Duration
	Points      float64

	Created, Start, Due time.Time // kept exactly; Created is by default now

	// Fields holds custom values by field name. Options go by name both ways: a string for a
	// dropdown, a []string for labels. Other values are given as the API takes them, and reported as
	// it returns them, so a number comes back as a string.
	Fields map[string]any
}

// AddTask adds a task to a list and returns its id.
func (s *Server) AddTask(listID string, t Task) string { return s.AddTasks(listID, t)[0] }

// AddTasks adds tasks to a list, in order, and returns their ids. It is quick for many thousands.
func (s *Server) AddTasks(listID string, tasks ...Task) (ids []string) {
	s.seed(listID, func(c *call, _ *place) {
		l := c.listByID(listID)
		ids = each.Of(tasks, func(spec Task) string { return c.seedTask(l, spec).id })
	})
	return ids
}

func (c *call) seedTask(l *list, spec Task) *task {
	t := c.draftTask(l, spec.Name)
	t.created = cmp.Or(toMillis(spec.Created), c.now)
	t.updated, t.start, t.due = cmp.Or(toMillis(spec.Updated), t.created), toMillis(spec.Start), toMillis(spec.Due)
	t.customID, t.archived, t.typeID = spec.CustomID, spec.Archived, integer(spec.TypeID)
	t.priority, t.estimate = integer(spec.Priority), integer(spec.Estimate.Milliseconds())
	demandPriority(t.priority)
	t.creator, t.assignees = cmp.Or(l.ws.person(integer(spec.Creator)), c.user), l.ws.people(integers(spec.Assignees))
	for _, name := range spec.Groups {
		t.groups = with(t.groups, found(find(l.ws.groups, func(g *group) bool { return g.Name == name }), "Group "+name))
	}
	t.points = orNil(spec.Points)
	t.describe(&spec.Description, nil)
	if spec.Status != "" {
		demand(l.status(spec.Status) != nil, "list %q has no status %q", l.name, spec.Status)
		t.setStatus(l.status(spec.Status), t.created)
	}
	if spec.Parent != "" {
		t.parent = c.nativeTask(spec.Parent)
		demand(t.parent.list == l, "parent %s is in another list", spec.Parent)
	}
	for name, value := range spec.Fields {
		c.seedValue(t, name, value)
	}
	blockers := each.Of(spec.DependsOn, c.nativeTask)
	c.addTags(t, spec.Tags...)

	c.saveTask(t)
	for _, blocker := range blockers {
		d := c.newDependency(t, blocker)
		t.dependencies, blocker.dependencies = with(t.dependencies, d), with(blocker.dependencies, d)
	}
	for _, text := range spec.Comments {
		c.newComment(subject{t.id, t.id, &l.place}, commentBody{Text: text}).written = 0
	}
	return t
}

// Task returns the present state of a task, whatever the lag, or false if it is unknown or deleted.
func (s *Server) Task(id string) (Task, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	t := s.tasks[id]
	if t == nil || t.gone() {
		return Task{}, false
	}
	out := Task{
		ID: t.id, ListID: t.list.id, CustomID: t.customID, Name: t.name, Description: t.markdown, Status: t.status.Name,
		Priority: int(t.priority), TypeID: int64(t.typeID), Creator: t.creator.ID, Archived: t.archived,
		Assignees: each.Of(t.assignees, userID), Estimate: time.Duration(t.estimate) * time.Millisecond,
		Created: t.created.time(), Updated: t.updated.time(), Start: t.start.time(), Due: t.due.time(),
		Tags:      each.Of(where(t.tags, (*tag).exists), func(t *tag) string { return t.Name }),
		Comments:  each.Of((&call{Server: s, direct: true}).thread(id), func(cm *comment) string { return cm.Text }),
		DependsOn: without(each.Of(t.dependencies, func(d *dependency) string { return d.DependsOn }), id),
		Fields:    map[string]any{},
	}
	for _, g := range t.groups {
		out.Groups = append(out.Groups, g.Name)
	}
	if t.points != nil {
		out.Points = *t.points
	}
	if t.parent != nil {
		out.Parent = t.parent.id
	}
	for _, f := range t.fields() {
		switch value := t.values[f].(type) {
		case nil:
		case int:
			out.Fields[f.Name] = f.Config.Options[value].Name
		case []string:
			out.Fields[f.Name] = each.Of(value, func(id string) string {
				return find(f.Config.Options, func(o *fieldOption) bool { return o.ID == id }).Label
			})
		default:
			out.Fields[f.Name] = parse[any](marshal(value))
		}
	}
	return out, true
}
