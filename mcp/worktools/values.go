package worktools

import (
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func isNone(text string) bool { return !given(text) || match.Fold(text) == "none" }

func parsePriority(text string) (taskqueue.Priority, error) {
	word := match.Fold(text)
	if word == "medium" {
		return taskqueue.Normal, nil
	}
	for p := taskqueue.NoPriority; p <= taskqueue.Low; p++ {
		if word == p.String() || word == strconv.Itoa(int(p)) {
			return p, nil
		}
	}
	return 0, invalid("%q is not a priority; choose from: urgent, high, normal, low, none", text)
}

func parseEstimate(text string) (time.Duration, error) {
	if isNone(text) {
		return 0, nil
	}
	return taskqueue.ParseEstimate(text)
}

func (c *call) parseDate(text string) (date.Value, error) {
	value, err := date.Parse(text, c.now)
	if err != nil {
		return value, invalid("%w", err)
	}
	return value, nil
}

func (c *call) parseDue(text string) (taskqueue.Due, error) {
	if isNone(text) {
		return taskqueue.Due{}, nil
	}
	value, err := c.parseDate(text)
	return taskqueue.Due(value), err
}

// change reads an argument of an update: nil leaves the value alone, and "" clears it.
func change[T any](n *names, text *string, parse func(string) (T, error)) *T {
	if text == nil {
		return nil
	}
	return new(one(n, *text, parse))
}

func (n *names) fieldValues(named tool.NamedValues) (values []taskqueue.FieldValue) {
	fields := match.Set[taskqueue.Field]{Kind: "custom field", Items: n.list.Fields, Describe: func(f taskqueue.Field) match.Entry {
		return match.Entry{ID: f.ID, Name: f.Name}
	}}
	for _, item := range named {
		values = append(values, one(n, item.Name, func(name string) (value taskqueue.FieldValue, err error) {
			if value.Field, err = choose(fields, name); err != nil {
				return value, err
			}
			if slices.ContainsFunc(values, func(v taskqueue.FieldValue) bool { return v.Field.ID == value.Field.ID }) {
				return value, invalid("the custom field %q is given twice: give it once", value.Field.Name)
			}
			if value.Values, err = n.parseField(value.Field, item.Value.String()); err != nil {
				return value, fmt.Errorf("custom field %q: %w", value.Field.Name, err)
			}
			return value, nil
		}))
	}
	return values
}

// parseField puts text in the form that [taskqueue.FieldKind] gives for the field.
func (c *call) parseField(field taskqueue.Field, text string) ([]string, error) {
	if !given(text) {
		return nil, nil
	}
	var err error
	switch field.Kind {
	case taskqueue.NumberField:
		text, err = parseNumber(text)
	case taskqueue.CheckboxField:
		text, err = parseCheckbox(text)
	case taskqueue.DateField:
		var day date.Value
		day, err = c.parseDate(text)
		text = day.Time.Format(time.DateOnly)
	case taskqueue.SelectField:
		text, err = choose(match.Strings("option", field.Options), text)
	case taskqueue.MultiSelectField:
		return parseOptions(field.Options, text)
	}
	return []string{text}, err
}

func parseNumber(text string) (string, error) {
	text = strings.TrimSpace(text)
	number, err := strconv.ParseFloat(text, 64)
	switch {
	case err != nil || math.IsNaN(number) || math.IsInf(number, 0) || strings.ContainsAny(text, "xX_"):
		return "", invalid("%q is not a number: write it as in 1200.5", text)
	case json.Valid([]byte(text)):
		return text, nil // with all its digits
	}
	return strconv.FormatFloat(number, 'f', -1, 64), nil
}

func parseCheckbox(text string) (string, error) {
	switch match.Fold(text) {
	case "true", "yes", "1":
		return "true", nil
	case "false", "no", "0":
		return "false", nil
	}
	return "", invalid("%q is not true or false", text)
}

// parseOptions takes a JSON array, one option, or several with commas between.
func parseOptions(options []string, text string) (chosen []string, _ error) {
	set, several := match.Strings("option", options), []string{text}
	var array []json.RawMessage
	switch {
	case wholly(set, text):
	case json.Unmarshal([]byte(text), &array) == nil:
		several = each(array, func(item json.RawMessage) string { return jsonscan.Text(string(item)) })
	default:
		several = strings.Split(text, ",")
	}
	for _, name := range several {
		option, err := choose(set, name)
		if err != nil {
			return nil, err
		}
		if !slices.Contains(chosen, option) {
			chosen = append(chosen, option)
		}
	}
	return chosen, nil
}

func each[T, U any](items []T, convert func(T) U) []U {
	converted := make([]U, len(items))
	for i, item := range items {
		converted[i] = convert(item)
	}
	return converted
}
