package clickup

import (
	"cmp"
	"context"
	"sync"
)

// DefaultMaxSeenEvents is how many events a [SeenEvents] remembers.
const DefaultMaxSeenEvents = 10_000

// SeenEvents remembers the latest events that a [WebhookHandler] has handled, by [Event.Key].
// It lives in the memory of one process. Its zero value is ready to use.
type SeenEvents struct {
	// Max is DefaultMaxSeenEvents if zero.
	Max int

	mu       sync.Mutex
	handled  map[string]bool
	order    []string                 // of handled, oldest first
	handling map[string]chan struct{} // closed when the handler returns
}

// once handles an event unless that has succeeded before. A repeat that comes while the first
// is being handled waits for it, because the first may yet fail and the event must not be lost.
func (s *SeenEvents) once(ctx context.Context, event Event, handle func(context.Context, Event) error) error {
	key := event.Key()
	if key == "" {
		return handle(ctx, event)
	}
	for {
		handled, busy := s.begin(key)
		if handled {
			return nil
		}
		if busy == nil {
			break
		}
		select {
		case <-busy:
		case <-ctx.Done():
			return ctx.Err()
		}
	}
	succeeded := false // stays so if handle panics
	defer func() { s.end(key, succeeded) }()
	err := handle(ctx, event)
	succeeded = err == nil
	return err
}

// begin gives the caller the event to handle, unless it was handled or another is busy with it.
func (s *SeenEvents) begin(key string) (handled bool, busy <-chan struct{}) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.handled[key] || s.handling[key] != nil {
		return s.handled[key], s.handling[key]
	}
	if s.handling == nil {
		s.handled, s.handling = map[string]bool{}, map[string]chan struct{}{}
	}
	s.handling[key] = make(chan struct{})
	return false, nil
}

func (s *SeenEvents) end(key string, succeeded bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	close(s.handling[key])
	delete(s.handling, key)
	if !succeeded {
		return
	}
	s.handled[key], s.order = true, append(s.order, key)
	if len(s.order) > cmp.Or(s.Max, DefaultMaxSeenEvents) {
		delete(s.handled, s.order[0])
		s.order = s.order[1:]
	}
}
