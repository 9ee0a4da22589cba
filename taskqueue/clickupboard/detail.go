package clickupboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Task implements [taskqueue.Tasks].
func (b *Board) Task(ctx context.Context, task string) (taskqueue.Task, error) {
	r, f, err := b.find(ctx, task)
	if err != nil {
		return taskqueue.Task{}, err
	}
	if err := r.addRelatives(ctx, &f.Item); err != nil {
		return taskqueue.Task{}, err
	}
	f.Detail.Comments, f.Detail.OlderComments, err = r.comments(ctx, f.ID)
	if err != nil || b.config.Ledger == nil || !mayHaveHistory(f.Detail) {
		return f.Task, err
	}
	queue, err := b.queue(ctx)
	if err != nil {
		return taskqueue.Task{}, err
	}
	err = queue.AddHistory(ctx, &f.Task)
	return f.Task, err
}

// mayHaveHistory spares most reads the opening of the ledger. A question and a sending back each leave a comment with a marker.
func mayHaveHistory(detail *taskqueue.TaskDetail) bool {
	marked := func(comment taskqueue.Comment) bool { return strings.Contains(comment.Text, "(claim ") }
	finished := func(blocker taskqueue.TaskRef) bool { return blocker.State.Category.Finished() }
	return detail.OlderComments || slices.ContainsFunc(detail.Comments, marked) || slices.ContainsFunc(detail.Blockers, finished)
}

// addRelatives reads a task's parent and blockers, and leaves out those that the board does not show.
func (r *reader) addRelatives(ctx context.Context, item *taskqueue.Item) error {
	if item.ParentID != "" {
		parent, err := r.find(ctx, item.ParentID)
		if err == nil {
			item.SetParent(parent.Task)
		} else if !errors.Is(err, taskqueue.ErrNotFound) {
			return err
		}
	}
	for _, id := range item.BlockerIDs {
		blocker, err := r.find(ctx, id)
		if err == nil {
			item.Detail.Blockers = append(item.Detail.Blockers, blocker.Ref())
		} else if !errors.Is(err, taskqueue.ErrNotFound) {
			return err
		}
	}
	return nil
}

// basicDetail is the part of a task's Detail that a listing has too.
func (r *reader) basicDetail(t clickup.Task) *taskqueue.TaskDetail {
	return &taskqueue.TaskDetail{Creator: r.person(t.Creator), Description: description(t)}
}

// detail is as much of a task's Detail as takes no further request.
func (r *reader) detail(ctx context.Context, t clickup.Task) (*taskqueue.TaskDetail, error) {
	detail := r.basicDetail(t)
	detail.Checklists = each.Of(t.Checklists, checklistOf)
	for _, file := range t.Attachments {
		detail.Attachments = append(detail.Attachments, taskqueue.Attachment{Name: file.Title, URL: file.URL})
	}
	for _, field := range t.CustomFields {
		if !field.IsSet() || holdsPlaceholders(field) {
			continue
		}
		values, err := r.fieldValues(ctx, field)
		if err != nil {
			return nil, err
		}
		detail.Fields = append(detail.Fields, taskqueue.FieldValue{Field: fieldOf(field), Values: values})
	}
	for _, sub := range t.Subtasks {
		if sub.Archived || sub.Parent != "" && sub.Parent != t.ID {
			continue
		}
		state, err := r.state(ctx, t.List.ID, sub.Status)
		if err != nil {
			return nil, err
		}
		detail.Subtasks = append(detail.Subtasks, taskqueue.TaskRef{ID: sub.ID, Key: cmp.Or(sub.CustomID, sub.ID), Title: sub.Name, State: state})
	}
	return detail, nil
}

// description reads the space that clears one as nothing.
func description(t clickup.Task) string {
	if text := cmp.Or(t.Markdown, t.Description); strings.TrimSpace(text) != "" {
		return text
	}
	return ""
}

// checklistOf puts a nested item after its parent, in the order in which ClickUp shows them.
func checklistOf(checklist clickup.Checklist) taskqueue.Checklist {
	items := checklist.AllItems()
	slices.SortStableFunc(items, func(a, b clickup.ChecklistItem) int { return cmp.Compare(a.OrderIndex, b.OrderIndex) })
	converted := taskqueue.Checklist{Name: checklist.Name}
	added := map[string]bool{}
	var add func(item clickup.ChecklistItem)
	add = func(item clickup.ChecklistItem) {
		if added[item.ID] {
			return
		}
		added[item.ID] = true
		converted.Items = append(converted.Items, taskqueue.ChecklistItem{Text: item.Name, Done: item.Resolved})
		for _, child := range items {
			if child.Parent == item.ID {
				add(child)
			}
		}
	}
	for _, item := range items {
		if item.Parent == "" {
			add(item)
		}
	}
	for _, item := range items { // any whose parent is missing
		add(item)
	}
	return converted
}
