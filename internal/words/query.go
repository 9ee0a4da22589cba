package words

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// Query is what someone typed into a search. Any text is one.
type Query struct {
	// Terms must all be found.
	Terms []Term
	// Literal is the whole text if it has no word, as "->" has none. It is then looked for as it is.
	Literal string
}

// Term is words that must follow one another, as those of ENG-123 or of a quoted phrase must.
type Term struct {
	Words []string
	// Prefix lets the last word be the beginning of a longer one.
	Prefix bool
}

// Parse reads a query. A quote that is not closed runs to the end.
func Parse(text string) (q Query) {
	plainQuotes := strings.NewReplacer("“", `"`, "”", `"`, "„", `"`, "＂", `"`).Replace(text)
	for i, part := range strings.Split(plainQuotes, `"`) {
		if quoted := i%2 == 1; quoted {
			q.add(part, false)
			continue
		}
		for field := range strings.FieldsSeq(part) {
			q.add(field, true)
		}
	}
	if len(q.Terms) == 0 {
		q.Literal = strings.TrimSpace(text)
	}
	return q
}

func (q *Query) add(text string, mayBegin bool) {
	found := strings.Fields(Spaced(text))
	if len(found) == 0 {
		return
	}
	// One letter begins too many words, and ENG-12 is not the beginning of ENG-123.
	last := found[len(found)-1]
	prefix := mayBegin && utf8.RuneCountInString(last) > 1 && strings.Trim(last, "0123456789+") != ""
	q.Terms = append(q.Terms, Term{Words: found, Prefix: prefix})
}

// Text is something to be found. Key holds its ids.
type Text struct{ Key, Title, Body string }

// How much a match counts in each part of a [Text].
const (
	KeyWeight   = 20
	TitleWeight = 5
	BodyWeight  = 1
)

// Score says how well a text matches. It is zero unless the text holds every term. A whole word counts double.
func (q Query) Score(text Text) (score float64) {
	found := make([]bool, len(q.Terms))
	add := func(part string, weight float64) {
		if q.Literal != "" && strings.Contains(part, q.Literal) {
			score += weight
		}
		all := slices.Collect(split(part))
		for i, term := range q.Terms {
			if term.index(all) >= 0 {
				found[i], score = true, score+weight
			}
			if whole := (Term{Words: term.Words}); whole.index(all) >= 0 {
				score += weight
			}
		}
	}
	add(text.Title, TitleWeight)
	add(text.Body, BodyWeight)
	if q.Literal == "" { // or a dash would find every task that has a custom id
		add(text.Key, KeyWeight)
	}
	if slices.Contains(found, false) {
		return 0
	}
	return score
}

// index returns where the term first begins among some words, or -1.
func (t Term) index(all []word) int {
	last := len(t.Words) - 1
	for at := 0; at+last < len(all); at++ {
		end := all[at+last].text
		if (end == t.Words[last] || t.Prefix && strings.HasPrefix(end, t.Words[last])) &&
			slices.EqualFunc(all[at:at+last], t.Words[:last], func(w word, text string) bool { return w.text == text }) {
			return at
		}
	}
	return -1
}

// Snippet returns one short line of text, around its first match or else from its beginning.
func (q Query) Snippet(text string) string {
	const before, length = 40, 160 // in characters
	at := q.firstMatch(text)
	lead, rest := []rune(text[:at]), []rune(text[at:])
	cutStart := len(lead) > before
	lead = lead[max(len(lead)-before, 0):]
	if space := slices.Index(lead, ' '); cutStart && space >= 0 {
		lead = lead[space+1:]
	}
	cutEnd := len(lead)+len(rest) > length
	rest = rest[:min(len(rest), length-len(lead))]

	snippet := strings.Join(strings.Fields(string(lead)+string(rest)), " ")
	if cutStart {
		snippet = "…" + snippet
	}
	if cutEnd {
		snippet += "…"
	}
	return snippet
}

// firstMatch returns the offset of the earliest term in text, or zero.
func (q Query) firstMatch(text string) int {
	if q.Literal != "" {
		return max(strings.Index(text, q.Literal), 0)
	}
	var starts []int
	all := slices.Collect(split(text))
	for _, term := range q.Terms {
		if at := term.index(all); at >= 0 {
			starts = append(starts, all[at].start)
		}
	}
	if len(starts) == 0 {
		return 0
	}
	return slices.Min(starts)
}
