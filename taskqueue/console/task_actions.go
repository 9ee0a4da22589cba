package console

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// addTask adds a task to a list, or a subtask to a parent.
func addTask(ctx context.Context, v *visit, o *outcome) error {
	task, err := v.editor(o).Create(ctx, v.value("list"), plan.Task{
		Title: v.value("title"), Description: v.text("description"), Priority: v.value("priority"), Parent: v.value("parent"),
	})
	o.sayf("Added %s to %s.", keyOf(task.Ref()), task.State.Name)
	return err
}

// editTask saves only the fields that the person changed, so that other people's changes to the rest are kept.
func editTask(ctx context.Context, v *visit, o *outcome) error {
	task, list, err := readTask(ctx, v.Board, v.request.PathValue("task"))
	if err != nil {
		return err
	}
	var change plan.Change
	var changed, clashes []string
	for _, f := range slices.Concat(textFields(task), otherFields(task, list, v.Zone)) {
		seenName, values := "seen-"+f.Name, v.request.PostForm[f.Name]
		seen, typed := v.value(seenName), f.digest(values)
		switch {
		case seen == "" || typed == seen || typed == f.Seen():
		case seen != f.Seen():
			clashes = append(clashes, f.clash())
			o.Seen = append(o.Seen, hiddenField{seenName, f.Seen()})
		default:
			f.set(&change, values)
			changed = append(changed, f.Label)
		}
	}
	switch {
	case len(clashes) > 0:
		return changedf("while you were editing, someone changed %s. Nothing was saved: save again to replace that with yours", strings.Join(clashes, " and "))
	case len(changed) == 0:
		o.sayf("Nothing was changed.")
		return nil
	}
	_, err = v.editor(o).Update(ctx, task.ID, change)
	o.sayf("Saved: %s.", strings.Join(changed, ", "))
	return err
}

// clash says what a field holds now, unless that is too long for a sentence.
func (f field) clash() string {
	if f.Control == textControl || f.Shown() == "" {
		return f.Label
	}
	return f.Label + " to “" + shorten(f.Shown(), 100) + "”"
}

func moveTask(ctx context.Context, v *visit, o *outcome) error {
	task, err := v.Board.Task(ctx, v.request.PathValue("task"))
	if err != nil {
		return err
	}
	if task.State.ID != v.value("from") {
		return changedf("%s has moved to %s since you looked, and was left there", keyOf(task.Ref()), task.State.Name)
	}
	task, err = v.editor(o).Update(ctx, task.ID, plan.Change{State: v.value("to")})
	o.sayf("Moved %s to %s.", keyOf(task.Ref()), task.State.Name)
	return err
}

func changeBlockers(ctx context.Context, v *visit, o *outcome) error {
	task, err := v.Board.Task(ctx, v.request.PathValue("task"))
	if err != nil {
		return err
	}
	delta := taskqueue.Delta{Add: strings.Fields(strings.ReplaceAll(v.value("add"), ",", " "))}
	if id := v.value("remove"); id != "" {
		if !slices.ContainsFunc(task.Detail.Blockers, func(blocker taskqueue.TaskRef) bool { return blocker.ID == id }) {
			return changedf("%s no longer waits for that task", keyOf(task.Ref()))
		}
		delta.Remove = []string{id}
	}
	_, err = v.editor(o).Update(ctx, task.ID, plan.Change{BlockedBy: delta})
	o.sayf("Saved the blockers of %s.", keyOf(task.Ref()))
	return err
}

func addComment(ctx context.Context, v *visit, o *outcome) error {
	_, err := v.Board.AddComment(ctx, v.request.PathValue("task"), v.text("text"))
	o.sayf("Commented.")
	return err
}
