// Package sprint finds the list that "current sprint", "next sprint" or "last sprint" means.
// No tracker has an object for a sprint, so it goes by the dates of lists, and by those in their names.
package sprint

import (
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Which is one of the three sprints that have a phrase.
type Which string

// The phrases.
const (
	Last    Which = "last sprint"
	Current Which = "current sprint"
	Next    Which = "next sprint"
)

// Phrase is how a sprint was asked for.
type Phrase struct {
	Which  Which
	Within string // the place before it, as in "Mobile/next sprint"
}

// Parse reads a phrase, which may end a path.
func Parse(text string) (Phrase, bool) {
	cut := strings.LastIndex(text, "/")
	within := strings.TrimSpace(text[:max(cut, 0)])
	switch strings.TrimPrefix(match.Fold(text[cut+1:]), "the ") {
	case "current sprint", "this sprint", "active sprint":
		return Phrase{Current, within}, true
	case "next sprint":
		return Phrase{Next, within}, true
	case "last sprint", "previous sprint":
		return Phrase{Last, within}, true
	}
	return Phrase{}, false
}

// List is a list that may be a sprint.
type List struct {
	ID, Name string
	// Parents are the names of what it is in, outermost first.
	Parents []string
	// Start and End are its own first and last day, each read in its own location. Both are needed.
	Start, End time.Time
}

func (l List) path() string { return strings.Join(append(slices.Clip(l.Parents), l.Name), "/") }

func (l List) folder() string { return strings.Join(l.Parents, "/") }

// Within returns the lists that are inside a place, given by its name or its path.
func Within(place string, lists []List) []List {
	fold := func(path string) string {
		return "/" + strings.Join(each.Of(strings.Split(path, "/"), match.Fold), "/") + "/"
	}
	return slices.DeleteFunc(slices.Clone(lists), func(l List) bool { return !strings.Contains(fold(l.folder()), fold(place)) })
}

// Candidates returns the lists that their own name or their folder's calls a sprint. If there are none, it returns those
// with two dates in their name. Dates of its own do not make a list a sprint, since a project has them too.
func (p Phrase) Candidates(lists []List) []List {
	if p.Within != "" {
		lists = Within(p.Within, lists)
	}
	likely := slices.DeleteFunc(slices.Clone(lists), func(l List) bool { return !saysSprint(l.path()) })
	if len(likely) > 0 {
		return likely
	}
	return slices.DeleteFunc(slices.Clone(lists), func(l List) bool { return len(readName(l.Name).spans) == 0 })
}

func saysSprint(path string) bool {
	words := strings.FieldsFunc(match.Fold(path), func(r rune) bool { return r < 'a' || r > 'z' })
	return slices.ContainsFunc(words, func(word string) bool {
		return slices.Contains([]string{"sprint", "iteration", "cycle", "scrum"}, strings.TrimSuffix(word, "s"))
	})
}

// Sprint is a list with the days that it was found to cover.
type Sprint struct {
	List
	span
	byName bool
}

// String says which list it is, and where its dates came from.
func (s Sprint) String() string {
	switch {
	case s.first.IsZero():
		return fmt.Sprintf("%q (id %s, no dates)", s.path(), s.ID)
	case s.byName:
		return fmt.Sprintf("%q (id %s, %s by its name)", s.path(), s.ID, s.span)
	}
	return fmt.Sprintf("%q (id %s, %s by its dates)", s.path(), s.ID, s.span)
}

// Note tells a person what their phrase was taken to mean.
func (s Sprint) Note(phrase string) string {
	return fmt.Sprintf("Took %q to mean the list %s.", phrase, s)
}

// Choose returns the one of lists that fits on the day of now. Otherwise it returns an [*Error].
func Choose(which Which, lists []List, now time.Time) (Sprint, error) {
	today := dayOf(now)
	sprints := schedule(lists, monthFirst, today)
	fits, others := fitting(which, sprints, today), fitting(which, schedule(lists, dayFirst, today), today)
	agreed := slices.EqualFunc(fits, others, func(a, b Sprint) bool { return a.ID == b.ID })
	switch {
	case !agreed:
		return Sprint{}, &Error{Ambiguous: true, which: which, today: today, unknownOrder: true, candidates: append(fits, others...)}
	case len(fits) > 1:
		return Sprint{}, &Error{Ambiguous: true, which: which, today: today, candidates: fits}
	case len(fits) == 0:
		return Sprint{}, &Error{which: which, today: today, candidates: sprints}
	}
	return fits[0], nil
}

func fitting(which Which, sprints []Sprint, today time.Time) []Sprint {
	running := where(sprints, func(s Sprint) bool { return !today.Before(s.first) && !today.After(s.last) })
	if which == Current {
		// Within one folder, a list's own dates outrank those in another's name.
		return where(running, func(s Sprint) bool {
			return !s.byName || !slices.ContainsFunc(running, func(o Sprint) bool { return !o.byName && o.folder() == s.folder() })
		})
	}
	pool := where(sprints, func(s Sprint) bool {
		return which == Next && s.first.After(today) || which == Last && !s.last.IsZero() && s.last.Before(today)
	})
	if len(pool) == 0 {
		return nil
	}
	slices.SortStableFunc(pool, func(a, b Sprint) int { return int(a.distance(today).Hours() - b.distance(today).Hours()) })
	// Another team's is as good an answer: one that runs at the same time, or the nearest in a folder that is in use.
	inUse := map[string]bool{}
	for _, s := range running {
		inUse[s.folder()] = true
	}
	return where(pool, func(s Sprint) bool {
		nearestInFolder := inUse[s.folder()]
		delete(inUse, s.folder())
		return nearestInFolder || s.distance(today) == pool[0].distance(today) || s.overlaps(pool[0].span)
	})
}

func where(sprints []Sprint, keep func(Sprint) bool) []Sprint {
	return slices.DeleteFunc(slices.Clone(sprints), func(s Sprint) bool { return !keep(s) })
}

// Error says that no list fits a phrase, or that several do, and lists the candidates.
type Error struct {
	Ambiguous bool

	which        Which
	today        time.Time
	candidates   []Sprint
	unknownOrder bool
}

func (e *Error) Error() string {
	const mostListed = 20
	nearest := slices.Clone(e.candidates)
	slices.SortStableFunc(nearest, func(a, b Sprint) int { return int(a.distance(e.today).Hours() - b.distance(e.today).Hours()) })
	listed := strings.Join(each.Of(nearest[:min(len(nearest), mostListed)], Sprint.String), ", ")
	if extra := len(nearest) - mostListed; extra > 0 {
		listed += fmt.Sprintf(", and %d more", extra)
	}
	today := e.today.Format(time.DateOnly)
	switch {
	case e.unknownOrder:
		return fmt.Sprintf("the %s on %s depends on whether names put the day or the month first. It may be %s; name the list, or write its dates as in 2027-01-04 - 2027-01-17",
			e.which, today, listed)
	case e.Ambiguous:
		return fmt.Sprintf("more than one list is the %s on %s: %s; name the list, write FOLDER/%s, or set defaults.sprint_folder", e.which, today, listed, e.which)
	case len(nearest) == 0:
		return fmt.Sprintf(`there is no %s, as none of the lists searched looks like a sprint: name one as in "Sprint 3 (2027-01-04 - 2027-01-17)", or set defaults.sprint_folder`, e.which)
	}
	return fmt.Sprintf("no list is the %s on %s. The candidates are %s; name the list, or give it a start and a due date or both in its name", e.which, today, listed)
}
