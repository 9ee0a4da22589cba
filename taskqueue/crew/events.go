package crew

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// notifyTime is how long [Runner.Notify] has for one event.
const notifyTime = time.Minute

// EventKind is what has happened.
type EventKind string

// The events that both [Runner.Notify] and [Runner.Report] hear of.
const (
	EventAsked  EventKind = "asked"
	EventParked EventKind = "parked"
	EventReview EventKind = "review" // completed, into a state that is not a finished one
	EventDone   EventKind = "done"
	EventPaused EventKind = "paused"
	EventEnded  EventKind = "ended" // the run
)

// The events that only [Runner.Report] hears of.
const (
	EventAttemptStarted EventKind = "attempt_started"
	EventAttemptEnded   EventKind = "attempt_ended"
	EventRecovered      EventKind = "recovered" // a dead runner's attempt was ended
	EventResumed        EventKind = "resumed"
)

func (k EventKind) notifies() bool {
	return k != EventAttemptStarted && k != EventAttemptEnded && k != EventRecovered && k != EventResumed
}

// Event is news of a run.
type Event struct {
	Kind   EventKind `json:"event"`
	Time   time.Time `json:"time"`
	ListID string    `json:"list_id"`
	// Task and Attempt are set unless the event is about the whole run.
	Task    string           `json:"task,omitzero"` // its key
	Title   string           `json:"title,omitzero"`
	Attempt *journal.Attempt `json:"attempt,omitzero"`
	// Text is the question, the summary, the reason, or the counts of the run.
	Text  string    `json:"text,omitzero"`
	Until time.Time `json:"until,omitzero"` // when a pause ends by itself
	Error string    `json:"error,omitzero"` // what ended the run early
}

func attemptEvent(kind EventKind, attempt journal.Attempt) Event {
	return Event{Kind: kind, Task: attempt.Key, Title: attempt.Title, Attempt: &attempt, Text: attempt.Detail}
}

func (s *shift) emit(event Event) {
	event.Time, event.ListID = time.Now(), s.Request.ListID
	s.screen.tell(event)
	if s.Notify != "" && event.Kind.notifies() {
		s.notifier.enqueue(func() {
			if s.notifier.hung && s.notifier.closing.Load() && event.Kind != EventEnded {
				s.Logger.Warn("an event was not notified, since the command hangs and the run is over", "event", event.Kind, "task", event.Task)
				return
			}
			err := s.notify(event)
			s.notifier.hung = errors.Is(err, context.DeadlineExceeded)
			if err != nil {
				s.Logger.Warn("the notify command failed", "event", event.Kind, "error", err)
			}
		})
	}
}

// notify has a context of its own, since a run that was interrupted has ended too.
func (s *shift) notify(event Event) error {
	ctx, cancel := context.WithTimeout(context.Background(), notifyTime)
	defer cancel()
	input, err := json.Marshal(event)
	if err != nil {
		return err
	}
	access, revoke, err := s.admit(ctx, nil)
	if err != nil {
		return err
	}
	defer revoke()
	cmd := shellCommand(s.Notify)
	cmd.Dir, cmd.Env = s.Dir, append(s.environment(s.Dir, access), "CLICKUP_EVENT="+string(event.Kind))
	if event.Attempt != nil {
		cmd.Env = append(cmd.Env, taskVariables(*event.Attempt)...)
	}
	stdout, stderr := &tail{limit: commentBytes}, &tail{limit: commentBytes}
	cmd.Stdin, cmd.Stdout, cmd.Stderr = bytes.NewReader(append(input, '\n')), stdout, stderr
	if err := s.runProcess(ctx, cmd); err != nil {
		return fmt.Errorf("%w: %s", err, cmp.Or(stderr.end(commentBytes), stdout.end(commentBytes)))
	}
	return nil
}

// notifier runs calls one after another, without holding up those who ask for them.
type notifier struct {
	mu   sync.Mutex
	last chan struct{} // closed when the last call has returned

	hung    bool        // the last call ran out of time; only the calls use it
	closing atomic.Bool // the run is waiting for the calls
}

func (n *notifier) enqueue(call func()) {
	n.mu.Lock()
	defer n.mu.Unlock()
	previous, done := n.last, make(chan struct{})
	n.last = done
	go func() {
		defer close(done)
		if previous != nil {
			<-previous
		}
		call()
	}()
}

func (n *notifier) wait() {
	n.closing.Store(true)
	done := make(chan struct{})
	n.enqueue(func() { close(done) })
	<-done
}

// tally counts attempts by outcome: "2 completed, 1 failed."
func tally(attempts []journal.Attempt) string {
	counts := map[journal.Outcome]int{}
	for _, attempt := range attempts {
		counts[attempt.Outcome]++
	}
	parts := []string{fmt.Sprintf("%d completed", counts[journal.Completed])}
	for _, outcome := range []journal.Outcome{
		journal.Failed, journal.Released, journal.Asked, journal.Limited, journal.Stopped, journal.Interrupted, journal.Lost, journal.Unrecorded,
	} {
		if counts[outcome] > 0 {
			parts = append(parts, fmt.Sprintf("%d %s", counts[outcome], outcome))
		}
	}
	return strings.Join(parts, ", ") + "."
}
