package taskqueue

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"
)

// Setup keeps new tasks from being claimed while their blockers and subtasks are still being added.
//
// A tracker gives a task its id only once it exists, and that reply can be lost. So a setup names its
// tasks by title, before they are created. It costs no request, and outlives the process that began it.
type Setup struct {
	// ID names the setup, so that any process of the same person can renew or end it.
	ID     string
	ListID string
	// Titles hold the tasks of the list that the caller creates with one of these titles.
	Titles []string
	// TaskIDs hold tasks that exist already, such as a parent that is getting subtasks.
	TaskIDs []string
	// BlockerIDs, if any, make the tasks wait for these blockers, whether or not the tracker has them.
	// Otherwise the tasks wait until the setup ends, or a person requeues them.
	BlockerIDs []string
}

// Preparer is a board with no transactions, on which a plan of several tasks is built under a [Setup].
type Preparer interface {
	// BeginSetup records a setup. Call it before the first of its tasks is created, and again, with all of
	// its tasks, whenever the work is resumed. It holds the tasks that are created within an hour of that.
	BeginSetup(ctx context.Context, setup Setup) error
	// EndSetup lets a setup's tasks be claimed. It does nothing if there is no such setup.
	EndSetup(ctx context.Context, id string) error
}

// setup is the ledger's record of a [Setup].
type setup struct {
	By         string    `json:"by"`
	Began      time.Time `json:"began"`
	Renewed    time.Time `json:"renewed"`
	ListID     string    `json:"list,omitempty"`
	Titles     []string  `json:"titles,omitempty"` // as sorted digests
	TaskIDs    []string  `json:"tasks,omitempty"`
	BlockerIDs []string  `json:"blockers,omitempty"`
	Freed      []string  `json:"freed,omitempty"` // tasks that a person has taken out of it
}

// BeginSetup implements [Preparer].
func (q *Queue) BeginSetup(ctx context.Context, s Setup) error {
	if s.ID == "" || len(s.Titles) > 0 && s.ListID == "" {
		return Invalidf("a setup needs an ID, and with Titles a ListID")
	}
	titles := make([]string, len(s.Titles))
	for i, title := range s.Titles {
		titles[i] = titleDigest(title)
	}
	slices.Sort(titles)
	return q.updateShared(ctx, func(state *sharedState, now time.Time) {
		old := state.Setups[q.setupKey(s.ID)]
		state.Setups[q.setupKey(s.ID)] = setup{
			By: q.me.ID, Began: cmp.Or(old.Began, now), Renewed: now, Freed: old.Freed,
			ListID: s.ListID, Titles: titles, TaskIDs: slices.Clone(s.TaskIDs), BlockerIDs: slices.Clone(s.BlockerIDs),
		}
	})
}

// EndSetup implements [Preparer]. First tell [Queue.Wrote] of the writes that were made,
// so that a read which lags cannot show a task without its blockers or its subtasks.
func (q *Queue) EndSetup(ctx context.Context, id string) error {
	return q.updateShared(ctx, func(state *sharedState, _ time.Time) { delete(state.Setups, q.setupKey(id)) })
}

func (q *Queue) setupKey(id string) string { return digest(q.me.ID, id) }

// titleDigest ignores white space, which a tracker may tidy.
func titleDigest(title string) string { return digest(strings.Fields(title)...) }

// covers reports whether a task is one of the setup's. The margins allow for the tracker's clock differing from the ledger's.
func (s setup) covers(task taskVersion) bool {
	const before, after = time.Minute, time.Hour
	switch created := time.UnixMilli(task.Created); {
	case slices.Contains(s.Freed, task.ID):
		return false
	case slices.Contains(s.TaskIDs, task.ID):
		return true
	case task.Creator != s.By || task.homeListID() != s.ListID || created.Before(s.Began.Add(-before)) || created.After(s.Renewed.Add(after)):
		return false
	}
	_, found := slices.BinarySearch(s.Titles, titleDigest(task.Title))
	return found
}

// beingCreated reports whether a setup holds a task until it ends.
func (state *sharedState) beingCreated(task taskVersion) bool {
	for _, s := range state.Setups {
		if len(s.BlockerIDs) == 0 && s.covers(task) {
			return true
		}
	}
	return false
}

// updateSetups takes note of blockers that a task has gained or lost since a setup failed to add them.
func (state *sharedState) updateSetups(task taskVersion, delta Delta) {
	for key, s := range state.Setups {
		if len(s.BlockerIDs) == 0 || !s.covers(task) {
			continue
		}
		if len(s.Titles) == 0 && len(s.TaskIDs) == 1 {
			s.BlockerIDs = without(s.BlockerIDs, union(delta.Add, delta.Remove))
		} else if len(without(s.BlockerIDs, delta.Remove)) == 0 {
			s.Freed = union(s.Freed, []string{task.ID})
		}
		state.Setups[key] = s
		if len(s.BlockerIDs) == 0 {
			delete(state.Setups, key)
		}
	}
}

// freeFromSetups takes a task out of every setup, and reports whether any had it.
func (q *Queue) freeFromSetups(ctx context.Context, task taskVersion) (freed bool, _ error) {
	err := q.updateShared(ctx, func(state *sharedState, _ time.Time) {
		freed = false
		for key, s := range state.Setups {
			if s.covers(task) {
				s.Freed, freed = union(s.Freed, []string{task.ID}), true
				state.Setups[key] = s
			}
		}
	})
	return freed, err
}
