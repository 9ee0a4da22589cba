package sqlboard_test

import (
	"errors"
	"math/rand/v2"
	"slices"
	"sync/atomic"
	"testing"
	"time"

	"github.com/anishathalye/porcupine"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

// queueCall is one call on a task, and whether the board accepted it.
type queueCall struct {
	name, task, claimID string
	accepted            bool
}

// oneHolder is a model of a task whose state is the id of its one valid claim, or "".
func oneHolder() porcupine.Model {
	return porcupine.Model{
		Partition: func(history []porcupine.Operation) (byTask [][]porcupine.Operation) {
			for _, op := range history {
				sameTask := func(ops []porcupine.Operation) bool {
					return ops[0].Input.(queueCall).task == op.Input.(queueCall).task
				}
				if i := slices.IndexFunc(byTask, sameTask); i >= 0 {
					byTask[i] = append(byTask[i], op)
				} else {
					byTask = append(byTask, []porcupine.Operation{op})
				}
			}
			return byTask
		},
		Init: func() any { return "" },
		Step: func(holder, input, _ any) (bool, any) {
			call := input.(queueCall)
			switch {
			case call.name == "claim":
				return holder == "", call.claimID
			case call.name == "requeue":
				return call.accepted == (holder != ""), ""
			case call.name == "renew", !call.accepted:
				return call.accepted == (holder == call.claimID), holder
			}
			return holder == call.claimID, ""
		},
	}
}

func TestTheModelRejectsTwoHolders(t *testing.T) {
	require.False(t, porcupine.CheckOperations(oneHolder(), []porcupine.Operation{
		{Input: queueCall{"claim", "task", "first", true}, Call: 1, Return: 2},
		{Input: queueCall{"claim", "task", "second", true}, Call: 3, Return: 4},
	}))
}

func TestNoHistoryGivesATaskTwoHolders(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		h := newHarness(t, database)
		list := h.AddList("Queue")
		h.fill(list, 4, taskqueue.NewTask{})
		// Completing to Todo puts a task straight back, so that a few tasks see many claims.
		todo := h.stateID(list, "Todo")
		var clock atomic.Int64
		// Each reading of the time is a day later, so that no task is parked for going round.
		var days atomic.Int64
		now := func() time.Time { return time.Now().AddDate(0, 0, int(days.Add(1))) }
		var agents errgroup.Group
		histories := make([][]porcupine.Operation, 8)
		for i := range histories {
			ctx, random := t.Context(), rand.New(rand.NewPCG(uint64(i), 0))
			board := ok(database.Store(t, now).Board(ctx, h.workspace.Owner(), taskqueue.Policy{}))(t)
			agents.Go(func() error {
				for call := (queueCall{}); len(histories[i]) < 50; {
					began, refusal := clock.Add(1), taskqueue.ErrClaimLost
					var err error
					switch choice := random.IntN(5); {
					case call.task == "":
						var claim taskqueue.Claim
						if claim, err = board.Claim(ctx, taskqueue.ClaimRequest{ListID: list}); errors.Is(err, taskqueue.ErrEmpty) || errors.Is(err, taskqueue.ErrBusy) {
							// Free a task, whoever holds it.
							call = queueCall{name: "requeue", task: "task_" + string(rune('1'+random.IntN(4)))}
							_, err = board.Requeue(ctx, call.task)
							refusal = taskqueue.ErrInvalid
							break
						}
						call = queueCall{name: "claim", task: claim.Task.ID, claimID: claim.ID}
					case choice < 2:
						call.name, err = "renew", board.Renew(ctx, call.task, call.claimID)
					case choice < 4:
						call.name = "release"
						_, err = board.Release(ctx, taskqueue.ReleaseRequest{Task: call.task, ClaimID: call.claimID, Interrupted: true})
					default:
						call.name = "complete"
						_, err = board.Complete(ctx, taskqueue.CompleteRequest{Task: call.task, ClaimID: call.claimID, StateID: todo})
					}
					if call.accepted = err == nil; err != nil && !errors.Is(err, refusal) {
						return err
					}
					histories[i] = append(histories[i], porcupine.Operation{ClientId: i, Input: call, Call: began, Return: clock.Add(1)})
					if call.name != "claim" && call.name != "renew" {
						call = queueCall{}
					}
				}
				return nil
			})
		}
		require.NoError(t, agents.Wait())
		require.True(t, porcupine.CheckOperations(oneHolder(), slices.Concat(histories...)))
	})
}

func TestRacingWritesKeepTheRules(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		h := newHarness(t, dialect.NewDatabase(t))
		ctx, list, board := t.Context(), h.AddList("Queue"), h.Board(h.Owner(), taskqueue.Policy{})
		h.fill(list, 8, taskqueue.NewTask{})
		together := func(n int, fn func(i int) error) (failed int64) {
			var group errgroup.Group
			for i := range n {
				group.Go(func() error {
					err := fn(i)
					if errors.Is(err, taskqueue.ErrInvalid) {
						atomic.AddInt64(&failed, 1)
						return nil
					}
					return err
				})
			}
			require.NoError(t, group.Wait())
			return failed
		}

		claimIDs := make([]string, 6)
		together(len(claimIDs), func(i int) error {
			claim, err := board.Claim(ctx, taskqueue.ClaimRequest{ListID: list, RequestID: "once"})
			claimIDs[i] = claim.ID
			return err
		})
		require.Len(t, slices.Compact(claimIDs), 1, "repeats of a request get one claim")

		ring := []string{"QUE-1", "QUE-2", "QUE-3", "QUE-1"}
		require.EqualValues(t, 1, together(3, func(i int) error {
			_, err := board.UpdateTask(ctx, ring[i], taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ring[i+1 : i+2]}})
			return err
		}), "the blocker that would close the cycle is refused")

		together(8, func(int) error {
			_, err := board.UpdateTask(ctx, "QUE-8", taskqueue.TaskUpdate{AppendDescription: "more"})
			return err
		})
		require.Regexp(t, `(\n\nmore){8}$`, ok(board.Task(ctx, "QUE-8"))(t).Detail.Description, "no append is lost")
	})
}
