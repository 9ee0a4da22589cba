package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// diff collects what an edit changes, in the words of the board's activity.
type diff []string

// value drops a new value that shows the same as the old one, and otherwise notes it.
func value[T any](d *diff, what string, next *clickup.Optional[T], old T, show func(T) string) {
	if next.IsZero() {
		return
	}
	if to, _ := next.Get(); show(to) == show(old) {
		*next = clickup.Optional[T]{}
	} else {
		*d = append(*d, fmt.Sprintf("%s: %.80s → %.80s", what, cmp.Or(show(old), "none"), cmp.Or(show(to), "none")))
	}
}

// members drops the additions to a set that it has, and the removals that it lacks, and notes the others.
func members[T any](d *diff, added, removed string, change *clickup.Change[T], has func(T) bool, show func(T) string) {
	change.Add = slices.DeleteFunc(slices.Clone(change.Add), has)
	change.Remove = slices.DeleteFunc(slices.Clone(change.Remove), func(item T) bool { return !has(item) })
	for _, item := range change.Add {
		*d = append(*d, added+": "+show(item))
	}
	for _, item := range change.Remove {
		*d = append(*d, removed+": "+show(item))
	}
	if change.IsZero() {
		*change = clickup.Change[T]{}
	}
}

func asIs(text string) string { return text }

// prune takes out of an edit what a task has already, and says what is left.
func (b *bulk) prune(ctx context.Context, t clickup.Task, edit *clickup.TaskEdit) []string {
	var d diff
	value(&d, "name", &edit.Name, t.Name, asIs)
	value(&d, "status", &edit.Status, t.Status.Name, strings.ToLower)
	value(&d, "priority", &edit.Priority, t.Priority, func(p clickup.Priority) string { return taskqueue.Priority(p).String() })
	value(&d, "type", &edit.TypeID, t.TypeID, func(id int64) string { return cmp.Or(b.Names.TaskTypeName(ctx, id), "Task") })
	value(&d, "estimate", &edit.TimeEstimate, t.TimeEstimate, func(d clickup.Duration) string { return taskqueue.FormatEstimate(time.Duration(d)) })
	value(&d, "points", &edit.Points, t.Points, func(points float64) string { return strconv.FormatFloat(points, 'f', -1, 64) })
	value(&d, "archived", &edit.Archived, t.Archived, strconv.FormatBool)
	b.pruneDate(ctx, &d, "due", &edit.DueDate, &edit.DueDateTime, t.DueDate)
	b.pruneDate(ctx, &d, "start", &edit.StartDate, &edit.StartDateTime, t.StartDate)

	if text, _ := edit.Markdown.Get(); edit.Append == "" && text == markdownOf(t) {
		edit.Markdown = clickup.Optional[string]{}
	}
	if edit.Append != "" || !edit.Markdown.IsZero() || !edit.Description.IsZero() {
		d = append(d, "description")
	}
	if edit.Parent == clickup.TaskID(t.Parent) {
		edit.Parent = clickup.TaskRef{}
	} else if edit.Parent != (clickup.TaskRef{}) {
		d = append(d, "parent: "+cmp.Or(t.Parent, "none")+" → "+edit.Parent.String())
	}
	if !edit.Watchers.IsZero() {
		d = append(d, "watchers")
	}

	assigned := func(id int64) bool {
		return slices.ContainsFunc(t.Assignees, func(u clickup.User) bool { return u.ID == id })
	}
	members(&d, "assigned", "unassigned", &edit.Assignees, assigned, func(id int64) string { return b.personName(ctx, t, id) })
	inGroups := func(id string) bool {
		return slices.ContainsFunc(t.GroupAssignees, func(g clickup.Group) bool { return g.ID == id })
	}
	members(&d, "group assigned", "group unassigned", &edit.GroupAssignees, inGroups, asIs)
	members(&d, "tag added", "tag removed", &edit.Tags, func(name string) bool { return hasTag(t, name) }, asIs)
	members(&d, "blocker added", "blocker removed", &edit.Blockers,
		func(blocker clickup.TaskRef) bool { return slices.Contains(t.WaitsOn(), blocker.String()) }, clickup.TaskRef.String)

	// ClickUp reshapes a field's value too much to compare it, so only clearing an empty one is dropped.
	edit.Fields = slices.DeleteFunc(slices.Clone(edit.Fields), func(field clickup.FieldEdit) bool {
		return field.Value == nil && !slices.ContainsFunc(t.CustomFields, func(f clickup.Field) bool { return f.ID == field.Field.ID && f.IsSet() })
	})
	for _, field := range edit.Fields {
		d = append(d, "field: "+cmp.Or(field.Field.Name, field.Field.ID))
	}
	return d
}

// pruneDate compares dates as they show. ClickUp keeps one without a time as 04:00 in its user's zone.
func (b *bulk) pruneDate(ctx context.Context, d *diff, what string, next *clickup.Optional[clickup.Time], timed *bool, old clickup.Time) {
	if next.IsZero() {
		return
	}
	zone, err := b.Names.UserZone(ctx)
	if err != nil {
		zone = b.Names.Zone(ctx)
	}
	show := func(at clickup.Time, timed bool) string {
		switch {
		case at.IsZero():
			return ""
		case timed:
			return at.In(b.Names.Zone(ctx)).Format(time.RFC3339)
		}
		return at.In(zone).Format(time.DateOnly)
	}
	at, _ := next.Get()
	shown := clickup.Set(show(at, *timed))
	if value(d, what, &shown, show(old, old.In(zone).Format(time.TimeOnly) != "04:00:00"), asIs); shown.IsZero() {
		*next, *timed = clickup.Optional[clickup.Time]{}, false
	}
}

// personName is the id if the name cannot be read.
func (b *bulk) personName(ctx context.Context, t clickup.Task, id int64) string {
	people, _ := b.Names.Members(ctx)
	for _, person := range slices.Concat(t.Assignees, people) {
		if person.ID == id {
			return person.DisplayName()
		}
	}
	return strconv.FormatInt(id, 10)
}

// requestsOf counts what [clickup.TaskService.Edit] sends. It reads a task before it appends, and after any request but the update itself.
func requestsOf(edit clickup.TaskEdit) int {
	count := len(edit.Tags.Add) + len(edit.Tags.Remove) + len(edit.Blockers.Add) + len(edit.Blockers.Remove) + len(edit.Fields)
	switch {
	case edit.Append != "" && edit.Markdown.IsZero():
		return count + 3
	case count > 0:
		count++
	}
	if !reflect.ValueOf(edit.TaskUpdate).IsZero() {
		count++
	}
	return count
}
