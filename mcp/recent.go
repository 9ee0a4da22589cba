package mcp

import (
	"container/list"
	"sync"
)

// recent keeps the values that were used last.
type recent[K comparable, V any] struct {
	limit int

	mu    sync.Mutex
	byKey map[K]*list.Element
	order list.List // of recentEntry, the latest first
}

type recentEntry[K, V any] struct {
	key   K
	value V
}

func newRecent[K comparable, V any](limit int) *recent[K, V] {
	return &recent[K, V]{limit: limit, byKey: map[K]*list.Element{}}
}

// get returns the value for key. It calls create, under the lock, if there is none.
func (r *recent[K, V]) get(key K, create func() (V, error)) (V, error) {
	r.mu.Lock()
	defer r.mu.Unlock()
	if element, ok := r.byKey[key]; ok {
		r.order.MoveToFront(element)
		return element.Value.(recentEntry[K, V]).value, nil
	}
	value, err := create()
	if err != nil {
		return value, err
	}
	r.byKey[key] = r.order.PushFront(recentEntry[K, V]{key, value})
	if r.order.Len() > r.limit {
		delete(r.byKey, r.order.Remove(r.order.Back()).(recentEntry[K, V]).key)
	}
	return value, nil
}
