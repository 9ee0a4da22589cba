package clickupbatch

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// route is how a task gets to the list that a batch moves it to. Its zero value leaves it where it is.
type route struct {
	moves    bool   // it gets a new home
	follows  string // the ancestor with which it gets one
	joins    bool   // it is added to the list, and keeps its home
	leaves   []clickup.Container
	statuses []clickup.StatusMapping
	changes  []string
}

func (r route) rehomes() bool { return r.moves || r.follows != "" }

// requests counts two for joining or leaving a list, since the client reads the task to check each.
func (r route) requests() int {
	count := 2 * len(r.leaves)
	if r.joins {
		count += 2
	}
	if r.moves {
		count++
	}
	return count
}

func containerName(c clickup.Container) string { return c.Name }

// routeOf plans a task's move. members has the tasks that are left to change, by id.
func (b *bulk) routeOf(ctx context.Context, task clickup.Task, members map[string]clickup.Task) (r route, err error) {
	if b.MoveTo == "" {
		return r, nil
	}
	if r.leaves, err = b.listsToLeave(ctx, task); err != nil {
		return r, err
	}
	isThere := task.List.ID == b.MoveTo || slices.ContainsFunc(task.Locations, func(c clickup.Container) bool { return c.ID == b.MoveTo })
	root, withRoot := members[cmp.Or(task.TopLevelParent, task.Parent)]
	switch homeIsLeft := slices.Contains(b.selection.Searched, task.List.ID); {
	case len(r.leaves) > 0 && !homeIsLeft:
		r.joins = !isThere
		r.changes = []string{"moved: " + strings.Join(each.Of(r.leaves, containerName), ", ") + " → " + b.destination.Name + " (its home stays " + task.List.Name + ")"}
	case task.List.ID == b.MoveTo:
		r.leaves = nil
	case task.Parent != "" && withRoot:
		if rootRoute, err := b.routeOf(ctx, root, nil); err != nil || !rootRoute.moves {
			return route{}, nil //nolint:nilerr // The ancestor's own row reports it.
		}
		r.follows, r.changes = root.ID, []string{"moved: with " + keyOf(root)}
	case task.Parent != "" && b.Where != nil:
		return r, taskqueue.Invalidf("a subtask lives in its parent's list, and where does not match its parent: give where subtasks: false, or move the parent")
	case task.Parent != "":
		return r, taskqueue.Invalidf("a subtask lives in its parent's list: move the parent, and it goes along")
	case isThere && !homeIsLeft && b.destinationIsSprint(): // it was rolled over before
	default:
		r.moves, r.changes = true, []string{"moved: " + task.List.Name + " → " + b.destination.Name}
		r.changes = append(r.changes, b.hiddenFields(ctx, task)...)
	}
	return r, nil
}

// listsToLeave returns the lists that a task was added to, and that the move takes it out of.
func (b *bulk) listsToLeave(ctx context.Context, task clickup.Task) (leaves []clickup.Container, _ error) {
	others := slices.DeleteFunc(slices.Clone(task.Locations), func(c clickup.Container) bool { return c.ID == b.MoveTo || c.ID == task.List.ID })
	for _, list := range others {
		if slices.Contains(b.selection.Searched, list.ID) {
			leaves = append(leaves, list)
		}
	}
	if leaves != nil || slices.Contains(b.selection.Searched, task.List.ID) || !b.destinationIsSprint() {
		return leaves, nil
	}
	for _, list := range others {
		detail, err := b.Names.ListDetail(ctx, list.ID)
		if err != nil && !isAny(err, clickup.ErrNotFound, clickup.ErrForbidden) {
			return nil, err
		}
		together := detail.Folder.ID == b.destination.Folder.ID || detail.Folder.Hidden && b.destination.Folder.Hidden && detail.Space.ID == b.destination.Space.ID
		if err == nil && together && isSprint(detail) {
			leaves = append(leaves, list)
		}
	}
	if len(leaves) > 1 {
		return nil, taskqueue.Invalidf("it is in several sprints (%s): choose the tasks by the one to leave, or take it out of the others",
			strings.Join(each.Of(leaves, containerName), ", "))
	}
	return leaves, nil
}

func (b *bulk) destinationIsSprint() bool { return isSprint(b.destination) }

// isSprint goes by a list's name and its folder's, or else by its having dates.
func isSprint(list clickup.List) bool {
	named := sprint.Phrase{}.Candidates([]sprint.List{{Name: list.Name, Parents: []string{list.Folder.Name}}})
	return len(named) > 0 || !list.StartDate.IsZero() && !list.DueDate.IsZero()
}

// hiddenFields says which of a task's custom fields its new home will not show.
func (b *bulk) hiddenFields(ctx context.Context, task clickup.Task) []string {
	if b.MoveFields || !slices.ContainsFunc(task.CustomFields, clickup.Field.IsSet) {
		return nil
	}
	there, err := b.Names.Fields(ctx, b.MoveTo)
	if err != nil {
		return []string{"custom fields that the new list lacks: hidden"}
	}
	hidden := each.Of(task.FieldsHiddenAmong(there), func(f clickup.Field) string { return f.Name })
	if len(hidden) == 0 {
		return nil
	}
	what := "fields hidden"
	if b.MoveFieldsOption != "" {
		what += " without " + b.MoveFieldsOption
	}
	return []string{what + ": " + strings.Join(hidden, ", ")}
}

// mapStatus has the move itself give a task its new status, if its new home lacks the old one.
func (b *bulk) mapStatus(t *target) error {
	index := func(name string) int {
		return slices.IndexFunc(b.destination.Statuses, func(s clickup.Status) bool { return strings.EqualFold(s.Name, name) })
	}
	if !t.route.moves || len(b.destination.Statuses) == 0 || index(t.Status.Name) >= 0 {
		return nil
	}
	wanted, _ := t.edit.Status.Get()
	if index(wanted) < 0 {
		return taskqueue.Invalidf("%s has no status %q, so give one of its own: %s", b.destination.Name, t.Status.Name,
			strings.Join(each.Of(b.destination.Statuses, func(s clickup.Status) string { return s.Name }), ", "))
	}
	t.route.statuses = []clickup.StatusMapping{{From: t.Status.ID, To: b.destination.Statuses[index(wanted)].ID}}
	t.edit.Status = clickup.Optional[string]{}
	return nil
}

// move sends a task's route, and reports whether any of it was done. It joins before it leaves, so that no failure drops the task.
func (b *bulk) move(ctx context.Context, t *target) (some bool, err error) {
	switch {
	case t.route.moves:
		err = b.Client.Tasks.Move(ctx, t.WorkspaceID, t.Ref(), b.MoveTo, clickup.TaskMove{Statuses: t.route.statuses, MoveCustomFields: b.MoveFields})
	case t.route.joins:
		err = b.Client.Lists.AddTask(ctx, b.MoveTo, t.Ref())
	}
	some = err == nil && (t.route.rehomes() || t.route.joins)
	for i := 0; err == nil && i < len(t.route.leaves); i++ {
		err = b.Client.Lists.RemoveTask(ctx, t.route.leaves[i].ID, t.Ref())
		some = some || err == nil
	}
	return some, err
}
