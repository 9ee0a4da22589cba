package worktools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// aTask is the task that a tool is about. A shell takes it as the first word, or as --task.
type aTask struct {
	Task string `json:"task" required:"" cli:"-" help:"Key or id"`
	Word string `json:"key" required:"" xor:"task" mcp:"-" cli:"<TASK>" help:"The task's key or id"`
	Flag string `json:"task_id" required:"" xor:"task" mcp:"-" help:"The same as <TASK>"`
}

func (a aTask) task() string { return strings.TrimSpace(cmp.Or(a.Task, a.Word, a.Flag)) }

type getTaskArgs struct {
	aTask
	tool.LongText
}

var getTask = def[getTaskArgs]{
	Name: "get_task", Group: GroupWork, Class: tool.Read,
	Description:    "A task in full, with its parent, subtasks, blockers, files and recent comments.",
	CommandColumns: detailColumns,
	Run: func(ctx context.Context, c *call, a getTaskArgs) (tool.Result, error) {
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

func (a newTaskArgs) typed(parent string) plan.Task {
	return plan.Task{
		Title: a.Title, Description: a.Description, State: a.State, Priority: a.Priority, Type: a.Type,
		Assignees: a.Assignees, Placeholders: a.Placeholders, Labels: a.Labels, Estimate: a.Estimate, Due: a.Due, Start: a.Start,
		Fields: each.Of(a.CustomFields, typedField), Parent: parent, BlockedBy: a.BlockedBy,
	}
}

func typedField(field tool.NamedValue) plan.Field {
	return plan.Field{Name: field.Name, Value: field.Value.String()}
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
		task, err := c.editor(ctx).Create(ctx, a.List, a.typed(""))
		return c.written(ctx, task, err)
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
		task, err := c.editor(ctx).Create(ctx, "", a.typed(a.Parent))
		return c.written(ctx, task, err)
	},
}

type changeArgs struct {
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

func (a changeArgs) typed() plan.Change {
	return plan.Change{
		Title: a.Title, Description: a.Description, AppendDescription: a.AppendDescription,
		State: a.State, Priority: a.Priority, Type: a.Type, Estimate: a.Estimate, Due: a.Due, Start: a.Start,
		Fields:       each.Of(a.CustomFields, typedField),
		Assignees:    taskqueue.Delta{Add: a.AddAssignees, Remove: a.RemoveAssignees},
		Placeholders: taskqueue.Delta{Add: a.AddPlaceholders, Remove: a.RemovePlaceholders},
		Labels:       taskqueue.Delta{Add: a.AddLabels, Remove: a.RemoveLabels},
		BlockedBy:    taskqueue.Delta{Add: a.AddBlockedBy, Remove: a.RemoveBlockedBy},
	}
}

type updateTaskArgs struct {
	aTask
	changeArgs
}

var updateTask = def[updateTaskArgs]{
	Name: "update_task", Group: GroupWork, Class: tool.Write,
	Description:    `Change only what is given. "" clears a custom field.`,
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a updateTaskArgs) (tool.Result, error) {
		task, err := c.editor(ctx).Update(ctx, a.task(), a.typed())
		return c.written(ctx, task, err)
	},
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
