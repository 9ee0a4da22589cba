package plan

import (
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/parse"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func isNone(text string) bool { return match.Fold(text) == "none" }

// asInvalid marks err, unless it is nil, as a [taskqueue.ErrInvalid].
func asInvalid(err error) error {
	if err == nil {
		return nil
	}
	return taskqueue.Invalidf("%w", err)
}

func parsePriority(text string) (taskqueue.Priority, error) {
	level, err := parse.Priority(text)
	return taskqueue.Priority(level), asInvalid(err)
}

func parseEstimate(text string) (time.Duration, error) {
	if isNone(text) {
		return 0, nil
	}
	return taskqueue.ParseEstimate(text)
}

func (n *names) parseDate(text string) (date.Value, error) {
	value, err := date.Parse(text, n.Now)
	return value, asInvalid(err)
}

func (n *names) parseStart(text string) (taskqueue.Due, error) {
	if isNone(text) {
		return taskqueue.Due{}, nil
	}
	value, err := n.parseDate(text)
	return taskqueue.Due(value), err
}

// parseDue reads a stretch of time, such as "next week", as its end.
func (n *names) parseDue(text string) (taskqueue.Due, error) { return n.parseStart(date.AtEnd(text)) }

// changed reads a value of a change: nil leaves it alone, and "" clears it.
func changed[T any](n *names, text *string, parse func(string) (T, error)) *T {
	if text == nil {
		return nil
	}
	return new(one(n, *text, parse))
}

func (n *names) fieldValues(typed []Field) (values []taskqueue.FieldValue) {
	find := once(n, KindField, func(name string) (taskqueue.Field, error) {
		return choose(n.ctx, KindField, match.Set[taskqueue.Field]{Kind: "custom field", Items: n.list.Fields, Describe: func(f taskqueue.Field) match.Entry {
			return match.Entry{ID: f.ID, Name: f.Name}
		}}, name)
	})
	add := func(item Field) error {
		field, err := find(item.Name)
		if err != nil {
			return err
		}
		parsed, err := n.parseField(field, item.Value)
		if err != nil {
			return fmt.Errorf("custom field %q: %w", field.Name, err)
		}
		values, err = collect(values, taskqueue.FieldValue{Field: field, Values: parsed})
		return err
	}
	for _, item := range typed {
		if err := add(item); err != nil {
			n.errs = append(n.errs, err)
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
		return values, taskqueue.Invalidf("the custom field %q is given twice, once to clear it: give it once", next.Field.Name)
	case next.Field.Kind != taskqueue.MultiSelectField && !next.Field.Several:
		return values, taskqueue.Invalidf("the custom field %q is given twice, but holds one value: give it once", next.Field.Name)
	}
	for _, value := range next.Values {
		if !slices.Contains(values[i].Values, value) {
			values[i].Values = append(values[i].Values, value)
		}
	}
	return values, nil
}

// parseField puts text in the form that [taskqueue.FieldKind] gives for the field.
func (n *names) parseField(field taskqueue.Field, text string) ([]string, error) {
	if !given(text) {
		return nil, nil
	}
	options := match.Strings("option", field.Options)
	option := once(n, KindOption+Kind(field.ID), func(name string) (string, error) { return choose(n.ctx, KindOption, options, name) })
	switch field.Kind {
	case taskqueue.NumberField:
		number, err := parse.Number(text)
		return []string{number.String()}, asInvalid(err)
	case taskqueue.CheckboxField:
		checked, err := parse.Checkbox(text)
		return []string{strconv.FormatBool(checked)}, asInvalid(err)
	case taskqueue.DateField:
		day, err := n.parseDate(text)
		return []string{day.Time.Format(time.DateOnly)}, err
	case taskqueue.SelectField:
		name, err := option(text)
		return []string{name}, err
	case taskqueue.MultiSelectField:
		return parse.Options(options, text, option)
	}
	return []string{text}, nil
}
