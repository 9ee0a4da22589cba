package worktools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// aTask is the task that a tool is about. A shell takes it as the first word, or as --task.
type aTask struct {
	Task string `json:"task" required:"" cli:"-" help:"Key or id"`
	Word string `json:"key" required:"" xor:"task" mcp:"-" cli:"<TASK>" help:"The task's key or id"`
	Flag string `json:"task_id" required:"" xor:"task" mcp:"-" help:"The same as <TASK>"`
}

func (a aTask) task() string { return strings.TrimSpace(cmp.Or(a.Task, a.Word, a.Flag)) }

var getTask = def[aTask]{
	Name: "get_task", Group: GroupWork, Class: tool.Read,
	Description:    "A task in full, with its parent, subtasks, blockers, files and recent comments.",
	CommandColumns: detailColumns,
	Run: func(ctx context.Context, c *call, a aTask) (tool.Result, error) {
		task, err := c.tasks.Task(ctx, a.task())
		if err != nil {
			return tool.Result{}, err
		}
		return single(ctx, "task", viewTask(task, c.zone()))
	},
}

type newTaskArgs struct {
	Title        string           `json:"title" required:"" help:"One line"`
	Description  string           `json:"description" file:"" help:"Markdown"`
	State        string           `json:"state" help:"State name"`
	Priority     string           `json:"priority" help:"urgent, high, normal or low"`
	Assignees    []string         `json:"assignees" cli:"assignee" help:"Name, email or me"`
	Placeholders []string         `json:"placeholders" cli:"placeholder" help:"Names to plan with, not members"`
	Labels       []string         `json:"labels" cli:"label" help:"Label names"`
	Type         string           `json:"type" help:"Type name"`
	Estimate     string           `json:"estimate" help:"Hours, or 1h 30m"`
	Start        string           `json:"start" help:"Not claimed before this date"`
	Due          string           `json:"due" help:"2027-01-15, friday or +3d"`
	CustomFields tool.NamedValues `json:"custom_fields" cli:"field,custom-field" help:"By field name"`
	BlockedBy    []string         `json:"blocked_by" help:"Tasks to finish first"`
}

type createTaskArgs struct {
	aList
	newTaskArgs
}

var createTask = def[createTaskArgs]{
	Name: "create_task", Group: GroupWork, Class: tool.Write,
	Description:    "Create a task, by default unassigned and in the first todo state.",
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a createTaskArgs) (tool.Result, error) {
		listID, err := c.listID(ctx, a.List)
		if err != nil {
			return tool.Result{}, err
		}
		return c.create(ctx, listID, "", a.newTaskArgs)
	},
}

type createSubtaskArgs struct {
	Parent string `json:"parent" required:"" help:"Task key or id"`
	newTaskArgs
}

var createSubtask = def[createSubtaskArgs]{
	Name: "create_subtask", Group: GroupWork, Class: tool.Write,
	Description:    "Create a subtask, in its parent's list.",
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a createSubtaskArgs) (tool.Result, error) {
		parent, err := c.tasks.Task(ctx, strings.TrimSpace(a.Parent))
		if err != nil {
			return tool.Result{}, err
		}
		return c.create(ctx, parent.ListID, parent.ID, a.newTaskArgs)
	},
}

func (c *call) create(ctx context.Context, listID, parent string, a newTaskArgs) (tool.Result, error) {
	n := &names{call: c}
	if given(a.State+a.Type) || len(a.Assignees)+len(a.Placeholders)+len(a.Labels)+len(a.CustomFields) > 0 {
		n = c.namesIn(ctx, listID)
	}
	draft := taskqueue.NewTask{
		ListID: listID, Parent: parent, Title: a.Title, Description: a.Description,
		StateID:        one(n, a.State, n.stateID),
		Priority:       one(n, a.Priority, parsePriority),
		AssigneeIDs:    all(n, a.Assignees, n.personID(ctx, "person", n.list.People)),
		PlaceholderIDs: all(n, a.Placeholders, n.placeholderID),
		Labels:         all(n, a.Labels, n.labelToAdd),
		TypeID:         one(n, a.Type, n.typeID),
		Estimate:       one(n, a.Estimate, parseEstimate),
		Start:          one(n, a.Start, c.parseStart),
		Due:            one(n, a.Due, c.parseDue),
		Fields:         n.fieldValues(a.CustomFields),
		BlockedBy:      each.Of(a.BlockedBy, strings.TrimSpace),
	}
	if n.err != nil {
		return tool.Result{}, n.err
	}
	task, err := c.tasks.CreateTask(ctx, draft)
	if err == nil {
		n.noteNewLabels(ctx, draft.Labels)
	}
	return c.written(ctx, task, err)
}

// noteNewLabels lets a caller who mistyped a label see that it made another.
func (n *names) noteNewLabels(ctx context.Context, added []string) {
	fresh := slices.DeleteFunc(slices.Clone(added), func(label string) bool { return slices.Contains(n.list.Labels, label) })
	if len(fresh) > 0 && n.cache != nil {
		n.cache.Forget()
	}
	if len(n.list.Labels) == 0 {
		return
	}
	for _, label := range fresh {
		tool.Notef(ctx, "The label %q is new. The nearest that the list had: %s.", label, strings.Join(match.Nearest(label, n.list.Labels, 5), ", "))
	}
}

type updateTaskArgs struct {
	aTask
	Title              *string          `json:"title" clear:"-" help:"New title"`
	Description        *string          `json:"description" clear:"" file:"" help:"Replaces it"`
	AppendDescription  string           `json:"append_description" file:"" help:"Text to add at the end"`
	State              string           `json:"state" help:"State name"`
	Priority           string           `json:"priority" clear:"none" help:"urgent, high, normal, low or none"`
	Type               string           `json:"type" help:"Type name"`
	Estimate           *string          `json:"estimate" clear:"" help:"Hours, or 1h 30m"`
	Start              *string          `json:"start" clear:"" help:"Not claimed before this date"`
	Due                *string          `json:"due" clear:"" help:"2027-01-15, friday or +3d"`
	CustomFields       tool.NamedValues `json:"custom_fields" cli:"field,custom-field" help:"By field name"`
	AddAssignees       []string         `json:"add_assignees" cli:"add-assignee" help:"Name, email or me"`
	RemoveAssignees    []string         `json:"remove_assignees" cli:"remove-assignee" help:"Name, email or me"`
	AddPlaceholders    []string         `json:"add_placeholders" cli:"add-placeholder" help:"Placeholder names"`
	RemovePlaceholders []string         `json:"remove_placeholders" cli:"remove-placeholder" help:"Placeholder names"`
	AddLabels          []string         `json:"add_labels" cli:"add-label" help:"Label names"`
	RemoveLabels       []string         `json:"remove_labels" cli:"remove-label" help:"Label names"`
	AddBlockedBy       []string         `json:"add_blocked_by" help:"Task keys or ids"`
	RemoveBlockedBy    []string         `json:"remove_blocked_by" help:"Task keys or ids"`
}

func (a updateTaskArgs) hasNames() bool {
	return given(a.State+a.Type) || len(a.CustomFields) > 0 ||
		len(slices.Concat(a.AddAssignees, a.RemoveAssignees, a.AddPlaceholders, a.RemovePlaceholders, a.AddLabels, a.RemoveLabels)) > 0
}

var updateTask = def[updateTaskArgs]{
	Name: "update_task", Group: GroupWork, Class: tool.Write,
	Description:    `Change only what is given. "" clears a custom field.`,
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a updateTaskArgs) (_ tool.Result, err error) {
		n, before := &names{call: c}, taskqueue.Task{}
		if a.hasNames() {
			if before, err = c.tasks.Task(ctx, a.task()); err != nil {
				return tool.Result{}, err
			}
			n = c.namesIn(ctx, before.ListID)
		}
		update := n.update(ctx, before, a)
		if n.err != nil {
			return tool.Result{}, n.err
		}
		if reflect.ValueOf(update).IsZero() {
			return tool.Result{}, taskqueue.Invalidf("nothing to change: give a new value, such as title or state")
		}
		task, err := c.tasks.UpdateTask(ctx, a.task(), update)
		if err == nil {
			n.noteNewLabels(ctx, update.Labels.Add)
		}
		return c.written(ctx, task, err)
	},
}

func (n *names) update(ctx context.Context, task taskqueue.Task, a updateTaskArgs) taskqueue.TaskUpdate {
	placeholderToRemove := func(name string) (string, error) {
		placeholder, err := wholeOrAmong(ctx, placeholderSet("placeholder on "+task.Key, task.Placeholders), n.list.Placeholders, name)
		return placeholder.ID, err
	}
	labelToRemove := func(name string) (string, error) {
		return wholeOrAmong(ctx, match.Strings("label on "+task.Key, task.Labels), n.list.Labels, name)
	}
	taskName := func(name string) (string, error) { return strings.TrimSpace(name), nil }
	update := taskqueue.TaskUpdate{
		Title: a.Title, Description: a.Description, AppendDescription: a.AppendDescription,
		StateID:  one(n, a.State, n.stateID),
		TypeID:   one(n, a.Type, n.typeID),
		Estimate: change(n, a.Estimate, parseEstimate),
		Start:    change(n, a.Start, n.parseStart),
		Due:      change(n, a.Due, n.parseDue),
		Fields:   n.fieldValues(a.CustomFields),
		AssigneeIDs: n.delta("assignees",
			all(n, a.AddAssignees, n.personID(ctx, "person", n.list.People)),
			all(n, a.RemoveAssignees, n.personID(ctx, "assignee of "+task.Key, task.Assignees))),
		PlaceholderIDs: n.delta("placeholders", all(n, a.AddPlaceholders, n.placeholderID), all(n, a.RemovePlaceholders, placeholderToRemove)),
		Labels:         n.delta("labels", all(n, a.AddLabels, n.labelToAdd), all(n, a.RemoveLabels, labelToRemove)),
		BlockedBy:      n.delta("blocked_by", all(n, a.AddBlockedBy, taskName), all(n, a.RemoveBlockedBy, taskName)),
	}
	if given(a.Priority) {
		update.Priority = change(n, &a.Priority, parsePriority)
	}
	return update
}

func (n *names) delta(argument string, add, remove []string) taskqueue.Delta {
	if n.err == nil && slices.ContainsFunc(add, func(item string) bool { return slices.Contains(remove, item) }) {
		n.err = taskqueue.Invalidf("add_%s and remove_%s name the same one: choose", argument, argument)
	}
	return taskqueue.Delta{Add: add, Remove: remove}
}

type addCommentArgs struct {
	aTask
	Text    string `json:"text" required:"" file:"" help:"Markdown"`
	ClaimID string `json:"claim_id" cli:"claim-id" help:"Renews that claim"`
}

var addComment = def[addCommentArgs]{
	Name: "add_comment", Group: GroupWork, Class: tool.Write,
	Description:    "Comment on a task.",
	CommandColumns: "id,author,created,text",
	Run: func(ctx context.Context, c *call, a addCommentArgs) (tool.Result, error) {
		// The renewal goes first, so that a call that is told to try again has not commented yet.
		var lost error
		if given(a.ClaimID) {
			if c.claimer == nil {
				return tool.Result{}, taskqueue.Invalidf("this board has no claims: leave claim_id out")
			}
			if lost = c.claimer.Renew(ctx, a.task(), strings.TrimSpace(a.ClaimID)); lost != nil && !errors.Is(lost, taskqueue.ErrClaimLost) {
				return tool.Result{}, lost
			}
		}
		comment, err := c.tasks.AddComment(ctx, a.task(), a.Text)
		if err != nil {
			return tool.Result{}, err
		}
		if lost != nil {
			return tool.Result{}, fmt.Errorf("%w (the text was saved as a comment)", lost)
		}
		return single(ctx, "comment", commentView{ID: comment.ID, Author: comment.Author.Name, Created: viewTime(comment.Created, c.zone()), Text: comment.Text})
	},
}
