package clickuptest

import "time"

// history chains the earlier versions of a task or comment, for as long as a lagging read may
// want them. Versions share their slices and maps, so those are replaced and never changed.
type history[T any] struct {
	written millis // zero once every read shows this version
	prev    *T
}

func (h *history[T]) versions() *history[T] { return h } //nolint:unused // called through the versioned constraint

type versioned[T any] interface {
	*T
	versions() *history[T]
}

// asOf returns the version last written by cutoff, or nil if there was none yet.
func asOf[T any, P versioned[T]](v P, cutoff millis) P {
	for v != nil && v.versions().written > cutoff {
		v = v.versions().prev
	}
	return v
}

// stamp is the written time of a version made now.
func (c *call) stamp(lag time.Duration) millis {
	if lag == 0 {
		return 0
	}
	return c.now
}

// revise applies change to a copy of v, so that a refusal changes nothing, and then makes the
// copy current.
func revise[T any, P versioned[T]](c *call, v P, lag time.Duration, change func(P)) {
	old, draft := *v, *v
	change(&draft)
	*v = draft
	*v.versions() = history[T]{written: c.stamp(lag), prev: &old}
	if oldest := asOf(v, c.now-millis(lag.Milliseconds())); oldest != nil {
		oldest.versions().prev = nil
	}
}
