package taskqueue

import (
	"context"
	"maps"
	"slices"
	"time"
)

// A tracker does not say that a task recurs. When one is closed, its next instance just appears: as the
// same task with later dates, or as a new task with the same title in the same list.

// series is the ledger's record of the last few completed tasks that share a list and a title.
type series struct {
	Instances []instance `json:"instances"` // the latest first
}

func (s series) groupAndExpiry(now time.Time) (string, time.Time) {
	for _, instance := range s.Instances {
		if instance.DuePasses.After(now) {
			now = instance.DuePasses
		}
	}
	return "", now.Add(RoundsRest)
}

// instance is one completed task of a series.
type instance struct {
	TaskID    string    `json:"task"`
	Began     time.Time `json:"began"` // when the job first set out to close it
	At        time.Time `json:"at"`    // when it last did
	DuePasses time.Time `json:"due_passes,omitzero"`
	Rounds    int       `json:"rounds,omitempty"` // with its own
	// Open is its last version before it was closed. Closed is the next, or 0 while the write is under way.
	Open   int64 `json:"open"`
	Closed int64 `json:"closed,omitempty"`
}

// closedBetween returns when the task was closed, as nearly as is known. If the
// write was sent more than once, any of the tries may have been the one that landed.
func (i instance) closedBetween() (earliest, latest time.Time) {
	if i.Closed == 0 { // only the ledger's clock can tell, and the tracker's may differ
		return i.Began.Add(-time.Minute), i.At.Add(stepTime)
	}
	closed := time.Unix(0, i.Closed)
	return closed.Add(-i.At.Sub(i.Began) - time.Second), closed
}

func (q *Queue) seriesKey(task taskVersion) string {
	return recordKey("series", q.me.WorkspaceID, task.homeListID(), titleDigest(task.Title))
}

// noteInstance records that a job closes a task. It is called before the write, since the next instance
// can be seen before the reply arrives, and again with the version that shows the task closed.
func (q *Queue) noteInstance(ctx context.Context, e entry, item Item, closed bool) error {
	if !e.Job.Closes {
		return nil
	}
	return q.updateSeries(ctx, item, func(now time.Time) instance {
		latest := instance{TaskID: e.Task.ID, DuePasses: e.Job.DuePasses, Open: e.Job.FromVersion}
		if closed {
			latest.Closed = item.Updated.UnixNano()
		}
		if !e.Job.ByPerson {
			latest.Rounds = e.recentRounds(now) + 1
		}
		return latest
	})
}

// noteClosedByWrite does the same for a task with a due date that an own write has left finished.
func (q *Queue) noteClosedByWrite(ctx context.Context, item Item) error {
	if !item.State.Category.Finished() || item.Due.Time.IsZero() {
		return nil
	}
	closed := instance{TaskID: item.ID, DuePasses: item.Due.passes(), Open: item.Created.UnixNano(), Closed: item.Updated.UnixNano()}
	return q.updateSeries(ctx, item, func(time.Time) instance { return closed })
}

// updateSeries puts an instance first in its task's series, in place of an earlier record of the same closing.
// A task that is re-opened and closed again keeps its first record, which its next instance depends on.
func (q *Queue) updateSeries(ctx context.Context, item Item, newInstance func(now time.Time) instance) error {
	const kept = 16
	_, err := updateRecord(ctx, q.ledger, q.seriesKey(versionOf(item)), func(s *series, now time.Time) error {
		latest := newInstance(now)
		latest.Began, latest.At = now, now
		sameClosing := func(old instance) bool {
			return old.TaskID == latest.TaskID && old.Open == latest.Open && old.DuePasses.Equal(latest.DuePasses)
		}
		if i := slices.IndexFunc(s.Instances, sameClosing); i >= 0 {
			latest.Began = s.Instances[i].Began
		}
		others := slices.DeleteFunc(slices.Clone(s.Instances), sameClosing)
		s.Instances = append([]instance{latest}, others[:min(len(others), kept-1)]...)
		return nil
	})
	return err
}

// loadSeries reads the series of several tasks at once, in place of those read before.
func (s *listScan) loadSeries(ctx context.Context, tasks ...*taskVersion) error {
	s.series = make(map[string]*series, len(tasks))
	for _, task := range tasks {
		s.series[s.seriesKey(*task)] = nil
	}
	keys := slices.Collect(maps.Keys(s.series))
	records, err := s.ledger.fetch(ctx, keys...)
	for i := 0; i < len(keys) && err == nil; i++ {
		s.series[keys[i]], err = decodeRecord[series](s.ledger, records[i])
	}
	return err
}

// previousInstance returns the closing that created this task, or brought it back. It is the zero value if there is none.
func (s *listScan) previousInstance(ctx context.Context, task taskVersion) (instance, error) {
	// With a later due date, a new task is taken for the next instance even if it comes late. Without one,
	// only its timing tells it from a task that someone has added under the same title.
	const lateWithDate, lateWithoutDate = 10 * time.Minute, 5 * time.Second
	key := s.seriesKey(task)
	found := s.series[key]
	if found == nil {
		loaded, err := loadRecord[series](ctx, s.ledger, key)
		if err != nil {
			return instance{}, err
		}
		found = &loaded
	}
	_, ours := s.shared.Writes[task.ID]
	created := time.UnixMilli(task.Created)
	for _, old := range found.Instances {
		laterDue := !old.DuePasses.IsZero() && task.Due.passes().After(old.DuePasses)
		if old.TaskID == task.ID && laterDue && old.Closed != 0 {
			return old, nil
		}
		if old.TaskID == task.ID || task.Created < time.Unix(0, old.Open).UnixMilli() {
			continue
		}
		earliest, latest := old.closedBetween()
		delay := created.Sub(latest)
		if !created.Before(earliest) && (laterDue && delay <= lateWithDate || !ours && delay <= lateWithoutDate) {
			return old, nil
		}
	}
	return instance{}, nil
}

// start returns when a task may first be handed out: at its start date or, for
// the next instance of a task that has none, once the completed instance's due date is over.
func (c candidate) start() time.Time {
	if !c.Start.Time.IsZero() {
		return c.Start.Begins()
	}
	completedDue := c.entry.CompletedDue
	if c.previous.DuePasses.After(completedDue) {
		completedDue = c.previous.DuePasses
	}
	if c.Due.passes().After(completedDue) {
		return completedDue
	}
	return time.Time{} // with the same date it was re-opened, and did not recur
}

// hasRecurred reports whether a task that was completed has come back as its next instance.
func (e *entry) hasRecurred(item Item) bool {
	return e.Completed && !e.CompletedDue.IsZero() && item.Due.passes().After(e.CompletedDue)
}

// recentRounds is Rounds, unless they have been forgotten.
func (e *entry) recentRounds(now time.Time) int {
	if now.Sub(e.RoundsAt) >= RoundsRest {
		return 0
	}
	return e.Rounds
}

func (e *entry) countRound(now time.Time) { e.Rounds, e.RoundsAt = e.recentRounds(now)+1, now }

// inheritRounds lets a new task go on counting where its previous instance stopped.
func (e *entry) inheritRounds(previous instance, now time.Time) {
	if e.RoundsAt.IsZero() && previous.Rounds > 0 && now.Sub(previous.At) < RoundsRest {
		e.Rounds, e.RoundsAt = previous.Rounds, previous.At
	}
}
