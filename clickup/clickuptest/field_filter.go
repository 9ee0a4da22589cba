package clickuptest

import (
	"cmp"
	"encoding/json"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

// fieldCondition is one element of the custom_fields filter.
type fieldCondition struct {
	FieldID  string `json:"field_id"`
	Operator string
	Value    operands
}

// operands is a condition's value, whether it is a scalar, an array or a range object.
type operands []string

func (o *operands) UnmarshalJSON(data []byte) error {
	items := []json.RawMessage{data}
	switch data[0] {
	case '[':
		items = parse[[]json.RawMessage](data)
	case '{':
		bounds := parse[map[string]json.RawMessage](data)
		items = []json.RawMessage{bounds["low_value"], bounds["high_value"]}
	}
	*o = each.Of(items, func(item json.RawMessage) string {
		var text string
		if json.Unmarshal(item, &text) != nil {
			return string(item)
		}
		return text
	})
	return nil
}

func (c *call) fieldConditions() []fieldCondition {
	var conditions []fieldCondition
	if raw := c.query.Get("custom_fields"); raw != "" {
		unmarshal([]byte(raw), &conditions)
	}
	if raw := c.query.Get("custom_field"); raw != "" {
		conditions = append(conditions, parse[fieldCondition]([]byte(raw)))
	}
	for _, condition := range conditions {
		condition.holds(nil, false) // refuse a bad one even if no task is tested
	}
	return conditions
}

func (fc fieldCondition) matches(t *task) bool {
	for f, value := range t.values {
		if f.ID == fc.FieldID {
			return fc.holds(f.terms(value), f.Type == "text" || f.Type == "short_text")
		}
	}
	return fc.holds(nil, false)
}

// terms returns the strings by which a filter may name a value.
func (f *field) terms(value any) []string {
	switch v := value.(type) {
	case string:
		return []string{v}
	case int:
		return []string{f.Config.Options[v].ID, itoa(v)}
	case []string:
		return v
	case []*user:
		return each.Of(v, func(u *user) string { return itoa(u.ID) })
	case []relatedTask:
		return each.Of(v, func(r relatedTask) string { return r.ID })
	case []*attachment:
		return each.Of(v, func(a *attachment) string { return a.ID })
	case progress:
		return []string{v.Current.String()}
	case location:
		return []string{v.Address}
	}
	return nil
}

func (fc fieldCondition) holds(terms []string, isText bool) bool {
	has := func(want string) bool {
		return slices.ContainsFunc(terms, func(term string) bool { return compareTerms(term, want) == 0 })
	}
	like := func(want string) bool { // on text, = means contains
		return has(want) || isText && len(terms) > 0 && strings.Contains(strings.ToLower(terms[0]), strings.ToLower(want))
	}
	is := func(operand int, signs ...int) bool {
		demand(operand < len(fc.Value), "Operator %s lacks a value", fc.Operator)
		return len(terms) > 0 && slices.Contains(signs, compareTerms(terms[0], fc.Value[operand]))
	}
	switch fc.Operator {
	case "IS NULL":
		return len(terms) == 0
	case "IS NOT NULL":
		return len(terms) > 0
	case "=", "!=":
		return slices.ContainsFunc(fc.Value, like) == (fc.Operator == "=")
	case "==", "ANY":
		return slices.ContainsFunc(fc.Value, has)
	case "!==", "NOT ANY":
		return !slices.ContainsFunc(fc.Value, has)
	case "ALL", "NOT ALL":
		return (count(fc.Value, has) == len(fc.Value)) == (fc.Operator == "ALL")
	case "<":
		return is(0, -1)
	case "<=":
		return is(0, -1, 0)
	case ">":
		return is(0, 1)
	case ">=":
		return is(0, 1, 0)
	}
	demand(fc.Operator == "RANGE", "Operator %q invalid", fc.Operator)
	return is(1, -1, 0) && is(0, 1, 0)
}

func compareTerms(a, b string) int {
	x, errA := strconv.ParseFloat(a, 64)
	y, errB := strconv.ParseFloat(b, 64)
	if errA != nil || errB != nil {
		return strings.Compare(a, b)
	}
	return cmp.Compare(x, y)
}
