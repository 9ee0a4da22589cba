package sqlboard

import (
	"cmp"
	"context"
	"crypto/sha256"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// lockedWait is how long a claim waits, in all, for ready tasks that others have locked.
const lockedWait = 2 * time.Second

// claiming is a request for the next task of a list, or for one task.
type claiming struct {
	taskqueue.ClaimRequest
	list int64
	only int64 // the task, or 0
}

// requester is what must match, beside the member and the request id, for a request to be a repeat.
func (c claiming) requester() string {
	const longest = 900 // bytes, so that it fits in an index
	if c.RequestID == "" {
		return ""
	}
	text := fmt.Sprintf("%d/%s%s", len(c.Caller), c.Caller, c.Agent)
	if len(text) > longest {
		return fmt.Sprintf("%x", sha256.Sum256([]byte(text)))
	}
	return text
}

func (b *board) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if err := req.Validate(b.policy.Limits); err != nil {
		return taskqueue.Claim{}, err
	}
	if !b.inPolicy(listKind.row(req.ListID)) {
		return taskqueue.Claim{}, listKind.notFound(req.ListID)
	}
	return b.claim(ctx, claiming{ClaimRequest: req, list: listKind.row(req.ListID)})
}

func (b *board) ClaimTask(ctx context.Context, task string, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if err := req.Validate(b.policy.Limits); err != nil {
		return taskqueue.Claim{}, err
	}
	t, err := b.liveTask(ctx, b.db.Querier, task, false)
	if err != nil {
		return taskqueue.Claim{}, err
	}
	if req.ListID != "" && req.ListID != t.ListID {
		return taskqueue.Claim{}, taskqueue.Invalidf("%s is in another list: leave the list out", t.Key)
	}
	req.ListID = t.ListID
	return b.claim(ctx, claiming{ClaimRequest: req, list: t.list, only: t.row})
}

func (b *board) claim(ctx context.Context, c claiming) (taskqueue.Claim, error) {
	for pause := time.Millisecond; pause < lockedWait; pause *= 2 {
		t, err := b.take(ctx, c)
		if err != nil {
			return taskqueue.Claim{}, err
		} else if t != nil {
			return b.handOver(ctx, t, false), nil
		}
		m, err := b.explainMiss(ctx, c)
		switch {
		case err != nil:
		case m.replayed != nil:
			return b.handOver(ctx, m.replayed, true), nil
		case m.dueToWake:
			err = b.wake(ctx, c.list)
		default:
			err = sleep.For(ctx, pause)
		}
		if err != nil {
			return taskqueue.Claim{}, err
		}
	}
	return taskqueue.Claim{}, &taskqueue.BusyError{Cause: "the tasks that wait are being changed", RetryAfter: time.Second}
}

func (b *board) handOver(ctx context.Context, t *taskRow, replayed bool) taskqueue.Claim {
	// The claim is made, so it is handed over even if this fails, then without the blockers in other lists.
	_ = b.hideBlockers(ctx, b.db.Querier, t)
	return taskqueue.Claim{ID: t.claimID, Task: t.Task, Attempt: t.attempts, Expires: time.UnixMilli(t.expires).UTC(), Replayed: replayed}
}

// take returns the task that it claimed, or nil.
func (b *board) take(ctx context.Context, c claiming) (*taskRow, error) {
	if b.policy.Takeover {
		if t, err := b.takeOver(ctx, c); t != nil || err != nil {
			return t, err
		}
	}
	if c.IncludeBacklog {
		return within(ctx, b.db.Update, func(tx sqldb.Querier) (*taskRow, error) { return b.takeIn(ctx, tx, c) })
	}
	var r taskReader
	if err := b.db.Batch(ctx, b.claimStatements(c, &r)...); err != nil || len(r.tasks) == 0 {
		return nil, err
	}
	return r.assemble(true)[0], nil
}

// takeIn is take for a task that may come from the backlog, where it has kept its subtasks waiting too.
func (b *board) takeIn(ctx context.Context, tx sqldb.Querier, c claiming) (*taskRow, error) {
	var r taskReader
	if err := tx.Run(ctx, b.claimStatements(c, &r)...); err != nil || len(r.tasks) == 0 {
		return nil, err
	}
	t := r.assemble(true)[0]
	return t, b.passDown(ctx, tx, t.row)
}

// claimStatements is a whole claim. The first statement decides, by adding a claim. The others start from that,
// so they do nothing if no task is ready, the list may not be seen, or the request is a repeat.
// Nor do they while a task is due to wake, since it may be the most urgent.
func (b *board) claimStatements(c claiming, r *taskReader) []sqldb.Statement {
	e := b.eligibility(c.list, c.ClaimRequest)
	// When PostgreSQL finds that a row has just changed it tests it again, but still sees other tables as they were.
	ranges := e.ranges(` AND t.revision = (SELECT revision FROM {tasks} WHERE id = t.id)`)
	if c.only != 0 {
		ranges = narrow(ranges, `t.id = `+e.args.add(c.only))
	}
	id := newClaimID(b.now())
	given := strings.Join([]string{
		e.args.add(id), e.args.add(c.Agent), e.args.add(c.RequestID), e.args.add(c.requester()),
		e.args.add(cmp.Or(c.Lease, b.policy.Lease).Milliseconds()),
	}, ", ")
	var agent string
	if c.Agent != "" {
		agent = ", as " + c.Agent
	}
	return []sqldb.Statement{
		sqldb.Do(`
			INSERT INTO {claims} (id, agent, request_id, requester, lease, task_id, member_id, attempt, since, from_state_id, to_state_id, added_assignee)
			SELECT `+given+`, t.id, $2, t.attempts + 1, $3, t.state_id,
				(SELECT id FROM {states} WHERE list_id = $1 AND category = 'in_progress' AND NOT removed ORDER BY id LIMIT 1), t.taker = 0
			FROM (`+firstOf(ranges, `t.id, t.urgency, t.attempts, t.state_id, t.taker`, claimOrder, `1`, `{SKIP_LOCKED}`)+`) t
			WHERE EXISTS (SELECT 1 FROM {visible_lists} WHERE list_id = $1 AND member_id = $2) AND NOT `+anyDueToWake+`
			ON CONFLICT DO NOTHING`, e.args...),
		// The parent's key is left empty here, since it comes with the parts.
		{SQL: `
			UPDATE {tasks} SET hold = 'held', claim_id = $1, expires = c.ends, attempts = c.attempt,
				holders = holders + 1, state_id = c.to_state_id, category = 'in_progress',
				taker = CASE WHEN c.added_assignee THEN c.member_id ELSE taker END
			FROM (SELECT task_id, member_id, since + lease AS ends, attempt, to_state_id, added_assignee FROM {claims} WHERE id = $1) c
			WHERE id = c.task_id RETURNING ` + taskColumns + `, ''`, Args: []any{id}, Each: r.scanTask},
		sqldb.Do(`
			INSERT INTO {task_assignees} (task_id, member_id)
			SELECT task_id, member_id FROM {claims} WHERE id = $1 AND added_assignee`, id),
		sqldb.Do(`
			INSERT INTO {activity} (task_id, actor_id, at, action, detail)
			SELECT c.task_id, c.member_id, c.since, '`+string(Claimed)+`',
				(SELECT name FROM {states} WHERE id = c.from_state_id) || ' → ' || (SELECT name FROM {states} WHERE id = c.to_state_id) ||
				CASE WHEN c.added_assignee THEN ', assigned' ELSE '' END || ', attempt ' || c.attempt || $2
			FROM {claims} c WHERE c.id = $1`, id, agent),
		r.partsOfClaim(id),
	}
}

const claimOrder = `t.urgency, t.id`

// anyDueToWake asks for the earliest time, since for EXISTS PostgreSQL may choose to read the whole table.
const anyDueToWake = `coalesce((SELECT min(t.wakes) FROM {tasks} t WHERE ` + asleep + ` AND t.list_id = $1) <= $3, FALSE)`

// narrow adds a condition to each of several.
func narrow(conditions []string, condition string) []string {
	for i := range conditions {
		conditions[i] += ` AND ` + condition
	}
	return conditions
}

// wake puts the tasks whose time has come back in the queue's index.
func (b *board) wake(ctx context.Context, list int64) error {
	_, err := b.db.Exec(ctx, `UPDATE {tasks} AS t SET wakes = 0 WHERE `+asleep+` AND t.list_id = $1 AND t.wakes <= $2`, list, b.now())
	return err
}

// miss is why a claim took nothing, though the queue is not empty for it.
// With neither field set, a ready task was locked or has only just come.
type miss struct {
	replayed  *taskRow // the task of the earlier request that this one repeats
	dueToWake bool
}

// explainMiss returns an [*taskqueue.EmptyError] if there is really nothing to claim.
func (b *board) explainMiss(ctx context.Context, c claiming) (miss, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (m miss, err error) {
		if _, err := b.findList(ctx, tx, c.ListID); err != nil {
			return m, err
		}
		if m.replayed, err = b.replay(ctx, tx, c); m.replayed != nil || err != nil {
			return m, err
		}
		e := b.eligibility(c.list, c.ClaimRequest)
		var ready bool
		err = tx.Row(ctx, `SELECT `+anyDueToWake+`, EXISTS (`+firstOf(e.ranges(""), claimOrder, claimOrder, `1`, "")+`)`, e.args...).Scan(&m.dueToWake, &ready)
		switch {
		case err != nil || m.dueToWake:
			return m, err
		case c.only != 0:
			return m, b.whyNot(ctx, tx, c)
		case ready:
			return m, nil
		}
		return m, b.emptyError(ctx, tx, c)
	})
}

// whyNot says why the task that a request names cannot be claimed, or is nil if it can.
func (b *board) whyNot(ctx context.Context, q sqldb.Querier, c claiming) error {
	t, err := b.liveTask(ctx, q, taskKind.id(c.only), false)
	if err != nil {
		return err
	}
	why, err := b.why(ctx, q, t, c.ClaimRequest)
	if err != nil || why.Cause == "" {
		return err
	}
	return &taskqueue.EmptyError{Why: why}
}

func (b *board) replay(ctx context.Context, q sqldb.Querier, c claiming) (*taskRow, error) {
	if c.RequestID == "" {
		return nil, nil
	}
	var row int64
	var ended bool
	err := q.Row(ctx, `SELECT task_id, outcome <> '' FROM {claims} WHERE member_id = $1 AND request_id = $2 AND requester = $3 AND request_id <> ''`,
		b.member, c.RequestID, c.requester()).Scan(&row, &ended)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case ended:
		return nil, lost(words.ReplayEnded, c.RequestID)
	case c.only != 0 && c.only != row:
		return nil, taskqueue.Invalidf(words.ReplayOtherTask, c.RequestID)
	}
	t, err := readTask(ctx, q, row, true)
	if err == nil && t.list != c.list {
		return nil, taskqueue.Invalidf(words.ReplayOtherList, c.RequestID)
	}
	return t, err
}
