package sqlboard

import (
	"cmp"
	"context"
	"math"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

const defaultPageSize = 50

// search is a query whose list and parent have been found.
type search struct {
	query  taskqueue.TaskQuery
	lists  sqldb.IDs
	parent int64
	limit  int
}

func (b *board) newSearch(ctx context.Context, q sqldb.Querier, query taskqueue.TaskQuery) (s search, err error) {
	if err := query.Validate(b.policy.Limits); err != nil {
		return s, err
	}
	s = search{query: query, limit: min(cmp.Or(query.Limit, defaultPageSize), math.MaxInt32-1)}
	if s.lists, err = b.listOrAll(ctx, q, query.ListID); err != nil || query.Parent == "" {
		return s, err
	}
	parent, err := b.liveTask(ctx, q, query.Parent, false)
	if err == nil {
		s.parent = parent.row
	}
	return s, err
}

func notACursor(text string) error {
	return taskqueue.Invalidf("%q is not a cursor: pass the one that came with the last page", text)
}

// Tasks lists the oldest first, so that a task added during a walk neither shifts nor repeats another.
func (b *board) Tasks(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	if query.Cursor != "" && taskKind.row(query.Cursor) == 0 {
		return taskqueue.TaskPage{}, notACursor(query.Cursor)
	}
	return within(ctx, b.db.View, func(tx sqldb.Querier) (page taskqueue.TaskPage, _ error) {
		s, err := b.newSearch(ctx, tx, query)
		if err != nil {
			return page, err
		}
		args := arguments{s.lists, taskKind.row(query.Cursor), s.limit + 1}
		where := strings.Join(s.conditions(&args), " AND ")
		rows, err := sqldb.Column[int64](ctx, tx,
			`SELECT t.id FROM {tasks} t WHERE t.list_id {IN $1} AND t.id > $2 AND `+where+` ORDER BY t.id LIMIT $3`, args...)
		if err != nil {
			return page, err
		}
		if len(rows) > s.limit {
			rows, page.NextCursor = rows[:s.limit], taskKind.id(rows[s.limit-1])
		}
		tasks, err := readTasks(ctx, tx, rows)
		for _, t := range tasks {
			page.Tasks = append(page.Tasks, t.Task)
		}
		return page, err
	})
}

func (s search) conditions(args *arguments) []string {
	query, all := s.query, []string{`t.trashed = 0`}
	if s.parent != 0 {
		all = append(all, `t.parent_id = `+args.add(s.parent))
	}
	if query.State != "" {
		all = append(all, `t.state_id IN (SELECT id FROM {states} WHERE folded = `+args.add(match.Fold(query.State))+`)`)
	} else if !query.IncludeDone {
		all = append(all, `t.category NOT IN ('done', 'cancelled')`)
	}
	if query.Text != "" {
		has := ` x WHERE x.task_id = t.id AND {POSITION}(x.folded, ` + args.add(match.Fold(query.Text)) + `) > 0)`
		all = append(all, `(EXISTS (SELECT 1 FROM {task_texts}`+has+` OR EXISTS (SELECT 1 FROM {comments}`+has+`)`)
	}
	if query.AssigneeID != "" {
		all = append(all, assignedTo(args.add(memberKind.row(query.AssigneeID))))
	}
	if query.Label != "" {
		all = append(all, labelled(args.add(match.Fold(query.Label))))
	}
	if query.TypeID != "" {
		all = append(all, `t.type_id = `+args.add(typeKind.row(query.TypeID)))
	}
	if !query.DueBefore.IsZero() {
		all = append(all, dueIs("<", query.DueBefore, args))
	}
	if !query.DueAfter.IsZero() {
		all = append(all, dueIs(">", query.DueAfter, args))
	}
	return all
}

// dueIs compares a due date without a time of day by date alone: what is due today is not yet overdue.
func dueIs(operator string, bound time.Time, args *arguments) string {
	return `(t.due_has_time AND t.due ` + operator + args.add(bound.UnixMilli()) +
		` OR NOT t.due_has_time AND t.due ` + operator + args.add(midnight(bound).UnixMilli()) + `)`
}

// These two are conditions on a task t, given the parameter that holds the value.

func assignedTo(member string) string {
	// Given EXISTS, PostgreSQL may hash the whole table for each claim.
	return `(SELECT 1 FROM {task_assignees} x WHERE x.task_id = t.id AND x.member_id = ` + member + `) IS NOT NULL`
}

func labelled(folded string) string {
	return `EXISTS (SELECT 1 FROM {task_labels} x JOIN {labels} l ON l.id = x.label_id WHERE x.task_id = t.id AND l.folded = ` + folded + `)`
}

// searchable is the text that queries are looked for in. No query holds a line break, so none matches across two parts.
func searchable(parts ...string) string {
	for i, part := range parts {
		parts[i] = match.Fold(part)
	}
	return strings.Join(parts, "\n")
}
