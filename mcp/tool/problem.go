package tool

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"
)

// mostProblems keeps an absurd call from filling memory with its errors.
const mostProblems = 2000

// Problems collects what is wrong with a call, so that its caller can mend everything at once.
// Its zero value is empty.
//
// A tool that checks rows itself gives its args struct a field of this type, tagged json:"-".
// Its handler then runs although some rows could not be decoded or resolved. It finds their
// problems in that field, adds its own, and must return [Problems.Err] before it writes.
type Problems struct {
	found   []problem
	dropped int
}

type problem struct {
	place string
	err   error
}

// Place names an argument of a row, counting from 0: tasks[3].due. With no argument it names the row.
func Place(array string, row int, argument string) string {
	return placeIn(array+"["+strconv.Itoa(row)+"]", argument)
}

func placeIn(object, argument string) string {
	if object == "" || argument == "" {
		return object + argument
	}
	return object + "." + argument
}

// Add notes an error at a place, unless err is nil or that place already has one.
func (ps *Problems) Add(place string, err error) {
	switch {
	case err == nil:
	case len(ps.found) == mostProblems:
		ps.dropped++
	case place == "" || !ps.at(place):
		ps.found = append(ps.found, problem{place, err})
	}
}

func (ps *Problems) at(place string) bool {
	return slices.ContainsFunc(ps.found, func(p problem) bool { return p.place == place })
}

// Has reports whether there is a problem at a place, or inside it.
func (ps *Problems) Has(place string) bool {
	return slices.ContainsFunc(ps.found, func(p problem) bool {
		rest, inside := strings.CutPrefix(p.place, place)
		return inside && (rest == "" || rest[0] == '.' || rest[0] == '[')
	})
}

// Err returns nil, or an error that wraps each problem. Its text has a line for
// each kind of problem, with all the places that have it, in the order of the rows.
func (ps *Problems) Err() error {
	if len(ps.found) == 0 {
		return nil
	}
	found := slices.Clone(ps.found)
	slices.SortStableFunc(found, func(a, b problem) int { return cmp.Compare(rowOf(a.place), rowOf(b.place)) })
	return &problemsError{found: found, dropped: ps.dropped}
}

// rowOf returns the first index in a place, or -1.
func rowOf(place string) int {
	_, rest, _ := strings.Cut(place, "[")
	digits, _, _ := strings.Cut(rest, "]")
	if row, err := strconv.Atoi(digits); err == nil {
		return row
	}
	return -1
}

func (ps *Problems) onlyInRows() bool {
	return ps.dropped == 0 && !slices.ContainsFunc(ps.found, func(p problem) bool { return rowOf(p.place) < 0 })
}

type problemsError Problems

func (e *problemsError) Error() string {
	var lines []string
	places := map[string][]string{}
	for _, p := range e.found {
		line := p.err.Error()
		if _, seen := places[line]; !seen {
			lines, places[line] = append(lines, line), nil
		}
		if _, namesItself := p.err.(missingError); p.place != "" && !namesItself { //nolint:errorlint // It is never wrapped.
			places[line] = append(places[line], p.place)
		}
	}
	for i, line := range lines {
		if at := places[line]; at != nil {
			lines[i] = strings.Join(at, ", ") + ": " + line
		}
	}
	if e.dropped > 0 {
		lines = append(lines, fmt.Sprintf("and %d more problems", e.dropped))
	}
	return strings.Join(lines, "\n")
}

func (e *problemsError) Unwrap() []error {
	errs := make([]error, len(e.found))
	for i, p := range e.found {
		errs[i] = p.err
	}
	return errs
}

type missingError struct{ names, help string }

// Error has the words that clickup-cli's callers match on.
func (e missingError) Error() string { return "Missing required parameter: " + e.names }

func (e missingError) Hint() string { return e.help }

// rewordedError is an error with another text.
type rewordedError struct {
	text string
	err  error
}

func (e rewordedError) Error() string { return e.text }

func (e rewordedError) Unwrap() error { return e.err }

// quotingLittle keeps the error of an argument's own type from quoting more than 200 characters of input.
func quotingLittle(err error, input string) error {
	const mostQuoted = 200
	if err == nil || utf8.RuneCountInString(input) <= mostQuoted {
		return err
	}
	word := strings.TrimSpace(input)
	start := fmt.Sprintf("%.60s…", word)
	text := strings.NewReplacer(strconv.Quote(input), strconv.Quote(start), strconv.Quote(word), strconv.Quote(start), cmp.Or(word, input), start).Replace(err.Error())
	// The type may have quoted a part of the input, or changed its case. How to mend it usually comes last.
	if runes := []rune(text); len(runes) > 2*mostQuoted || text == err.Error() && len(runes) > mostQuoted {
		text = string(runes[:60]) + "…" + string(runes[len(runes)-140:])
	}
	return rewordedError{text, err}
}
