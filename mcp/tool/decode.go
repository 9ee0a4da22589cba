package tool

import (
	"cmp"
	"encoding"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
)

// decodeArgs fills an args struct, and returns the "fields" argument, which none holds.
func decodeArgs(params []Param, arguments json.RawMessage, into reflect.Value) (fields []string, err error) {
	text := unstringify(cmp.Or(strings.TrimSpace(string(arguments)), "null"), '{')
	if text == "null" {
		text = "{}"
	}
	if text[0] != '{' || !json.Valid([]byte(text)) {
		return nil, errors.New(`the arguments must be a JSON object, such as {"name": "value"}`)
	}
	err = decodeObject(params, text, func(p Param) reflect.Value {
		if p.index == nil {
			return reflect.ValueOf(&fields).Elem()
		}
		return into.FieldByIndex(p.index)
	})
	return fields, err
}

func decodeObject(params []Param, text string, target func(Param) reflect.Value) error {
	seen, given := map[string]bool{}, map[string]bool{}
	s := jsonscan.New(text)
	for name := range s.Keys() {
		i := slices.IndexFunc(params, func(p Param) bool { return p.Name == name })
		if i < 0 {
			return unknownArgument(name, params)
		}
		p, value := params[i], s.Value()
		if seen[name] {
			return fmt.Errorf("%s is given twice: give it once", p.label())
		}
		seen[name] = true
		// Models fill in arguments that they mean to leave out.
		if value == "null" || value == `""` && (p.Type != "string" || p.Enum != nil) {
			continue
		}
		field := target(p)
		if err := p.decode(value, field); err != nil {
			return fmt.Errorf("%s: %w", p.label(), err)
		}
		switchedOff := p.Xor != "" && field.Kind() == reflect.Bool && !field.Bool() // it makes no choice
		given[name] = !isEmpty(value, field) && !switchedOff
	}
	return checkPresence(params, given)
}

// isEmpty is false for a pointer to empty text, which is how an update clears a value.
func isEmpty(value string, field reflect.Value) bool {
	if field.Kind() == reflect.Slice {
		return field.Len() == 0
	}
	return field.Kind() != reflect.Pointer && strings.TrimSpace(jsonscan.Text(value)) == ""
}

func unknownArgument(name string, params []Param) error {
	if len(params) == 0 {
		return fmt.Errorf("unknown argument %.60q: this tool takes none", name)
	}
	names := make([]string, len(params))
	for i, p := range params {
		names[i] = p.Name
	}
	return fmt.Errorf("unknown argument %.60q; did you mean %q? The arguments are: %s", name, match.Nearest(name, names, 1)[0], strings.Join(names, ", "))
}

func checkPresence(params []Param, given map[string]bool) error {
	for _, p := range params {
		var rivals, present []string
		for _, other := range params {
			if other.Name == p.Name || p.Xor != "" && other.Xor == p.Xor {
				rivals = append(rivals, other.label())
				if given[other.Name] {
					present = append(present, other.label())
				}
			}
		}
		if len(present) > 1 {
			return fmt.Errorf("%s cannot be given together: choose one", strings.Join(present, " and "))
		}
		if p.Required && len(present) == 0 {
			return missingError{names: strings.Join(rivals, " or "), help: p.Help}
		}
	}
	return nil
}

type missingError struct{ names, help string }

// Error has the words that clickup-cli's callers match on.
func (e missingError) Error() string { return "Missing required parameter: " + e.names }

func (e missingError) Hint() string { return e.help }

// unstringify undoes the habit of some hosts to send an array or object inside a string.
func unstringify(value string, opening byte) string {
	if inner := strings.TrimSpace(jsonscan.Text(value)); inner != "" && inner[0] == opening && json.Valid([]byte(inner)) {
		return inner
	}
	return value
}

func (p Param) decode(value string, into reflect.Value) error {
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	switch target := into.Addr().Interface().(type) {
	case *Value:
		target.text = value
		return nil
	case *NamedValues:
		value = namedValuesAsArray(value)
	}
	switch schemaType(into.Type()) {
	case "array":
		return p.decodeArray(unstringify(value, '['), into)
	case "object":
		if value = unstringify(value, '{'); value[0] == '{' {
			return decodeObject(paramsOf(into.Type(), false), value, func(p Param) reflect.Value { return into.FieldByIndex(p.index) })
		}
		if !readsText(into.Type()) {
			return fmt.Errorf("want a JSON object, not %.60s", value)
		}
	}
	if value[0] == '{' || value[0] == '[' || value == "null" {
		return fmt.Errorf("want one %s, not %.60s", schemaType(into.Type()), value)
	}
	return p.decodeText(jsonscan.Text(value), into)
}

func (p Param) decodeArray(value string, into reflect.Value) error {
	if value[0] != '[' {
		value = "[" + value + "]"
	}
	into.Set(reflect.MakeSlice(into.Type(), 0, 0))
	s := jsonscan.New(value)
	for i := range s.Elements() {
		item := s.Value()
		if !p.verbatim && strings.TrimSpace(jsonscan.Text(item)) == "" {
			return fmt.Errorf("item %d is empty: leave it out", i+1)
		}
		into.Set(reflect.Append(into, reflect.Zero(into.Type().Elem())))
		if err := p.decode(item, into.Index(i)); err != nil {
			return err
		}
	}
	return nil
}

func (p Param) decodeText(text string, into reflect.Value) error {
	word := strings.TrimSpace(text)
	if p.Enum != nil {
		i := slices.IndexFunc(p.Enum, func(value string) bool { return strings.EqualFold(value, word) })
		if i < 0 {
			return fmt.Errorf("%.60q is not one of: %s", text, strings.Join(p.Enum, ", "))
		}
		text = p.Enum[i]
	}
	if target, ok := into.Addr().Interface().(encoding.TextUnmarshaler); ok {
		return target.UnmarshalText([]byte(text))
	}
	switch into.Kind() {
	case reflect.String:
		into.SetString(text)
	case reflect.Bool:
		b, err := strconv.ParseBool(word)
		if err != nil {
			return fmt.Errorf("want true or false, not %.60q", text)
		}
		into.SetBool(b)
	default:
		return p.decodeNumber(word, into)
	}
	return nil
}

func (p Param) decodeNumber(word string, into reflect.Value) error {
	number, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return fmt.Errorf("want a number, not %.60q", word)
	}
	if least, err := p.minimum.Float64(); err == nil && number < least {
		return fmt.Errorf("must be at least %s, not %s", p.minimum, word)
	}
	if into.CanFloat() {
		into.SetFloat(number)
		return nil
	}
	const exactInFloat = 1 << 53
	whole, err := strconv.ParseInt(word, 10, 64)
	if err != nil && number == math.Trunc(number) && math.Abs(number) < exactInFloat {
		whole, err = int64(number), nil
	}
	if err != nil || into.OverflowInt(whole) {
		return fmt.Errorf("want a whole number of a usual size, not %.60q", word)
	}
	into.SetInt(whole)
	return nil
}
