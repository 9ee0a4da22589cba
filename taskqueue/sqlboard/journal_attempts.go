package sqlboard

import (
	"cmp"
	"context"
	"math"
	"time"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// notEnded is stored as the end of an attempt that is running.
const (
	notEnded    int64 = math.MaxInt64
	notEndedSQL       = "9223372036854775807"
)

const attemptColumnNames = `id, list_id, task_id, task_key, title, number, claim_id, runner_id, host, slot, started, time_limit, silence_limit,
	log_file, ended, outcome, detail, step, step_started, action, last_output, verify, branch, changes, input_tokens, output_tokens, cost_usd, output_bytes`

func attemptValues(a journal.Attempt) []any {
	return []any{
		a.ID, a.ListID, a.TaskID, storable(a.Key), storable(a.Title), a.Number, a.ClaimID, a.RunnerID, storable(a.Host), a.Slot,
		sqldb.Millis(a.Started), a.TimeLimit.Milliseconds(), a.SilenceLimit.Milliseconds(), storable(a.LogFile),
		cmp.Or(sqldb.Millis(a.Ended), notEnded), string(a.Outcome), storable(a.Detail), string(a.Step), sqldb.Millis(a.StepStarted),
		storable(a.Action), sqldb.Millis(a.LastOutput), string(a.Verify), a.Branch, storable(a.Changes),
		a.InputTokens, a.OutputTokens, a.CostUSD, a.OutputBytes,
	}
}

// attemptColumns are those of attemptColumnNames, and then the two that the store sets.
func attemptColumns(a *journal.Attempt) []any {
	limit := func(d *time.Duration) any {
		return sqldb.Into(func(millis int64) { *d = time.Duration(millis) * time.Millisecond })
	}
	ended := sqldb.Into(func(millis int64) {
		if millis != notEnded {
			a.Ended = time.UnixMilli(millis).UTC()
		}
	})
	return []any{
		&a.ID, &a.ListID, &a.TaskID, &a.Key, &a.Title, &a.Number, &a.ClaimID, &a.RunnerID, &a.Host, &a.Slot,
		sqldb.Time(&a.Started), limit(&a.TimeLimit), limit(&a.SilenceLimit), &a.LogFile,
		ended, (*string)(&a.Outcome), &a.Detail, (*string)(&a.Step), sqldb.Time(&a.StepStarted),
		&a.Action, sqldb.Time(&a.LastOutput), (*string)(&a.Verify), &a.Branch, &a.Changes,
		&a.InputTokens, &a.OutputTokens, &a.CostUSD, &a.OutputBytes,
		&a.StopAskedBy, &a.RunnerGone,
	}
}

func (j runJournal) SaveAttempt(ctx context.Context, a journal.Attempt, output []byte) error {
	statements := []sqldb.Statement{sqldb.Do(`
		INSERT INTO {attempts} (`+attemptColumnNames+`)
		VALUES ($1, $2, $3, $4, $5, $6, $7, $8, $9, $10, $11, $12, $13, $14, $15, $16, $17, $18, $19, $20, $21, $22, $23, $24, $25, $26, $27, $28)
		ON CONFLICT (id) DO UPDATE SET log_file = $14, ended = $15, outcome = $16, detail = $17, step = $18, step_started = $19, action = $20,
			last_output = $21, verify = $22, branch = $23, changes = $24, input_tokens = $25, output_tokens = $26, cost_usd = $27, output_bytes = $28`,
		attemptValues(a)...)}
	if len(output) > 0 {
		statements = append(statements, sqldb.Do(`INSERT INTO {attempt_output} (attempt_id, ends_at, data) VALUES ($1, $2, $3) ON CONFLICT DO NOTHING`,
			a.ID, a.OutputBytes, output[max(len(output)-journal.KeptOutput, 0):]))
	}
	if dropped := a.OutputBytes - journal.KeptOutput; len(output) > 0 && dropped > 0 {
		statements = append(statements, sqldb.Do(`DELETE FROM {attempt_output} WHERE attempt_id = $1 AND ends_at <= $2`, a.ID, dropped))
	}
	return j.change(ctx, statements...)
}

func (j runJournal) Attempts(ctx context.Context, q journal.Query) ([]journal.Attempt, error) {
	now, err := j.now(ctx)
	if err != nil {
		return nil, err
	}
	args, where := arguments{aliveSince(now)}, `TRUE`
	if !q.AnyList || q.TaskID == "" {
		where = `list_id {AMONG ` + args.add(among(q.ListIDs)) + `}`
	}
	for _, equal := range []struct{ column, value string }{{"id", q.ID}, {"task_id", q.TaskID}, {"runner_id", q.RunnerID}} {
		if equal.value != "" {
			where += ` AND ` + equal.column + ` = ` + args.add(storable(equal.value))
		}
	}
	if q.Running {
		where += ` AND ended = ` + notEndedSQL
	}
	if q.Ended {
		where += ` AND ended < ` + notEndedSQL
	}
	if q.StopAsked {
		where += ` AND stop_asked_by <> ''`
	}
	limit := args.add(cmp.Or(q.Limit, math.MaxInt32))
	return sqldb.All(ctx, j.db.Querier, attemptColumns, `
		SELECT `+attemptColumnNames+`, stop_asked_by,
			ended = `+notEndedSQL+` AND NOT EXISTS (SELECT 1 FROM {runners} r WHERE r.id = a.runner_id AND r.seen >= $1)
		FROM {attempts} a WHERE `+where+` ORDER BY ended DESC, serial DESC LIMIT `+limit, args...)
}

func (j runJournal) Output(ctx context.Context, attemptID string, from int64) (journal.Output, error) {
	var text []byte
	next := from
	err := j.db.Each(ctx, func(row sqldb.Row) error {
		var endsAt int64
		var piece []byte
		if err := row.Scan(&endsAt, &piece); err != nil {
			return err
		}
		// A piece repeats some of the last one if its writer did not hear that that was saved.
		if fresh := endsAt - next; fresh <= int64(len(piece)) {
			text = append(text, piece[int64(len(piece))-fresh:]...)
		} else {
			text = piece
		}
		next = endsAt
		return nil
	}, `SELECT ends_at, data FROM {attempt_output} WHERE attempt_id = $1 AND ends_at > $2 ORDER BY ends_at`, storable(attemptID), from)
	text = text[max(len(text)-journal.KeptOutput, 0):]
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return journal.Output{Text: string(text), From: next - int64(len(text)), Next: next}, err
}

func (j runJournal) RequestStop(ctx context.Context, attemptID, by string) (bool, error) {
	return j.changeAny(ctx, `UPDATE {attempts} SET stop_asked_by = $2 WHERE id = $1 AND ended = `+notEndedSQL,
		storable(attemptID), cmp.Or(storable(by), "a person"))
}

func (j runJournal) Totals(ctx context.Context, listIDs []string, from time.Time, period time.Duration, count int) ([]journal.Total, error) {
	if period < time.Millisecond || count < 1 {
		return nil, taskqueue.Invalidf("totals need at least one period, of a millisecond or more")
	}
	totals := make([]journal.Total, count)
	for i := range totals {
		totals[i].From = from.Add(time.Duration(i) * period)
	}
	start, length := from.UnixMilli(), period.Milliseconds()
	err := j.db.Each(ctx, func(row sqldb.Row) error {
		var i int
		var t journal.Total
		if err := row.Scan(&i, &t.Attempts, &t.Completed, &t.InputTokens, &t.OutputTokens, &t.CostUSD); err != nil {
			return err
		}
		t.From = totals[i].From
		totals[i] = t
		return nil
	}, `
		SELECT (ended - $2) / $3, count(*), count(*) FILTER (WHERE outcome = $5),
			CAST(sum(input_tokens) AS BIGINT), CAST(sum(output_tokens) AS BIGINT), sum(cost_usd)
		FROM {attempts} WHERE list_id {AMONG $1} AND ended >= $2 AND ended < $4 GROUP BY 1`,
		among(listIDs), start, length, start+length*int64(count), string(journal.Completed))
	return totals, err
}
