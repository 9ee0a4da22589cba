// Package match finds the one thing that a person means by a name.
package match

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
)

// mostListed keeps an error short enough for an agent to read.
const mostListed = 20

// Entry is what an item can be called.
type Entry struct {
	ID      string
	Name    string
	Aliases []string // matched whole, never in part: a key, an email, a path
	Label   string   // shown in errors in place of Name
}

func (e Entry) label() string { return cmp.Or(e.Label, e.Name) }

func (e Entry) called(want string, fold func(string) string) bool {
	is := func(name string) bool { return fold(name) == want }
	return want != "" && (is(e.Name) || slices.ContainsFunc(e.Aliases, is))
}

// Set is the things that a name may refer to.
type Set[T any] struct {
	Kind     string // singular, for errors: "list"
	Items    []T
	Describe func(T) Entry
	// Subjects says that the items are what calls are about, such as lists, and not values, such as statuses.
	Subjects bool

	sign string // may come before a name, as @ does before a person's
}

// Strings is the Set of some plain names.
func Strings(kind string, names []string) Set[string] {
	return Set[string]{Kind: kind, Items: names, Describe: func(name string) Entry { return Entry{Name: name} }}
}

// Find returns the item with that id or name, else the only one whose name contains it.
// A part of a name never splits a number.
func (s Set[T]) Find(query string) (T, error) { return s.find(query, true) }

// Exact is Find without partial matches, for deletes and for names that must be whole.
func (s Set[T]) Exact(query string) (T, error) { return s.find(query, false) }

// Has reports whether query is the id or the whole name of exactly one item.
func (s Set[T]) Has(query string) bool {
	_, err := s.Exact(query)
	return err == nil
}

func (s Set[T]) trimmed(query string) string {
	if name, signed := strings.CutPrefix(strings.TrimSpace(query), s.sign); signed && s.sign != "" {
		return name
	}
	return query
}

func (s Set[T]) find(query string, partial bool) (T, error) {
	query = s.trimmed(query)
	id, folded, bare := strings.TrimSpace(query), Fold(query), foldBare(query)
	contains := func(e Entry) bool { return hasPart(Fold(e.Name), folded) }
	tiers := []func(Entry) bool{
		func(e Entry) bool { return id != "" && e.ID == id },
		func(e Entry) bool { return e.called(folded, Fold) },
		// A query with an emoji of its own must not pick a name with another one.
		func(e Entry) bool { return e.called(folded, foldBare) || e.called(bare, Fold) },
		func(e Entry) bool { return partial && contains(e) },
	}
	entries := make([]Entry, len(s.Items))
	for i, item := range s.Items {
		entries[i] = s.Describe(item)
	}
	var found T
	for _, matches := range tiers {
		var hits []Entry
		for i, e := range entries {
			if matches(e) {
				found, hits = s.Items[i], append(hits, e)
			}
		}
		if len(hits) == 1 {
			return found, nil
		}
		if len(hits) > 1 {
			return *new(T), &Error{Kind: s.Kind, Query: query, Ambiguous: true, choices: hits}
		}
	}
	needsWhole := !partial && slices.ContainsFunc(entries, contains)
	return found, &Error{Kind: s.Kind, Query: query, NotFound: s.Subjects && !needsWhole, choices: entries, needsWhole: needsWhole}
}

// Error says that a name matched nothing, or several things, and what would work.
type Error struct {
	Kind       string
	Query      string
	Ambiguous  bool
	NotFound   bool // no subject has the name, as when an id does not exist
	choices    []Entry
	needsWhole bool // the query is a part of a name, which would do elsewhere
}

// Unknown reports whether nothing has the name, or a name of which it is a part.
func (e *Error) Unknown() bool { return !e.Ambiguous && !e.needsWhole }

func (e *Error) Error() string {
	labels := make([]string, len(e.choices))
	for i, c := range e.choices {
		labels[i] = c.label()
		if e.Ambiguous && c.ID != "" {
			labels[i] += " (id " + c.ID + ")"
		}
	}
	listed := strings.Join(labels, ", ")
	if extra := len(labels) - mostListed; extra > 0 {
		listed = fmt.Sprintf("%s, and %d more", strings.Join(Nearest(e.Query, labels, mostListed), ", "), extra)
	}
	switch {
	case e.Ambiguous:
		return fmt.Sprintf("%.200q matches more than one %s: %s; give the full name or the id", e.Query, e.Kind, listed)
	case len(labels) == 0:
		return fmt.Sprintf("no %s matches %.200q: there are none to choose from", e.Kind, e.Query)
	case e.needsWhole:
		return fmt.Sprintf("no %s matches %.200q, as the name must be whole here; choose from: %s", e.Kind, e.Query, listed)
	default:
		return fmt.Sprintf("no %s matches %.200q; choose from: %s", e.Kind, e.Query, listed)
	}
}
