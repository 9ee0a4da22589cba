package mcp

import (
	"bytes"
	"context"
	"encoding/json"
	"slices"
	"sync"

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
		listing: sync.OnceValue(func() []byte { return listingOf(t) }),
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
	parts := [][]byte{[]byte("[")}
	for i, o := range c.offers {
		if i > 0 {
			parts = append(parts, []byte(","))
		}
		parts = append(parts, o.listing())
	}
	return bytes.Join(append(parts, []byte("]")), nil)
}

// listingOf is a tool's entry in tools/list. The SDK's own type would spend tokens on default annotations.
func listingOf(t tool.Tool) []byte {
	entry, _ := json.Marshal(struct { // NewServer has checked that the schema can be written
		Name        string          `json:"name"`
		Description string          `json:"description,omitempty"`
		InputSchema json.RawMessage `json:"inputSchema"`
		Annotations hints           `json:"annotations"`
	}{t.Name, t.Description, t.SchemaJSON(), hintsOf(t)})
	return entry
}
