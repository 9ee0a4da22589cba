package mcp

import (
	"bytes"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
)

// A client must get its ids back as it wrote them, but the SDK reads them as floats, which turns
// 9007199254740993 into …992. So such a number passes through the SDK as a string with this prefix.
const numberPrefix = `"\u0000number:`

var wrappedNumber = regexp.MustCompile(regexp.QuoteMeta(numberPrefix) + `([-+.0-9eE]+)"`)

// wrapNumbers turns the ids in a message that a float would change into strings.
func wrapNumbers(message []byte) []byte {
	text, wrapped := string(message), false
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
		return message
	}
	return []byte(text)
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
