package mcp

import (
	"bytes"
	"encoding/json"
	"fmt"

	"github.com/modelcontextprotocol/go-sdk/jsonrpc"
)

// trimMessage drops the byte order mark that Windows shells put in a pipe, and blank space.
func trimMessage(text []byte) []byte {
	return bytes.TrimSpace(bytes.TrimPrefix(text, []byte("\uFEFF")))
}

func decodeMessage(text []byte) (jsonrpc.Message, *jsonrpc.Error) {
	if !json.Valid(text) {
		return nil, &jsonrpc.Error{Code: jsonrpc.CodeParseError, Message: fmt.Sprintf("Parse error: %v", json.Unmarshal(text, new(any)))}
	}
	text = wrapNumbers(text)
	message, err := jsonrpc.DecodeMessage(text)
	if err == nil {
		return message, nil
	}
	reason := fmt.Sprintf("%.200s", err)
	if text[0] != '{' {
		reason = "send one JSON-RPC object at a time"
	}
	return nil, &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: "Invalid request: " + reason}
}

func tooLarge(limit int) *jsonrpc.Error {
	return &jsonrpc.Error{Code: jsonrpc.CodeInvalidRequest, Message: fmt.Sprintf("Invalid request: the message is over the limit of %d bytes", limit)}
}

// errorReply refuses a message that never reached the SDK. JSON-RPC wants a null id, not none, if id is nil.
func errorReply(id json.RawMessage, refusal *jsonrpc.Error) []byte {
	if refusal.Code == jsonrpc.CodeParseError {
		id = nil
	}
	reply, _ := json.Marshal(struct {
		Version string          `json:"jsonrpc"`
		ID      json.RawMessage `json:"id"`
		Error   *jsonrpc.Error  `json:"error"`
	}{"2.0", id, refusal})
	return reply
}

// idOf finds the id in as much of a message as can be read, so that its sender is not left waiting.
func idOf(text []byte) json.RawMessage {
	decoder := json.NewDecoder(bytes.NewReader(text))
	if opening, _ := decoder.Token(); opening != json.Delim('{') {
		return nil
	}
	for {
		var value json.RawMessage
		key, err := decoder.Token()
		if err != nil || decoder.Decode(&value) != nil {
			return nil
		}
		if key == "id" && bytes.ContainsAny(value[:1], `"-0123456789`) {
			return value
		}
	}
}
