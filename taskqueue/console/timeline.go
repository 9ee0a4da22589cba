package console

import (
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const longestTimeline = 200

// timeline is all that has happened to a task, oldest first.
type timeline struct {
	Events  []event
	HasMore bool // the oldest are left out
}

// event is a remark if it has Text, an attempt if it has one, and otherwise a change.
type event struct {
	ID      string
	At      time.Time
	Who     string
	Verb    string // "asked"
	Text    string // markdown
	Change  string
	Attempt *journal.Attempt
}

func (v *visit) timeline(ctx context.Context, task taskqueue.Task, attempts []journal.Attempt) (t timeline, _ error) {
	t.addComments(task.Detail.Comments, "commented")
	if v.Admin == nil {
		t.HasMore = task.Detail.OlderComments
		t.Events = append(t.Events, event{ID: "created", At: task.Created, Who: task.Detail.Creator.Name, Verb: "created it"})
	} else {
		history, err := v.Admin.Activity(ctx, task.ID)
		if err != nil {
			return t, err
		}
		t.addHistory(history)
	}
	for _, question := range task.Detail.Questions {
		t.addQuestion(question)
	}
	for _, attempt := range attempts {
		t.addAttempt(attempt)
	}
	slices.SortStableFunc(t.Events, func(a, b event) int { return a.At.Compare(b.At) })
	if extra := len(t.Events) - longestTimeline; extra > 0 {
		t.Events, t.HasMore = t.Events[extra:], true
	}
	return t, nil
}

func (t *timeline) addComments(comments []taskqueue.Comment, verb string) {
	for _, c := range comments {
		t.Events = append(t.Events, event{ID: c.ID, At: c.Created, Who: c.Author.Name, Verb: verb, Text: c.Text})
		t.addComments(c.Replies, "replied")
	}
}

// changeVerbs words a board's history. What is not here is shown by a comment or an attempt,
// or could name a task in a list that the person cannot see.
var changeVerbs = map[sqlboard.Action]string{
	sqlboard.Created: "created it", sqlboard.TitleChanged: "changed the title", sqlboard.DescriptionChanged: "changed the description",
	sqlboard.StateChanged: "moved it", sqlboard.TypeChanged: "changed the type", sqlboard.PriorityChanged: "changed the priority",
	sqlboard.EstimateChanged: "changed the estimate", sqlboard.DueChanged: "changed the due date", sqlboard.StartChanged: "changed the start",
	sqlboard.FieldChanged: "changed a field", sqlboard.LabelAdded: "added a label", sqlboard.LabelRemoved: "removed a label",
	sqlboard.Assigned: "assigned", sqlboard.Unassigned: "unassigned", sqlboard.Claimed: "claimed it",
	sqlboard.Parked: "parked it", sqlboard.Requeued: "requeued it", sqlboard.Trashed: "put it in the Trash", sqlboard.Restored: "restored it",
}

// addHistory adds a board's changes, and the comments that are too old to come with the task.
func (t *timeline) addHistory(history []sqlboard.Activity) {
	older := -len(t.Events)
	for _, entry := range history {
		if entry.Action == sqlboard.Commented {
			older++
		}
	}
	for i, entry := range history {
		e := event{ID: fmt.Sprint("activity-", i), At: entry.At, Who: entry.Actor.Name, Verb: changeVerbs[entry.Action], Change: entry.Detail}
		if entry.Action == sqlboard.Created {
			e.Change = "" // its title
		}
		if entry.Action == sqlboard.Commented && older > 0 {
			e.Verb, e.Text, e.Change = "commented", entry.Detail, ""
			older--
		}
		if e.Verb != "" {
			t.Events = append(t.Events, e)
		}
	}
}

// addQuestion marks the comments that hold a question and its answer, or adds them if those are gone.
func (t *timeline) addQuestion(q taskqueue.Question) {
	t.mark(event{ID: "question-" + q.ID, At: q.Asked, Who: q.Asker.Name, Verb: "asked", Text: q.Text})
	if q.Answer != "" {
		t.mark(event{ID: "answer-" + q.ID, At: q.Answered, Who: q.AnsweredBy.Name, Verb: "answered", Text: q.Answer})
	}
}

func (t *timeline) mark(e event) {
	i := slices.IndexFunc(t.Events, func(other event) bool {
		return (other.Verb == "commented" || other.Verb == "replied") && other.At.Sub(e.At).Abs() < time.Minute && strings.Contains(other.Text, e.Text)
	})
	if i < 0 {
		t.Events = append(t.Events, e)
	} else {
		t.Events[i].Verb = e.Verb
	}
}

// addAttempt leaves out how the attempt ended if a comment already says so.
func (t *timeline) addAttempt(a journal.Attempt) {
	if slices.ContainsFunc(t.Events, func(e event) bool {
		return e.At.After(a.Started) && strings.Contains(e.Text, strings.TrimSpace(a.Detail))
	}) {
		a.Detail = ""
	}
	t.Events = append(t.Events, event{ID: "attempt-" + a.ID, At: a.Started, Who: a.Worker(), Verb: fmt.Sprint("began attempt ", a.Number), Attempt: &a})
}
