package sqlboard

import (
	"context"
	"errors"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// origins is what the board remembers of a batch's rows. Its zero value remembers nothing.
type origins struct {
	scope      string
	identities []string            // by row
	written    map[string]*taskRow // by identity, with only the task's names, its list and whether it is in the Trash
}

// readOrigins finds what earlier batches wrote: under a request id of this member's, or else into a list.
func (b *board) readOrigins(ctx context.Context, q sqldb.Querier, listID, requestID string, identities []string) (origins, error) {
	o := origins{scope: listID, identities: identities, written: map[string]*taskRow{}}
	if requestID != "" {
		// A repeat for another list, as "current sprint" may be by then, must find the first call's rows to be refused.
		o.scope = b.me.ID + "/" + batch.Digest(listID != "", requestID)
		o.identities = each.Of(identities, func(identity string) string { return listID + "/" + identity })
	}
	err := q.Each(ctx, func(row sqldb.Row) error {
		var identity string
		t := new(taskRow)
		err := row.Scan(&identity, &t.row, &t.list, &t.Key, &t.Title, &t.trashed)
		t.ID, t.ListID, o.written[identity] = taskKind.id(t.row), listKind.id(t.list), t
		return err
	}, `SELECT o.identity, t.id, t.list_id, t.key, t.title, t.trashed FROM {task_origins} o JOIN {tasks} t ON t.id = o.task_id WHERE o.scope = $1`, o.scope)
	if err != nil || requestID == "" {
		return o, err
	}
	repeated := 0
	for _, identity := range o.identities {
		if o.written[identity] != nil {
			repeated++
		}
	}
	if repeated < len(o.written) {
		return o, batch.Reused(requestID)
	}
	return o, nil
}

func (o origins) has(row int) bool { return o.scope != "" && o.written[o.identities[row]] != nil }

func (o origins) add(ctx context.Context, tx sqldb.Querier, row int, task int64) error {
	if o.scope == "" {
		return nil
	}
	_, err := tx.Exec(ctx, `INSERT INTO {task_origins} (scope, identity, task_id) VALUES ($1, $2, $3)`, o.scope, o.identities[row], task)
	return err
}

func (t *taskRow) result(outcome taskqueue.RowOutcome) taskqueue.RowResult {
	return taskqueue.RowResult{Outcome: outcome, ID: t.ID, Key: t.Key, Title: t.Title}
}

// resultAmong says nothing of a task that has since moved out of sight.
func (t *taskRow) resultAmong(visible sqldb.IDs, outcome taskqueue.RowOutcome) taskqueue.RowResult {
	if !slices.Contains(visible, t.list) {
		return taskqueue.RowResult{Outcome: outcome}
	}
	return t.result(outcome)
}

// isRefusal tells an error about a row from a failure of the database, after which a transaction cannot go on.
func isRefusal(err error) bool {
	return errors.Is(err, taskqueue.ErrInvalid) || errors.Is(err, taskqueue.ErrNotFound)
}

// blame gives a refusal its row.
func blame(row int, place string, err error) error {
	if !isRefusal(err) {
		return err
	}
	var problems taskqueue.RowErrors
	problems.Add(row, place, err)
	return problems
}
