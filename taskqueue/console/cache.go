package console

import (
	"maps"
	"sync"
	"time"
)

// cache holds a value for each key, and drops those that have gone unused for a while. Its zero value works.
type cache[V any] struct {
	mu      sync.Mutex
	entries map[string]*cacheEntry[V]
	swept   time.Time
}

type cacheEntry[V any] struct {
	value V
	used  time.Time
}

// keepUnused is longer than a minute, since a meter must remember the last minute's requests.
const keepUnused = 2 * time.Minute

// get returns the key's value, and makes one if there is none.
func (c *cache[V]) get(key string, create func() V) V {
	c.mu.Lock()
	defer c.mu.Unlock()
	now := time.Now()
	if now.Sub(c.swept) > keepUnused {
		maps.DeleteFunc(c.entries, func(_ string, e *cacheEntry[V]) bool { return now.Sub(e.used) > keepUnused })
		c.swept = now
	}
	if c.entries == nil {
		c.entries = map[string]*cacheEntry[V]{}
	}
	if c.entries[key] == nil {
		c.entries[key] = &cacheEntry[V]{value: create()}
	}
	c.entries[key].used = now
	return c.entries[key].value
}

// empty makes a cache's value for a type whose zero value works.
func empty[T any]() *T { return new(T) }
