package clickupboard

import (
	"context"
	"errors"
	"strconv"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/pagination"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func (t tracker) SearchText(ctx context.Context, listID, text string) (taskIDs []string, partial bool, _ error) {
	const tasksPerPage = 100
	page, err := t.board.Tasks(ctx, taskqueue.TaskQuery{ListID: listID, Text: text, Limit: pagesPerSearch * tasksPerPage})
	return each.Of(page.Tasks, func(task taskqueue.Task) string { return task.ID }), page.NextCursor != "", err
}

// InboxLists takes one request for each 100 open Approvals, and none in a workspace without that task type.
func (t tracker) InboxLists(ctx context.Context) ([]string, error) {
	r, err := t.board.reader(ctx)
	if err != nil {
		return nil, err
	}
	withApprovals, err := r.approvalLists(ctx)
	if err != nil {
		return nil, err
	}
	withReviews, err := r.reviewLists(ctx)
	return append(withApprovals, withReviews...), err
}

func (r *reader) approvalLists(ctx context.Context) (listIDs []string, _ error) {
	types, err := r.taskTypes(ctx)
	query := clickup.TaskQuery{Subtasks: true, OrderBy: clickup.OrderByUpdated}
	for _, kind := range types {
		if id, _ := strconv.ParseInt(kind.ID, 10, 64); kind.Approval {
			query.TypeIDs = append(query.TypeIDs, id)
		}
	}
	if err != nil || len(query.TypeIDs) == 0 {
		return nil, err
	}
	found, err := r.client.Tasks.Search(r.workspace.ID, query).Collect(ctx, pagination.Options{All: true, MaxPages: pagesPerSearch})
	for _, task := range found.Items {
		if !task.Finished() {
			listIDs = append(listIDs, task.List.ID)
		}
	}
	return listIDs, translate(err)
}

// reviewLists returns the lists whose config gives them a CompleteTo.
func (r *reader) reviewLists(ctx context.Context) (listIDs []string, _ error) {
	for name, statuses := range r.config.Lists {
		if statuses.CompleteTo == "" && r.config.TrustedLists[name].CompleteTo == "" {
			continue
		}
		list, err := r.LookUpList(ctx, name)
		switch {
		case err == nil:
			listIDs = append(listIDs, list.ID)
		case !errors.Is(err, taskqueue.ErrNotFound): // those who share a config need not all see the same lists
			return nil, err
		}
	}
	return listIDs, nil
}
