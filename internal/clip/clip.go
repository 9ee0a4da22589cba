// Package clip keeps a message from repeating a long input.
package clip

import (
	"fmt"
	"net/url"
	"strconv"
	"strings"
	"unicode/utf8"
)

const (
	// Longest is the most characters of input that a message quotes.
	Longest = 200
	// shown is what is left of a longer input. A message may then name it three times.
	shown = 60
)

// Input shortens each long input that message repeats, as it is or escaped, and any long text in quotes.
func Input(message string, inputs []string) string {
	if len(message) <= Longest {
		return message
	}
	for _, input := range inputs {
		if input = strings.TrimSpace(input); utf8.RuneCountInString(input) <= Longest {
			continue
		}
		quoted := strconv.Quote(input)
		for _, form := range []string{input, quoted[1 : len(quoted)-1], strings.ToLower(input), url.PathEscape(input), url.QueryEscape(input)} {
			message = strings.ReplaceAll(message, form, shorten(form))
		}
	}
	return shortenQuotes(message)
}

// shortenQuotes catches an input that was changed before it was quoted, or that came from a file.
func shortenQuotes(message string) string {
	var out strings.Builder
	for {
		start := strings.IndexByte(message, '"')
		if start < 0 {
			return out.String() + message
		}
		out.WriteString(message[:start])
		quoted, err := strconv.QuotedPrefix(message[start:])
		if err != nil {
			quoted = `"`
		}
		message = message[start+len(quoted):]
		if text, _ := strconv.Unquote(quoted); utf8.RuneCountInString(text) > Longest {
			quoted = strconv.Quote(shorten(text))
		}
		out.WriteString(quoted)
	}
}

func shorten(text string) string {
	return fmt.Sprintf("%.*s… (%d characters)", shown, text, utf8.RuneCountInString(text))
}

// To returns text whole if it has at most limit characters, and otherwise its two ends, since an error's cause comes last.
func To(text string, limit int) string {
	const gap = " … "
	runes := []rune(text)
	if len(runes) <= limit {
		return text
	}
	half := max(limit-utf8.RuneCountInString(gap), 0) / 2
	return string(runes[:half]) + gap + string(runes[len(runes)-half:])
}
