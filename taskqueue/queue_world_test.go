package taskqueue_test

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

const worldList = "queue"

var (
	stateBacklog = taskqueue.State{ID: "backlog", Name: "Backlog", Category: taskqueue.Backlog}
	stateTodo    = taskqueue.State{ID: "todo", Name: "Todo", Category: taskqueue.Todo}
	stateDoing   = taskqueue.State{ID: "doing", Name: "Doing", Category: taskqueue.InProgress}
	stateDone    = taskqueue.State{ID: "done", Name: "Done", Category: taskqueue.Done}
	worldStates  = []taskqueue.State{stateBacklog, stateTodo, stateDoing, stateDone}

	personAda = taskqueue.Person{ID: "ada", Name: "Ada"}
	personBob = taskqueue.Person{ID: "bob", Name: "Bob"}

	errCrashed = errors.New("the process has crashed")
	errTimeout = errors.New("no reply")
)

// world is a tracker that remembers every version of every task, so that its reads can lag.
type world struct {
	ledger taskqueue.Ledger
	policy taskqueue.Policy
	// lag is how far in the past a read looks.
	lag func(op string) time.Duration
	// onClose, if set, is told when a write of a queue closes a task.
	onClose func(taskqueue.Item)

	mu        sync.Mutex
	ids       []string
	versions  map[string][]taskqueue.Item
	comments  map[string][]taskqueue.Comment
	subtasks  map[string][]string
	threads   map[string][]taskqueue.Comment
	polls     map[string][]time.Time // by thread, when it was read
	requests  map[string]int
	rate      taskqueue.Rate
	throttled int
}

func newWorld() *world {
	return &world{
		ledger: &taskqueue.MemoryLedger{}, lag: func(string) time.Duration { return 0 },
		versions: map[string][]taskqueue.Item{}, comments: map[string][]taskqueue.Comment{}, requests: map[string]int{},
		subtasks: map[string][]string{}, threads: map[string][]taskqueue.Comment{}, polls: map[string][]time.Time{},
	}
}

// inWorld runs a test on a simulated clock.
func inWorld(t *testing.T, name string, test func(*testing.T, *world)) {
	t.Run(name, func(t *testing.T) { synctest.Test(t, func(t *testing.T) { test(t, newWorld()) }) })
}

// add makes a waiting task, as a person would.
func (w *world) add(edits ...func(*taskqueue.Item)) string {
	w.mu.Lock()
	defer w.mu.Unlock()
	id := "t" + strconv.Itoa(len(w.ids)+1)
	item := taskqueue.Item{Updated: time.Now(), CreatorID: personAda.ID}
	item.Task = taskqueue.Task{ID: id, Key: strings.ToUpper(id), ListID: worldList, Title: "Task " + id, State: stateTodo, Created: time.Now()}
	for _, edit := range edits {
		edit(&item)
	}
	w.ids, w.versions[id] = append(w.ids, id), []taskqueue.Item{item}
	if item.ParentID != "" {
		w.subtasks[item.ParentID] = append(w.subtasks[item.ParentID], id)
	}
	return id
}

// edit changes a task, as a person would.
func (w *world) edit(id string, edit func(*taskqueue.Item)) taskqueue.Item {
	w.mu.Lock()
	defer w.mu.Unlock()
	item := w.versions[id][len(w.versions[id])-1]
	item.Assignees = slices.Clone(item.Assignees)
	edit(&item)
	item.Updated = item.Updated.Add(time.Nanosecond)
	if item.Updated.Before(time.Now()) {
		item.Updated = time.Now()
	}
	w.versions[id] = append(w.versions[id], item)
	return item
}

func moveTo(state taskqueue.State) func(*taskqueue.Item) {
	return func(item *taskqueue.Item) { item.State = state }
}

func assignTo(people ...taskqueue.Person) func(*taskqueue.Item) {
	return func(item *taskqueue.Item) { item.Assignees = people }
}

func (w *world) task(id string) taskqueue.Item {
	w.mu.Lock()
	defer w.mu.Unlock()
	return w.past(id, 0)
}

func (w *world) past(id string, lag time.Duration) taskqueue.Item {
	versions := w.versions[id]
	i := len(versions) - 1
	for lag > 0 && i > 0 && time.Since(versions[i].Updated) < lag {
		i--
	}
	return versions[i]
}

func (w *world) commentsOn(id string) (texts []string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	for _, comment := range w.comments[id] {
		text, _, _ := strings.Cut(comment.Text, "\n\n(claim ")
		texts = append(texts, text)
	}
	return texts
}

// spent returns the requests made since it was last called.
func (w *world) spent() map[string]int {
	w.mu.Lock()
	defer w.mu.Unlock()
	requests := w.requests
	w.requests = map[string]int{}
	return requests
}

// admit counts a request against a fixed window, as ClickUp does.
func (w *world) admit(op string) (taskqueue.Rate, error) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.requests[op]++
	if w.rate.PerMinute == 0 {
		return w.rate, nil
	}
	if !time.Now().Before(w.rate.Reset) {
		w.rate.Remaining, w.rate.Reset = w.rate.PerMinute, time.Now().Add(time.Minute)
	}
	if w.rate.Remaining == 0 {
		w.throttled++
		return w.rate, &taskqueue.BusyError{Cause: "429", RetryAfter: time.Until(w.rate.Reset)}
	}
	w.rate.Remaining--
	return w.rate, nil
}

// A fault stands between a process and one operation, and decides whether and when to run it.
// Operations are the tracker's methods in lower case, and "ledger PHASE" for a swap of a task's entry.
type fault func(p *process, op string, run func() error) error

// process is one program's way to the world. It is the Tracker and the Ledger of one Queue.
type process struct {
	*taskqueue.Queue
	world   *world
	fault   fault
	crashed bool
	rate    taskqueue.Rate
	marked  time.Time // when it last wrote a task's state
}

func (w *world) start(faults ...fault) *process { return w.startAs(personAda, faults...) }

func (w *world) startAs(me taskqueue.Person, faults ...fault) *process {
	p := &process{world: w, fault: func(_ *process, _ string, run func() error) error { return run() }}
	for _, outer := range faults {
		inner := p.fault
		p.fault = func(p *process, op string, run func() error) error {
			return outer(p, op, func() error { return inner(p, op, run) })
		}
	}
	p.connect(me, w.ledger)
	return p
}

func (p *process) connect(me taskqueue.Person, ledger taskqueue.Ledger) {
	var err error
	p.Queue, err = taskqueue.NewQueue(taskqueue.QueueConfig{
		Tracker: worldTracker{p}, Ledger: worldLedger{ledger, p}, Me: taskqueue.Identity{Person: me}, Policy: p.world.policy,
	})
	if err != nil {
		panic(err)
	}
}

func (p *process) do(ctx context.Context, op string, run func() error) error {
	if p.crashed {
		return errCrashed
	}
	if err := ctx.Err(); err != nil {
		return err
	}
	return p.fault(p, op, run)
}

// once is a fault that strikes the first time that op is tried.
func once(op string, strike func(p *process, run func() error) error) fault {
	struck := false
	return func(p *process, tried string, run func() error) error {
		if tried != op || struck {
			return run()
		}
		struck = true
		return strike(p, run)
	}
}

func crashBefore(op string) fault {
	return once(op, func(p *process, _ func() error) error { p.crashed = true; return errCrashed })
}

func crashAfter(op string) fault {
	return once(op, func(p *process, run func() error) error { p.crashed = true; return errors.Join(run(), errCrashed) })
}

func failWith(op string, err error) fault {
	return once(op, func(*process, func() error) error { return err })
}

func loseReply(op string) fault {
	return once(op, func(_ *process, run func() error) error { return errors.Join(run(), errTimeout) })
}

// meanwhile pauses a process just before op.
func meanwhile(op string, others func()) fault {
	return once(op, func(_ *process, run func() error) error { others(); return run() })
}

// holdBack makes op time out, and keeps it for the test to land later.
func holdBack(op string, late *func() error) fault {
	return once(op, func(_ *process, run func() error) error { *late = run; return errTimeout })
}

type worldLedger struct {
	taskqueue.Ledger
	p *process
}

func phaseOf(record taskqueue.Record) string {
	value, _, _ := strings.Cut(string(record.Value), `"ended":`)
	_, value, _ = strings.Cut(value, `"phase":"`)
	phase, _, _ := strings.Cut(value, `"`)
	return cmp.Or(phase, "idle")
}

func (l worldLedger) Get(ctx context.Context, keys ...string) ([]taskqueue.Record, error) {
	if l.p.crashed {
		return nil, errCrashed
	}
	return l.Ledger.Get(ctx, keys...)
}

func (l worldLedger) Swap(ctx context.Context, record taskqueue.Record) (swapped bool, err error) {
	op := "ledger"
	if strings.HasPrefix(record.Key, "task/") {
		op += " " + phaseOf(record)
	}
	err = l.p.do(ctx, op, func() (err error) {
		swapped, err = l.Ledger.Swap(context.WithoutCancel(ctx), record)
		return err
	})
	return swapped && err == nil, err
}

type worldTracker struct{ p *process }

func (t worldTracker) request(ctx context.Context, op string, serve func(w *world) error) error {
	return t.p.do(ctx, op, func() error {
		rate, err := t.p.world.admit(op)
		if rate.PerMinute > 0 {
			t.p.rate = rate
		}
		if err != nil {
			return err
		}
		return serve(t.p.world)
	})
}

func (t worldTracker) Rate() taskqueue.Rate { return t.p.rate }

func (t worldTracker) Workflow(context.Context, string) (taskqueue.Workflow, error) {
	return taskqueue.Workflow{States: worldStates, Working: stateDoing, CompleteTo: stateDone}, nil
}

func (t worldTracker) List(ctx context.Context, listID string, states []taskqueue.State, cursor string) (page taskqueue.ItemPage, err error) {
	const pageSize = 100
	err = t.request(ctx, "list", func(w *world) error {
		lag := w.lag("list")
		w.mu.Lock()
		defer w.mu.Unlock()
		offset, _ := strconv.Atoi(cursor)
		skip := offset
		for _, id := range w.ids {
			if item := w.past(id, lag); item.Trashed || !item.InList(listID) || !slices.Contains(states, item.State) {
				continue
			} else if skip--; skip < -pageSize {
				page.NextCursor = strconv.Itoa(offset + pageSize)
				break
			} else if skip < 0 {
				page.Items = append(page.Items, item)
			}
		}
		return nil
	})
	return page, err
}

func (t worldTracker) Get(ctx context.Context, task string) (item taskqueue.Item, err error) {
	err = t.request(ctx, "get", func(w *world) error {
		lag := w.lag("get")
		w.mu.Lock()
		defer w.mu.Unlock()
		task = strings.ToLower(task)
		if w.versions[task] == nil {
			return taskqueue.ErrNotFound
		}
		item = w.withSubtasks(w.past(task, lag), lag)
		return nil
	})
	return item, err
}

func (t worldTracker) Set(ctx context.Context, taskID string, change taskqueue.Change) (taskqueue.Item, error) {
	t.p.marked = time.Now()
	reply := make(chan taskqueue.Item, 1)
	err := t.request(ctx, "set", func(w *world) error {
		before := w.task(taskID)
		if before.Trashed {
			return taskqueue.ErrNotFound
		}
		after := w.edit(taskID, func(item *taskqueue.Item) {
			item.State = worldStates[slices.IndexFunc(worldStates, func(s taskqueue.State) bool { return s.ID == change.StateID })]
			item.Assignees = slices.DeleteFunc(item.Assignees, func(p taskqueue.Person) bool {
				return slices.Contains(change.AssigneeIDs.Remove, p.ID) || slices.Contains(change.AssigneeIDs.Add, p.ID)
			})
			for _, id := range change.AssigneeIDs.Add {
				item.Assignees = append(item.Assignees, map[string]taskqueue.Person{"ada": personAda, "bob": personBob}[id])
			}
		})
		reply <- after
		if w.onClose != nil && before.State != stateDone && after.State == stateDone {
			w.onClose(after)
		}
		return nil
	})
	if err != nil {
		return taskqueue.Item{}, err
	}
	return <-reply, nil
}

func (t worldTracker) Comment(ctx context.Context, taskID, text string) error {
	return t.request(ctx, "comment", func(w *world) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.comments[taskID] = append(w.comments[taskID], taskqueue.Comment{Text: text})
		return nil
	})
}

func (t worldTracker) Comments(ctx context.Context, taskID string) (recent []taskqueue.Comment, older bool, err error) {
	err = t.request(ctx, "comments", func(w *world) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		recent = slices.Clip(w.comments[taskID])
		return nil
	})
	return recent, false, err
}

func (p *process) tryClaim(t *testing.T) (taskqueue.Claim, error) {
	return p.Claim(t.Context(), taskqueue.ClaimRequest{ListID: worldList})
}

func (p *process) claims(t *testing.T, want string) taskqueue.Claim {
	t.Helper()
	claim, err := p.tryClaim(t)
	require.NoError(t, err)
	require.Equal(t, want, claim.Task.ID)
	return claim
}

func (p *process) claimFails(t *testing.T, want error) {
	t.Helper()
	_, err := p.tryClaim(t)
	require.ErrorIs(t, err, want)
}

func (p *process) findsNothing(t *testing.T, want taskqueue.Waiting) {
	t.Helper()
	_, err := p.tryClaim(t)
	require.Equal(t, &taskqueue.EmptyError{Waiting: want}, err)
}

func (p *process) complete(t *testing.T, claim taskqueue.Claim) error {
	_, err := p.Complete(t.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID, ClaimID: claim.ID, Summary: "did it"})
	return err
}

func (p *process) release(t *testing.T, claim taskqueue.Claim) error {
	_, err := p.Release(t.Context(), taskqueue.ReleaseRequest{Task: claim.Task.ID, ClaimID: claim.ID})
	return err
}

func (p *process) status(t *testing.T) taskqueue.QueueStatus {
	t.Helper()
	status, err := p.QueueStatus(t.Context(), worldList)
	require.NoError(t, err)
	return status
}
