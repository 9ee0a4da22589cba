package sqlboard

import (
	"cmp"
	"context"
	"crypto/rand"
	"database/sql"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// inQueue is the condition of the index tasks_in_queue, as SQLite must see it spelt.
const inQueue = `t.hold = '' AND t.trashed = 0 AND NOT t.approval`

// lockedWait is how long a claim waits, in all, for ready tasks that others have locked.
const lockedWait = 2 * time.Second

func (b *board) Claim(ctx context.Context, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if err := req.Validate(b.policy.Limits); err != nil {
		return taskqueue.Claim{}, err
	}
	if !b.inPolicy(listKind.row(req.ListID)) {
		return taskqueue.Claim{}, listKind.notFound(req.ListID)
	}
	for pause := time.Millisecond; pause < lockedWait; pause *= 2 {
		t, err := b.take(ctx, req)
		if err == nil && t == nil {
			t, err = b.explainMiss(ctx, req)
		}
		if err != nil {
			return taskqueue.Claim{}, err
		} else if t != nil {
			// The claim is made, so it is handed over even if this fails, then without the blockers in other lists.
			_ = b.hideBlockers(ctx, b.db.Querier, t)
			return taskqueue.Claim{ID: t.claimID, Task: t.Task, Attempt: t.attempts, Expires: time.UnixMilli(t.expires).UTC()}, nil
		}
		select {
		case <-ctx.Done():
			return taskqueue.Claim{}, ctx.Err()
		case <-time.After(pause):
		}
	}
	return taskqueue.Claim{}, &taskqueue.BusyError{Cause: "the tasks that wait are being changed", RetryAfter: time.Second}
}

// take returns the task that it claimed, or nil.
func (b *board) take(ctx context.Context, req taskqueue.ClaimRequest) (*taskRow, error) {
	if b.policy.Takeover {
		if t, err := b.takeOver(ctx, req); t != nil || err != nil {
			return t, err
		}
	}
	var r taskReader
	if err := b.db.Batch(ctx, b.claimStatements(req, 0, &r)...); err != nil || len(r.tasks) == 0 {
		return nil, err
	}
	return r.assemble(true)[0], nil
}

// claimStatements is a whole claim: of the next task, or of the row only. The first statement decides, by adding a claim.
// The others start from that, so they do nothing if no task waits, the list may not be seen, or the request id is known.
func (b *board) claimStatements(req taskqueue.ClaimRequest, only int64, r *taskReader) []sqldb.Statement {
	// Ids that begin with the time go to the end of their index.
	now := b.now()
	id := fmt.Sprintf("claim_%011x%s", now, strings.ToLower(rand.Text()))
	lease := cmp.Or(req.Lease, b.policy.Lease).Milliseconds()
	args := arguments{listKind.row(req.ListID), b.member, now, id, req.Agent, req.RequestID, lease}
	candidates := b.candidates(req, only, &args)
	var agent string
	if req.Agent != "" {
		agent = ", as " + req.Agent
	}
	return append([]sqldb.Statement{
		sqldb.Do(`
			INSERT INTO {claims} (id, task_id, member_id, agent, request_id, attempt, since, lease, from_state_id, to_state_id, added_assignee)
			SELECT $4, t.id, $2, $5, $6, t.attempts + 1, $3, $7, t.state_id,
				(SELECT id FROM {states} WHERE list_id = $1 AND category = 'in_progress' AND NOT removed ORDER BY id LIMIT 1), t.taker = 0
			FROM (`+candidates+`) t
			WHERE EXISTS (SELECT 1 FROM {visible_lists} WHERE list_id = $1 AND member_id = $2)
			ORDER BY t.urgency, t.id LIMIT 1
			ON CONFLICT DO NOTHING`, args...),
		sqldb.Do(`
			UPDATE {tasks} AS t SET hold = 'held', claim_id = c.id, expires = c.since + c.lease, attempts = c.attempt,
				holders = t.holders + 1, state_id = c.to_state_id, category = 'in_progress',
				taker = CASE WHEN c.added_assignee THEN c.member_id ELSE t.taker END
			FROM {claims} c WHERE c.id = $1 AND t.id = c.task_id`, id),
		sqldb.Do(`
			INSERT INTO {task_assignees} (task_id, member_id)
			SELECT task_id, member_id FROM {claims} WHERE id = $1 AND added_assignee`, id),
		sqldb.Do(`
			INSERT INTO {activity} (task_id, actor_id, at, action, detail)
			SELECT c.task_id, c.member_id, c.since, '`+string(Claimed)+`',
				(SELECT name FROM {states} WHERE id = c.from_state_id) || ' → ' || (SELECT name FROM {states} WHERE id = c.to_state_id) ||
				CASE WHEN c.added_assignee THEN ', assigned' ELSE '' END || ', attempt ' || c.attempt || $2
			FROM {claims} c WHERE c.id = $1`, id, agent),
	}, r.ofClaim(id)...)
}

// candidates selects, and locks, the first task of each run of the index that holds tasks for this member.
// So it never walks past other people's tasks. $1 is the list, $2 the member and $3 the time.
func (b *board) candidates(req taskqueue.ClaimRequest, only int64, args *arguments) string {
	// When PostgreSQL finds that a row has just changed it tests it again, but still sees other tables as they were.
	const unchanged = ` AND t.revision = (SELECT revision FROM {tasks} WHERE id = t.id)`
	where := inQueue + ` AND t.list_id = $1 AND t.open_blockers = 0 AND t.not_before <= $3 AND ` + b.trusted(args)
	if req.Label != "" {
		where += ` AND ` + labelled(args.add(match.Fold(req.Label))) + unchanged
	}
	if only != 0 {
		where += ` AND t.id = ` + args.add(only)
	}
	var runs []string
	for _, category := range claimable(req) {
		for _, taker := range []string{`t.taker = 0`, `t.taker = $2`, b.sharedWithMe() + unchanged} {
			runs = append(runs, `SELECT * FROM (
				SELECT t.id, t.urgency, t.attempts, t.state_id, t.taker FROM {tasks} t
				WHERE `+where+` AND t.category = `+category+` AND `+taker+`
				ORDER BY t.urgency, t.id LIMIT 1 {SKIP_LOCKED}) run`)
		}
	}
	return strings.Join(runs, ` UNION ALL `)
}

// claimable is the categories that a request takes from, as SQL.
func claimable(req taskqueue.ClaimRequest) []string {
	if req.IncludeBacklog {
		return []string{`'todo'`, `'backlog'`}
	}
	return []string{`'todo'`}
}

// sharedWithMe is the condition that a task t has several takers, and that the member $2 is one.
func (b *board) sharedWithMe() string {
	several := severalPeople
	if b.me.AI {
		several = severalAIs
	}
	return fmt.Sprintf(`t.taker = %d AND %s`, several, assignedTo("$2"))
}

// trusted is the condition that the policy allows a task t's creator.
func (b *board) trusted(args *arguments) string {
	if len(b.policy.TrustedCreatorIDs) == 0 {
		return `TRUE`
	}
	return `t.creator_id {IN ` + args.add(memberKind.rows(b.policy.TrustedCreatorIDs)) + `}`
}

// explainMiss says why a claim took nothing. It returns the task of a repeated request, an error,
// or neither if a task is ready after all: it was locked, or has only just come.
func (b *board) explainMiss(ctx context.Context, req taskqueue.ClaimRequest) (*taskRow, error) {
	return within(ctx, b.db.View, func(tx sqldb.Querier) (*taskRow, error) {
		list, err := b.findList(ctx, tx, req.ListID)
		if err != nil {
			return nil, err
		}
		if t, err := b.replay(ctx, tx, list, req.RequestID); t != nil || err != nil {
			return t, err
		}
		ready, waiting, err := b.count(ctx, tx, req)
		if err == nil && ready == 0 {
			err = &taskqueue.EmptyError{Waiting: waiting}
		}
		return nil, err
	})
}

func (b *board) replay(ctx context.Context, q sqldb.Querier, list int64, requestID string) (*taskRow, error) {
	if requestID == "" {
		return nil, nil
	}
	var row int64
	var ended bool
	err := q.Row(ctx, `SELECT task_id, outcome <> '' FROM {claims} WHERE member_id = $1 AND request_id = $2 AND request_id <> ''`,
		b.member, requestID).Scan(&row, &ended)
	switch {
	case errors.Is(err, sql.ErrNoRows):
		return nil, nil
	case err != nil:
		return nil, err
	case ended:
		return nil, lost("the claim made by request %q has ended: use a new request id for each task", requestID)
	}
	t, err := readTask(ctx, q, row, true)
	if err == nil && t.list != list {
		return nil, invalid("request %q was for another list: use a new request id for each task", requestID)
	}
	return t, err
}
