package clickup

import (
	"context"
	"net/http"
	"strconv"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
)

// RateLimit is a token's budget of requests, as ClickUp last reported it.
type RateLimit struct {
	Limit     int // requests a minute; zero until ClickUp has said
	Remaining int
	Reset     time.Time
}

// RateLimit returns what is known of the budget, less the requests sent since.
func (c *Client) RateLimit() RateLimit { return c.conn.budget.current() }

type waitKey struct{}

// OnWait returns a context in which notify is told whenever a call starts to wait for the rate limit.
func OnWait(ctx context.Context, notify func(wait time.Duration)) context.Context {
	return context.WithValue(ctx, waitKey{}, notify)
}

// budget paces the requests of one token.
type budget struct {
	mu     sync.Mutex
	state  RateLimit
	window int64 // the reset as ClickUp wrote it, which tells a late reply from a new minute
}

func (b *budget) current() RateLimit {
	b.mu.Lock()
	defer b.mu.Unlock()
	state := b.state
	if !time.Now().Before(state.Reset) {
		state.Remaining = state.Limit
	}
	return state
}

// ample reports whether requests can be spared for pages that may not exist.
func (b *budget) ample() bool {
	const reserve = 25
	state := b.current()
	return state.Remaining >= reserve || state.Reset.IsZero()
}

// take spends one request, first waiting for the next minute if this one is used up.
func (b *budget) take(ctx context.Context, patience time.Duration) (waited time.Duration, err error) {
	for ctx.Err() == nil {
		wait := b.spend()
		if wait <= 0 {
			return waited, nil
		}
		if deadline, ok := ctx.Deadline(); waited+wait > patience || ok && time.Until(deadline) < wait {
			return waited, &Error{Status: http.StatusTooManyRequests, Message: "Rate limit reached", RetryAfter: wait}
		}
		if notify, ok := ctx.Value(waitKey{}).(func(time.Duration)); ok {
			notify(wait)
		}
		waited += wait
		if err := sleep.For(ctx, wait); err != nil {
			return waited, err
		}
	}
	return waited, ctx.Err()
}

func (b *budget) spend() (wait time.Duration) {
	b.mu.Lock()
	defer b.mu.Unlock()
	if b.state.Remaining > 0 {
		b.state.Remaining--
		return 0
	}
	return time.Until(b.state.Reset)
}

// observe believes the headers over any figure of our own, since other processes share the token.
func (b *budget) observe(status int, header http.Header) {
	number := func(name string) (int64, bool) {
		n, err := strconv.ParseInt(header.Get(name), 10, 64)
		return n, err == nil
	}
	now := time.Now()
	b.mu.Lock()
	defer b.mu.Unlock()

	if limit, ok := number("X-RateLimit-Limit"); ok {
		b.state.Limit = int(limit)
	}
	remaining, counted := number("X-RateLimit-Remaining")
	switch reset, ok := number("X-RateLimit-Reset"); {
	case ok && reset > b.window && (counted || status == http.StatusTooManyRequests):
		b.window, b.state.Remaining, b.state.Reset = reset, int(remaining), time.Unix(reset, 0)
		if sent, err := http.ParseTime(header.Get("Date")); err == nil { // our clock may be wrong
			b.state.Reset = now.Add(time.Unix(reset, 0).Sub(sent))
		}
	case counted && reset == b.window:
		b.state.Remaining = min(b.state.Remaining, int(remaining))
	}
	if status == http.StatusTooManyRequests {
		b.state.Remaining = 0
		seconds, _ := number("Retry-After")
		if soonest := now.Add(time.Duration(max(seconds, 1)) * time.Second); b.state.Reset.Before(soonest) {
			b.state.Reset = soonest
		}
	}
}
