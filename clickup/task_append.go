package clickup

import (
	"cmp"
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/paragraph"
	"github.com/clickcrew/clickcrew/internal/turn"
)

// appendAndEdit is Edit for an edit that appends to the description that the task has.
func (s TaskService) appendAndEdit(ctx context.Context, task TaskRef, edit TaskEdit) (Task, error) {
	id := task.id
	if task.custom { // all who append must know the task by one name
		found, err := s.Get(ctx, task, TaskOptions{})
		if err != nil {
			return Task{}, err
		}
		id = found.ID
	}
	end, err := turn.Take(ctx, "description/"+id)
	if err != nil {
		return Task{}, fmt.Errorf("waiting for another append to task %s: %w", task, err)
	}
	defer end()

	before, err := s.Get(ctx, task, TaskOptions{Markdown: true})
	if err != nil {
		return Task{}, err
	}
	edit.Markdown = Set(paragraph.Append(before.markdown(), edit.Append))
	return s.apply(ctx, task, edit, func(now Task) error {
		if paragraph.Arrived(before.markdown(), edit.Append, now.markdown()) {
			return edit.shownIn(now)
		}
		return fmt.Errorf("%w: the text is missing from the description of task %s, which someone else may have saved at the same time. "+
			"Read the task, and append again if it is still missing", ErrIgnored, task)
	})
}

// markdown returns the description. The space that clears one counts as nothing.
func (t Task) markdown() string {
	if text := cmp.Or(t.Markdown, t.Description); strings.TrimSpace(text) != "" {
		return text
	}
	return ""
}
