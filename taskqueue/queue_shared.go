package taskqueue

import (
	"cmp"
	"context"
	"maps"
	"slices"
	"time"
)

const (
	// maxPlainWrites is how many writes the ledger remembers that only bring a task forward. Past that, a new listing is cheaper.
	maxPlainWrites = 128
	// maxHoldingWrites is the same for new blockers and subtasks. Half as many take longer to make than reads lag.
	maxHoldingWrites = 512
)

// sharedState is the one record of a workspace that every scan reads. Its parts are together
// so that whoever sees that a setup has ended also sees its writes.
type sharedState struct {
	Writes map[string]recordedWrite `json:"writes,omitempty"` // by task
	Setups map[string]setup         `json:"setups,omitempty"` // by id
	// Changes counts the writes that are not in Writes. When it rises, listings are due again.
	Changes int64 `json:"changes,omitempty"`
	// Queues holds the lists that are used as queues, and to within a day, when each last was.
	Queues map[string]time.Time `json:"queues,omitempty"`
}

func (sharedState) groupAndExpiry(now time.Time) (string, time.Time) {
	return "", now.Add(keepTextTime)
}

// recordedWrite is a recent write of ours, which the tracker's reads may not show yet.
type recordedWrite struct {
	Version taskVersion `json:"version"`
	By      string      `json:"by"`
	At      time.Time   `json:"at"`
	// Blockers is a change that versions up to BlockersThrough may lack.
	Blockers        Delta `json:"blockers,omitzero"`
	BlockersThrough int64 `json:"blockers_through,omitempty"`
}

// OwnWrite is a change that the caller has made to a task without going through the [Queue].
type OwnWrite struct {
	// Item is the task as it now stands. If that is not known, set only its ID and
	// ParentID, and the next claim will list the tasks again.
	Item Item
	// Blockers are the ids of the blockers that were added and removed.
	Blockers Delta
}

// Wrote makes writes count at once, in every process that shares the ledger,
// although the tracker's reads and the shared listing do not show them yet.
func (q *Queue) Wrote(ctx context.Context, writes ...OwnWrite) error {
	for _, write := range writes {
		if err := q.noteClosedByWrite(ctx, write.Item); err != nil {
			return err
		}
	}
	return q.updateShared(ctx, func(state *sharedState, now time.Time) { state.addWrites(q.me.ID, now, writes) })
}

func (q *Queue) sharedKey() string { return recordKey("shared", q.me.WorkspaceID) }

// loadShared returns the workspace's record, without what has expired.
func (q *Queue) loadShared(ctx context.Context) (sharedState, error) {
	state, err := loadRecord[sharedState](ctx, q.ledger, q.sharedKey())
	if err != nil || len(state.Writes) == 0 && len(state.Setups) == 0 {
		return state, err
	}
	now, err := q.now(ctx)
	return state.unexpired(now), err
}

func (q *Queue) updateShared(ctx context.Context, change func(state *sharedState, now time.Time)) error {
	_, err := updateRecord(ctx, q.ledger, q.sharedKey(), func(state *sharedState, now time.Time) error {
		*state = state.unexpired(now)
		change(state, now)
		return nil
	})
	return err
}

// unexpired returns a copy with maps of its own, which may be changed.
func (state sharedState) unexpired(now time.Time) sharedState {
	state.Writes = filterMap(state.Writes, func(w recordedWrite) bool { return now.Sub(w.At) < ampleLag })
	state.Setups = filterMap(state.Setups, func(s setup) bool { return now.Sub(s.Renewed) < keepTextTime })
	state.Queues = filterMap(state.Queues, func(used time.Time) bool { return now.Sub(used) < keepTextTime })
	return state
}

func filterMap[V any](all map[string]V, keep func(V) bool) map[string]V {
	kept := make(map[string]V, len(all))
	for key, value := range all {
		if keep(value) {
			kept[key] = value
		}
	}
	return kept
}

func (state *sharedState) addWrites(personID string, now time.Time, writes []OwnWrite) {
	for _, write := range writes {
		item := write.Item
		own := state.Writes[item.ID]
		own.By, own.At = personID, now
		switch seen := versionOf(item); {
		case item.Updated.IsZero():
			own.Version.ID, own.Version.Parent = item.ID, cmp.Or(item.ParentID, own.Version.Parent)
			state.Changes++
		case seen.Updated >= own.Version.Updated:
			own.Version = seen
		}
		if delta := write.Blockers; len(delta.Add)+len(delta.Remove) > 0 {
			own.Blockers = Delta{
				Add:    without(union(own.Blockers.Add, delta.Add), delta.Remove),
				Remove: union(without(own.Blockers.Remove, delta.Add), delta.Remove),
			}
			// No reply says which version a change of blockers made, so the ledger's clock stands in for it.
			own.BlockersThrough = max(now.UnixNano(), own.Version.Updated)
			state.updateSetups(own.Version, delta)
		}
		if item.ID != "" {
			state.Writes[item.ID] = own
		}
	}
	state.dropOldestWrites(false, maxPlainWrites)
	state.dropOldestWrites(true, maxHoldingWrites)
}

// holdsBack reports whether the write makes some task wait.
func (w recordedWrite) holdsBack() bool { return w.BlockersThrough != 0 || w.Version.Parent != "" }

// dropOldestWrites keeps the record small: once there are too many writes of a kind, the older half goes.
func (state *sharedState) dropOldestWrites(holding bool, most int) {
	writes := slices.Collect(maps.Values(filterMap(state.Writes, func(w recordedWrite) bool { return w.holdsBack() == holding })))
	if len(writes) <= most {
		return
	}
	slices.SortFunc(writes, func(a, b recordedWrite) int { return a.At.Compare(b.At) })
	for _, w := range writes[:len(writes)-most/2] {
		delete(state.Writes, w.Version.ID)
	}
	state.Changes++
}

// withOwnBlockers gives a version the blockers that we have added, or are about to.
func (state *sharedState) withOwnBlockers(seen taskVersion) taskVersion {
	if own := state.Writes[seen.ID]; own.BlockersThrough != 0 && seen.Updated <= own.BlockersThrough {
		seen.Blockers = without(union(seen.Blockers, own.Blockers.Add), own.Blockers.Remove)
	}
	for _, setup := range state.Setups {
		if len(setup.BlockerIDs) > 0 && setup.covers(seen) {
			seen.Blockers = union(seen.Blockers, without(setup.BlockerIDs, []string{seen.ID}))
		}
	}
	return seen
}

// registerQueue tells the inbox that a list is used as a queue.
func (q *Queue) registerQueue(ctx context.Context, listID string) error {
	known, err := loadRecord[sharedState](ctx, q.ledger, q.sharedKey())
	if err != nil {
		return err
	}
	now, err := q.now(ctx)
	if err != nil || now.Sub(known.Queues[listID]) < 24*time.Hour {
		return err
	}
	return q.updateShared(ctx, func(state *sharedState, now time.Time) { state.Queues[listID] = now })
}
