package pagination

const (
	// mostWasted bounds the requests for pages that are not yet known to exist.
	mostWasted = 3
	// scoutDistance is how far beyond the second page a scout goes. If the page there exists, so do all
	// before it, and they can be fetched at once with no risk. Eleven pages then take three rounds.
	scoutDistance = 5
)

// earlyPage is a request that was sent before its page was wanted.
type earlyPage[T any] struct {
	done  chan struct{}
	scout bool
	page  Page[T]
	err   error
	panic any
}

// result raises a panic on the goroutine that asked for the page, where it can be recovered.
func (e *earlyPage[T]) result() (Page[T], error) {
	<-e.done
	if e.panic != nil {
		panic(e.panic)
	}
	return e.page, e.err
}

func (w *walk[T]) fetchNext() (Page[T], error) {
	if err := w.ctx.Err(); err != nil {
		return Page[T]{}, err
	}
	wanted := w.mark.At.Page
	if w.style == PageStyle && w.ample != nil && len(w.visited) > 0 && w.ample() {
		w.sendEarly(wanted)
		if len(w.visited) == 1 && w.toTheEnd && w.pagesLeft > scoutDistance && w.ample() {
			w.sendEarly(wanted + scoutDistance).scout = true
		}
		w.lookAhead(wanted)
	}
	early := w.early[wanted]
	if early == nil {
		return w.fetch(w.ctx, w.mark.At)
	}
	delete(w.early, wanted)
	return early.result()
}

// lookAhead asks for the pages after the wanted one, and for more if a scout finds its page in the meantime.
func (w *walk[T]) lookAhead(wanted int) {
	w.sendPagesAfter(wanted, wanted)
	for number, early := range w.early {
		if !early.scout {
			continue
		}
		select {
		case <-w.early[wanted].done:
		case <-early.done:
			if early.err == nil && early.page.More && len(early.page.Items) > 0 {
				w.sendPagesAfter(wanted, number+1)
			}
		}
		return
	}
}

// sendPagesAfter asks for every page up to known, which exists, and for as many beyond it as may be wasted.
func (w *walk[T]) sendPagesAfter(wanted, known int) {
	unsure := 0
	for number := range w.early {
		if number > known {
			unsure++
		}
	}
	for number := wanted + 1; number-wanted < w.pagesLeft && (number <= known || unsure < mostWasted) && w.ample(); number++ {
		if w.early[number] == nil && number > known {
			unsure++
		}
		w.sendEarly(number)
	}
}

// sendEarly asks for a page, unless that has been done.
func (w *walk[T]) sendEarly(number int) *earlyPage[T] {
	if early := w.early[number]; early != nil {
		return early
	}
	early := &earlyPage[T]{done: make(chan struct{})}
	w.early[number] = early
	go func() {
		defer func() {
			early.panic = recover()
			close(early.done)
		}()
		early.page, early.err = w.fetch(w.ctx, Position{Page: number})
	}()
	return early
}
