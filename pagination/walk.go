package pagination

import (
	"context"
	"fmt"
	"hash/fnv"
	"math"
)

const (
	unbounded = math.MaxInt
	// mostEmptyPages in a row is a server that promises more for ever.
	mostEmptyPages = 100
)

// walk is one pass over a listing.
type walk[T any] struct {
	Pager[T]
	ctx    context.Context
	cancel context.CancelFunc

	mark      bookmark // where the next page starts
	pagesLeft int
	emptyRun  int
	visited   map[Position]bool
	prints    map[digest]bool // of each page seen
	previous  map[digest]bool // the keys of the last page only, so that memory stays flat
	served    []digest        // the keys of the last page, as the server ordered them
	kept      []int           // where in served each item that was handed on stood

	early map[int]*earlyPage[T] // by page number
	// toTheEnd says that the reader means to take every page, so none that exists is wasted.
	toTheEnd bool
}

// digest stands for a key, or for all the keys of a page.
type digest uint64

func digestOf(key string) digest {
	h := fnv.New64a()
	h.Write([]byte(key))
	return digest(h.Sum64())
}

func (p Pager[T]) newWalk(ctx context.Context, from bookmark, pages int) *walk[T] {
	ctx, cancel := context.WithCancel(ctx)
	return &walk[T]{
		Pager: p, ctx: ctx, cancel: cancel, mark: from, pagesLeft: pages,
		early:    map[int]*earlyPage[T]{},
		visited:  map[Position]bool{},
		prints:   map[digest]bool{from.LastPage: true},
		previous: map[digest]bool{from.LastItem: true},
	}
}

func (w *walk[T]) stop() {
	w.cancel()
	for _, wasted := range w.early {
		<-wasted.done
	}
	for _, wasted := range w.early {
		_, _ = wasted.result()
	}
}

// next fetches a page and takes out what was seen before.
func (w *walk[T]) next() (Page[T], error) {
	page, err := w.fetchNext()
	if err == nil && w.prepare != nil {
		err = w.prepare(w.ctx, page.Items)
	}
	if err != nil {
		return Page[T]{}, err
	}
	page.At = w.mark.At
	w.visited[page.At] = true
	w.pagesLeft--

	var pagePrint digest
	w.served = w.served[:0]
	for _, item := range page.Items {
		key := digestOf(w.key(item))
		w.served, pagePrint = append(w.served, key), pagePrint*31+key
	}
	if len(page.Items) > 0 {
		w.emptyRun = 0
		if w.prints[pagePrint] {
			return Page[T]{At: page.At}, nil
		}
	} else if w.emptyRun++; page.More && w.emptyRun >= mostEmptyPages {
		return Page[T]{}, fmt.Errorf("the server sent %d empty pages in a row and still promises more", w.emptyRun)
	}
	page.Items = w.unseen(page.Items)
	if page.More = page.More && !w.visited[page.Next]; !page.More {
		page.Next = Position{}
	}

	w.mark = bookmark{At: page.Next}
	if len(w.served) > 0 {
		last := len(w.served) - 1
		w.mark.LastPage, w.mark.LastItem, w.mark.Tail = pagePrint, w.served[last], tailOf(w.served[:last])
		w.prints[pagePrint] = true
		clear(w.previous)
		for _, key := range w.served {
			w.previous[key] = true
		}
	}
	return page, nil
}

func (w *walk[T]) unseen(items []T) []T {
	first := w.mark.firstUnseen(w.served)
	unseen := make([]T, 0, len(items)-first)
	w.kept = w.kept[:0]
	for i := first; i < len(items); i++ {
		if !w.previous[w.served[i]] && (w.keep == nil || w.keep(items[i])) {
			unseen, w.kept = append(unseen, items[i]), append(w.kept, i)
		}
	}
	return unseen
}
