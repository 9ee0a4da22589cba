package mirror

import (
	"context"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/sleep"
)

const (
	// atOnce is the most requests that a sync has under way.
	atOnce = 8
	// reservedPercent of each minute's requests is left to others who use the token.
	reservedPercent = 30
)

// errSpent ends a refresh that has more to read than someone should wait for.
var errSpent = errors.New("more has changed than one call may read")

// pacer decides when a request may go.
type pacer struct {
	client *clickup.Client
	// allowance, if set, is all the requests that may still go. They are for someone who is waiting, so they go at once.
	allowance *int
	onWait    func(time.Duration)

	mu       sync.Mutex
	underWay int
}

// paced makes one request when it may.
func paced[T any](ctx context.Context, p *pacer, request func() (T, error)) (none T, _ error) {
	for {
		wait, err := p.admit()
		if err != nil {
			return none, err
		}
		if wait == 0 {
			break
		}
		if wait > time.Second {
			p.onWait(wait)
		}
		if err := sleep.For(ctx, wait); err != nil {
			return none, err
		}
	}
	defer p.done()
	return request()
}

// admit counts a request as under way, or says how long to wait before asking again.
func (p *pacer) admit() (wait time.Duration, _ error) {
	const moment = 20 * time.Millisecond
	p.mu.Lock()
	defer p.mu.Unlock()
	budget := p.client.RateLimit()
	// The client may have counted those under way already, so this errs on the side of the reserve.
	spare := budget.Remaining - p.underWay - min((budget.Limit*reservedPercent+99)/100, budget.Limit-1)
	switch {
	case p.allowance != nil && *p.allowance == 0:
		return 0, errSpent
	case p.allowance != nil:
		*p.allowance--
	case budget.Limit == 0 || spare > 0:
	case p.underWay > 0:
		return moment, nil
	default:
		return max(time.Until(budget.Reset), moment), nil
	}
	p.underWay++
	return 0, nil
}

func (p *pacer) done() {
	p.mu.Lock()
	defer p.mu.Unlock()
	p.underWay--
}

// itemFault reports whether a failure may be that of one item, such as a Doc that ClickUp cannot serve.
func itemFault(err error) bool {
	return errors.Is(err, clickup.ErrServer) || errors.Is(err, clickup.ErrTooLarge) || errors.Is(err, clickup.ErrInvalid)
}

// inParallel does something for each item, a few at a time, and returns the first failure.
// One bad item does not hold up the rest, but after several, or any other failure, it begins no more.
func inParallel[T any](items []T, do func(T) error) error {
	var (
		group  errgroup.Group
		faults atomic.Int64
	)
	group.SetLimit(atOnce)
	for _, item := range items {
		group.Go(func() error {
			if faults.Load() >= atOnce {
				return nil
			}
			err := do(item)
			if itemFault(err) {
				faults.Add(1)
			} else if err != nil {
				faults.Store(atOnce)
			}
			return err
		})
	}
	return group.Wait()
}
