package mirror

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/pagination"
)

// Holds reports whether the mirror can stand in for ClickUp in a query, given that it is not partial. It keeps neither
// markdown nor the archived tasks of live lists, and cannot filter by custom fields.
func (m *Mirror) Holds(ctx context.Context, q tasksearch.Query) (holds bool, _ error) {
	if q.Markdown || q.Archived || len(q.CustomFields) > 0 || q.CustomField != nil {
		return false, nil
	}
	err := m.read(ctx, func(f *file) error {
		st, err := loadState(ctx, f.reader)
		spaces, folders, lists := placeKeys(q)
		named := slices.Concat(spaces, folders, lists)
		if err != nil || len(named) == 0 {
			holds = len(st.Spaces) == 0
			return err
		}
		// A place that the mirror has not met may be mistyped or deleted, which only ClickUp can say.
		known, args := `(SELECT key FROM places)`, []any{toJSON(named)}
		if len(st.Spaces) > 0 {
			known, args = placesUnder, append(args, toJSON(each.Of(st.Spaces, spaceKey)))
		}
		err = f.reader.QueryRowContext(ctx, `SELECT NOT EXISTS (SELECT 1 FROM json_each(?) WHERE value NOT IN `+known+`)`, args...).Scan(&holds)
		// A task that was added to a list may have its home in any space.
		holds = holds && (len(st.Spaces) == 0 || !q.IncludeTIML)
		return err
	})
	return holds, err
}

// Tasks lists tasks as ClickUp would, 100 to a page. So it reaches an archived list only where ClickUp's listing of that list is meant.
func (m *Mirror) Tasks(ctx context.Context, q tasksearch.Query) (none pagination.Pager[clickup.Task], _ error) {
	where, err := taskConditions(q)
	if err != nil {
		return none, err
	}
	listByList := q.ListID != "" || len(q.ListIDs) > 0 && (q.IncludeTIML || q.Archived)
	if !listByList {
		where.add(`tasks.list NOT IN ` + archivedPlaces)
	}
	if !q.Archived {
		where.add(`NOT tasks.archived`)
	}
	where.narrowByText(q.Text)
	return m.selectTasks(ctx, where, orderOf(q.TaskQuery))
}

func orderOf(q clickup.TaskQuery) string {
	column, direction := "created", " DESC"
	switch q.OrderBy {
	case clickup.OrderByUpdated:
		column = "updated"
	case clickup.OrderByDueDate:
		column = "due"
	}
	if q.Reverse {
		direction = ""
	}
	return column + direction + ", created" + direction + ", id" + direction
}

// selectTasks chooses the tasks at once, and reads them a page at a time.
func (m *Mirror) selectTasks(ctx context.Context, where conditions, order string) (pagination.Pager[clickup.Task], error) {
	const pageSize = 100
	var ids []string
	err := m.read(ctx, func(f *file) (err error) {
		ids, err = column[string](ctx, f.reader, `SELECT id FROM tasks WHERE `+where.String()+` ORDER BY `+order, where.args...)
		return err
	})
	return pagination.ByPage(func(t clickup.Task) string { return t.ID }, func(ctx context.Context, page int) ([]clickup.Task, bool, error) {
		rest := ids[min(min(max(page, 0), len(ids))*pageSize, len(ids)):]
		tasks, err := m.load(ctx, rest[:min(len(rest), pageSize)])
		return tasks, len(rest) <= pageSize, err
	}), err
}

// Task returns a task by ClickUp's own id, or [clickup.ErrNotFound]. For one that
// the mirror lacks it asks ClickUp, since a blocker may be archived or in another space.
func (m *Mirror) Task(ctx context.Context, id string) (clickup.Task, error) {
	tasks, err := m.load(ctx, []string{id})
	if err != nil {
		return clickup.Task{}, err
	}
	if len(tasks) == 1 {
		return tasks[0], nil
	}
	task, err := m.client.WithRetry(clickup.Retry{Attempts: 1, MaxWait: -1}).Tasks.Get(ctx, clickup.TaskID(id), clickup.TaskOptions{})
	if err != nil && ctx.Err() == nil { // in an outage the mirror still answers, and this task is one that cannot be seen
		err = fmt.Errorf("%w: task %s is not in the mirror, and ClickUp did not give it", clickup.ErrNotFound, id)
	}
	return task, err
}

// load returns the tasks that are still there, in the order of ids, with the present names of their list and folder.
func (m *Mirror) load(ctx context.Context, ids []string) (tasks []clickup.Task, _ error) {
	const query = `SELECT iif(folder.key LIKE 'folder:%', json_replace(renamed, '$.folder.name', folder.name), renamed)
		FROM (SELECT wanted.key AS rank, home.parent, json_replace(replies.json, '$.list.name', coalesce(home.name, '')) AS renamed
			FROM json_each(?) AS wanted JOIN tasks ON tasks.id = wanted.value JOIN replies ON task = number
			LEFT JOIN places AS home ON home.key = list) AS found
		LEFT JOIN places AS folder ON folder.key = found.parent ORDER BY rank`
	err := m.read(ctx, func(f *file) (err error) {
		tasks, err = decodeTasks(ctx, f, query, toJSON(ids))
		return err
	})
	return tasks, err
}

// TaskBefore returns a task as the mirror last saw it before a moment. It returns false
// if the mirror has seen no change since, or met the task only after its last one.
func (m *Mirror) TaskBefore(ctx context.Context, id string, moment time.Time) (task clickup.Task, known bool, _ error) {
	err := m.read(ctx, func(f *file) error {
		versions, err := decodeTasks(ctx, f, `SELECT json FROM versions WHERE task = ? AND replaced >= ? ORDER BY rowid LIMIT 1`, id, moment.UnixMilli())
		if known = len(versions) > 0; known {
			task = versions[0]
		}
		return err
	})
	return task, known, err
}

func decodeTasks(ctx context.Context, f *file, query string, args ...any) ([]clickup.Task, error) {
	replies, err := column[[]byte](ctx, f.reader, query, args...)
	tasks := make([]clickup.Task, len(replies))
	for i, reply := range replies {
		if clickup.Unmarshal(reply, &tasks[i]) != nil {
			return nil, errDamaged
		}
	}
	return tasks, err
}
