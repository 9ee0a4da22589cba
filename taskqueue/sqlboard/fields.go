package sqlboard

import (
	"context"
	"math"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func (e *edit) applyFields(ctx context.Context, u taskqueue.TaskUpdate) error {
	if len(u.Fields) == 0 {
		return nil
	}
	fields, err := fieldsOf(ctx, e.tx, e.list)
	if err != nil {
		return err
	}
	for _, value := range u.Fields {
		field, err := pick(fieldKind, fields, value.Field.ID, describeField)
		if err != nil {
			return err
		}
		values, err := fieldValues(field, value.Values)
		if err != nil {
			return err
		}
		if err := e.setField(ctx, field, values); err != nil {
			return err
		}
	}
	return nil
}

func (e *edit) setField(ctx context.Context, field taskqueue.Field, values []string) error {
	statement, args := `DELETE FROM {task_fields} WHERE task_id = $1 AND field_id = $2`, []any{e.row, fieldKind.row(field.ID)}
	if len(values) > 0 {
		statement, args = `
			INSERT INTO {task_fields} AS x (task_id, field_id, value) VALUES ($1, $2, $3)
			ON CONFLICT (task_id, field_id) DO UPDATE SET value = excluded.value WHERE x.value <> excluded.value`,
			append(args, encodeStrings(values))
	}
	changed, err := e.tx.Exec(ctx, statement, args...)
	if changed > 0 {
		e.record(FieldChanged, field.Name)
	}
	return err
}

// fieldValues checks values against their field, and spells them as it does.
func fieldValues(field taskqueue.Field, values []string) (checked []string, err error) {
	if len(values) > 1 && field.Kind != taskqueue.MultiSelectField {
		return nil, taskqueue.Invalidf("the field %q takes one value", field.Name)
	}
	for _, value := range values {
		if value == "" {
			continue
		}
		if value, err = fieldValue(field, value); err != nil {
			return nil, err
		}
		include(&checked, value)
	}
	return checked, nil
}

func fieldValue(field taskqueue.Field, value string) (string, error) {
	var want string
	switch field.Kind {
	case taskqueue.SelectField, taskqueue.MultiSelectField:
		return pickName("option", field.Options, value)
	case taskqueue.NumberField:
		n, err := strconv.ParseFloat(value, 64)
		if err != nil || math.IsNaN(n) || math.IsInf(n, 0) || strings.ContainsAny(value, "xX_") {
			want = "a number, such as 12.5"
		}
	case taskqueue.CheckboxField:
		if value != "true" && value != "false" {
			want = "true or false"
		}
	case taskqueue.DateField:
		if _, err := time.Parse(time.DateOnly, value); err != nil {
			want = "a date, such as 2027-01-15"
		}
	}
	if want != "" {
		return "", taskqueue.Invalidf("the field %q takes %s, not %q", field.Name, want, value)
	}
	return value, nil
}
