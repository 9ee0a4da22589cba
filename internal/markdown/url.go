package markdown

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// SafeLink reports whether a link is safe to click, and leads to the same place wherever it is shown.
func SafeLink(target string) bool {
	scheme, _, found := strings.Cut(strings.ToLower(target), ":")
	return found && slices.Contains([]string{"https", "http", "mailto", "tel"}, scheme)
}

// URLLength measures the web address that text starts with, without the punctuation of the sentence around it.
func URLLength(text string) int {
	for _, scheme := range []string{"https://", "http://"} {
		if len(text) > len(scheme) && strings.EqualFold(text[:len(scheme)], scheme) {
			if size := addressLength(text[len(scheme):]); size > 0 {
				return len(scheme) + size
			}
		}
	}
	return 0
}

// addressLength is URLLength for what follows the scheme.
func addressLength[T string | []byte](text T) (size int) {
	const longestBracket = 256
	depth := 0
	for at := 0; at < min(len(text), size+longestBracket); {
		r, width := utf8.DecodeRuneInString(string(text[at:min(at+utf8.UTFMax, len(text))]))
		switch r {
		case '(', '[':
			depth++
		case ')', ']':
			depth--
		}
		if depth < 0 || unicode.IsSpace(r) || strings.ContainsRune("<>\"`\\|", r) || r > unicode.MaxASCII && unicode.IsPunct(r) {
			break
		}
		if at += width; depth == 0 && !strings.ContainsRune(".,;:!?*_~'", r) {
			size = at
		}
	}
	return size
}
