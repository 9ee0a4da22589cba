package clickup

import (
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/pagination"
)

// TaskQuery selects tasks. Its zero value is the tasks that are not closed, not archived
// and not subtasks, newest first. ClickUp has no text search and no order by priority,
// and answers an unknown status or assignee with no tasks.
type TaskQuery struct {
	Statuses      []string      `url:"statuses[]"`
	Assignees     []int64       `url:"assignees[]"`
	Tags          []string      `url:"tags[]"`
	TypeIDs       []int64       `url:"custom_items[]"`
	CustomFields  []FieldFilter `url:"custom_fields,json"`
	DueAfter      time.Time     `url:"due_date_gt"`
	DueBefore     time.Time     `url:"due_date_lt"`
	CreatedAfter  time.Time     `url:"date_created_gt"`
	CreatedBefore time.Time     `url:"date_created_lt"`
	UpdatedAfter  time.Time     `url:"date_updated_gt"`
	UpdatedBefore time.Time     `url:"date_updated_lt"`
	DoneAfter     time.Time     `url:"date_done_gt"`
	DoneBefore    time.Time     `url:"date_done_lt"`
	IncludeClosed bool          `url:"include_closed"` // statuses of type done are listed either way
	Subtasks      bool          `url:"subtasks"`
	Markdown      bool          `url:"include_markdown_description"`
	OrderBy       TaskOrder     `url:"order_by"`
	Reverse       bool          `url:"reverse"` // oldest first

	// These are for [TaskService.List] alone.
	Archived    bool         `url:"archived"`     // only the archived tasks
	IncludeTIML bool         `url:"include_timl"` // also tasks whose home is another list
	Watchers    []int64      `url:"watchers[]"`
	CustomField *FieldFilter `url:"custom_field,json"`

	// These are for [TaskService.Search] alone.
	SpaceIDs  []string `url:"space_ids[]"`
	FolderIDs []string `url:"project_ids[]"`
	ListIDs   []string `url:"list_ids[]"`
	Parent    TaskRef  `url:"parent"`
}

// TaskOrder is what tasks can be sorted by.
type TaskOrder string

// The orders.
const (
	OrderByID      TaskOrder = "id"
	OrderByCreated TaskOrder = "created"
	OrderByUpdated TaskOrder = "updated"
	OrderByDueDate TaskOrder = "due_date"
)

// List lists the tasks of a list, 100 to a page.
//
// ClickUp operation: GetTasks.
func (s TaskService) List(listID string, query TaskQuery) pagination.Pager[Task] {
	r := s.c.get("/v2/list/{list_id}/task", listID)
	return query.pages(r, "one list", "space_ids[]", "project_ids[]", "list_ids[]", "parent")
}

// Search lists the tasks of a whole workspace, 100 to a page. It leaves out archived lists.
//
// ClickUp operation: GetFilteredTeamTasks.
func (s TaskService) Search(workspaceID string, query TaskQuery) pagination.Pager[Task] {
	r := s.c.get("/v2/team/{team_id}/task", workspaceID).aboutAny(query.Parent).nativeOnly()
	return query.pages(r, "a workspace", "archived", "include_timl", "watchers[]", "custom_field")
}

// pages refuses the filters that ClickUp would ignore, and the orders that it answers with a 500.
func (q TaskQuery) pages(r request, scope string, unsupported ...string) pagination.Pager[Task] {
	r = r.query(q).fail(checkFilters(q.CustomFields))
	r = r.fail(oneOf("order_by", q.OrderBy, OrderByID, OrderByCreated, OrderByUpdated, OrderByDueDate))
	if q.CustomField != nil {
		r = r.fail(checkFilters([]FieldFilter{*q.CustomField}))
	}
	for _, name := range unsupported {
		if r.params.Has(name) {
			r = r.fail(invalidf("ClickUp cannot filter the tasks of %s by %s: leave it out", scope, strings.TrimSuffix(name, "[]")))
		}
	}
	return taskPages(r)
}

// FieldFilter selects tasks by a custom field.
type FieldFilter struct {
	FieldID string `json:"field_id"`
	// Operator is one of =, ==, !=, !==, <, <=, >, >=, IS NULL, IS NOT NULL, RANGE, ANY,
	// ALL, NOT ANY and NOT ALL. On text, = means "contains" and == means "equals".
	Operator string `json:"operator"`
	// Value is a slice for RANGE, ANY and ALL, and nil for IS NULL.
	Value any `json:"value,omitzero"`
}

func checkFilters(filters []FieldFilter) error {
	for _, f := range filters {
		if f.FieldID == "" || f.Operator == "" {
			return invalidf("a custom field filter needs a field id and an operator")
		}
		if err := oneOf("operator", f.Operator, "=", "==", "!=", "!==", "<", "<=", ">", ">=",
			"IS NULL", "IS NOT NULL", "RANGE", "ANY", "ALL", "NOT ANY", "NOT ALL"); err != nil {
			return err
		}
	}
	return nil
}
