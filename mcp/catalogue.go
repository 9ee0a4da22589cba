package mcp

import (
	"context"
	"encoding/json"
	"slices"
	"sync"

	"github.com/invopop/jsonschema"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// offer is a tool as a client sees it.
type offer struct {
	tool tool.Tool
	// run answers a call with its first content block.
	run func(ctx context.Context, arguments json.RawMessage) (string, error)
	// listing is its entry in tools/list, written on first use and shared by all catalogues.
	listing func() []byte
}

func (s *Server) newOffer(t tool.Tool) *offer {
	return &offer{
		tool: t,
		run: func(ctx context.Context, arguments json.RawMessage) (string, error) {
			return s.invoke(ctx, Call{Tool: t, Arguments: arguments})
		},
		listing: sync.OnceValue(func() []byte { return appendListing(nil, t) }),
	}
}

// catalogue is all that one client can list and call.
type catalogue struct {
	offers []*offer
	byName map[string]*offer
}

// newCatalogue is where the offers that a client's filters leave become what it is shown.
func (s *Server) newCatalogue(offers []*offer) *catalogue {
	c := &catalogue{offers: offers, byName: make(map[string]*offer, len(offers))}
	if s.config.Discover {
		c.offers = s.discover(offers)
	}
	for _, o := range slices.Concat(offers, c.offers) { // a script may still call a tool by its own name
		c.byName[o.tool.Name] = o
	}
	return c
}

func (c *catalogue) listing() json.RawMessage {
	size := len("[]")
	for _, o := range c.offers {
		size += len(o.listing()) + len(",")
	}
	out := append(make([]byte, 0, size), '[')
	for _, o := range c.offers {
		out = append(appendComma(out), o.listing()...)
	}
	return append(out, ']')
}

// appendListing writes JSON by hand because encoding/json rescans a schema once for each level
// of its nesting, which would be most of the start-up time, and the SDK's annotations spend
// tokens on defaults.
func appendListing(out []byte, t tool.Tool) []byte {
	out = appendMember(append(out, '{'), "name", t.Name)
	out = appendMember(out, "description", t.Description)
	out = appendSchema(appendKey(out, "inputSchema"), t.Schema())
	return append(append(appendKey(out, "annotations"), annotations(t.Class)...), '}')
}

func annotations(class tool.Class) string {
	switch class {
	case tool.Read:
		return `{"readOnlyHint":true}`
	case tool.Write:
		return `{"destructiveHint":false}`
	}
	return `{"destructiveHint":true}`
}

// appendSchema writes the keywords that [tool.Tool.Schema] uses.
func appendSchema(out []byte, schema *jsonschema.Schema) []byte {
	out = appendMember(append(out, '{'), "type", schema.Type)
	out = appendMember(out, "description", schema.Description)
	if schema.Minimum != "" {
		out = append(appendKey(out, "minimum"), schema.Minimum...)
	}
	out = appendStrings(out, "enum", schema.Enum)
	if schema.Items != nil {
		out = appendSchema(appendKey(out, "items"), schema.Items)
	}
	if schema.Properties != nil {
		out = append(appendKey(out, "properties"), '{')
		for name, property := range schema.Properties.FromOldest() {
			out = appendSchema(appendKey(out, name), property)
		}
		out = append(out, '}')
	}
	return append(appendStrings(out, "required", schema.Required), '}')
}

func appendStrings[T any](out []byte, key string, values []T) []byte {
	if len(values) == 0 {
		return out
	}
	out = append(appendKey(out, key), '[')
	for _, value := range values {
		out = appendString(appendComma(out), any(value).(string))
	}
	return append(out, ']')
}

func appendMember(out []byte, key, value string) []byte {
	if value == "" {
		return out
	}
	return appendString(appendKey(out, key), value)
}

func appendKey(out []byte, key string) []byte {
	return append(appendString(appendComma(out), key), ':')
}

func appendComma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

func appendString(out []byte, text string) []byte {
	const hex = "0123456789abcdef"
	out = append(out, '"')
	for _, b := range []byte(text) {
		switch {
		case b == '"' || b == '\\':
			out = append(out, '\\', b)
		case b < ' ':
			out = append(out, '\\', 'u', '0', '0', hex[b>>4], hex[b&0xf])
		default:
			out = append(out, b)
		}
	}
	return append(out, '"')
}
