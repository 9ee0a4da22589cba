// Package pagination reads paged APIs lazily, whichever way they page.
//
// Describe an endpoint with [ByPage], [ByCursor], [ByStartID] or [ByBody], then read it
// an item at a time with [Pager.All], a page at a time with [Pager.Pages], or within
// bounds, and resumably, with [Pager.Collect]. Nothing is fetched until then.
//
// Each constructor takes a key that identifies an item. It is how a walk, which is one pass
// over a listing, drops items that slid from one page to the next, and ends when a server repeats itself.
package pagination

import (
	"context"
	"iter"
)

// Style is the way in which an API pages.
type Style string

// The four styles.
const (
	PageStyle    Style = "page"
	CursorStyle  Style = "cursor"
	StartIDStyle Style = "start_id"
	BodyStyle    Style = "body"
)

// Position names a page. Each style uses its own fields, and the zero value is the first page.
type Position struct {
	Page      int    // PageStyle, from 0
	Cursor    string // CursorStyle
	Timestamp int64  // StartIDStyle and BodyStyle
	ID        string // StartIDStyle
}

// Page is one reply of the server.
type Page[T any] struct {
	Items []T
	At    Position
	Next  Position // set only if More
	More  bool
}

// Pager is a listing that has not been read yet. It is a value: it can be
// walked any number of times, at once too, and its methods return changed copies.
type Pager[T any] struct {
	style   Style
	key     func(T) string
	fetch   func(context.Context, Position) (Page[T], error)
	start   Position
	keep    func(T) bool
	prepare func(context.Context, []T) error
	ample   func() bool
}

// ByPage describes an API with numbered pages, from 0.
func ByPage[T any](key func(T) string, fetch func(ctx context.Context, page int) (items []T, last bool, err error)) Pager[T] {
	return Pager[T]{style: PageStyle, key: key, fetch: func(ctx context.Context, at Position) (Page[T], error) {
		items, last, err := fetch(ctx, at.Page)
		return Page[T]{Items: items, Next: Position{Page: at.Page + 1}, More: !last}, err
	}}
}

// ByCursor describes an API whose reply names the next page. An empty cursor starts and ends it.
func ByCursor[T any](key func(T) string, fetch func(ctx context.Context, cursor string) (items []T, next string, err error)) Pager[T] {
	return Pager[T]{style: CursorStyle, key: key, fetch: func(ctx context.Context, at Position) (Page[T], error) {
		items, next, err := fetch(ctx, at.Cursor)
		return Page[T]{Items: items, Next: Position{Cursor: next}, More: next != ""}, err
	}}
}

// ByStartID describes an API that continues from the timestamp and key of the
// last item seen. A page with fewer than size items ends it.
func ByStartID[T any](key func(T) string, timestamp func(T) int64, size int, fetch func(ctx context.Context, start int64, id string) ([]T, error)) Pager[T] {
	return Pager[T]{style: StartIDStyle, key: key, fetch: func(ctx context.Context, at Position) (Page[T], error) {
		items, err := fetch(ctx, at.Timestamp, at.ID)
		if err != nil || len(items) < max(size, 1) {
			return Page[T]{Items: items}, err
		}
		last := items[len(items)-1]
		return Page[T]{Items: items, Next: Position{Timestamp: timestamp(last), ID: key(last)}, More: true}, nil
	}}
}

// ByBody describes an API that takes the timestamp of the last item seen in
// its request body. An empty page, or a last item with no timestamp, ends it.
func ByBody[T any](key func(T) string, timestamp func(T) int64, fetch func(ctx context.Context, timestamp int64) ([]T, error)) Pager[T] {
	return Pager[T]{style: BodyStyle, key: key, fetch: func(ctx context.Context, at Position) (Page[T], error) {
		items, err := fetch(ctx, at.Timestamp)
		if err != nil || len(items) == 0 {
			return Page[T]{}, err
		}
		next := timestamp(items[len(items)-1])
		return Page[T]{Items: items, Next: Position{Timestamp: next}, More: next != 0}, nil
	}}
}

// Style says how the listing pages.
func (p Pager[T]) Style() Style { return p.style }

// From starts the walk at a position.
func (p Pager[T]) From(start Position) Pager[T] {
	p.start = start
	return p
}

// Filter leaves out the items that keep refuses. Limits count the items that remain.
func (p Pager[T]) Filter(keep func(T) bool) Pager[T] {
	earlier := p.keep
	p.keep = func(item T) bool { return (earlier == nil || earlier(item)) && keep(item) }
	return p
}

// Prepare has each page's items pass through prepare before any filter sees them, so that it can
// look up what a filter will need. If it fails, so does that page. It must not change the items.
func (p Pager[T]) Prepare(prepare func(ctx context.Context, items []T) error) Pager[T] {
	earlier := p.prepare
	p.prepare = func(ctx context.Context, items []T) error {
		if earlier != nil {
			if err := earlier(ctx, items); err != nil {
				return err
			}
		}
		return prepare(ctx, items)
	}
	return p
}

// FetchAhead lets a walk of numbered pages ask for pages early, of which at most three
// do not exist, whenever ample reports that requests can be spared. The order is kept, and a
// listing of one page still costs one request. Other styles cannot look ahead.
func (p Pager[T]) FetchAhead(ample func() bool) Pager[T] {
	p.ample = ample
	return p
}

// Page fetches the first page, or the one chosen with [Pager.From].
func (p Pager[T]) Page(ctx context.Context) (Page[T], error) {
	w := p.newWalk(ctx, bookmark{At: p.start}, 1)
	defer w.stop()
	return w.next()
}

// Pages yields each page in turn. An error is the last thing that it yields.
func (p Pager[T]) Pages(ctx context.Context) iter.Seq2[Page[T], error] {
	return func(yield func(Page[T], error) bool) {
		w := p.newWalk(ctx, bookmark{At: p.start}, unbounded)
		defer w.stop()
		for {
			page, err := w.next()
			if !yield(page, err) || !page.More {
				return
			}
		}
	}
}

// All yields every item, however many pages that takes, in constant memory.
// An error is the last thing that it yields.
func (p Pager[T]) All(ctx context.Context) iter.Seq2[T, error] {
	return func(yield func(T, error) bool) {
		for page, err := range p.Pages(ctx) {
			if err != nil {
				yield(*new(T), err)
			}
			for _, item := range page.Items {
				if !yield(item, nil) {
					return
				}
			}
		}
	}
}
