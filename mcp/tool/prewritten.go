package tool

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"reflect"
	"slices"
	"strconv"
	"strings"
)

// Deriving a schema takes about 25 KB of memory. That shows in the start of a server with
// very many tools, so such a program can derive them under go generate and embed the text.

// WriteSchemas validates tools, and returns their schemas as text for [UseSchemas], one line for each.
func WriteSchemas(tools []Tool) (string, error) {
	var text strings.Builder
	for _, t := range tools {
		t.prewritten = ""
		if err := t.Validate(); err != nil {
			return "", err
		}
		fmt.Fprintf(&text, "%s %s\n", t.schemaKey(nil), t.SchemaJSON())
	}
	return text.String(), nil
}

// UseSchemas returns tools that are validated and listed with no reflection, from the text of [WriteSchemas].
// A tool that the text lacks, or whose arguments have changed since, derives its schema as usual.
// A change inside a JSONSchema method goes unnoticed, so have a test check that the text is current.
func UseSchemas(tools []Tool, text string) []Tool {
	schemas := make(map[string]string, len(tools))
	for line := range strings.Lines(text) {
		key, schema, _ := strings.Cut(line, " ")
		schemas[key] = strings.TrimSpace(schema)
	}
	tools, scratch := slices.Clone(tools), make([]byte, 0, 8<<10)
	for i, t := range tools {
		if t.form != nil {
			tools[i].prewritten = schemas[t.schemaKey(scratch)]
		}
	}
	return tools
}

// SchemaJSON is [Tool.Schema] as JSON. It is nil if the tool fails [Tool.Validate] with a schema that cannot be written.
func (t Tool) SchemaJSON() json.RawMessage {
	if t.prewritten != "" {
		return json.RawMessage(t.prewritten)
	}
	text, _ := json.Marshal(t.Schema())
	return text
}

// schemaKey is the tool's name with a checksum of what its schema is derived from. It works in scratch, which may be nil.
func (t Tool) schemaKey(scratch []byte) string {
	facts := fmt.Append(scratch, t.form.takesFields, t.form.writes, t.form.shell)
	facts = appendShape(facts, t.form.args, nil)
	return t.Name + "@" + strconv.FormatUint(uint64(crc32.ChecksumIEEE(facts)), 16)
}

// appendShape describes a type by the tags, types and help of its fields, at every depth.
func appendShape(facts []byte, t reflect.Type, within []reflect.Type) []byte {
	t = itemType(t)
	if kindOf(t) == "string" || t.Kind() != reflect.Struct || slices.Contains(within, t) {
		return facts
	}
	for i := range t.NumField() {
		field := t.Field(i)
		facts = append(append(append(facts, field.Tag...), field.Type.String()...), defaultHelp(field.Type)...)
		facts = appendShape(facts, field.Type, append(within, t))
	}
	return facts
}
