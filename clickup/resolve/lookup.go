package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync/atomic"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Why a name was refused, for [errors.Is]. The error's text lists what would work.
// An unknown name is also [clickup.ErrNotFound], as an unknown id is. A part of a name that
// had to be whole is not, since the thing that was meant may well exist.
var (
	ErrNoMatch   = errors.New("nothing has that name")
	ErrAmbiguous = errors.New("several things have that name")
)

type nameError struct{ cause *match.Error }

func (e nameError) Error() string { return e.cause.Error() }

func (e nameError) Unwrap() []error {
	switch {
	case e.cause.Ambiguous:
		return []error{ErrAmbiguous, e.cause}
	case e.cause.Unknown():
		return []error{ErrNoMatch, clickup.ErrNotFound, e.cause}
	}
	return []error{ErrNoMatch, e.cause}
}

// choose finds text in set, by a part of a name too unless whole is set.
func choose[T any](ctx context.Context, set match.Set[T], text string, whole bool) (T, error) {
	if whole {
		return withKinds(set.Exact(text))
	}
	return withKinds(set.Choose(ctx, text))
}

// withKinds gives the matcher's error the kinds of this package.
func withKinds[T any](item T, err error) (T, error) {
	if cause, ok := errors.AsType[*match.Error](err); ok {
		err = nameError{cause}
	}
	return item, err
}

func missed(err error) bool { return errors.Is(err, ErrNoMatch) || errors.Is(err, ErrAmbiguous) }

// denied reports whether the token may not make a look-up. ClickUp often says so as "not found".
func denied(err error) bool {
	return errors.Is(err, clickup.ErrForbidden) || errors.Is(err, clickup.ErrNotFound) && !missed(err)
}

// lookup is one attempt at a name, which may read several sources.
type lookup struct {
	*Resolver
	begun  int64 // the store's serial at the start
	oldest int64 // the oldest serial that will do
	stale  atomic.Bool
}

func (r *Resolver) begin() *lookup { return &lookup{Resolver: r, begun: r.store.latest()} }

// search runs find, and once more on fresh replies if it missed on remembered ones.
func search[T any](r *Resolver, find func(*lookup) (T, error)) (T, error) {
	l := r.begin()
	found, err := find(l)
	if missed(err) && l.stale.Load() {
		l.oldest = l.begun + 1
		return find(l)
	}
	return found, err
}

// load returns a value that is shared, and so must not be changed.
func (src source[T]) load(ctx context.Context, l *lookup) (T, error) {
	if l.offline {
		if e, ok := src.ofAnyAge(l.store); ok {
			return e.value.(T), nil
		}
		return *new(T), fmt.Errorf("%w: it cannot be reached, so a name that was never looked up cannot be now: give an id, or leave that filter out", clickup.ErrServer)
	}
	e, err := src.get(ctx, l.store, l.oldest, l.strict)
	if err != nil {
		return *new(T), err
	}
	if e.serial <= l.begun {
		l.stale.Store(true)
	}
	return e.value.(T), nil
}

// collect loads sources a few at a time, and returns their values in order.
// It passes over those that are denied, and reports whether there were none.
func collect[T any](ctx context.Context, l *lookup, sources []source[T]) (values []T, complete bool, err error) {
	const atOnce = 6
	loaded := make([]*T, len(sources))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for i, src := range sources {
		group.Go(func() error {
			value, err := src.load(ctx, l)
			if denied(err) {
				return nil
			}
			loaded[i] = &value
			return err
		})
	}
	if err := group.Wait(); err != nil {
		return nil, false, err
	}
	for _, value := range loaded {
		if value != nil {
			values = append(values, *value)
		}
	}
	return values, len(values) == len(sources), nil
}

// gather is collect for listings, which it joins.
func gather[T any](ctx context.Context, l *lookup, sources []source[[]T]) (items []T, complete bool, err error) {
	listings, complete, err := collect(ctx, l, sources)
	return slices.Concat(listings...), complete, err
}

// distinct keeps the first item of each key, reusing the slice.
func distinct[T any](items []T, key func(T) string) []T {
	seen := make(map[string]bool, len(items))
	return slices.DeleteFunc(items, func(item T) bool {
		again := seen[key(item)]
		seen[key(item)] = true
		return again
	})
}
