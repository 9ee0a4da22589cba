package clickuptools

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/sprint"
)

// taskFilters is what the tasks of a list and of a workspace can both be chosen by.
// Several tools list these, so each word of help is paid for several times.
type taskFilters struct {
	Query         string           `json:"query" help:"In name or description"`
	Overdue       bool             `json:"overdue" help:"Past due, not done"`
	Statuses      []string         `json:"statuses" cli:"status" help:"Any of"`
	Assignees     assignees        `json:"assignees" cli:"assignee" help:"Names or me"`
	Priorities    []priority       `json:"priority" help:"urgent…low, none"`
	Unassigned    bool             `json:"unassigned" help:"No assignee"`
	Blocked       bool             `json:"blocked" help:"Waits on open task"`
	Tags          []string         `json:"tags" cli:"tag" help:"Any of"`
	Types         []taskType       `json:"custom_items" cli:"type" help:"Task types"`
	Conditions    []fieldCondition `json:"custom_fields" cli:"custom-field" help:"Also as text: Area!=Ops"`
	DueAfter      storedDate       `json:"due_date_gt" cli:"due-after" help:"Date, today, -7d"`
	DueBefore     storedDate       `json:"due_date_lt" cli:"due-before" help:"Date"`
	CreatedAfter  bound            `json:"date_created_gt" cli:"created-after" help:"Date"`
	CreatedBefore bound            `json:"date_created_lt" cli:"created-before" help:"Date"`
	UpdatedAfter  bound            `json:"date_updated_gt" cli:"updated-after" help:"Date"`
	UpdatedBefore bound            `json:"date_updated_lt" cli:"updated-before" help:"Date"`
	DoneAfter     bound            `json:"date_done_gt" cli:"done-after" help:"Date"`
	DoneBefore    bound            `json:"date_done_lt" cli:"done-before" help:"Date"`
	IncludeClosed bool             `json:"include_closed" help:"Closed too"`
	Subtasks      *bool            `json:"subtasks" change:"false" help:"Subtasks too"`
	IncludeTIML   *bool            `json:"include_timl" change:"false" help:"Added from other lists too"`
}

// taskSelection is the filters of a task search. Every tool that chooses among the workspace's tasks takes it.
type taskSelection struct {
	Spaces  []space    `json:"space_ids" cli:"space" help:"Names or ids"`
	Folders []folder   `json:"project_ids" cli:"folder" help:"Folders"`
	Lists   []list     `json:"list_ids" cli:"list" help:"Names or ids"`
	Parent  nativeTask `json:"parent" help:"Only its subtasks"`
	taskFilters
}

// finder reads ClickUp itself. See finderFor for the tools that may read a mirror.
func (c *call) finder() tasksearch.Finder { return tasksearch.New(c.Client, c.names) }

// query returns what a listing asks for.
func (s taskSelection) query(ctx context.Context, c *call) (tasksearch.Query, error) {
	scope := resolve.Scope{
		SpaceIDs:  each.Of(s.Spaces, func(s space) string { return s.ID }),
		FolderIDs: each.Of(s.Folders, func(f folder) string { return f.ID }),
		ListIDs:   each.Of(s.Lists, func(l list) string { return l.ID }),
	}
	s.IncludeTIML = cmp.Or(s.IncludeTIML, new(s.onlyLists() && slices.ContainsFunc(s.Lists, list.isSprint)))
	q, err := s.queryIn(ctx, c, scope)
	q.SpaceIDs, q.FolderIDs, q.ListIDs, q.Parent = scope.SpaceIDs, scope.FolderIDs, scope.ListIDs, s.Parent.Ref
	q.Subtasks = q.Subtasks || s.Parent.given()
	return q, err
}

// isBlank reports whether nothing is given but switches that are off.
func (s taskSelection) isBlank() bool {
	off := func(given *bool) bool { return given == nil || !*given }
	if off(s.Subtasks) && off(s.IncludeTIML) {
		s.Subtasks, s.IncludeTIML = nil, nil
	}
	return asTyped(s) == asTyped(taskSelection{})
}

// onlyLists reports whether the call names lists and no other place, which is when ClickUp can find the tasks added to them.
func (s taskSelection) onlyLists() bool { return len(s.Lists) > 0 && len(s.Spaces)+len(s.Folders) == 0 }

// isSprint reports whether the list was asked for as a sprint, whose tasks often have another list as their home.
func (l list) isSprint() bool {
	_, ok := sprint.Parse(l.text)
	return ok
}

// wholeQuery is query for a tool that is about all the work in a place. Unless
// the call says otherwise, it takes in subtasks and the tasks added to its lists.
func (s taskSelection) wholeQuery(ctx context.Context, c *call) (tasksearch.Query, error) {
	s.Subtasks = cmp.Or(s.Subtasks, new(true))
	s.IncludeTIML = cmp.Or(s.IncludeTIML, new(s.onlyLists()))
	return s.query(ctx, c)
}

// queryIn checks each name against scope, since ClickUp answers one that it does not know with no tasks.
func (f taskFilters) queryIn(ctx context.Context, c *call, scope resolve.Scope) (q tasksearch.Query, err error) {
	q = tasksearch.Query{
		Text: f.Query, GroupIDs: f.Assignees.groupIDs(), Overdue: f.Overdue, Unassigned: f.Unassigned, Blocked: f.Blocked,
		Priorities: each.Of(f.Priorities, func(p priority) clickup.Priority { return clickup.Priority(p) }),
		TaskQuery: clickup.TaskQuery{
			Assignees: f.Assignees.ids(), TypeIDs: each.Of(f.Types, func(t taskType) int64 { return t.ID }),
			DueAfter: f.DueAfter.start(ctx, c), DueBefore: f.DueBefore.start(ctx, c),
			CreatedAfter: f.CreatedAfter.Time, CreatedBefore: f.CreatedBefore.Time,
			UpdatedAfter: f.UpdatedAfter.Time, UpdatedBefore: f.UpdatedBefore.Time,
			DoneAfter: f.DoneAfter.Time, DoneBefore: f.DoneBefore.Time,
			// Whoever names a closed status means to see its tasks.
			IncludeClosed: f.IncludeClosed || len(f.Statuses) > 0,
			IncludeTIML:   f.IncludeTIML != nil && *f.IncludeTIML,
		},
	}
	// A call that sifts is after a few tasks wherever they are.
	q.Subtasks = *cmp.Or(f.Subtasks, new(q.Sifts()))
	if q.IncludeTIML { // those tasks have the statuses and tags of their own lists
		scope = resolve.Scope{}
	}
	switch {
	case f.DueAfter.clears() || f.DueBefore.clears():
		return q, fmt.Errorf("%w: ClickUp cannot find the tasks with no due date: give a date, or leave the filter out", clickup.ErrInvalid)
	case f.Unassigned && len(f.Assignees) > 0:
		return q, fmt.Errorf("%w: no task is both unassigned and assigned to someone: give one of the two filters", clickup.ErrInvalid)
	}
	if q.Statuses, err = tryEach(f.Statuses, func(name string) (string, error) { return c.names.StatusIn(ctx, scope, name) }); err != nil {
		return q, err
	}
	if q.Tags, err = tryEach(f.Tags, func(name string) (string, error) { return c.names.ExistingTag(ctx, scope, name) }); err != nil {
		return q, err
	}
	q.CustomFields, err = tryEach(f.Conditions, func(condition fieldCondition) (clickup.FieldFilter, error) {
		return c.names.FieldFilter(ctx, scope, condition.Field, condition.Operator, condition.Value.JSON())
	})
	if err != nil {
		return q, err
	}
	return q, refuseTwoOptions(ctx, c, scope, q.CustomFields)
}

// refuseTwoOptions refuses Area=Ops with Area=Sales on a drop-down. All conditions must hold, so no task would match.
func refuseTwoOptions(ctx context.Context, c *call, scope resolve.Scope, filters []clickup.FieldFilter) error {
	wanted := map[string]string{}
	for _, filter := range filters {
		option, isText := filter.Value.(string)
		if !isText || filter.Operator != "=" {
			continue
		}
		if earlier, twice := wanted[filter.FieldID]; twice && earlier != option {
			field, err := c.names.FieldIn(ctx, scope, filter.FieldID)
			if err == nil && field.Type == clickup.FieldDropDown {
				return fmt.Errorf(`%w: the custom field %q is given twice, but a task has one value for it: for either, write "%[2]s ANY A,B"`, clickup.ErrInvalid, field.Name)
			}
		}
		wanted[filter.FieldID] = option
	}
	return nil
}
