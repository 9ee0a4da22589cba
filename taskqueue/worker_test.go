package taskqueue_test

import (
	"context"
	"errors"
	"slices"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// desk is a Claimer that hands out each of its tasks once, and notes what it is told.
type desk struct {
	latency time.Duration
	fail    func(call string) error // "claim", "claim reply", "renew", "complete" or "release"

	mu       sync.Mutex
	waiting  []string
	left     taskqueue.Waiting
	granted  map[string]taskqueue.Claim // by request id
	renewals int
	told     []string
}

func deskWith(tasks int) *desk {
	d := &desk{granted: map[string]taskqueue.Claim{}, fail: func(string) error { return nil }}
	for i := range tasks {
		d.waiting = append(d.waiting, strconv.Itoa(i+1))
	}
	return d
}

// failing makes one kind of call fail so many times, or always if that is negative.
func (d *desk) failing(kind string, times int, err error) *desk {
	d.fail = func(call string) error {
		if call != kind || times == 0 {
			return nil
		}
		times--
		return err
	}
	return d
}

func (d *desk) locked(change func()) {
	d.mu.Lock()
	defer d.mu.Unlock()
	change()
}

func (d *desk) serve(ctx context.Context, call string, effect func() error) (err error) {
	d.locked(func() {
		if err = errors.Join(ctx.Err(), d.fail(call)); err == nil {
			err = effect()
		}
	})
	select {
	case <-time.After(d.latency):
		return err
	case <-ctx.Done():
		return ctx.Err()
	}
}

func (d *desk) Claim(ctx context.Context, req taskqueue.ClaimRequest) (claim taskqueue.Claim, _ error) {
	err := d.serve(ctx, "claim", func() error {
		if claim = d.granted[req.RequestID]; claim.ID != "" {
			return nil
		} else if len(d.waiting) == 0 {
			return &taskqueue.EmptyError{Waiting: d.left}
		}
		claim = taskqueue.Claim{ID: "c" + d.waiting[0], Task: taskqueue.Task{ID: d.waiting[0]}, Expires: time.Now().Add(30 * time.Second)}
		d.granted[req.RequestID], d.waiting = claim, d.waiting[1:]
		return d.fail("claim reply")
	})
	return claim, err
}

func (d *desk) Renew(ctx context.Context, _, _ string) error {
	return d.serve(ctx, "renew", func() error { d.renewals++; return nil })
}

func (d *desk) note(ctx context.Context, call, claimID, text string) (taskqueue.Task, error) {
	return taskqueue.Task{}, d.serve(ctx, call, func() error { d.told = append(d.told, call+" "+claimID+": "+text); return nil })
}

func (d *desk) Complete(ctx context.Context, req taskqueue.CompleteRequest) (taskqueue.Task, error) {
	return d.note(ctx, "complete", req.ClaimID, req.Summary)
}

func (d *desk) Release(ctx context.Context, req taskqueue.ReleaseRequest) (taskqueue.Task, error) {
	if req.Interrupted {
		req.Reason += "(interrupted)"
	}
	return d.note(ctx, "release", req.ClaimID, req.Reason)
}

type job = func(context.Context, taskqueue.Claim) (string, error)

// taking is a job that succeeds after a time, unless it is cancelled.
func taking(d time.Duration) job {
	return func(ctx context.Context, _ taskqueue.Claim) (string, error) {
		select {
		case <-time.After(d):
			return "done", nil
		case <-ctx.Done():
			return "", context.Cause(ctx)
		}
	}
}

// shift is how a worker's run went.
type shift struct {
	endings []taskqueue.Ending
	took    time.Duration
	err     error
}

// runFor runs a worker, and stops it after a time.
func runFor(t *testing.T, limit time.Duration, w taskqueue.Worker) (s shift) {
	ctx, cancel := context.WithTimeout(t.Context(), limit)
	defer cancel()
	w.Report = func(o taskqueue.Outcome) { s.endings = append(s.endings, o.Ending) }
	began := time.Now()
	s.err = w.Run(ctx)
	s.took = time.Since(began)
	return s
}

// A bubble fails if a goroutine outlives it, so each of these also checks for leaks.
func TestWorker(t *testing.T) {
	const completed, failed = taskqueue.Completed, taskqueue.Failed
	outage := errors.New("connection refused")
	test := func(name string, body func(*testing.T)) { t.Run(name, func(t *testing.T) { synctest.Test(t, body) }) }

	test("completes a success, and releases an error or a panic", func(t *testing.T) {
		d := deskWith(3)
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: func(_ context.Context, claim taskqueue.Claim) (string, error) {
			switch claim.Task.ID {
			case "1":
				return "stray \x00\xff", nil
			case "2":
				return "", errors.New("no compiler")
			}
			panic("oops")
		}})
		assert.Equal(t, shift{endings: []taskqueue.Ending{completed, failed, failed}}, s)
		assert.Equal(t, []string{"complete c1: stray \uFFFD\uFFFD", "release c2: no compiler", "release c3: panic: oops"}, d.told)
	})

	test("runs so many at once, and claims none ahead", func(t *testing.T) {
		d := deskWith(7)
		time.AfterFunc(time.Second, func() { d.locked(func() { assert.Len(t, d.waiting, 4) }) })
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(time.Minute), Parallel: 3})
		assert.Equal(t, shift{endings: slices.Repeat([]taskqueue.Ending{completed}, 7), took: 3 * time.Minute}, s)
	})

	test("looks again when its last task ends", func(t *testing.T) {
		d := deskWith(1)
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Parallel: 2, Poll: time.Hour, Do: func(_ context.Context, claim taskqueue.Claim) (string, error) {
			if time.Sleep(time.Second); claim.Task.ID == "1" {
				d.locked(func() { d.waiting = []string{"unblocked"} })
			}
			return "", nil
		}})
		assert.Equal(t, shift{endings: []taskqueue.Ending{completed, completed}, took: 2 * time.Second}, s)
	})

	test("looks again when a task ends during a claim that finds nothing", func(t *testing.T) {
		d := deskWith(1)
		d.latency = time.Second
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Parallel: 2, Do: func(_ context.Context, claim taskqueue.Claim) (string, error) {
			if time.Sleep(time.Millisecond); claim.Task.ID == "1" {
				d.locked(func() { d.waiting = []string{"unblocked"} })
			}
			return "", nil
		}})
		assert.Len(t, s.endings, 2)
	})

	test("waits for a released task, but not for those of others", func(t *testing.T) {
		d := deskWith(0)
		d.left = taskqueue.Waiting{BackingOff: 1}
		time.AfterFunc(4500*time.Millisecond, func() { d.locked(func() { d.waiting, d.left = []string{"1"}, taskqueue.Waiting{Held: 1, Blocked: 1} }) })
		assert.Equal(t, shift{endings: []taskqueue.Ending{completed}, took: 5 * time.Second}, runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(0)}))
	})

	test("follows a list through an outage until it is stopped", func(t *testing.T) {
		d := deskWith(0).failing("claim", 20, outage)
		time.AfterFunc(30*time.Minute, func() { d.locked(func() { d.waiting = []string{"1"} }) })
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(0), Follow: true, Poll: time.Minute})
		assert.ErrorIs(t, s.err, context.DeadlineExceeded)
		assert.Equal(t, []string{"complete c1: done"}, d.told)
	})

	test("backs off, and gives up on a lasting outage", func(t *testing.T) {
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: deskWith(1).failing("claim", -1, outage), Do: taking(0)})
		assert.ErrorIs(t, s.err, outage)
		assert.Equal(t, (1+2+4+8+16)*time.Second, s.took)
	})

	test("gives up at once on a list that is not there", func(t *testing.T) {
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: deskWith(1).failing("claim", -1, taskqueue.ErrNotFound), Do: taking(0), Follow: true})
		assert.ErrorIs(t, s.err, taskqueue.ErrNotFound)
		assert.Zero(t, s.took)
	})

	test("waits as long as a busy board says", func(t *testing.T) {
		d := deskWith(1).failing("claim", 10, &taskqueue.BusyError{RetryAfter: time.Minute})
		assert.Equal(t, shift{endings: []taskqueue.Ending{completed}, took: 10 * time.Minute}, runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(0)}))
	})

	test("asks again for the claim whose reply was lost", func(t *testing.T) {
		d := deskWith(2).failing("claim reply", 1, outage)
		require.NoError(t, runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(0)}).err)
		assert.Equal(t, []string{"complete c1: done", "complete c2: done"}, d.told)
	})

	test("renews at a third of the lease, and outlasts a failed renewal", func(t *testing.T) {
		d := deskWith(1).failing("renew", 1, outage)
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(65 * time.Second)})
		assert.Equal(t, []taskqueue.Ending{completed}, s.endings)
		assert.Equal(t, 5, d.renewals)
	})

	for _, loss := range []error{taskqueue.ErrClaimLost, taskqueue.ErrNotFound} {
		test("cancels the job when a renewal says "+loss.Error(), func(t *testing.T) {
			d := deskWith(1).failing("renew", -1, loss)
			s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: func(ctx context.Context, claim taskqueue.Claim) (string, error) {
				_, err := taking(time.Minute)(ctx, claim)
				assert.ErrorIs(t, err, taskqueue.ErrClaimLost)
				return "", err
			}})
			assert.Equal(t, shift{endings: []taskqueue.Ending{taskqueue.Lost}, took: 10 * time.Second}, s)
			assert.Empty(t, d.told)
		})
	}

	test("releases what it holds when it is stopped", func(t *testing.T) {
		d := deskWith(3)
		s := runFor(t, time.Minute, taskqueue.Worker{Claimer: d, Do: taking(time.Hour), Parallel: 2})
		assert.ErrorIs(t, s.err, context.DeadlineExceeded)
		assert.Equal(t, []taskqueue.Ending{taskqueue.Interrupted, taskqueue.Interrupted}, s.endings)
		assert.ElementsMatch(t, []string{"release c1: (interrupted)", "release c2: (interrupted)"}, d.told)
	})

	test("releases a claim that was under way when it was stopped", func(t *testing.T) {
		d := deskWith(1)
		d.latency = 2 * time.Second
		var ran atomic.Bool
		runFor(t, time.Second, taskqueue.Worker{Claimer: d, Do: func(context.Context, taskqueue.Claim) (string, error) { ran.Store(true); return "", nil }})
		assert.False(t, ran.Load())
		assert.Equal(t, []string{"release c1: (interrupted)"}, d.told)
	})

	test("stops soon even if the board is down, and says what is still held", func(t *testing.T) {
		s := runFor(t, time.Minute, taskqueue.Worker{Claimer: deskWith(1).failing("release", -1, outage), Do: taking(time.Hour), Follow: true})
		assert.ErrorContains(t, s.err, "1 is still held")
		assert.Equal(t, time.Minute+10*time.Second, s.took)
	})

	test("asks whether it may claim before it tries again, and keeps the request", func(t *testing.T) {
		d, began := deskWith(2).failing("claim reply", 1, outage), time.Now()
		var started []time.Duration
		runFor(t, time.Hour, taskqueue.Worker{
			Claimer: d,
			MayClaim: func(context.Context) (bool, error) {
				return time.Since(began) == 0 || time.Since(began) >= time.Minute, nil
			},
			Do: func(context.Context, taskqueue.Claim) (string, error) {
				started = append(started, time.Since(began))
				return "done", nil
			},
		})
		assert.Equal(t, []time.Duration{time.Minute, time.Minute}, started)
		assert.Equal(t, []string{"complete c1: done", "complete c2: done"}, d.told)
	})

	test("claims no more once a result cannot be recorded", func(t *testing.T) {
		d := deskWith(2).failing("complete", -1, outage)
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: taking(0)})
		assert.ErrorIs(t, s.err, outage)
		assert.Equal(t, []taskqueue.Ending{taskqueue.Unrecorded}, s.endings)
		assert.Len(t, d.waiting, 1)
	})

	test("stops after five different tasks fail with no success between", func(t *testing.T) {
		d := deskWith(0)
		d.waiting = []string{"a", "b", "c", "d", "fine", "e", "e", "f", "g", "h", "i", "untouched"}
		s := runFor(t, time.Hour, taskqueue.Worker{Claimer: d, Do: func(_ context.Context, claim taskqueue.Claim) (string, error) {
			if claim.Task.ID == "fine" {
				return "", nil
			}
			return "", outage
		}})
		assert.ErrorIs(t, s.err, taskqueue.ErrFailing)
		assert.Equal(t, []string{"untouched"}, d.waiting)
	})

	test("refuses to run without its parts", func(t *testing.T) {
		assert.ErrorIs(t, taskqueue.Worker{Claimer: deskWith(1)}.Run(t.Context()), taskqueue.ErrInvalid)
	})
}
