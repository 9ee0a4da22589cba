package clickupbatch

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/paragraph"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func (b *bulk) write(ctx context.Context) (taskqueue.BatchResult, error) {
	if err := b.saveChoices(ctx); err != nil {
		return taskqueue.BatchResult{}, fmt.Errorf("nothing was written: %w", err)
	}
	var first, following []int
	for i, t := range b.targets {
		switch {
		case t == nil:
			continue
		case t.route.follows != "":
			following = append(following, i)
		default:
			first = append(first, i)
		}
		b.rows[i].Outcome = taskqueue.RowRemaining
		if t.entry.Sent != 0 {
			b.rows[i].Outcome = taskqueue.RowUnknown
		}
	}
	b.progress.Total = len(first) + len(following)
	change := func(row int) error { return b.change(ctx, row) }
	b.inParallel(ctx, first, change)
	stuck := map[string]bool{}
	for _, row := range first {
		stuck[b.rows[row].ID] = b.rows[row].Outcome != taskqueue.RowDone
	}
	b.inParallel(ctx, slices.DeleteFunc(following, func(row int) bool { return stuck[b.targets[row].route.follows] }), change)

	ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), ledgerTime)
	defer cancel()
	_ = b.tellQueue(ctx) // ClickUp has the changes all the same
	return b.result(nil)
}

// change sends one task's requests, and notes how far they got.
func (b *bulk) change(ctx context.Context, row int) error {
	t, result := b.targets[row], &b.rows[row]
	if t.unsure {
		task, err := b.Client.Tasks.Get(ctx, t.Ref(), clickup.TaskOptions{Markdown: true})
		if err == nil {
			err = b.prepare(ctx, row, task, false)
		}
		if err != nil {
			return err
		}
		if b.targets[row] == nil {
			result.Outcome = taskqueue.RowAlready
			return b.finish(ctx, t)
		}
		t = b.targets[row]
	}
	moved, err := b.move(ctx, t)
	var after clickup.Task
	if err == nil && requestsOf(t.edit) > 0 {
		after, err = b.sendEdit(ctx, t)
	}
	_, partly := errors.AsType[*clickup.PartialError](err)
	switch {
	case err == nil:
		result.Outcome = taskqueue.RowDone
	case errors.Is(err, clickup.ErrOutcomeUnknown):
		result.Outcome = taskqueue.RowUnknown
	case moved || partly || errors.Is(err, clickup.ErrIgnored):
		result.Outcome = taskqueue.RowPartial
	default:
		return err
	}
	b.writes[row] = Write{TaskID: t.ID, ParentID: t.Parent}
	if err != nil {
		return err
	}
	b.writes[row].Reply = after
	b.writes[row].Blockers = taskqueue.Delta{Add: each.Of(t.edit.Blockers.Add, clickup.TaskRef.String), Remove: each.Of(t.edit.Blockers.Remove, clickup.TaskRef.String)}
	return b.finish(ctx, t)
}

// finish notes that a repeat need not look at a task.
func (b *bulk) finish(ctx context.Context, t *target) error {
	t.entry.TaskID, t.entry.TaskKey, t.entry.Before, t.entry.Done = t.ID, keyOf(t.Task), "", true
	return b.journal.save(ctx, t.entry)
}

// sendEdit takes care only over appended text, since every other change can be sent twice.
func (b *bulk) sendEdit(ctx context.Context, t *target) (clickup.Task, error) {
	edit, e := t.edit, t.entry
	if edit.Append == "" || !edit.Markdown.IsZero() {
		return b.Client.Tasks.Edit(ctx, t.Ref(), edit)
	}
	end, err := taskqueue.TakeTurn(ctx, b.journal.ledger, t.ID)
	if err != nil {
		return clickup.Task{}, err
	}
	defer end()
	if e.Sent == 0 {
		e.Sent, e.Before = b.journal.now().UnixMilli(), markdownOf(t.Task)
		if err := b.journal.save(ctx, e); err != nil {
			return clickup.Task{}, err
		}
		return b.Client.Tasks.Edit(ctx, t.Ref(), edit)
	}
	// An earlier call may have appended it. If this read lags, the description is only saved again as it is.
	now, err := b.Client.Tasks.Get(ctx, t.Ref(), clickup.TaskOptions{Markdown: true})
	if err != nil {
		return now, err
	}
	if text := markdownOf(now); !paragraph.Arrived(e.Before, edit.Append, text) || text == e.Before {
		edit.Markdown = clickup.Set(paragraph.Append(text, edit.Append))
	}
	if edit.Append = ""; requestsOf(edit) == 0 {
		return now, nil
	}
	return b.Client.Tasks.Edit(ctx, t.Ref(), edit)
}

// markdownOf reads the space that clears a description as nothing.
func markdownOf(task clickup.Task) string {
	if text := cmp.Or(task.Markdown, task.Description); tidy(text) != "" {
		return text
	}
	return ""
}
