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

// OnPartial returns a context in which tell hears, once for each, what a part of a name was taken to mean.
func OnPartial(ctx context.Context, tell func(note string)) context.Context {
	var told sync.Map
	return context.WithValue(ctx, listenerKey{}, func(note string) {
		if _, again := told.LoadOrStore(note, true); !again {
			tell(note)
		}
	})
}

// Tell passes a note to the listener of [OnPartial], for a name that was understood in some other way.
func Tell(ctx context.Context, note string) {
	if tell, listens := ctx.Value(listenerKey{}).(func(string)); listens {
		tell(note)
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
	tell, listens := ctx.Value(listenerKey{}).(func(string))
	if !listens || !hasPart(Fold(found.Name), Fold(query)) {
		return
	}
	alone := Set[Entry]{Items: []Entry{found}, Describe: func(e Entry) Entry { return e }}
	if !alone.Has(query) {
		tell(fmt.Sprintf("Took %q to mean the %s %q.", query, kind, found.label()))
	}
}
