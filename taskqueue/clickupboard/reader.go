package clickupboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// reader turns ClickUp's tasks into taskqueue's for one call, and looks up each thing that this takes once.
type reader struct {
	*Board
	workspace clickup.Workspace
	ai        []int64
	flows     map[string]taskqueue.Workflow
	types     []taskqueue.TaskType
	ownZone   *time.Location
	// byIDs has writes recorded without the task's state. A board that was made only to write in ClickUp's
	// own terms may lack the claimers' settings, and so misjudge a status or an AI teammate.
	byIDs    bool
	blockers map[string]found // by name, as each task of a batch may get the same ones
}

func (b *Board) reader(ctx context.Context) (r *reader, err error) {
	r = &reader{Board: b, flows: map[string]taskqueue.Workflow{}, blockers: map[string]found{}}
	if r.workspace, err = b.resolver.WorkspaceDetail(ctx); err != nil {
		return nil, translate(err)
	}
	r.ai, err = b.aiTeammates(ctx)
	return r, err
}

// flow returns no states for a list that the token cannot read, though it can read a task of it.
func (r *reader) flow(ctx context.Context, listID string) (taskqueue.Workflow, error) {
	flow, known := r.flows[listID]
	if known {
		return flow, nil
	}
	list, err := r.resolver.ListDetail(ctx, listID)
	if err == nil {
		flow = r.workflow(list)
	} else if !unseen(err) {
		return flow, translate(err)
	}
	r.flows[listID] = flow
	return flow, nil
}

func (r *reader) state(ctx context.Context, listID string, status clickup.Status) (taskqueue.State, error) {
	flow, err := r.flow(ctx, listID)
	id := strings.ToLower(status.Name)
	if i := slices.IndexFunc(flow.States, func(s taskqueue.State) bool { return s.ID == id }); i >= 0 {
		return flow.States[i], nil
	}
	state := newState(status, guess(status))
	if state.Category == taskqueue.Todo && len(flow.States) > 0 {
		state.Category = taskqueue.Backlog // newer than the cache, and nothing is claimed on a guess
	}
	return state, err
}

// zone is the one in which ClickUp keeps this user's dates, whatever zone they are shown in.
func (r *reader) zone(ctx context.Context) (*time.Location, error) {
	if r.ownZone == nil {
		me, err := r.resolver.Me(ctx)
		if err != nil {
			return nil, translate(err)
		}
		if r.ownZone, err = time.LoadLocation(me.Timezone); err != nil || me.Timezone == "" {
			r.ownZone = r.resolver.Zone(ctx)
		}
	}
	return r.ownZone, nil
}

// due reads 04:00 as a date with no time, since ClickUp keeps it so and gives no other sign.
func (r *reader) due(ctx context.Context, at time.Time) (taskqueue.Due, error) {
	if at.IsZero() {
		return taskqueue.Due{}, nil
	}
	zone, err := r.zone(ctx)
	if err != nil {
		return taskqueue.Due{}, err
	}
	if year, month, day := at.In(zone).Date(); at.Equal(time.Date(year, month, day, 4, 0, 0, 0, zone)) {
		return taskqueue.Due{Time: time.Date(year, month, day, 12, 0, 0, 0, zone)}, nil
	}
	return taskqueue.Due{Time: at.In(r.resolver.Zone(ctx)), HasTime: true}, nil
}

// instant is how a due date is written: a date with no time as noon, which stays on its day.
func (r *reader) instant(ctx context.Context, due taskqueue.Due) (clickup.Time, error) {
	if due.HasTime || due.Time.IsZero() {
		return clickup.At(due.Time), nil
	}
	zone, err := r.zone(ctx)
	if err != nil {
		return clickup.Time{}, err
	}
	year, month, day := due.Time.Date()
	return clickup.At(time.Date(year, month, day, 12, 0, 0, 0, zone)), nil
}

// item converts a task, without its Detail.
func (r *reader) item(ctx context.Context, t clickup.Task) (item taskqueue.Item, err error) {
	item = taskqueue.Item{
		Task: taskqueue.Task{
			ID: t.ID, Key: cmp.Or(t.CustomID, t.ID), ListID: t.List.ID, Title: t.Name, Priority: taskqueue.Priority(t.Priority),
			Assignees: each.Of(t.Assignees, r.person), Labels: each.Of(t.Tags, tagName),
			Type: plainType(), Estimate: time.Duration(t.TimeEstimate), Created: t.DateCreated.Time, ParentID: t.Parent,
		},
		Updated: t.DateUpdated.Time, CreatorID: formatID(t.Creator.ID), BlockerIDs: t.WaitsOn(), Trashed: t.Archived,
		OtherListIDs: each.Of(t.Locations, func(list clickup.Container) string { return list.ID }),
	}
	for _, group := range t.GroupAssignees {
		item.Assignees = append(item.Assignees, taskqueue.Person{ID: group.ID, Name: group.Name})
	}
	if i := slices.IndexFunc(t.CustomFields, holdsPlaceholders); i >= 0 {
		item.Placeholders = each.Of(t.CustomFields[i].Selected(), placeholderOf)
	}
	if t.TypeID != 0 {
		types, err := r.taskTypes(ctx)
		if err != nil {
			return item, err
		}
		id := formatID(t.TypeID)
		item.Type = taskqueue.TaskType{ID: id, Name: "type " + id}
		if i := slices.IndexFunc(types, func(t taskqueue.TaskType) bool { return t.ID == id }); i >= 0 {
			item.Type = types[i]
		}
	}
	if item.Due, err = r.due(ctx, t.DueDate.Time); err != nil {
		return item, err
	}
	if item.Start, err = r.due(ctx, t.StartDate.Time); err != nil {
		return item, err
	}
	item.State, err = r.state(ctx, t.List.ID, t.Status)
	return item, err
}

func tagName(tag clickup.Tag) string { return tag.Name }

// found is a task as ClickUp sent it and as the board shows it.
type found struct {
	taskqueue.Item
	raw clickup.Task
}

// get reads a task of the workspace, whatever the policy says. One that was deleted is Trashed.
func (r *reader) get(ctx context.Context, task string) (f found, err error) {
	ref, err := r.resolver.Task(ctx, task)
	if err == nil {
		f.raw, err = r.client.Tasks.Get(ctx, ref, clickup.TaskOptions{Subtasks: true, Markdown: true})
	}
	switch {
	case wasDeleted(err):
		f.ID, f.Trashed = ref.String(), true
		return f, nil
	case err != nil:
		return f, readError(err, "task", task)
	case f.raw.WorkspaceID != r.workspace.ID:
		return found{}, notFound("task", task)
	}
	if f.Item, err = r.item(ctx, f.raw); err == nil {
		f.Detail, err = r.detail(ctx, f.raw)
	}
	return f, err
}

func wasDeleted(err error) bool {
	refusal, ok := errors.AsType[*clickup.Error](err)
	return ok && refusal.Code == "ITEM_013"
}

// find is get for a task that the caller named.
func (r *reader) find(ctx context.Context, task string) (found, error) {
	f, err := r.get(ctx, task)
	if err == nil && !r.config.Policy.Shows(f.Item) {
		return found{}, notFound("task", task)
	}
	return f, err
}

func (b *Board) find(ctx context.Context, task string) (*reader, found, error) {
	r, err := b.reader(ctx)
	if err != nil {
		return nil, found{}, err
	}
	f, err := r.find(ctx, task)
	return r, f, err
}
