package resolve

import (
	"context"
	"encoding/json"
	"errors"
	"sync"
	"sync/atomic"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/ration"
)

// store is what all the views of a Resolver share: the replies it has, and those on their way.
type store struct {
	cache Cache // may be nil
	ttl   time.Duration
	now   func() time.Time
	zone  atomic.Pointer[time.Location] // the last one loaded

	mu      sync.Mutex
	entries map[string]entry
	flights map[string]*flight
	serial  int64 // of the latest reply
}

type entry struct {
	value   any
	fetched time.Time
	serial  int64 // 0 if it came from the Cache
}

// flight is a request that others may wait for. It has no goroutine of its own: if its
// caller gives up, it ends with neither an entry nor an error, and one of them takes over.
type flight struct {
	done  chan struct{}
	entry entry
	err   error
}

// saved is an entry in the Cache.
type saved struct {
	Fetched int64           `json:"fetched"`
	Value   json.RawMessage `json:"value"`
}

// source is something to look up. What fetch returns is marshalled, then read as a T,
// so that a value is the same whether or not it has been through the Cache.
type source[T any] struct {
	key   string
	fetch func(context.Context) (any, error)
}

// raws lets responses be cached whole.
func raws[T interface{ JSON() json.RawMessage }](items []T, err error) (any, error) {
	texts := make([]json.RawMessage, len(items))
	for i, item := range items {
		texts[i] = item.JSON()
	}
	return texts, err
}

func (s *store) latest() int64 {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.serial
}

func (s *store) current(fetched time.Time) bool {
	age := s.now().Sub(fetched)
	return age >= 0 && age < s.ttl
}

func (s *store) clear() {
	s.mu.Lock()
	defer s.mu.Unlock()
	clear(s.entries)
	clear(s.flights)
	if s.cache != nil {
		s.cache.Clear()
	}
}

// get returns an entry whose serial is at least oldest. With alone set, it makes a request of its own.
func (src source[T]) get(ctx context.Context, s *store, oldest int64, alone bool) (entry, error) {
	for {
		s.mu.Lock()
		if !alone {
			if e, ok := src.kept(s, s.current); ok && e.serial >= oldest {
				s.mu.Unlock()
				return e, nil
			}
		}
		f := s.flights[src.key]
		if f == nil || alone {
			f = &flight{done: make(chan struct{})}
			s.flights[src.key] = f
			s.mu.Unlock()
			return src.fly(ctx, s, f)
		}
		s.mu.Unlock()
		select {
		case <-ctx.Done():
			return entry{}, ctx.Err()
		case <-f.done:
			if f.err != nil || f.entry.value != nil {
				return f.entry, f.err
			}
		}
	}
}

func (src source[T]) ofAnyAge(s *store) (entry, bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	return src.kept(s, func(time.Time) bool { return true })
}

// kept looks in memory, then in the Cache. The caller holds the lock.
func (src source[T]) kept(s *store, current func(fetched time.Time) bool) (entry, bool) {
	if e, ok := s.entries[src.key]; ok && current(e.fetched) {
		return e, true
	}
	if s.cache == nil {
		return entry{}, false
	}
	var (
		file  saved
		value T
	)
	data, ok := s.cache.Get(src.key)
	if !ok || json.Unmarshal(data, &file) != nil || !current(time.UnixMilli(file.Fetched)) ||
		len(file.Value) == 0 || clickup.Unmarshal(file.Value, &value) != nil {
		return entry{}, false
	}
	s.entries[src.key] = entry{value: value, fetched: time.UnixMilli(file.Fetched)}
	return s.entries[src.key], true
}

func (src source[T]) fly(ctx context.Context, s *store, f *flight) (entry, error) {
	var data []byte
	defer func() { s.land(src.key, f, data) }()
	reply, err := src.fetch(ctx)
	if err != nil {
		if ctx.Err() == nil && !errors.Is(err, ration.ErrSpent) { // otherwise the failure is this caller's alone
			f.err = err
		}
		return entry{}, err
	}
	var value T
	if data, f.err = json.Marshal(reply); f.err == nil {
		f.err = clickup.Unmarshal(data, &value)
	}
	if f.err == nil {
		s.mu.Lock()
		s.serial++
		f.entry = entry{value: value, fetched: s.now(), serial: s.serial}
		s.mu.Unlock()
	}
	return f.entry, f.err
}

// land keeps a flight's reply, unless a later request or a clearing has overtaken it.
func (s *store) land(key string, f *flight, value []byte) {
	s.mu.Lock()
	defer s.mu.Unlock()
	defer close(f.done)
	if s.flights[key] != f {
		return
	}
	delete(s.flights, key)
	if f.entry.value == nil {
		return
	}
	s.entries[key] = f.entry
	if s.cache != nil {
		data, _ := json.Marshal(saved{Fetched: f.entry.fetched.UnixMilli(), Value: value}) // value is marshalled JSON
		s.cache.Put(key, data)
	}
}
