package compact

import (
	"fmt"
	"strings"
	"unicode/utf8"
)

// Printable makes other people's text safe to show at a terminal. Control characters and
// bidirectional overrides become escapes such as \u001b; newlines and tabs stay, and CRLF is a newline.
func Printable(text string) string {
	if !strings.ContainsFunc(text, func(r rune) bool { return r == utf8.RuneError || harmful(r) }) {
		return text
	}
	var out []byte
	for _, r := range strings.ReplaceAll(text, "\r\n", "\n") {
		out = appendRune(out, r)
	}
	return string(out)
}

// harmful reports whether r could command a terminal or reorder the text around it.
func harmful(r rune) bool {
	if r < 0x7f {
		return r < ' ' && r != '\n' && r != '\t'
	}
	return r <= 0x9f || r >= 0x2028 && r <= 0x202e || r >= 0x2066 && r <= 0x2069
}

func appendRune(out []byte, r rune) []byte {
	if harmful(r) {
		return fmt.Appendf(out, `\u%04x`, r)
	}
	return utf8.AppendRune(out, r)
}

// appendEscaped writes text on one line with JSON's escapes, so that it can be read back.
func appendEscaped(out []byte, text string, quoted bool) []byte {
	for _, r := range text {
		switch {
		case r == '\n':
			out = append(out, `\n`...)
		case r == '\t':
			out = append(out, `\t`...)
		case r == '\r':
			out = append(out, `\r`...)
		case r == '\\', r == '"' && quoted:
			out = append(out, '\\', byte(r))
		default:
			out = appendRune(out, r)
		}
	}
	return out
}

func appendQuoted(out []byte, text string) []byte {
	return append(appendEscaped(append(out, '"'), text, true), '"')
}

// appendSafeJSON escapes the harmful characters that JSON allows in its strings.
func appendSafeJSON(out, value []byte) []byte {
	for _, r := range string(value) {
		out = appendRune(out, r)
	}
	return out
}
