package taskqueue

import (
	"context"
	"time"
)

// burstTime is how far ahead of the steady pace requests may run: a fifth of a minute's limit.
const burstTime = 15 * time.Second

// budget is one person's rate limit, shared by every process that acts as them.
//
// Calls book their requests in turn, at four fifths of the limit plus a burst,
// so no minute exceeds it. Spending it all at once would be as fast, but would
// then stall everyone for longer than a call may last.
type budget struct {
	PerMinute int       `json:"per_minute"`
	Booked    time.Time `json:"booked"` // when the requests booked so far are paid off
}

func (budget) filing(now time.Time) (string, time.Time) { return "", now.Add(24 * time.Hour) }

// slot is the time that one request takes at the steady pace.
func (b budget) slot() time.Duration {
	if b.PerMinute <= 0 {
		return 0
	}
	return (time.Minute + burstTime) / time.Duration(b.PerMinute)
}

func (q *Queue) budgetKey() string { return recordKey("budget", q.me.ID) }

func (q *Queue) rate() Rate {
	if reporter, ok := q.tracker.(RateReporter); ok {
		return reporter.Rate()
	}
	return Rate{}
}

func (q *Queue) slot(ctx context.Context) (time.Duration, error) {
	if rate := q.rate(); rate.PerMinute > 0 {
		return budget{PerMinute: rate.PerMinute}.slot(), nil
	}
	b, err := loadRecord[budget](ctx, q.ledger, q.budgetKey())
	return b.slot(), err
}

// afford waits until the call may make n requests. If the wait is too long it books nothing.
func (c *call) afford(ctx context.Context, n int) error {
	c.credit = max(c.credit, 0)
	missing := n - c.credit
	if missing <= 0 {
		return nil
	}
	var wait time.Duration
	var inTime bool
	_, err := reviseRecord(ctx, c.ledger, c.budgetKey(), func(b *budget, now time.Time) error {
		rate := c.rate()
		if rate.PerMinute > 0 {
			b.PerMinute = rate.PerMinute
		}
		if b.PerMinute == 0 {
			wait, inTime = 0, true
			return nil
		}
		cost := time.Duration(missing) * b.slot()
		ahead := max(burstTime-cost, 0)
		owed := max(b.Booked.Sub(now), 0)
		if reset := min(time.Until(rate.Reset), time.Minute); rate.Remaining < missing && reset > 0 {
			owed = max(owed, reset+ahead) // something outside the ledger has used the limit up
		}
		wait = owed - ahead
		if inTime = canWait(ctx, wait); inTime {
			owed += cost
		}
		b.Booked = now.Add(owed)
		return nil
	})
	if err != nil {
		return err
	}
	const cause = "the rate limit is used up"
	if !inTime {
		return &BusyError{Cause: cause, RetryAfter: wait}
	}
	if err := await(ctx, wait, cause); err != nil {
		return err
	}
	c.credit = n
	return nil
}

// pay accounts for one request.
func (c *call) pay(ctx context.Context) error {
	err := c.afford(ctx, 1)
	c.credit--
	return err
}
