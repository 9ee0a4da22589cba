package taskqueue

import (
	"cmp"
	"context"
	"slices"
	"sync/atomic"
)

// sortedListing is the tasks of a pass in queue order. The calls of one process share it.
type sortedListing struct {
	pass  int64
	pages int
	tasks []taskVersion  // in queue order
	index map[string]int // into tasks
	stale []atomic.Bool  // by index: the ledger has shown this version to be stale, so later scans skip it

	subtasks map[string][]string // by parent, the unfinished ones
}

func (s *sortedListing) find(taskID string) (taskVersion, bool) {
	i, ok := s.index[taskID]
	if !ok {
		return taskVersion{}, false
	}
	return s.tasks[i], true
}

func (s *listScan) sortListing(ctx context.Context, pass listingPass) (*sortedListing, error) {
	cached, _ := s.lastSorted.Load(s.listingKey)
	if last, ok := cached.(*sortedListing); ok && last.pass == pass.Number && last.pages == pass.Pages {
		return last, nil
	}
	if pass.Pages == 0 {
		return nil, nil
	}
	keys := make([]string, pass.Pages)
	for i := range keys {
		keys[i] = s.pageKey(pass, i)
	}
	records, err := s.ledger.fetch(ctx, keys...)
	if err != nil {
		return nil, err
	}
	sorted := &sortedListing{pass: pass.Number, pages: pass.Pages, index: map[string]int{}, subtasks: map[string][]string{}}
	for _, record := range records {
		page, err := decodeRecord[listingPage](s.ledger, record)
		if err != nil || page.Pass != pass.Number {
			return nil, err
		}
		sorted.tasks = append(sorted.tasks, page.Tasks...)
	}
	// Pages shift while they are read, so a task can be on two. Keep the newer.
	slices.SortFunc(sorted.tasks, func(a, b taskVersion) int { return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Updated, a.Updated)) })
	sorted.tasks = slices.CompactFunc(sorted.tasks, func(a, b taskVersion) bool { return a.ID == b.ID })
	slices.SortFunc(sorted.tasks, inQueueOrder)
	sorted.stale = make([]atomic.Bool, len(sorted.tasks))
	for i, task := range sorted.tasks {
		sorted.index[task.ID] = i
		if task.Parent != "" && task.unfinished() {
			sorted.subtasks[task.Parent] = append(sorted.subtasks[task.Parent], task.ID)
		}
	}
	s.lastSorted.Store(s.listingKey, sorted)
	return sorted, nil
}
