package queuetest

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// settle is long enough for any back-off to pass, and for a board to see what was done behind its back.
const settle = 15 * time.Minute

// fixture is one member's view of one list. Its helpers, like its assertions, end the test on an error.
type fixture struct {
	*require.Assertions
	t       *testing.T
	ctx     context.Context
	harness Harness
	list    string
	member  string
	policy  taskqueue.Policy
	opened  taskqueue.Board
}

func newFixture(t *testing.T, h Harness) *fixture {
	return &fixture{Assertions: require.New(t), t: t, ctx: t.Context(), harness: h, list: h.AddList("Queue"), member: h.Owner()}
}

func (f *fixture) board() taskqueue.Board {
	if f.opened == nil {
		f.opened = f.harness.Board(f.member, f.policy)
	}
	return f.opened
}

func (f fixture) as(member string) *fixture {
	f.member, f.opened = member, nil
	return &f
}

func (f fixture) with(policy taskqueue.Policy) *fixture {
	f.policy, f.opened = policy, nil
	return &f
}

func (f fixture) in(list string) *fixture {
	f.list = list
	return &f
}

// must returns value, or ends the test. It is called as must(call())(f).
func must[T any](value T, err error) func(*fixture) T {
	return func(f *fixture) T {
		f.t.Helper()
		f.NoError(err)
		return value
	}
}

func errOf[T any](_ T, err error) error { return err }

// refused asserts that err is a mistake of the caller's, and returns its message in lower case.
func (f *fixture) refused(err error) string {
	f.t.Helper()
	f.True(errors.Is(err, taskqueue.ErrInvalid) || errors.Is(err, taskqueue.ErrNotFound), "want ErrInvalid or ErrNotFound, got %v", err)
	return strings.ToLower(err.Error())
}

func (f *fixture) detail() taskqueue.ListDetail { return must(f.board().List(f.ctx, f.list))(f) }

func named[T any](f *fixture, items []T, name string, nameOf func(T) string) T {
	f.t.Helper()
	i := slices.IndexFunc(items, func(item T) bool { return strings.EqualFold(nameOf(item), name) })
	f.GreaterOrEqual(i, 0, "no %q among %v", name, items)
	return items[i]
}

func (f *fixture) state(name string) taskqueue.State {
	return named(f, f.detail().States, name, func(s taskqueue.State) string { return s.Name })
}

func (f *fixture) taskType(name string) taskqueue.TaskType {
	return named(f, f.detail().Types, name, func(t taskqueue.TaskType) string { return t.Name })
}

func (f *fixture) field(name string) taskqueue.Field {
	return named(f, f.detail().Fields, name, func(f taskqueue.Field) string { return f.Name })
}

func (f *fixture) placeholder(name string) taskqueue.Placeholder {
	return named(f, f.detail().Placeholders, name, func(p taskqueue.Placeholder) string { return p.Name })
}

// create adds a task that is younger than all before it.
func (f *fixture) create(task taskqueue.NewTask) taskqueue.Task {
	f.t.Helper()
	if task.Parent == "" {
		task.ListID = f.list
	}
	f.harness.Advance(time.Second)
	return must(f.board().CreateTask(f.ctx, task))(f)
}

func (f *fixture) add(title string) taskqueue.Task { return f.create(taskqueue.NewTask{Title: title}) }

func (f *fixture) get(task taskqueue.Task) taskqueue.Task {
	f.t.Helper()
	return must(f.board().Task(f.ctx, task.ID))(f)
}

func (f *fixture) update(task taskqueue.Task, update taskqueue.TaskUpdate) taskqueue.Task {
	f.t.Helper()
	f.harness.Advance(time.Second)
	return must(f.board().UpdateTask(f.ctx, task.ID, update))(f)
}

func (f *fixture) move(task taskqueue.Task, state string) {
	f.t.Helper()
	f.update(task, taskqueue.TaskUpdate{StateID: f.state(state).ID})
	f.harness.Advance(settle)
}

func (f *fixture) trash(task taskqueue.Task) {
	f.harness.Trash(task.ID)
	f.harness.Advance(settle)
}

func (f *fixture) tryClaim(req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	req.ListID = f.list
	return f.board().Claim(f.ctx, req)
}

func (f *fixture) claim() taskqueue.Claim {
	f.t.Helper()
	return must(f.tryClaim(taskqueue.ClaimRequest{}))(f)
}

// drain claims until nothing is left, and returns the titles in order.
func (f *fixture) drain(req taskqueue.ClaimRequest) (titles []string) {
	f.t.Helper()
	for {
		claim, err := f.tryClaim(req)
		if errors.Is(err, taskqueue.ErrEmpty) {
			return titles
		}
		f.NoError(err)
		f.NotContains(titles, claim.Task.Title, "claimed twice")
		titles = append(titles, claim.Task.Title)
	}
}

// waiting asserts that nothing can be claimed, and returns why.
func (f *fixture) waiting() taskqueue.Waiting {
	f.t.Helper()
	var empty *taskqueue.EmptyError
	f.ErrorAs(errOf(f.tryClaim(taskqueue.ClaimRequest{})), &empty)
	return empty.Waiting
}

func (f *fixture) complete(task taskqueue.Task, claimID, summary string) (taskqueue.Task, error) {
	return f.board().Complete(f.ctx, taskqueue.CompleteRequest{Task: task.ID, ClaimID: claimID, Summary: summary})
}

// fail releases a claim and lets its back-off pass.
func (f *fixture) fail(claim taskqueue.Claim, reason string) {
	f.t.Helper()
	must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: claim.Task.ID, ClaimID: claim.ID, Reason: reason}))(f)
	f.harness.Advance(settle)
}

func (f *fixture) status() taskqueue.QueueStatus {
	return must(f.board().QueueStatus(f.ctx, f.list))(f)
}

func (f *fixture) search(query taskqueue.TaskQuery) []string {
	f.t.Helper()
	return titles(must(f.board().Tasks(f.ctx, query))(f).Tasks)
}

// mentions counts a task's comments and replies that contain text, in any case. A board may add a marker of its own to them.
func (f *fixture) mentions(task taskqueue.Task, text string) (n int) {
	for _, comment := range f.get(task).Detail.Comments {
		for _, comment := range append(comment.Replies, comment) {
			if strings.Contains(strings.ToLower(comment.Text), strings.ToLower(text)) {
				n++
			}
		}
	}
	return n
}

func peopleIDs(people []taskqueue.Person) []string {
	return each.Of(people, func(p taskqueue.Person) string { return p.ID })
}

func refIDs(tasks []taskqueue.TaskRef) []string {
	return each.Of(tasks, func(t taskqueue.TaskRef) string { return t.ID })
}

func ids(ids ...string) []string { return ids }

// part returns the board as one of the optional interfaces, or skips the case.
func part[T any](f *fixture) T {
	board, ok := f.board().(T)
	if !ok {
		f.t.Skipf("the board is not a %s", reflect.TypeFor[T]())
	}
	return board
}

// now reads the harness's clock, from a task that is made for the purpose and is in nobody's way.
func (f *fixture) now() time.Time {
	return f.create(taskqueue.NewTask{Title: "Clock", StateID: f.state("Done").ID}).Created
}

// finish claims the next task, which must be this one, and completes it.
func (f *fixture) finish(task taskqueue.Task, summary string) taskqueue.Task {
	f.t.Helper()
	claim := f.claim()
	f.Equal(task.ID, claim.Task.ID)
	completed := must(f.complete(task, claim.ID, summary))(f)
	f.harness.Advance(settle)
	return completed
}

func titles(tasks []taskqueue.Task) []string {
	return each.Of(tasks, func(t taskqueue.Task) string { return t.Title })
}
