package resolve

import (
	"bytes"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/parse"
)

// input is a JSON value from a person or a model, either of whom may have put it inside a string.
type input json.RawMessage

func quoted(text string) input {
	value, _ := json.Marshal(text) // a string cannot fail
	return value
}

func (in input) first() byte { return jsonscan.New(string(in)).Peek() }

func (in input) missing() bool {
	return !json.Valid(in) || in.first() == 'n'
}

// text is a string without its quotes, or any other value as it is written.
func (in input) text() string { return jsonscan.Text(string(bytes.TrimSpace(in))) }

func (in input) word() string { return strings.TrimSpace(in.text()) }

// opened is the array or object that a string holds, or else in itself.
func (in input) opened() input {
	if inner := input(in.word()); json.Valid(inner) && (inner.first() == '[' || inner.first() == '{') {
		return inner
	}
	return in
}

func (in input) isNot(what string) error {
	return fmt.Errorf("%w: %.200s is not %s", clickup.ErrInvalid, string(in), what)
}

func (in input) number() (float64, error) {
	number, err := parse.Number(in.word())
	if err != nil {
		return 0, asInvalid(err)
	}
	return number.Float64()
}

func (in input) boolean() (bool, error) {
	checked, err := parse.Checkbox(in.word())
	return checked, asInvalid(err)
}

// asInvalid marks err, unless it is nil, as a [clickup.ErrInvalid].
func asInvalid(err error) error {
	if err == nil {
		return nil
	}
	return fmt.Errorf("%w: %w", clickup.ErrInvalid, err)
}

// items reads an array, a lone value, or text with commas between its items.
func (in input) items() []input {
	var raw []json.RawMessage
	switch in = in.opened(); {
	case in.missing():
		return nil
	case json.Unmarshal(in, &raw) == nil:
		return each.Of(raw, func(item json.RawMessage) input { return input(item) })
	case in.first() == '"':
		blank := func(part string) bool { return strings.TrimSpace(part) == "" }
		return each.Of(slices.DeleteFunc(strings.Split(in.text(), ","), blank), quoted)
	}
	return []input{in}
}

// object reads an object into a struct, and reports whether it is one with no other keys.
func (in input) object(into any) bool {
	in = in.opened()
	decoder := json.NewDecoder(bytes.NewReader(in))
	decoder.DisallowUnknownFields()
	return in.first() == '{' && decoder.Decode(into) == nil
}

// change reads ClickUp's {"add": […], "rem": […]}, or just the items to add.
func (in input) change() (clickup.Change[input], error) {
	var (
		halves struct{ Add, Rem, Remove json.RawMessage }
		change clickup.Change[input]
	)
	if in.object(&halves) {
		change.Add, change.Remove = input(halves.Add).items(), append(input(halves.Rem).items(), input(halves.Remove).items()...)
	} else if in.opened().first() != '{' {
		change.Add = in.items()
	}
	if change.IsZero() {
		return change, in.isNot(`a change: give what to add, or {"add": […], "rem": […]}`)
	}
	return change, nil
}

func convert[T any](items []input, one func(input) (T, error)) (converted []T, err error) {
	converted = make([]T, len(items))
	for i, item := range items {
		if converted[i], err = one(item); err != nil {
			return nil, err
		}
	}
	return converted, nil
}

func convertChange[T any](in input, one func(input) (T, error)) (converted clickup.Change[T], err error) {
	change, err := in.change()
	if err == nil {
		converted.Add, err = convert(change.Add, one)
	}
	if err == nil {
		converted.Remove, err = convert(change.Remove, one)
	}
	return converted, err
}
