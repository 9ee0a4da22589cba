package sqlboard_test

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"math/rand/v2"
	"os"
	"os/exec"
	"slices"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// drainTasks is fewer with -short, which suits the race detector: SQLite is much slower under it.
func drainTasks() int {
	if testing.Short() {
		return 200
	}
	return 2000
}

// receipt is a write that the board has acknowledged.
type receipt struct {
	Task, ClaimID string
	Priority      taskqueue.Priority
	Began, Ended  int64
	Completed     bool
}

// drain claims, and perhaps completes, until the list is empty.
func drain(ctx context.Context, board taskqueue.Board, list string, complete bool, report func(receipt)) error {
	for {
		began := time.Now().UnixNano()
		claim, err := board.Claim(ctx, taskqueue.ClaimRequest{ListID: list})
		switch {
		case errors.Is(err, taskqueue.ErrEmpty):
			return nil
		case errors.Is(err, taskqueue.ErrBusy):
			continue
		case err != nil:
			return err
		}
		r := receipt{Task: claim.Task.ID, ClaimID: claim.ID, Priority: claim.Task.Priority, Began: began, Ended: time.Now().UnixNano()}
		if report(r); complete {
			if _, err := board.Complete(ctx, taskqueue.CompleteRequest{Task: r.Task, ClaimID: r.ClaimID, Summary: "Finished"}); err != nil {
				return err
			}
			r.Completed = true
			report(r)
		}
	}
}

// receipts collects from several goroutines.
type receipts struct {
	mu  sync.Mutex
	all []receipt
}

func (rs *receipts) add(r receipt) {
	rs.mu.Lock()
	defer rs.mu.Unlock()
	rs.all = append(rs.all, r)
}

// requireOnceAndInOrder checks that no claim that began after another had ended took a task from before it.
func (rs *receipts) requireOnceAndInOrder(t *testing.T) {
	require.Len(t, rs.all, drainTasks())
	slices.SortFunc(rs.all, func(a, b receipt) int {
		return cmp.Or(cmp.Compare((a.Priority+4)%5, (b.Priority+4)%5), cmp.Compare(rowOf(a.Task), rowOf(b.Task)))
	})
	var latestStart int64
	for i, r := range rs.all {
		require.False(t, i > 0 && rs.all[i-1].Task == r.Task, "%s was claimed twice", r.Task)
		require.GreaterOrEqual(t, r.Ended, latestStart, "%s was claimed before a task that is ahead of it", r.Task)
		latestStart = max(latestStart, r.Began)
	}
}

func TestGoroutinesDrainAList(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h := newHarness(t, dialect.NewDatabase(t))
		list, board := h.AddList("Queue"), h.Board(h.Owner(), taskqueue.Policy{})
		h.fill(list, drainTasks(), taskqueue.NewTask{})
		var got receipts
		var agents errgroup.Group
		for range 32 {
			agents.Go(func() error { return drain(t.Context(), board, list, false, got.add) })
		}
		require.NoError(t, agents.Wait())
		got.requireOnceAndInOrder(t)
	})
}

// agent is the orders of a child process.
type agent struct {
	Database storetest.Database
	Actor    sqlboard.Actor
	List     string
	Complete bool
}

const agentVariable = "SQLBOARD_TEST_AGENT"

// TestAgentProcess is the child process of the tests below.
func TestAgentProcess(t *testing.T) {
	var a agent
	if json.Unmarshal([]byte(os.Getenv(agentVariable)), &a) != nil {
		t.Skip("runs only as a child process")
	}
	board := ok(a.Database.Store(t, nil).Board(t.Context(), a.Actor, taskqueue.Policy{}))(t)
	out := json.NewEncoder(os.Stdout)
	require.NoError(t, drain(t.Context(), board, a.List, a.Complete, func(r receipt) { require.NoError(t, out.Encode(r)) }))
}

// run runs a process to its end, and hands it and each of its receipts to report.
func (a agent) run(t *testing.T, report func(*os.Process, receipt)) error {
	orders, err := json.Marshal(a)
	if err != nil {
		return err
	}
	child := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestAgentProcess$")
	child.Env, child.Stderr = append(os.Environ(), agentVariable+"="+string(orders)), os.Stderr
	out, err := child.StdoutPipe()
	if err = cmp.Or(err, child.Start()); err != nil {
		return err
	}
	for lines := bufio.NewScanner(out); lines.Scan(); {
		var r receipt
		if json.Unmarshal(lines.Bytes(), &r) == nil {
			report(child.Process, r)
		} else {
			t.Log(lines.Text())
		}
	}
	return child.Wait()
}

func TestProcessesDrainAList(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		h := newHarness(t, database)
		a := agent{Database: database, Actor: h.workspace.Owner(), List: h.AddList("Queue")}
		h.fill(a.List, drainTasks(), taskqueue.NewTask{})
		var got receipts
		var agents errgroup.Group
		for range 8 {
			agents.Go(func() error { return a.run(t, func(_ *os.Process, r receipt) { got.add(r) }) })
		}
		require.NoError(t, agents.Wait())
		got.requireOnceAndInOrder(t)
	})
}

func TestKilledProcessesLeaveNothingHalfMade(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		h := newHarness(t, database)
		a := agent{Database: database, Actor: h.workspace.Owner(), List: h.AddList("Queue"), Complete: true}
		h.fill(a.List, drainTasks(), taskqueue.NewTask{})

		var got receipts
		var agents errgroup.Group
		agents.SetLimit(4)
		random := rand.New(rand.NewPCG(1, 2))
		for range 16 {
			left, delay := 1+random.IntN(8), time.Duration(random.IntN(3000))*time.Microsecond
			agents.Go(func() error {
				err := a.run(t, func(child *os.Process, r receipt) {
					got.add(r)
					if left--; left == 0 {
						time.Sleep(delay)
						_ = child.Kill()
					}
				})
				if left <= 0 {
					return nil
				}
				return err
			})
		}
		require.NoError(t, agents.Wait())
		require.GreaterOrEqual(t, len(got.all), 16)

		db := sqlboard.DatabaseOf(h.store)
		for _, r := range got.all {
			var outcome string
			require.NoError(t, db.Row(t.Context(), `SELECT outcome FROM {claims} WHERE id = $1`, r.ClaimID).Scan(&outcome))
			require.True(t, !r.Completed || outcome == "completed", "the completion of %s was lost", r.Task)
		}
		// Each task is untouched, wholly claimed or wholly completed.
		shapes := ok(sqldb.Column[string](t.Context(), db.Querier, `
			SELECT DISTINCT t.category || '/' || t.hold || '/' ||
				(SELECT count(*) FROM {task_assignees} WHERE task_id = t.id) || ' assignee/' ||
				coalesce(c.n, 0) || ' claim/' ||
				(SELECT count(*) FROM {comments} WHERE task_id = t.id) || ' comments/' ||
				(SELECT count(*) FROM {activity} WHERE task_id = t.id) || ' entries'
			FROM {tasks} t LEFT JOIN (SELECT task_id, count(*) AS n FROM {claims} GROUP BY task_id) c ON c.task_id = t.id`))(t)
		require.Subset(t, []string{
			"todo//0 assignee/0 claim/1 comments/2 entries",
			"in_progress/held/1 assignee/1 claim/1 comments/3 entries",
			"done//1 assignee/1 claim/2 comments/6 entries",
		}, shapes)
	})
}
