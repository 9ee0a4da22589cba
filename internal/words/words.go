// Package words splits text into the words that a search matches, in any script.
//
// An index and a scan both use it, so that a query finds the same text in either.
package words

import (
	"iter"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"
)

// word is a word without its case or accents, and where its text begins.
type word struct {
	text  string
	start int
}

// Spaced returns the words of text with a space after each, as an index takes them.
func Spaced(text string) string {
	var out strings.Builder
	out.Grow(len(text) + 1)
	for w := range split(text) {
		out.WriteString(w.text)
		out.WriteByte(' ')
	}
	return out.String()
}

// split yields runs of letters and digits. In a script that is written without spaces each character is a
// word, so that any part of a sentence can be found as a phrase. So are emoji, and the ends of C++ and C#.
func split(text string) iter.Seq[word] {
	return func(yield func(word) bool) {
		var letters []byte
		start := 0
		flush := func() bool {
			ended := string(letters)
			letters = letters[:0]
			return ended == "" || yield(word{ended, start})
		}
		for at, r := range characters(text) {
			switch {
			case standsAlone(r):
				if !flush() || !yield(word{string(r), at}) {
					return
				}
			case unicode.IsLetter(r) || unicode.IsNumber(r) || unicode.IsMark(r):
				if len(letters) == 0 {
					start = at
				}
				letters = appendFolded(letters, r)
			default:
				suffix := ""
				if len(letters) > 0 {
					suffix = languageSuffix(text[at:])
				}
				if !flush() || suffix != "" && !yield(word{suffix, at}) {
					return
				}
			}
		}
		flush()
	}
}

// characters yields text in its compatible, composed form, with the offset that each character came from.
// It leaves out loose accents and invisible characters.
func characters(text string) iter.Seq2[int, rune] {
	return func(yield func(int, rune) bool) {
		for at := 0; at < len(text); {
			if text[at] < utf8.RuneSelf { // an accent that follows it would be dropped anyway
				if !yield(at, rune(text[at])) {
					return
				}
				at++
				continue
			}
			length := max(norm.NFKC.NextBoundaryInString(text[at:], true), 1)
			for _, r := range norm.NFKC.String(text[at : at+length]) {
				if !unicode.In(r, unicode.Inherited, unicode.Cf) && !yield(at, r) {
					return
				}
			}
			at += length
		}
	}
}

func standsAlone(r rune) bool {
	const prolongedSound = 'ー' // which both kinds of kana share
	return r >= utf8.RuneSelf && r != utf8.RuneError && (r == prolongedSound || unicode.In(r,
		unicode.Han, unicode.Hiragana, unicode.Katakana, unicode.Hangul, unicode.Thai, unicode.Lao, unicode.Khmer, unicode.Myanmar, unicode.So))
}

// languageSuffix returns the ++ or # that rest begins with, unless a number follows, as in PR#12.
func languageSuffix(rest string) string {
	switch {
	case strings.HasPrefix(rest, "++"):
		return "++"
	case rest[0] == '#' && (len(rest) == 1 || rest[1] < '0' || rest[1] > '9'):
		return "#"
	}
	return ""
}

// plainLetters are those that people type without their stroke, or as two, but that Unicode does not take apart.
var plainLetters = map[rune]string{'ß': "ss", 'ł': "l", 'ø': "o", 'đ': "d", 'ð': "d", 'ħ': "h", 'ı': "i", 'æ': "ae", 'œ': "oe", 'þ': "th", 'ς': "σ"}

func appendFolded(letters []byte, r rune) []byte {
	r = unicode.ToLower(r)
	if r < utf8.RuneSelf {
		return append(letters, byte(r))
	}
	if unicode.In(r, unicode.Latin, unicode.Greek, unicode.Cyrillic) {
		r, _ = utf8.DecodeRuneInString(norm.NFD.String(string(r)))
	}
	if plain, ok := plainLetters[r]; ok {
		return append(letters, plain...)
	}
	return utf8.AppendRune(letters, r)
}
