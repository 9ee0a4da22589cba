package sqlboard

import (
	"cmp"
	"context"
	"database/sql"
	"errors"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// recentComments is how many comments come with a task.
const recentComments = 20

// taskRow is a task with its place in the queue.
type taskRow struct {
	taskqueue.Task
	row, list, parent        int64
	trashed, trashedWith     int64
	hold                     hold
	claimID                  string
	attempts, holders        int
	expires, notBefore       int64
	startsAt, inheritedStart int64
	asked                    bool
	rounds                   int
	roundEnded               int64
	blockerLists             map[string]int64 // by blocker's id, until those that may not be seen are dropped
}

// taskColumns is what scanTask reads, but for the parent's key. They name no table, so that they can also follow RETURNING.
const taskColumns = `
	id, list_id, coalesce(parent_id, 0), key, title, urgency, estimate, due, due_has_time, created,
	trashed, trashed_with, hold, claim_id, attempts, holders, expires, not_before,
	start, start_has_time, starts_at, inherited_start, asked, rounds, round_ended,
	state_id, (SELECT name FROM {states} WHERE id = state_id), category,
	type_id, (SELECT name FROM {types} WHERE id = type_id), approval`

const selectTasks = `SELECT ` + taskColumns + `, coalesce((SELECT key FROM {tasks} WHERE id = t.parent_id), '') FROM {tasks} t `

// A task's parts come in one query, as rows of one shape, since each statement has a price and a claim pays it.
// In these, ? stands for the test of the task's id.
const (
	selectSummaryParts = `
		SELECT x.task_id, 'assignee', m.id, m.name, m.email, '', '', '', m.ai, 0, 0
		FROM {task_assignees} x JOIN {members} m ON m.id = x.member_id WHERE x.task_id ?
		UNION ALL SELECT x.task_id, 'placeholder', p.id, p.name, '', '', '', '', p.archived, 0, 0
		FROM {task_placeholders} x JOIN {placeholders} p ON p.id = x.placeholder_id WHERE x.task_id ?
		UNION ALL SELECT x.task_id, 'label', l.id, l.name, '', '', '', '', FALSE, 0, 0
		FROM {task_labels} x JOIN {labels} l ON l.id = x.label_id WHERE x.task_id ?`
	selectAllParts = selectSummaryParts + `
		UNION ALL SELECT t.id, 'origin', m.id, m.name, m.email, x.description, x.sent_back, x.questions, m.ai, 0, 0
		FROM {tasks} t JOIN {task_texts} x ON x.task_id = t.id JOIN {members} m ON m.id = t.creator_id WHERE t.id ?
		UNION ALL SELECT x.task_id, 'field', f.id, f.name, f.kind, f.options, x.value, '', FALSE, 0, 0
		FROM {task_fields} x JOIN {fields} f ON f.id = x.field_id WHERE x.task_id ?
		UNION ALL SELECT x.task_id, x.role, t.id, t.title, t.key, s.name, s.category,
			(SELECT CASE WHEN x.role = 'parent' THEN description WHEN x.role = 'blocker' AND t.category IN ('done', 'cancelled') THEN summary ELSE '' END
			FROM {task_texts} WHERE task_id = t.id), FALSE, s.id, t.list_id
		FROM (
			SELECT id AS task_id, 'parent' AS role, parent_id AS other FROM {tasks} WHERE id ?
			UNION ALL SELECT parent_id, 'subtask', id FROM {tasks} WHERE parent_id ?
			UNION ALL SELECT task_id, 'blocker', blocker_id FROM {task_blockers} WHERE task_id ?
		) x JOIN {tasks} t ON t.id = x.other JOIN {states} s ON s.id = t.state_id WHERE t.trashed = 0
		UNION ALL SELECT x.task_id, 'comment', x.id, m.name, m.email, x.text, '', '', m.ai, m.id, x.created
		FROM (SELECT * FROM {comments} WHERE task_id ? ORDER BY id DESC LIMIT 21) x JOIN {members} m ON m.id = x.author_id`
)

// part is a row of those queries. What text and number hold depends on its role.
type part struct {
	task, row int64
	role      string
	name      string
	text      [4]string
	flag      bool
	number    [2]int64
}

// taskReader gathers tasks from the rows of its statements.
type taskReader struct {
	tasks []*taskRow
	parts []part
}

// statements reads the tasks whose id passes test, such as "= $1". Only one task can be read in full.
func (r *taskReader) statements(full bool, test string, arg any) []sqldb.Statement {
	parts := selectSummaryParts
	if full {
		parts = selectAllParts
	}
	return []sqldb.Statement{
		{SQL: selectTasks + `WHERE t.id ` + test + ` ORDER BY t.id`, Args: []any{arg}, Each: r.scanTask},
		{SQL: strings.ReplaceAll(parts, "?", test), Args: []any{arg}, Each: r.scanPart},
	}
}

// partsOfClaim reads all the parts of the task of a claim that may not have been made.
func (r *taskReader) partsOfClaim(id string) sqldb.Statement {
	const claimed = `WITH claimed AS (SELECT task_id FROM {claims} WHERE id = $1) `
	return sqldb.Statement{SQL: claimed + strings.ReplaceAll(selectAllParts, "?", `= (SELECT task_id FROM claimed)`), Args: []any{id}, Each: r.scanPart}
}

func (r *taskReader) scanTask(row sqldb.Row) error {
	t := new(taskRow)
	var urgency, estimate int64
	err := row.Scan(slices.Concat([]any{
		&t.row, &t.list, &t.parent, &t.Key, &t.Title, &urgency, &estimate, intoDue(&t.Due), &t.Due.HasTime, sqldb.Time(&t.Created),
		&t.trashed, &t.trashedWith, (*string)(&t.hold), &t.claimID, &t.attempts, &t.holders, &t.expires, &t.notBefore,
		intoDue(&t.Start), &t.Start.HasTime, &t.startsAt, &t.inheritedStart, &t.asked, &t.rounds, &t.roundEnded,
	}, stateColumns(&t.State), typeColumns(&t.Type), []any{&t.ParentKey})...)
	t.ID, t.ListID, t.ParentID = taskKind.id(t.row), listKind.id(t.list), taskKind.id(t.parent)
	t.Priority, t.Estimate = taskqueue.Priority(urgency%lastUrgency), time.Duration(estimate)*time.Millisecond
	r.tasks = append(r.tasks, t)
	return err
}

func (r *taskReader) scanPart(row sqldb.Row) error {
	var p part
	err := row.Scan(&p.task, &p.role, &p.row, &p.name, &p.text[0], &p.text[1], &p.text[2], &p.text[3], &p.flag, &p.number[0], &p.number[1])
	r.parts = append(r.parts, p)
	return err
}

// assemble returns the tasks with their parts, by id.
func (r *taskReader) assemble(full bool) []*taskRow {
	byRow := make(map[int64]*taskRow, len(r.tasks))
	for _, t := range r.tasks {
		byRow[t.row] = t
		if full {
			t.Detail, t.blockerLists = new(taskqueue.TaskDetail), map[string]int64{}
		}
	}
	slices.SortFunc(r.parts, func(a, b part) int { return cmp.Compare(a.row, b.row) })
	for _, p := range r.parts {
		if t := byRow[p.task]; t != nil {
			t.add(p)
		}
	}
	for _, t := range r.tasks {
		t.sortSets()
	}
	return r.tasks
}

func (t *taskRow) add(p part) {
	d := t.Detail
	switch p.role {
	case "assignee":
		t.Assignees = append(t.Assignees, p.person(p.row))
	case "placeholder":
		t.Placeholders = append(t.Placeholders, taskqueue.Placeholder{ID: placeholderKind.id(p.row), Name: p.name, Archived: p.flag})
	case "label":
		t.Labels = append(t.Labels, p.name)
	case "origin":
		d.Creator, d.Description, d.SentBack, d.Questions = p.person(p.row), p.text[1], p.text[2], decodeQuestions(p.text[3])
	case "field":
		field := taskqueue.Field{ID: fieldKind.id(p.row), Name: p.name, Kind: taskqueue.FieldKind(p.text[0]), Options: decodeStrings(p.text[1])}
		d.Fields = append(d.Fields, taskqueue.FieldValue{Field: field, Values: decodeStrings(p.text[2])})
	case "parent":
		d.Parent, d.ParentDescription = new(p.ref()), p.text[3]
		t.ParentKey = d.Parent.Key
	case "subtask":
		d.Subtasks = append(d.Subtasks, p.ref())
	case "blocker":
		blocker := p.ref()
		blocker.Summary = p.text[3]
		d.Blockers = append(d.Blockers, blocker)
		if list := p.number[1]; list != t.list {
			t.blockerLists[taskKind.id(p.row)] = list
		}
	case "comment":
		d.Comments = append(d.Comments, taskqueue.Comment{
			ID: commentKind.id(p.row), Author: p.person(p.number[0]), Text: p.text[1], Created: time.UnixMilli(p.number[1]).UTC(),
		})
		if len(d.Comments) > recentComments {
			d.Comments, d.OlderComments = d.Comments[1:], true
		}
	}
}

func (p part) person(member int64) taskqueue.Person {
	return taskqueue.Person{ID: memberKind.id(member), Name: p.name, Email: p.text[0], AI: p.flag}
}

func (p part) ref() taskqueue.TaskRef {
	return taskqueue.TaskRef{
		ID: taskKind.id(p.row), Key: p.text[0], Title: p.name,
		State: taskqueue.State{ID: stateKind.id(p.number[0]), Name: p.text[1], Category: taskqueue.Category(p.text[2])},
	}
}

func (t *taskRow) sortSets() {
	slices.SortFunc(t.Assignees, func(a, b taskqueue.Person) int { return cmp.Compare(memberKind.row(a.ID), memberKind.row(b.ID)) })
	slices.SortFunc(t.Placeholders, func(a, b taskqueue.Placeholder) int { return cmp.Compare(a.Name, b.Name) })
	slices.Sort(t.Labels)
}

// readTasks returns tasks without their Detail, by id.
func readTasks(ctx context.Context, q sqldb.Querier, rows sqldb.IDs) ([]*taskRow, error) {
	var r taskReader
	err := q.Run(ctx, r.statements(false, "{IN $1}", rows)...)
	return r.assemble(false), err
}

func readTask(ctx context.Context, q sqldb.Querier, row int64, full bool) (*taskRow, error) {
	var r taskReader
	if err := q.Run(ctx, r.statements(full, "= $1", row)...); err != nil {
		return nil, err
	} else if len(r.tasks) == 0 {
		return nil, taskKind.notFound(taskKind.id(row))
	}
	return r.assemble(full)[0], nil
}

// hideBlockers drops the blockers in lists that may not be seen. They block all the same.
// After an error it has dropped all those in other lists.
func (b *board) hideBlockers(ctx context.Context, q sqldb.Querier, t *taskRow) error {
	if len(t.blockerLists) == 0 {
		return nil
	}
	visible, err := b.visibleLists(ctx, q)
	t.Detail.Blockers = slices.DeleteFunc(t.Detail.Blockers, func(blocker taskqueue.TaskRef) bool {
		list, elsewhere := t.blockerLists[blocker.ID]
		return elsewhere && (err != nil || !slices.Contains(visible, list))
	})
	if len(t.Detail.Blockers) == 0 {
		t.Detail.Blockers = nil
	}
	return err
}

// findTask returns the row of a task, in the Trash or not, by its id, its key, or a key that it had before a move.
func (b *board) findTask(ctx context.Context, q sqldb.Querier, task string) (row int64, err error) {
	visible, err := b.visibleLists(ctx, q)
	if err != nil {
		return 0, err
	}
	if row = taskKind.row(task); row != 0 {
		err = q.Row(ctx, `SELECT id FROM {tasks} WHERE id = $1 AND list_id {IN $2}`, row, visible).Scan(&row)
	} else {
		key := strings.ToUpper(storable(strings.TrimSpace(task)))
		prefix, _, _ := strings.Cut(key, "-")
		err = q.Row(ctx, `
			SELECT t.id FROM {lists} l JOIN {tasks} t ON t.list_id = l.id
			WHERE l.workspace_id = $1 AND l.key = $2 AND t.key = $3 AND l.id {IN $4}`, b.workspace, prefix, key, visible).Scan(&row)
		if errors.Is(err, sql.ErrNoRows) {
			err = q.Row(ctx, `
				SELECT t.id FROM {task_keys} k JOIN {tasks} t ON t.id = k.task_id
				WHERE k.workspace_id = $1 AND k.key = $2 AND t.list_id {IN $3}`, b.workspace, key, visible).Scan(&row)
		}
	}
	return row, orNotFound(err, taskKind, task)
}

// liveTask reads a task that is not in the Trash, by its id or its key.
func (b *board) liveTask(ctx context.Context, q sqldb.Querier, task string, full bool) (*taskRow, error) {
	row, err := b.findTask(ctx, q, task)
	if err != nil {
		return nil, err
	}
	t, err := readTask(ctx, q, row, full)
	if err == nil && t.trashed != 0 {
		return nil, taskKind.notFound(task)
	}
	return t, err
}

func (b *board) Task(ctx context.Context, task string) (taskqueue.Task, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (taskqueue.Task, error) {
		t, err := b.liveTask(ctx, tx, task, true)
		if err != nil {
			return taskqueue.Task{}, err
		}
		err = b.hideBlockers(ctx, tx, t)
		return t.Task, err
	})
}

// storable replaces the bytes that PostgreSQL does not take as text.
func storable(text string) string {
	return strings.ReplaceAll(strings.ToValidUTF8(text, "\uFFFD"), "\x00", "\uFFFD")
}
