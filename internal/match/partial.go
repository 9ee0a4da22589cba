package match

import (
	"context"
	"fmt"
	"strings"
	"sync"
)

// hasPart reports whether part is in name without splitting a number, so that "sprint 1" is no part of "sprint 12".
func hasPart(name, part string) bool {
	if part == "" {
		return false
	}
	for from := 0; ; from++ {
		i := strings.Index(name[from:], part)
		if i < 0 {
			return false
		}
		from += i
		if !splitsNumber(name, from) && !splitsNumber(name, from+len(part)) {
			return true
		}
	}
}

// splitsNumber reports whether a cut before text[at] falls inside a number such as 12, 1.5 or 1,000.
func splitsNumber(text string, at int) bool {
	is := func(i int, set string) bool { return i >= 0 && i < len(text) && strings.IndexByte(set, text[i]) >= 0 }
	inNumber := func(i int) bool {
		const digits = "0123456789"
		return is(i, digits) || is(i, ".,") && is(i-1, digits) && is(i+1, digits)
	}
	return inNumber(at-1) && inNumber(at)
}

type listenerKey struct{}

// listener hears what names were taken to mean.
type listener struct {
	tell  func(note string)
	parts bool // also for a part of a name
}

// OnPartial returns a context in which tell hears, once for each, what a phrase or a part of a name was taken to mean.
func OnPartial(ctx context.Context, tell func(note string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener{tell: onceEach(tell), parts: true})
}

// OnPhrase is [OnPartial] for phrases alone, such as "current sprint".
func OnPhrase(ctx context.Context, tell func(note string)) context.Context {
	return context.WithValue(ctx, listenerKey{}, listener{tell: onceEach(tell)})
}

func onceEach(tell func(note string)) func(string) {
	var told sync.Map
	return func(note string) {
		if _, again := told.LoadOrStore(note, true); !again {
			tell(note)
		}
	}
}

// Hold returns a context whose notes reach the listener only when release is called.
func Hold(ctx context.Context) (_ context.Context, release func()) {
	var notes []string
	held, _ := ctx.Value(listenerKey{}).(listener)
	held.tell = func(note string) { notes = append(notes, note) }
	return context.WithValue(ctx, listenerKey{}, held), func() {
		for _, note := range notes {
			Tell(ctx, note)
		}
	}
}

// Tell passes the listener a note on what a phrase was taken to mean.
func Tell(ctx context.Context, note string) {
	if l, listens := ctx.Value(listenerKey{}).(listener); listens {
		l.tell(note)
	}
}

// Choose is [Set.Find] that also tells the listener of [OnPartial] if query was only a part of the name.
func (s Set[T]) Choose(ctx context.Context, query string) (T, error) {
	found, err := s.Find(query)
	if err == nil {
		Chose(ctx, s.Kind, s.trimmed(query), s.Describe(found))
	}
	return found, err
}

// Chose is the telling of [Set.Choose], for an item that was found without a context.
func Chose(ctx context.Context, kind, query string, found Entry) {
	l, _ := ctx.Value(listenerKey{}).(listener)
	if !l.parts || !hasPart(Fold(found.Name), Fold(query)) {
		return
	}
	alone := Set[Entry]{Items: []Entry{found}, Describe: func(e Entry) Entry { return e }}
	if !alone.Has(query) {
		l.tell(fmt.Sprintf("Took %q to mean the %s %q.", query, kind, found.label()))
	}
}
