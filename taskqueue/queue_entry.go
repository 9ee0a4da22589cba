package taskqueue

import (
	"cmp"
	"slices"
	"time"
)

const (
	// keepTime is how long a finished entry defends its task against stale reads.
	keepTime = 30 * 24 * time.Hour
	// watchTime is how long a write of unknown outcome is looked out for.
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
	phaseMarking   phase = "marking"   // it is moving the task to the working state
	phaseHeld      phase = "held"      // it has been handed the task
	phaseFinishing phase = "finishing" // the Job is a completion
	phaseReleasing phase = "releasing" // the Job is a release
	phaseParked    phase = "parked"    // only Requeue frees it
)

// entry is the ledger's record of one task.
type entry struct {
	Task   TaskRef     `json:"task"`
	ListID string      `json:"list"`  // the list that it was claimed from
	Group  string      `json:"group"` // that list's group in the ledger
	Last   taskVersion `json:"last"`  // the newest version seen

	Phase    phase     `json:"phase,omitempty"`
	Since    time.Time `json:"since,omitzero"`
	Deadline time.Time `json:"deadline,omitzero"` // of the step, or when held, of the lease
	Note     string    `json:"note,omitempty"`

	// ClaimID is drawn anew for each claimer, and each of its steps is conditional on it.
	ClaimID string `json:"claim,omitempty"`
	// RecentClaimIDs is the last few claims that were handed out, so that a replay can tell that its own has ended.
	RecentClaimIDs []string      `json:"granted,omitempty"`
	Holder         Person        `json:"holder,omitzero"`
	Agent          string        `json:"agent,omitempty"`
	Lease          time.Duration `json:"lease,omitempty"`

	// Watermark is the version of our last confirmed write. Older sightings are stale.
	Watermark int64 `json:"watermark,omitempty"`
	// WorkingStateID is the state that the claim set. Prior and Added are what a release restores and removes.
	WorkingStateID  string `json:"working,omitempty"`
	PriorStateID    string `json:"prior,omitempty"`
	AddedAssigneeID string `json:"added,omitempty"`
	// HolderWasAssigned says that the tracker did show the holder as an assignee, so that their absence means something.
	HolderWasAssigned bool `json:"assigned,omitempty"`
	// ClaimableInPlace says that Working on the task is our doing, so it may be claimed as it stands.
	ClaimableInPlace bool `json:"in_place,omitempty"`
	// UnconfirmedWaiting is when a write of a waiting state was left unconfirmed. If it lands, it looks like a re-open.
	UnconfirmedWaiting time.Time `json:"tainted,omitzero"`
	// UnconfirmedWorking is when a write of Working was left unconfirmed. If it lands, the task looks taken.
	UnconfirmedWorking time.Time `json:"loose,omitzero"`

	Attempts       int       `json:"attempts,omitempty"`
	ClaimsSinceEnd int       `json:"grants,omitempty"` // since a holder last completed or released it
	NotBefore      time.Time `json:"not_before,omitzero"`
	WaitsForLag    bool      `json:"lagging,omitempty"` // NotBefore only gives the tracker's reads time to catch up
	Completed      bool      `json:"completed,omitempty"`

	Job         job     `json:"job,omitzero"`
	Outcome     outcome `json:"ended,omitzero"`
	SavedDigest string  `json:"saved,omitempty"` // a digest of the last words that were kept from a refused call
}

// groupAndExpiry keeps in the list's group whatever a listing of the tracker may fail to show.
func (e entry) groupAndExpiry(now time.Time) (string, time.Time) {
	switch {
	case e.Phase != phaseIdle || e.ClaimableInPlace:
		return e.Group, time.Time{}
	case e.Last.isWaiting() || e.workingMayLand(now):
		return e.Group, now.Add(keepTime)
	default:
		return "", now.Add(keepTime)
	}
}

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

// noteVersion notes a version of the task, unless it knows a newer one.
func (e *entry) noteVersion(item Item) {
	switch seen := versionOf(item); {
	case item.Trashed:
		e.Last.Trashed = true
	case seen.Updated >= e.Last.Updated:
		e.Last, e.Task = seen, item.Ref()
	}
}

// showsOurMark reports whether a sighting shows the task as a claim of ours left it.
func (e *entry) showsOurMark(s taskVersion) bool {
	return !s.Trashed && s.State == e.WorkingStateID && s.Updated >= e.Watermark && slices.Contains(s.Assignees, e.Holder.ID)
}

// movedBackToWait reports whether a person has moved a held task back to wait.
func (e *entry) movedBackToWait(s taskVersion) bool {
	return s.isWaiting() && s.Updated > e.Watermark && e.UnconfirmedWaiting.IsZero()
}

func (e *entry) asHold(now time.Time) Hold {
	hold := Hold{Task: e.Task, Holder: e.Holder, Agent: e.Agent, Attempt: e.Attempts, Since: e.Since, Note: e.Note}
	if e.Phase != phaseParked && e.Phase != phaseIdle {
		hold.Expires, hold.Overdue = e.Deadline, e.overdue(now)
	}
	if e.beingClaimed() {
		hold.Attempt, hold.Note = e.Attempts+1, "the claim is still being made"
	}
	if e.Phase == phaseReserved { // the task is not read yet, and the holder on record is an earlier one
		hold.Task.Key, hold.Holder, hold.Agent = cmp.Or(e.Task.Key, e.Task.ID), Person{}, ""
	}
	return hold
}

// taskVersion is what the queue keeps of one version of a task. Its keys are short because a listing holds thousands.
type taskVersion struct {
	ID          string   `json:"id"`
	Updated     int64    `json:"u,omitempty"`
	Created     int64    `json:"c,omitempty"`
	Priority    Priority `json:"p,omitempty"`
	State       string   `json:"s,omitempty"`
	Category    Category `json:"k,omitempty"`
	Creator     string   `json:"by,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Assignees   []string `json:"assignees,omitempty"`
	AIAssignees []string `json:"ai,omitempty"` // those of Assignees who are AI teammates
	Blockers    []string `json:"blockers,omitempty"`
	Placeholder bool     `json:"placeholder,omitempty"`
	Approval    bool     `json:"approval,omitempty"`
	Trashed     bool     `json:"gone,omitempty"`      // in the trash
	Elsewhere   bool     `json:"elsewhere,omitempty"` // not in the list, or not for the caller to see
}

func versionOf(item Item) taskVersion {
	if item.Trashed {
		return taskVersion{ID: item.ID, Trashed: true}
	}
	s := taskVersion{
		ID: item.ID, Updated: item.Updated.UnixNano(), Created: item.Created.UnixMilli(), Priority: item.Priority,
		State: item.State.ID, Category: item.State.Category, Creator: item.CreatorID, Labels: item.Labels,
		Blockers: item.BlockerIDs, Placeholder: len(item.Placeholders) > 0, Approval: item.Type.Approval,
	}
	for _, person := range item.Assignees {
		s.Assignees = append(s.Assignees, person.ID)
		if person.AI {
			s.AIAssignees = append(s.AIAssignees, person.ID)
		}
	}
	return s
}

func (c Category) isWaiting() bool { return c == Todo || c == Backlog }

func (s taskVersion) isWaiting() bool { return !s.Trashed && s.Category.isWaiting() }

// openTo reports whether the task is nobody's, or the person's. An assignee whom a claim added does not count.
func (s taskVersion) openTo(personID, added string) bool {
	counted := func(id string) bool { return id != added }
	mine := personID != added && slices.Contains(s.Assignees, personID)
	if slices.ContainsFunc(s.AIAssignees, counted) {
		return mine && slices.Contains(s.AIAssignees, personID)
	}
	return mine || !s.Placeholder && !slices.ContainsFunc(s.Assignees, counted)
}

// inQueueOrder puts the most urgent first, then the oldest.
func inQueueOrder(a, b taskVersion) int {
	return cmp.Or(
		cmp.Compare(cmp.Or(a.Priority, Low+1), cmp.Or(b.Priority, Low+1)),
		cmp.Compare(a.Created, b.Created),
		cmp.Compare(len(a.ID), len(b.ID)),
		cmp.Compare(a.ID, b.ID),
	)
}

// withoutDetail returns the task as a write answers with it.
func (it Item) withoutDetail() Task {
	task := it.Task
	task.Detail = nil
	return task
}
