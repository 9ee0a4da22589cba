package sqlboard_test

import (
	"strconv"
	"strings"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// numbers counts from 1 to $1.
const numbers = `WITH RECURSIVE numbers (n) AS (SELECT 1 UNION ALL SELECT n + 1 FROM numbers WHERE n < $1) `

func rowOf(id string) int64 {
	row, _ := strconv.ParseInt(id[strings.LastIndex(id, "_")+1:], 10, 64)
	return row
}

// fill gives a list count tasks like model, each with a description, a label and a comment, far faster than CreateTask.
// Unless model has a priority, theirs are mixed.
func (h *harness) fill(listID string, count int, model taskqueue.NewTask) {
	ctx, board := h.t.Context(), h.Board(h.Owner(), taskqueue.Policy{})
	model.ListID, model.Title, model.Labels = listID, "Fix the login page", []string{"api"}
	model.Description = strings.Repeat("What is wrong, and how to tell that it is fixed. ", 6)
	first := ok(board.CreateTask(ctx, model))(h.t)
	ok(board.AddComment(ctx, first.ID, "It began on Tuesday."))(h.t)

	row := rowOf(first.ID)
	copyOf := func(table, columns string) sqldb.Statement {
		return sqldb.Do(`INSERT INTO `+table+` (task_id, `+columns+`)
			SELECT t.id, `+columns+` FROM (SELECT id FROM {tasks} WHERE id > $1) t, `+table+` WHERE task_id = $1 ORDER BY t.id`, row)
	}
	require.NoError(h.t, sqlboard.DatabaseOf(h.store).Batch(ctx,
		sqldb.Do(numbers+`
			INSERT INTO {tasks} (list_id, key, title, state_id, category, type_id, approval, urgency, creator_id, created, taker)
			SELECT l.id, l.key || '-' || (l.last_number + n), title, state_id, category, type_id, approval,
				CASE WHEN $3 THEN 1 + n * 7 % 5 ELSE urgency END, creator_id, created, taker
			FROM numbers, {tasks} t JOIN {lists} l ON l.id = t.list_id WHERE t.id = $2 ORDER BY n`,
			count-1, row, model.Priority == taskqueue.NoPriority),
		sqldb.Do(`UPDATE {lists} SET last_number = last_number + $2 WHERE id = $1`, rowOf(listID), count-1),
		copyOf("{task_texts}", "description, folded"),
		copyOf("{task_labels}", "label_id"),
		copyOf("{task_assignees}", "member_id"),
		copyOf("{comments}", "author_id, created, text, folded"),
		copyOf("{activity}", "actor_id, at, action, detail"),
	))
}
