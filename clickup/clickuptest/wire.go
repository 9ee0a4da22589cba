package clickuptest

import (
	"bytes"
	"encoding/json"
	"math"
	"net/http"
	"strconv"
	"time"
)

const null = "null"

// millis is a time as v2 sends it: a string of epoch milliseconds, or null when zero.
type millis int64

const endOfTime millis = math.MaxInt64

func toMillis(t time.Time) millis {
	if t.IsZero() {
		return 0
	}
	return millis(t.UnixMilli())
}

func (m millis) time() time.Time {
	if m == 0 {
		return time.Time{}
	}
	return time.UnixMilli(int64(m))
}

func (m millis) MarshalJSON() ([]byte, error) {
	if m == 0 {
		return []byte(null), nil
	}
	return append(strconv.AppendInt([]byte{'"'}, int64(m), 10), '"'), nil
}

func (m *millis) UnmarshalJSON(data []byte) error {
	if (*integer)(m).UnmarshalJSON(data) != nil {
		return &apiError{http.StatusBadRequest, "INPUT_006", "Date invalid"}
	}
	return nil
}

// integer is read from a number or from a string of digits.
type integer int64

func (i *integer) UnmarshalJSON(data []byte) error {
	if string(data) == null {
		return nil
	}
	n, err := strconv.ParseInt(string(bytes.Trim(data, `"`)), 10, 64)
	if err != nil {
		return refusal(http.StatusBadRequest, "%s is not an integer", data)
	}
	*i = integer(n)
	return nil
}

// nullString is sent as null when empty.
type nullString string

func (s nullString) MarshalJSON() ([]byte, error) { return json.Marshal(orNil(string(s))) }

// optional tells an absent key from one that is null, which leaves value zero.
type optional[T any] struct {
	value T
	set   bool
}

func (o *optional[T]) UnmarshalJSON(data []byte) error {
	o.set = true
	return json.Unmarshal(data, &o.value)
}

// apply stores the value, if one was sent.
func (o optional[T]) apply(to *T) {
	if o.set {
		*to = o.value
	}
}

// delta is the {"add": […], "rem": […]} form of an update. ClickUp ignores any other in silence.
type delta[T any] struct{ Add, Rem []T }

func (d *delta[T]) UnmarshalJSON(data []byte) error {
	if data[0] != '{' {
		return nil
	}
	return json.Unmarshal(data, (*struct{ Add, Rem []T })(d))
}

// done is the {} that most writes answer with.
type done struct{}

type named struct {
	ID   string `json:"id"`
	Name string `json:"name"`
}

// keyed wraps v in an object with one key.
func keyed[T any](key string, v T) map[string]T { return map[string]T{key: v} }

func orNil[T comparable](v T) *T {
	var zero T
	if v == zero {
		return nil
	}
	return &v
}

func itoa[T ~int | ~int64](n T) string { return strconv.FormatInt(int64(n), 10) }

// atoi reads an id of the server's own, for replies that give it as a number.
func atoi(id string) int64 {
	n, _ := strconv.ParseInt(id, 10, 64)
	return n
}
