package match

import (
	"slices"
	"strings"
	"unicode"

	"golang.org/x/text/cases"
	"golang.org/x/text/unicode/norm"
)

// Fold removes what people do not mean as a difference: case, Unicode form and stray spaces.
func Fold(name string) string {
	name = strings.Join(strings.Fields(name), " ")
	if !strings.ContainsFunc(name, func(r rune) bool { return r > unicode.MaxASCII }) {
		return strings.ToLower(name)
	}
	name = strings.Map(func(r rune) rune {
		if unicode.In(r, unicode.Variation_Selector, unicode.Cf) {
			return -1
		}
		return r
	}, name)
	return strings.TrimSpace(norm.NFKC.String(cases.Fold().String(norm.NFKC.String(name))))
}

// foldBare also drops a leading emoji.
func foldBare(name string) string {
	return strings.TrimLeftFunc(Fold(name), func(r rune) bool {
		return r == ' ' || r > unicode.MaxASCII && unicode.In(r, unicode.So, unicode.Sk, unicode.Sm, unicode.Me)
	})
}

// Nearest returns up to n of names, the most like query first.
func Nearest(query string, names []string, n int) []string {
	const longestCompared = 100 // keeps a huge query cheap
	want := []rune(Fold(query))
	want = want[:min(len(want), longestCompared)]
	cost := make(map[string]int, len(names))
	for _, name := range names {
		folded := Fold(name)
		cost[name] = distance(want, []rune(folded))
		if strings.Contains(folded, string(want)) {
			cost[name] = min(cost[name], 1)
		}
	}
	sorted := slices.Clone(names)
	slices.SortStableFunc(sorted, func(a, b string) int { return cost[a] - cost[b] })
	return sorted[:min(n, len(sorted))]
}

// distance is the Levenshtein distance.
func distance(a, b []rune) int {
	row := make([]int, len(b)+1)
	for j := range row {
		row[j] = j
	}
	for i, x := range a {
		diagonal := row[0]
		row[0] = i + 1
		for j, y := range b {
			if x != y {
				diagonal++
			}
			diagonal, row[j+1] = row[j+1], min(diagonal, row[j]+1, row[j+1]+1)
		}
	}
	return row[len(b)]
}
