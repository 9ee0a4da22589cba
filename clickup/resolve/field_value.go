package resolve

import (
	"context"
	"encoding/json"
	"fmt"
	"math"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/parse"
)

// FieldValue reads a JSON value for a field. It takes ClickUp's own shapes, and also options,
// people, tasks and dates as a person would give them. A number, boolean, array or object may come
// inside a string, and a list as text with commas. People and tasks are added to those that the field has.
func (r *Resolver) FieldValue(ctx context.Context, field clickup.Field, value json.RawMessage) (clickup.FieldValue, error) {
	return search(r, func(l *lookup) (clickup.FieldValue, error) {
		set, err := l.fieldValue(ctx, field, input(value))
		return set, about(field, err)
	})
}

func (l *lookup) fieldValue(ctx context.Context, field clickup.Field, in input) (clickup.FieldValue, error) {
	if in.missing() {
		return clickup.FieldValue{}, fmt.Errorf("%w: it needs a value; to empty it, clear it", clickup.ErrInvalid)
	}
	switch field.Type {
	case clickup.FieldText, clickup.FieldShortText:
		return clickup.TextValue(in.text()), nil
	case clickup.FieldURL, clickup.FieldEmail, clickup.FieldPhone:
		return clickup.TextValue(in.word()), nil
	case clickup.FieldNumber, clickup.FieldCurrency:
		number, err := in.number()
		return clickup.NumberValue(number), err
	case clickup.FieldRating:
		return ratingValue(field.Config.Count, in)
	case clickup.FieldCheckbox:
		checked, err := in.boolean()
		return clickup.CheckboxValue(checked), err
	case clickup.FieldDate:
		date, err := l.DateToStore(ctx, in.word())
		// Bare milliseconds are ClickUp's own form, which shows only the day.
		return clickup.DateValue(date.Time, date.HasTime && !isID(in.word())), err
	case clickup.FieldDropDown:
		id, err := l.option(ctx, field, in)
		return clickup.OptionValue(id), err
	case clickup.FieldLabels:
		ids, err := l.options(ctx, field, in)
		return clickup.LabelsValue(ids...), err
	case clickup.FieldUsers:
		return l.usersValue(ctx, in)
	case clickup.FieldTasks, clickup.FieldRelationship:
		tasks, err := convertChange(in, func(in input) (clickup.TaskRef, error) { return l.nativeTask(ctx, in) })
		return clickup.TasksValue(tasks), err
	case clickup.FieldAttachment:
		ids, err := convertChange(in, verbatim)
		return clickup.FilesValue(ids), err
	case clickup.FieldManualProgress:
		return progressValue(field.Config, in)
	case clickup.FieldLocation:
		return placeValue(in)
	case clickup.FieldAutomaticProgress, clickup.FieldFormula, "rollup", "votes", "button":
		return clickup.FieldValue{}, fmt.Errorf("%w: ClickUp works out the value of a %s field, so it cannot be set", clickup.ErrInvalid, field.Type)
	}
	return l.valueByShape(ctx, in)
}

// valueByShape serves a field whose type is new, or could not be read. ClickUp is left to judge the value.
func (l *lookup) valueByShape(ctx context.Context, in input) (clickup.FieldValue, error) {
	switch in.first() {
	case '"':
		return clickup.TextValue(in.text()), nil
	case 't', 'f':
		return clickup.CheckboxValue(in.first() == 't'), nil
	case '[':
		return clickup.LabelsValue(each.Of(in.items(), input.word)...), nil
	case '{':
		if ids, err := convertChange(in, verbatim); err == nil {
			if !slices.ContainsFunc(slices.Concat(ids.Add, ids.Remove), func(id string) bool { return !isID(id) }) {
				return l.usersValue(ctx, in)
			}
			return clickup.GroupsValue(ids), nil // tasks, groups and files are sent alike
		}
		if progress, err := progressValue(clickup.FieldConfig{}, in); err == nil {
			return progress, nil
		}
		return placeValue(in)
	}
	number, err := in.number()
	return clickup.NumberValue(number), err
}

func verbatim(in input) (string, error) { return in.word(), nil }

// nativeTask avoids custom ids, which could not go in one request with the id of the task that is changed.
func (l *lookup) nativeTask(ctx context.Context, in input) (clickup.TaskRef, error) {
	task, err := l.Task(ctx, in.word())
	if err != nil {
		return task, err
	}
	return l.NativeTask(ctx, task)
}

func optionSet(field clickup.Field) match.Set[clickup.FieldOption] {
	return match.Set[clickup.FieldOption]{Kind: "option", Items: field.Config.Options, Describe: func(o clickup.FieldOption) match.Entry {
		return match.Entry{ID: o.ID, Name: o.Name}
	}}
}

// option finds an option by id, name, or the index by which ClickUp reports a drop-down's. Where
// names have digits, only a JSON number is an index: "1" among P1 and P2 must not pick P2.
func (l *lookup) option(ctx context.Context, field clickup.Field, in input) (string, error) {
	set := optionSet(field)
	named, err := withKinds(set.Exact(in.word()))
	indexed := slices.IndexFunc(set.Items, func(o clickup.FieldOption) bool { return strconv.Itoa(o.OrderIndex) == in.word() })
	numbered := slices.ContainsFunc(set.Items, func(o clickup.FieldOption) bool { return strings.ContainsAny(o.Name, "0123456789") })
	if field.Type != clickup.FieldDropDown || numbered && in.first() == '"' {
		indexed = -1
	}
	switch {
	case err == nil && indexed >= 0 && set.Items[indexed].ID != named.ID:
		other := set.Items[indexed]
		return "", fmt.Errorf("%w: %s may be the option of that name (id %s) or the index of %q (id %s); give the id, or the name as a JSON string",
			clickup.ErrInvalid, in.word(), named.ID, other.Name, other.ID)
	case err == nil:
		return named.ID, nil
	case indexed >= 0:
		return set.Items[indexed].ID, nil
	}
	named, err = choose(ctx, set, in.word(), l.strict)
	return named.ID, err
}

func (l *lookup) options(ctx context.Context, field clickup.Field, in input) ([]string, error) {
	if in.opened().first() == '{' {
		return nil, in.isNot("a list of options: give all that the field should have")
	}
	return parse.Options(optionSet(field), in.word(), func(name string) (string, error) { return l.option(ctx, field, quoted(name)) })
}

func (l *lookup) usersValue(ctx context.Context, in input) (clickup.FieldValue, error) {
	groups, err := convertChange(in, verbatim)
	if err == nil && !slices.ContainsFunc(slices.Concat(groups.Add, groups.Remove), func(id string) bool { return !IsFieldID(id) }) {
		return clickup.GroupsValue(groups), nil // a user group's id is a UUID too
	}
	people, err := convertChange(in, func(in input) (int64, error) { return l.person(ctx, in.word()) })
	return clickup.UsersValue(people), err
}

func ratingValue(highest int, in input) (clickup.FieldValue, error) {
	if highest == 0 {
		highest = 5
	}
	rating, err := strconv.Atoi(in.word())
	if err != nil || rating < 0 || rating > highest {
		return clickup.FieldValue{}, in.isNot(fmt.Sprintf("a whole number from 0 to %d", highest))
	}
	return clickup.RatingValue(rating), nil
}

func progressValue(config clickup.FieldConfig, in input) (clickup.FieldValue, error) {
	var shape struct{ Current json.RawMessage }
	if in.object(&shape) {
		in = input(shape.Current)
	}
	text, percent := strings.CutSuffix(in.word(), "%")
	current, err := quoted(text).number()
	bounded := config.End > config.Start
	if percent && bounded {
		current = config.Start + current*(config.End-config.Start)/100
	}
	if err == nil && bounded && (current < config.Start || current > config.End) {
		err = in.isNot(fmt.Sprintf("between %g and %g", config.Start, config.End))
	}
	return clickup.ProgressValue(current), err
}

func placeValue(in input) (clickup.FieldValue, error) {
	var shape struct {
		Location *clickup.Coordinates
		Address  string `json:"formatted_address"`
		PlaceID  string `json:"place_id"` // comes with a value that was read back
	}
	if !in.object(&shape) {
		if pair, err := convert(in.items(), input.number); err == nil && len(pair) == 2 {
			shape.Location, shape.Address = &clickup.Coordinates{Lat: pair[0], Lng: pair[1]}, fmt.Sprintf("%g, %g", pair[0], pair[1])
		} else {
			shape.Location = nil
		}
	}
	if at := shape.Location; at == nil || math.Abs(at.Lat) > 90 || math.Abs(at.Lng) > 180 {
		return clickup.FieldValue{}, in.isNot(`a location: give "latitude, longitude", or {"location": {"lat": …, "lng": …}, "formatted_address": …}`)
	}
	return clickup.PlaceValue(clickup.Place{Coordinates: *shape.Location, Address: shape.Address}), nil
}
