package clickupboard

import (
	"context"
	"errors"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupbatch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

var _ taskqueue.Batcher = (*Board)(nil)

// Batches returns a runner for batches in ClickUp's own terms, whose tasks the queue does not hand out
// until they are whole. Unlike the board's own methods, it does not keep to the board's policy.
func (b *Board) Batches() clickupbatch.Runner { return b.runner(true) }

func (b *Board) runner(byIDs bool) clickupbatch.Runner {
	runner := clickupbatch.Runner{Client: b.client, Names: b.resolver, Ledger: b.config.Ledger}
	if b.config.Ledger != nil {
		runner.Queue = batchQueue{b, byIDs}
	}
	return runner
}

// batchQueue is the board as a [clickupbatch.Queue].
type batchQueue struct {
	*Board
	byIDs bool // as in a reader
}

func (q batchQueue) Wrote(ctx context.Context, writes []clickupbatch.Write) error {
	r, err := q.reader(ctx)
	if err != nil {
		return err
	}
	r.byIDs = q.byIDs
	own := make([]taskqueue.OwnWrite, len(writes))
	for i, write := range writes {
		if own[i] = unseenWrite(write.TaskID, write.ParentID); write.Reply.ID != "" {
			own[i] = r.writeOf(ctx, write.Reply)
		}
		own[i].Blockers = write.Blockers
	}
	return q.record(ctx, own...)
}

// CreateBlocked creates a task, given in ClickUp's own terms, that waits on others. It cannot be claimed in between.
func (b *Board) CreateBlocked(ctx context.Context, listID string, task clickup.TaskCreate, blockers ...string) (clickup.Task, error) {
	r, err := b.reader(ctx)
	if err != nil {
		return clickup.Task{}, err
	}
	r.byIDs = true
	e, err := r.blockerEdit(ctx, found{}, taskqueue.Delta{Add: blockers})
	if err != nil {
		return clickup.Task{}, err
	}
	return r.createTask(ctx, listID, task, e.Blockers.Add)
}

// batches returns a runner that sees only what the board shows.
func (r *reader) batches() clickupbatch.Runner {
	runner := r.runner(false)
	runner.Shows = func(ctx context.Context, task clickup.Task) bool {
		item, err := r.item(ctx, task)
		return err == nil && task.WorkspaceID == r.workspace.ID && r.config.Policy.Shows(item)
	}
	return runner
}

// CreateTasks implements [taskqueue.Batcher].
func (b *Board) CreateTasks(ctx context.Context, tasks taskqueue.CreateBatch) (taskqueue.BatchResult, error) {
	r, err := b.reader(ctx)
	if err == nil {
		_, err = b.allowedList(ctx, tasks.ListID)
	}
	if err != nil {
		return taskqueue.BatchResult{}, err
	}
	plan := clickupbatch.Plan{BatchOptions: tasks.BatchOptions, ListID: tasks.ListID, Tasks: make([]clickupbatch.NewTask, len(tasks.Tasks))}
	for i, task := range tasks.Tasks {
		row := clickupbatch.NewTask{RowName: task.RowName, Parent: task.Parent, DependsOn: task.BlockedBy}
		task.ListID, task.Parent = tasks.ListID, ""
		if _, row.Task, err = r.creation(ctx, task.NewTask); err != nil && !errors.Is(err, taskqueue.ErrInvalid) {
			return taskqueue.BatchResult{}, err
		}
		row.Err = errors.Join(task.Validate(b.config.Policy.Limits), err)
		plan.Tasks[i] = row
	}
	return translateBatch(r.batches().Create(ctx, plan))
}

// UpdateTasks implements [taskqueue.Batcher]. A task that was added to a sprint from another list keeps its home when it moves to another sprint.
func (b *Board) UpdateTasks(ctx context.Context, tasks taskqueue.UpdateBatch) (taskqueue.BatchResult, error) {
	r, err := b.reader(ctx)
	if err == nil && tasks.MoveTo != "" {
		_, err = b.allowedList(ctx, tasks.MoveTo)
	}
	if err != nil {
		return taskqueue.BatchResult{}, err
	}
	return translateBatch(r.batches().Update(ctx, clickupbatch.Bulk{
		BatchOptions: tasks.BatchOptions, Tasks: tasks.Tasks, MoveTo: tasks.MoveTo, Fingerprint: batch.Digest(tasks.Fingerprint, tasks.MoveTo),
		Edit: func(task clickup.Task, home clickup.List) (clickup.TaskEdit, error) {
			return r.batchEdit(ctx, tasks, task, home.ID)
		},
	}))
}

// batchEdit converts a batch's change to one task, whose home will be listID.
func (r *reader) batchEdit(ctx context.Context, tasks taskqueue.UpdateBatch, task clickup.Task, listID string) (none clickup.TaskEdit, err error) {
	f := found{raw: task}
	if f.Item, err = r.item(ctx, task); err != nil {
		return none, err
	}
	moves := f.ListID != listID
	if moves && !r.allows(f.ListID) {
		return none, taskqueue.Invalidf("it has its home in a list that you may not use, so you cannot move it")
	}
	update, err := batch.UpdateOf(tasks, f.Task, listID, r.config.Policy.Limits)
	if err != nil {
		return none, err
	}
	if moves && update.StateID == "" {
		flow, err := r.flow(ctx, listID)
		if err != nil {
			return none, err
		}
		if state, ok := batch.Counterpart(f.State, flow.States); ok && !slices.ContainsFunc(flow.States, func(s taskqueue.State) bool { return s.ID == f.State.ID }) {
			update.StateID = state.ID
		}
	}
	f.ListID, f.Detail = listID, r.basicDetail(task)
	e, _, err := r.editOf(ctx, f, update)
	return e.TaskEdit, err
}

// translateBatch leaves an unfinished batch's cause as it is, since taskqueue's kinds of error promise that nothing changed.
func translateBatch(result taskqueue.BatchResult, err error) (taskqueue.BatchResult, error) {
	if errors.Is(err, taskqueue.ErrUnfinished) || errors.Is(err, taskqueue.ErrInvalid) {
		return result, err
	}
	return result, translate(err)
}
