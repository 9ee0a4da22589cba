package taskqueue

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"time"
)

const (
	// recentTime is how far back RecentWrites is sure to look.
	recentTime = time.Minute
	// completionsTime is how long a completion is remembered.
	completionsTime = 24 * time.Hour
)

// event is the ledger's record of a step that changed a task in the tracker. No decision depends on one.
// Events are filed by period, so that reading the latest costs the same however many there have been.
type event struct {
	Version taskVersion `json:"version"`
	At      time.Time   `json:"at"`
	ListID  string      `json:"list,omitempty"`
	Holder  Person      `json:"holder,omitzero"`
	Agent   string      `json:"agent,omitempty"`

	Group   string    `json:"group"`
	Expires time.Time `json:"expires"`
}

func (e event) groupAndExpiry(time.Time) (string, time.Time) { return e.Group, e.Expires }

// eventKind says how the events of one kind are filed.
type eventKind struct {
	name         string
	period, kept time.Duration
}

func writeEvents() eventKind      { return eventKind{"written", recentTime, 2 * recentTime} }
func completionEvents() eventKind { return eventKind{"completed", time.Hour, completionsTime} }

func (q *Queue) eventGroup(kind eventKind, at time.Time) string {
	return recordKey(kind.name, q.me.WorkspaceID, strconv.FormatInt(at.Truncate(kind.period).Unix(), 10))
}

// noteEvent records the version that a step on an entry has led to. It is only for display, so a failure is ignored.
func (q *Queue) noteEvent(ctx context.Context, kind eventKind, e entry, version taskVersion) {
	key := recordKey(kind.name, q.me.WorkspaceID, e.Task.ID, strconv.FormatInt(version.Updated, 10))
	_, _ = updateRecord(ctx, q.ledger, key, func(stored *event, now time.Time) error {
		*stored = event{
			Version: version, At: now, ListID: e.ListID, Holder: e.Holder, Agent: e.Agent,
			Group: q.eventGroup(kind, now), Expires: now.Add(kind.kept),
		}
		return nil
	})
}

// noteJob records the end of a job. before is the entry while the job ran.
func (q *Queue) noteJob(ctx context.Context, before, after entry) {
	q.noteEvent(ctx, writeEvents(), after, after.Last)
	if before.Phase == phaseFinishing && before.Job.ByHolder && after.Outcome.Superseded == "" {
		q.noteEvent(ctx, completionEvents(), after, after.Last)
	}
}

// eventsAround returns the events of the period that holds a time, the latest first.
func (q *Queue) eventsAround(ctx context.Context, kind eventKind, at time.Time) ([]*event, error) {
	events, err := loadGroup[event](ctx, q.ledger, q.eventGroup(kind, at))
	slices.SortFunc(events, func(a, b *event) int { return b.At.Compare(a.At) })
	return events, err
}

// RecentWrites implements [Remote]. It gives each task once, and makes no request.
func (q *Queue) RecentWrites(ctx context.Context) ([]Write, error) {
	now, err := q.now(ctx)
	if err != nil {
		return nil, err
	}
	shared, err := q.loadShared(ctx)
	if err != nil {
		return nil, err
	}
	var events []*event
	for _, own := range shared.Writes {
		events = append(events, &event{Version: shared.withOwnBlockers(own.Version), At: own.At})
	}
	for _, at := range []time.Time{now, now.Add(-recentTime)} {
		found, err := q.eventsAround(ctx, writeEvents(), at)
		if err != nil {
			return nil, err
		}
		events = append(events, found...)
	}
	return q.latestWrites(events), nil
}

// latestWrites gives each task its newest version, and the time of its last write.
func (q *Queue) latestWrites(events []*event) []Write {
	latest := map[string]event{}
	for _, e := range events {
		merged := latest[e.Version.ID]
		if e.Version.Updated > merged.Version.Updated || e.Version.Updated == merged.Version.Updated && e.At.After(merged.At) {
			merged.Version = e.Version
		}
		if e.At.After(merged.At) {
			merged.At = e.At
		}
		latest[e.Version.ID] = merged
	}
	var writes []Write
	for _, e := range latest {
		if slices.ContainsFunc(e.Version.Lists, q.allowsList) {
			task := e.Version.task()
			task.BlockerIDs = slices.Clone(e.Version.Blockers)
			writes = append(writes, Write{Task: task, At: e.At})
		}
	}
	slices.SortFunc(writes, func(a, b Write) int { return a.At.Compare(b.At) })
	return writes
}

// Completions is as in [Browser], for the last 24 hours. Another person's is
// shown only if the caller can read its list, which a [Tracker] has cached.
func (q *Queue) Completions(ctx context.Context, after time.Time, limit int) (completions []Completion, _ error) {
	now, err := q.now(ctx)
	if err != nil {
		return nil, err
	}
	if forgotten := now.Add(-completionsTime); after.Before(forgotten) {
		after = forgotten
	}
	kind, readable := completionEvents(), map[string]bool{}
	for at := now; !at.Before(after.Truncate(kind.period)) && len(completions) < limit; at = at.Add(-kind.period) {
		events, err := q.eventsAround(ctx, kind, at)
		if err != nil {
			return nil, err
		}
		for _, e := range events {
			if !e.At.After(after) || !q.allowsList(e.ListID) || len(completions) == limit {
				continue
			}
			mine := e.Holder.ID == q.me.ID
			if _, asked := readable[e.ListID]; !asked && !mine {
				_, err := q.workflow(ctx, e.ListID)
				if err != nil && !errors.Is(err, ErrNotFound) && !outOfRation(ctx, err) {
					return nil, err
				}
				readable[e.ListID] = err == nil
			}
			if mine || readable[e.ListID] {
				completions = append(completions, Completion{Task: e.Version.ref(), ListID: e.ListID, Holder: e.Holder, Agent: e.Agent, At: e.At})
			}
		}
	}
	return completions, nil
}
