package taskqueue

import (
	"fmt"
	"slices"
)

// Confiner is a board that can limit itself to some lists, as [Policy.ListIDs] does when it is opened.
// The work tools use it for a caller whose token is confined.
type Confiner interface {
	// Confine returns the same person's view of those of the lists that this board has. It never
	// widens the view, and returns [ErrNotFound] if no list is left. It is called for each request, so it should be quick.
	Confine(listIDs []string) (Board, error)
}

// Confined returns the policy limited to those of the lists that it allows, for a [Confiner].
func (p Policy) Confined(listIDs []string) (Policy, error) {
	both := slices.DeleteFunc(slices.Clone(listIDs), func(id string) bool { return len(p.ListIDs) > 0 && !slices.Contains(p.ListIDs, id) })
	if len(both) == 0 { // a policy with no lists would allow them all
		return p, fmt.Errorf("%w: this board has none of the lists that you may use", ErrNotFound)
	}
	slices.Sort(both)
	p.ListIDs = slices.Compact(both)
	return p, nil
}
