package mcp

import (
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

const (
	stopWords = "a am an and are as at be been by can could did do does for from has have i in is it its me my of on or our please " +
		"so that the their them there these this those to us was we were will with would you"
	questionWords = "what whats which who whos whose when where why how is are am do does did has have was were any"
	courtesyWords = "please can could would will you i we want need like to let lets us me help d s"
)

// verbs lead from the verbs that people use to those that any set of tools is named with, in the form
// of [tool.Tool.Synonyms]. A verb's first line decides what class of tool it asks for.
const verbs = `
list: show all which what see display browse enumerate
get: show read detail fetch see look display info inspect
search: find look query filter locate which all
update: change edit modify rename set mark make adjust fix correct alter rewrite reword
create: add new make start setup open file raise write draft build register define leave post log
add: create put attach append insert include
delete: remove erase drop trash destroy discard purge wipe getrid cancel scrap
remove: delete drop takeoff detach kick revoke clear getrid
set: fill enter
unset: clear blank empty reset
unshare: revoke
send: post write say tell announce announcement ping
reply: respond answer response thread
move: transfer relocate
merge: combine
start: begin
stop: end pause halt
upload: attach
share: give grant access allow
`

// readSynonyms returns, for the stem of each word that people use, the stems that tools use for it.
// A line that any tool has counts for them all.
func readSynonyms(tools []tool.Tool) map[string][]string {
	texts := []string{verbs}
	for _, t := range tools {
		if !slices.Contains(texts, t.Synonyms) {
			texts = append(texts, t.Synonyms)
		}
	}
	synonyms := map[string][]string{}
	for line := range strings.Lines(strings.Join(texts, "\n")) {
		words := stems(line)
		for i := 1; i < len(words); i++ {
			synonyms[words[i]] = append(synonyms[words[i]], words[0])
		}
	}
	return synonyms
}

// verbClass takes the stem of a verb that tools are named with.
func verbClass(verb string) (tool.Class, bool) {
	for class, named := range map[tool.Class]string{
		tool.Read:        "list get search",
		tool.Write:       "create add update send reply move start stop upload invite share apply link",
		tool.Destructive: "delete remove unset unshare unlink merge",
	} {
		if slices.Contains(stems(named), verb) {
			return class, true
		}
	}
	return "", false
}

// properNames returns the stems of the words, after the first, that begin with a capital.
func properNames(text string) (names []string) {
	for i, word := range strings.Fields(text) {
		if first, _ := utf8.DecodeRuneInString(word); i > 0 && unicode.IsUpper(first) {
			names = append(names, stems(word)...)
		}
	}
	return names
}

// withoutCourtesy drops what comes before the request itself: "could you please", "I'd like to", "how do I".
func withoutCourtesy(said []string) []string {
	if len(said) > 2 && said[0] == "how" && (said[1] == "to" || said[2] == "i") {
		said = said[2:]
	}
	if len(said) > 1 && said[0] == "i" && among(questionWords, said[1]) { // "I am done" is no question
		said = said[2:]
	}
	for len(said) > 0 && among(courtesyWords, said[0]) {
		said = said[1:]
	}
	return said
}

func among(words, word string) bool { return strings.Contains(" "+words+" ", " "+word+" ") }

func splitWords(text string) []string {
	return strings.FieldsFunc(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) })
}

func stems(text string) []string {
	var found []string
	for _, word := range splitWords(text) {
		if len(word) > 1 && !among(stopWords, word) {
			found = append(found, stem(word))
		}
	}
	return found
}

// stem gives the forms of an English word one spelling: tag, tags, tagged; reply, replies; share, sharing.
func stem(word string) string {
	cut := func(suffixes ...string) {
		for _, suffix := range suffixes {
			if rest, ok := strings.CutSuffix(word, suffix); ok && len(rest) >= 3 {
				word = rest
				return
			}
		}
	}
	cut("s")
	cut("ing", "ed")
	cut("ie", "e", "y", "i", "s")
	if n := len(word); n > 3 && word[n-1] == word[n-2] && (n > 4 || word[n-1] != 'l') { // "fill" is not "file"
		word = word[:n-1]
	}
	return word
}
