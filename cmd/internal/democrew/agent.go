package democrew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// agent plays a coding agent. It touches no file.
type agent struct{ board taskqueue.Board }

func (a agent) work(ctx context.Context, job *crew.Job) (summary string, _ error) {
	task := job.Claim.Task
	p := partFor(task)
	failure := p.failure
	if wasRequeued(task, job.Claim.Attempt) {
		failure = ""
	}
	if err := act(ctx, job, p, failure); err != nil {
		return "", err
	}
	own := job.Guard(a.board)
	switch {
	case p.question.Question != "" && len(task.Detail.Questions) == 0:
		p.question.Task = task.ID
		_, err := own.Ask(ctx, p.question)
		return "", err
	case failure != "":
		return "", errors.New(failure)
	case task.Detail.SentBack != "":
		return "Changed as you asked: " + task.Detail.SentBack, nil
	case p.review:
		return p.summary, nil
	}
	list, err := a.board.List(ctx, task.ListID)
	if err != nil {
		return "", err
	}
	done := slices.IndexFunc(list.States, func(state taskqueue.State) bool { return state.Category == taskqueue.Done })
	_, err = own.Complete(ctx, taskqueue.CompleteRequest{Task: task.ID, Summary: p.summary, StateID: list.States[done].ID})
	return p.summary, err
}

// wasRequeued reports whether a person has requeued the task. Each failure leaves a comment, and requeueing starts the count again.
func wasRequeued(task taskqueue.Task, attempt int) bool {
	return len(task.Detail.Comments) >= attempt+1
}

// act prints and reports what an agent might do.
func act(ctx context.Context, job *crew.Job, p part, failure string) error {
	var usage journal.Usage
	for _, question := range job.Claim.Task.Detail.Questions {
		fmt.Fprintf(job, "You answered: %s\n", question.Answer)
	}
	for _, step := range []struct{ action, output string }{
		{"Reading the task and what its blockers left", "I will start from the code that is there."},
		{"Reading " + p.file, "Read 182 lines."},
		{"Searching for its callers", "Found 7 uses in 4 files."},
		{"Editing " + p.file, "Changed 3 places."},
		{"Running the tests", cmp.Or(failure, "ok  41 passed, 0 failed")},
	} {
		usage = usage.Add(journal.Usage{InputTokens: 9400, OutputTokens: 620, CostUSD: 0.031})
		fmt.Fprintln(job, "> "+step.action)
		job.Report(step.action, usage)
		if err := sleep.For(ctx, p.pace); err != nil {
			return err
		}
		fmt.Fprintln(job, step.output)
	}
	return nil
}
