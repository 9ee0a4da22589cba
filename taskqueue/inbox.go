package taskqueue

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"
)

// DefaultNeedLimit is how many needs of each kind an [Inbox] returns unless the query says otherwise.
const DefaultNeedLimit = 100

// NeedKind is what a person is needed for.
type NeedKind string

// The kinds, in the order in which they are listed.
const (
	NeedQuestion NeedKind = "question" // an agent asked something
	NeedReview   NeedKind = "review"   // the task is in its list's CompleteTo state, which is not a finished one
	NeedApproval NeedKind = "approval" // an Approval in a todo or in-progress state, whose own blockers are finished
	NeedParked   NeedKind = "parked"
	NeedOverdue  NeedKind = "overdue" // held, and its lease has run out
)

// Need is one thing that waits for a person.
type Need struct {
	// ID names this occasion. The task's next question, or its next review, has another.
	ID     string
	Kind   NeedKind
	Task   TaskRef
	ListID string
	Since  time.Time
	// Who is the one who asked, did the work or holds the task, or an Approval's creator. It may be unknown.
	Who Person
	// Text is the question, the summary to review, the Approval's description, or why the task is parked.
	Text    string
	Options []string // a question's
}

// NeedQuery selects needs. Its zero value selects those of every list.
type NeedQuery struct {
	ListID string
	Limit  int // for each kind; [DefaultNeedLimit] when zero
}

// NeedPage is what waits for a person.
type NeedPage struct {
	Needs []Need
	More  bool // the limit left some out, or the backend has not seen every list whole
}

// SortNeeds puts needs in order: by kind, and then the oldest first.
func SortNeeds(needs []Need) {
	kinds := []NeedKind{NeedQuestion, NeedReview, NeedApproval, NeedParked, NeedOverdue}
	slices.SortStableFunc(needs, func(a, b Need) int {
		return cmp.Or(slices.Index(kinds, a.Kind)-slices.Index(kinds, b.Kind), a.Since.Compare(b.Since))
	})
}

// Verdict is what a person does about a [Need].
type Verdict string

// The verdicts.
const (
	// VerdictAnswer answers a question, and the task can be claimed again.
	// If the policy has trusted creators, only they can answer.
	VerdictAnswer Verdict = "answer"
	// VerdictApprove moves a reviewed task or an Approval to its list's first done state.
	VerdictApprove Verdict = "approve"
	// VerdictSendBack returns a reviewed task to the queue with its attempts, or asks for changes on an Approval.
	VerdictSendBack Verdict = "send_back"
	// VerdictReject moves an Approval to its list's first cancelled state. What it blocks stays blocked.
	VerdictReject Verdict = "reject"
	// VerdictRequeue frees a parked or overdue task, as [Monitor.Requeue] does.
	VerdictRequeue Verdict = "requeue"
)

// Verdicts returns what a person can do about a need of this kind.
func (k NeedKind) Verdicts() []Verdict {
	switch k {
	case NeedQuestion:
		return []Verdict{VerdictAnswer}
	case NeedReview:
		return []Verdict{VerdictApprove, VerdictSendBack}
	case NeedApproval:
		return []Verdict{VerdictApprove, VerdictSendBack, VerdictReject}
	case NeedParked, NeedOverdue:
		return []Verdict{VerdictRequeue}
	}
	return nil
}

// unneeded says of a task that it has no need which the verdict deals with. It is empty for an unknown verdict.
func (v Verdict) unneeded() string {
	switch v {
	case VerdictAnswer:
		return "has no unanswered question"
	case VerdictApprove, VerdictSendBack:
		return "is neither in review nor an unanswered Approval"
	case VerdictReject:
		return "is not an unanswered Approval"
	case VerdictRequeue:
		return "is neither parked nor overdue"
	}
	return ""
}

// Decision is a person's response to a [Need].
type Decision struct {
	Task    string
	Verdict Verdict
	// Text is saved as a comment. An answer and a sending back must have one.
	Text string
	// NeedID, if set, is the need that the person was looking at. If that one is gone, the result is [ErrChanged].
	NeedID string
}

// Validate checks all that can be checked without a board, given who decides.
func (d Decision) Validate(by Person, policy Policy) error {
	blank := strings.TrimSpace(d.Text) == ""
	switch {
	case d.Verdict.unneeded() == "":
		return fmt.Errorf("%w: %q is not a verdict: use answer, approve, send_back, reject or requeue", ErrInvalid, d.Verdict)
	case by.AI:
		return fmt.Errorf("%w: %s is an AI teammate, and this is for a person to decide", ErrInvalid, by.Name)
	case d.Verdict == VerdictAnswer && blank:
		return fmt.Errorf("%w: the answer is empty", ErrInvalid)
	case d.Verdict == VerdictSendBack && blank:
		return fmt.Errorf("%w: the text is empty: say what should change", ErrInvalid)
	case d.Verdict == VerdictAnswer && len(policy.TrustedCreatorIDs) > 0 && !slices.Contains(policy.TrustedCreatorIDs, by.ID):
		return fmt.Errorf("%w: only the answer of a trusted creator counts, and %s is not one", ErrInvalid, by.Name)
	}
	return policy.Limits.ValidateText("text", d.Text)
}

// Choose returns the need that the decision deals with, among those that its task has now.
// A backend calls it while nothing else can change them.
func (d Decision) Choose(task TaskRef, needs []Need) (Need, error) {
	for _, need := range needs {
		if slices.Contains(need.Kind.Verdicts(), d.Verdict) && (d.NeedID == "" || d.NeedID == need.ID) {
			return need, nil
		}
	}
	if d.NeedID != "" && !slices.ContainsFunc(needs, func(need Need) bool { return need.ID == d.NeedID }) {
		return Need{}, fmt.Errorf("%w: %s has changed since you looked, and is now in %s; look again", ErrChanged, task.name(), task.State.Name)
	}
	err := Invalidf("%s %s; it is in %s", task.name(), d.Verdict.unneeded(), task.State.Name)
	if task.State.Category == InProgress && slices.Contains(NeedReview.Verdicts(), d.Verdict) {
		// The state may well be named Review.
		err = fmt.Errorf("%w. A task is in review when it is in its list's complete_to state and no agent holds it", err)
	}
	return Need{}, err
}
