package taskqueue

import (
	"crypto/rand"
	"slices"
	"strings"
	"time"
)

// job is a completion, a release, a question or a person's decision: all that any process needs to carry it out.
type job struct {
	StateID    string `json:"state"`           // empty if the job only comments
	ToWaiting  bool   `json:"waits,omitempty"` // StateID is a waiting state
	Unassign   string `json:"unassign,omitempty"`
	Comment    string `json:"comment,omitempty"`
	TextDigest string `json:"text,omitempty"` // a digest of the caller's own text
	Marker     string `json:"marker"`         // ends the comment, so that it can be found again

	ByHolder   bool   `json:"claimed,omitempty"`   // a holder asked for it
	ByPerson   bool   `json:"forced,omitempty"`    // a person asked for it, with Requeue or Decide
	NoBackoff  bool   `json:"at_once,omitempty"`   // no back-off follows
	Uncounted  bool   `json:"uncounted,omitempty"` // the attempt does not count
	ParkReason string `json:"park,omitempty"`      // why the task is parked afterwards

	Actor       string `json:"actor"`      // the person who asked
	FromVersion int64  `json:"from"`       // the newest version known when they did
	FromState   string `json:"from_state"` // its state

	Runner         string `json:"runner,omitempty"` // drawn anew by each call that works on the job
	Commented      bool   `json:"commented,omitempty"`
	Writing        bool   `json:"writing,omitempty"` // the runner may be sending the change now
	MayHaveWritten bool   `json:"wrote,omitempty"`   // an earlier runner may have sent it

	Closes    bool      `json:"closes,omitempty"`    // StateID is a finished state, so the task may recur
	DuePasses time.Time `json:"due_passes,omitzero"` // when the due date that the task had is over
	Starts    time.Time `json:"starts,omitzero"`     // the start date that it had
	SendsBack bool      `json:"sends_back,omitempty"`
	// Question is the question that the job asks or, if it has an Answer, answers.
	Question *question `json:"question,omitempty"`
}

// outcome is how the last job ended, and so the answer to a repeated call.
type outcome struct {
	Phase      phase  `json:"phase"`
	ClaimID    string `json:"claim,omitempty"`
	TextDigest string `json:"text,omitempty"`
	State      State  `json:"state,omitzero"`
	Updated    int64  `json:"updated,omitempty"`
	Unassigned string `json:"unassigned,omitempty"`
	Superseded string `json:"superseded,omitempty"` // what a person had done instead
	Asked      bool   `json:"asked,omitempty"`      // the job was a question
}

func (j job) asks() bool { return j.Question != nil && j.Question.Answer == "" }

func (c *call) newJob(item Item, j job) job {
	j.DuePasses, j.Starts = item.Due.passes(), item.Start.Begins()
	j.Actor, j.FromVersion, j.FromState = c.me.ID, item.Updated.UnixNano(), item.State.ID
	j.Marker, j.Runner = "(claim "+strings.ToLower(rand.Text()[:8])+")", rand.Text()
	return j
}

func (e *entry) beginJob(next phase, now time.Time, j job) {
	e.enter(next, now, stepTime)
	if e.Last.Updated > j.FromVersion {
		j.FromVersion, j.FromState = e.Last.Updated, e.Last.State
		j.DuePasses, j.Starts = e.Last.Due.passes(), e.Last.Start.Begins()
	}
	e.Job = j
}

// takeOverJob makes the calling process the job's runner, in place of one that has gone quiet.
func (e *entry) takeOverJob(now time.Time) {
	e.noteUnconfirmedWrite(now)
	e.enter(e.Phase, now, stepTime)
	e.Job.Runner = rand.Text()
}

// noteUnconfirmedWrite records that the runner's write, if it got that far, may land at any time.
func (e *entry) noteUnconfirmedWrite(now time.Time) {
	if e.Job.Writing && e.Job.ToWaiting {
		e.UnconfirmedWaiting = now
	}
	e.Job.MayHaveWritten, e.Job.Writing = e.Job.MayHaveWritten || e.Job.Writing, false
}

// showsJob reports whether a version of the task shows the job's change. replied says that it is the reply to the write.
func (e *entry) showsJob(item Item, replied bool) bool {
	later := item.Updated.UnixNano() > e.Job.FromVersion
	if item.State.ID == e.Job.StateID {
		return replied || later
	}
	// A recurring task, or one that an automation re-opens, can be waiting again by the time of the reply.
	datesMoved := item.Due.passes().After(e.Job.DuePasses) || item.Start.Begins().After(e.Job.Starts)
	cameBack := datesMoved && e.Job.Closes || replied && item.State.ID != e.Job.FromState
	return e.Phase == phaseFinishing && later && item.State.Category.isWaiting() && cameBack
}

// earlierWriteLanded reports whether an earlier runner's write shows in the item.
func (e *entry) earlierWriteLanded(item Item) bool {
	closed := e.Phase == phaseFinishing && item.State.Category.Finished() && item.Updated.UnixNano() > e.Job.FromVersion
	return e.Job.MayHaveWritten && !item.Trashed && (closed || e.showsJob(item, false))
}

// whyClaimEnded says what a person has done to a held task that ends its claim. It is empty if they have done nothing.
func (e *entry) whyClaimEnded(seen taskVersion) string {
	switch {
	case seen.Trashed:
		return "the task is gone"
	case seen.Updated < e.Watermark:
		return ""
	case seen.Elsewhere:
		return "the task was moved to another list"
	case seen.Category.Finished():
		return "the task was closed"
	case seen.Approval:
		return "the task was made an Approval"
	case e.movedBackToWait(seen):
		return "the task was moved back to wait"
	case e.HolderWasAssigned && !seen.isWaiting() && !slices.Contains(seen.Assignees, e.Holder.ID):
		return "its holder was unassigned"
	default:
		return ""
	}
}

// whyClaimEndedIn is whyClaimEnded for a read of the task itself, which is judged by the list that it was claimed from.
func (e *entry) whyClaimEndedIn(item Item) string {
	seen := versionOf(item)
	seen.Elsewhere = !item.InList(e.ListID)
	return e.whyClaimEnded(seen)
}

// whyJobMustStop says why the job must leave the task's state alone, if it must.
func (e *entry) whyJobMustStop(item Item) string {
	seen := versionOf(item)
	switch {
	case e.Job.StateID == "" && !seen.Trashed:
		return ""
	case e.Job.ByHolder || seen.Trashed:
		return e.whyClaimEndedIn(item)
	case seen.Updated > e.Job.FromVersion && seen.State != e.Job.FromState:
		return "the task's state was changed"
	default:
		return ""
	}
}
