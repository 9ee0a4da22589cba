package sqlboard

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// position is a task's place in the listing of ready or of waiting tasks, and so a cursor.
// Waiting tasks are in order of age alone, and their urgency is 0.
type position struct{ urgency, row int64 }

const positionFormat = "after_%d_%d"

func (p position) compare(other position) int {
	return cmp.Or(cmp.Compare(p.urgency, other.urgency), cmp.Compare(p.row, other.row))
}

func (b *board) Ready(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return b.lineup(ctx, query, false, func(e *eligibility, filter string, after position, limit string) string {
		ranges := append(e.ranges(""), dueToWake+` AND `+e.cause()+` = ''`)
		filter += ` AND (t.urgency, t.id) > (` + e.args.add(after.urgency) + `, ` + e.args.add(after.row) + `)`
		return firstOf(narrow(ranges, filter), claimOrder, claimOrder, limit, "")
	})
}

func (b *board) Waiting(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return b.lineup(ctx, query, true, func(e *eligibility, filter string, after position, limit string) string {
		ranges := []string{
			restricted + ` AND t.category = 'todo' AND ` + e.cause() + ` <> ''`,
			plain + ` AND t.category = 'todo' AND NOT (` + e.trusted + `)`,
			onHold + ` AND t.hold = 'parked' AND t.category <> 'todo'`,
		}
		filter += ` AND t.list_id = $1 AND t.id > ` + e.args.add(after.row)
		return firstOf(narrow(ranges, filter), `0 AS urgency, t.id`, `t.id`, limit, "")
	})
}

// lineup returns a page of the tasks whose positions a statement selects from each list.
func (b *board) lineup(
	ctx context.Context, query taskqueue.TaskQuery, explain bool,
	statement func(e *eligibility, filter string, after position, limit string) string,
) (taskqueue.TaskPage, error) {
	var after position
	if _, err := fmt.Sscanf(query.Cursor, positionFormat, &after.urgency, &after.row); err != nil && query.Cursor != "" {
		return taskqueue.TaskPage{}, notACursor(query.Cursor)
	}
	return within(ctx, b.db.View, func(tx sqldb.Querier) (page taskqueue.TaskPage, _ error) {
		s, err := b.newSearch(ctx, tx, query)
		if err != nil {
			return page, err
		}
		var found []position
		for _, list := range s.lists {
			e := b.eligibility(list, taskqueue.ClaimRequest{})
			text := statement(e, strings.Join(s.conditions(&e.args), " AND "), after, e.args.add(s.limit+1))
			more, err := sqldb.All(ctx, tx, func(p *position) []any { return []any{&p.urgency, &p.row} }, text, e.args...)
			if err != nil {
				return page, err
			}
			found = append(found, more...)
		}
		slices.SortFunc(found, position.compare)
		if len(found) > s.limit {
			last := found[s.limit-1]
			found, page.NextCursor = found[:s.limit], fmt.Sprintf(positionFormat, last.urgency, last.row)
		}
		page.Tasks, err = b.tasksAt(ctx, tx, found, explain)
		return page, err
	})
}

// tasksAt reads tasks, in the order given. If explain is set, each comes with its Why.
func (b *board) tasksAt(ctx context.Context, q sqldb.Querier, positions []position, explain bool) ([]taskqueue.Task, error) {
	rows, index := make(sqldb.IDs, len(positions)), map[int64]int{}
	for i, p := range positions {
		rows[i], index[p.row] = p.row, i
	}
	read, err := readTasks(ctx, q, rows)
	if err != nil || len(read) == 0 {
		return nil, err
	}
	tasks := make([]taskqueue.Task, len(read))
	for _, t := range read {
		if explain {
			if t.Why, err = b.why(ctx, q, t, taskqueue.ClaimRequest{}); err != nil {
				return nil, err
			}
		}
		tasks[index[t.row]] = t.Task
	}
	return tasks, nil
}
