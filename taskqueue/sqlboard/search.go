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

// Tasks lists the oldest first, so that a task added during a walk neither shifts nor repeats another.
func (b *board) Tasks(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	if err := query.Validate(b.policy.Limits); err != nil {
		return taskqueue.TaskPage{}, err
	}
	if query.Cursor != "" && taskKind.row(query.Cursor) == 0 {
		return taskqueue.TaskPage{}, invalid("%q is not a cursor: pass the one that came with the last page", query.Cursor)
	}
	limit := min(cmp.Or(query.Limit, defaultPageSize), math.MaxInt32-1)
	return within(ctx, b.db.View, func(tx sqldb.Querier) (page taskqueue.TaskPage, err error) {
		lists := sqldb.IDs{0}
		if query.ListID != "" {
			lists[0], err = b.findList(ctx, tx, query.ListID)
		} else {
			lists, err = b.visibleLists(ctx, tx)
		}
		if err != nil {
			return page, err
		}
		args := arguments{lists, taskKind.row(query.Cursor), limit + 1}
		where := strings.Join(conditions(query, &args), " AND ")
		rows, err := sqldb.Column[int64](ctx, tx,
			`SELECT t.id FROM {tasks} t WHERE t.list_id {IN $1} AND t.id > $2 AND `+where+` ORDER BY t.id LIMIT $3`, args...)
		if err != nil {
			return page, err
		}
		if len(rows) > limit {
			rows, page.NextCursor = rows[:limit], taskKind.id(rows[limit-1])
		}
		tasks, err := readTasks(ctx, tx, rows)
		for _, t := range tasks {
			page.Tasks = append(page.Tasks, t.Task)
		}
		return page, err
	})
}

func conditions(query taskqueue.TaskQuery, args *arguments) []string {
	all := []string{`t.trashed = 0`}
	if query.State != "" {
		all = append(all, `t.state_id IN (SELECT id FROM {states} WHERE folded = `+args.add(match.Fold(query.State))+`)`)
	} else if !query.IncludeDone {
		all = append(all, `t.category NOT IN ('done', 'cancelled')`)
	}
	if query.Text != "" {
		all = append(all, `EXISTS (SELECT 1 FROM {task_texts} x WHERE x.task_id = t.id AND {POSITION}(x.folded, `+args.add(match.Fold(query.Text))+`) > 0)`)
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
