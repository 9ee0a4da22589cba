package worktools

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/parse"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func isNone(text string) bool { return !given(text) || match.Fold(text) == "none" }

func parsePriority(text string) (taskqueue.Priority, error) {
	level, err := parse.Priority(text)
	return taskqueue.Priority(level), asInvalid(err)
}

// asInvalid marks err, unless it is nil, as a [taskqueue.ErrInvalid].
func asInvalid(err error) error {
	if err == nil {
		return nil
	}
	return taskqueue.Invalidf("%w", err)
}

func parseEstimate(text string) (time.Duration, error) {
	if isNone(text) {
		return 0, nil
	}
	return taskqueue.ParseEstimate(text)
}

func (c *call) parseDate(text string) (date.Value, error) {
	value, err := date.Parse(text, c.now)
	return value, asInvalid(err)
}

func (c *call) parseStart(text string) (taskqueue.Due, error) {
	if isNone(text) {
		return taskqueue.Due{}, nil
	}
	value, err := c.parseDate(text)
	return taskqueue.Due(value), err
}

// parseDue reads a period, such as "this week", as its last day.
func (c *call) parseDue(text string) (taskqueue.Due, error) { return c.parseStart(date.AtEnd(text)) }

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
		value := one(n, item.Name, func(name string) (value taskqueue.FieldValue, err error) {
			if value.Field, err = choose(n.ctx, fields, name); err != nil {
				return value, err
			}
			if value.Values, err = n.parseField(value.Field, item.Value.String()); err != nil {
				return value, fmt.Errorf("custom field %q: %w", value.Field.Name, err)
			}
			return value, nil
		})
		if n.err == nil {
			values, n.err = collect(values, value)
		}
	}
	return values
}

// collect adds next to values. A field that is given twice gets both, if it takes several.
func collect(values []taskqueue.FieldValue, next taskqueue.FieldValue) ([]taskqueue.FieldValue, error) {
	i := slices.IndexFunc(values, func(v taskqueue.FieldValue) bool { return v.Field.ID == next.Field.ID })
	switch {
	case i < 0:
		return append(values, next), nil
	case len(values[i].Values) == 0 || len(next.Values) == 0:
		return nil, taskqueue.Invalidf("the custom field %q is given twice, once to clear it: give it once", next.Field.Name)
	case next.Field.Kind != taskqueue.MultiSelectField && !next.Field.Several:
		return nil, taskqueue.Invalidf("the custom field %q is given twice, but holds one value: give it once", next.Field.Name)
	}
	for _, value := range next.Values {
		if !slices.Contains(values[i].Values, value) {
			values[i].Values = append(values[i].Values, value)
		}
	}
	return values, nil
}

// parseField puts text in the form that [taskqueue.FieldKind] gives for the field.
func (c *call) parseField(field taskqueue.Field, text string) ([]string, error) {
	if !given(text) {
		return nil, nil
	}
	options := match.Strings("option", field.Options)
	option := func(name string) (string, error) { return choose(c.ctx, options, name) }
	switch field.Kind {
	case taskqueue.NumberField:
		number, err := parse.Number(text)
		return []string{number.String()}, asInvalid(err)
	case taskqueue.CheckboxField:
		checked, err := parse.Checkbox(text)
		return []string{strconv.FormatBool(checked)}, asInvalid(err)
	case taskqueue.DateField:
		day, err := c.parseDate(text)
		return []string{day.Time.Format(time.DateOnly)}, err
	case taskqueue.SelectField:
		name, err := option(text)
		return []string{name}, err
	case taskqueue.MultiSelectField:
		return parse.Options(options, text, option)
	}
	return []string{text}, nil
}
