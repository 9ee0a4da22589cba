package resolve

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
)

// Known is the names that earlier look-ups have seen, sorted and without repeats.
type Known struct {
	Lists    []string
	Statuses []string
	People   []string
}

// Known returns the names that r or its Cache remembers, however old, for uses such as tab
// completion. It makes no request. If list is the id or whole name of a list, the statuses are that list's.
func (r *Resolver) Known(ctx context.Context, list string) Known {
	l := r.rememberingAll().begin()
	var known Known
	// With the workspaces at hand, the look-ups that follow need no request.
	if remembered(l, source[[]clickup.Workspace]{key: "workspaces"}) != nil {
		members, _ := l.members(ctx) // there are none to offer until a workspace is chosen
		known.People = each.Of(members, func(u clickup.User) string { return cmp.Or(u.Username, u.Email) })
	} else if !isID(l.workspace) {
		return known
	}
	workspace, _ := l.workspaceID(ctx) // without one, nothing below is found
	spaces := remembered(l, l.spacesOf(workspace, clickup.Listing{}))
	nodes := slices.Concat(spaces, remembered(l, l.sharedIn(workspace)))
	for _, space := range spaces {
		nodes = slices.Concat(nodes, remembered(l, l.foldersOf(space, clickup.Listing{})), remembered(l, l.listsOf(space, clickup.Listing{})))
	}
	var everywhere []string
	for _, n := range only(listKind, nodes) {
		statuses := statusNames(remembered(l, l.detailOf(n.ID)).Statuses)
		if len(statuses) == 0 {
			statuses = n.statusesAmong(nodes)
		}
		if n.ID == list || strings.EqualFold(n.name(), list) || strings.EqualFold(strings.Join(n.Path, "/"), list) {
			known.Statuses = append(known.Statuses, statuses...)
		}
		known.Lists, everywhere = append(known.Lists, n.name()), append(everywhere, statuses...)
	}
	if known.Statuses == nil && isID(list) {
		known.Statuses = statusNames(remembered(l, l.detailOf(list)).Statuses)
	}
	if len(known.Statuses) == 0 {
		known.Statuses = everywhere
	}
	for _, names := range []*[]string{&known.Lists, &known.Statuses, &known.People} {
		slices.Sort(*names)
		*names = slices.Compact(*names)
	}
	return known
}

// rememberingAll returns a view of r with a store of its own, in which nothing is too old.
func (r *Resolver) rememberingAll() *Resolver {
	r.store.mu.Lock()
	defer r.store.mu.Unlock()
	view := r.lenient()
	view.store = &store{cache: r.store.cache, ttl: math.MaxInt64, now: r.store.now, entries: maps.Clone(r.store.entries), flights: map[string]*flight{}}
	return view
}

// remembered returns what is kept of a source, or the zero value.
func remembered[T any](l *lookup, src source[T]) (value T) {
	l.store.mu.Lock()
	defer l.store.mu.Unlock()
	if e, ok := src.kept(l.store, l.store.current); ok {
		value = e.value.(T)
	}
	return value
}

// statusesAmong returns a list's own statuses, else those of the nearest folder or space that has some.
func (n node) statusesAmong(nodes []node) []string {
	if len(n.Statuses) > 0 || !n.Inherits {
		return n.Statuses
	}
	for _, id := range slices.Backward(append([]string{n.SpaceID}, n.Folders...)) {
		if i := slices.IndexFunc(nodes, func(o node) bool { return o.Kind != listKind && o.ID == id && len(o.Statuses) > 0 }); i >= 0 {
			return nodes[i].Statuses
		}
	}
	return nil
}
