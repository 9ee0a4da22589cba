package crew

import (
	"context"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

const longestLimitBackoff = 15 * time.Minute

// pacing is what a run remembers of its pauses.
type pacing struct {
	mu      sync.Mutex
	until   time.Time     // when the pause for a usage limit ends
	saved   bool          // the journal has that pause, so its absence there means that a person has resumed
	backoff time.Duration // the length of the last such pause
	paused  bool          // as was last reported
}

// mayClaim says whether the run is neither paused nor over its budget.
func (s *shift) mayClaim(ctx context.Context) (bool, error) {
	if s.BudgetUSD > 0 && s.spend() >= s.BudgetUSD {
		return false, errBudgetSpent
	}
	p := &s.pacing
	p.mu.Lock()
	defer p.mu.Unlock()
	var pauses []journal.Pause
	read := s.write(ctx, "pauses were not read", func(ctx context.Context) (err error) {
		pauses, err = s.Journal.Pauses(ctx, s.listIDs())
		return err
	})
	if !read {
		// The claim that follows will find out whether the database is down.
		return !p.paused, nil
	}
	for _, pause := range pauses {
		if pause.RunnerID == "" || pause.RunnerID == s.id {
			if !p.paused {
				p.paused = true
				s.emit(Event{Kind: EventPaused, Text: pause.Reason, Until: pause.Until})
			}
			return false, nil
		}
	}
	if !p.saved && time.Now().Before(p.until) {
		return false, nil
	}
	if p.paused {
		p.paused, p.until = false, time.Time{}
		s.emit(Event{Kind: EventResumed})
	}
	return true, nil
}

// pauseFor pauses the run after a usage limit. It comes before the task is released, so that no other worker takes it.
func (s *shift) pauseFor(ctx context.Context, limit *LimitError) {
	p := &s.pacing
	p.mu.Lock()
	defer p.mu.Unlock()
	now, until := time.Now(), limit.ResetAt
	if !until.After(now) {
		if now.Before(p.until) {
			return // commands that run side by side meet the same limit
		}
		p.backoff = min(max(2*p.backoff, s.LimitBackoff), max(longestLimitBackoff, s.LimitBackoff))
		until = now.Add(p.backoff)
	}
	if !until.After(p.until) {
		return
	}
	pause := journal.Pause{ListID: s.Request.ListID, RunnerID: s.id, Reason: firstLine(limit.Error()), Since: now, Until: until}
	p.until, p.paused = until, true
	p.saved = s.write(ctx, "the pause was not recorded", func(ctx context.Context) error { return s.Journal.Pause(ctx, pause) })
	s.emit(Event{Kind: EventPaused, Text: pause.Reason, Until: until})
}

// limitPassed starts the back-off afresh, after a command that met no limit.
func (s *shift) limitPassed() {
	p := &s.pacing
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.paused {
		p.backoff = 0
	}
}
