package clickup

import (
	"cmp"
	"context"
	"encoding/json"
)

// FieldService reads the definitions of custom fields, and sets them on tasks.
type FieldService struct{ c *Client }

// Field is a custom field. On a task it also has a value, which the method for its Type reads.
type Field struct {
	Raw
	ID             string          `json:"id"`
	Name           string          `json:"name"`
	Type           FieldType       `json:"type"`
	Config         FieldConfig     `json:"type_config"`
	Required       bool            `json:"required"`
	HideFromGuests bool            `json:"hide_from_guests"`
	DateCreated    Time            `json:"date_created"`
	AppliedObjects []AppliedObject `json:"applied_objects"`
	Value          json.RawMessage `json:"value,omitempty"`
}

// FieldType is the type of a custom field. ClickUp has more than are named here.
type FieldType string

// The types, grouped by the method of [Field] that reads them and the [FieldValue] that writes them.
const (
	FieldText      FieldType = "text" // Text, TextValue
	FieldShortText FieldType = "short_text"
	FieldURL       FieldType = "url"
	FieldEmail     FieldType = "email"
	FieldPhone     FieldType = "phone"

	FieldNumber   FieldType = "number" // Number, NumberValue
	FieldCurrency FieldType = "currency"

	FieldRating         FieldType = "emoji"     // Number, RatingValue
	FieldCheckbox       FieldType = "checkbox"  // Checked, CheckboxValue
	FieldDate           FieldType = "date"      // Time, DateValue
	FieldDropDown       FieldType = "drop_down" // Selected, OptionValue
	FieldLabels         FieldType = "labels"    // Selected, LabelsValue
	FieldUsers          FieldType = "users"     // Users, UsersValue and GroupsValue
	FieldTasks          FieldType = "tasks"     // Tasks, TasksValue
	FieldRelationship   FieldType = "list_relationship"
	FieldLocation       FieldType = "location"        // Place, PlaceValue
	FieldManualProgress FieldType = "manual_progress" // Progress, ProgressValue

	// These cannot be set.
	FieldAutomaticProgress FieldType = "automatic_progress" // Progress
	FieldFormula           FieldType = "formula"            // Text or Number
	FieldAttachment        FieldType = "attachment"         // Attachments
)

// FieldConfig is the settings of a field. Each type uses a few.
type FieldConfig struct {
	Options      []FieldOption `json:"options"`
	Precision    int           `json:"precision"`
	CurrencyType string        `json:"currency_type"`
	Count        int           `json:"count"` // the highest rating
	CodePoint    string        `json:"code_point"`
	Start        float64       `json:"start"` // of manual progress
	End          float64       `json:"end"`
	SingleUser   bool          `json:"single_user"`
}

// FieldOption is a choice of a drop-down or a labels field.
type FieldOption struct {
	ID         string `json:"id"`
	Name       string `json:"name"`
	Color      string `json:"color"`
	OrderIndex int    `json:"orderindex"`
}

// UnmarshalJSON also reads the name from "label", where a labels field has it.
func (o *FieldOption) UnmarshalJSON(data []byte) error {
	type plain FieldOption
	var option struct {
		plain
		Label string `json:"label"`
	}
	err := Unmarshal(data, &option)
	*o = FieldOption(option.plain)
	o.Name = cmp.Or(o.Name, option.Label)
	return err
}

// AppliedObject is a task type to which a field is tied.
type AppliedObject struct {
	Type int   `json:"object_type"`
	ID   int64 `json:"object_id"`
}

// FieldOptions asks for more of each field.
type FieldOptions struct {
	AppliedObjects bool `url:"include_applied_objects"`
}

// List returns the fields that a list can use, or those defined on a folder, a space or a workspace.
//
// ClickUp operations: GetAccessibleCustomFields, getFolderAvailableFields,
// getSpaceAvailableFields, getTeamAvailableFields.
func (s FieldService) List(ctx context.Context, in Location, opts FieldOptions) ([]Field, error) {
	return fetch[[]Field](ctx, s.c.get(in.path("field"), in.id).query(opts).under("fields"))
}

// Set sets a field on a task. On the Free plan each call spends one of 60 uses
// that are never given back, so a failed call is not repeated.
//
// ClickUp operation: SetCustomFieldValue.
func (s FieldService) Set(ctx context.Context, task TaskRef, fieldID string, value FieldValue) error {
	r := s.c.post("/v2/task/{task_id}/field/{field_id}", task, fieldID)
	return r.fail(value.check()).about(value.tasks...).body(FieldSetting{Value: value}).do(ctx)
}

// Clear removes the value of a field from a task.
//
// ClickUp operation: RemoveCustomFieldValue.
func (s FieldService) Clear(ctx context.Context, task TaskRef, fieldID string) error {
	return s.c.delete("/v2/task/{task_id}/field/{field_id}", task, fieldID).do(ctx)
}
