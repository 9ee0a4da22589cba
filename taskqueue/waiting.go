package taskqueue

import (
	"cmp"
	"fmt"
	"strings"
	"time"
)

// Cause is what keeps a task from being claimed.
type Cause string

// The causes. Where several apply, a board gives the first.
const (
	CauseHeld       Cause = "held"
	CauseParked     Cause = "parked"
	CauseState      Cause = "state"    // it is not in a state that claims take from
	CauseApproval   Cause = "approval" // it is an Approval
	CauseQuestion   Cause = "question" // a question about it is unanswered
	CauseAssigned   Cause = "assigned" // to others, or to a placeholder
	CauseUntrusted  Cause = "untrusted"
	CauseLabel      Cause = "label"     // it lacks the label that the claim asks for
	CausePreparing  Cause = "preparing" // it is still being created, and may yet get blockers
	CauseRejected   Cause = "rejected"  // a blocker is an Approval that was rejected
	CauseBlocked    Cause = "blocked"
	CauseAncestor   Cause = "ancestor"
	CauseNotStarted Cause = "not_started" // its start, or an ancestor's, lies ahead
	CauseSubtasks   Cause = "subtasks"
	CauseBackingOff Cause = "backing_off"
)

// Why is the reason that one task cannot be claimed. The zero value means that it can.
type Why struct {
	Cause Cause
	// Task is the blocker, ancestor or subtask that it waits for, unless the caller may not see that one.
	Task TaskRef
	// More is how many other blockers or subtasks it waits for.
	More int
	// AncestorCause is, with CauseAncestor, what keeps Task: CauseState, CauseApproval, CauseRejected or CauseBlocked.
	AncestorCause Cause
	// Name is the holder, the assignees, the creator, the state or the label, whichever the cause is about.
	Name string
	// Until is when the wait ends, if it ends by itself.
	Until time.Time
}

// String gives the reason in words: "blocked by AQ-3 and 2 more". Until is shown in its own location.
func (w Why) String() string {
	other := cmp.Or(w.Task.name(), "a task that you cannot see")
	if w.More > 0 {
		other += fmt.Sprintf(" and %d more", w.More)
	}
	switch w.Cause {
	case CauseHeld:
		return "held by " + cmp.Or(w.Name, "another agent")
	case CauseParked:
		return "parked until a person requeues it"
	case CauseState:
		return "in the state " + w.Name
	case CauseApproval:
		return "an Approval, which only a person can answer"
	case CauseQuestion:
		return "waiting for a person to answer a question"
	case CauseAssigned:
		return "assigned to " + cmp.Or(w.Name, "others")
	case CauseUntrusted:
		return "created by " + cmp.Or(w.Name, "someone") + ", who is not a trusted creator"
	case CauseLabel:
		return "without the label " + w.Name
	case CausePreparing:
		return "still being created"
	case CauseRejected:
		return "blocked by a rejected Approval: " + other
	case CauseBlocked:
		return "blocked by " + other
	case CauseAncestor:
		return "under " + other + ", which " + w.ancestorIs()
	case CauseNotStarted:
		return "waiting for its start, " + w.Until.Format(time.RFC3339)
	case CauseSubtasks:
		return "waiting for its subtask " + other
	case CauseBackingOff:
		return "released a moment ago, and offered again at " + w.Until.Format(time.RFC3339)
	}
	return string(w.Cause)
}

func (w Why) ancestorIs() string {
	switch w.AncestorCause {
	case CauseState:
		return "is in the state " + w.Task.State.Name
	case CauseApproval:
		return "is an unanswered Approval"
	case CauseRejected:
		return "is blocked by a rejected Approval"
	case CauseBlocked:
		return "is blocked"
	}
	return "waits"
}

// Waiting counts the tasks of a list that wait but cannot be claimed, by cause.
type Waiting struct {
	Blocked          int // by an unfinished task
	AssignedToOthers int
	Untrusted        int // created by someone outside Policy.TrustedCreatorIDs
	BackingOff       int // released a moment ago
	Held             int
	Parked           int
	Rejected         int // blocked by an Approval that was rejected
	NotStarted       int
	OnAncestor       int
	OnSubtasks       int
	Questions        int
	Preparing        int
}

// tally is one count of a [Waiting], with its cause and the words that follow it.
type tally struct {
	cause Cause
	count *int
	words string
}

func (w *Waiting) tallies() []tally {
	return []tally{
		{CauseBlocked, &w.Blocked, "blocked by unfinished tasks"},
		{CauseRejected, &w.Rejected, "blocked by a rejected Approval"},
		{CauseAncestor, &w.OnAncestor, "under a parent that waits"},
		{CauseSubtasks, &w.OnSubtasks, "waiting for subtasks"},
		{CauseNotStarted, &w.NotStarted, "waiting for a start date"},
		{CauseQuestion, &w.Questions, "waiting for an answer"},
		{CausePreparing, &w.Preparing, "still being created"},
		{CauseAssigned, &w.AssignedToOthers, "assigned to others"},
		{CauseUntrusted, &w.Untrusted, "from untrusted creators"},
		{CauseBackingOff, &w.BackingOff, "released a moment ago"},
		{CauseHeld, &w.Held, "held"},
		{CauseParked, &w.Parked, "parked"},
	}
}

// Add counts n more tasks. Tasks that are no part of the queue, by their state, type or label, are not counted.
func (w *Waiting) Add(cause Cause, n int) {
	for _, t := range w.tallies() {
		if t.cause == cause {
			*t.count += n
		}
	}
}

// String lists the causes that have tasks: "2 blocked by unfinished tasks, 1 held". With none it is empty.
func (w Waiting) String() string {
	var causes []string
	for _, t := range w.tallies() {
		if *t.count > 0 {
			causes = append(causes, fmt.Sprintf("%d %s", *t.count, t.words))
		}
	}
	return strings.Join(causes, ", ")
}

// String gives the counts: "3 ready, 1 held".
func (s QueueStatus) String() string {
	counts := strings.TrimSuffix(fmt.Sprintf("%d ready, %s", s.Ready, s.Waiting), ", ")
	if s.Reviews > 0 {
		counts += fmt.Sprintf(", %d in review", s.Reviews)
	}
	return counts
}
