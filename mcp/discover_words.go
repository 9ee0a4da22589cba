package mcp

import (
	"slices"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

const (
	stopWords = "a am an and are as at be been by can could did do does for from has have i in is it its me my of on or our please " +
		"so that the their them there these this those to us was we were will with would you"
	questionWords = "what whats which who whos whose when where why how is are am do does did has have was were any"
	courtesyWords = "please can could would will you i we want need like to let lets us me help d s"
)

// thesaurus leads from the words that people use to the first word of each line, which tools use.
// A verb's first line decides what class of tool it asks for.
const thesaurus = `
list show all which what see display browse enumerate
get show read detail fetch see look display info inspect
search find look query filter locate
update change edit modify rename set mark make adjust fix correct alter rewrite reword assign reassign unassign reschedule postpone close reopen finish complete prioritize bump archive
create add new make start setup open file raise write draft build register define leave post log
add create put attach append insert include
delete remove erase drop trash destroy discard purge wipe getrid cancel scrap
remove delete drop takeoff detach kick offboard revoke clear getrid
unset clear blank empty reset
unshare revoke
send post write say tell announce announcement ping
reply respond answer response thread
move transfer relocate
merge combine
start begin
stop end pause halt
upload attach
invite onboard hire
share give grant access
apply use instantiate
task ticket issue bug story card todo subtask
comment note remark feedback discussion said say
tag label
dep dependency depend block blocker prerequisite wait
link relate connect associate
field dropdown attribute property column
attachment file screenshot image photo picture pdf
image screenshot photo picture diagram
time timer hour minute timesheet clock stopwatch track spent
history log changes
goal okr objective
kr keyresult target metric
view board kanban calendar gantt
doc document wiki handbook documentation manual
dm direct privately
reaction react emoji thumb heart like
tagged mention
webhook hook callback subscribe
user person people member teammate colleague employee coworker someone
member person people who teammate colleague
guest external contractor client outsider freelancer
group team squad
workspace organization organisation company account
seat license licence
plan subscription tier pricing billing
acl permission privacy private public restrict
auth token credential authenticate
colour color
`

func readThesaurus() map[string][]string {
	synonyms := map[string][]string{}
	for line := range strings.Lines(strings.TrimSpace(thesaurus)) {
		words := stems(line)
		for _, word := range words[1:] {
			synonyms[word] = append(synonyms[word], words[0])
		}
	}
	return synonyms
}

// verbClass takes the stem of a verb that tools are named with.
func verbClass(verb string) (tool.Class, bool) {
	for class, verbs := range map[tool.Class]string{
		tool.Read:        "list get search",
		tool.Write:       "create add update send reply move start stop upload invite share apply link",
		tool.Destructive: "delete remove unset unshare unlink merge",
	} {
		if slices.Contains(stems(verbs), verb) {
			return class, true
		}
	}
	return "", false
}

// withoutCourtesy drops what comes before the request itself: "could you please", "I'd like to", "how do I".
func withoutCourtesy(said []string) []string {
	if len(said) > 2 && said[0] == "how" && (said[1] == "to" || said[2] == "i") {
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
	if n := len(word); n > 3 && word[n-1] == word[n-2] {
		word = word[:n-1]
	}
	return word
}
