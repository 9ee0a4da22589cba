// Package turn lets the goroutines of a process take turns at something that they know by a key.
package turn

import (
	"context"
	"sync"
)

// taken holds a channel for each key that is in use, which closes when its turn ends. It is
// global because callers with different clients and tokens may still be changing one task.
var taken sync.Map

// Take waits until nobody else has the key, or ctx ends. Call end once, when done.
func Take(ctx context.Context, key string) (end func(), err error) {
	mine := make(chan struct{})
	for {
		theirs, busy := taken.LoadOrStore(key, mine)
		if !busy {
			return func() {
				taken.Delete(key)
				close(mine)
			}, nil
		}
		select {
		case <-theirs.(chan struct{}):
		case <-ctx.Done():
			return nil, ctx.Err()
		}
	}
}
