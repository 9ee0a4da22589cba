package sqlboard

import (
	"database/sql"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// hold is why a task is out of the queue.
type hold string

const (
	free   hold = ""
	held   hold = "held"
	parked hold = "parked"
)

// lastUrgency sorts tasks without a priority after the others.
const lastUrgency = int64(taskqueue.Low) + 1

func urgency(p taskqueue.Priority) int64 {
	if p == taskqueue.NoPriority {
		return lastUrgency
	}
	return int64(p)
}

// A task's taker is the one member who may claim it, or one of these.
const (
	anyone        = 0
	severalPeople = -1 // any of its assignees
	severalAIs    = -2 // any of the AI teammates among its assignees
	nobody        = -3 // it is planned for a placeholder
)

// takers are the assignees who may claim a task: its AI teammates if it has any, and otherwise all.
func (t *taskRow) takers() []taskqueue.Person {
	if ais := slices.DeleteFunc(slices.Clone(t.Assignees), func(p taskqueue.Person) bool { return !p.AI }); len(ais) > 0 {
		return ais
	}
	return t.Assignees
}

func (t *taskRow) taker() int64 {
	takers := t.takers()
	switch {
	case len(takers) > 1 && takers[0].AI:
		return severalAIs
	case len(takers) > 1:
		return severalPeople
	case len(takers) == 1:
		return memberKind.row(takers[0].ID)
	case len(t.Placeholders) > 0:
		return nobody
	}
	return anyone
}

// blocks reports whether the tasks that wait for t must go on waiting.
// A rejected Approval is cancelled, but what it guards has not been allowed.
func (t *taskRow) blocks() bool {
	rejected := t.Type.Approval && t.State.Category == taskqueue.Cancelled
	return t.trashed == 0 && (!t.State.Category.Finished() || rejected)
}

// midnight is t's own date, as a due date without a time of day is stored.
func midnight(t time.Time) time.Time {
	return time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, time.UTC)
}

// storedDue is due as it will be read back.
func storedDue(due taskqueue.Due) taskqueue.Due {
	switch {
	case due.Time.IsZero():
		return taskqueue.Due{}
	case due.HasTime:
		return taskqueue.Due{Time: time.UnixMilli(due.Time.UnixMilli()).UTC(), HasTime: true}
	}
	return taskqueue.Due{Time: midnight(due.Time)}
}

// startMoment is when a start has come. A date alone begins at midnight where it was given.
func startMoment(start taskqueue.Due) int64 {
	t := start.Time
	if !start.HasTime && !t.IsZero() {
		t = time.Date(t.Year(), t.Month(), t.Day(), 0, 0, 0, 0, t.Location())
	}
	return sqldb.Millis(t)
}

// wakes is when the last of the times that a task waits for has come, or 0 if all have.
func (t *taskRow) wakes(now int64) int64 {
	if last := max(t.startsAt, t.inheritedStart, t.notBefore); last > now {
		return last
	}
	return 0
}

func dueColumn(due taskqueue.Due) sql.NullInt64 {
	return sql.NullInt64{Int64: due.Time.UnixMilli(), Valid: !due.Time.IsZero()}
}

func intoDue(due *taskqueue.Due) sql.Scanner {
	return sqldb.Into(func(column any) {
		if millis, ok := column.(int64); ok {
			due.Time = time.UnixMilli(millis).UTC()
		}
	})
}

func formatDue(due taskqueue.Due) string {
	switch {
	case due.Time.IsZero():
		return ""
	case due.HasTime:
		return due.Time.Format(time.RFC3339Nano)
	}
	return due.Time.Format(time.DateOnly)
}
