package tool

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/pagination"
)

// Result is what a tool answers: rows, a message, an object, or several of these for
// different readers. A model gets the Object, else the Message, else the Rows. A shell
// prints the Rows, else the Message, else the Object; but as JSON, the Object first.
type Result struct {
	// Rows hands each row to emit, and says how a paged listing ended.
	Rows func(emit func(compact.Row) error) (pagination.Summary, error)
	// Message confirms a write.
	Message string
	// Object is anything that can be written as JSON.
	Object any
	// Plain is text that a model gets as it is, in place of all the above, such as the content of a file. A shell does not print it.
	Plain string

	// Columns are shown after the tool's own.
	Columns []string
	// OtherRows says that the rows are not of the tool's usual kind, so that only Columns are shown.
	OtherRows bool
	// Envelope gives a model {items, pagination} in place of the bare array.
	Envelope bool
	// DateLayout and Zone say which fields are dates and how to show them, as in [compact.Options].
	DateLayout func(key string) string
	Zone       func() *time.Location
	// Footnotes, if set, is called once the rows are written, with the fields that the caller
	// chose, if any. It returns notes on the rows, such as what they leave out. Empty ones are skipped.
	Footnotes func(fields []string) []string

	details []detail
	fields  []string // asked for in place of Columns
}

type detail struct {
	key   string
	value any
}

// Rows is a result of rows that are already at hand.
func Rows(rows ...compact.Row) Result {
	return Result{Rows: func(emit func(compact.Row) error) (pagination.Summary, error) {
		for _, row := range rows {
			if err := emit(row); err != nil {
				return pagination.Summary{}, err
			}
		}
		return pagination.Summary{}, nil
	}}
}

// RowsOf is a result with a row for each of values, written as JSON.
func RowsOf[T any](values ...T) (Result, error) {
	rows := make([]compact.Row, len(values))
	for i, value := range values {
		var err error
		if rows[i].JSON, err = marshal(value); err != nil {
			return Result{}, err
		}
	}
	return Rows(rows...), nil
}

// Messagef is a result that confirms a write.
func Messagef(format string, args ...any) Result {
	return Result{Message: fmt.Sprintf(format, args...)}
}

// With adds a key beside the message, such as the id of what was created.
func (r Result) With(key string, value any) Result {
	r.details = append(slices.Clip(r.details), detail{key, value})
	return r
}

func (r Result) messageJSON() (json.RawMessage, error) {
	text := `{"message":` + quote(r.Message)
	for _, d := range r.details {
		value, err := marshal(d.value)
		if err != nil {
			return nil, err
		}
		text += "," + quote(d.key) + ":" + string(value)
	}
	return json.RawMessage(text + "}"), nil
}

// marshal leaves <, > and & as they are, since their escapes cost a model tokens.
func marshal(value any) (json.RawMessage, error) {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	err := encoder.Encode(value)
	return bytes.TrimSpace(out.Bytes()), err
}
