package clickup

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// FieldValue is a value for a custom field, in the shape that ClickUp takes for its type.
// Make one with [TextValue] or one of its neighbours.
type FieldValue struct {
	value    any
	showTime bool
	tasks    []TaskRef
}

// TextValue is for a text, URL, email or phone field. A phone number needs its country code.
func TextValue(text string) FieldValue { return FieldValue{value: text} }

// NumberValue is for a number or a currency field.
func NumberValue(number float64) FieldValue { return FieldValue{value: number} }

// RatingValue is for a rating, from 0 to the field's count.
func RatingValue(rating int) FieldValue { return FieldValue{value: rating} }

// CheckboxValue is for a checkbox.
func CheckboxValue(checked bool) FieldValue { return FieldValue{value: checked} }

// DateValue is for a date field. Without showTime, ClickUp keeps only the day.
func DateValue(t time.Time, showTime bool) FieldValue {
	if t.IsZero() {
		return FieldValue{}
	}
	return FieldValue{value: At(t), showTime: showTime}
}

// OptionValue is for a drop-down. It takes the option's id, not its name.
func OptionValue(optionID string) FieldValue { return FieldValue{value: optionID} }

// LabelsValue is for a labels field. These options replace those that it had.
func LabelsValue(optionIDs ...string) FieldValue {
	return FieldValue{value: orEmpty(optionIDs)}
}

// UsersValue adds people to a people field and removes them from it.
func UsersValue(userIDs Change[int64]) FieldValue { return FieldValue{value: userIDs} }

// GroupsValue is [UsersValue] for user groups.
func GroupsValue(groupIDs Change[string]) FieldValue { return FieldValue{value: groupIDs} }

// FilesValue is for an attachment field. It takes ids from [AttachmentService.UploadTo].
func FilesValue(attachmentIDs Change[string]) FieldValue { return FieldValue{value: attachmentIDs} }

// TasksValue adds tasks to a relationship field and removes them from it.
func TasksValue(tasks Change[TaskRef]) FieldValue {
	return FieldValue{value: tasks, tasks: slices.Concat(tasks.Add, tasks.Remove)}
}

// ProgressValue is for manual progress, between the field's start and end.
func ProgressValue(current float64) FieldValue {
	return FieldValue{value: map[string]float64{"current": current}}
}

// PlaceValue is for a location field.
func PlaceValue(place Place) FieldValue { return FieldValue{value: place} }

func (v FieldValue) check() error {
	if change, ok := v.value.(interface{ IsZero() bool }); v.value == nil || ok && change.IsZero() {
		return invalidf("a custom field needs a value: to empty one, clear it")
	}
	return nil
}

// FieldSetting gives a field of a new task its value.
type FieldSetting struct {
	ID    string
	Value FieldValue
}

// MarshalJSON writes the setting as ClickUp takes it.
func (s FieldSetting) MarshalJSON() ([]byte, error) {
	type options struct {
		Time bool `json:"time"`
	}
	return json.Marshal(struct {
		ID      string  `json:"id,omitzero"`
		Value   any     `json:"value"`
		Options options `json:"value_options,omitzero"`
	}{s.ID, s.Value.value, options{s.Value.showTime}})
}

// Place is the value of a location field.
type Place struct {
	Coordinates Coordinates `json:"location"`
	Address     string      `json:"formatted_address"`
}

// Coordinates are a point on the Earth, in degrees.
type Coordinates struct {
	Lat float64 `json:"lat"`
	Lng float64 `json:"lng"`
}

// Progress is the value of a progress field.
type Progress struct {
	Current float64 // of manual progress only
	Percent float64 // from 0 to 100
}

func valueAs[T any](f Field) (value T, ok bool) {
	ok = f.IsSet() && Unmarshal(f.Value, &value) == nil
	return value, ok
}

// IsSet reports whether the field has a value on its task.
func (f Field) IsSet() bool {
	return !slices.Contains([]string{"", "null", `""`, "[]"}, string(f.Value))
}

// Text returns the value of a text, URL, email, phone or formula field.
func (f Field) Text() (string, bool) { return valueAs[string](f) }

// Number returns the value of a number, currency, rating or formula field.
func (f Field) Number() (float64, bool) { return valueAs[float64](f) }

// Time returns the value of a date field. A date with no time is 04:00 in the token owner's zone.
func (f Field) Time() (time.Time, bool) {
	t, ok := valueAs[Time](f)
	return t.Time, ok
}

// Place returns the value of a location field.
func (f Field) Place() (Place, bool) { return valueAs[Place](f) }

// Progress returns the value of a manual or an automatic progress field.
func (f Field) Progress() (Progress, bool) {
	p, ok := valueAs[struct {
		Current   float64 `json:"current"`
		Automatic float64 `json:"percent_complete"`
	}](f)
	if span := f.Config.End - f.Config.Start; ok && span != 0 { // the scale of a manual one's own percentage is not documented
		return Progress{Current: p.Current, Percent: 100 * (p.Current - f.Config.Start) / span}, true
	}
	return Progress{Current: p.Current, Percent: p.Automatic}, ok
}

// Checked reports whether a checkbox is ticked.
func (f Field) Checked() bool {
	checked, _ := valueAs[bool](f)
	return checked
}

// Users returns the people in a people field.
func (f Field) Users() []User {
	users, _ := valueAs[[]User](f)
	return users
}

// Tasks returns the tasks in a relationship field, with little more than their ids and names.
func (f Field) Tasks() []Task {
	tasks, _ := valueAs[[]Task](f)
	return tasks
}

// Attachments returns the files in an attachment field.
func (f Field) Attachments() []Attachment {
	files, _ := valueAs[[]Attachment](f)
	return files
}

// Selected returns the chosen option of a drop-down, or those of a labels field.
// An option that the field no longer has comes with only the ID that the task holds.
func (f Field) Selected() []FieldOption {
	keys, _ := valueAs[[]string](f)
	if key, ok := f.Text(); ok {
		keys = []string{key}
	}
	var selected []FieldOption
	for _, key := range keys {
		// A drop-down is written by id but reads back as the option's index.
		i := slices.IndexFunc(f.Config.Options, func(o FieldOption) bool { return o.ID == key || strconv.Itoa(o.OrderIndex) == key })
		option := FieldOption{ID: key}
		if i >= 0 {
			option = f.Config.Options[i]
		}
		selected = append(selected, option)
	}
	return selected
}

// Display returns a value of any type as a person would read it, with names
// in place of ids and dates in zone. It is empty when the field is not set.
func (f Field) Display(zone *time.Location) string {
	if !f.IsSet() {
		return ""
	}
	switch f.Type {
	case FieldDropDown, FieldLabels:
		return joinNames(f.Selected(), func(o FieldOption) string { return cmp.Or(o.Name, o.ID) })
	case FieldUsers:
		return joinNames(f.Users(), func(u User) string { return cmp.Or(u.Username, u.Email, strconv.FormatInt(u.ID, 10)) })
	case FieldTasks, FieldRelationship:
		return joinNames(f.Tasks(), func(t Task) string { return cmp.Or(t.Name, t.ID) })
	case FieldAttachment:
		return joinNames(f.Attachments(), func(a Attachment) string { return cmp.Or(a.Title, a.ID) })
	case FieldManualProgress, FieldAutomaticProgress, "progress":
		if progress, ok := f.Progress(); ok {
			return fmt.Sprintf("%.4g%%", progress.Percent)
		}
	case FieldLocation:
		if place, ok := f.Place(); ok {
			return cmp.Or(place.Address, fmt.Sprintf("%g, %g", place.Coordinates.Lat, place.Coordinates.Lng))
		}
	case FieldDate:
		if t, ok := f.Time(); ok {
			return strings.TrimSuffix(t.In(cmp.Or(zone, time.UTC)).Format("2006-01-02 15:04"), " 04:00")
		}
	}
	return jsonscan.Text(string(f.Value))
}

func joinNames[T any](items []T, name func(T) string) string {
	names := make([]string, len(items))
	for i, item := range items {
		names[i] = name(item)
	}
	return strings.Join(names, ", ")
}
