package sqlboard

import (
	"context"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

var _ taskqueue.Browser = (*board)(nil)

func (b *board) Browse(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	before := int64(math.MaxInt64)
	if query.Cursor != "" {
		before = taskKind.row(query.Cursor)
	}
	switch {
	case query.ListID == "":
		return taskqueue.TaskPage{}, taskqueue.Invalidf("name the list to browse")
	case before == 0:
		return taskqueue.TaskPage{}, notACursor(query.Cursor)
	}
	return within(ctx, b.db.View, func(tx sqldb.Querier) (page taskqueue.TaskPage, _ error) {
		s, err := b.newSearch(ctx, tx, query)
		if err != nil {
			return page, err
		}
		rows, err := s.newest(ctx, tx, before)
		if err != nil {
			return page, err
		}
		if len(rows) > s.limit {
			rows, page.NextCursor = rows[:s.limit], taskKind.id(rows[s.limit-1])
		}
		page.Tasks, err = b.withBlockerIDs(ctx, tx, rows)
		return page, err
	})
}

// newest returns one more row than the limit. It takes the newest of each state from that state's
// index, so that a long column costs no more than a short one. Held tasks have an index of their own.
func (s search) newest(ctx context.Context, q sqldb.Querier, before int64) ([]int64, error) {
	states, err := sqldb.Column[int64](ctx, q, `
		SELECT id FROM {states} WHERE list_id = $1 AND (folded = $2 OR $2 = '' AND ($3 OR category NOT IN ('done', 'cancelled')))`,
		s.lists[0], match.Fold(s.query.State), s.query.IncludeDone)
	if err != nil {
		return nil, err
	}
	s.query.State, s.query.IncludeDone = "", true
	var rows []int64
	collect := func(source string, values ...any) error {
		args := append(arguments{before, s.limit + 1}, values...)
		where := strings.Join(s.conditions(&args), " AND ")
		found, err := sqldb.Column[int64](ctx, q, `SELECT t.id FROM {tasks} t WHERE `+source+` AND t.id + 0 < $1 AND `+where+` ORDER BY t.id DESC LIMIT $2`, args...)
		rows = append(rows, found...)
		return err
	}
	for _, state := range states {
		if err := collect(byState+` AND t.state_id = $3`, state); err != nil {
			return nil, err
		}
	}
	err = collect(`t.id IN (SELECT id FROM {tasks} t WHERE `+onHold+` AND t.list_id = $3 AND t.hold = 'held') AND t.state_id + 0 {IN $4}`, s.lists[0], sqldb.IDs(states))
	slices.Sort(rows)
	slices.Reverse(rows)
	return rows[:min(len(rows), s.limit+1)], err
}

// withBlockerIDs reads tasks, the newest first, with those of their blockers that the caller may see.
func (b *board) withBlockerIDs(ctx context.Context, q sqldb.Querier, rows sqldb.IDs) (tasks []taskqueue.Task, _ error) {
	if len(rows) == 0 {
		return nil, nil
	}
	visible, err := b.visibleLists(ctx, q)
	if err != nil {
		return nil, err
	}
	blockers := map[int64][]string{}
	err = q.Each(ctx, func(row sqldb.Row) error {
		var task, blocker, list int64
		err := row.Scan(&task, &blocker, &list)
		if slices.Contains(visible, list) {
			blockers[task] = append(blockers[task], taskKind.id(blocker))
		}
		return err
	}, `SELECT x.task_id, t.id, t.list_id FROM {task_blockers} x JOIN {tasks} t ON t.id = x.blocker_id
		WHERE x.task_id {IN $1} AND t.trashed = 0 ORDER BY x.task_id, x.blocker_id`, rows)
	if err != nil {
		return nil, err
	}
	read, err := readTasks(ctx, q, rows)
	for _, t := range slices.Backward(read) {
		t.BlockerIDs = blockers[t.row]
		tasks = append(tasks, t.Task)
	}
	return tasks, err
}

func (b *board) Holds(ctx context.Context, listID string) ([]taskqueue.Hold, error) {
	list, err := b.findList(ctx, b.db.Querier, listID)
	if err != nil {
		return nil, err
	}
	return b.holds(ctx, b.db.Querier, list, held)
}

func (b *board) Completions(ctx context.Context, after time.Time, limit int) ([]taskqueue.Completion, error) {
	if limit <= 0 {
		return nil, taskqueue.Invalidf("the limit must be above zero")
	}
	lists, err := b.visibleLists(ctx, b.db.Querier)
	if err != nil {
		return nil, err
	}
	// CROSS JOIN makes SQLite start from the index of completions, and not from the lists' tasks.
	return sqldb.All(ctx, b.db.Querier, func(c *taskqueue.Completion) []any {
		return slices.Concat(refColumns(&c.Task), personColumns(&c.Holder), []any{listKind.into(&c.ListID), &c.Agent, sqldb.Time(&c.At)})
	}, `
		SELECT t.id, t.key, t.title, s.id, s.name, s.category, m.id, m.name, m.email, m.ai, t.list_id,
			coalesce((SELECT agent FROM {claims} WHERE id = t.claim_id AND outcome = 'completed'), ''), a.at
		FROM {activity} a CROSS JOIN {tasks} t CROSS JOIN {states} s CROSS JOIN {members} m
		WHERE a.action = 'claim_ended' AND a.detail = 'completed' AND a.at > $2
			AND t.id = a.task_id AND s.id = t.state_id AND m.id = a.actor_id AND t.list_id + 0 {IN $1} AND t.trashed = 0
		ORDER BY a.at DESC, a.id DESC LIMIT $3`, lists, sqldb.Millis(after), limit)
}
