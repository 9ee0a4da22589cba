package mirror

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

var errCannotFilter = fmt.Errorf("%w: the mirror cannot filter by custom fields: ask ClickUp itself", clickup.ErrInvalid)

// conditions is a WHERE clause. Users' text goes only into args.
type conditions struct {
	all  []string
	args []any
}

func (w *conditions) add(condition string, args ...any) {
	w.all, w.args = append(w.all, "("+condition+")"), append(w.args, args...)
}

func (w conditions) String() string { return strings.Join(append([]string{"true"}, w.all...), " AND ") }

// anyOf adds a condition whose one argument is a list of values, unless there are none.
func anyOf[T any](w *conditions, condition string, values []T) {
	if len(values) > 0 {
		w.add(condition, toJSON(values))
	}
}

// holding is the condition that a column's array has one of some values.
func holding(column string) string {
	return column + ` != '[]' AND EXISTS (SELECT 1 FROM json_each(` + column + `) WHERE value` + among + `)`
}

// between compares strictly, as ClickUp does, and never matches a date that is not set.
func (w *conditions) between(column string, after, before time.Time) {
	if !after.IsZero() {
		w.add(column+` > ?`, after.UnixMilli())
	}
	if !before.IsZero() {
		w.add(column+` BETWEEN 1 AND ?`, before.UnixMilli()-1)
	}
}

// placeKeys returns a query's spaces, its folders and its lists. A task must be in one of each kind that is named.
func placeKeys(q tasksearch.Query) (spaces, folders, lists []string) {
	lists = each.Of(q.ListIDs, listKey)
	if q.ListID != "" {
		lists = []string{listKey(q.ListID)}
	}
	return each.Of(q.SpaceIDs, spaceKey), each.Of(q.FolderIDs, folderKey), lists
}

// taskConditions selects from the table of tasks. It settles the query's TaskQuery and priorities, and only narrows by the rest.
func taskConditions(q tasksearch.Query) (w conditions, _ error) {
	if len(q.CustomFields) > 0 || q.CustomField != nil {
		return w, errCannotFilter
	}
	spaces, folders, lists := placeKeys(q)
	for _, keys := range [][]string{spaces, folders, lists} {
		if len(keys) > 0 && q.IncludeTIML {
			w.add(`tasks.list IN `+placesUnder+` OR other_lists != '[]' AND EXISTS (SELECT 1 FROM json_each(other_lists) WHERE value IN `+placesUnder+`)`, toJSON(keys), toJSON(keys))
		} else {
			anyOf(&w, `tasks.list IN `+placesUnder, keys)
		}
	}
	anyOf(&w, `status COLLATE NOCASE`+among, q.Statuses)
	if len(q.GroupIDs) == 0 { // or else a group's task will do too
		anyOf(&w, holding("assignees"), q.Assignees)
	}
	anyOf(&w, holding("watchers"), q.Watchers)
	anyOf(&w, holding("tags"), each.Of(q.Tags, match.Fold))
	anyOf(&w, `type`+among, q.TypeIDs)
	anyOf(&w, `priority`+among, each.Of(q.Priorities, func(p clickup.Priority) int { return int(p) }))
	w.between("due", q.DueAfter, q.DueBefore)
	w.between("created", q.CreatedAfter, q.CreatedBefore)
	w.between("tasks.updated", q.UpdatedAfter, q.UpdatedBefore)
	w.between("done", q.DoneAfter, q.DoneBefore)
	if parent := q.Parent.String(); parent != "" {
		w.add(`parent = ?`, parent)
	} else if !q.Subtasks {
		w.add(`parent = ''`)
	}
	if !q.IncludeClosed {
		w.add(`status_type != ?`, string(clickup.StatusClosed))
	}
	if q.Archived {
		w.add(`tasks.archived`)
	}
	if q.Unassigned {
		w.add(`assignees = '[]'`)
	}
	if q.Blocked {
		w.add(`waits`)
	}
	if q.Overdue {
		w.add(`due != 0`)
	}
	return w, nil
}

// narrowByText passes over the tasks that cannot hold the words of a [tasksearch.Query], so that they need not be decoded.
// LIKE folds only ASCII, so any other word, and any task with other characters, is left for the Finder to judge.
func (w *conditions) narrowByText(text string) {
	const mostWords = 5
	plain := slices.DeleteFunc(strings.Fields(match.Fold(text)), func(word string) bool {
		return len(word) > 100 || strings.ContainsFunc(word, func(r rune) bool { return r < ' ' || r > '~' })
	})
	for _, word := range plain[:min(len(plain), mostWords)] {
		w.add(`EXISTS (SELECT 1 FROM (SELECT custom_id || ' ' || title || ' ' || body AS text FROM entries WHERE owner = tasks.id AND kind = 'task')
			WHERE text LIKE '%' || ? || '%' OR length(text) != octet_length(text))`, word)
	}
}
