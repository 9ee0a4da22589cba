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

	"github.com/invopop/jsonschema"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
)

// decoder fills the args struct of one call. It goes on after a bad value, to find them all.
type decoder struct {
	shell  bool // what is typed there is never filler
	writes bool

	filler   bool     // the call has some
	kept     []string // the places where filler would have changed something
	fields   []string // the "fields" argument, which no args struct holds
	problems Problems
}

func (d *decoder) decode(params []Param, arguments json.RawMessage, into reflect.Value) {
	text := unstringify(cmp.Or(strings.TrimSpace(string(arguments)), "null"), '{')
	if text == "null" {
		text = "{}"
	}
	if text[0] != '{' || !json.Valid([]byte(text)) {
		d.problems.Add("", errors.New(`the arguments must be a JSON object, such as {"name": "value"}`))
		return
	}
	members := membersOf(params, text)
	d.filler = !d.shell && hasFiller(members)
	d.object(params, members, into, "")
}

func (d *decoder) object(params []Param, members []member, into reflect.Value, at string) {
	wellNamed := d.checkNames(params, members, at)
	if !wellNamed && rowOf(at) < 0 {
		return
	}
	// The rest of a row is still read, since other rows may name it.
	members = slices.DeleteFunc(members, func(m member) bool { return m.param == nil })
	if d.filler {
		members = d.withoutFiller(members, at)
	}
	sent, given := map[string]bool{}, map[string]bool{}
	for _, m := range d.withCleared(params, members) {
		if m.weight == null {
			continue
		}
		p, field := m.param, d.target(m, into)
		decoded := d.value(p, p.schema, m.value, field, placeIn(at, p.label()))
		switchedOff := p.Xor != "" && field.Kind() == reflect.Bool && !field.Bool() // it makes no choice
		sent[p.Name], given[p.Name] = true, !decoded || !isEmpty(m.value, field) && !switchedOff
	}
	for i := range params {
		p := &params[i]
		if !sent[p.Name] && (p.schema.Default != nil || p.members != nil) {
			d.setDefault(p, into.FieldByIndex(p.field.Index), placeIn(at, p.label()))
		}
		if wellNamed { // or what is missing may be what was misspelt
			d.checkPresence(p, params, given, at)
		}
	}
}

// setDefault gives an absent argument its default, if it has one, and an absent struct those of its members.
func (d *decoder) setDefault(p *Param, field reflect.Value, at string) {
	switch {
	case p.schema.Default != nil:
		value, _ := marshal(p.schema.Default) // tools/list writes it too
		d.value(p, p.schema, string(value), field, at)
	case field.Kind() == reflect.Struct:
		for i := range p.members {
			member := &p.members[i]
			d.setDefault(member, field.FieldByIndex(member.field.Index), placeIn(at, member.label()))
		}
	}
}

// checkNames reports whether each member is an argument, and is given once.
func (d *decoder) checkNames(params []Param, members []member, at string) bool {
	for i, m := range members {
		switch {
		case m.param == nil:
			d.problems.Add(at, unknownArgument(m.name, params))
			return false
		case slices.ContainsFunc(members[:i], func(earlier member) bool { return earlier.name == m.name }):
			d.problems.Add(at, fmt.Errorf("%s is given twice: give it once", m.param.label()))
			return false
		}
	}
	return true
}

func (d *decoder) target(m member, object reflect.Value) reflect.Value {
	switch {
	case m.isClear():
		return reflect.ValueOf(new([]string)).Elem() // it is decoded only to be checked
	case m.param.field.Index == nil:
		return reflect.ValueOf(&d.fields).Elem()
	}
	return object.FieldByIndex(m.param.field.Index)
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
	guess := "."
	if nearest, isNear := match.Closest(fmt.Sprintf("%.100s", name), names); isNear {
		guess = fmt.Sprintf("; did you mean %q?", nearest)
	}
	return fmt.Errorf("unknown argument %.60q%s The arguments are: %s", name, guess, strings.Join(names, ", "))
}

func (d *decoder) checkPresence(p *Param, params []Param, given map[string]bool, at string) {
	if !p.Required && p.Xor == "" {
		return
	}
	var rivals, present []string
	for _, other := range params {
		if other.Name == p.Name || p.Xor != "" && other.Xor == p.Xor {
			rivals = append(rivals, placeIn(at, other.label()))
			if given[other.Name] {
				present = append(present, other.label())
			}
		}
	}
	if len(present) > 1 {
		d.problems.Add(at, fmt.Errorf("%s cannot be given together: choose one", strings.Join(present, " and ")))
	}
	if p.Required && len(present) == 0 {
		d.problems.Add(rivals[0], missingError{names: strings.Join(rivals, " or "), help: p.Help})
	}
}

// unstringify undoes the habit of some hosts to send an array or object inside a string.
func unstringify(value string, opening byte) string {
	if inner := strings.TrimSpace(jsonscan.Text(value)); inner != "" && inner[0] == opening && json.Valid([]byte(inner)) {
		return inner
	}
	return value
}

// items returns the elements of an array, in any form that hosts send one. A lone value stands for an array of one.
func (p *Param) items(value string) (items []string) {
	if indirect(p.field.Type) == reflect.TypeFor[NamedValues]() {
		value = namedValuesAsArray(value)
	}
	if value = unstringify(value, '['); value[0] != '[' {
		return []string{value}
	}
	s := jsonscan.New(value)
	for range s.Elements() {
		items = append(items, s.Value())
	}
	return items
}

// value decodes an argument or an item of it, and reports whether it found nothing wrong.
func (d *decoder) value(p *Param, schema *jsonschema.Schema, value string, into reflect.Value, at string) bool {
	before := len(d.problems.found)
	if into.Kind() == reflect.Pointer {
		into.Set(reflect.New(into.Type().Elem()))
		into = into.Elem()
	}
	kind := kindOf(into.Type())
	if kind == "object" {
		value = unstringify(value, '{')
	}
	switch {
	case into.Type() == reflect.TypeFor[Value]():
		into.Set(reflect.ValueOf(Value{value}))
		_, err := p.accept(jsonscan.Text(value))
		d.problems.Add(at, err)
	case kind == "array":
		d.array(p, schema, p.items(value), into, at)
	case kind == "object" && value[0] == '{':
		d.object(p.members, membersOf(p.members, value), into, at)
	case kind == "object" && !readsText(into.Type()):
		d.problems.Add(at, fmt.Errorf("want a JSON object, not %.60s", value))
	case value[0] == '{' || value[0] == '[' || value == "null":
		d.problems.Add(at, fmt.Errorf("want one %s, not %.60s", kind, value))
	default:
		d.problems.Add(at, p.decodeText(jsonscan.Text(value), into))
	}
	return len(d.problems.found) == before
}

func (d *decoder) array(p *Param, schema *jsonschema.Schema, items []string, into reflect.Value, at string) {
	if err := checkCount(len(items), schema.MinItems, schema.MaxItems, "items"); err != nil {
		d.problems.Add(at, err)
		return
	}
	into.Set(reflect.MakeSlice(into.Type(), len(items), len(items)))
	decoded := true
	for i, item := range items {
		place := at
		if p.members != nil && (!d.shell || unstringify(item, '{')[0] == '{') { // a flag that is typed as text needs no number
			place = Place(at, i, "")
		}
		if !p.verbatim && strings.TrimSpace(jsonscan.Text(item)) == "" {
			d.problems.Add(at, fmt.Errorf("item %d is empty: leave it out", i+1))
			return
		}
		decoded = d.value(p, cmp.Or(schema.Items, schema), item, into.Index(i), place) && decoded
	}
	if decoded && schema.UniqueItems {
		d.problems.Add(at, checkUnique(into))
	}
}

// choose returns the value of the enum that text names.
func (p *Param) choose(text string) (string, error) {
	word := strings.TrimSpace(text)
	if p.Name == clearArgument {
		word = strings.ReplaceAll(word, "-", "_") // as its flag spells it
	}
	isNumber := slices.Contains([]string{"integer", "number"}, itemSchema(p.schema).Type)
	i := slices.IndexFunc(p.Enum, func(value string) bool { return strings.EqualFold(value, word) || isNumber && sameNumber(value, word) })
	if i < 0 {
		return "", fmt.Errorf("%.60q is not one of: %s", text, strings.Join(p.Enum, ", "))
	}
	return p.Enum[i], nil
}

func sameNumber(a, b string) bool {
	x, errX := strconv.ParseFloat(a, 64)
	y, errY := strconv.ParseFloat(b, 64)
	return errX == nil && errY == nil && x == y && math.Abs(x) < exactInFloat
}

// accept holds one value to the argument's schema, and returns it as any enum spells it.
func (p *Param) accept(text string) (_ string, err error) {
	if p.Enum != nil {
		text, err = p.choose(text)
	}
	if clears := text == "" && p.clearing.byEmpty; err == nil && !clears {
		err = p.checkValue(text)
	}
	return text, err
}

func (p *Param) decodeText(text string, into reflect.Value) error {
	text, err := p.accept(text)
	if err != nil {
		return err
	}
	word := strings.TrimSpace(text)
	switch target := into.Addr().Interface().(type) {
	case encoding.TextUnmarshaler:
		return quotingLittle(target.UnmarshalText([]byte(text)), text)
	case json.Unmarshaler:
		if itemSchema(p.schema).Type == "string" || !json.Valid([]byte(word)) {
			word = quote(text)
		}
		return quotingLittle(target.UnmarshalJSON([]byte(word)), text)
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
		return decodeNumber(word, into)
	}
	return nil
}

// exactInFloat is the size below which a float64 holds every whole number.
const exactInFloat = 1 << 53

func decodeNumber(word string, into reflect.Value) error {
	number, err := strconv.ParseFloat(word, 64)
	if err != nil || math.IsNaN(number) || math.IsInf(number, 0) {
		return fmt.Errorf("want a number, not %.60q", word)
	}
	if into.CanFloat() {
		into.SetFloat(number)
		return nil
	}
	whole, err := strconv.ParseInt(word, 10, 64)
	if err != nil && number == math.Trunc(number) && math.Abs(number) < exactInFloat {
		whole, err = int64(number), nil
	}
	switch {
	case err == nil && into.CanInt() && !into.OverflowInt(whole):
		into.SetInt(whole)
	case err == nil && into.CanUint() && whole >= 0 && !into.OverflowUint(uint64(whole)):
		into.SetUint(uint64(whole))
	default:
		return fmt.Errorf("want a whole number of a usual size, not %.60q", word)
	}
	return nil
}
