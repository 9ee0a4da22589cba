package mcp

import (
	"context"
	"sync"
	"time"

	"golang.org/x/sync/semaphore"
)

// gate bounds what each HTTP caller has under way, in calls or in bytes. It remembers a caller only while they have some.
type gate struct {
	capacity    int64
	maxRequests int // running or waiting
	maxWait     time.Duration

	mu    sync.Mutex
	lanes map[string]*lane
}

type lane struct {
	room     *semaphore.Weighted
	requests int
}

// enter waits for room, unless too many already do. If it gets some, leave gives it back.
func (g *gate) enter(ctx context.Context, caller string, size int64) (leave func(), ok bool) {
	l, requests := g.count(caller, +1)
	ctx, cancel := context.WithTimeout(ctx, g.maxWait)
	defer cancel()
	if requests > g.maxRequests || l.room.Acquire(ctx, size) != nil {
		g.count(caller, -1)
		return nil, false
	}
	return func() {
		l.room.Release(size)
		g.count(caller, -1)
	}, true
}

func (g *gate) count(caller string, change int) (*lane, int) {
	g.mu.Lock()
	defer g.mu.Unlock()
	l := g.lanes[caller]
	if l == nil {
		l = &lane{room: semaphore.NewWeighted(g.capacity)}
		g.lanes[caller] = l
	}
	if l.requests += change; l.requests == 0 {
		delete(g.lanes, caller)
	}
	return l, l.requests
}
