package clickup

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// IgnoredError is a write that ClickUp answered with success though it left out some of it.
// The rest was applied, and the call returns the result beside the error.
type IgnoredError struct {
	Kind   string // such as "task"
	ID     string
	Fields []string // as ClickUp names them
}

func (e *IgnoredError) Error() string {
	return fmt.Sprintf("%v to %s of %s %s; the rest was saved. Check that the value is valid there and that its ClickApp is on",
		ErrIgnored, strings.Join(e.Fields, ", "), e.Kind, e.ID)
}

// Unwrap returns [ErrIgnored].
func (e *IgnoredError) Unwrap() error { return ErrIgnored }

// applied says, by the key of a reply, whether the reply shows what a write asked for.
type applied map[string]bool

// check passes over the keys that reply lacks, since ClickUp leaves out some that it did save.
func (a applied) check(kind, id string, reply Raw) error {
	var fields []string
	for key, ok := range a {
		if !ok && jsonscan.New(reply.text).Find(key) {
			fields = append(fields, key)
		}
	}
	if len(fields) == 0 {
		return nil
	}
	slices.Sort(fields)
	return &IgnoredError{Kind: kind, ID: id, Fields: fields}
}

func shows[T comparable](want Optional[T], got T) bool { return want.IsZero() || want.value == got }

// showsDate allows for ClickUp moving a date without a time to 04:00 of its day.
func showsDate(want Optional[Time], timed bool, got Time) bool {
	if want.IsZero() {
		return true
	}
	slack := 25 * time.Hour // the longest day
	if timed {
		slack = time.Minute
	}
	return got.Sub(want.value.Time).Abs() < slack
}

func showsChange[T any, ID comparable](want Change[ID], got []T, id func(T) ID) bool {
	has := func(wanted ID) bool { return slices.ContainsFunc(got, func(item T) bool { return id(item) == wanted }) }
	missing := func(wanted ID) bool { return !has(wanted) && !slices.Contains(want.Remove, wanted) }
	left := func(unwanted ID) bool { return has(unwanted) && !slices.Contains(want.Add, unwanted) }
	return !slices.ContainsFunc(want.Add, missing) && !slices.ContainsFunc(want.Remove, left)
}

// given treats a create's field as an update's: the zero value asks for nothing.
func given[T comparable](value T) Optional[T] {
	if value == *new(T) {
		return Optional[T]{}
	}
	return Set(value)
}

// foldName is a status or a tag as ClickUp stores it.
func foldName(name string) string { return strings.ToLower(strings.TrimSpace(name)) }
