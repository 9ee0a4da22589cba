package clickuptools

import (
	"reflect"
	"strings"

	"github.com/clickcrew/clickcrew/clickup/resolve"
)

// followLinks moves the call to the workspace that a URL among its arguments names, which may not be the default one.
func (c *call) followLinks(args any) {
	c.linkedWorkspace = linkedWorkspace(reflect.ValueOf(args), false)
	c.names = c.names.In(c.linkedWorkspace)
}

// linkedWorkspace looks only at arguments that name something. A URL in a description says nothing of where to write.
func linkedWorkspace(v reflect.Value, names bool) (id string) {
	switch v = reflect.Indirect(v); v.Kind() {
	case reflect.String:
		if names {
			return resolve.LinkedWorkspace(v.String())
		}
	case reflect.Slice:
		for i := 0; i < v.Len() && id == ""; i++ {
			id = linkedWorkspace(v.Index(i), names)
		}
	case reflect.Struct:
		for i := 0; i < v.NumField() && id == ""; i++ {
			field := v.Type().Field(i)
			id = linkedWorkspace(v.Field(i), v.Type() == reflect.TypeFor[said]() || strings.HasSuffix(field.Tag.Get("json"), "_id"))
		}
	}
	return id
}
