package taskqueue

import (
	"slices"
	"time"
)

const (
	// keepTime is how long an idle entry is kept, so that stale reads of its task are recognised.
	keepTime = 30 * 24 * time.Hour
	// keepTextTime is how long what cannot be read back from the tracker is kept, such as a summary.
	keepTextTime = 365 * 24 * time.Hour
	// ampleLag is how long the tracker's reads are given to show a write of ours.
	ampleLag = 10 * time.Minute
	// watchTime is how long we assume that an unconfirmed write may still land.
	watchTime = 24 * time.Hour
)

// phase is where a task stands in the protocol:
//
//	idle -> reserved -> marking -> held -> finishing -> idle
//	                                    -> releasing -> idle or parked
type phase string

const (
	phaseIdle      phase = ""
	phaseReserved  phase = "reserved"  // a claimer is reading the task, and has written nothing
	phaseMarking   phase = "marking"   // the claimer is moving the task to the working state
	phaseHeld      phase = "held"      // the claimer has been handed the task
	phaseFinishing phase = "finishing" // the Job is a completion
	phaseReleasing phase = "releasing" // the Job is a release
	phaseParked    phase = "parked"    // only Requeue frees it
)

// entry is the ledger's record of one task. Its groups are embedded, so the stored JSON is flat.
type entry struct {
	Task   TaskRef     `json:"task"`
	ListID string      `json:"list"`  // the list that it was claimed from
	Group  string      `json:"group"` // that list's group in the ledger
	Last   taskVersion `json:"last"`  // the newest version seen

	progress
	ownership
	trackerWrites
	history
	ending
	recurrence
	conversation
}

// progress is the step of the protocol that a task is at.
type progress struct {
	Phase    phase     `json:"phase,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Deadline time.Time `json:"deadline,omitzero"` // of the step, or when held, of the lease
	Note     string    `json:"note,omitempty"`    // for people: why the task is parked or stuck
}

// ownership says who has the claim, or had the last one.
type ownership struct {
	// ClaimID is drawn anew for each claimer. Each of its steps first checks that the id is still its own.
	ClaimID string `json:"claim,omitempty"`
	// RecentClaimIDs are the last few that were handed out, so that a replay can tell that its claim has ended.
	RecentClaimIDs []string      `json:"granted,omitempty"`
	Holder         Person        `json:"holder,omitzero"`
	Agent          string        `json:"agent,omitempty"`
	Lease          time.Duration `json:"lease,omitempty"`
}

// trackerWrites is what the queue has written to the task, or may have.
type trackerWrites struct {
	// Watermark is the version of our last confirmed write. A read of an older version is stale.
	Watermark int64 `json:"watermark,omitempty"`
	// WorkingStateID is the state that the claim set.
	WorkingStateID string `json:"working,omitempty"`
	// PriorStateID is the state that a release restores.
	PriorStateID string `json:"prior,omitempty"`
	// AddedAssigneeID is the assignee whom the claim added, and whom a release removes.
	AddedAssigneeID string `json:"added,omitempty"`
	// HolderWasAssigned says that the tracker has shown the holder as an assignee.
	// If they are missing later, a person has removed them.
	HolderWasAssigned bool `json:"assigned,omitempty"`
	// ClaimableInPlace says that a claim which nobody holds may have put the task in the
	// working state. The next claimer takes it from there.
	ClaimableInPlace bool `json:"in_place,omitempty"`
	// UnconfirmedWaiting is when a write of a waiting state got no reply.
	// If that write lands late, it looks as if a person had re-opened the task.
	UnconfirmedWaiting time.Time `json:"tainted,omitzero"`
	// UnconfirmedWorking is when a write of the working state got no reply.
	// If that write lands late, the task looks taken.
	UnconfirmedWorking time.Time `json:"loose,omitzero"`
}

// history is what earlier claims mean for the next one.
type history struct {
	// Attempts counts the claims since the task was last completed or requeued.
	Attempts int `json:"attempts,omitempty"`
	// ClaimsSinceEnd counts the claims since a holder last completed or released the task.
	// With more than one, a call that gives no claim id could come from either holder.
	ClaimsSinceEnd int `json:"grants,omitempty"`
	// NotBefore is when the task may next be claimed.
	NotBefore time.Time `json:"not_before,omitzero"`
	// WaitsForLag says that NotBefore is no back-off, and only lets the tracker's reads catch up.
	WaitsForLag bool `json:"lagging,omitempty"`
	// Completed says that the last claim finished the task.
	Completed bool `json:"completed,omitempty"`
}

// ending is the completion or release that is under way, and the result of the last one.
type ending struct {
	Job     job     `json:"job,omitzero"`
	Outcome outcome `json:"ended,omitzero"`
	// SavedDigest stands for the last text that a refused call left as a comment, so that a repeat adds none.
	SavedDigest string `json:"saved,omitempty"`
}

// recurrence is what keeps a task that comes back from being handed out too soon, or for ever.
type recurrence struct {
	// CompletedDue is when the due date that the task had at its last completion, at CompletedAt, is over.
	CompletedDue time.Time `json:"completed_due,omitzero"`
	CompletedAt  time.Time `json:"completed_at,omitzero"`
	// Rounds counts the claims in a row that were completed or superseded, up to RoundsAt.
	Rounds   int       `json:"rounds,omitempty"`
	RoundsAt time.Time `json:"rounds_at,omitzero"`
}

// conversation is what agents and people have told each other about the task.
type conversation struct {
	Summary   string     `json:"summary,omitempty"`   // of the last completion
	SentBack  string     `json:"sent_back,omitempty"` // what a reviewer wrote since then
	Questions []question `json:"questions,omitempty"` // oldest first
	Review    review     `json:"review,omitzero"`
	// JobsDone tells one review of the task from the next.
	JobsDone int `json:"jobs_done,omitempty"`
}

// review is what sending a task back needs from the claim that completed it.
type review struct {
	By              Person `json:"by"`
	Attempts        int    `json:"attempts,omitempty"`
	AddedAssigneeID string `json:"added,omitempty"`
}

// groupAndExpiry files an entry under its list while a listing of the tracker may fail to show the task.
func (e entry) groupAndExpiry(now time.Time) (string, time.Time) {
	expires := now.Add(keepTime)
	if e.Summary != "" || e.SentBack != "" || len(e.Questions) > 0 {
		expires = now.Add(keepTextTime)
	}
	switch {
	case e.Phase != phaseIdle || e.ClaimableInPlace || e.hasOpenQuestion() && e.Last.unfinished():
		return e.Group, time.Time{}
	case e.Last.isWaiting() || e.workingMayLand(now):
		return e.Group, expires
	case e.Review != review{} && e.Last.unfinished():
		return reviewGroup(e.Group), expires
	default:
		return "", expires
	}
}

// reviewGroup keeps the tasks in review apart from a list's other entries, since claims have no use for them.
func reviewGroup(listGroup string) string { return listGroup + "/review" }

// workingMayLand reports whether an unconfirmed write of the working state may still arrive.
func (e *entry) workingMayLand(now time.Time) bool { return now.Sub(e.UnconfirmedWorking) < watchTime }

func (e *entry) beingClaimed() bool { return e.Phase == phaseReserved || e.Phase == phaseMarking }

func (e *entry) hasJob() bool { return e.Phase == phaseFinishing || e.Phase == phaseReleasing }

func (e *entry) overdue(now time.Time) bool { return !now.Before(e.Deadline) }

func (e *entry) enter(next phase, now time.Time, lasts time.Duration) {
	e.Phase, e.Since, e.Deadline, e.Note = next, now, now.Add(lasts), ""
}

// free ends whatever claim there is.
func (e *entry) free(now time.Time) {
	e.enter(phaseIdle, now, 0)
	e.ClaimID, e.Job = "", job{}
}

func (e *entry) park(now time.Time, why string) {
	e.free(now)
	e.Phase, e.Note = phaseParked, why
}

// abandon gives up a claim that nobody was handed. It never writes to the
// tracker: the next claimer accepts the task whether or not it was marked.
func (e *entry) abandon(now time.Time) {
	if e.Phase == phaseMarking {
		e.ClaimableInPlace, e.UnconfirmedWorking = true, now
	}
	e.free(now)
}

// abandonIfOverdue abandons a claim whose claimer has gone quiet.
func (e *entry) abandonIfOverdue(now time.Time) {
	if e.beingClaimed() && e.overdue(now) {
		e.abandon(now)
	}
}

// noteVersion records a version of the task, unless the entry has a newer one.
func (e *entry) noteVersion(item Item) {
	switch seen := versionOf(item); {
	case item.Trashed:
		e.Last.Trashed = true
	case seen.Updated >= e.Last.Updated:
		e.Last, e.Task = seen, item.Ref()
	}
}

// showsOurMark reports whether a version shows the task as a claim of ours left it.
func (e *entry) showsOurMark(s taskVersion) bool {
	return !s.Trashed && s.State == e.WorkingStateID && s.Updated >= e.Watermark && slices.Contains(s.Assignees, e.Holder.ID)
}

// movedBackToWait reports whether a person has moved a held task back to wait.
func (e *entry) movedBackToWait(s taskVersion) bool {
	return s.isWaiting() && s.Updated > e.Watermark && e.UnconfirmedWaiting.IsZero()
}
