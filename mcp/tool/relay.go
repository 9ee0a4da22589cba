package tool

import (
	"context"
	"encoding/json"
)

// Relay makes a call of a tool somewhere else, such as in another process. [IsCommand] tells it which form is meant.
type Relay func(ctx context.Context, name string, arguments json.RawMessage) (Result, error)

// Relayed returns the tool with relay in place of its handler. Arguments are still checked first.
func (t Tool) Relayed(relay Relay) Tool {
	t.relay = &relay
	return t
}

// JSON returns the result's Object, or else its Message with the keys beside it. It is nil if there is neither.
func (r Result) JSON() (json.RawMessage, error) {
	switch {
	case r.Object != nil:
		return marshal(r.Object)
	case r.Message != "":
		return r.messageJSON()
	}
	return nil, nil
}
