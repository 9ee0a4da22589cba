package resolve

import (
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// Task names a task given by id, CU- id, custom id or URL. ClickUp's own ids are small letters and
// digits, so one with a capital, a hyphen or an underscore is custom: ENG-12, eng-12 or PROJ123.
// Only a custom id may need a request, for the id of the workspace.
func (r *Resolver) Task(ctx context.Context, text string) (clickup.TaskRef, error) {
	id, workspace, err := taskID(text)
	if err != nil {
		return clickup.TaskRef{}, err
	}
	if len(id) > len("CU-") && strings.EqualFold(id[:3], "CU-") && workspace == "" {
		id = id[3:]
		if !strings.ContainsAny(id, "-_") {
			return clickup.TaskID(strings.ToLower(id)), nil
		}
	}
	if id == strings.ToLower(id) && !strings.ContainsAny(id, "-_") {
		return clickup.TaskID(id), nil
	}
	return r.In(workspace).CustomTask(ctx, id)
}

// CustomTask is [Resolver.Task] for an id that is custom whatever it looks like.
func (r *Resolver) CustomTask(ctx context.Context, text string) (clickup.TaskRef, error) {
	id, workspace, err := taskID(text)
	if err == nil {
		workspace, err = r.In(workspace).Workspace(ctx)
	}
	if err != nil {
		return clickup.TaskRef{}, err
	}
	return clickup.CustomTaskID(workspace, strings.ToUpper(id)), nil
}

// NativeTask names a task by ClickUp's own id, for the endpoints that take no other.
// For a custom id it reads the task, each time: a custom id can pass to another task.
func (r *Resolver) NativeTask(ctx context.Context, task clickup.TaskRef) (clickup.TaskRef, error) {
	if !task.IsCustom() {
		return task, nil
	}
	found, err := r.client.Tasks.Get(ctx, task, clickup.TaskOptions{})
	return found.Ref(), err
}

func taskID(text string) (id, workspace string, err error) {
	id = strings.TrimPrefix(strings.TrimSpace(text), "#")
	if link, ok := parseLink(id); ok && link.kind == taskKind {
		id, workspace = link.id, link.workspace
	}
	if !isSlug(id) {
		return "", "", fmt.Errorf("%w: %.200q is not a task: give its id, its custom id or its URL", clickup.ErrInvalid, text)
	}
	return id, workspace, nil
}

// IsCustomTaskID guesses whether a word in a git branch's name is a custom task id, such as ENG-12. Those
// that start as branches commonly do, such as FIX-12, are not. For an id that a person gave, use [Resolver.Task].
func IsCustomTaskID(id string) bool {
	const (
		letters     = "ABCDEFGHIJKLMNOPQRSTUVWXYZ"
		branchWords = " FEATURE FEAT BUGFIX BUG FIX HOTFIX RELEASE CHORE DOCS DOC REFACTOR TEST CI PERF BUILD STYLE WIP TMP "
	)
	prefix, number, _ := strings.Cut(id, "-")
	return isID(number) && len(prefix) >= 2 && strings.Contains(letters, prefix[:1]) &&
		strings.Trim(prefix, letters+"0123456789") == "" && !strings.Contains(branchWords, " "+prefix+" ")
}
