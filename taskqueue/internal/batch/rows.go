package batch

import (
	"cmp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// NodeOf returns a row as far as it concerns other rows.
func NodeOf(task taskqueue.BatchTask) Node {
	return Node{RowName: task.RowName, Parent: task.Parent, BlockedBy: task.BlockedBy}
}

// UpdateOf asks a batch for the change to one task, and checks it. newListID is empty if the task keeps its list.
func UpdateOf(tasks taskqueue.UpdateBatch, task taskqueue.Task, newListID string, limits taskqueue.Limits) (taskqueue.TaskUpdate, error) {
	if tasks.Update == nil {
		return taskqueue.TaskUpdate{}, nil
	}
	task.ListID, task.Detail = cmp.Or(newListID, task.ListID), nil
	update, err := tasks.Update(task)
	if err != nil {
		return update, err
	}
	return update, update.Validate(limits)
}

// Counterpart returns the one of another list's states that has the same name and category, else its first of that category.
func Counterpart(state taskqueue.State, states []taskqueue.State) (taskqueue.State, bool) {
	alike := slices.DeleteFunc(slices.Clone(states), func(s taskqueue.State) bool { return s.Category != state.Category })
	if len(alike) == 0 {
		return taskqueue.State{}, false
	}
	return alike[max(slices.IndexFunc(alike, func(s taskqueue.State) bool { return match.Fold(s.Name) == match.Fold(state.Name) }), 0)], true
}

// Counter tells a batch's Progress how far it is.
type Counter struct {
	Report      func(done, total int) // or nil
	Done, Total int
}

// Step counts one step as done.
func (c *Counter) Step() {
	c.Done++
	if c.Report != nil {
		c.Report(c.Done, c.Total)
	}
}
