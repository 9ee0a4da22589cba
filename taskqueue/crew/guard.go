package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// Guard returns a board through which the job's command can end its own claim, which the runner then leaves as it is.
func (j *Job) Guard(board taskqueue.Board) Guard { return Guard{board, j} }

// Guard is a board in the hands of one command. With [Runner.Verify], it leaves the command no way round that:
// completing its own task only proposes the summary, and it can claim, complete and finish no other.
type Guard struct {
	taskqueue.Board
	job *Job
}

// Verifies reports whether completions wait for [Runner.Verify].
func (g Guard) Verifies() bool { return g.job.shift.Verify != "" }

// LookUpList passes on the board's own names for lists, such as "current sprint".
func (g Guard) LookUpList(ctx context.Context, name string) (taskqueue.List, error) {
	if finder, ok := g.Board.(plan.ListFinder); ok {
		return finder.LookUpList(ctx, name)
	}
	return taskqueue.List{}, taskqueue.ErrNotFound
}

// isOwn reports whether a name, in any of the forms that the board takes, is that of the job's task.
func (g Guard) isOwn(ctx context.Context, name string) (bool, error) {
	own := g.job.Claim.Task
	if name == own.ID || strings.EqualFold(name, own.Key) {
		return true, nil
	}
	task, err := g.Task(ctx, name)
	return task.ID == own.ID, err
}

// end makes a call that ends a task's claim. If that is the job's own, it fills in claimID and notes the ending.
func (g Guard) end(ctx context.Context, task string, claimID *string, call func(context.Context) (ending, error)) error {
	own, err := g.isOwn(ctx, task)
	if err != nil {
		return err
	}
	if !own {
		_, err := call(ctx)
		return err
	}
	j := g.job
	j.claimMu.Lock()
	defer j.claimMu.Unlock()
	if j.ending.outcome != "" {
		return j.errEnded()
	}
	*claimID = cmp.Or(*claimID, j.Claim.ID)
	ended, err := call(ctx)
	switch {
	case *claimID != j.Claim.ID:
	case err == nil:
		j.ending, j.unconfirmed = ended, nil
	case errors.Is(err, taskqueue.ErrBusy):
		j.unconfirmed = call
	}
	return err
}

// Complete completes a task, and if that is the job's own commits its work first.
// Where [Guard.Verifies], it returns the task as it still stands.
func (g Guard) Complete(ctx context.Context, req taskqueue.CompleteRequest) (task taskqueue.Task, _ error) {
	own, err := g.isOwn(ctx, req.Task)
	if err == nil && own && req.StateID != "" {
		err = g.checkNotWaiting(ctx, req.StateID)
	}
	j := g.job
	switch {
	case err != nil:
		return task, err
	case g.Verifies() && !own:
		return task, g.refuse("complete another task")
	case g.Verifies() && req.ClaimID != "" && req.ClaimID != j.Claim.ID:
		return task, fmt.Errorf("%w: that is not this command's claim", taskqueue.ErrClaimLost)
	case g.Verifies():
		return j.Claim.Task, j.unlessEnded(ctx, func() error {
			j.proposal = req
			return nil
		})
	}
	err = g.end(ctx, req.Task, &req.ClaimID, func(ctx context.Context) (_ ending, err error) {
		// The tasks that waited for this one can start at once, from its branch.
		if own && j.worktree != nil {
			if err := j.worktree.finishMerging(ctx); err != nil {
				return ending{}, err
			}
			if err := j.commit(ctx); err != nil {
				return ending{}, err
			}
		}
		task, err = g.Board.Complete(ctx, req)
		return completion(req.Summary, task), err
	})
	return task, err
}

// checkNotWaiting refuses a completion that would only put the task back, and have OnDone run for it each time.
func (g Guard) checkNotWaiting(ctx context.Context, stateID string) error {
	list, err := g.runsList(ctx)
	if state, _ := stateIn(list, stateID); state.Category == taskqueue.Todo || state.Category == taskqueue.Backlog {
		return taskqueue.Invalidf("a task in %s is not complete: release it, with the reason", state.Name)
	}
	return err
}

// Release implements [taskqueue.Claimer].
func (g Guard) Release(ctx context.Context, req taskqueue.ReleaseRequest) (task taskqueue.Task, _ error) {
	err := g.end(ctx, req.Task, &req.ClaimID, func(ctx context.Context) (_ ending, err error) {
		task, err = g.Board.Release(ctx, req)
		return ending{outcome: journal.Released, text: req.Reason}, err
	})
	return task, err
}

// Ask implements [taskqueue.Asker], if the board does.
func (g Guard) Ask(ctx context.Context, req taskqueue.AskRequest) (question taskqueue.Question, _ error) {
	asker, ok := g.Board.(taskqueue.Asker)
	if !ok {
		return question, taskqueue.Invalidf("this board takes no questions")
	}
	err := g.end(ctx, req.Task, &req.ClaimID, func(ctx context.Context) (_ ending, err error) {
		question, err = asker.Ask(ctx, req)
		return ending{outcome: journal.Asked, text: req.Text()}, err
	})
	return question, err
}

// Claim implements [taskqueue.Claimer].
func (g Guard) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if g.Verifies() {
		return taskqueue.Claim{}, g.refuse("claim another task")
	}
	return g.Board.Claim(ctx, req)
}

func (g Guard) refuse(what string) error {
	return taskqueue.Invalidf("this run verifies each task, so its commands cannot %s: do the work of %s, and exit", what, g.job.snapshot().Key)
}
