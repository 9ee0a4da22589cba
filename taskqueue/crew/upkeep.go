package crew

import (
	"context"
	"os"
	"path/filepath"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// startUpkeep does, until stop is called, all that goes by the clock. It outlasts ctx, as the commands do for a moment.
func (s *shift) startUpkeep(ctx context.Context) (stop func()) {
	upkeep, cancel := context.WithCancel(context.WithoutCancel(ctx))
	var loops sync.WaitGroup
	every := func(period time.Duration, chore func(context.Context)) {
		loops.Go(func() {
			for {
				select {
				case <-upkeep.Done():
					return
				case <-time.After(period):
					chore(upkeep)
				}
			}
		})
	}
	every(s.Poll, s.exchange)
	every(heartbeat, func(ctx context.Context) {
		s.write(ctx, "the heartbeat was not recorded", func(ctx context.Context) error { return s.Journal.SaveRunner(ctx, s.record()) })
	})
	every(heartbeat, s.recoverDead)
	every(24*time.Hour, s.prune)
	return func() {
		cancel()
		loops.Wait()
	}
}

// exchange saves what the running attempts have done, and stops those that a person has asked to.
func (s *shift) exchange(ctx context.Context) {
	s.saveEnded(ctx)
	jobs := s.running()
	if len(jobs) == 0 {
		return
	}
	for _, job := range jobs {
		job.save(ctx)
	}
	s.write(ctx, "requests to stop were not read", func(ctx context.Context) error {
		asked, err := s.Journal.Attempts(ctx, journal.Query{ListIDs: s.listIDs(), RunnerID: s.id, Running: true, StopAsked: true})
		for _, attempt := range asked {
			if job := s.job(attempt.ClaimID); job != nil {
				job.stop(stoppedError{attempt.StopAskedBy})
			}
		}
		return err
	})
}

// saveEnded tries again to save the attempts that ended during an outage, and reports whether none is left.
func (s *shift) saveEnded(ctx context.Context) bool {
	s.mu.Lock()
	jobs := s.unsaved
	s.unsaved = nil
	s.mu.Unlock()
	for len(jobs) > 0 && jobs[0].save(ctx) {
		jobs = jobs[1:]
	}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.unsaved = append(s.unsaved, jobs...)
	return len(s.unsaved) == 0
}

// prune drops old records, and this machine's old logs.
func (s *shift) prune(ctx context.Context) {
	cutoff := time.Now().Add(-journal.Retention)
	s.write(ctx, "old records were not pruned", func(ctx context.Context) error { return s.Journal.Prune(ctx, cutoff) })
	logs, _ := os.ReadDir(s.logDir()) // what cannot be read or removed now is met again tomorrow
	for _, log := range logs {
		if info, err := log.Info(); err == nil && info.ModTime().Before(cutoff) && filepath.Ext(log.Name()) == ".log" {
			_ = os.Remove(filepath.Join(s.logDir(), log.Name()))
		}
	}
}
