package mcp

import (
	"cmp"
	"math"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// How much a word counts in each part of a tool, and when it only means the same as the word asked for.
const (
	nameWeight        = 3.0
	descriptionWeight = 1.0
	argumentWeight    = 0.4
	synonymWeight     = 0.7

	// What is left of a tool's score if its class does not suit the query, and if no word of its name is in it.
	wrongClass  = 0.6
	strangeName = 0.5

	// BM25's usual constants.
	saturation    = 1.2
	lengthPenalty = 0.75

	maxQueryWords = 200
)

// index ranks tools for a query by BM25F: one score over name, description and arguments.
type index struct {
	tools    []tool.Tool
	names    [][]string                 // the stems of each tool's name
	weights  map[string]map[int]float64 // by stem, then by tool
	synonyms map[string][]string
}

func newIndex(tools []tool.Tool) *index {
	x := &index{tools: tools, weights: map[string]map[int]float64{}, synonyms: readSynonyms(tools)}
	for _, t := range tools {
		x.names = append(x.names, stems(t.Name))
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
	if i := slices.IndexFunc(x.tools, func(t tool.Tool) bool { return t.Name == strings.TrimSpace(query) }); i >= 0 {
		return []int{i}
	}
	said := splitWords(query)
	said = said[:min(len(said), maxQueryWords)]
	words := slices.Compact(slices.Sorted(slices.Values(append(stems(strings.Join(said, " ")), x.compounds(said)...))))
	opening := x.opening(said)
	if !x.covers(words, opening, properNames(query)) {
		return nil
	}
	class := x.classMeant(said, opening)
	meanings := x.meanings(words, class)
	scores := make([]float64, len(x.tools))
	var found []int
	for i, t := range x.tools {
		for _, word := range words {
			best := x.score(word, i)
			for _, synonym := range meanings[word] {
				best = max(best, synonymWeight*x.score(synonym, i))
			}
			scores[i] += best
		}
		if scores[i] == 0 {
			continue
		}
		scores[i] *= strangeName + (1-strangeName)*x.shareOfName(meanings, i)
		if class != "" && t.Class != class {
			scores[i] *= wrongClass
		}
		found = append(found, i)
	}
	slices.SortStableFunc(found, func(a, b int) int { return cmp.Compare(scores[b], scores[a]) })
	return found[:min(len(found), most)]
}

// meanings returns each word's synonyms, less the verbs that do not suit the request's class.
// In a question, "file" does not mean create, nor "assigned" update.
func (x *index) meanings(words []string, class tool.Class) map[string][]string {
	meanings := map[string][]string{}
	for _, word := range words {
		meanings[word] = slices.DeleteFunc(slices.Clone(x.synonyms[word]), func(synonym string) bool {
			asks, isVerb := verbClass(synonym)
			return isVerb && class != "" && asks != class
		})
	}
	return meanings
}

// covers reports whether a query is about something that the tools have. A common verb, or a stray word in a
// description, is not enough: "send an invoice" and "order a pizza" must find nothing. People's names count neither way.
func (x *index) covers(words, opening, properNames []string) bool {
	common := stems(verbs + " " + questionWords)
	known, unknown, named := 0, 0, 0
	for _, word := range words {
		isGroup := func(t tool.Tool) bool { return stem(t.Group) == word }
		if !slices.Contains(opening, word) && slices.ContainsFunc(x.tools, isGroup) { // as "list" is in "rename the list"
			return true
		}
		if slices.Contains(common, word) {
			continue
		}
		inAName := func(word string) bool {
			return slices.ContainsFunc(x.names, func(name []string) bool { return slices.Contains(name, word) })
		}
		if inAName(word) || slices.ContainsFunc(x.synonyms[word], inAName) {
			return true
		}
		switch {
		case x.weights[word] != nil || x.synonyms[word] != nil:
			known++
		case slices.Contains(properNames, word):
			named++
		default:
			unknown++
		}
	}
	return known > unknown || unknown+named == 0
}

func (x *index) score(word string, i int) float64 {
	weight, having := x.weights[word][i], float64(len(x.weights[word]))
	rarity := math.Log(1 + (float64(len(x.tools))-having+0.5)/(having+0.5))
	return rarity * weight / (saturation + weight)
}

// compounds returns the known words that the query writes apart: "web hook", "who am I", "get rid".
func (x *index) compounds(said []string) (found []string) {
	for i := range said {
		for end := i + 2; end <= min(i+3, len(said)); end++ {
			if word := stem(strings.Join(said[i:end], "")); x.weights[word] != nil || x.synonyms[word] != nil {
				found = append(found, word)
			}
		}
	}
	return found
}

// shareOfName is how much of a tool's name the words account for. It puts
// task_update before task_set_estimate when nothing speaks of an estimate.
func (x *index) shareOfName(meanings map[string][]string, i int) float64 {
	covered := 0
	for _, part := range x.names[i] {
		for word, synonyms := range meanings {
			if word == part || slices.Contains(synonyms, part) {
				covered++
				break
			}
		}
	}
	return float64(covered) / float64(max(1, len(x.names[i])))
}

// opening returns the stems of the word or two with which the request itself begins.
func (x *index) opening(said []string) []string {
	if said = withoutCourtesy(said); len(said) == 0 {
		return nil
	}
	return append(x.compounds(said[:min(2, len(said))]), stem(said[0]))
}

// classMeant goes by how a request opens: a question reads, and an order says what it does. It is "" when unsure.
func (x *index) classMeant(said, opening []string) tool.Class {
	said = withoutCourtesy(said)
	switch {
	case len(said) == 0:
		return ""
	case among(questionWords, said[0]):
		return tool.Read
	case x.isName(said):
		return ""
	}
	for _, word := range opening {
		for _, meaning := range append([]string{word}, x.synonyms[word]...) {
			if class, ok := verbClass(meaning); ok {
				return class
			}
		}
	}
	return ""
}

// isName reports whether the query is a tool's name in words, such as "list delete", which opens with a noun.
func (x *index) isName(said []string) bool {
	return slices.ContainsFunc(x.tools, func(t tool.Tool) bool { return strings.HasSuffix("_"+t.Name, "_"+strings.Join(said, "_")) })
}
