package sqlboard

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// derive works out all that an export leaves out because it follows from the rest.
func (r *restoration) derive(ctx context.Context) error {
	b := &board{db: r.store.db, store: r.store, unrestricted: true}
	steps := []func(context.Context, *board) error{r.deriveClaims, r.deriveTasks, r.deriveKin, r.deriveFamilies, r.deriveAccess}
	if r.early {
		steps = append(steps, r.completeEarlyExport)
	}
	for _, step := range steps {
		if err := step(ctx, b); err != nil {
			return err
		}
	}
	return nil
}

func (r *restoration) deriveClaims(ctx context.Context, _ *board) error {
	for _, task := range slices.Sorted(maps.Keys(r.claims)) {
		h := r.claims[task]
		_, err := r.tx.Exec(ctx, `UPDATE {tasks} SET claim_id = $2, holders = CASE WHEN $3 THEN $4 ELSE holders END WHERE id = $1`,
			task, h.latest, r.early, int64(h.holders))
		if err != nil {
			return err
		}
	}
	return nil
}

// deriveTasks is [edit.save] for every task at once.
func (r *restoration) deriveTasks(ctx context.Context, b *board) error {
	const assignees = `FROM {task_assignees} a JOIN {members} m ON m.id = a.member_id WHERE a.task_id = u.id`
	taker := fmt.Sprintf(`coalesce(
		(SELECT CASE count(*) WHEN 1 THEN min(m.id) ELSE %[2]d END %[1]s AND m.ai GROUP BY a.task_id),
		(SELECT CASE count(*) WHEN 1 THEN min(m.id) ELSE %[3]d END %[1]s GROUP BY a.task_id),
		(SELECT %[4]d FROM {task_placeholders} WHERE task_id = u.id LIMIT 1), %[5]d)`, assignees, severalAIs, severalPeople, nobody, anyone)
	return r.tx.Run(ctx,
		sqldb.Do(`
			UPDATE {tasks} AS u SET taker = `+taker+`,
				category = (SELECT category FROM {states} WHERE id = u.state_id), approval = (SELECT approval FROM {types} WHERE id = u.type_id),
				wakes = CASE WHEN {GREATEST}(starts_at, not_before) > $1 THEN {GREATEST}(starts_at, not_before) ELSE 0 END`, b.now()),
		sqldb.Do(`
			UPDATE {tasks} AS u SET open_blockers = (
				SELECT count(*) FROM {task_blockers} x JOIN {tasks} t ON t.id = x.blocker_id WHERE x.task_id = u.id AND `+blocking+`)
			WHERE u.id IN (SELECT task_id FROM {task_blockers})`))
}

func (r *restoration) deriveKin(ctx context.Context, _ *board) error {
	links, err := sqldb.All(ctx, r.tx, func(l *[2]taskRow) []any { return []any{&l[0].row, &l[0].parent, &l[1].row, &l[1].parent} }, `
		SELECT t.id, coalesce(t.parent_id, 0), b.id, coalesce(b.parent_id, 0)
		FROM {task_blockers} x JOIN {tasks} t ON t.id = x.task_id JOIN {tasks} b ON b.id = x.blocker_id
		WHERE t.parent_id IS NOT NULL OR b.parent_id IS NOT NULL`)
	for i := 0; err == nil && i < len(links); i++ {
		task, blocker := &links[i][0], &links[i][1]
		var kin string
		if kin, err = kinOf(ctx, r.tx, task, blocker); err == nil && kin != "" {
			_, err = r.tx.Exec(ctx, `UPDATE {task_blockers} SET kin = $3 WHERE task_id = $1 AND blocker_id = $2`, task.row, blocker.row, kin)
		}
	}
	return err
}

func (r *restoration) deriveFamilies(ctx context.Context, b *board) error {
	parents, err := sqldb.Column[int64](ctx, r.tx, `SELECT DISTINCT parent_id FROM {tasks} WHERE parent_id IS NOT NULL ORDER BY 1`)
	for i := 0; err == nil && i < len(parents); i++ {
		if err = r.tx.Run(ctx, recountSubtasks(parents[i])...); err == nil {
			err = b.passDown(ctx, r.tx, parents[i])
		}
	}
	return err
}

func (r *restoration) deriveAccess(ctx context.Context, b *board) error {
	for workspace := range r.ids[workspaceKind] {
		b.workspace = workspace
		if err := (&Admin{b}).refreshVisibleLists(ctx, r.tx); err != nil {
			return err
		}
	}
	return nil
}

// completeEarlyExport finds, mostly in the activity, what the first release stored and did not export.
func (r *restoration) completeEarlyExport(ctx context.Context, _ *board) error {
	const (
		claimed = `FROM {activity} a WHERE a.task_id = c.task_id AND a.action = 'claimed' AND a.at = c.since`
		states  = `SELECT s.id FROM {states} s JOIN {tasks} t ON t.list_id = s.list_id WHERE t.id = c.task_id`
	)
	return r.tx.Run(ctx,
		// No task was ever deleted or moved.
		sqldb.Do(`UPDATE {lists} AS l SET last_number = (
			SELECT coalesce(max(CAST(substr(t.key, length(l.key) + 2) AS BIGINT)), 0) FROM {tasks} t WHERE t.list_id = l.id)`),
		// A subtask that was in the Trash before its parent went there alone.
		sqldb.Do(`
			WITH RECURSIVE trash (id, trashed, root) AS (
				SELECT t.id, t.trashed, t.id FROM {tasks} t LEFT JOIN {tasks} p ON p.id = t.parent_id
				WHERE t.trashed <> 0 AND (p.id IS NULL OR p.trashed = 0 OR p.trashed > t.trashed)
				UNION ALL SELECT t.id, t.trashed, p.root FROM trash p JOIN {tasks} t ON t.parent_id = p.id AND t.trashed >= p.trashed
			) UPDATE {tasks} AS u SET trashed_with = trash.root FROM trash WHERE trash.id = u.id`),
		// A claim's entry reads "Todo → In progress, assigned, attempt 1".
		sqldb.Do(`
			UPDATE {claims} AS c SET lease = $1,
				added_assignee = EXISTS (SELECT 1 `+claimed+` AND a.detail LIKE '%, assigned, attempt %'),
				to_state_id = coalesce((`+states+` AND s.category = 'in_progress' ORDER BY s.removed, s.id LIMIT 1), 0),
				from_state_id = coalesce(
					(`+states+` AND EXISTS (SELECT 1 `+claimed+` AND {POSITION}(a.detail, s.name || ' → ') = 1) ORDER BY s.removed, s.id LIMIT 1),
					(`+states+` AND s.category = 'todo' ORDER BY s.removed, s.id LIMIT 1), 0)`, taskqueue.DefaultLease.Milliseconds()),
		sqldb.Do(`
			UPDATE {claims} AS c SET note = coalesce((
				SELECT text FROM {comments} WHERE task_id = c.task_id AND text LIKE 'Parked after %' ORDER BY id DESC LIMIT 1), '')
			WHERE c.id IN (SELECT claim_id FROM {tasks} WHERE hold = 'parked')`),
		// A summary is the comment that the holder wrote as the claim was completed.
		sqldb.Do(`
			UPDATE {task_texts} AS x SET summary = coalesce((
				SELECT c.text FROM {activity} a JOIN {comments} c ON c.task_id = a.task_id AND c.author_id = a.actor_id
				WHERE a.task_id = x.task_id AND a.action = 'claim_ended' AND a.detail = 'completed' AND c.created BETWEEN a.at AND a.at + 1000
					AND EXISTS (SELECT 1 FROM {activity} later WHERE later.task_id = a.task_id AND later.id > a.id AND later.detail = 'comment_' || c.id)
				ORDER BY a.id DESC, c.id LIMIT 1), '')
			WHERE x.task_id IN (SELECT task_id FROM {claims} WHERE outcome = 'completed')`))
}
