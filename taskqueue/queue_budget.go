package taskqueue

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// burstTime is how far ahead of the steady pace requests may run: a fifth of a minute's limit.
const burstTime = 15 * time.Second

// budget is one person's rate limit, shared by every process that acts as them.
//
// Calls book their requests in turn, at four fifths of the limit plus a burst,
// so no minute exceeds it. Spending it all at once would be as fast, but would
// then stall everyone for longer than a call may last.
type budget struct {
	PerMinute   int       `json:"per_minute"`
	BookedUntil time.Time `json:"booked"` // when the steady pace will have covered all that is booked
}

func (budget) groupAndExpiry(now time.Time) (string, time.Time) { return "", now.Add(24 * time.Hour) }

// timePerRequest is the time that one request takes at the steady pace.
func (b budget) timePerRequest() time.Duration {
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

func (q *Queue) timePerRequest(ctx context.Context) (time.Duration, error) {
	if rate := q.rate(); rate.PerMinute > 0 {
		return budget{PerMinute: rate.PerMinute}.timePerRequest(), nil
	}
	b, err := loadRecord[budget](ctx, q.ledger, q.budgetKey())
	return b.timePerRequest(), err
}

// bookRequests waits until the call may make n requests. If the wait is too long it books nothing.
func (c *call) bookRequests(ctx context.Context, n int) error {
	c.booked = max(c.booked, 0)
	missing := n - c.booked
	if missing <= 0 {
		return nil
	}
	if err := reserveRation(ctx); err != nil {
		return err
	}
	var wait time.Duration
	var inTime bool
	_, err := updateRecord(ctx, c.ledger, c.budgetKey(), func(b *budget, now time.Time) error {
		rate := c.rate()
		if rate.PerMinute > 0 {
			b.PerMinute = rate.PerMinute
		}
		if b.PerMinute == 0 {
			wait, inTime = 0, true
			return nil
		}
		cost := time.Duration(missing) * b.timePerRequest()
		ahead := max(burstTime-cost, 0)
		owed := max(b.BookedUntil.Sub(now), 0)
		if reset := min(time.Until(rate.Reset), time.Minute); rate.Remaining < missing && reset > 0 {
			owed = max(owed, reset+ahead) // something outside the ledger has used the limit up
		}
		wait = owed - ahead
		inTime = canWait(ctx, wait)
		if inTime {
			owed += cost
		}
		b.BookedUntil = now.Add(owed)
		return nil
	})
	if err != nil {
		return err
	}
	const cause = "the rate limit is used up"
	if !inTime {
		return &BusyError{Cause: cause, RetryAfter: wait}
	}
	if err := waitOrBusy(ctx, wait, cause); err != nil {
		return err
	}
	c.booked = n
	return nil
}

// spendRequest uses up one booked request, and first books it if there is none.
func (c *call) spendRequest(ctx context.Context) error {
	err := c.bookRequests(ctx, 1)
	c.booked--
	return err
}

// reserveRation comes before the ledger is changed for a request, so that a request which
// the context's ration forbids takes nothing from the other processes.
func reserveRation(ctx context.Context) error {
	if err := ration.Reserve(ctx); err != nil {
		return &BusyError{Cause: err.Error(), RetryAfter: DefaultListingAge}
	}
	return nil
}
