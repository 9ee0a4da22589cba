// Package bound keeps a tool's result within what a host will give to a model.
//
// Inline data becomes a placeholder. If the result is still too long, its longest texts are cut, and
// then its longest lists. Each cut names a value with which the same call returns what was left out.
package bound

import (
	"errors"
	"fmt"
	"math"
	"slices"
	"sort"
	"strconv"
	"strings"
	"unicode/utf8"
)

// RestArgument is the argument with which a call asks for what an earlier one left out.
const RestArgument = "read_rest"

const (
	// shortestText is how much of each text is kept before any list loses items.
	shortestText = 100
	// textMarker ends a cut text. A cut that would save less than markerRoom is not made.
	textMarker = " [text cut: %d more characters, " + RestArgument + " %s-%d]"
	markerRoom = 80
	// mostListNotes bounds the notes for a result with a long list in every row.
	mostListNotes = 3
)

// Limit is the room for a result and the notes about its cuts.
type Limit struct {
	Characters int
	// Repeatable says that the call changes nothing, so it can be repeated to read the rest.
	Repeatable bool
	// InFields says that the tool's schema lacks RestArgument, so that some hosts can send it only inside fields.
	InFields bool
	// Plain says that the result is one text, however much it looks like JSON or rows.
	Plain bool
}

// Fit returns result, which is JSON or dense rows, cut to the limit and in the same format, with notes that say how to read the rest.
func (l Limit) Fit(result string) (_ string, notes []string) {
	if len(result) <= l.Characters || utf8.RuneCountInString(result) <= l.Characters {
		return result, nil
	}
	if l.Plain {
		return l.fit(newText(result, func(text string) string { return text }), result)
	}
	return l.fit(parse(result), result)
}

// Rest returns the part of result that a marker or note named, itself within the limit.
func (l Limit) Rest(result, place string) (_ string, notes []string, _ error) {
	ref, number, _ := strings.Cut(strings.Trim(place, ` "]`), "-")
	number, mark, _ := strings.Cut(number, "-")
	skip, err := strconv.Atoi(number)
	if err != nil || skip < 0 || ref == "" {
		return "", nil, errors.New(RestArgument + ": give the value from a cut result exactly as it stands there, or leave it out")
	}
	part := parse(result).find(ref)
	if ref == refOf(result) {
		part = newText(result, quote)
	}
	if part == nil || skip > max(part.length, len(part.items)) || part.escape == nil && mark != markOf(leads(part.items[:skip])) {
		return "", nil, errors.New(RestArgument + ": this result does not have that text or list. " +
			"Give the same other arguments as before; if you did, it has changed, so read it again without " + RestArgument)
	}
	part.skipped = skip
	if part.escape != nil {
		_, part.text = split(part.text, skip)
		part.length -= skip
		part = asObject(part)
	} else {
		part.passed, part.items = leads(part.items[:skip]), part.items[skip:]
	}
	text, notes := l.fit(part, result)
	return text, notes, nil
}

func asObject(text *node) *node {
	text.escape = quote
	return &node{before: `{"text":`, items: []*node{text}, after: "}"}
}

// fit keeps as much as it can of every text. Only when the shortest cuts are not enough does it leave out items.
func (l Limit) fit(root *node, result string) (string, []string) {
	const every = math.MaxInt
	fits := func(root *node, characters, items int) bool {
		return l.write(root, characters, items).size() <= l.Characters
	}
	items := every
	if !fits(root, shortestText, every) {
		items = largest(1, l.Characters, func(items int) bool { return fits(root, shortestText, items) })
	}
	if !fits(root, shortestText, items) { // it has very many keys, so it can only be read as one text
		root = asObject(newText(result, quote))
	}
	characters := largest(1, l.Characters, func(characters int) bool { return fits(root, characters, items) })
	w := l.write(root, characters, items)
	return w.out.String(), w.notes()
}

// largest returns the last number from low to high that fits, or low.
func largest(low, high int, fits func(int) bool) int {
	return low + sort.Search(high-low, func(i int) bool { return !fits(low + i + 1) })
}

// writer writes a result with each text and each list cut to one length.
type writer struct {
	Limit
	characters, items int

	out      strings.Builder
	cutText  bool
	cutLists []*node
}

func (l Limit) write(root *node, characters, items int) *writer {
	w := &writer{Limit: l, characters: characters, items: items}
	w.write(root)
	return w
}

func (w *writer) write(n *node) {
	if w.out.Len()/utf8.UTFMax > w.Characters {
		return // it is too long already, whatever follows
	}
	w.out.WriteString(n.before)
	if n.escape != nil {
		text := n.text
		if n.length > w.characters+markerRoom {
			text, _ = split(text, w.characters)
			text += fmt.Sprintf(textMarker, n.length-w.characters, n.ref, n.skipped+w.characters)
			w.cutText = true
		}
		w.out.WriteString(n.escape(text))
	}
	items := n.items
	if n.list != "" && len(items) > w.items {
		items, w.cutLists = items[:w.items], append(w.cutLists, n)
	}
	for i, item := range items {
		if i > 0 {
			w.out.WriteString(n.separator)
		}
		w.write(item)
	}
	w.out.WriteString(n.after)
}

func (w *writer) size() int {
	return utf8.RuneCountInString(w.out.String()) + utf8.RuneCountInString(strings.Join(w.notes(), ""))
}

func (w *writer) notes() (notes []string) {
	again := "repeat this call"
	if !w.Repeatable {
		again = "do not repeat this call, but call the tool that reads the same item"
	}
	if w.cutText {
		notes = append(notes, fmt.Sprintf("Long text was cut to fit. For the rest, %s with the %s argument that its marker gives. "+
			"Never write a cut text back: append to it, or read all of it first.", again, RestArgument))
	}
	slices.SortStableFunc(w.cutLists, func(a, b *node) int { return len(b.items) - len(a.items) })
	for i, list := range w.cutLists {
		if i == mostListNotes {
			notes = append(notes, fmt.Sprintf("%d more lists were cut in the same way: ask for fewer items or fields to see them.", len(w.cutLists)-i))
			break
		}
		next := list.skipped + w.items
		if !w.Repeatable { // no reading tool gives this list, so a place in it would lead nowhere
			notes = append(notes, fmt.Sprintf("%s was cut to fit, after item %d of %d. Only this answer was cut: do not repeat the call for the rest, but use a tool that reads.",
				list.list, next, list.skipped+len(list.items)))
			continue
		}
		notes = append(notes, fmt.Sprintf("%s was cut to fit, after item %d of %d. For the rest, before any next page, %s with %s: \"%s-%d-%s\".",
			list.list, next, list.skipped+len(list.items), again, RestArgument, list.ref, next, markOf(list.passed+leads(list.items[:w.items]))))
	}
	if w.InFields && len(notes) > 0 {
		notes = append(notes, fmt.Sprintf(`Or add "%s VALUE" to fields.`, RestArgument))
	}
	return notes
}
