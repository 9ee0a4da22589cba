package resolve

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// FieldFilter returns a condition on a custom field, with names in it turned into ids. The operator
// is one of those of [clickup.FieldFilter] in any case, and "=" if empty. On labels, people and
// tasks "=" means ANY and "!=" NOT ANY. A date with no time stands for the whole of its day.
func (r *Resolver) FieldFilter(ctx context.Context, scope Scope, field, operator string, value json.RawMessage) (clickup.FieldFilter, error) {
	operator = cmp.Or(strings.ToUpper(strings.Join(strings.Fields(operator), " ")), "=")
	return search(r, func(l *lookup) (clickup.FieldFilter, error) {
		found, err := l.field(ctx, scope, field)
		if err != nil {
			return clickup.FieldFilter{}, err
		}
		filter := clickup.FieldFilter{FieldID: found.ID, Operator: operator}
		err = l.condition(ctx, &filter, found, input(value))
		return filter, about(found, err)
	})
}

// condition sets the value of filter, and its operator where the field's type needs another.
func (l *lookup) condition(ctx context.Context, filter *clickup.FieldFilter, field clickup.Field, in input) (err error) {
	switch {
	case strings.HasPrefix(filter.Operator, "IS "):
		if !in.missing() && in.word() != "" {
			return fmt.Errorf("%w: %s takes no value", clickup.ErrInvalid, filter.Operator)
		}
		return nil
	case in.missing():
		return fmt.Errorf("%w: %s needs a value; IS NULL finds the tasks with none", clickup.ErrInvalid, filter.Operator)
	case filter.Operator == "RANGE":
		filter.Value, err = l.bounds(ctx, field, in)
		return err
	}
	holdsSeveral := slices.Contains([]clickup.FieldType{clickup.FieldLabels, clickup.FieldUsers, clickup.FieldTasks, clickup.FieldRelationship}, field.Type)
	if holdsSeveral || field.Type == clickup.FieldDropDown && in.opened().first() == '[' {
		filter.Operator = cmp.Or(map[string]string{"=": "ANY", "==": "ANY", "!=": "NOT ANY", "!==": "NOT ANY"}[filter.Operator], filter.Operator)
	}
	several := strings.HasSuffix(filter.Operator, "ANY") || strings.HasSuffix(filter.Operator, "ALL")
	switch {
	case several && len(in.items()) == 0:
		return in.isNot("a list with something in it")
	case several && (field.Type == clickup.FieldLabels || field.Type == clickup.FieldDropDown):
		filter.Value, err = l.options(ctx, field, in)
	case several:
		filter.Value, err = convert(in.items(), func(in input) (any, error) { return l.operand(ctx, field, in, false) })
	case field.Type == clickup.FieldDate && strings.Trim(filter.Operator, "!=") == "":
		return l.onDate(ctx, filter, in)
	default:
		filter.Value, err = l.operand(ctx, field, in, filter.Operator == ">" || filter.Operator == "<=")
	}
	return err
}

func (l *lookup) onDate(ctx context.Context, filter *clickup.FieldFilter, in input) error {
	date, err := l.DateToStore(ctx, in.word())
	switch {
	case err != nil:
		return err
	case date.HasTime:
		filter.Value = date.Time.UnixMilli()
	case filter.Operator[0] == '!':
		return fmt.Errorf("%w: ClickUp cannot leave out one day: use < or >", clickup.ErrInvalid)
	default:
		filter.Operator, filter.Value = "RANGE", []int64{date.Start().UnixMilli(), date.End().UnixMilli()}
	}
	return nil
}

func (l *lookup) bounds(ctx context.Context, field clickup.Field, in input) ([]any, error) {
	var shape struct {
		Low  json.RawMessage `json:"low_value"`
		High json.RawMessage `json:"high_value"`
	}
	ends := in.items()
	if in.object(&shape) {
		ends = []input{input(shape.Low), input(shape.High)}
	}
	if len(ends) != 2 || slices.ContainsFunc(ends, input.missing) {
		return nil, in.isNot("a range: give [low, high]")
	}
	low, err := l.operand(ctx, field, ends[0], false)
	if err != nil {
		return nil, err
	}
	high, err := l.operand(ctx, field, ends[1], true)
	return []any{low, high}, err
}

// operand reads one value to compare with. A whole day gives its start, or with late its end.
func (l *lookup) operand(ctx context.Context, field clickup.Field, in input, late bool) (any, error) {
	switch field.Type {
	case clickup.FieldText, clickup.FieldShortText, clickup.FieldURL, clickup.FieldEmail, clickup.FieldPhone:
		return in.text(), nil
	case clickup.FieldNumber, clickup.FieldCurrency, clickup.FieldRating, clickup.FieldManualProgress, clickup.FieldAutomaticProgress:
		return in.number()
	case clickup.FieldCheckbox:
		return in.boolean()
	case clickup.FieldDropDown, clickup.FieldLabels:
		return l.option(ctx, field, in)
	case clickup.FieldUsers:
		if IsFieldID(in.word()) { // a user group
			return in.word(), nil
		}
		return l.person(ctx, in.word())
	case clickup.FieldTasks, clickup.FieldRelationship:
		return l.nativeTask(ctx, in)
	case clickup.FieldDate:
		date, err := l.DateToStore(ctx, in.word())
		if late {
			return date.End().UnixMilli(), err
		}
		return date.Start().UnixMilli(), err
	}
	return json.RawMessage(in), nil
}
