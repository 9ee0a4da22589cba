package match

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"
)

func lists(entries ...Entry) Set[Entry] {
	return Set[Entry]{Kind: "list", Items: entries, Describe: func(e Entry) Entry { return e }}
}

func TestFind(t *testing.T) {
	set := lists(
		Entry{ID: "1", Name: "Sprint 1"},
		Entry{ID: "2", Name: "🚀 Sprint 12", Aliases: []string{"DEV"}},
		Entry{ID: "3", Name: "Caf\u00e9  Straße"},
		Entry{ID: "4", Name: "⚠️ 1"},
	)
	for query, want := range map[string]string{
		"1": "1", "sprint 1": "1", " SPRINT  12 ": "2", "🚀 sprint 12": "2", "dev": "2", "🎉 Sprint 1": "1",
		"cafe\u0301 strasse": "3", "caf\u00e9": "3", "sprint\u00a012": "2", "⚠ 1": "4",
	} {
		got, err := set.Find(query)
		require.NoError(t, err, query)
		require.Equal(t, want, got.ID, query)
	}
	for _, query := range []string{"", "  ", "de", "🎉", "🎉 Sprint 12"} {
		_, err := set.Find(query)
		require.ErrorContains(t, err, "choose from: Sprint 1, 🚀 Sprint 12", query)
	}
}

func TestExactRefusesAPartOfAName(t *testing.T) {
	_, err := lists(Entry{ID: "1", Name: "Sprint 12"}).Exact("sprint")
	require.EqualError(t, err, `no list matches "sprint", as the name must be whole here; choose from: Sprint 12`)
}

func TestSeveralMatchesAreListedWithIDs(t *testing.T) {
	_, err := lists(Entry{ID: "1", Name: "Bugs", Label: "Web/Bugs"}, Entry{ID: "2", Name: "bugs", Label: "App/bugs"}).Find("Bugs")
	require.ErrorContains(t, err, "Web/Bugs (id 1), App/bugs (id 2)")
}

func TestOnlyTheNearestTwentyAreListed(t *testing.T) {
	var names []string
	for i := range 30 {
		names = append(names, fmt.Sprintf("Sprint %d", i))
	}
	_, err := Strings("list", append(names, "Backlog")).Find("Baklog")
	require.ErrorContains(t, err, "choose from: Backlog, Sprint")
	require.ErrorContains(t, err, "and 11 more")
}
