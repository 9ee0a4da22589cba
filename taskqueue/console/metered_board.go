package console

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// How old a remote board's answer may be before it is asked for again.
const (
	loadAge = 10 * time.Second // when a person loads a page, so that several tabs opened together cost as one
	taskAge = 30 * time.Second // when a page of tasks refreshes itself
	slowAge = 5 * time.Minute  // for names and the wiki
)

// newsAge is how long after a write the queue may use all of the ration.
const newsAge = 3 * time.Second

// remoteBoard is a board whose reads spend a rate limit.
type remoteBoard interface {
	taskqueue.Board
	taskqueue.Scheduler
	taskqueue.Inbox
	taskqueue.Browser
	taskqueue.Remote
}

// meteredBoard reads a remote board for one visit, within the person's ration. When that is spent it answers from memory.
type meteredBoard struct {
	remoteBoard
	meter     *meter
	session   string // each has memories of its own, since sessions can be confined to different lists
	attention attention

	fresh  time.Time
	writes map[string]taskqueue.Write // by task; nil until it is needed
}

// memory is the last answer to one call.
type memory struct {
	mu    sync.Mutex // held while it is read again
	read  time.Time
	value any
	err   error
}

func newMeteredBoard(board remoteBoard, m *meter, session string, a attention) *meteredBoard {
	return &meteredBoard{remoteBoard: board, meter: m, session: session, attention: a, fresh: time.Now()}
}

// take allows a request. A person who is waiting for a page is never refused, and a hidden page always is.
func (b *meteredBoard) take(p purpose) bool {
	return b.attention == awaited || b.attention == visible && b.meter.take(p)
}

// counting returns the context for a page's requests.
func (b *meteredBoard) counting(ctx context.Context) context.Context {
	return taskqueue.WithRation(ctx, func() bool { return b.take(forPage) })
}

func (b *meteredBoard) noteAge(read time.Time) {
	if read.Before(b.fresh) {
		b.fresh = read
	}
}

// recall is a call whose answer is remembered.
type recall[T any] struct {
	key    string
	maxAge time.Duration
	fetch  func(context.Context) (T, error)
	// changed, if set, reports whether the ledger shows that an answer read at that time is out of date.
	changed func(value T, read time.Time) bool
	// names marks a call that the board caches itself. Its age is not the page's.
	names bool
}

func (call recall[T]) on(ctx context.Context, b *meteredBoard) (T, error) {
	value, _, err := call.dated(ctx, b)
	return value, err
}

// dated also returns when the answer was read.
func (call recall[T]) dated(ctx context.Context, b *meteredBoard) (T, time.Time, error) {
	m := b.meter.memories.get(b.session+" "+call.key, empty[memory])
	m.mu.Lock()
	defer m.mu.Unlock()
	value, _ := m.value.(T)
	changed := b.meter.actedSince(m.read) || m.err == nil && call.changed != nil && call.changed(value, m.read)
	due := changed || time.Since(m.read) > loadAge || m.err != nil
	if b.attention != awaited {
		due = b.attention == visible && (changed || time.Since(m.read) > call.maxAge) && b.meter.mayRead(m, changed)
	}
	if due || m.read.IsZero() {
		began := time.Now()
		latest, err := call.fetch(b.counting(ctx))
		switch unanswered := errors.Is(err, taskqueue.ErrBusy) || ctx.Err() != nil; {
		case !unanswered:
			value, m.value, m.err, m.read = latest, latest, err, began
		case m.read.IsZero():
			return latest, began, err
		}
	}
	if !call.names {
		b.noteAge(m.read)
	}
	return value, m.read, m.err
}

// recentWrites returns what the ledger knows, by task. Without the ledger, a change shows when the page is due anyway.
func (b *meteredBoard) recentWrites(ctx context.Context) map[string]taskqueue.Write {
	if b.writes == nil {
		b.writes = map[string]taskqueue.Write{}
		writes, _ := b.RecentWrites(b.counting(ctx))
		for _, write := range writes {
			b.writes[write.Task.ID] = write
		}
	}
	return b.writes
}

func (b *meteredBoard) ActiveLists(ctx context.Context) ([]taskqueue.ActiveList, error) {
	return b.remoteBoard.ActiveLists(b.counting(ctx))
}

func (b *meteredBoard) Me(ctx context.Context) (taskqueue.Identity, error) {
	return recall[taskqueue.Identity]{key: "me", maxAge: slowAge, names: true, fetch: b.remoteBoard.Me}.on(ctx, b)
}

func (b *meteredBoard) Lists(ctx context.Context) ([]taskqueue.List, error) {
	return recall[[]taskqueue.List]{key: "lists", maxAge: slowAge, names: true, fetch: b.remoteBoard.Lists}.on(ctx, b)
}

func (b *meteredBoard) List(ctx context.Context, id string) (taskqueue.ListDetail, error) {
	return recall[taskqueue.ListDetail]{key: "list " + id, maxAge: slowAge, names: true, fetch: with(b.remoteBoard.List, id)}.on(ctx, b)
}

func (b *meteredBoard) Pages(ctx context.Context, query string) ([]taskqueue.Page, error) {
	return recall[[]taskqueue.Page]{key: "pages " + query, maxAge: slowAge, fetch: with(b.remoteBoard.Pages, query)}.on(ctx, b)
}

func (b *meteredBoard) Page(ctx context.Context, id string) (taskqueue.Page, error) {
	return recall[taskqueue.Page]{key: "page " + id, maxAge: taskAge, fetch: with(b.remoteBoard.Page, id)}.on(ctx, b)
}

func with[In, Out any](method func(context.Context, In) (Out, error), in In) func(context.Context) (Out, error) {
	return func(ctx context.Context) (Out, error) { return method(ctx, in) }
}

func (b *meteredBoard) Task(ctx context.Context, name string) (taskqueue.Task, error) {
	task, read, err := recall[taskqueue.Task]{
		key: "task " + name, maxAge: taskAge, fetch: with(b.remoteBoard.Task, name),
		changed: func(task taskqueue.Task, read time.Time) bool { return b.recentWrites(ctx)[task.ID].At.After(read) },
	}.dated(ctx, b)
	return b.asWritten(ctx, task, read), err
}

// Browse shows a write at once, from the ledger. Only a task that the page does not have yet takes a request.
func (b *meteredBoard) Browse(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	page, read, err := recall[taskqueue.TaskPage]{
		key: fmt.Sprintf("browse %+v", query), maxAge: taskAge, fetch: with(b.remoteBoard.Browse, query),
		changed: func(page taskqueue.TaskPage, read time.Time) bool {
			for id, write := range b.recentWrites(ctx) {
				shown := slices.ContainsFunc(page.Tasks, func(task taskqueue.Task) bool { return task.ID == id })
				if write.At.After(read) && shown != (write.Task.ListID == query.ListID) {
					return true
				}
			}
			return false
		},
	}.dated(ctx, b)
	page.Tasks = slices.Clone(page.Tasks)
	for i, task := range page.Tasks {
		page.Tasks[i] = b.asWritten(ctx, task, read)
	}
	return page, err
}

// asWritten brings a task up to date with a write that came after it was read.
func (b *meteredBoard) asWritten(ctx context.Context, task taskqueue.Task, read time.Time) taskqueue.Task {
	if write := b.recentWrites(ctx)[task.ID]; write.At.After(read) && write.Task.State.ID != "" {
		task.Title, task.State, task.Priority = write.Task.Title, write.Task.State, write.Task.Priority
		task.Assignees, task.Labels, task.Due = write.Task.Assignees, write.Task.Labels, write.Task.Due
	}
	return task
}

// fromQueue is for the calls that answer from the ledger and a shared listing, and so need no memory here.
func fromQueue[T any](ctx context.Context, b *meteredBoard, fetch func(context.Context) (T, error)) (T, error) {
	if b.attention == visible {
		b.meter.queueTurn.Lock()
		defer b.meter.queueTurn.Unlock()
	}
	var refused atomic.Bool
	p := forQueue
	for _, write := range b.recentWrites(ctx) {
		if time.Since(write.At) < newsAge {
			p = forNews
		}
	}
	value, err := fetch(taskqueue.WithRation(ctx, func() bool {
		allowed := b.take(p)
		refused.CompareAndSwap(false, !allowed)
		return allowed
	}))
	b.noteAge(b.meter.noteQueueRead(!refused.Load()))
	return value, err
}

func (b *meteredBoard) Needs(ctx context.Context, query taskqueue.NeedQuery) (taskqueue.NeedPage, error) {
	return fromQueue(ctx, b, with(b.remoteBoard.Needs, query))
}

func (b *meteredBoard) Ready(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return fromQueue(ctx, b, with(b.remoteBoard.Ready, query))
}

func (b *meteredBoard) Waiting(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	return fromQueue(ctx, b, with(b.remoteBoard.Waiting, query))
}

func (b *meteredBoard) Holds(ctx context.Context, listID string) ([]taskqueue.Hold, error) {
	return fromQueue(ctx, b, with(b.remoteBoard.Holds, listID))
}

func (b *meteredBoard) Completions(ctx context.Context, after time.Time, limit int) ([]taskqueue.Completion, error) {
	return fromQueue(ctx, b, func(ctx context.Context) ([]taskqueue.Completion, error) {
		return b.remoteBoard.Completions(ctx, after, limit)
	})
}
