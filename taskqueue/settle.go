package taskqueue

import (
	"context"
	"crypto/rand"
	"errors"
	"slices"
	"strings"
	"time"
)

// repairPause is how long a job whose repair failed is left alone.
const repairPause = 30 * time.Second

// job is a completion or a release: all that any process needs to carry it out.
type job struct {
	StateID  string `json:"state"`
	Waits    bool   `json:"waits,omitempty"` // StateID is a waiting state
	Unassign string `json:"unassign,omitempty"`
	Comment  string `json:"comment,omitempty"`
	Text     string `json:"text,omitempty"` // a digest of the caller's own words
	Marker   string `json:"marker"`         // ends the comment, so that it can be found again

	Claimed   bool   `json:"claimed,omitempty"`   // a holder asked for it
	Forced    bool   `json:"forced,omitempty"`    // a person asked for it, with Requeue
	AtOnce    bool   `json:"at_once,omitempty"`   // no back-off follows
	Uncounted bool   `json:"uncounted,omitempty"` // the attempt does not count
	Park      string `json:"park,omitempty"`      // why the task is parked afterwards

	Actor     string `json:"actor"`      // the person who asked
	From      int64  `json:"from"`       // the newest version known when they did
	FromState string `json:"from_state"` // its state

	Runner    string `json:"runner,omitempty"` // drawn anew by each call that works on the job
	Commented bool   `json:"commented,omitempty"`
	Writing   bool   `json:"writing,omitempty"` // the runner may be sending the change now
	Wrote     bool   `json:"wrote,omitempty"`   // an earlier runner may have sent it
}

// outcome is how the last job ended, and so the answer to a repeated call.
type outcome struct {
	Phase      phase  `json:"phase"`
	ClaimID    string `json:"claim,omitempty"`
	Text       string `json:"text,omitempty"`
	State      State  `json:"state,omitzero"`
	Updated    int64  `json:"updated,omitempty"`
	Unassigned string `json:"unassigned,omitempty"`
	Superseded string `json:"superseded,omitempty"` // what a person had done instead
}

func (c *call) newJob(item Item, j job) job {
	j.Actor, j.From, j.FromState = c.me.ID, item.Updated.UnixNano(), item.State.ID
	j.Marker, j.Runner = "(claim "+strings.ToLower(rand.Text()[:8])+")", rand.Text()
	return j
}

func (e *entry) begin(next phase, now time.Time, j job) {
	e.enter(next, now, stepTime)
	if e.Last.Updated > j.From {
		j.From, j.FromState = e.Last.Updated, e.Last.State
	}
	e.Job = j
}

// resume takes a job from its runner.
func (e *entry) resume(now time.Time) {
	e.doubtWrite(now)
	e.enter(e.Phase, now, stepTime)
	e.Job.Runner = rand.Text()
}

// doubtWrite records that the runner's write, if it got that far, may land at any time.
func (e *entry) doubtWrite(now time.Time) {
	if e.Job.Writing && e.Job.Waits {
		e.Tainted = now
	}
	e.Job.Wrote, e.Job.Writing = e.Job.Wrote || e.Job.Writing, false
}

// landed reports whether an earlier runner's write shows in the item.
func (e *entry) landed(item Item) bool {
	arrived := item.State.ID == e.Job.StateID || e.Phase == phaseFinishing && item.State.Category.Finished()
	return e.Job.Wrote && !item.Trashed && arrived && item.Updated.UnixNano() > e.Job.From
}

// overruled says what a person has done to a held task that ends its claim, if anything.
func (e *entry) overruled(seen sighting) string {
	switch {
	case seen.Gone:
		return "the task is gone"
	case seen.Updated < e.Watermark:
		return ""
	case seen.Elsewhere:
		return "the task was moved to another list"
	case seen.Category.Finished():
		return "the task was closed"
	case seen.Approval:
		return "the task was made an Approval"
	case e.requeued(seen):
		return "the task was moved back to wait"
	case e.Assigned && !seen.waits() && !slices.Contains(seen.Assignees, e.Holder.ID):
		return "its holder was unassigned"
	default:
		return ""
	}
}

// obstacle says why the job must leave the task's state alone, if it must.
func (e *entry) obstacle(item Item) string {
	seen := sight(item)
	switch {
	case e.Job.Claimed || seen.Gone:
		seen.Elsewhere = !item.InList(e.ListID)
		return e.overruled(seen)
	case seen.Updated > e.Job.From && seen.State != e.Job.FromState:
		return "the task's state was changed"
	default:
		return ""
	}
}

// supersede ends a claim in favour of what a person did.
func (e *entry) supersede(now time.Time, item Item, why string) {
	e.doubtWrite(now)
	e.Ended = outcome{Phase: e.Phase, ClaimID: e.ClaimID, Text: e.Job.Text, Superseded: why}
	e.free(now)
	e.saw(item)
	e.InPlace = false
	e.Completed, e.Attempts = e.Last.Category.Finished(), 0
	if !e.Last.waits() {
		e.Added = ""
	}
}

// conclude ends a job whose change shows in the item.
func (c *call) conclude(e *entry, now time.Time, item Item) {
	j, was := e.Job, e.Phase
	updated := item.Updated.UnixNano()
	e.Ended = outcome{Phase: was, ClaimID: e.ClaimID, Text: j.Text, State: item.State, Updated: updated, Unassigned: j.Unassign}
	e.free(now)
	e.saw(item)
	if j.Waits {
		updated-- // this very version may be claimed
	}
	e.Watermark, e.NotBefore, e.Lagging = max(e.Watermark, updated), time.Time{}, false
	if e.InPlace = j.Waits && e.loose(now); !e.InPlace {
		e.Added = ""
	}
	if !j.Forced {
		e.Grants = 0
	}
	switch {
	case j.Forced:
		e.Ended = outcome{}
		e.pardon(now)
	case was == phaseFinishing:
		e.Completed, e.Attempts = !j.Waits, 0
	case j.Park != "":
		e.park(now, j.Park)
	case j.Uncounted:
		e.Attempts--
	case !j.AtOnce:
		e.NotBefore = now.Add(c.policy.Backoff)
	}
}

// advance makes one transition of a job, if no other call has taken it over.
func (c *call) advance(ctx context.Context, from entry, change func(e *entry, now time.Time)) (entry, error) {
	return c.revise(ctx, from.Task.ID, runBy(from.Job.Runner, change))
}

func runBy(runner string, change func(e *entry, now time.Time)) func(*entry, time.Time) error {
	return func(e *entry, now time.Time) error {
		if e.Job.Runner != runner {
			return errOvertaken
		}
		change(e, now)
		return nil
	}
}

// settle carries out an entry's job, given a read of the task. A job is fresh
// if no earlier call has worked on it. On an error the job is left for the next call.
func (c *call) settle(ctx context.Context, e entry, item Item, fresh bool) (entry, error) {
	ended, unsent, err := c.carryOut(ctx, e, item, fresh)
	if err == nil || errors.Is(err, errOvertaken) {
		return ended, err
	}
	lasting := unsent && (errors.Is(err, ErrInvalid) || errors.Is(err, ErrNotFound))
	c.tidy(ctx, e.Task.ID, runBy(e.Job.Runner, func(e *entry, now time.Time) {
		e.Job.Writing = e.Job.Writing && !unsent
		e.doubtWrite(now)
		e.Job.Runner, e.Deadline, e.Note = "", now, "not yet written to the tracker: "+err.Error()
		switch {
		case lasting && fresh && e.Job.Claimed:
			e.enter(phaseHeld, now, e.Lease)
			e.Job = job{}
		case lasting && fresh:
			e.free(now)
		case !fresh:
			e.Deadline = now.Add(repairPause)
		}
	}))
	if !refused(err) {
		err = &BusyError{Cause: "the change is recorded, but not yet confirmed (" + err.Error() + ")", RetryAfter: time.Second}
	}
	return ended, err
}

// carryOut is settle's work. On an error, unsent says that this call's change of state certainly did not land.
func (c *call) carryOut(ctx context.Context, e entry, item Item, fresh bool) (_ entry, unsent bool, err error) {
	if !item.Trashed {
		if err := c.postOnce(ctx, e, fresh); err != nil {
			return e, true, err
		}
	}
	if e.landed(item) {
		e, err = c.advance(ctx, e, func(e *entry, now time.Time) { c.conclude(e, now, item) })
		return e, true, err
	}
	if why := e.obstacle(item); why != "" {
		e, err = c.advance(ctx, e, func(e *entry, now time.Time) { e.supersede(now, item, why) })
		return e, true, err
	}
	if err := c.afford(ctx, 1); err != nil {
		return e, true, err
	}
	if e, err = c.advance(ctx, e, func(e *entry, _ time.Time) { e.Job.Commented, e.Job.Writing = true, true }); err != nil {
		return e, true, err
	}
	change := Change{StateID: e.Job.StateID}
	if e.Job.Unassign != "" {
		change.AssigneeIDs.Remove = []string{e.Job.Unassign}
	}
	written, clean, err := c.set(ctx, e.Task.ID, change, e.Job.From)
	if err != nil {
		return e, refused(err), err
	}
	ctx, cancel := afterwards(ctx)
	defer cancel()
	e, err = c.advance(ctx, e, func(e *entry, now time.Time) {
		if !clean {
			e.doubtWrite(now)
		}
		c.conclude(e, now, written)
	})
	return e, false, err
}

// postOnce posts the job's comment, unless an earlier runner is seen to have.
func (c *call) postOnce(ctx context.Context, e entry, fresh bool) error {
	if e.Job.Commented || strings.TrimSpace(e.Job.Comment) == "" {
		return nil
	}
	if !fresh {
		recent, _, err := c.comments(ctx, e.Task.ID)
		if err != nil || slices.ContainsFunc(recent, func(c Comment) bool { return strings.Contains(c.Text, e.Job.Marker) }) {
			return err
		}
	}
	return c.comment(ctx, e.Task.ID, AppendText(e.Job.Comment, e.Job.Marker))
}

// repair finishes at most one job that its caller left undone, so that no daemon is needed.
// Only trouble with the ledger is an error: any other stays with the job, for QueueStatus to show.
func (s *survey) repair(ctx context.Context) error {
	active, err := s.active(ctx)
	if err != nil {
		return err
	}
	now, err := s.now(ctx)
	if err != nil {
		return err
	}
	oldest := &entry{}
	for _, e := range active {
		if e.settling() && e.overdue(now) && (!oldest.settling() || e.Deadline.Before(oldest.Deadline)) {
			oldest = e
		}
	}
	if !oldest.settling() {
		return nil
	}
	if err := s.afford(ctx, settleRequests); err != nil {
		return err
	}
	e, err := s.revise(ctx, oldest.Task.ID, func(e *entry, now time.Time) error {
		if !e.settling() || !e.overdue(now) {
			return errOvertaken
		}
		e.resume(now)
		return nil
	})
	if err != nil {
		return unlessOvertaken(err)
	}
	item, err := s.get(ctx, e.Task.ID)
	if errors.Is(err, ErrNotFound) && e.Job.Actor == s.me.ID {
		item, err = Item{Trashed: true}, nil
	}
	if err != nil {
		s.tidy(ctx, e.Task.ID, runBy(e.Job.Runner, func(e *entry, now time.Time) {
			e.Job.Runner, e.Deadline = "", now.Add(repairPause)
		}))
	} else {
		_, _ = s.settle(ctx, e, item, false)
	}
	return ctx.Err()
}
