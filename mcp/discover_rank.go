package mcp

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// How much a word counts in each part of a tool, and when it only means the same as the word asked for.
const (
	nameWeight        = 3.0
	descriptionWeight = 1.0
	argumentWeight    = 0.4
	synonymWeight     = 0.7

	// BM25's usual constants.
	saturation    = 1.2
	lengthPenalty = 0.75

	maxQueryWords = 200
)

const stopWords = " a an and are as at be been by can do does for from has have i in is it its of on or our please that the their there these this to us was we with "

// synonyms lead from the words that people use to the first word of each line, which tools use.
const synonyms = `
create add new make
add create put
update change edit modify rename set
delete remove erase drop
remove delete
get show read detail fetch
list show all which what
search find look
send post write
task ticket issue
doc document
user person people member
`

// index ranks tools for a query by BM25F: one score over name, description and arguments.
type index struct {
	names    []string
	weights  map[string]map[int]float64 // by stem, then by tool
	synonyms map[string][]string
}

func newIndex(tools []tool.Tool) *index {
	x := &index{weights: map[string]map[int]float64{}, synonyms: map[string][]string{}}
	for _, t := range tools {
		x.names = append(x.names, t.Name)
	}
	x.add(tools, nameWeight, func(t tool.Tool) string { return t.Name })
	x.add(tools, descriptionWeight, func(t tool.Tool) string { return t.Description })
	x.add(tools, argumentWeight, func(t tool.Tool) string {
		var words []string
		for _, p := range t.Params() {
			words = append(append(words, p.Name, p.Help), p.Enum...)
		}
		return strings.Join(words, " ")
	})
	for line := range strings.Lines(strings.TrimSpace(synonyms)) {
		words := stems(line)
		for _, word := range words[1:] {
			x.synonyms[word] = append(x.synonyms[word], words[0])
		}
	}
	return x
}

// add indexes one part of every tool. A word counts for less in a part that is longer than usual.
func (x *index) add(tools []tool.Tool, weight float64, part func(tool.Tool) string) {
	parts, total := make([][]string, len(tools)), 0
	for i, t := range tools {
		parts[i] = stems(part(t))
		total += len(parts[i])
	}
	for i, words := range parts {
		for _, word := range words {
			if x.weights[word] == nil {
				x.weights[word] = map[int]float64{}
			}
			relativeLength := float64(len(words)*len(tools)) / float64(total)
			x.weights[word][i] += weight / (1 - lengthPenalty + lengthPenalty*relativeLength)
		}
	}
}

// search returns the positions of the best tools, the best first. A tool's name finds it alone.
func (x *index) search(query string, most int) []int {
	if i := slices.Index(x.names, strings.TrimSpace(query)); i >= 0 {
		return []int{i}
	}
	words := stems(query)
	words = slices.Compact(slices.Sorted(slices.Values(words[:min(len(words), maxQueryWords)])))
	scores := make([]float64, len(x.names))
	var found []int
	for i := range scores {
		for _, word := range words {
			best := x.score(word, i)
			for _, synonym := range x.synonyms[word] {
				best = max(best, synonymWeight*x.score(synonym, i))
			}
			scores[i] += best
		}
		if scores[i] > 0 {
			found = append(found, i)
		}
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return found[:min(len(found), most)]
}

func (x *index) score(word string, i int) float64 {
	weight, having := x.weights[word][i], float64(len(x.weights[word]))
	rarity := math.Log(1 + (float64(len(x.names))-having+0.5)/(having+0.5))
	return rarity * weight / (saturation + weight)
}

func stems(text string) []string {
	var found []string
	for word := range strings.FieldsFuncSeq(strings.ToLower(text), func(r rune) bool { return !unicode.IsLetter(r) }) {
		if len(word) > 1 && !strings.Contains(stopWords, " "+word+" ") {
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
