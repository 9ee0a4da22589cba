package sqlboard_test

import (
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

// plainRules works out which tasks are ready from the tasks alone, as the manual says.
// The board instead keeps columns up to date at each write, and these must never drift from it.
type plainRules struct {
	tasks map[string]taskqueue.Task
	now   time.Time
}

func (r plainRules) isUnder(id, ancestor string) bool {
	parent := r.tasks[id].ParentID
	return parent != "" && (parent == ancestor || r.isUnder(parent, ancestor))
}

func (r plainRules) blocks(id string) bool {
	t := r.tasks[id]
	return t.State.Category != taskqueue.Done && (t.State.Category != taskqueue.Cancelled || t.Type.Approval)
}

func (r plainRules) holdsUpSubtasks(t taskqueue.Task) bool {
	blocked := slices.ContainsFunc(t.Detail.Blockers, func(b taskqueue.TaskRef) bool { return r.blocks(b.ID) && !r.isUnder(b.ID, t.ID) })
	shelved := t.State.Category == taskqueue.Backlog || t.State.Category == taskqueue.Cancelled
	return t.State.Category != taskqueue.Done && (blocked || shelved || t.Type.Approval || t.Start.Time.After(r.now))
}

func (r plainRules) isReady(t taskqueue.Task) bool {
	if t.State.Category != taskqueue.Todo || t.Type.Approval || t.Start.Time.After(r.now) ||
		slices.ContainsFunc(t.Detail.Blockers, func(b taskqueue.TaskRef) bool { return r.blocks(b.ID) }) {
		return false
	}
	goesFirst := false
	for id, other := range r.tasks {
		if r.isUnder(t.ID, id) && r.holdsUpSubtasks(other) {
			return false
		}
		blocksIt := slices.ContainsFunc(other.Detail.Blockers, func(b taskqueue.TaskRef) bool { return b.ID == t.ID })
		goesFirst = goesFirst || blocksIt && r.isUnder(id, t.ID) && !other.State.Category.Finished()
	}
	return goesFirst || !slices.ContainsFunc(t.Detail.Subtasks, func(s taskqueue.TaskRef) bool { return !s.State.Category.Finished() })
}

// shuffler makes random changes to the tasks of one list.
type shuffler struct {
	h      *harness
	board  taskqueue.Board
	list   taskqueue.ListDetail
	random *rand.Rand
}

const shuffledTasks = 12

func (s shuffler) anyTask() string { return fmt.Sprint("QUE-", 1+s.random.IntN(shuffledTasks)) }

// change ignores the refusals that chance brings, such as a cycle or a task in the Trash.
func (s shuffler) change() (err error) {
	ctx, task := s.h.t.Context(), s.anyTask()
	switch choice := s.random.IntN(20); {
	case choice < 8:
		state := []string{"Todo", "Todo", "Todo", "Todo", "Done", "Done", "Backlog", "Cancelled"}[choice]
		i := slices.IndexFunc(s.list.States, func(s taskqueue.State) bool { return s.Name == state })
		_, err = s.board.UpdateTask(ctx, task, taskqueue.TaskUpdate{StateID: s.list.States[i].ID})
	case choice < 11:
		_, err = s.board.UpdateTask(ctx, task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: []string{s.anyTask()}}})
	case choice < 14:
		_, err = s.board.UpdateTask(ctx, task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Remove: []string{s.anyTask(), s.anyTask()}}})
	case choice < 16:
		start := taskqueue.Due{Time: s.h.now().Add(time.Duration(s.random.IntN(3)-1) * time.Hour), HasTime: true}
		_, err = s.board.UpdateTask(ctx, task, taskqueue.TaskUpdate{Start: &start})
	case choice < 17:
		_, err = s.h.admin.Trash(ctx, task)
	default:
		_, err = s.h.admin.Restore(ctx, task)
	}
	if errors.Is(err, taskqueue.ErrInvalid) || errors.Is(err, taskqueue.ErrNotFound) {
		return nil
	}
	return err
}

func (s shuffler) requireReadyAsTheRulesSay(t *testing.T) (ready int) {
	ctx, rules := t.Context(), plainRules{map[string]taskqueue.Task{}, s.h.now()}
	for _, task := range ok(s.board.Tasks(ctx, taskqueue.TaskQuery{IncludeDone: true}))(t).Tasks {
		rules.tasks[task.ID] = ok(s.board.Task(ctx, task.ID))(t)
	}
	var want []string
	for _, task := range rules.tasks {
		if rules.isReady(task) {
			want = append(want, task.Key)
		}
	}
	got := ok(s.board.(taskqueue.Scheduler).Ready(ctx, taskqueue.TaskQuery{}))(t).Tasks
	require.ElementsMatch(t, want, each.Of(got, func(t taskqueue.Task) string { return t.Key }))
	require.Equal(t, len(want), ok(s.board.QueueStatus(ctx, s.list.ID))(t).Ready)
	return len(want)
}

func TestRacingChangesLeaveReadyWhatTheRulesSay(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		shared, seeds, sawReady := newHarness(t, dialect.NewDatabase(t)), uint64(6), 0
		if testing.Short() {
			seeds = 1
		}
		for seed := range seeds {
			h := shared.newWorkspace(t)
			s := shuffler{h: h, board: h.Board(h.Owner(), taskqueue.Policy{}), random: rand.New(rand.NewPCG(seed, 0))}
			s.list = ok(s.board.List(t.Context(), h.AddList("Queue")))(t)
			for i := range shuffledTasks {
				task := taskqueue.NewTask{ListID: s.list.ID, Title: "Work"}
				if i > 2 {
					task.Parent = fmt.Sprint("QUE-", 1+s.random.IntN(i))
				}
				if s.random.IntN(shuffledTasks) == 0 {
					task.TypeID = s.list.Types[slices.IndexFunc(s.list.Types, func(t taskqueue.TaskType) bool { return t.Approval })].ID
				}
				ok(s.board.CreateTask(t.Context(), task))(t)
			}
			for range 15 {
				var rivals errgroup.Group
				for range 3 {
					rival := s
					rival.random = rand.New(rand.NewPCG(seed, s.random.Uint64()))
					rivals.Go(rival.change)
				}
				require.NoError(t, rivals.Wait())
				h.Advance(20 * time.Minute)
				sawReady += s.requireReadyAsTheRulesSay(t)
			}
		}
		require.NotZero(t, sawReady)
	})
}
