package taskqueue

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"
)

// Ready implements [Scheduler]. The query needs a ListID or a Parent. It shares the claimers' listing, so it can be as old as that.
func (q *Queue) Ready(ctx context.Context, query TaskQuery) (TaskPage, error) {
	return q.tasksWhere(ctx, query, candidate.claimable)
}

// Waiting implements [Scheduler], on the same terms as [Queue.Ready].
func (q *Queue) Waiting(ctx context.Context, query TaskQuery) (TaskPage, error) {
	return q.tasksWhere(ctx, query, func(c candidate) bool {
		switch c.why.Cause {
		case CauseParked:
			return c.unfinished() && !c.Elsewhere
		case ready, causeChangingHands, causeGone, CauseHeld, CauseState:
			return false
		default:
			return c.Category == Todo
		}
	})
}

// tasksWhere returns a page, in queue order, of the tasks that are wanted and match a query.
func (q *Queue) tasksWhere(ctx context.Context, query TaskQuery, wanted func(candidate) bool) (TaskPage, error) {
	const defaultLimit = 50
	if err := query.Validate(q.policy.Limits); err != nil {
		return TaskPage{}, err
	}
	after, err := parseCursor(query.Cursor)
	if err != nil {
		return TaskPage{}, err
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (page TaskPage, _ error) {
		filter, err := c.newFilter(ctx, query)
		if err != nil {
			return page, err
		}
		s, err := c.scanQueue(ctx, ClaimRequest{ListID: filter.ListID, Label: query.Label})
		if err != nil {
			return page, err
		}
		var last taskVersion
		err = s.report(ctx, func(task candidate, _ time.Time) (bool, error) {
			if !wanted(task) || !filter.matches(task.taskVersion) || after.ID != "" && inQueueOrder(task.taskVersion, after) <= 0 {
				return true, nil
			}
			if len(page.Tasks) == cmp.Or(query.Limit, defaultLimit) {
				page.NextCursor = fmt.Sprintf("%d.%d.%s", last.Priority, last.Created, last.ID)
				return false, nil
			}
			shown, err := s.show(ctx, task)
			page.Tasks, last = append(page.Tasks, shown), task.taskVersion
			return true, err
		})
		page.Partial = s.partial || s.incomplete || filter.partial
		return page, err
	})
}

// parseCursor returns the place in queue order that a cursor stands for. A count
// would not do, since tasks are claimed between one page and the next.
func parseCursor(cursor string) (after taskVersion, _ error) {
	if cursor == "" {
		return after, nil
	}
	if _, err := fmt.Sscanf(cursor, "%d.%d.%s", &after.Priority, &after.Created, &after.ID); err != nil {
		return after, Invalidf("that is not a cursor of this listing: pass it exactly as it was given, or leave it out")
	}
	return after, nil
}

func (s *listScan) show(ctx context.Context, c candidate) (Task, error) {
	task := c.task()
	if len(c.Lists) == 0 { // the version was stored by a release that kept no names in it
		task.Key, task.Title, task.ListID = cmp.Or(c.entry.Task.Key, c.ID), c.entry.Task.Title, s.req.ListID
	}
	if !c.claimable() {
		task.Why = c.why
	}
	if c.Parent == "" {
		return task, nil
	}
	parent, reliable, err := s.known(ctx, c.Parent)
	if reliable {
		task.ParentKey = s.visibleRef(parent).Key
	}
	return task, err
}

// taskFilter is a query whose Parent is an id, and whose Text the tracker may have searched for.
type taskFilter struct {
	TaskQuery
	withText map[string]bool
	partial  bool
}

func (c *call) newFilter(ctx context.Context, query TaskQuery) (taskFilter, error) {
	filter := taskFilter{TaskQuery: query, withText: map[string]bool{}}
	if query.Parent != "" {
		parent, err := c.find(ctx, query.Parent)
		if err != nil {
			return filter, err
		}
		filter.Parent, filter.ListID = parent.ID, cmp.Or(query.ListID, c.queueOf(parent))
	}
	if filter.ListID == "" && len(c.policy.ListIDs) == 1 {
		filter.ListID = c.policy.ListIDs[0]
	}
	if filter.ListID == "" {
		return filter, Invalidf("each list is a queue of its own here, so name the list")
	}
	searcher, ok := c.tracker.(Searcher)
	if !ok || query.Text == "" {
		return filter, nil
	}
	ids, partial, err := searcher.SearchText(ctx, filter.ListID, query.Text)
	for _, id := range ids {
		filter.withText[id] = true
	}
	filter.partial = partial || err != nil
	if outOfRation(ctx, err) {
		err = nil // keys and titles can still be matched
	}
	return filter, err
}

func (f taskFilter) matches(task taskVersion) bool {
	ref := task.ref()
	hasText := func(text string) bool { return strings.Contains(strings.ToLower(text), strings.ToLower(f.Text)) }
	switch {
	case f.Parent != "" && task.Parent != f.Parent,
		f.State != "" && !strings.EqualFold(ref.State.Name, f.State),
		f.AssigneeID != "" && !slices.Contains(task.Assignees, f.AssigneeID),
		f.TypeID != "" && task.TypeID != f.TypeID,
		!f.DueBefore.IsZero() && task.Due.Compare(f.DueBefore) >= 0,
		!f.DueAfter.IsZero() && task.Due.Compare(f.DueAfter) <= 0:
		return false
	default:
		return f.Text == "" || f.withText[task.ID] || hasText(ref.Key) || hasText(ref.Title)
	}
}
