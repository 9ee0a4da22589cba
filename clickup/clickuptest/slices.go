package clickuptest

import "slices"

// None of these changes its argument, which past versions of a task may share,
// and none returns a nil slice, which would be sent as null.

func where[T any](items []T, keep func(T) bool) []T {
	out := []T{}
	for _, item := range items {
		if keep(item) {
			out = append(out, item)
		}
	}
	return out
}

func count[T any](items []T, match func(T) bool) int {
	n := 0
	for _, item := range items {
		if match(item) {
			n++
		}
	}
	return n
}

func find[T any](items []*T, match func(*T) bool) *T {
	if i := slices.IndexFunc(items, match); i >= 0 {
		return items[i]
	}
	return nil
}

// with adds to a set.
func with[T comparable](set []T, add ...T) []T {
	set = slices.Clip(orEmpty(set))
	for _, item := range add {
		if !slices.Contains(set, item) {
			set = append(set, item)
		}
	}
	return set
}

func without[T comparable](set []T, remove ...T) []T {
	return where(set, func(item T) bool { return !slices.Contains(remove, item) })
}

func orEmpty[T any](items []T) []T {
	if items == nil {
		return []T{}
	}
	return items
}

func reversed[T any](items []T) []T {
	out := slices.Clone(orEmpty(items))
	slices.Reverse(out)
	return out
}

// window returns up to size items from start.
func window[T any](items []T, start, size int) []T {
	start = min(start, len(items))
	return orEmpty(items[start:min(start+size, len(items))])
}
