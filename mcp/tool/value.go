package tool

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// Value is an argument that may be any JSON. Its schema says string, since an
// untyped one breaks hosts, so expect a number or an array inside a string too.
type Value struct{ text string }

// ParseValue reads what was typed in a shell: JSON if it is that, and otherwise a string.
func ParseValue(typed string) Value {
	if json.Valid([]byte(typed)) {
		return Value{strings.TrimSpace(typed)}
	}
	return Value{quote(typed)}
}

// JSON returns the value as it was sent, or null if it was not.
func (v Value) JSON() json.RawMessage {
	if v.text == "" {
		return json.RawMessage("null")
	}
	return json.RawMessage(v.text)
}

// String returns a string's text, the JSON of anything else, and "" if nothing was sent.
func (v Value) String() string { return jsonscan.Text(v.text) }

// NamedValue is a value for something with a name, such as a custom field.
// In a shell it is written NAME=VALUE.
type NamedValue struct {
	Name  string `json:"name" required:""`
	Value Value  `json:"value" verbatim:""` // with a name beside it, an empty one is meant
}

// UnmarshalText reads NAME=VALUE.
func (n *NamedValue) UnmarshalText(text []byte) error {
	name, value, found := strings.Cut(string(text), "=")
	if !found {
		return fmt.Errorf(`want NAME=VALUE or {"name": …, "value": …}, not %.60q`, text)
	}
	n.Name, n.Value = strings.TrimSpace(name), Value{quote(value)}
	return nil
}

// NamedValues is an array of {name, value}. An object from name to value is accepted too.
type NamedValues []NamedValue

func namedValuesAsArray(value string) string {
	value = unstringify(value, '{')
	if value[0] != '{' || jsonscan.New(value).Find("name") && jsonscan.New(value).Find("value") {
		return value
	}
	var items []string
	s := jsonscan.New(value)
	for name := range s.Keys() {
		items = append(items, `{"name":`+quote(name)+`,"value":`+s.Value()+`}`)
	}
	return "[" + strings.Join(items, ",") + "]"
}

func quote(text string) string {
	quoted, _ := marshal(text) // a string always can be
	return string(quoted)
}
