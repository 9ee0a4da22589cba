package tool

import (
	"encoding"
	"encoding/json"
	"fmt"
	"reflect"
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
	Fallback   string

	minimum  json.Number
	verbatim bool
	goType   reflect.Type
	index    []int // nil for "fields", which no args struct holds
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

func fieldsParam() Param {
	return Param{Name: "fields", Help: "Keys to return", Type: "array", goType: reflect.TypeFor[[]string]()}
}

func paramsOf(args reflect.Type, shell bool) []Param {
	fields := reflect.VisibleFields(args)
	params := make([]Param, 0, len(fields)+1) // with room for "fields"
	for _, field := range fields {
		name, _, _ := strings.Cut(field.Tag.Get("json"), ",")
		if name == "" || name == "-" || shell && field.Tag.Get("cli") == "-" || !shell && field.Tag.Get("mcp") == "-" {
			continue
		}
		p := Param{
			Name: name, Help: field.Tag.Get("help"), Type: schemaType(field.Type), Enum: splitFields(field.Tag.Get("enum")),
			Xor: field.Tag.Get("xor"), minimum: json.Number(field.Tag.Get("min")), goType: field.Type, index: field.Index,
		}
		_, p.Required = field.Tag.Lookup("required")
		_, p.verbatim = field.Tag.Lookup("verbatim")
		if p.Help == "" {
			p.Help = defaultHelp(field.Type)
		}
		if shell {
			p.readShellTags(field.Tag)
		}
		params = append(params, p)
	}
	return params
}

func (p *Param) readShellTags(tag reflect.StructTag) {
	_, p.File = tag.Lookup("file")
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
	if !strings.Contains(","+strings.Join(p.Flags, ",")+",", ","+spelled+",") {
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

func readsText(t reflect.Type) bool {
	return reflect.PointerTo(t).Implements(reflect.TypeFor[encoding.TextUnmarshaler]())
}

// schemaType gives every argument one type, since a union, or none, makes some hosts drop all tools.
func schemaType(t reflect.Type) string {
	t = indirect(t)
	switch zero := reflect.Zero(t); {
	case t.Kind() == reflect.Struct && hasParams(t):
		return "object"
	case readsText(t), t == reflect.TypeFor[Value](), t.Kind() == reflect.String:
		return "string"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case zero.CanInt():
		return "integer"
	case zero.CanFloat():
		return "number"
	case t.Kind() == reflect.Slice:
		return "array"
	}
	panic(fmt.Sprintf("tool: an argument cannot be a %s: use a string, number, bool, slice, struct or tool.Value", t))
}

func hasParams(t reflect.Type) bool {
	for field := range t.Fields() {
		if field.Tag.Get("json") != "" {
			return true
		}
	}
	return false
}

// Schema returns the JSON Schema of the tool's arguments, in the plain subset that all MCP hosts accept.
func (t Tool) Schema() *jsonschema.Schema { return objectSchema(t.Params()) }

func objectSchema(params []Param) *jsonschema.Schema {
	schema := &jsonschema.Schema{Type: "object", Properties: jsonschema.NewProperties()}
	for _, p := range params {
		property := p.valueSchema(p.goType)
		property.Description = p.Help
		schema.Properties.Set(p.Name, property)
		if p.Required && p.Xor == "" {
			schema.Required = append(schema.Required, p.Name)
		}
	}
	return schema
}

func (p Param) valueSchema(t reflect.Type) *jsonschema.Schema {
	switch schemaType(t) {
	case "object":
		return objectSchema(paramsOf(indirect(t), false))
	case "array":
		return &jsonschema.Schema{Type: "array", Items: p.valueSchema(indirect(t).Elem())}
	}
	schema := &jsonschema.Schema{Type: schemaType(t), Minimum: p.minimum}
	for _, value := range p.Enum {
		schema.Enum = append(schema.Enum, value)
	}
	return schema
}
