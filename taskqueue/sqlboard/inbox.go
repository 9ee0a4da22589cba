package sqlboard

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// inReview is the condition that a task t waits for a review, given the parameter that holds [reviewStates].
func inReview(states string) string {
	return byState + ` AND t.state_id {IN ` + states + `} AND NOT t.approval`
}

// reviewStates returns the states, other than finished ones, that the lists' completed tasks go to.
func reviewStates(ctx context.Context, q sqldb.Querier, lists sqldb.IDs) (sqldb.IDs, error) {
	return sqldb.Column[int64](ctx, q, `
		SELECT s.id FROM {lists} l JOIN {states} s ON s.id = l.complete_to WHERE l.id {IN $1} AND s.category = 'in_progress'`, lists)
}

// needSource says where the needs of one kind are found. In its SQL, t is the task, x its texts,
// c its latest claim, a the latest activity that moved or answered it, and $1 the source's value.
type needSource struct {
	kind             taskqueue.NeedKind
	condition        string
	value            sqldb.IDs
	order            string // that of the condition's index
	listed           string // what else must hold for it to be listed, though it can be decided without
	since, who, text string
}

func needSources(ctx context.Context, q sqldb.Querier, lists sqldb.IDs) ([]needSource, error) {
	const (
		waiting = forPeople + ` AND t.list_id {IN $1} AND ` + unfinished
		holding = onHold + ` AND t.list_id {IN $1}`
	)
	states, err := reviewStates(ctx, q, lists)
	return []needSource{{
		kind: taskqueue.NeedQuestion, condition: waiting + ` AND t.asked`, value: lists, order: `t.list_id, t.category, t.id`,
		since: `t.created`, who: `t.creator_id`, text: `x.questions`,
	}, {
		kind: taskqueue.NeedReview, condition: inReview("$1"), value: states, order: `t.state_id, t.id`,
		since: `a.at`, who: `a.actor_id`, text: `x.summary`,
	}, {
		kind: taskqueue.NeedApproval, condition: waiting + ` AND t.approval`, value: lists, order: `t.list_id, t.category, t.id`,
		listed: `t.category <> 'backlog' AND t.open_blockers = 0`, since: `t.created`, who: `t.creator_id`, text: `x.description`,
	}, {
		kind: taskqueue.NeedParked, condition: holding + ` AND t.hold = 'parked'`, value: lists, order: `t.list_id, t.expires`,
		since: `a.at`, who: `c.member_id`, text: `c.note`,
	}, {
		kind: taskqueue.NeedOverdue, condition: holding + ` AND t.expires > 0 AND t.hold = 'held'`, value: lists, order: `t.list_id, t.expires`,
		since: `t.expires`, who: `c.member_id`, text: `c.agent`,
	}}, err
}

// find returns the needs of the first tasks or, if only is not 0, of that one.
func (s needSource) find(ctx context.Context, q sqldb.Querier, now, only int64, limit int) ([]taskqueue.Need, error) {
	args, where := arguments{s.value, limit}, s.condition
	if s.kind == taskqueue.NeedOverdue {
		where += ` AND t.expires <= ` + args.add(now)
	}
	if only != 0 {
		where += ` AND t.id = ` + args.add(only)
	} else if s.listed != "" {
		where += ` AND ` + s.listed
	}
	var needs []taskqueue.Need
	err := q.Each(ctx, func(row sqldb.Row) error {
		need := taskqueue.Need{Kind: s.kind}
		var activity int64
		columns := slices.Concat(refColumns(&need.Task), personColumns(&need.Who), []any{listKind.into(&need.ListID), sqldb.Time(&need.Since), &need.Text, &activity})
		if err := row.Scan(columns...); err != nil {
			return err
		}
		need.ID = fmt.Sprintf("%s_%d", s.kind, activity)
		needs = append(needs, worded(need))
		return nil
	}, `
		SELECT t.id, t.key, t.title, s.id, s.name, s.category, m.id, m.name, m.email, m.ai, t.list_id, `+s.since+`, `+s.text+`, a.id
		FROM (SELECT * FROM {tasks} t WHERE `+where+` ORDER BY `+s.order+` LIMIT $2) t
		JOIN {states} s ON s.id = t.state_id
		JOIN {task_texts} x ON x.task_id = t.id
		JOIN {activity} a ON a.id = (
			SELECT max(id + 0) FROM {activity} -- adding 0 stops the planner from walking the primary key
			WHERE task_id = t.id AND action IN ('created', 'state', 'claimed', 'parked', 'answered'))
		LEFT JOIN {claims} c ON c.id = t.claim_id
		JOIN {members} m ON m.id = `+s.who+` ORDER BY t.id`, args...)
	return needs, err
}

// worded turns the text that was selected for a need into what a person reads.
func worded(need taskqueue.Need) taskqueue.Need {
	switch need.Kind {
	case taskqueue.NeedQuestion:
		questions := decodeQuestions(need.Text)
		open := questions[len(questions)-1]
		need.ID, need.Text, need.Options, need.Who, need.Since = open.ID, open.Text, open.Options, open.Asker, open.Asked
	case taskqueue.NeedOverdue:
		need.Text = words.Overdue(need.Who.Name, need.Text)
	}
	return need
}

func (b *board) Needs(ctx context.Context, query taskqueue.NeedQuery) (taskqueue.NeedPage, error) {
	if query.Limit < 0 {
		return taskqueue.NeedPage{}, taskqueue.Invalidf("the limit cannot be negative")
	}
	limit := min(cmp.Or(query.Limit, taskqueue.DefaultNeedLimit), math.MaxInt32-1)
	return within(ctx, b.db.View, func(tx sqldb.Querier) (page taskqueue.NeedPage, _ error) {
		lists, err := b.listOrAll(ctx, tx, query.ListID)
		if err != nil {
			return page, err
		}
		sources, err := needSources(ctx, tx, lists)
		if err != nil {
			return page, err
		}
		for _, source := range sources {
			needs, err := source.find(ctx, tx, b.now(), 0, limit+1)
			if err != nil {
				return page, err
			}
			page.Needs, page.More = append(page.Needs, needs[:min(len(needs), limit)]...), page.More || len(needs) > limit
		}
		taskqueue.SortNeeds(page.Needs)
		return page, nil
	})
}

func (b *board) Decide(ctx context.Context, d taskqueue.Decision) (taskqueue.Task, error) {
	if err := d.Validate(b.me.Person, b.policy); err != nil {
		return taskqueue.Task{}, err
	}
	return b.change(ctx, d.Task, func(e *edit) error {
		needs, err := e.needs(ctx)
		if err != nil {
			return err
		}
		need, err := d.Choose(e.Ref(), needs)
		if err != nil {
			return err
		}
		e.rounds = 0
		switch need.Kind {
		case taskqueue.NeedQuestion:
			return e.answer(ctx, d.Text)
		case taskqueue.NeedApproval:
			answers := map[taskqueue.Verdict]Answer{taskqueue.VerdictApprove: Approve, taskqueue.VerdictSendBack: RequestChanges, taskqueue.VerdictReject: Reject}
			return e.answerApproval(ctx, answers[d.Verdict], d.Text)
		case taskqueue.NeedReview:
			err = e.review(ctx, d)
		default:
			e.record(Requeued, "")
			err = e.requeue(ctx)
		}
		if err != nil {
			return err
		}
		return e.say(ctx, d.Text)
	})
}

// needs returns what the task waits for a person to do.
func (e *edit) needs(ctx context.Context) (needs []taskqueue.Need, _ error) {
	sources, err := needSources(ctx, e.tx, sqldb.IDs{e.list})
	if err != nil {
		return nil, err
	}
	for _, source := range sources {
		found, err := source.find(ctx, e.tx, e.board.now(), e.row, 1)
		if err != nil {
			return nil, err
		}
		needs = append(needs, found...)
	}
	return needs, nil
}

// review finishes a task that is in review, or returns it to the queue.
func (e *edit) review(ctx context.Context, d taskqueue.Decision) error {
	e.record(Reviewed, string(d.Verdict))
	if d.Verdict == taskqueue.VerdictApprove {
		return e.moveToFirst(ctx, taskqueue.Done)
	}
	c, err := e.claim(ctx, e.claimID)
	if err != nil {
		return err
	}
	if c.outcome == completed {
		e.attempts = c.attempt
	}
	if c.addedAssignee {
		e.unassign(c.holder.ID)
	}
	e.write(`UPDATE {task_texts} SET sent_back = $2 WHERE task_id = $1`, e.row, d.Text)
	return e.moveToFirst(ctx, taskqueue.Todo)
}

func (e *edit) moveToFirst(ctx context.Context, category taskqueue.Category) error {
	state, err := chooseState(ctx, e.tx, e.list, "", category)
	if err == nil {
		e.setState(state)
	}
	return err
}
