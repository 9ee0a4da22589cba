package mcp

import (
	"context"
	"sync"
	"time"
)

// gate bounds each HTTP caller's requests. It remembers a caller only while they have some.
type gate struct {
	slots   int
	maxWait time.Duration

	mu    sync.Mutex
	lanes map[string]*lane
}

type lane struct {
	running  chan struct{}
	requests int // running or waiting
}

// enter waits for a slot, unless too many already do. If it gets one, leave gives it back.
func (g *gate) enter(ctx context.Context, caller string) (leave func(), ok bool) {
	l, requests := g.count(caller, +1)
	if requests <= g.slots*(1+waitingPerSlot) {
		timeout := time.NewTimer(g.maxWait)
		defer timeout.Stop()
		select {
		case l.running <- struct{}{}:
			return func() {
				<-l.running
				g.count(caller, -1)
			}, true
		case <-timeout.C:
		case <-ctx.Done():
		}
	}
	g.count(caller, -1)
	return nil, false
}

func (g *gate) count(caller string, change int) (*lane, int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.lanes[caller]
	if l == nil {
		l = &lane{running: make(chan struct{}, g.slots)}
		g.lanes[caller] = l
	}
	if l.requests += change; l.requests == 0 {
		delete(g.lanes, caller)
	}
	return l, l.requests
}
