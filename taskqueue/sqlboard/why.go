package sqlboard

import (
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// why says what keeps a task from a request, with the names and times that go with the cause.
func (b *board) why(ctx context.Context, q sqldb.Querier, t *taskRow, req taskqueue.ClaimRequest) (why taskqueue.Why, err error) {
	e := b.eligibility(t.list, req)
	query := `SELECT ` + e.cause() + ` FROM {tasks} t WHERE t.list_id = $1 AND t.id = ` + e.args.add(t.row)
	if err := q.Row(ctx, query, e.args...).Scan((*string)(&why.Cause)); err != nil {
		return why, err
	}
	switch why.Cause {
	case taskqueue.CauseHeld:
		var person, agent string
		err = q.Row(ctx, `SELECT m.name, c.agent FROM {claims} c JOIN {members} m ON m.id = c.member_id WHERE c.id = $1`, t.claimID).Scan(&person, &agent)
		why.Name = words.Holder(person, agent)
	case taskqueue.CauseState:
		why.Name = t.State.Name
	case taskqueue.CauseAssigned:
		why.Name = t.takerNames()
	case taskqueue.CauseUntrusted:
		why.Name, err = creatorName(ctx, q, t.row)
	case taskqueue.CauseLabel:
		why.Name = req.Label
	case taskqueue.CauseRejected, taskqueue.CauseBlocked:
		why.Task, why.More, err = b.firstBlocker(ctx, q, t.row, why.Cause == taskqueue.CauseRejected)
	case taskqueue.CauseAncestor:
		why.Task, why.AncestorCause, err = waitingAncestor(ctx, q, t.parent, e.mostInherited())
	case taskqueue.CauseNotStarted:
		why.Until = time.UnixMilli(max(t.startsAt, t.inheritedStart)).UTC()
	case taskqueue.CauseSubtasks:
		var open []taskqueue.TaskRef
		if open, err = openSubtasks(ctx, q, t.row); len(open) > 0 {
			why.Task, why.More = open[0], len(open)-1
		}
	case taskqueue.CauseBackingOff:
		why.Until = time.UnixMilli(t.notBefore).UTC()
	}
	return why, err
}

// takerNames names those whom a task is kept for.
func (t *taskRow) takerNames() string {
	var names []string
	for _, person := range t.takers() {
		names = append(names, person.Name)
	}
	if len(names) == 0 {
		for _, placeholder := range t.Placeholders {
			names = append(names, placeholder.Name)
		}
	}
	return strings.Join(names, ", ")
}

func creatorName(ctx context.Context, q sqldb.Querier, row int64) (name string, err error) {
	err = q.Row(ctx, `SELECT m.name FROM {tasks} t JOIN {members} m ON m.id = t.creator_id WHERE t.id = $1`, row).Scan(&name)
	return name, err
}

// firstBlocker returns the oldest of a task's open blockers that may be seen, and how many others it has.
func (b *board) firstBlocker(ctx context.Context, q sqldb.Querier, row int64, onlyRejected bool) (first taskqueue.TaskRef, more int, _ error) {
	type blocker struct {
		taskqueue.TaskRef
		list int64
	}
	blockers, err := sqldb.All(ctx, q, func(x *blocker) []any { return append(refColumns(&x.TaskRef), &x.list) }, `
		SELECT t.id, t.key, t.title, s.id, s.name, s.category, t.list_id
		FROM {task_blockers} x JOIN {tasks} t ON t.id = x.blocker_id JOIN {states} s ON s.id = t.state_id
		WHERE x.task_id = $1 AND `+blocking+` AND (t.category = 'cancelled' OR NOT $2) ORDER BY x.blocker_id`, row, onlyRejected)
	if err != nil {
		return first, 0, err
	}
	visible, err := b.visibleLists(ctx, q)
	if i := slices.IndexFunc(blockers, func(x blocker) bool { return slices.Contains(visible, x.list) }); i >= 0 {
		first = blockers[i].TaskRef
	}
	return first, max(len(blockers)-1, 0), err
}

// waitingAncestor returns the nearest task, from row upwards, that gives its subtasks more than a request accepts.
func waitingAncestor(ctx context.Context, q sqldb.Querier, row int64, accepted int) (taskqueue.TaskRef, taskqueue.Cause, error) {
	for {
		a, err := readAncestor(ctx, q, row)
		if gives, cause := a.gives(); err != nil || gives > accepted || a.parent == 0 {
			return a.TaskRef, cause, err
		}
		row = a.parent
	}
}
