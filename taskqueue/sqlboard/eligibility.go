package sqlboard

import (
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// eligibility writes the SQL that says which tasks one request may claim, and why not the others.
// In all of it t is the task, $1 the list, $2 the member and $3 the time.
type eligibility struct {
	args arguments

	includeBacklog bool
	parentsLast    bool
	// These are conditions on t.
	trusted  string
	labelled string
	shared   string // it has several takers, and the member is one
}

func (b *board) eligibility(list int64, req taskqueue.ClaimRequest) *eligibility {
	e := &eligibility{
		args:           arguments{list, b.member, b.now()},
		includeBacklog: req.IncludeBacklog, parentsLast: b.policy.Parents != taskqueue.ParentsAny,
		trusted: `TRUE`, labelled: `TRUE`,
	}
	if len(b.policy.TrustedCreatorIDs) > 0 {
		e.trusted = `t.creator_id {IN ` + e.args.add(memberKind.rows(b.policy.TrustedCreatorIDs)) + `}`
	}
	if req.Label != "" {
		e.labelled = labelled(e.args.add(match.Fold(req.Label)))
	}
	several := severalPeople
	if b.me.AI {
		several = severalAIs
	}
	e.shared = fmt.Sprintf(`t.taker = %d AND %s`, several, assignedTo("$2"))
	return e
}

// categories are those that the request takes from.
func (e *eligibility) categories() []string {
	if e.includeBacklog {
		return []string{`'todo'`, `'backlog'`}
	}
	return []string{`'todo'`}
}

func (e *eligibility) inCategory() string {
	return `t.category IN (` + strings.Join(e.categories(), ", ") + `)`
}

// mostInherited is the greatest value of the inherited column that the request accepts.
func (e *eligibility) mostInherited() int {
	if e.includeBacklog {
		return inheritsBacklog
	}
	return inheritsNothing
}

// ranges returns a condition for each range of the index tasks_in_queue that holds ready tasks. Each range is
// in the order of claiming, so a claim reads its first entry, and never walks past tasks that wait or are other people's.
// recheck is added to the conditions that look at another table.
func (e *eligibility) ranges(recheck string) (all []string) {
	common := inQueue + ` AND t.list_id = $1 AND ` + e.trusted
	if e.labelled != `TRUE` {
		common += ` AND ` + e.labelled + recheck
	}
	parents := []string{`FALSE`}
	if !e.parentsLast {
		parents = append(parents, `TRUE`)
	}
	for _, category := range e.categories() {
		for inherited := range e.mostInherited() + 1 {
			for _, parent := range parents {
				for _, taker := range []string{`t.taker = 0`, `t.taker = $2`, e.shared + recheck} {
					all = append(all, fmt.Sprintf(`%s AND t.category = %s AND t.inherited = %d AND t.waits_for_subtasks = %s AND %s`,
						common, category, inherited, parent, taker))
				}
			}
		}
	}
	return all
}

// dueToWake is the condition that a task has waited for a time which has come, but is not back in the queue's index yet.
const dueToWake = asleep + ` AND t.list_id = $1 AND t.wakes <= $3`

// cause is an expression for the [taskqueue.Cause] that keeps a task outside the Trash from the request.
// It is empty for a task that is ready. Counts, listings and refusals all go by it.
func (e *eligibility) cause() string {
	const rejected = `t.id IN (
		SELECT task_id FROM {task_blockers} WHERE blocker_id IN (
			SELECT t.id FROM {tasks} t WHERE ` + forPeople + ` AND t.list_id IN (SELECT id FROM {lists}) AND t.category = 'cancelled' AND t.approval))`
	rules := []struct {
		cause taskqueue.Cause
		when  string
	}{
		{taskqueue.CauseHeld, `t.hold = 'held'`},
		{taskqueue.CauseParked, `t.hold = 'parked'`},
		{taskqueue.CauseState, `NOT ` + e.inCategory()},
		{taskqueue.CauseApproval, `t.approval`},
		{taskqueue.CauseQuestion, `t.asked`},
		{taskqueue.CauseAssigned, `NOT (t.taker IN (0, $2) OR ` + e.shared + `)`},
		{taskqueue.CauseUntrusted, `NOT (` + e.trusted + `)`},
		{taskqueue.CauseLabel, `NOT ` + e.labelled},
		{taskqueue.CauseRejected, `t.open_blockers > 0 AND ` + rejected},
		{taskqueue.CauseBlocked, `t.open_blockers > 0`},
		{taskqueue.CauseAncestor, fmt.Sprint(`t.inherited > `, e.mostInherited())},
		{taskqueue.CauseNotStarted, `t.wakes > $3 AND (t.starts_at > $3 OR t.inherited_start > $3)`},
		{taskqueue.CauseSubtasks, fmt.Sprint(`t.waits_for_subtasks AND `, e.parentsLast)},
		{taskqueue.CauseBackingOff, `t.wakes > $3`},
	}
	expression := `CASE`
	for _, rule := range rules {
		expression += ` WHEN ` + rule.when + ` THEN '` + string(rule.cause) + `'`
	}
	return expression + ` ELSE '' END`
}

// firstOf selects the first rows, in some order, of those that meet any of the conditions.
// It reads each condition's rows apart, so that each can come in order from an index.
func firstOf(conditions []string, columns, order, limit, lock string) string {
	selects := make([]string, len(conditions))
	for i, where := range conditions {
		selects[i] = `SELECT * FROM (SELECT ` + columns + ` FROM {tasks} t WHERE ` + where + ` ORDER BY ` + order + ` LIMIT ` + limit + ` ` + lock + `) part`
	}
	return `SELECT * FROM (` + strings.Join(selects, ` UNION ALL `) + `) t ORDER BY ` + order + ` LIMIT ` + limit
}
