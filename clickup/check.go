package clickup

import (
	"reflect"
	"slices"
	"strings"
)

// needs refuses a request that lacks a required text.
func (r request) needs(name, value string) request {
	if strings.TrimSpace(value) == "" {
		return r.fail(invalidf("%s is required, and cannot be blank", name))
	}
	return r
}

// oneOf refuses a value that is neither empty nor valid.
func oneOf[T ~string](name string, value T, valid ...T) error {
	if value == "" || slices.Contains(valid, value) {
		return nil
	}
	return invalidf("%s cannot be %q: use one of %s", name, value, joinNames(valid, func(v T) string { return string(v) }))
}

// oneText refuses two texts, of which ClickUp would drop the plain one.
func oneText(plain, markdown string) error {
	if plain != "" && markdown != "" {
		return invalidf("give the text as plain text or as markdown, not both")
	}
	return nil
}

// checkClearing refuses an update that empties what ClickUp cannot empty, and would ignore:
// a name, or with null any field that is not tagged null:"clears".
func checkClearing(update any) error {
	v := reflect.ValueOf(update)
	for _, field := range reflect.VisibleFields(v.Type()) {
		if !field.IsExported() {
			continue
		}
		value := v.FieldByIndex(field.Index)
		key, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name, ok := value.Interface().(Optional[string]); ok && key == "name" && !name.IsZero() && strings.TrimSpace(name.value) == "" {
			return invalidf("name cannot be blank: leave it out to keep it")
		}
		if optional, ok := value.Interface().(interface{ isNull() bool }); ok && optional.isNull() && field.Tag.Get("null") == "" {
			return invalidf("%s cannot be null: give it a value, or leave it out to keep it", key)
		}
	}
	return nil
}

// orEmpty makes a required array that has nothing in it [] and not null.
func orEmpty[T any](items []T) []T { return append([]T{}, items...) }
