// Package words has what the claim engine and the SQL board both say, so that a person or an agent reads the same on either.
package words

import (
	"cmp"
	"fmt"
	"strings"
)

// Parked is the note, and the comment, of a task that is parked for a cause: a clause such as "its list is locked".
func Parked(cause string) string {
	return "Parked until a person requeues it: " + strings.TrimSuffix(cause, ".") + "."
}

// ParkedByHolder is the same for a task whose holder asked for that. The reason may be empty.
func ParkedByHolder(reason string) string {
	return withReason("Parked until a person requeues it.", reason)
}

// ParkedUnfinished is the same for a task that has used up its attempts, with the reason that the last one gave.
// The import of a board knows this note by its first two words.
func ParkedUnfinished(attempts int, reason string) string {
	if attempts == 1 {
		return withReason("Parked after an unfinished attempt, until a person requeues it.", reason)
	}
	return withReason(fmt.Sprintf("Parked after %d unfinished attempts, until a person requeues it.", attempts), reason)
}

// ParkedGoingRound is the same for a task that something keeps re-opening.
func ParkedGoingRound(rounds int) string {
	return Parked(fmt.Sprintf("it has come back to the queue %d times in a row", rounds))
}

func withReason(note, reason string) string {
	return strings.TrimSpace(note + "\n\n" + strings.TrimSpace(reason))
}

// LeaseRanOut is the reason of a last attempt whose holder went silent.
const LeaseRanOut = "Its lease ran out."

// Holder names the person who holds a task and, if it gave a name, their agent.
func Holder(person, agent string) string {
	if agent == "" {
		return person
	}
	return person + ", as " + agent
}

// Overdue is the inbox's text for a task whose lease has run out.
func Overdue(person, agent string) string {
	return "The lease of " + cmp.Or(agent, person) + " has run out."
}

// The formats of refusals. Each takes the task's key first.
const (
	NothingToRequeue  = "%s is neither held nor parked; to have it done again, move it to a todo state"
	RequeueOfQuestion = "%s is neither held nor parked: it waits for the answer to a question"
	SecondQuestion    = "%s already waits for the answer to another question: add to that in a comment"
	AskOfApproval     = "%s is an Approval, which a person answers anyway: add a comment instead"
	AskOfFinished     = "%s is finished, so nothing would wait for the answer: add a comment instead"
	EndedByQuestion   = "the claim on %s ended with a question for a person: claim another task"
)

// The formats of refusals to replay a claim. Each takes the request id.
const (
	ReplayEnded     = "the claim made by request %q has ended: use a new request id for each task"
	ReplayOtherTask = "request %q was for another task: use a new request id for each task"
	ReplayOtherList = "request %q was for another list: use a new request id for each task"
)
