package clickupboard

import (
	"context"
	"crypto/rand"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// recordTime bounds telling the ledger of a write, which goes on though the caller has given up.
const recordTime = 5 * time.Second

// Wrote makes tasks that were created or changed with the client itself count at once, for all who share
// the ledger. Give it ClickUp's replies. The board's own writes need no such call.
//
// It makes no request. If the resolver has not cached who the caller is, the result is [taskqueue.ErrBusy].
func (b *Board) Wrote(ctx context.Context, tasks ...clickup.Task) error {
	ctx = taskqueue.WithRation(ctx, func() bool { return false })
	r, err := b.reader(ctx)
	if err != nil {
		return err
	}
	tasks = slices.DeleteFunc(slices.Clone(tasks), func(task clickup.Task) bool { return task.WorkspaceID != r.workspace.ID })
	return b.record(ctx, each.Of(tasks, func(task clickup.Task) taskqueue.OwnWrite { return r.writeOf(ctx, task) })...)
}

// writeOf describes a task that was just written. If it cannot be converted, the next claim lists the tasks again.
func (r *reader) writeOf(ctx context.Context, task clickup.Task) taskqueue.OwnWrite {
	if task.ID == "" || r.byIDs {
		return unseenWrite(task.ID, task.Parent)
	}
	item, err := r.item(ctx, task)
	if err != nil {
		return unseenWrite(task.ID, task.Parent)
	}
	item.Detail = r.basicDetail(task)
	return taskqueue.OwnWrite{Item: item}
}

// unseenWrite is a write whose result no reply has shown.
func unseenWrite(taskID, parentID string) taskqueue.OwnWrite {
	return taskqueue.OwnWrite{Item: taskqueue.Item{Task: taskqueue.Task{ID: taskID, ParentID: parentID}}}
}

// record tells the ledger of writes. If that fails, at least this board's next claim lists the tasks again.
func (b *Board) record(ctx context.Context, writes ...taskqueue.OwnWrite) error {
	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
	defer cancel()
	queue, err := b.queue(ctx)
	if err == nil {
		err = queue.Wrote(ctx, writes...)
	}
	if err != nil {
		b.unrecorded.Store(true)
	}
	return err
}

// BeginSetup implements [taskqueue.Preparer].
func (b *Board) BeginSetup(ctx context.Context, setup taskqueue.Setup) error {
	queue, err := b.queue(ctx)
	if err != nil {
		return err
	}
	return queue.BeginSetup(ctx, setup)
}

// EndSetup implements [taskqueue.Preparer].
func (b *Board) EndSetup(ctx context.Context, id string) error {
	queue, err := b.queue(ctx)
	if err != nil {
		return err
	}
	return queue.EndSetup(ctx, id)
}

// createTask creates a task and adds its blockers, each in a request of its own. The ledger
// is told of the blockers first, so the task waits for them even if a request fails.
func (r *reader) createTask(ctx context.Context, listID string, create clickup.TaskCreate, blockers []clickup.TaskRef) (clickup.Task, error) {
	setup := taskqueue.Setup{ID: rand.Text(), ListID: listID, Titles: []string{create.Name}, BlockerIDs: each.Of(blockers, clickup.TaskRef.String)}
	guarded := len(blockers) > 0 && r.config.Ledger != nil
	if guarded {
		if err := r.BeginSetup(ctx, setup); err != nil {
			return clickup.Task{}, fmt.Errorf("the task was not created, since it could be claimed before it has its blockers: %w", err)
		}
	}
	made, err := r.client.Tasks.CreateBlocked(ctx, listID, create, blockers...)
	_, incomplete := errors.AsType[*clickup.PartialError](err)
	mayExist := made.ID != "" || errors.Is(err, clickup.ErrOutcomeUnknown)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), recordTime)
	defer cancel()
	var recorded bool
	if mayExist {
		write := r.writeOf(ctx, made)
		if !incomplete {
			write.Blockers.Add = setup.BlockerIDs
		}
		recorded = r.record(ctx, write) == nil
	}
	// If one of these fails, the setup stays as it is, which only makes the task wait for what it should.
	switch {
	case !guarded:
	case !mayExist, made.ID != "" && !incomplete && recorded:
		_ = r.EndSetup(ctx, setup.ID)
	case made.ID != "":
		_ = r.BeginSetup(ctx, taskqueue.Setup{ID: setup.ID, TaskIDs: []string{made.ID}, BlockerIDs: setup.BlockerIDs})
	}
	return made, err
}

// editTask sends an edit, and tells the ledger of it. ClickUp has the change even if the ledger cannot be told.
func (r *reader) editTask(ctx context.Context, before found, change clickup.TaskEdit) (clickup.Task, error) {
	after, err := r.client.Tasks.Edit(ctx, before.raw.Ref(), change)
	_, incomplete := errors.AsType[*clickup.PartialError](err)
	switch {
	case incomplete || errors.Is(err, clickup.ErrOutcomeUnknown):
		_ = r.record(ctx, unseenWrite(before.ID, before.ParentID))
	case after.ID != "":
		write := r.writeOf(ctx, after)
		write.Blockers = taskqueue.Delta{Add: each.Of(change.Blockers.Add, clickup.TaskRef.String), Remove: each.Of(change.Blockers.Remove, clickup.TaskRef.String)}
		_ = r.record(ctx, write)
	}
	return after, err
}
