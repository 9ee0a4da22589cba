package taskqueue

import "context"

// AddHistory adds to a task's Detail what only the ledger knows: its questions, what it was sent
// back with, and the summaries of its finished blockers. It makes no request. A claim has it already.
func (q *Queue) AddHistory(ctx context.Context, task *Task) error {
	detail := task.Detail
	if detail == nil {
		return Invalidf("task %s has no Detail to add to", task.ID)
	}
	e, err := q.loadEntry(ctx, task.ID)
	if err != nil {
		return err
	}
	detail.SentBack, detail.Questions = e.SentBack, e.publicQuestions()
	for i, blocker := range detail.Blockers {
		if !blocker.State.Category.Finished() {
			continue
		}
		e, err := q.loadEntry(ctx, blocker.ID)
		if err != nil {
			return err
		}
		detail.Blockers[i].Summary = e.Summary
	}
	return nil
}
