package sprint

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
)

func day(text string) time.Time {
	t, _ := time.Parse(time.DateOnly, text) // "" is no day
	return t
}

// lists makes a list of each path. Its own dates may follow, as in "Sprints/One|2027-01-04|2027-01-17".
func lists(paths ...string) []List {
	return each.Of(paths, func(path string) List {
		parts := append(strings.Split(path, "|"), "", "")
		names := strings.Split(parts[0], " > ")
		return List{ID: parts[0], Name: names[len(names)-1], Parents: names[:len(names)-1], Start: day(parts[1]), End: day(parts[2])}
	})
}

func TestParse(t *testing.T) {
	for text, want := range map[string]string{
		" Current  SPRINT ": "current sprint in ", "the next sprint": "next sprint in ", "previous sprint": "last sprint in ",
		"Web/Sprints / this sprint": "current sprint in Web/Sprints", "sprint": " in ", "current sprint 2": " in ", "": " in ",
	} {
		phrase, ok := Parse(text)
		assert.Equal(t, want, fmt.Sprintf("%s in %s", phrase.Which, phrase.Within), text)
		assert.Equal(t, phrase.Which != "", ok)
	}
}

func TestDatesInNames(t *testing.T) {
	for _, name := range []string{
		"Sprint 7 (12/22 - 1/4)", "Sprint 7 (12/22/26 - 1/4/27)", "Sprint 7 (22/12-4/1)", "Sprint 7 (22/12/2026 – 04/01/2027)",
		"Sprint 7 22.12 - 04.01", "Sprint 7 (22.12. - 4.1.2027)", "Sprint 7: 2026-12-22 - 2027-01-04", "2026-12-22/2027-01-04",
		"Sprint 7 (Dec 22 - Jan 4)", "Sprint 7 - December 22nd to January 4th, 2027", "Sprint 7 - 22 Dec - 4 Jan", "🏃 S7 [22 dec 2026 → 4 jan 2027]",
		"Sprint 1.2 - 12/22 - 1/4",
	} {
		for _, today := range []string{"2026-12-22", "2027-01-04"} {
			found, err := Choose(Current, lists(name), day(today))
			require.NoError(t, err, name)
			assert.Equal(t, "2026-12-22 to 2027-01-04", found.span.String(), name)
		}
	}
	for _, name := range []string{"Sprint 3 (Jan 4-17)", "Sprint 3 (4-17 Jan)", "Sprint 3 (2027-01-04 - 01-17)"} {
		found, err := Choose(Current, lists(name), day("2027-01-05"))
		require.NoError(t, err, name)
		assert.Equal(t, "2027-01-04 to 2027-01-17", found.span.String(), name)
	}
	for _, name := range []string{"Sprint 12", "Sprint 12 - 13", "Marketing 1-5", "Sprint (2/30 - 3/40)", "Roadmap 2027-01-01 - 2027-12-31"} {
		assert.Empty(t, readName(name).spans, name)
	}
}

func TestChoose(t *testing.T) {
	dated := []string{"S > One|2026-12-21|2027-01-03", "S > Two|2027-01-04|2027-01-17", "S > Three|2027-01-18|2027-01-31", "S > Four|2027-02-01|2027-02-14"}
	overAYear := []string{"Sprint 1 (1/5 - 1/18)", "Sprint 2 (1/19 - 2/1)", "Sprint 14 (7/6 - 7/19)", "Sprint 26 (12/21 - 1/3)", "Sprint 27 (1/4 - 1/17)"}
	twoTeams := []string{"Web > A|2027-01-04|2027-01-10", "Web > B|2027-01-11|2027-01-17", "App > C|2027-01-04|2027-01-17", "App > D|2027-01-18|2027-01-31"}
	for name, c := range map[string]struct {
		lists       []string
		today       string
		which       Which
		want, error string
	}{
		"the first day":                  {dated, "2027-01-04", Current, "Two", ""},
		"the last day":                   {dated, "2027-01-17", Current, "Two", ""},
		"next":                           {dated, "2027-01-17", Next, "Three", ""},
		"last":                           {dated, "2027-01-18", Last, "Two", ""},
		"next before any":                {dated, "2026-12-01", Next, "One", ""},
		"none is running":                {dated, "2027-03-01", Current, "", `no list is the current sprint on 2027-03-01. The candidates are "S/Four"`},
		"none has dates":                 {[]string{"Sprint 1"}, "2027-03-01", Last, "", `"Sprint 1" (id Sprint 1, no dates)`},
		"there are no lists":             {nil, "2027-03-01", Next, "", "looks like a sprint"},
		"own dates outrank its name":     {[]string{"A (1/4 - 1/17)|2027-02-01|2027-02-14"}, "2027-01-05", Next, "A (1/4 - 1/17)", ""},
		"own dates outrank another name": {[]string{"A (1/4 - 1/17)", "B|2027-01-04|2027-01-17"}, "2027-01-05", Current, "B", ""},
		"dates and names together":       {[]string{"A (1/18 - 1/31)", "B|2027-02-01|2027-02-14"}, "2027-01-05", Next, "A (1/18 - 1/31)", ""},
		"last year's is not current":     {overAYear, "2027-01-06", Current, "Sprint 27 (1/4 - 1/17)", ""},
		"last year's is not next":        {overAYear, "2027-01-06", Next, "", "no list is the next sprint"},
		"last across new year":           {overAYear, "2027-01-06", Last, "Sprint 26 (12/21 - 1/3)", ""},
		"a sibling gives the year":       {[]string{"Sprint 1 (12/22/25 - 1/4/26)", "Sprint 2 (1/5 - 1/18)"}, "2027-01-06", Current, "", "2026-01-05 to 2026-01-18 by its name"},
		"numbers that start again":       {[]string{"Sprint 1 (1/5 - 1/18)", "Sprint 1 (1/4 - 1/17)"}, "2027-01-06", Current, "", "more than one list"},
		"a sibling gives the order":      {[]string{"Sprint 1 (18/1 - 31/1)", "Sprint 2 (1/2 - 1/3)"}, "2027-02-10", Current, "Sprint 2 (1/2 - 1/3)", ""},
		"nothing gives the order":        {[]string{"Sprint 2 (1/2 - 1/3)"}, "2027-02-10", Current, "", "the day or the month first"},
		"two teams, current":             {twoTeams, "2027-01-05", Current, "", `more than one list is the current sprint on 2027-01-05: "Web/A"`},
		"two teams, next":                {twoTeams, "2027-01-05", Next, "", `"App/D"`},
		"an old folder is no rival":      {append([]string{"Old > Z|2025-01-04|2025-01-17"}, dated...), "2027-01-05", Last, "One", ""},
		"a shared day":                   {[]string{"A|2027-01-04|2027-01-18", "B|2027-01-18|2027-02-01"}, "2027-01-18", Current, "", "more than one list"},
	} {
		t.Run(name, func(t *testing.T) {
			found, err := Choose(c.which, lists(c.lists...), day(c.today).Add(23*time.Hour))
			if c.error != "" {
				require.ErrorContains(t, err, c.error)
				return
			}
			require.NoError(t, err)
			assert.Equal(t, c.want, found.Name)
		})
	}
}

func TestCandidates(t *testing.T) {
	names := func(lists []List) []string { return each.Of(lists, func(l List) string { return l.Name }) }
	others := []string{"Web > Launch|2027-01-01|2027-03-01", "Web > Bicycles", "Web > Week (1/4 - 1/10)"}
	all := lists(append(others, "Web > Iterations > One", "App > Sprint12")...)
	assert.Equal(t, []string{"One", "Sprint12"}, names(Phrase{}.Candidates(all)))
	assert.Equal(t, []string{"Week (1/4 - 1/10)"}, names(Phrase{}.Candidates(lists(others...))))
	assert.Equal(t, []string{"One"}, names(Within("web / iterations", all)))
	assert.Empty(t, Within("We", all))
}

func FuzzName(f *testing.F) {
	f.Add("Sprint 7 (12/22 - 1/4)")
	f.Add("Sprint 3 - 4 Jan - 17 Jan 2027")
	f.Fuzz(func(t *testing.T, name string) {
		for _, s := range readName(name).spans {
			require.False(t, s.last.Before(s.first))
		}
	})
}
