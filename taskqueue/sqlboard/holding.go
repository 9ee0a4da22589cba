package sqlboard

import (
	"context"
	"database/sql"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// outcome is how a claim ended.
type outcome string

const (
	lasting    outcome = ""
	completed  outcome = "completed"
	released   outcome = "released"
	asked      outcome = "ended with a question"
	takenOver  outcome = "taken over"
	superseded outcome = "superseded" // by a person's change
)

// claimRow is a claim of the task being edited. Its zero value is no claim.
type claimRow struct {
	id            string
	holder        taskqueue.Person
	lease         int64
	attempt       int
	from          taskqueue.State
	addedAssignee bool
	outcome       outcome
}

func (e *edit) claim(ctx context.Context, id string) (c claimRow, err error) {
	columns := append(personColumns(&c.holder), stateColumns(&c.from)...)
	err = e.tx.Row(ctx, `
		SELECT m.id, m.name, m.email, m.ai, s.id, s.name, s.category, c.id, c.lease, c.attempt, c.added_assignee, c.outcome
		FROM {claims} c JOIN {members} m ON m.id = c.member_id JOIN {states} s ON s.id = c.from_state_id
		WHERE c.id = $1 AND c.task_id = $2`, storable(id), e.row,
	).Scan(append(columns, &c.id, &c.lease, &c.attempt, &c.addedAssignee, (*string)(&c.outcome))...)
	if errors.Is(err, sql.ErrNoRows) {
		return claimRow{}, nil
	}
	return c, err
}

func lost(format string, args ...any) error {
	return fmt.Errorf("%w: %s", taskqueue.ErrClaimLost, fmt.Sprintf(format, args...))
}

// meant returns the claim that a call speaks of, which may have ended. It is the zero claim if the
// call names none and none is open. If which one is meant cannot be told, it is [taskqueue.ErrClaimLost].
func (e *edit) meant(ctx context.Context, claimID string) (claimRow, error) {
	if claimID != "" {
		c, err := e.claim(ctx, claimID)
		if err == nil && c.id == "" {
			err = lost("%s has had no claim %q", e.Key, claimID)
		}
		return c, err
	}
	if e.holders == 0 {
		return claimRow{}, nil
	}
	// The member only rules holders out: several agents can share one.
	c, err := e.claim(ctx, e.claimID)
	switch mine := c.holder.ID == e.board.me.ID; {
	case err != nil:
		return c, err
	case e.hold == held && !mine:
		return c, lost("%s is held by %s", e.Key, c.holder.Name)
	case e.hold == held && e.holders > 1:
		return c, lost("%s has been handed out more than once, so the call needs its claim_id", e.Key)
	case !mine:
		return claimRow{}, nil
	}
	return c, nil
}

func (e *edit) ended(c claimRow) error {
	if c.outcome == superseded {
		return lost("the claim on %s was superseded: someone moved, unassigned or requeued the task, which is now %s; update it if that is wrong", e.Key, e.State.Name)
	}
	if c.outcome == asked {
		return lost(words.EndedByQuestion, e.Key)
	}
	return lost("the claim on %s has ended: it was %s", e.Key, c.outcome)
}

func (e *edit) endClaim(how outcome) {
	e.write(`UPDATE {claims} SET outcome = $2 WHERE id = $1`, e.claimID, string(how))
	e.record(ClaimEnded, string(how))
	e.hold, e.expires = free, 0
	if how == completed || how == released || how == asked {
		e.holders = 0
	}
	now := e.board.now()
	if now-e.roundEnded > taskqueue.RoundsRest.Milliseconds() {
		e.rounds = 0
	}
	e.rounds, e.roundEnded = e.rounds+1, now
}

// giveBack ends the claim and undoes what it did.
func (e *edit) giveBack(ctx context.Context, how outcome) error {
	c, err := e.claim(ctx, e.claimID)
	if err != nil {
		return err
	}
	e.endClaim(how)
	e.setState(c.from)
	if c.addedAssignee {
		e.unassign(c.holder.ID)
	}
	return nil
}

// overrule is a person's change winning over the queue: a claim ends, and attempts are forgotten.
// If the task is to be done again, the holder that the claim added is taken off, so that anyone can claim it.
func (e *edit) overrule(ctx context.Context, again bool) error {
	if e.hold == held {
		c, err := e.claim(ctx, e.claimID)
		if err != nil {
			return err
		}
		e.endClaim(superseded)
		if again && c.addedAssignee {
			e.unassign(c.holder.ID)
		}
	}
	if e.hold == parked {
		e.rounds = 0
	}
	e.hold, e.attempts, e.notBefore = free, 0, 0
	return nil
}

// requeue puts a held or parked task back as it was before its claims.
func (e *edit) requeue(ctx context.Context) error {
	if e.hold == held {
		if err := e.giveBack(ctx, superseded); err != nil {
			return err
		}
	}
	e.rounds = 0
	return e.overrule(ctx, true)
}

// park takes a task out of the queue, with one comment that includes the last reason.
func (e *edit) park(ctx context.Context, reason string) error {
	return e.parkWith(ctx, words.ParkedUnfinished(e.attempts, reason))
}

// parkIfGoingRound parks a task that has just come back to the queue once too often.
func (e *edit) parkIfGoingRound(ctx context.Context) error {
	back := e.State.Category == taskqueue.Todo || e.State.Category == taskqueue.Backlog
	rested := e.board.now()-e.roundEnded > taskqueue.RoundsRest.Milliseconds()
	if !back || rested || e.rounds < taskqueue.MaxRounds {
		return nil
	}
	return e.parkWith(ctx, words.ParkedGoingRound(e.rounds))
}

func (e *edit) parkWith(ctx context.Context, note string) error {
	e.hold = parked
	e.write(`UPDATE {claims} SET note = $2 WHERE id = $1`, e.claimID, note)
	e.record(Parked, "")
	_, err := e.comment(ctx, note)
	return err
}
