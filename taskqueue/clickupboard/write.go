package clickupboard

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// CreateTask implements [taskqueue.Tasks]. ClickUp may give out a custom id only
// after it has replied; until then the key is the id, which goes on working.
func (b *Board) CreateTask(ctx context.Context, task taskqueue.NewTask) (taskqueue.Task, error) {
	if err := task.Validate(b.config.Policy.Limits); err != nil {
		return taskqueue.Task{}, err
	}
	r, err := b.reader(ctx)
	if err != nil {
		return taskqueue.Task{}, err
	}
	listID, create, err := r.creation(ctx, task)
	if err != nil {
		return taskqueue.Task{}, err
	}
	e, err := r.blockerEdit(ctx, found{}, taskqueue.Delta{Add: task.BlockedBy})
	if err != nil {
		return taskqueue.Task{}, err
	}

	made, err := r.createTask(ctx, listID, create, e.Blockers.Add)
	return r.written(ctx, e, "task "+made.ID+" was created", made, err)
}

// creation checks a new task against its list, and converts it.
func (r *reader) creation(ctx context.Context, task taskqueue.NewTask) (listID string, create clickup.TaskCreate, err error) {
	create = clickup.TaskCreate{
		Name: task.Title, Markdown: task.Description, Priority: clickup.Priority(task.Priority), Tags: task.Labels,
		TimeEstimate: clickup.Duration(task.Estimate), DueDateTime: task.Due.HasTime, StartDateTime: task.Start.HasTime,
	}
	if listID = task.ListID; task.Parent != "" {
		parent, err := r.find(ctx, task.Parent)
		if err != nil {
			return "", create, err
		}
		if listID != "" && listID != parent.ListID || !r.allows(parent.ListID) {
			return "", create, taskqueue.Invalidf("a subtask lives in its parent's list, and %s has its home in another", parent.Key)
		}
		listID, create.Parent = parent.ListID, parent.raw.Ref()
	}
	list, err := r.allowedList(ctx, listID)
	if err != nil {
		return "", create, err
	}
	flow := r.workflow(list)
	state := append(inCategory(flow.States, taskqueue.Todo), taskqueue.State{})[0]
	if task.StateID != "" {
		if state, err = chooseState(flow, task.StateID); err != nil {
			return "", create, err
		}
	}
	create.Status = state.Name
	if task.TypeID != "" {
		var kind taskqueue.TaskType
		if kind, create.TypeID, err = r.chooseType(ctx, task.TypeID); err != nil {
			return "", create, err
		}
		if kind.Approval && state.Category.Finished() {
			return "", create, taskqueue.Invalidf("an Approval cannot start out answered")
		}
	}
	if create.Assignees, create.GroupAssignees, err = r.assignees(task.AssigneeIDs); err != nil {
		return "", create, err
	}
	if create.DueDate, err = r.instant(ctx, task.Due); err != nil {
		return "", create, err
	}
	if create.StartDate, err = r.instant(ctx, task.Start); err != nil {
		return "", create, err
	}
	settings, err := r.allSettings(ctx, taskqueue.Task{ListID: listID}, task.Fields, taskqueue.Delta{Add: task.PlaceholderIDs})
	for _, set := range settings {
		if !set.clears {
			create.CustomFields = append(create.CustomFields, set.FieldSetting)
		}
	}
	return listID, create, err
}

func (r *reader) allSettings(ctx context.Context, task taskqueue.Task, fields []taskqueue.FieldValue, placeholders taskqueue.Delta) ([]setting, error) {
	settings, err := r.settings(ctx, task.ListID, fields)
	if err != nil {
		return nil, err
	}
	more, err := r.placeholders(ctx, task.ListID, task.Placeholders, placeholders)
	return append(settings, more...), err
}

// UpdateTask implements [taskqueue.Tasks].
func (b *Board) UpdateTask(ctx context.Context, task string, update taskqueue.TaskUpdate) (taskqueue.Task, error) {
	if err := update.Validate(b.config.Policy.Limits); err != nil {
		return taskqueue.Task{}, err
	}
	r, f, err := b.find(ctx, task)
	if err != nil {
		return taskqueue.Task{}, err
	}
	// ClickUp can only replace a description, or the placeholders, so adding to either is a read and a write.
	changesPlaceholders := len(update.PlaceholderIDs.Add)+len(update.PlaceholderIDs.Remove) > 0
	if update.AppendDescription != "" || changesPlaceholders {
		end, err := b.takeTurn(ctx, f.ID)
		if err != nil {
			return taskqueue.Task{}, err
		}
		defer end()
	}
	if changesPlaceholders {
		if f, err = r.find(ctx, f.ID); err != nil {
			return taskqueue.Task{}, err
		}
	}
	e, changes, err := r.editOf(ctx, f, update)
	if err != nil {
		return taskqueue.Task{}, err
	}

	now := f.raw
	if changes {
		now, err = r.editTask(ctx, f, e.TaskEdit)
	}
	return r.written(ctx, e, "task "+f.Key+" was changed", now, err)
}

// editOf checks an update against a task and converts it. It reports whether there is anything to send.
func (r *reader) editOf(ctx context.Context, f found, update taskqueue.TaskUpdate) (edit, bool, error) {
	change, changes, err := r.change(ctx, f, update)
	if err != nil {
		return edit{}, false, err
	}
	settings, err := r.allSettings(ctx, f.Task, update.Fields, update.PlaceholderIDs)
	if err != nil {
		return edit{}, false, err
	}
	e, err := r.blockerEdit(ctx, f, update.BlockedBy)
	if err != nil {
		return edit{}, false, err
	}
	e.TaskUpdate, e.Append = change, update.AppendDescription
	e.relabel(f.Labels, update.Labels)
	e.set(settings)
	return e, changes || e.Append != "" || !e.Tags.IsZero() || !e.Blockers.IsZero() || len(e.Fields) > 0, nil
}

// change converts the part of an update that one request can make, and reports whether there is any.
func (r *reader) change(ctx context.Context, f found, update taskqueue.TaskUpdate) (change clickup.TaskUpdate, changes bool, err error) {
	change.Name, change.Markdown = clickup.SetIf(update.Title), clickup.SetIf(update.Description)
	if update.AppendDescription != "" {
		text, given := change.Markdown.Get()
		if !given {
			text = f.Detail.Description
		}
		text = taskqueue.AppendText(text, update.AppendDescription)
		if err := r.config.Policy.Limits.ValidateText("description", text); err != nil {
			return change, false, err
		}
	}
	if update.Priority != nil {
		change.Priority = clickup.Set(clickup.Priority(*update.Priority))
	}
	if update.Estimate != nil {
		change.TimeEstimate = clickup.Set(clickup.Duration(*update.Estimate))
	}
	if update.Due != nil {
		at, err := r.instant(ctx, *update.Due)
		if err != nil {
			return change, false, err
		}
		change.DueDate, change.DueDateTime = clickup.Set(at), update.Due.HasTime
	}
	if update.Start != nil {
		at, err := r.instant(ctx, *update.Start)
		if err != nil {
			return change, false, err
		}
		change.StartDate, change.StartDateTime = clickup.Set(at), update.Start.HasTime
	}
	if change.Assignees.Add, change.GroupAssignees.Add, err = r.assignees(update.AssigneeIDs.Add); err != nil {
		return change, false, err
	}
	if change.Assignees.Remove, change.GroupAssignees.Remove, err = r.assignees(update.AssigneeIDs.Remove, f.Assignees...); err != nil {
		return change, false, err
	}
	if err := r.changeStateAndType(ctx, f, update, &change); err != nil {
		return change, false, err
	}
	same := change.Name.IsZero() && change.Markdown.IsZero() && change.Priority.IsZero() && change.TimeEstimate.IsZero() &&
		change.DueDate.IsZero() && change.StartDate.IsZero() && change.Assignees.IsZero() && change.GroupAssignees.IsZero() &&
		change.Status.IsZero() && change.TypeID.IsZero()
	return change, !same, nil
}

func (r *reader) changeStateAndType(ctx context.Context, f found, update taskqueue.TaskUpdate, change *clickup.TaskUpdate) error {
	state, kind := f.State, f.Type
	if update.StateID != "" {
		flow, err := r.flow(ctx, f.ListID)
		if err != nil {
			return err
		}
		if state, err = chooseState(flow, update.StateID); err != nil {
			return err
		}
		change.Status = clickup.Set(state.Name)
	}
	if update.TypeID != "" {
		chosen, id, err := r.chooseType(ctx, update.TypeID)
		if err != nil {
			return err
		}
		if kind, change.TypeID = chosen, clickup.Set(id); id == 0 {
			change.TypeID = clickup.Null[int64]()
		}
	}
	answers := f.Type.Approval || kind.Approval && (state != f.State || state.Category.Finished())
	if answers && (state != f.State || kind != f.Type) {
		return taskqueue.Invalidf("%s is, or would be, an Approval: only a person changes its state, and its type is fixed", f.Key)
	}
	return nil
}
