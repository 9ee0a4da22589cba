package clickuptools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// ClickUp answers OK when asked to remove a tag, dependency or link that is not there, so each removal reads the task first.

type taskTagArgs struct {
	Task task   `json:"task_id" required:""`
	Tag  string `json:"tag_name" required:"" help:"Tag name"`
}

// taskTagCommand is "TASK TAG", or "TAG" alone for the task being worked on.
type taskTagCommand struct {
	First  string `json:"task_or_tag" required:"" cli:"<TASK_OR_TAG>" help:"The task, or the tag if it stands alone"`
	Second string `json:"tag_name" required:"" xor:"task" cli:"<TAG_NAME>" help:"The tag"`
	Task   task   `json:"task_id" required:"" xor:"task" fallback:"task"`
}

func fromTagCommand(_ context.Context, a taskTagCommand) (taskTagArgs, error) {
	if a.Task.given() {
		return taskTagArgs{Task: a.Task, Tag: a.First}, nil
	}
	return taskTagArgs{Task: task{said: said{a.First}}, Tag: a.Second}, nil
}

var taskAddTag = def[taskTagArgs]{
	Name: "clickup_task_add_tag", Group: "task", Class: tool.Write,
	Description: "Put a tag on a task. A new tag is created.",
	CommandArgs: tool.ConvertFrom(fromTagCommand),
	Run: func(ctx context.Context, c *call, a taskTagArgs) (tool.Result, error) {
		t, err := c.readTask(ctx, a.Task)
		if err == nil {
			a.Tag, err = c.tagFor(ctx, t, a.Tag)
		}
		if err != nil {
			return tool.Result{}, err
		}
		return done(c.Tags.Add(ctx, a.Task.Ref, a.Tag), "Tag '%s' added to task %s", a.Tag, a.Task.Ref)
	},
}

var taskRemoveTag = def[taskTagArgs]{
	Name: "clickup_task_remove_tag", Group: "task", Class: tool.Destructive,
	Description: "Take a tag off a task.",
	CommandArgs: tool.ConvertFrom(fromTagCommand),
	Run: func(ctx context.Context, c *call, a taskTagArgs) (tool.Result, error) {
		t, err := c.readTask(ctx, a.Task)
		if err == nil {
			a.Tag, err = tagOn(t, a.Tag)
		}
		if err != nil {
			return tool.Result{}, err
		}
		return done(c.Tags.Remove(ctx, a.Task.Ref, a.Tag), "Tag '%s' removed from task %s", a.Tag, a.Task.Ref)
	},
}

// tagFor spells a tag as the task's space does, if it has it.
func (c *call) tagFor(ctx context.Context, t clickup.Task, name string) (string, error) {
	return c.names.Tag(ctx, resolve.InSpace(t.Space.ID), name)
}

func tagOn(t clickup.Task, name string) (string, error) {
	return match.Strings("tag of task "+t.ID, each.Of(t.Tags, func(tag clickup.Tag) string { return tag.Name })).Exact(name)
}

type dependencyArgs struct {
	onTask
	DependsOn    task `json:"depends_on" required:"" xor:"other" help:"The task that it waits on"`
	DependencyOf task `json:"dependency_of" required:"" xor:"other" help:"Or the task that waits on it"`
}

func (a *dependencyArgs) other() *clickup.TaskRef {
	if a.DependsOn.given() {
		return &a.DependsOn.Ref
	}
	return &a.DependencyOf.Ref
}

// relation also returns the dependency's verb.
func (a *dependencyArgs) relation() (clickup.Relation, string) {
	if a.DependsOn.given() {
		return clickup.DependsOn(a.DependsOn.Ref), "wait on"
	}
	return clickup.DependencyOf(a.DependencyOf.Ref), "block"
}

var taskAddDep = def[dependencyArgs]{
	Name: "clickup_task_add_dep", Group: "task", Class: tool.Write,
	Description: "Add a dependency: make a task wait on another that blocks it, or block another.",
	Run: func(ctx context.Context, c *call, a dependencyArgs) (tool.Result, error) {
		if err := c.sameStyle(ctx, &a.Task.Ref, a.other()); err != nil {
			return tool.Result{}, err
		}
		relation, verb := a.relation()
		return done(c.Tasks.AddDependency(ctx, a.Task.Ref, relation), "Dependency added: task %s will %s %s", a.Task.Ref, verb, a.other())
	},
}

var taskRemoveDep = def[dependencyArgs]{
	Name: "clickup_task_remove_dep", Group: "task", Class: tool.Destructive,
	Description: "Remove a dependency, so that one task no longer blocks or waits on the other.",
	Run: func(ctx context.Context, c *call, a dependencyArgs) (tool.Result, error) {
		t, err := c.readPair(ctx, a.Task, a.other())
		if err != nil {
			return tool.Result{}, err
		}
		relation, verb := a.relation()
		related := t.Blocks()
		if a.DependsOn.given() {
			related = t.WaitsOn()
		}
		if !slices.Contains(related, a.other().String()) {
			return tool.Result{}, fmt.Errorf("%w: task %s does not %s %s, so nothing was changed; it waits on %v and blocks %v",
				clickup.ErrInvalid, a.Task.Ref, verb, a.other(), t.WaitsOn(), t.Blocks())
		}
		return done(c.Tasks.RemoveDependency(ctx, t.Ref(), relation), "Dependency removed from task %s", a.Task.Ref)
	},
}

// readPair reads a task, and names other as the task's own relations do.
func (c *call) readPair(ctx context.Context, first task, other *clickup.TaskRef) (t clickup.Task, err error) {
	if t, err = c.readTask(ctx, first); err == nil {
		*other, err = c.names.NativeTask(ctx, *other)
	}
	return t, err
}

type linkArgs struct {
	Task  task `json:"task_id" required:"" cli:"<ID>"`
	Other task `json:"links_to" required:"" cli:"<TARGET_ID>" help:"The other task"`
}

var taskLink = def[linkArgs]{
	Name: "clickup_task_link", Group: "task", Class: tool.Write,
	Description: "Link two related tasks. Neither blocks the other.",
	Run: func(ctx context.Context, c *call, a linkArgs) (tool.Result, error) {
		if err := c.sameStyle(ctx, &a.Task.Ref, &a.Other.Ref); err != nil {
			return tool.Result{}, err
		}
		t, err := c.Tasks.Link(ctx, a.Task.Ref, a.Other.Ref)
		// ClickUp's reply is the whole task, of which only the links are news.
		data := map[string]any{"task": map[string]any{"id": t.ID, "name": t.Name, "linked_tasks": rawAt(t, "linked_tasks")}}
		return tool.Messagef("Task %s linked to %s", a.Task.Ref, a.Other.Ref).With("data", data), err
	},
}

var taskUnlink = def[linkArgs]{
	Name: "clickup_task_unlink", Group: "task", Class: tool.Destructive,
	Description: "Remove the link between two tasks.",
	Run: func(ctx context.Context, c *call, a linkArgs) (tool.Result, error) {
		t, err := c.readPair(ctx, a.Task, &a.Other.Ref)
		if err != nil {
			return tool.Result{}, err
		}
		if !slices.Contains(linkedTo(t), a.Other.Ref.String()) {
			return tool.Result{}, fmt.Errorf("%w: task %s is not linked to %s, so nothing was changed; its links are %v", clickup.ErrInvalid, a.Task.Ref, a.Other.Ref, linkedTo(t))
		}
		_, err = c.Tasks.Unlink(ctx, t.Ref(), a.Other.Ref)
		return done(err, "Task %s unlinked from %s", a.Task.Ref, a.Other.Ref)
	},
}

func linkedTo(t clickup.Task) []string {
	return each.Of(t.Links, func(link clickup.TaskLink) string {
		if link.TaskID == t.ID {
			return link.LinkID
		}
		return link.TaskID
	})
}

// rawAt returns the JSON under a path of keys, or nil.
func rawAt(value response, path ...string) json.RawMessage {
	text := string(value.JSON())
	for _, key := range path {
		s := jsonscan.New(text)
		if !s.Find(key) {
			return nil
		}
		text = s.Value()
	}
	return json.RawMessage(text)
}
