package clickuptools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type taskGetArgs struct {
	onTask
	Subtasks bool `json:"include_subtasks" cli:"subtasks" help:"List its subtasks"`
	Comments bool `json:"comments" help:"Add its latest comments"`
	Markdown bool `json:"include_markdown_description" cli:"markdown" help:"Give plain and markdown text apart"`
	CustomID bool `json:"custom_task_id" cli:"custom-task-id" mcp:"-" help:"The id is a custom one, whatever it looks like"`
	tool.LongText
}

const taskDetails = ",due_time?,start_date?,start_time?,type?,list?,also_in?,parent?,tags?,estimate?,tracked?,points?,custom_fields?," +
	"checklists?,waits_on?,blocks?,links?,subtasks?,subtask_count?,attachments?,url?"

var taskGet = def[taskGetArgs]{
	Name: "clickup_task_get", Group: "task", Class: tool.Read,
	Description:    "Get a task with all that is set: markdown description, tags, custom fields, checklists with item ids, dependencies, comments. Any task_id may be a custom id (ENG-12).",
	Columns:        taskCommandColumns + ",description,custom_id?" + taskDetails,
	CommandColumns: taskColumns + taskDetails + ",description?",
	Run: func(ctx context.Context, c *call, a taskGetArgs) (result tool.Result, err error) {
		if a.CustomID {
			if a.Task.Ref, err = c.names.CustomTask(ctx, a.Task.text); err != nil {
				return result, err
			}
		}
		// Subtasks are always read, since nothing else says whether a task has any.
		t, err := c.Tasks.Get(ctx, a.Task.Ref, clickup.TaskOptions{Subtasks: true, Markdown: true})
		if err != nil {
			return result, err
		}
		subtaskCount := compact.Cell{Key: "subtask_count"}
		if !a.Subtasks && len(t.Subtasks) > 0 {
			subtaskCount.Text, t.Subtasks = strconv.Itoa(len(t.Subtasks)), nil
		}
		row := c.taskRow(ctx)(t)
		row.Computed = slices.Concat(row.Computed, c.detailCells(ctx, t), c.relationCells(ctx, t), []compact.Cell{subtaskCount})
		if !a.Markdown && t.Markdown != "" { // the plain text has lost its links and images
			row.Computed = append(row.Computed, compact.Cell{Key: "description", Text: t.Markdown})
		}
		var more bool
		if a.Comments {
			if more, err = c.addComments(ctx, &row, t); err != nil {
				return result, err
			}
		}
		result = leavingOut(tool.Rows(row), when(more, "any older comments ("+tool.Name(ctx, "clickup_comment_list")+")"))
		result.Columns = columnsIf(map[string]bool{"markdown_description": a.Markdown, "archived": t.Archived, "comments": a.Comments})
		return result, nil
	},
}

// columnsIf returns the columns that are wanted.
func columnsIf(wanted map[string]bool) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(wanted)), func(column string) bool { return !wanted[column] })
}

// addComments adds the latest page of a task's comments, oldest first and with their replies.
func (c *call) addComments(ctx context.Context, row *compact.Row, t clickup.Task) (more bool, _ error) {
	page, err := c.Comments.List(t.Ref()).Page(ctx)
	if err != nil {
		return false, err
	}
	var lines []string
	whole := []json.RawMessage{}
	for _, comment := range slices.Backward(page.Items) {
		replies, err := c.replies(ctx, comment)
		if err != nil {
			return false, err
		}
		lines = append(lines, c.commentLine(ctx, comment))
		for _, reply := range replies {
			lines = append(lines, "  "+c.commentLine(ctx, reply))
		}
		whole = append(whole, withKey(comment.JSON(), "replies", each.Of(replies, clickup.Comment.JSON)))
	}
	row.JSON, row.Computed = withKey(row.JSON, "comments", whole), append(row.Computed, linesCell("comments", lines))
	return page.More, nil
}

func (c *call) detailCells(ctx context.Context, t clickup.Task) []compact.Cell {
	var checklists []string
	for _, checklist := range t.Checklists {
		checklists = append(checklists, fmt.Sprintf("%s (%s)", checklist.Name, checklist.ID))
		checklists = append(checklists, checklistLines(checklist.Items, "")...)
	}
	return []compact.Cell{
		{Key: "type", Text: c.names.TaskTypeName(ctx, t.TypeID)},
		linesCell("also_in", each.Of(t.Locations, func(l clickup.Container) string { return cmp.Or(l.Name, l.ID) })),
		linesCell("checklists", checklists),
		linesCell("subtasks", each.Of(t.Subtasks, taskLine)),
		linesCell("attachments", each.Of(t.Attachments, func(file clickup.Attachment) string { return file.Title })),
	}
}

// relationCells names the tasks that t waits on, blocks and links to. ClickUp gives only their ids, so each costs a request.
func (c *call) relationCells(ctx context.Context, t clickup.Task) []compact.Cell {
	const mostRead = 30
	ids := slices.Concat(t.WaitsOn(), t.Blocks(), linkedTo(t))
	related, err := tasksearch.Lookup(ctx, c.finder().Source, ids[:min(len(ids), mostRead)]...)
	switch {
	case err != nil:
		tool.Notef(ctx, "Some related tasks are shown by id alone: %v", err)
	case len(ids) > mostRead:
		tool.Notef(ctx, "Related tasks past the first %d are shown by id alone.", mostRead)
	}
	line := func(id string) string {
		other, found := related[id]
		switch {
		case found:
			return taskLine(other)
		case err == nil && slices.Index(ids, id) < mostRead:
			return id + " (deleted, or not visible to you)"
		}
		return id
	}
	return []compact.Cell{
		linesCell("waits_on", each.Of(t.WaitsOn(), line)),
		linesCell("blocks", each.Of(t.Blocks(), line)),
		linesCell("links", each.Of(linkedTo(t), line)),
	}
}

// taskLine names a task that another one mentions.
func taskLine(t clickup.Task) string {
	return strings.TrimSpace(fmt.Sprintf("%s [%s%s] %s (%s)", t.CustomID, t.Status.Name, when(t.Archived, ", archived"), t.Name, t.ID))
}

func checklistLines(items []clickup.ChecklistItem, indent string) (lines []string) {
	for _, item := range items {
		box := "[ ]"
		if item.Resolved {
			box = "[x]"
		}
		assignee := when(item.Assignee.ID != 0, ", assigned to "+item.Assignee.DisplayName())
		lines = append(lines, fmt.Sprintf("%s%s %s (%s)%s", indent, box, item.Name, item.ID, assignee))
		lines = append(lines, checklistLines(item.Children, indent+"  ")...)
	}
	return lines
}
