package clickupboard

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func holdsPlaceholders(field clickup.Field) bool {
	return field.Type == clickup.FieldLabels && match.Fold(field.Name) == "placeholders"
}

// placeholderOf calls archived an option that a task has but its field no longer does.
func placeholderOf(option clickup.FieldOption) taskqueue.Placeholder {
	return taskqueue.Placeholder{ID: option.ID, Name: cmp.Or(option.Name, option.ID), Archived: option.Name == ""}
}

func optionName(option clickup.FieldOption) string { return cmp.Or(option.Name, option.ID) }

// fieldOf shows as text the types that taskqueue has no kind for, such as people and locations.
func fieldOf(field clickup.Field) taskqueue.Field {
	kind := taskqueue.TextField
	switch field.Type {
	case clickup.FieldNumber, clickup.FieldCurrency, clickup.FieldRating:
		kind = taskqueue.NumberField
	case clickup.FieldCheckbox:
		kind = taskqueue.CheckboxField
	case clickup.FieldDate:
		kind = taskqueue.DateField
	case clickup.FieldDropDown:
		kind = taskqueue.SelectField
	case clickup.FieldLabels:
		kind = taskqueue.MultiSelectField
	}
	return taskqueue.Field{ID: field.ID, Name: field.Name, Kind: kind, Options: each.Of(field.Config.Options, optionName), Several: holdsReferences(field)}
}

// holdsReferences reports whether a field holds any number of people, tasks or files.
func holdsReferences(field clickup.Field) bool {
	return slices.Contains([]clickup.FieldType{clickup.FieldUsers, clickup.FieldTasks, clickup.FieldRelationship, clickup.FieldAttachment}, field.Type)
}

func (r *reader) fieldValues(ctx context.Context, field clickup.Field) ([]string, error) {
	switch field.Type {
	case clickup.FieldLabels:
		return each.Of(field.Selected(), optionName), nil
	case clickup.FieldCheckbox:
		return []string{strconv.FormatBool(field.Checked())}, nil
	case clickup.FieldDate:
		at, _ := field.Time()
		due, err := r.due(ctx, at)
		return []string{due.Time.Format(time.DateOnly)}, err
	default:
		return []string{field.Display(nil)}, nil
	}
}

// setting is a custom field to write.
type setting struct {
	clickup.FieldSetting
	name   string
	clears bool
	show   func(*taskqueue.Task) // or nil. A read back could lag, so the answer is amended
}

// settings checks values against a list's fields, and converts them.
func (r *reader) settings(ctx context.Context, listID string, values []taskqueue.FieldValue) (settings []setting, _ error) {
	if len(values) == 0 {
		return nil, nil
	}
	fields, err := r.fields(ctx, listID)
	if err != nil {
		return nil, err
	}
	fields = slices.DeleteFunc(fields, holdsPlaceholders)
	for _, value := range values {
		field, err := choose("custom field", fields, value.Field.ID, func(f clickup.Field) (string, string) { return f.ID, f.Name })
		if err != nil {
			return nil, err
		}
		set := setting{FieldSetting: clickup.FieldSetting{ID: field.ID}, name: field.Name}
		if set.clears = len(value.Values) == 0 || slices.Equal(value.Values, []string{""}); !set.clears {
			if set.Value, err = r.fieldValue(ctx, field, value.Values); err != nil {
				return nil, err
			}
		}
		settings = append(settings, set)
	}
	return settings, nil
}

func (r *reader) fieldValue(ctx context.Context, field clickup.Field, values []string) (clickup.FieldValue, error) {
	var given any = values
	if holdsReferences(field) && len(values) > 1 {
		given = strings.Join(values, ",") // each may be a list with commas itself
	} else if field.Type != clickup.FieldLabels {
		if given = values[0]; len(values) > 1 {
			return clickup.FieldValue{}, taskqueue.Invalidf("the custom field %q holds one value, not %d", field.Name, len(values))
		}
	}
	if field.Type == clickup.FieldDate {
		day, err := time.Parse(time.DateOnly, values[0])
		if err != nil {
			return clickup.FieldValue{}, taskqueue.Invalidf("the custom field %q holds a date such as 2027-01-15, not %q", field.Name, values[0])
		}
		at, err := r.instant(ctx, taskqueue.Due{Time: day})
		return clickup.DateValue(at.Time, false), err
	}
	text, err := json.Marshal(given)
	if err != nil {
		return clickup.FieldValue{}, err
	}
	value, err := r.resolver.FieldValue(ctx, field, text)
	return value, translate(err)
}

// placeholders returns the setting, if one is needed, that changes a task's placeholders.
// ClickUp can only replace them all.
func (r *reader) placeholders(ctx context.Context, listID string, had []taskqueue.Placeholder, delta taskqueue.Delta) ([]setting, error) {
	if len(delta.Add)+len(delta.Remove) == 0 {
		return nil, nil
	}
	fields, err := r.fields(ctx, listID)
	if err != nil {
		return nil, err
	}
	i := slices.IndexFunc(fields, holdsPlaceholders)
	if i < 0 {
		return nil, taskqueue.Invalidf(`the list has no placeholder people: in ClickUp, give it a custom field of the type Labels named "Placeholders", with an option for each`)
	}
	describe := func(p taskqueue.Placeholder) (string, string) { return p.ID, p.Name }
	active := each.Of(fields[i].Config.Options, placeholderOf)
	before := each.Of(had, func(p taskqueue.Placeholder) string { return p.ID })
	ids := slices.Clone(before)
	for _, id := range delta.Add {
		added, addErr := choose("placeholder", active, id, describe)
		if err = errors.Join(err, addErr); !slices.Contains(ids, added.ID) {
			ids = append(ids, added.ID)
		}
	}
	for _, id := range delta.Remove {
		if !slices.Contains(before, id) {
			removed, removeErr := choose("placeholder", active, id, describe)
			id = removed.ID
			err = errors.Join(err, removeErr)
		}
		ids = slices.DeleteFunc(ids, func(kept string) bool { return kept == id })
	}
	if err != nil || slices.Equal(ids, before) {
		return nil, err
	}
	show := func(task *taskqueue.Task) {
		known := slices.Concat(active, had)
		task.Placeholders = each.Of(ids, func(id string) taskqueue.Placeholder {
			return known[slices.IndexFunc(known, func(p taskqueue.Placeholder) bool { return p.ID == id })]
		})
	}
	value := clickup.FieldSetting{ID: fields[i].ID, Value: clickup.LabelsValue(ids...)}
	return []setting{{FieldSetting: value, name: fields[i].Name, clears: len(ids) == 0, show: show}}, nil
}
