package clickuptest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func fieldRoutes() routes {
	return routes{
		"GET /v2/list/{list}/field":            getFields,
		"GET /v2/folder/{folder}/field":        getFields,
		"GET /v2/space/{space}/field":          getFields,
		"GET /v2/team/{team}/field":            getFields,
		"POST /v2/task/{task}/field/{field}":   setField,
		"DELETE /v2/task/{task}/field/{field}": clearField,
	}
}

// Field describes a custom field for [Server.AddField].
type Field struct {
	Name string
	// Type is one of text, short_text, url, email, phone, number, currency, checkbox, date, emoji,
	// drop_down, labels, users, tasks, location, manual_progress, attachment or button; or one that
	// cannot be set, such as automatic_progress, formula or votes.
	Type      string
	Options   []string // of a drop_down or labels field
	Required  bool
	TaskTypes []int64 // the only task types that have the field; all if empty
}

type field struct {
	ID             string      `json:"id"`
	Name           string      `json:"name"`
	Type           string      `json:"type"`
	Config         fieldConfig `json:"type_config"`
	Created        millis      `json:"date_created"`
	HideFromGuests bool        `json:"hide_from_guests"`
	Required       bool        `json:"required"`
	taskTypes      []int64
	files          []*attachment // uploaded for an attachment field
}

type fieldConfig struct {
	Options      []*fieldOption `json:"options,omitzero"`
	Precision    int            `json:"precision,omitempty"`
	CurrencyType string         `json:"currency_type,omitempty"`
	Count        int            `json:"count,omitempty"`
	CodePoint    string         `json:"code_point,omitempty"`
	Start        *int           `json:"start,omitempty"`
	End          int            `json:"end,omitempty"`
}

// fieldOption has a name in a dropdown, and a label in a labels field.
type fieldOption struct {
	ID         string     `json:"id"`
	Name       string     `json:"name,omitempty"`
	Label      string     `json:"label,omitempty"`
	Color      nullString `json:"color"`
	OrderIndex int        `json:"orderindex"`
}

func (o *fieldOption) text() string { return cmp.Or(o.Name, o.Label) }

func (c *call) newField(in *place, id string, spec Field) *field {
	demandName("Field", spec.Name)
	f := &field{ID: id, Name: spec.Name, Type: spec.Type, Created: c.now, Required: spec.Required, taskTypes: spec.TaskTypes}
	switch f.Type {
	case "drop_down", "labels":
		f.Config.Options = []*fieldOption{}
		for i, name := range spec.Options {
			option := &fieldOption{ID: c.newUUID(), Name: name, OrderIndex: i}
			if f.Type == "labels" {
				option.Name, option.Label = "", name
			}
			f.Config.Options = append(f.Config.Options, option)
		}
	case "currency":
		f.Config = fieldConfig{Precision: 2, CurrencyType: "USD"}
	case "emoji":
		f.Config = fieldConfig{Count: 5, CodePoint: "2b50"}
	case "manual_progress":
		f.Config = fieldConfig{Start: new(0), End: 100}
	}
	in.fields = append(in.fields, f)
	return f
}

// allFields returns the fields of p and of what holds it.
func (p *place) allFields() []*field {
	if p == nil {
		return nil
	}
	return with(p.parent.allFields(), p.fields...)
}

func (t *task) fields() []*field {
	all := t.list.allFields()
	for _, l := range t.alsoIn {
		all = with(all, l.allFields()...)
	}
	return where(all, func(f *field) bool { return len(f.taskTypes) == 0 || slices.Contains(f.taskTypes, int64(t.typeID)) })
}

func (t *task) field(id string) *field {
	f := find(t.fields(), func(f *field) bool { return f.ID == id })
	demand(f != nil, "Custom field %s does not apply to this task", id)
	return f
}

// fieldValue is a field on a task. One that is not set has no value key.
type fieldValue struct {
	*field
	Value any `json:"value,omitempty"`
}

func (t *task) fieldValues() []fieldValue {
	return each.Of(t.fields(), func(f *field) fieldValue { return fieldValue{f, t.values[f]} })
}

// getFields gives a list every field that it can use, and other places only their own.
func getFields(c *call) any {
	type appliedObject struct {
		Type int   `json:"object_type"`
		ID   int64 `json:"object_id"`
	}
	type reply struct {
		*field
		Applied []appliedObject `json:"applied_objects,omitempty"`
	}
	const taskTypeObject = 19
	in := c.place()
	fields := in.fields
	if in.kind == kindList {
		fields = in.allFields()
	}
	return keyed("fields", each.Of(fields, func(f *field) reply {
		if !c.flag("include_applied_objects") {
			return reply{field: f}
		}
		return reply{f, each.Of(f.taskTypes, func(id int64) appliedObject { return appliedObject{taskTypeObject, id} })}
	}))
}

func setField(c *call) any {
	t := c.task()
	f, ws := t.field(c.params["field"]), t.list.ws
	if c.plan == Free && ws.fieldWrites >= 60 {
		fail(http.StatusForbidden, "PAYWALL_004", "Your plan is limited to 60 usages of feature, 60 usage.")
	}
	c.editTagsOrFields(t, func(t *task) { c.setValue(t, f, decode[fieldBody](c)) })
	ws.fieldWrites++
	return done{}
}

func clearField(c *call) any {
	c.editTagsOrFields(c.task(), func(t *task) { t.storeValue(t.field(c.params["field"]), nil) })
	return done{}
}
