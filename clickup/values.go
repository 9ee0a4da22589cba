package clickup

import (
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// Optional is a value in an update. Its zero value leaves things alone,
// [Set] changes them, and [Null] clears them.
type Optional[T any] struct {
	value T
	state optionalState
}

type optionalState uint8

const (
	absent optionalState = iota
	null
	present
)

// Set is an Optional that holds value, even an empty one.
func Set[T any](value T) Optional[T] { return Optional[T]{value, present} }

// Null is an Optional that clears.
func Null[T any]() Optional[T] { return Optional[T]{state: null} }

// SetIf is [Set] of what pointer points to, or leaves things alone if it is nil.
func SetIf[T any](pointer *T) Optional[T] {
	if pointer == nil {
		return Optional[T]{}
	}
	return Set(*pointer)
}

// Get returns the value, and whether there is one.
func (o Optional[T]) Get() (T, bool) { return o.value, o.state == present }

// IsZero reports whether o leaves things alone.
func (o Optional[T]) IsZero() bool { return o.state == absent }

func (o Optional[T]) isNull() bool { return o.state == null }

// MarshalJSON writes the value, or null.
func (o Optional[T]) MarshalJSON() ([]byte, error) {
	if o.state != present {
		return []byte("null"), nil
	}
	return json.Marshal(o.value)
}

// UnmarshalJSON reads null as [Null], and anything else as [Set]. A key that is left out leaves o alone,
// so with the omitzero tag an update survives being stored as JSON.
func (o *Optional[T]) UnmarshalJSON(data []byte) error { return o.unmarshalWith(json.Unmarshal, data) }

func (o *Optional[T]) unmarshalWith(unmarshal func([]byte, any) error, data []byte) error {
	if string(data) == "null" {
		*o = Null[T]()
		return nil
	}
	var value T
	if err := unmarshal(data, &value); err != nil {
		return err
	}
	*o = Set(value)
	return nil
}

// Change adds to a set and removes from it.
type Change[T any] struct {
	Add    []T
	Remove []T
}

// IsZero reports whether c changes nothing.
func (c Change[T]) IsZero() bool { return len(c.Add)+len(c.Remove) == 0 }

// MarshalJSON writes both halves, as ClickUp requires.
func (c Change[T]) MarshalJSON() ([]byte, error) {
	return json.Marshal(map[string][]T{"add": orEmpty(c.Add), "rem": orEmpty(c.Remove)})
}

// UnmarshalJSON reads what [Change.MarshalJSON] writes.
func (c *Change[T]) UnmarshalJSON(data []byte) error {
	var halves struct{ Add, Rem, Remove []T }
	if err := json.Unmarshal(data, &halves); err != nil {
		return err
	}
	*c = Change[T]{Add: slices.Concat(halves.Add), Remove: slices.Concat(halves.Rem, halves.Remove)}
	return nil
}

// Time is an instant, which ClickUp writes in epoch milliseconds. The zero value means none.
type Time struct{ time.Time }

// At is the Time of t.
func At(t time.Time) Time { return Time{t} }

// MarshalJSON writes epoch milliseconds, or null.
func (t Time) MarshalJSON() ([]byte, error) {
	if t.IsZero() {
		return []byte("null"), nil
	}
	return strconv.AppendInt(nil, t.UnixMilli(), 10), nil
}

// UnmarshalJSON reads epoch milliseconds, quoted or not, or RFC 3339.
func (t *Time) UnmarshalJSON(data []byte) error { return unmarshalScalar(data, t) }

func (t *Time) fromText(text string) bool {
	if ms, ok := parseInteger(text); ok {
		if ms != 0 {
			t.Time = time.UnixMilli(ms)
		}
		return true
	}
	return t.UnmarshalText([]byte(text)) == nil
}

// Duration is a length of time, which ClickUp writes in milliseconds.
type Duration time.Duration

// String writes d as [time.Duration] does.
func (d Duration) String() string { return time.Duration(d).String() }

// MarshalJSON writes milliseconds.
func (d Duration) MarshalJSON() ([]byte, error) {
	return strconv.AppendInt(nil, time.Duration(d).Milliseconds(), 10), nil
}

// UnmarshalJSON reads milliseconds, quoted or not.
func (d *Duration) UnmarshalJSON(data []byte) error { return unmarshalScalar(data, d) }

func (d *Duration) fromText(text string) bool {
	ms, ok := parseInteger(text)
	*d = Duration(time.Duration(ms) * time.Millisecond)
	return ok
}

func unmarshalScalar(data []byte, into scalar) error {
	if string(data) != "null" && !into.fromText(jsonscan.Text(string(data))) {
		return fmt.Errorf("%s is not a number of milliseconds", data)
	}
	return nil
}
