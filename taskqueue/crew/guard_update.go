package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// UpdateTask implements [taskqueue.Tasks]. To move the job's own task to a done state is to complete it.
func (g Guard) UpdateTask(ctx context.Context, task string, update taskqueue.TaskUpdate) (none taskqueue.Task, _ error) {
	if err := g.checkApprovalsKept(ctx, update); err != nil {
		return none, err
	}
	if update.StateID == "" {
		return g.Board.UpdateTask(ctx, task, update)
	}
	list, err := g.runsList(ctx)
	if err == nil {
		err = g.checkState(list, update.StateID)
	}
	if err != nil {
		return none, err
	}
	own, err := g.isOwn(ctx, task)
	if err != nil {
		return none, err
	}
	if !own || !completes(list, update.StateID) {
		return g.Board.UpdateTask(ctx, task, update)
	}
	req := taskqueue.CompleteRequest{Task: task, StateID: update.StateID}
	update.StateID = ""
	if !reflect.ValueOf(update).IsZero() {
		if _, err := g.Board.UpdateTask(ctx, task, update); err != nil {
			return none, err
		}
	}
	return g.Complete(ctx, req)
}

// checkApprovalsKept refuses to take an Approval off a task's blockers, which would go round the person.
func (g Guard) checkApprovalsKept(ctx context.Context, update taskqueue.TaskUpdate) error {
	for _, name := range update.BlockedBy.Remove {
		blocker, err := g.Task(ctx, name)
		if err != nil && !errors.Is(err, taskqueue.ErrNotFound) {
			return err
		}
		if blocker.Type.Approval && blocker.State.Category != taskqueue.Done {
			return taskqueue.Invalidf("%s is an Approval, so only a person can free what it blocks", cmp.Or(blocker.Key, blocker.ID))
		}
	}
	return nil
}

func (g Guard) runsList(ctx context.Context) (taskqueue.ListDetail, error) {
	return g.List(ctx, g.job.shift.Request.ListID)
}

func stateIn(list taskqueue.ListDetail, id string) (_ taskqueue.State, found bool) {
	i := slices.IndexFunc(list.States, func(state taskqueue.State) bool { return state.ID == id })
	if i < 0 {
		return taskqueue.State{}, false
	}
	return list.States[i], true
}

// completes reports whether a move to a state is the completion of a task.
func completes(list taskqueue.ListDetail, stateID string) bool {
	state, found := stateIn(list, stateID)
	return found && (state.Category == taskqueue.Done || state.ID == list.CompleteTo.ID)
}

// CreateTasks implements [taskqueue.Batcher], if the board does.
func (g Guard) CreateTasks(ctx context.Context, batch taskqueue.CreateBatch) (taskqueue.BatchResult, error) {
	batcher, err := g.batcher()
	if err != nil {
		return taskqueue.BatchResult{}, err
	}
	return batcher.CreateTasks(ctx, batch)
}

// UpdateTasks implements [taskqueue.Batcher], if the board does. It completes the job's own task as [Guard.UpdateTask] does.
func (g Guard) UpdateTasks(ctx context.Context, batch taskqueue.UpdateBatch) (none taskqueue.BatchResult, _ error) {
	batcher, err := g.batcher()
	if err != nil {
		return none, err
	}
	list, err := g.runsList(ctx) // before the batch, which may hold the database
	if err != nil {
		return none, err
	}
	req := taskqueue.CompleteRequest{Task: g.job.Claim.Task.ID}
	if change := batch.Update; change != nil {
		batch.Update = func(task taskqueue.Task) (taskqueue.TaskUpdate, error) {
			update, err := change(task)
			err = cmp.Or(err, g.checkState(list, update.StateID), g.checkApprovalsKept(ctx, update))
			if task.ID == req.Task && !batch.DryRun && completes(list, update.StateID) {
				req.StateID, update.StateID = update.StateID, ""
			}
			return update, err
		}
	}
	result, err := batcher.UpdateTasks(ctx, batch)
	own := slices.IndexFunc(result.Rows, func(row taskqueue.RowResult) bool { return row.ID == req.Task })
	if req.StateID == "" || own < 0 {
		return result, err
	}
	row := &result.Rows[own]
	var completed taskqueue.Task
	if err == nil {
		completed, err = g.Complete(ctx, req)
	}
	if err != nil {
		row.Outcome = taskqueue.RowPartial
		return result, fmt.Errorf("%w: %s was not completed: %w", taskqueue.ErrUnfinished, row.Key, err)
	}
	row.Outcome = taskqueue.RowDone
	row.Changes = append(row.Changes, "state: "+g.job.Claim.Task.State.Name+" → "+completed.State.Name)
	return result, nil
}

func (g Guard) batcher() (taskqueue.Batcher, error) {
	batcher, ok := g.Board.(taskqueue.Batcher)
	if !ok {
		return nil, taskqueue.Invalidf("this board takes no batches")
	}
	return batcher, nil
}

// checkState refuses the states that would take a task past Verify.
func (g Guard) checkState(list taskqueue.ListDetail, stateID string) error {
	state, found := stateIn(list, stateID)
	if g.Verifies() && found && (state.Category.Finished() || state.ID == list.CompleteTo.ID) {
		return g.refuse("move a task to " + state.Name)
	}
	return nil
}
