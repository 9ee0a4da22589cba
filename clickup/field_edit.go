package clickup

import (
	"cmp"
	"slices"
)

// FieldEdit sets a custom field, or clears it if Value is nil. Field needs its ID; its Name makes errors clearer.
type FieldEdit struct {
	Field Field
	Value *FieldValue
}

// CollectFields returns edits with one for each field, since ClickUp would keep only a field's last. It joins
// the values of a field that takes several, such as labels or people, and refuses any other that is given twice.
// [TaskService.Create] and [TaskService.Edit] do this themselves.
func CollectFields(edits []FieldEdit) ([]FieldEdit, error) {
	var collected []FieldEdit
	for _, edit := range edits {
		i := slices.IndexFunc(collected, func(e FieldEdit) bool { return e.Field.ID == edit.Field.ID })
		if i < 0 {
			collected = append(collected, edit)
			continue
		}
		name := cmp.Or(edit.Field.Name, edit.Field.ID)
		if collected[i].Value == nil || edit.Value == nil {
			return nil, invalidf("the custom field %q is given twice, once to clear it: give it once", name)
		}
		both, ok := collected[i].Value.join(*edit.Value)
		if !ok {
			return nil, invalidf("the custom field %q is given twice, but holds one value: give it once", name)
		}
		collected[i].Value = &both
	}
	return collected, nil
}

// collectSettings is [CollectFields] for a new task.
func collectSettings(settings []FieldSetting) (collected []FieldSetting, _ error) {
	var edits []FieldEdit
	for _, setting := range settings {
		edits = append(edits, FieldEdit{Field{ID: setting.ID}, &setting.Value})
	}
	edits, err := CollectFields(edits)
	for _, edit := range edits {
		collected = append(collected, FieldSetting{edit.Field.ID, *edit.Value})
	}
	return collected, err
}

// join reports whether v and more are of one kind that holds several items, and returns the items of both.
func (v FieldValue) join(more FieldValue) (both FieldValue, ok bool) {
	both.tasks = slices.Concat(v.tasks, more.tasks)
	switch first := v.value.(type) {
	case []string:
		var second []string
		second, ok = more.value.([]string)
		both.value = orEmpty(union(first, second))
	case Change[int64]:
		both.value, ok = joinChanges(first, more.value)
	case Change[string]:
		both.value, ok = joinChanges(first, more.value)
	case Change[TaskRef]:
		both.value, ok = joinChanges(first, more.value)
	}
	return both, ok
}

func joinChanges[T comparable](first Change[T], more any) (Change[T], bool) {
	second, ok := more.(Change[T])
	return Change[T]{union(first.Add, second.Add), union(first.Remove, second.Remove)}, ok
}

func union[T comparable](first, second []T) []T {
	return slices.Concat(first, slices.DeleteFunc(slices.Clone(second), func(item T) bool { return slices.Contains(first, item) }))
}

// FieldsHiddenAmong returns the custom fields that have a value on t but are not among
// those of another list. A move to that list hides them, unless it takes them along.
func (t Task) FieldsHiddenAmong(fields []Field) []Field {
	return slices.DeleteFunc(slices.Clone(t.CustomFields), func(own Field) bool {
		return !own.IsSet() || slices.ContainsFunc(fields, func(f Field) bool { return f.ID == own.ID })
	})
}
