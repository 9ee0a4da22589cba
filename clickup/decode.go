package clickup

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// Raw is embedded in responses, so that a field which has no Go name is not lost.
type Raw struct{ text string }

// JSON returns the value as ClickUp sent it.
func (r Raw) JSON() json.RawMessage { return json.RawMessage(r.text) }

// Unmarshal reads ClickUp's JSON into one of this package's types, or one of yours.
//
// Unlike [json.Unmarshal] it takes a number for a string and a string for a number or a
// boolean, since ClickUp sends one field now as the one and now as the other. A value of
// some other shape leaves its field zero. Each embedded [Raw] is filled in.
func Unmarshal(data []byte, into any) error { return replyShape{}.decode(data, into) }

// replyShape says where in a reply its value is.
type replyShape struct {
	required string
	under    []string
}

func (shape replyShape) decode(data []byte, into any) error {
	target := reflect.ValueOf(into)
	if target.Kind() != reflect.Pointer || target.IsNil() {
		return fmt.Errorf("cannot decode into %T: give a pointer", into)
	}
	if len(bytes.TrimSpace(data)) == 0 {
		data = []byte("{}")
	}
	if !json.Valid(data) {
		return errors.New("it is not JSON")
	}
	text := string(data)
	// A listing that is read from the wrong place must not pass for an empty one.
	if shape.required != "" && !jsonscan.New(text).Find(shape.required) {
		return fmt.Errorf("it has no %q", shape.required)
	}
	if !decode(shape.find(text), target.Elem()) {
		return errors.New("it has an unexpected shape")
	}
	return nil
}

func (shape replyShape) find(text string) *jsonscan.Scanner {
	for _, key := range shape.under {
		if s := jsonscan.New(text); s.Find(key) {
			return s
		}
	}
	return jsonscan.New(text)
}

// scalar is a type of ours that reads itself from a number or a string.
type scalar interface{ fromText(text string) bool }

// optional is any [Optional], to which null means something.
type optional interface {
	unmarshalWith(unmarshal func([]byte, any) error, data []byte) error
}

// decode reads one value into v, and reports whether its shape fitted.
// What does not fit may be left unread, for the enclosing loop to skip.
func decode(s *jsonscan.Scanner, v reflect.Value) bool {
	first := s.Peek()
	target := v.Addr().Interface()
	if o, ok := target.(optional); ok {
		return o.unmarshalWith(Unmarshal, []byte(s.Value())) == nil
	}
	if first == 'n' {
		s.Value()
		return true
	}
	switch custom := target.(type) {
	case scalar:
		return custom.fromText(jsonscan.Text(s.Value()))
	case json.Unmarshaler:
		return custom.UnmarshalJSON([]byte(s.Value())) == nil
	}
	switch v.Kind() {
	case reflect.Pointer:
		target := reflect.New(v.Type().Elem())
		if !decode(s, target.Elem()) {
			return false
		}
		v.Set(target)
	case reflect.Interface:
		return json.Unmarshal([]byte(s.Value()), v.Addr().Interface()) == nil
	case reflect.Struct:
		return first == '{' && decodeStruct(s, v)
	case reflect.Map:
		return first == '{' && decodeMap(s, v)
	case reflect.Slice:
		return first == '[' && decodeSlice(s, v)
	default:
		return first != '{' && first != '[' && decodeScalar(jsonscan.Text(s.Value()), v)
	}
	return true
}

func decodeStruct(s *jsonscan.Scanner, v reflect.Value) bool {
	plan, start := planFor(v.Type()), s.Mark()
	for key := range s.Keys() {
		if index, ok := plan.fields[key]; ok {
			decode(s, v.FieldByIndex(index))
		}
	}
	if plan.raw != nil {
		v.FieldByIndex(plan.raw).Addr().Interface().(*Raw).text = s.Since(start)
	}
	return true
}

func decodeMap(s *jsonscan.Scanner, v reflect.Value) bool {
	v.Set(reflect.MakeMap(v.Type()))
	for key := range s.Keys() {
		element := reflect.New(v.Type().Elem()).Elem()
		decode(s, element)
		v.SetMapIndex(reflect.ValueOf(key).Convert(v.Type().Key()), element)
	}
	return true
}

func decodeSlice(s *jsonscan.Scanner, v reflect.Value) bool {
	v.SetZero()
	for i := range s.Elements() {
		v.Grow(1)
		v.SetLen(i + 1)
		decode(s, v.Index(i))
	}
	return true
}

func decodeScalar(text string, v reflect.Value) bool {
	switch {
	case v.Kind() == reflect.String:
		v.SetString(text)
		return true
	case v.Kind() == reflect.Bool:
		b, err := strconv.ParseBool(text)
		v.SetBool(b)
		return err == nil
	case v.CanInt():
		n, ok := parseInteger(text)
		v.SetInt(n)
		return ok
	case v.CanFloat():
		f, err := strconv.ParseFloat(text, 64)
		v.SetFloat(f)
		return err == nil
	}
	return json.Unmarshal([]byte(text), v.Addr().Interface()) == nil
}

// parseInteger tries an integer first, since ids of 19 digits do not survive a float.
func parseInteger(text string) (int64, bool) {
	if n, err := strconv.ParseInt(text, 10, 64); err == nil {
		return n, true
	}
	f, err := strconv.ParseFloat(text, 64)
	return int64(f), err == nil
}

// structPlan says where a struct keeps each key, and its Raw.
type structPlan struct {
	fields map[string][]int
	raw    []int
}

var structPlans sync.Map // a cache, from reflect.Type to *structPlan

func planFor(t reflect.Type) *structPlan {
	if plan, ok := structPlans.Load(t); ok {
		return plan.(*structPlan)
	}
	plan := &structPlan{fields: map[string][]int{}}
	for _, field := range reflect.VisibleFields(t) {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		switch {
		case field.Type == reflect.TypeFor[Raw]():
			plan.raw = field.Index
		case field.IsExported() && name != "" && name != "-":
			plan.fields[name] = field.Index
		case field.IsExported() && name == "" && !field.Anonymous:
			plan.fields[field.Name], plan.fields[strings.ToLower(field.Name)] = field.Index, field.Index
		}
	}
	structPlans.Store(t, plan)
	return plan
}
