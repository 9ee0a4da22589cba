package tool

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"
	"strings"

	"github.com/invopop/jsonschema"
)

// Schema returns the JSON Schema of the tool's arguments, in the plain subset that all MCP hosts accept.
// It is the caller's own copy.
func (t Tool) Schema() *jsonschema.Schema {
	t.form.inspect()
	return advertised(t.form.schema)
}

// reflectObject derives the schema of a struct that has these fields, given the schemas of the structs inside it.
func reflectObject(t reflect.Type, fields []reflect.StructField, nested map[reflect.Type]*jsonschema.Schema) *jsonschema.Schema {
	if own := ownSchema(t); own != nil && own.Type == "object" {
		return own
	}
	// The Reflector is handed the fields, since it cannot tell which of them a tool or a command leaves out.
	type holder struct{}
	reflector := jsonschema.Reflector{
		Anonymous: true, DoNotReference: true, AllowAdditionalProperties: true, RequiredFromJSONSchemaTags: true,
		AdditionalFields: func(reflect.Type) []reflect.StructField { return fields },
		Mapper: func(t reflect.Type) *jsonschema.Schema {
			if schema := cmp.Or(ownSchema(t), clone(nested[t])); schema != nil {
				return schema
			}
			if t.Kind() != reflect.String && kindOf(t) == "string" {
				return extended(t, &jsonschema.Schema{Type: "string"})
			}
			return nil
		},
	}
	schema := reflector.Reflect(holder{})
	schema.Version = ""
	return extended(t, schema)
}

// ownSchema returns what a type's JSONSchema method says, if it has one.
func ownSchema(t reflect.Type) *jsonschema.Schema {
	if described, ok := reflect.New(t).Interface().(interface{ JSONSchema() *jsonschema.Schema }); ok {
		return clone(described.JSONSchema())
	}
	return nil
}

func extended(t reflect.Type, schema *jsonschema.Schema) *jsonschema.Schema {
	if extender, ok := reflect.New(t).Interface().(interface{ JSONSchemaExtend(*jsonschema.Schema) }); ok {
		extender.JSONSchemaExtend(schema)
	}
	return schema
}

// readSchema adds this package's own tags to the argument's property in object, and takes the argument's facts from it.
func (p *Param) readSchema(object *jsonschema.Schema) error {
	if err := p.findSchema(object); err != nil {
		return err
	}
	tag, item := p.field.Tag, itemSchema(p.schema)
	p.Help = cmp.Or(tag.Get("help"), p.schema.Description)
	if own := ownSchema(indirect(p.field.Type)); own != nil && p.Help == "" {
		p.Help = own.Description
	}
	if p.Help == "" {
		p.Help = defaultHelp(p.field.Type)
	}
	p.schema.Description = p.Help
	item.Minimum = cmp.Or(json.Number(tag.Get("min")), item.Minimum)
	if values := splitFields(tag.Get("enum")); values != nil {
		item.Enum = enumOf(values)
	}
	if p.has("brief") && item.Properties != nil {
		described := splitFields(tag.Get("brief"))
		for name, property := range item.Properties.FromOldest() {
			if !slices.Contains(described, name) {
				undescribe(property)
			}
		}
	}
	return cmp.Or(p.checkKeywordsTaken(), p.readRules(object))
}

func (p *Param) findSchema(object *jsonschema.Schema) error {
	p.schema = nil
	if object.Properties != nil {
		p.schema = object.Properties.Value(p.Name)
	}
	if p.schema == nil {
		p.schema = &jsonschema.Schema{}
		return fmt.Errorf("the struct's JSONSchema has no property %q", p.Name)
	}
	return nil
}

// readRules takes from the argument's schema what calls are held to. It does so again for
// the members of a struct, since the struct that holds them may have changed their schemas.
func (p *Param) readRules(object *jsonschema.Schema) (err error) {
	item := itemSchema(p.schema)
	if item.Const != nil {
		item.Enum, item.Const = []any{item.Const}, nil
	}
	p.Type, p.Enum, p.pattern = p.schema.Type, nil, nil
	p.Required = p.has("required") || slices.Contains(object.Required, p.Name)
	for _, value := range item.Enum {
		p.Enum = append(p.Enum, fmt.Sprint(value))
	}
	if item.Pattern != "" {
		p.pattern, err = regexp.Compile(item.Pattern)
	}
	if item.Type != "object" { // a struct may be advertised as the text that it reads
		return err
	}
	for i := range p.members {
		err = cmp.Or(err, p.members[i].findSchema(item), p.members[i].readRules(item))
	}
	return err
}

// checkDefault finds a default that would fail every call which leaves the argument out.
func (p *Param) checkDefault() error {
	if p.schema.Default == nil || !canBeWritten(p.schema) {
		return nil
	}
	var d decoder
	d.setDefault(p, reflect.New(p.field.Type).Elem(), "its default")
	return d.problems.Err()
}

// undescribe takes the descriptions off a schema and all that it holds.
func undescribe(schema *jsonschema.Schema) {
	schema.Description = ""
	if schema.Items != nil {
		undescribe(schema.Items)
	}
	if schema.Properties != nil {
		for _, property := range schema.Properties.FromOldest() {
			undescribe(property)
		}
	}
}

// checkKeywordsTaken finds a keyword that the Reflector dropped because it is misspelled or does not suit the type.
func (p Param) checkKeywordsTaken() error {
	tag := p.field.Tag.Get("jsonschema")
	if tag == "" {
		return nil
	}
	written, err := json.Marshal(p.schema)
	if err != nil {
		return err
	}
	previous := ""
	for entry := range strings.SplitSeq(strings.ReplaceAll(tag, `\,`, ""), ",") {
		keyword, value, _ := strings.Cut(entry, "=")
		switch {
		case previous == "pattern" && !isPlainWord(keyword):
			return fmt.Errorf(`a comma ends the pattern before %q: write it as \\,`, entry)
		case value != "" && value != "false" && isPlainWord(keyword) && !strings.Contains(keyword, "of_") && !strings.Contains(string(written), `"`+keyword):
			return fmt.Errorf("jsonschema:%q means nothing for the type %s", entry, p.schema.Type)
		}
		previous = keyword
	}
	return nil
}

// itemSchema is the schema of one value of an argument, inside any arrays.
func itemSchema(schema *jsonschema.Schema) *jsonschema.Schema {
	for schema.Items != nil {
		schema = schema.Items
	}
	return schema
}

// checkPortable refuses what makes some hosts drop all of a server's tools, and what the decoder could not enforce.
func checkPortable(s *jsonschema.Schema) error {
	switch {
	case s.Ref != "" || s.DynamicRef != "" || s.Definitions != nil || s.AllOf != nil || s.AnyOf != nil || s.OneOf != nil || s.Type == "":
		return errors.New("some hosts refuse a schema without exactly one type: leave out $ref, oneOf, anyOf, allOf and nullable, or use tool.Value")
	case !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, s.Type):
		return fmt.Errorf("%q is not a type that all hosts accept", s.Type)
	case slices.Contains(s.Enum, ""):
		return errors.New("some hosts refuse an empty value in an enum")
	case cmp.Or(s.Not, s.If, s.Contains, s.PropertyNames) != nil || cmp.Or(s.MinProperties, s.MaxProperties) != nil ||
		len(s.PrefixItems)+len(s.PatternProperties)+len(s.DependentSchemas)+len(s.DependentRequired) > 0:
		return errors.New("the schema has a condition that calls are not checked against: check it in the handler")
	case !canBeWritten(s):
		return errors.New("a bound, default or example of its schema is not JSON")
	case s.Type == "array" && s.Items == nil, s.Type == "object" && s.Properties == nil:
		return errors.New("some hosts refuse an array without items, or an object without properties")
	case s.Type == "array":
		return checkPortable(s.Items)
	case s.Type == "object":
		for name, property := range s.Properties.FromOldest() {
			if err := checkPortable(property); err != nil {
				return fmt.Errorf("argument %s: %w", name, err)
			}
		}
	}
	return nil
}

// canBeWritten tries only the keywords that could fail, since writing whole schemas is slow.
func canBeWritten(s *jsonschema.Schema) bool {
	bounds := [...]json.Number{s.Minimum, s.Maximum, s.ExclusiveMinimum, s.ExclusiveMaximum, s.MultipleOf}
	if cmp.Or(bounds[:]...) == "" && s.Default == nil && len(s.Enum)+len(s.Examples)+len(s.Extras) == 0 {
		return true
	}
	_, err := json.Marshal([]any{bounds, s.Default, s.Enum, s.Examples, s.Extras})
	return err == nil
}

// advertised is a copy of a schema for hosts. Some refuse an enum of anything but strings, so that moves to the description.
func advertised(s *jsonschema.Schema) *jsonschema.Schema {
	return rewrite(s, func(s *jsonschema.Schema) {
		s.AdditionalProperties = nil // the decoder refuses them in any case
		if s.Type != "string" && s.Enum != nil {
			s.Description = strings.TrimSpace(fmt.Sprintf("%s (one of %v)", s.Description, s.Enum))
			s.Enum = nil
		}
	})
}

func clone(s *jsonschema.Schema) *jsonschema.Schema { return rewrite(s, func(*jsonschema.Schema) {}) }

// rewrite copies a schema, and calls change on the copy of each level.
func rewrite(s *jsonschema.Schema, change func(*jsonschema.Schema)) *jsonschema.Schema {
	if s == nil {
		return nil
	}
	copied := *s
	copied.Enum, copied.Required, copied.Items = slices.Clone(s.Enum), slices.Clone(s.Required), rewrite(s.Items, change)
	if s.Properties != nil {
		copied.Properties = jsonschema.NewProperties()
		for name, property := range s.Properties.FromOldest() {
			copied.Properties.Set(name, rewrite(property, change))
		}
	}
	change(&copied)
	return &copied
}

func enumOf(values []string) (converted []any) {
	for _, value := range values {
		converted = append(converted, value)
	}
	return converted
}
