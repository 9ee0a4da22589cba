package worktools

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/parse"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	taskColumns   = "key,title,state,priority,assignees,placeholders?,labels?,type?,estimate?,due?,start?,parent?"
	detailColumns = taskColumns + ",creator?,answers?,open_question?,sent_back?,description?,custom_fields?,checklists?,attachments?," +
		"parent_title?,parent_description?,subtasks?,blockers?,comments?"
)

type taskView struct {
	ID           string   `json:"id"`
	Key          string   `json:"key,omitempty"`
	Title        string   `json:"title,omitempty"`
	State        string   `json:"state,omitempty"`
	Priority     string   `json:"priority,omitempty"`
	Assignees    []string `json:"assignees,omitempty"`
	Placeholders []string `json:"placeholders,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	Type         string   `json:"type,omitempty"`
	Estimate     string   `json:"estimate,omitempty"`
	Start        string   `json:"start,omitempty"`
	Due          string   `json:"due,omitempty"`
	Parent       string   `json:"parent,omitempty"`
	Why          string   `json:"why,omitempty"`

	Creator string `json:"creator,omitempty"`
	guidanceView
	Description  string      `json:"description,omitempty"`
	CustomFields []fieldView `json:"custom_fields,omitempty"`
	contextView
	Subtasks      []refView     `json:"subtasks,omitempty"`
	Blockers      []refView     `json:"blockers,omitempty"`
	Comments      []commentView `json:"comments,omitempty"`
	OlderComments bool          `json:"older_comments,omitempty"`
}

type refView struct {
	Key     string `json:"key"`
	Title   string `json:"title,omitempty"`
	State   string `json:"state,omitempty"`
	Summary string `json:"summary,omitempty"`
}

type fieldView struct {
	Name  string `json:"name"`
	Value any    `json:"value"`
	text  string
}

type commentView struct {
	ID      string        `json:"id,omitempty"`
	Author  string        `json:"author,omitempty"`
	Created string        `json:"created,omitempty"`
	Text    string        `json:"text,omitempty"`
	Replies []commentView `json:"replies,omitempty"`
}

// TaskJSON returns a task as the tools show it, with its times in zone.
func TaskJSON(task taskqueue.Task, zone *time.Location) ([]byte, error) {
	return json.Marshal(viewTask(task, zone))
}

func viewTask(t taskqueue.Task, zone *time.Location) taskView {
	v := taskView{
		ID: t.ID, Key: cmp.Or(t.Key, t.ID), Title: t.Title, State: t.State.Name, Labels: t.Labels, Type: t.Type.Name,
		Assignees:    each.Of(t.Assignees, func(p taskqueue.Person) string { return p.Name }),
		Placeholders: each.Of(t.Placeholders, placeholderName),
		Estimate:     taskqueue.FormatEstimate(t.Estimate),
		Start:        viewDate(t.Start, zone),
		Due:          viewDate(t.Due, zone),
		Parent:       cmp.Or(t.ParentKey, t.ParentID),
		Why:          viewWhy(t.Why, zone),
	}
	if t.Priority != taskqueue.NoPriority {
		v.Priority = t.Priority.String()
	}
	d := t.Detail
	if d == nil {
		return v
	}
	v.Creator, v.Description, v.OlderComments = d.Creator.Name, d.Description, d.OlderComments
	v.Subtasks, v.Blockers, v.Comments = each.Of(d.Subtasks, viewRef), each.Of(d.Blockers, viewRef), viewComments(d.Comments, zone)
	v.guidanceView, v.contextView = viewGuidance(d), viewContext(d)
	if d.Parent != nil {
		v.Parent = viewRef(*d.Parent).Key
	}
	for _, value := range d.Fields {
		if len(value.Values) > 0 {
			v.CustomFields = append(v.CustomFields, viewField(value))
		}
	}
	return v
}

func placeholderName(p taskqueue.Placeholder) string { return p.Name }

func viewTime(t time.Time, zone *time.Location) string {
	if t.IsZero() {
		return ""
	}
	return t.In(zone).Format(time.RFC3339)
}

func viewDate(d taskqueue.Due, zone *time.Location) string {
	if d.HasTime || d.Time.IsZero() {
		return viewTime(d.Time, zone)
	}
	return d.Time.Format(time.DateOnly)
}

func viewWhy(why taskqueue.Why, zone *time.Location) string {
	why.Until = why.Until.In(zone)
	return why.String()
}

func viewRef(t taskqueue.TaskRef) refView {
	return refView{cmp.Or(t.Key, t.ID), t.Title, t.State.Name, t.Summary}
}

func viewField(f taskqueue.FieldValue) fieldView {
	text := strings.Join(f.Values, ", ")
	v := fieldView{Name: f.Field.Name, Value: text, text: text}
	switch f.Field.Kind {
	case taskqueue.MultiSelectField:
		v.Value = f.Values
	case taskqueue.CheckboxField:
		v.Value = text == "true"
	case taskqueue.NumberField:
		if number, err := parse.Number(text); err == nil {
			v.Value = number
		}
	}
	return v
}

func viewComments(comments []taskqueue.Comment, zone *time.Location) []commentView {
	return each.Of(comments, func(c taskqueue.Comment) commentView {
		return commentView{Author: c.Author.Name, Created: viewTime(c.Created, zone), Text: c.Text, Replies: viewComments(c.Replies, zone)}
	})
}

// cells are the nested parts of a task as a person would read them.
func (v taskView) cells() []compact.Cell {
	return slices.Concat(v.guidanceView.cells(), v.contextView.cells(), []compact.Cell{
		lines("custom_fields", v.CustomFields, func(f fieldView) string { return f.Name + ": " + f.text }),
		lines("subtasks", v.Subtasks, refView.line),
		lines("blockers", v.Blockers, refView.line),
		lines("comments", v.Comments, commentView.line),
	})
}

func (r refView) line() string {
	line := fmt.Sprintf("%s %s (%s)", r.Key, r.Title, r.State)
	if r.Summary != "" {
		line += ": " + r.Summary
	}
	return line
}

func (c commentView) line() string {
	return strings.Join(append([]string{c.Author + ": " + c.Text}, each.Of(c.Replies, commentView.line)...), "\n  ")
}

func lines[T any](key string, items []T, line func(T) string) compact.Cell {
	return compact.Cell{Key: key, Text: strings.Join(each.Of(items, line), "\n")}
}

// answer is object for a model and for JSON output, and rows for a shell's other
// formats. They have no place for the rest of the object, so notes say it.
func answer[Row any](ctx context.Context, object any, rows []Row, notes ...string) (tool.Result, error) {
	return tool.Result{Object: object, Rows: func(emit func(compact.Row) error) (none pagination.Summary, _ error) {
		for _, value := range rows {
			text, err := json.Marshal(value)
			if err != nil {
				return none, err
			}
			row := compact.Row{JSON: text}
			if nested, ok := any(value).(interface{ cells() []compact.Cell }); ok {
				row.Computed = nested.cells()
			}
			if err := emit(row); err != nil {
				return none, err
			}
		}
		for _, note := range notes {
			if note != "" {
				tool.Notef(ctx, "%s", note)
			}
		}
		return none, nil
	}}, nil
}

// single answers {key: value}, which is one row.
func single[T any](ctx context.Context, key string, value T) (tool.Result, error) {
	return answer(ctx, map[string]T{key: value}, []T{value})
}

// written answers a write with the task as it now stands, in brief.
func (c *call) written(ctx context.Context, task taskqueue.Task, err error) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	task.Detail = nil
	return single(ctx, "task", viewTask(task, c.zone()))
}
