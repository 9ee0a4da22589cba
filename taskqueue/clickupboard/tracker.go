package clickupboard

import (
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// tracker is the board as its queue sees it.
type tracker struct{ board *Board }

var (
	_ taskqueue.CommentReader = tracker{}
	_ taskqueue.RateReporter  = tracker{}
	_ taskqueue.Threader      = tracker{}
	_ taskqueue.Searcher      = tracker{}
)

func (t tracker) Workflow(ctx context.Context, listID string) (taskqueue.Workflow, error) {
	list, err := t.board.list(ctx, listID)
	if err != nil {
		return taskqueue.Workflow{}, err
	}
	flow := t.board.workflow(list)
	if flow.Problem != nil { // it may have been mended in ClickUp since it was cached
		if list, err = t.board.resolver.Strict().ListDetail(ctx, listID); err == nil {
			flow = t.board.workflow(list)
		}
	}
	return flow, nil
}

// listCursor is a page of the tasks that have one of some statuses.
type listCursor struct {
	Statuses []string `json:"statuses"`
	Page     int      `json:"page"`
}

// List first reads the latest page of open tasks, unfiltered: for most lists
// that is all. A task added from another list keeps that list's statuses, so a
// longer list is then filtered by those that were seen waiting, besides its own.
func (t tracker) List(ctx context.Context, listID string, states []taskqueue.State, cursor string) (page taskqueue.ItemPage, _ error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return page, err
	}
	query := clickup.TaskQuery{Subtasks: true, IncludeTIML: true, OrderBy: clickup.OrderByUpdated}
	next := listCursor{Statuses: each.Of(states, func(s taskqueue.State) string { return s.Name })}
	if cursor != "" {
		if err := json.Unmarshal([]byte(cursor), &next); err != nil {
			return page, err
		}
		// Newest first: claims take the oldest, so few of the pages shift while they are read.
		query.Statuses, query.OrderBy = next.Statuses, clickup.OrderByCreated
	}
	fetched, err := r.client.Tasks.List(listID, query).From(pagination.Position{Page: next.Page}).Page(ctx)
	if err != nil {
		return page, readError(err, "list", listID)
	}
	for _, task := range fetched.Items {
		item, err := r.item(ctx, task)
		if err != nil {
			return page, err
		}
		waits := item.State.Category == taskqueue.Todo ||
			slices.ContainsFunc(states, func(s taskqueue.State) bool { return s.Category == item.State.Category })
		if waits && !slices.Contains(next.Statuses, item.State.Name) {
			next.Statuses = append(next.Statuses, item.State.Name)
		}
		item.Detail = r.basicDetail(task)
		page.Items = append(page.Items, item)
	}
	page.Whole = cursor == "" && !fetched.More
	if !fetched.More || len(next.Statuses) == 0 {
		return page, nil
	}
	if cursor != "" {
		next.Page++
	}
	text, err := json.Marshal(next)
	page.NextCursor = string(text)
	return page, err
}

func (t tracker) Get(ctx context.Context, task string) (taskqueue.Item, error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return taskqueue.Item{}, err
	}
	f, err := r.get(ctx, task)
	return f.Item, err
}

func (t tracker) Set(ctx context.Context, taskID string, change taskqueue.Change) (taskqueue.Item, error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return taskqueue.Item{}, err
	}
	parse := func(id string) int64 {
		number, _ := strconv.ParseInt(id, 10, 64) // the queue names only people whom Me has named
		return number
	}
	// A repeat by the client would hide from the queue that a write may still land.
	once := r.client.WithRetry(clickup.Retry{Attempts: 1, MaxWait: -1})
	task, err := once.Tasks.Update(ctx, clickup.TaskID(taskID), clickup.TaskUpdate{
		Status:    clickup.Set(change.StateID),
		Assignees: clickup.Change[int64]{Add: each.Of(change.AssigneeIDs.Add, parse), Remove: each.Of(change.AssigneeIDs.Remove, parse)},
	})
	switch {
	case errors.Is(err, clickup.ErrNotFound) && !wasDeleted(err):
		return taskqueue.Item{}, taskqueue.Invalidf("this token may read the task but not change it: %v", err)
	case err != nil && !errors.Is(err, clickup.ErrIgnored): // the queue sees for itself what was applied
		return taskqueue.Item{}, translate(err)
	case task.DateUpdated.IsZero():
		return taskqueue.Item{}, errors.New("ClickUp's reply has no date_updated")
	}
	item, err := r.item(ctx, task)
	if err != nil {
		return item, partly("the task was changed", err)
	}
	item.Detail = r.basicDetail(task)
	return item, nil
}

func (t tracker) Comment(ctx context.Context, taskID, text string) error {
	_, err := t.board.post(ctx, taskID, text)
	return err
}

func (t tracker) Comments(ctx context.Context, taskID string) ([]taskqueue.Comment, bool, error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return nil, false, err
	}
	return r.comments(ctx, taskID)
}

func (t tracker) Rate() taskqueue.Rate {
	limit := t.board.client.RateLimit()
	return taskqueue.Rate{PerMinute: limit.Limit, Remaining: limit.Remaining, Reset: limit.Reset}
}
