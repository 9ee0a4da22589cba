package mcp

import (
	"bytes"
	"encoding/json"
	"net/http"
	"regexp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/clip"
)

// outgoing corrects a message that the SDK has written, just before the client gets it.
func outgoing(message []byte) []byte { return shortenError(unwrapNumbers(message)) }

// errorStart cannot occur inside a string, where its quotes would be escaped.
const errorStart = `"error":{"code":`

var errorMessage = regexp.MustCompile(regexp.QuoteMeta(errorStart) + `-?\d+,"message":("(?:[^"\\]|\\.)*")`)

// shortenError clips the message of a JSON-RPC error, since the SDK's own repeat a bad request whole.
func shortenError(message []byte) []byte {
	if !bytes.Contains(message, []byte(errorStart)) {
		return message
	}
	var text string
	at := errorMessage.FindSubmatchIndex(message)
	if at == nil || json.Unmarshal(message[at[2]:at[3]], &text) != nil {
		return message
	}
	short, _ := json.Marshal(clip.To(text, clip.Longest)) // a string always can be
	return slices.Concat(message[:at[2]], short, message[at[3]:])
}

// outgoingWriter applies [outgoing] to an HTTP answer. The SDK writes each message in one piece.
type outgoingWriter struct{ http.ResponseWriter }

func (w outgoingWriter) Write(p []byte) (int, error) {
	message := outgoing(p)
	if mediaType(w.Header().Get("Content-Type")) == "text/plain" { // the SDK refused the request
		message = []byte(clip.To(string(message), clip.Longest))
	}
	if _, err := w.ResponseWriter.Write(message); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Unwrap lets the SDK flush a stream.
func (w outgoingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
