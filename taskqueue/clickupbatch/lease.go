package clickupbatch

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	// leaseTime is how long a repeat waits for a call whose process has died.
	leaseTime = 8 * time.Second
	// leaseRenewal is how often a running call says that it lives.
	leaseRenewal = 2 * time.Second
	// leasePatience is how long a repeat waits for a call that is still running.
	leasePatience = 20 * time.Second
	leasePoll     = 100 * time.Millisecond
)

// begin loads the journal. A call that writes first waits until no other is running the same batch: a host that
// gives up on a call may repeat it while it still runs. The context ends if the lease is lost. Call end when done.
func (j *journal) begin(ctx context.Context, dryRun bool) (_ context.Context, end func(), err error) {
	if dryRun || j.scope == "" {
		return ctx, func() {}, j.load(ctx)
	}
	lease, err := j.awaitLease(ctx)
	if err != nil {
		return nil, nil, err
	}
	ctx, cancel := context.WithCancelCause(ctx)
	released := make(chan struct{})
	go func() {
		defer close(released)
		for sleep.For(ctx, leaseRenewal) == nil {
			if err := j.hold(ctx, &lease, leaseTime); err != nil {
				cancel(err)
			}
		}
		_ = j.hold(ctx, &lease, 0) // if this fails, the lease lapses
	}()
	end = func() {
		cancel(nil)
		<-released
	}
	if err := j.load(ctx); err != nil {
		end()
		return nil, nil, err
	}
	return ctx, end, nil
}

func (j *journal) awaitLease(ctx context.Context) (taskqueue.Record, error) {
	busy := &taskqueue.BusyError{Cause: "an earlier call is still running this batch", RetryAfter: leaseTime}
	for giveUp := time.Now().Add(leasePatience); ; {
		lease := taskqueue.Record{Key: "lease/" + j.scope}
		stored, err := j.ledger.Get(ctx, lease.Key)
		if err != nil {
			return lease, err
		}
		if len(stored) > 0 {
			lease = stored[0]
		}
		if lapses, _ := time.Parse(time.RFC3339Nano, string(lease.Value)); !j.now().Before(lapses) {
			if err = j.hold(ctx, &lease, leaseTime); err == nil {
				return lease, nil
			}
		}
		if time.Now().After(giveUp) || sleep.For(ctx, leasePoll) != nil {
			if err != nil {
				return lease, err
			}
			return lease, busy
		}
	}
}

// hold makes a lease last for a while longer, or with zero ends it.
func (j *journal) hold(ctx context.Context, lease *taskqueue.Record, longer time.Duration) error {
	lease.Value, lease.Expires = nil, j.now().Add(24*time.Hour)
	if longer > 0 {
		lease.Value = j.now().Add(longer).AppendFormat(nil, time.RFC3339Nano)
	}
	err := j.swap(ctx, *lease)
	if err == nil {
		lease.Version++
	}
	return err
}
