package clickupboard

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	defaultLimit = 50
	// pagesPerSearch keeps one call within a fifth of the smallest rate limit.
	pagesPerSearch = 20
)

// Tasks implements [taskqueue.Tasks], oldest first. ClickUp cannot search text, so a
// call reads at most 2,000 tasks, and may return few or none of them with a cursor to go on.
func (b *Board) Tasks(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return b.search(ctx, query, false)
}

// search gives a browsing caller the newest first, with their blockers.
func (b *Board) search(ctx context.Context, query taskqueue.TaskQuery, browsing bool) (page taskqueue.TaskPage, _ error) {
	if err := query.Validate(b.config.Policy.Limits); err != nil {
		return page, err
	}
	r, err := b.reader(ctx)
	if err != nil {
		return page, err
	}
	keys := map[string]string{} // of every task that is read, by id
	if query.Parent != "" {
		parent, err := r.find(ctx, query.Parent)
		if err != nil {
			return page, err
		}
		query.Parent, keys[parent.ID] = parent.ID, parent.Key
	}
	pager, err := r.pager(ctx, query, browsing)
	if err != nil {
		return page, err
	}
	var broken error
	matched := map[string]taskqueue.Task{}
	result, err := pager.Filter(func(task clickup.Task) bool {
		if broken != nil {
			return false
		}
		var item taskqueue.Item
		item, broken = r.item(ctx, task)
		if broken != nil || !b.config.Policy.Shows(item) {
			return false
		}
		keys[item.ID] = item.Key
		if !matches(query, item, task) {
			return false
		}
		item.ParentKey = keys[item.ParentID]
		if browsing {
			item.Task.BlockerIDs = item.BlockerIDs
		}
		matched[task.ID] = item.Task
		return true
	}).Collect(ctx, pagination.Options{All: true, Limit: cmp.Or(query.Limit, defaultLimit), MaxPages: pagesPerSearch, Resume: query.Cursor})
	switch progressed := result.Pagination.Resume != query.Cursor; {
	case broken != nil:
		return page, broken
	case errors.Is(err, pagination.ErrBadResume):
		return page, taskqueue.Invalidf("that is not a cursor of this search: pass it exactly as it was given, or leave it out")
	case err != nil && (!progressed || !errors.Is(err, clickup.ErrRateLimited) && !errors.Is(err, context.DeadlineExceeded)):
		return page, translate(err)
	}
	page.Tasks = each.Of(result.Items, func(task clickup.Task) taskqueue.Task { return matched[task.ID] })
	page.NextCursor = result.Pagination.Resume
	return page, nil
}

// pager leaves to ClickUp as much of a query as it can do.
func (r *reader) pager(ctx context.Context, query taskqueue.TaskQuery, newestFirst bool) (pager pagination.Pager[clickup.Task], err error) {
	filter := clickup.TaskQuery{Subtasks: true, IncludeClosed: query.IncludeDone || query.State != "", OrderBy: clickup.OrderByCreated, Reverse: !newestFirst}
	scope := resolve.Scope{ListIDs: r.config.Policy.ListIDs}
	if query.ListID != "" {
		if _, err := r.allowedList(ctx, query.ListID); err != nil {
			return pager, err
		}
		scope = resolve.InList(query.ListID)
	}
	if query.State != "" {
		status, err := r.resolver.StatusIn(ctx, scope, query.State)
		if err != nil {
			return pager, translate(err)
		}
		filter.Statuses = []string{status}
	}
	if query.AssigneeID != "" && !isGroupID(query.AssigneeID) { // ClickUp has no filter for a group
		if filter.Assignees, err = r.userIDs([]string{query.AssigneeID}); err != nil {
			return pager, err
		}
	}
	if query.TypeID != "" {
		_, id, err := r.chooseType(ctx, query.TypeID)
		if err != nil {
			return pager, err
		}
		filter.TypeIDs = []int64{id}
	}
	if query.Label != "" {
		filter.Tags = []string{strings.ToLower(query.Label)}
	}
	// A date with no time may be a day either side of the caller's.
	const margin = 48 * time.Hour
	if !query.DueBefore.IsZero() {
		filter.DueBefore = query.DueBefore.Add(margin)
	}
	if !query.DueAfter.IsZero() {
		filter.DueAfter = query.DueAfter.Add(-margin)
	}
	switch {
	case query.Parent != "":
		filter.Parent = clickup.TaskID(query.Parent)
	case query.ListID != "":
		filter.IncludeTIML = true
		return r.client.Tasks.List(query.ListID, filter), nil
	default:
		filter.ListIDs = scope.ListIDs
	}
	return r.client.Tasks.Search(r.workspace.ID, filter), nil
}

// matches does the rest of a query.
func matches(query taskqueue.TaskQuery, task taskqueue.Item, raw clickup.Task) bool {
	contains := func(text string) bool { return strings.Contains(match.Fold(text), match.Fold(query.Text)) }
	switch {
	case query.Parent != "" && (task.ParentID != query.Parent || query.ListID != "" && !task.InList(query.ListID)):
		return false
	case isGroupID(query.AssigneeID) && !slices.ContainsFunc(raw.GroupAssignees, func(g clickup.Group) bool { return g.ID == query.AssigneeID }):
		return false
	case task.State.Category.Finished() && !query.IncludeDone && query.State == "":
		return false
	case !query.DueBefore.IsZero() && task.Due.Compare(query.DueBefore) >= 0:
		return false
	case !query.DueAfter.IsZero() && task.Due.Compare(query.DueAfter) <= 0:
		return false
	default:
		return query.Text == "" || slices.ContainsFunc([]string{task.Key, task.Title, raw.TextContent, raw.Description}, contains)
	}
}
