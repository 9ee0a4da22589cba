package taskqueue

import (
	"context"
	"fmt"
	"math/rand/v2"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/internal/turn"
)

const (
	// turnTime is how long others wait for a writer that has died during its turn.
	turnTime = 30 * time.Second
	// turnPoll is the longest pause between two looks at a turn that is taken.
	turnPoll = 100 * time.Millisecond
)

// TakeTurn waits until nobody else is changing a task, for a change that reads a value and writes it back,
// such as an append on a tracker with no transactions. Call end once, when done. Turns are taken among the
// goroutines of this process and, unless ledger is nil, among all who share it. There, one lapses after 30 seconds.
func TakeTurn(ctx context.Context, ledger Ledger, taskID string) (end func(), err error) {
	key := recordKey("turn", taskID)
	endHere, err := turn.Take(ctx, key)
	if err != nil {
		return nil, fmt.Errorf("waiting for another change to task %s: %w", taskID, err)
	}
	if ledger == nil {
		return endHere, nil
	}
	held, err := awaitTurn(ctx, ledger, key)
	if err != nil {
		endHere()
		return nil, fmt.Errorf("waiting for another change to task %s: %w", taskID, err)
	}
	return func() {
		defer endHere()
		ctx, cancel := context.WithTimeout(context.WithoutCancel(ctx), cleanupTime)
		defer cancel()
		held.Value = nil
		_, _ = ledger.Swap(ctx, held) // if this fails, the turn lapses
	}, nil
}

// awaitTurn returns the record as it stored it. Its value is when the turn lapses, and empty between turns.
func awaitTurn(ctx context.Context, ledger Ledger, key string) (Record, error) {
	for {
		stored, err := ledger.Get(ctx, key)
		if err != nil {
			return Record{}, ledgerError(err)
		}
		now, err := ledger.Now(ctx)
		if err != nil {
			return Record{}, ledgerError(err)
		}
		var lapses time.Time
		next := Record{Key: key, Value: now.Add(turnTime).AppendFormat(nil, time.RFC3339Nano), Expires: now.Add(24 * time.Hour)}
		if len(stored) > 0 {
			next.Version = stored[0].Version
			lapses, _ = time.Parse(time.RFC3339Nano, string(stored[0].Value))
		}
		if !now.Before(lapses) {
			swapped, err := ledger.Swap(ctx, next)
			if err != nil {
				return Record{}, ledgerError(err)
			}
			if swapped {
				next.Version++
				return next, nil
			}
		}
		if err := sleep.For(ctx, rand.N(turnPoll)); err != nil {
			return Record{}, err
		}
	}
}
