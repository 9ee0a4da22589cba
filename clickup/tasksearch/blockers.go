package tasksearch

import (
	"context"
	"slices"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/pagination"
)

// Blockers tells which tasks are blocked. ClickUp gives only the ids of the tasks that one waits on,
// so their statuses must be learnt from listings, or read. It is safe for concurrent use.
type Blockers struct {
	source Source

	mu     sync.Mutex
	states map[string]blockerState // by task id
	listed map[string]bool         // the lists whose tasks have been read for their statuses
}

type blockerState uint8

const (
	unread blockerState = iota
	unseen              // it was asked for, but the token cannot see it
	blocking
	cleared
)

// NewBlockers returns a Blockers that knows nothing yet.
func NewBlockers(source Source) *Blockers {
	return &Blockers{source: source, states: map[string]blockerState{}, listed: map[string]bool{}}
}

// Learn notes the statuses of tasks that are at hand, which spares reading them.
func (b *Blockers) Learn(tasks ...clickup.Task) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range tasks {
		state := blocking
		if t.Finished() || t.Archived {
			state = cleared
		}
		b.states[strings.Clone(t.ID)] = state // or the id would keep its whole page in memory
	}
}

// Load reads what is needed to tell which of tasks are blocked. It reads
// at most maxReads tasks one by one, or as many as it takes if that is zero.
func (b *Blockers) Load(ctx context.Context, tasks []clickup.Task, maxReads int) error {
	// Most blockers are in their task's list, and a page of that costs no more than one task.
	const worthAPage = 4
	ids, lists := b.missing(tasks)
	if pages := len(ids) / worthAPage; pages > 0 && len(lists) > 0 {
		if err := b.learnLists(ctx, lists, pages); err != nil {
			return err
		}
		ids, _ = b.missing(tasks)
	}
	if maxReads > 0 {
		ids = ids[:min(len(ids), maxReads)]
	}
	found, err := Lookup(ctx, b.source, ids...)
	for _, t := range found {
		b.Learn(t)
	}
	if err != nil {
		return err
	}
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range ids {
		if b.states[id] == unread {
			b.states[id] = unseen
		}
	}
	return nil
}

// missing returns the unread blockers that could change an answer, and the unread lists of the tasks that wait on them.
func (b *Blockers) missing(tasks []clickup.Task) (ids, lists []string) {
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, t := range tasks {
		if t.Finished() || b.waitsOnAny(t, blocking) || !b.waitsOnAny(t, unread) {
			continue
		}
		ids = append(ids, slices.DeleteFunc(t.WaitsOn(), func(id string) bool { return b.states[id] != unread })...)
		if !b.listed[t.List.ID] && !slices.Contains(lists, t.List.ID) {
			lists = append(lists, t.List.ID)
		}
	}
	slices.Sort(ids)
	return slices.Compact(ids), lists
}

func (b *Blockers) learnLists(ctx context.Context, lists []string, pages int) error {
	tasks, err := b.source.Tasks(ctx, Query{TaskQuery: clickup.TaskQuery{ListIDs: lists, IncludeClosed: true, Subtasks: true}})
	if err != nil {
		return err
	}
	_, err = tasks.FetchAhead(nil).Stream(ctx, pagination.Options{All: true, MaxPages: pages}, func(page []clickup.Task) error {
		b.Learn(page...)
		return nil
	})
	b.mu.Lock()
	defer b.mu.Unlock()
	for _, id := range lists {
		b.listed[id] = err == nil
	}
	return err
}

func (b *Blockers) waitsOnAny(t clickup.Task, states ...blockerState) bool {
	return slices.ContainsFunc(t.WaitsOn(), func(id string) bool { return slices.Contains(states, b.states[id]) })
}

// Blocked reports whether t is unfinished and waits on a task that is not known to be finished or archived.
func (b *Blockers) Blocked(t clickup.Task) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !t.Finished() && b.waitsOnAny(t, blocking, unread, unseen)
}

// Doubtful reports whether t counts as blocked only because a task that it waits on was not read, or cannot be seen.
func (b *Blockers) Doubtful(t clickup.Task) bool {
	b.mu.Lock()
	defer b.mu.Unlock()
	return !t.Finished() && !b.waitsOnAny(t, blocking) && b.waitsOnAny(t, unread, unseen)
}
