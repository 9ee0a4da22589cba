// Package paragraph adds text to the end of a description or a page, and checks that it arrived.
package paragraph

import (
	"strings"
	"unicode"
)

// Append returns text with more as its last paragraph.
func Append(text, more string) string {
	if text == "" || more == "" {
		return text + more
	}
	return strings.TrimRight(text, "\n") + "\n\n" + more
}

// Arrived reports whether after shows that more was added to before. It counts
// words, since ClickUp rewrites the markup of the markdown that it stores.
func Arrived(before, more, after string) bool {
	had, added, has := words(before), words(more), words(after)
	for word, count := range added {
		if has[word] < had[word]+count {
			return false
		}
	}
	return len(added) > 0 || strings.TrimSpace(more) == "" || after != before
}

// words counts the words of markdown. It leaves out what may be rewritten:
// a code block's language, a list item's number or tick, and an HTML tag.
func words(markdown string) map[string]int {
	counts := map[string]int{}
	for line := range strings.Lines(strings.ToLower(markdown)) {
		line = strings.TrimPrefix(strings.TrimLeft(line, " \t>*+-"), "[x]")
		if strings.HasPrefix(line, "```") {
			continue
		}
		if rest := strings.TrimLeft(line, "0123456789"); strings.HasPrefix(rest, ". ") || strings.HasPrefix(rest, ") ") {
			line = rest
		}
		for line != "" {
			var text string
			text, line, _ = strings.Cut(line, "<")
			if _, rest, isTag := strings.Cut(line, ">"); isTag {
				line = rest
			}
			for word := range strings.FieldsFuncSeq(text, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsDigit(r) }) {
				counts[word]++
			}
		}
	}
	return counts
}
