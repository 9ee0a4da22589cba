package tool

import (
	"encoding"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// Param is one argument of a tool. The package's doc gives the tag behind each field.
type Param struct {
	Name     string
	Help     string
	Type     string // in JSON Schema: string, integer, number, boolean, array or object
	Required bool
	Enum     []string
	Xor      string

	// These are set only for a tool in a shell.
	Flags      []string // the flag, then its other spellings
	Positional string
	File       bool
	Stdin      bool
	Fallback   string

	field    reflect.StructField // without an Index for "fields" and "clear", which no args struct holds
	schema   *jsonschema.Schema
	pattern  *regexp.Regexp
	members  []Param // of the object that it is, or of the objects that it lists
	clearing clearing
	verbatim bool
}

// label is the argument as its caller writes it.
func (p Param) label() string {
	switch {
	case p.Positional != "":
		return "<" + p.Positional + ">"
	case len(p.Flags) > 0:
		return "--" + p.Flags[0]
	}
	return p.Name
}

func (p Param) has(tag string) bool {
	_, found := p.field.Tag.Lookup(tag)
	return found
}

func indexOf(params []Param, name string) int {
	for i := range params {
		if params[i].Name == name {
			return i
		}
	}
	return -1
}

// addedParam is an array of strings that a tool takes without declaring it.
func addedParam(name, help string, enum []string) Param {
	return Param{
		Name: name, Help: help, Type: "array", Enum: enum, field: reflect.StructField{Type: reflect.TypeFor[[]string]()},
		schema: &jsonschema.Schema{Type: "array", Description: help, Items: &jsonschema.Schema{Type: "string", Enum: enumOf(enum)}},
	}
}

// inspection reads an args struct, and notes what is wrong with it.
type inspection struct {
	within   []reflect.Type // the structs that enclose the one being read
	faults   []error        // with any of these, no call can be decoded
	untagged []error        // fields that calls leave alone, most likely by mistake
}

func (in *inspection) fail(field string, err error) {
	if err != nil {
		in.faults = append(in.faults, fmt.Errorf("field %s: %w", field, err))
	}
}

// object returns the arguments of a struct, and its schema.
func (in *inspection) object(t reflect.Type, shell bool) ([]Param, *jsonschema.Schema) {
	in.within = append(in.within, t)
	defer func() { in.within = in.within[:len(in.within)-1] }()

	fields := in.argumentFields(t, shell)
	params := make([]Param, len(fields), len(fields)+1) // with room for "fields" or "clear"
	nested := map[reflect.Type]*jsonschema.Schema{}
	for i, field := range fields {
		params[i] = Param{Name: jsonName(field), Xor: field.Tag.Get("xor"), field: field}
		if item := itemType(field.Type); kindOf(item) == "object" {
			params[i].members, nested[item] = in.object(item, false)
		}
	}
	schema := reflectObject(t, fields, nested)
	for i := range params {
		p := &params[i]
		in.fail(p.field.Name, p.readSchema(schema))
		p.verbatim, p.clearing = p.has("verbatim"), clearingOf(*p)
		if shell {
			p.readShellTags(p.field.Tag)
		}
		in.fail(p.field.Name, p.checkDefault())
	}
	schema.Required = nil
	for _, p := range params {
		if p.Required && p.Xor == "" {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	if err := checkPortable(schema); err != nil {
		in.faults = append(in.faults, err)
	}
	return params, schema
}

// argumentFields returns the fields that are arguments, with those of embedded structs.
func (in *inspection) argumentFields(t reflect.Type, shell bool) (fields []reflect.StructField) {
	hidden := "mcp"
	if shell {
		hidden = "cli"
	}
	var whole []int // an embedded struct that does not lend its fields
	for _, field := range reflect.VisibleFields(t) {
		if whole != nil && len(field.Index) > len(whole) && slices.Equal(field.Index[:len(whole)], whole) {
			continue
		}
		name := jsonName(field)
		if name == "" && field.Anonymous && field.Type.Kind() == reflect.Struct {
			continue
		}
		whole = field.Index
		switch {
		case name == "-" || field.Tag.Get(hidden) == "-" || field.Tag.Get("jsonschema") == "-":
		case name == "" && field.Anonymous && field.Type.Kind() == reflect.Pointer:
			in.fail(field.Name, errors.New("embed the struct itself, not a pointer to it"))
		case name == "" && field.IsExported():
			in.untagged = append(in.untagged, fmt.Errorf(`field %s has no json tag: name the argument, or write json:"-"`, field.Name))
		case name == "":
		case !field.IsExported():
			in.fail(field.Name, errors.New("an argument must be exported"))
		case kindOf(itemType(field.Type)) == "":
			in.fail(field.Name, fmt.Errorf("an argument cannot be a %s: use a string, number, bool, slice, struct with json tags, tool.Value or tool.NamedValues", field.Type))
		case slices.Contains(in.within, itemType(field.Type)):
			in.fail(field.Name, fmt.Errorf("%s contains itself, which needs a $ref that some hosts refuse: use a flat array", itemType(field.Type)))
		case slices.ContainsFunc(fields, func(other reflect.StructField) bool { return jsonName(other) == name }):
			in.fail(field.Name, fmt.Errorf("another field is named %q too", name))
		default:
			fields = append(fields, field)
		}
	}
	return fields
}

func jsonName(field reflect.StructField) string {
	name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
	return name
}

func (p *Param) readShellTags(tag reflect.StructTag) {
	_, p.File = tag.Lookup("file")
	_, p.Stdin = tag.Lookup("stdin")
	p.Fallback = tag.Get("fallback")
	cli := tag.Get("cli")
	if strings.HasPrefix(cli, "<") {
		p.Positional = strings.Trim(cli, "<>")
		return
	}
	spelled := strings.ReplaceAll(p.Name, "_", "-")
	if p.Flags = splitFields(cli); p.Flags == nil {
		p.Flags = []string{strings.TrimSuffix(strings.TrimSuffix(spelled, "-ids"), "-id")}
	}
	// A handler's error may name the tool's argument, so that name works as a flag too.
	if !slices.Contains(p.Flags, spelled) {
		p.Flags = append(p.Flags, spelled)
	}
}

func defaultHelp(t reflect.Type) string {
	for {
		if helper, ok := reflect.New(t).Interface().(interface{ Help() string }); ok {
			return helper.Help()
		}
		if t.Kind() != reflect.Pointer && t.Kind() != reflect.Slice {
			return ""
		}
		t = t.Elem()
	}
}

func indirect(t reflect.Type) reflect.Type {
	if t.Kind() == reflect.Pointer {
		return t.Elem()
	}
	return t
}

// itemType is the type of one value of an argument, inside any pointer and arrays.
func itemType(t reflect.Type) reflect.Type {
	for t = indirect(t); kindOf(t) == "array"; {
		t = indirect(t.Elem())
	}
	return t
}

func readsText(t reflect.Type) bool {
	_, reads := reflect.Zero(reflect.PointerTo(t)).Interface().(encoding.TextUnmarshaler)
	return reads
}

// kindOf is the JSON type from which a Go type is decoded, or "" if it cannot be an argument.
func kindOf(t reflect.Type) string {
	switch kind := t.Kind(); {
	case kind == reflect.Struct && isObject(t):
		return "object"
	case kind == reflect.String, t == reflect.TypeFor[Value](), readsText(t):
		return "string"
	case kind == reflect.Bool:
		return "boolean"
	case kind >= reflect.Int && kind <= reflect.Uint64:
		return "integer"
	case kind == reflect.Float32, kind == reflect.Float64:
		return "number"
	case kind == reflect.Slice && t.Elem() != reflect.TypeFor[byte]() && t.Elem() != t:
		return "array"
	}
	return ""
}

// isObject is false for a struct that is read from text and only embeds something with json tags.
func isObject(t reflect.Type) bool {
	for i := range t.NumField() {
		field := t.Field(i)
		if field.Tag.Get("json") != "" || field.Anonymous && field.Type.Kind() == reflect.Struct && !readsText(t) && isObject(field.Type) {
			return true
		}
	}
	return false
}
