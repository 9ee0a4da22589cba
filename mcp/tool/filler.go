package tool

import (
	"cmp"
	"context"
	"encoding"
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// This file holds the rule for filler, which the package's doc states.

const clearArgument = "clear"

// clearing is how an argument takes a value away.
type clearing struct {
	possible bool   // the "clear" argument may name it
	value    string // the JSON that clears it
	byEmpty  bool   // an empty value clears it too
	alone    bool   // but only as the call's one change, since what is lost is someone's writing
}

func clearingOf(p Param) clearing {
	tag, tagged := p.field.Tag.Lookup("clear")
	t := indirect(p.field.Type)
	switch {
	case tag == "-" || p.Required:
		return clearing{}
	case tag != "":
		return clearing{possible: true, value: quote(tag)}
	case p.field.Type.Kind() != reflect.Pointer:
		return clearing{}
	case p.Type == "array":
		return clearing{possible: true, value: "[]", byEmpty: true}
	case p.Type != "string" || p.Enum != nil || !tagged && refusesEmpty(t):
		return clearing{}
	}
	return clearing{possible: true, value: `""`, byEmpty: true, alone: p.Name == "description" || p.Name == "content" || p.has("file")}
}

func refusesEmpty(t reflect.Type) bool {
	reader, ok := reflect.New(t).Interface().(encoding.TextUnmarshaler)
	return ok && reader.UnmarshalText(nil) != nil
}

// clearParam returns the "clear" argument of a tool that has something to clear. A command
// gets it only by a tag, since in a shell a pointer more often marks an optional setting.
func clearParam(params []Param, shell bool) (_ Param, wanted bool) {
	var names []string
	for _, p := range params {
		if p.clearing.possible {
			names, wanted = append(names, p.Name), wanted || !shell || p.has("clear")
		}
	}
	if !wanted || indexOf(params, clearArgument) >= 0 {
		return Param{}, false
	}
	p := addedParam(clearArgument, "What to empty", names)
	if shell {
		p.Flags = []string{clearArgument}
	}
	return p, true
}

// weight is how much a value says.
type weight int

const (
	null weight = iota
	empty
	zero
	full
)

// member is one argument as it was sent.
type member struct {
	param  *Param // nil if there is no such argument
	name   string
	value  string
	weight weight
}

func membersOf(params []Param, object string) (members []member) {
	s := jsonscan.New(object)
	for name := range s.Keys() {
		m := member{name: name, value: s.Value(), weight: full}
		if i := indexOf(params, name); i >= 0 {
			m.param = &params[i]
			m.weight = m.param.weigh(m.value)
		}
		members = append(members, m)
	}
	return members
}

func (p *Param) weigh(value string) weight {
	switch {
	case value == "null":
		return null
	case p.verbatim && p.Type == "string":
		return full
	case value == `""`, !p.Required && isBlank(value):
		return empty
	case indirect(p.field.Type) == reflect.TypeFor[Value]():
		return full
	case p.Type == "array" && !p.verbatim && !isZero(value):
		if slices.ContainsFunc(p.items(value), func(item string) bool { return item != `""` && !p.isEmptyObject(item) }) {
			return full
		}
		return empty
	case value == "[]" || p.isEmptyObject(value):
		return empty
	case !isZero(value) && (p.Type == "string" || !isZero(jsonscan.Text(value))): // some hosts send numbers and booleans as strings
		return full
	case !p.Required && (p.Type == "integer" || p.Type == "number") && !p.allows("0"): // it can mean nothing else
		return empty
	}
	return zero
}

// isBlank is true of a JSON string that holds only space, which some models send for "nothing".
func isBlank(value string) bool {
	return strings.HasPrefix(value, `"`) && strings.TrimSpace(jsonscan.Text(value)) == ""
}

func isZero(word string) bool {
	if word == "false" {
		return true
	}
	if word == "" || word[0] != '0' {
		return false
	}
	number, err := strconv.ParseFloat(word, 64)
	return err == nil && number == 0
}

func (p *Param) allows(word string) bool {
	_, err := p.accept(word)
	return err == nil
}

// isEmptyObject is true of {}, and of an object that holds nothing but filler.
func (p *Param) isEmptyObject(value string) bool {
	if p.members == nil {
		return false
	}
	if value = unstringify(value, '{'); value[0] != '{' {
		return false
	}
	members := membersOf(p.members, value)
	if slices.ContainsFunc(members, func(m member) bool { return m.weight == full && m.value != `""` }) {
		return false
	}
	return ignoresEmpty(members) || !slices.ContainsFunc(members, func(m member) bool { return m.weight != null })
}

// hasFiller reports whether an object, or any object inside it, has an empty value that must be ignored.
func hasFiller(members []member) bool {
	return ignoresEmpty(members) || slices.ContainsFunc(members, func(m member) bool {
		if m.param == nil || m.param.members == nil || m.weight != full {
			return false
		}
		return slices.ContainsFunc(m.param.items(m.value), func(item string) bool {
			item = unstringify(item, '{')
			return item[0] == '{' && hasFiller(membersOf(m.param.members, item))
		})
	})
}

func ignoresEmpty(members []member) bool {
	cleared := namesToClear(members)
	for _, m := range members {
		if m.weight != empty || slices.Contains(cleared, m.name) {
			continue
		}
		changesMore := func(other member) bool { return other.name != m.name && other.weight != null && other.param.isChange() }
		if c := m.param.clearing; !c.byEmpty || c.alone && slices.ContainsFunc(members, changesMore) {
			return true
		}
	}
	return false
}

// isChange is false for an argument that says what to change, or how. Required ones are taken for that.
func (p *Param) isChange() bool {
	return p != nil && cmp.Or(p.field.Tag.Get("change"), strconv.FormatBool(!p.Required)) == "true"
}

func (m member) isClear() bool {
	return m.param != nil && m.name == clearArgument && m.param.field.Index == nil
}

// namesToClear returns the arguments that "clear" names.
func namesToClear(members []member) (names []string) {
	if i := slices.IndexFunc(members, member.isClear); i >= 0 && members[i].weight == full {
		for _, item := range members[i].param.items(members[i].value) {
			if name, err := members[i].param.choose(jsonscan.Text(item)); err == nil && !slices.Contains(names, name) {
				names = append(names, name)
			}
		}
	}
	return names
}

// withoutFiller returns the members of an object in a call with filler, with that filler turned to null.
func (d *decoder) withoutFiller(members []member, at string) []member {
	cleared := namesToClear(members)
	// An update tells a zero from an absent value by a pointer. Any other write changes something by being called.
	updates := d.writes && slices.ContainsFunc(members, func(m member) bool { return m.param != nil && m.param.field.Type.Kind() == reflect.Pointer })
	zerosCount := updates && !slices.ContainsFunc(members, func(m member) bool { return m.weight == full && m.param.isChange() })
	for i, m := range members {
		needed := m.param != nil && m.param.Required && m.param.Xor == ""
		if m.weight != empty && (m.weight != zero || zerosCount || needed) {
			continue
		}
		members[i].weight = null
		matters := m.param.clearing.possible || m.weight == zero && m.param.field.Type.Kind() == reflect.Pointer && m.param.isChange()
		overruled := m.weight == zero && m.param.schema.Default != nil && !isZero(fmt.Sprint(m.param.schema.Default))
		if (d.writes && matters || overruled) && !slices.Contains(cleared, m.name) {
			d.kept = append(d.kept, placeIn(at, m.name))
		}
	}
	return members
}

// withCleared returns the members of an object, with the value that clears each argument that "clear" names.
func (d *decoder) withCleared(params []Param, members []member) []member {
	for _, name := range namesToClear(members) {
		p := &params[indexOf(params, name)]
		members = slices.DeleteFunc(members, func(m member) bool {
			if m.name == name && m.weight == full && !strings.EqualFold(m.value, p.clearing.value) && !strings.EqualFold(m.value, `"none"`) {
				d.problems.Add(p.label(), fmt.Errorf("it has a new value, and %s names it too: choose one", params[indexOf(params, clearArgument)].label()))
			}
			return m.name == name
		})
		members = append(members, member{param: p, name: name, value: p.clearing.value, weight: empty})
	}
	return members
}

// noteKept tells the caller what its filler would have changed, and how to do that on purpose.
func noteKept(ctx context.Context, params []Param, kept []string) {
	if len(kept) == 0 {
		return
	}
	const mostListed = 12
	listed := strings.Join(kept[:min(len(kept), mostListed)], ", ")
	if len(kept) > mostListed {
		listed += fmt.Sprintf(" and %d more", len(kept)-mostListed)
	}
	remedy := "To set one, leave out the arguments that you do not use."
	if i := indexOf(params, clearArgument); i >= 0 && params[i].field.Index == nil {
		if j := slices.IndexFunc(kept, func(name string) bool { return slices.Contains(params[i].Enum, name) }); j >= 0 {
			remedy = fmt.Sprintf("To empty one, name it in clear, as in clear: [%q].", kept[j])
		}
	}
	Notef(ctx, "Empty values were taken as unused, so these were kept: %s. %s", listed, remedy)
}
