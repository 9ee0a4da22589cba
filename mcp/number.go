package mcp

import (
	"bytes"
	"net/http"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// A client must get its ids back as it wrote them, but the SDK reads them as floats, which turns
// 9007199254740993 into …992. So such a number passes through the SDK as a string with this prefix.
const numberPrefix = `"\u0000number:`

var wrappedNumber = regexp.MustCompile(regexp.QuoteMeta(numberPrefix) + `([-+.0-9eE]+)"`)

// wrapNumbers turns the ids in a message that a float would change into strings. It reports whether there were any.
func wrapNumbers(message []byte) (_ []byte, wrapped bool) {
	text := string(message)
	for _, path := range [][]string{{"id"}, {"params", "requestId"}, {"params", "_meta", "progressToken"}} {
		s, found := jsonscan.New(text), true
		for _, key := range path {
			found = found && s.Find(key)
		}
		if !found {
			continue
		}
		start := s.Mark()
		if value := s.Value(); changesAsFloat(value) {
			text, wrapped = text[:start]+numberPrefix+value+`"`+text[start+len(value):], true
		}
	}
	if !wrapped {
		return message, false
	}
	return []byte(text), true
}

func changesAsFloat(value string) bool {
	const exactDigits = 15
	isNumber := value != "" && strings.Trim(value, "-+.0123456789eE") == ""
	return isNumber && (len(value) > exactDigits || strings.ContainsAny(value, ".eE"))
}

// unwrapNumbers undoes [wrapNumbers] in what the server sends.
func unwrapNumbers(message []byte) []byte {
	if !bytes.Contains(message, []byte(numberPrefix)) {
		return message
	}
	return wrappedNumber.ReplaceAll(message, []byte("$1"))
}

// unwrappingWriter applies [unwrapNumbers] to an HTTP answer. The SDK writes each message in one piece.
type unwrappingWriter struct{ http.ResponseWriter }

func (w unwrappingWriter) Write(p []byte) (int, error) {
	if _, err := w.ResponseWriter.Write(unwrapNumbers(p)); err != nil {
		return 0, err
	}
	return len(p), nil
}

// Unwrap lets the SDK flush a stream.
func (w unwrappingWriter) Unwrap() http.ResponseWriter { return w.ResponseWriter }
