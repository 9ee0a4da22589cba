package resolve

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Scope is the places whose statuses, tags or fields a name may mean. The zero value is the whole workspace.
type Scope struct {
	SpaceIDs, FolderIDs, ListIDs []string
}

// InList is the scope of one list.
func InList(id string) Scope { return Scope{ListIDs: []string{id}} }

// InSpace is the scope of one space.
func InSpace(id string) Scope { return Scope{SpaceIDs: []string{id}} }

func (s Scope) whole() bool { return len(s.SpaceIDs)+len(s.FolderIDs)+len(s.ListIDs) == 0 }

// reach returns the lists in scope and all that is above them, and
// whether that covers the scope. A list that the scope names has only its id.
func (l *lookup) reach(ctx context.Context, s Scope) (nodes []node, complete bool, err error) {
	nodes = each.Of(s.ListIDs, func(id string) node { return node{Kind: listKind, ID: id} })
	if len(s.SpaceIDs)+len(s.FolderIDs) == 0 && !s.whole() {
		return nodes, true, nil
	}
	tree, err := l.tree(ctx, listKind)
	if denied(err) || err != nil && l.offline {
		return nodes, false, nil
	}
	wanted, seen := map[string]bool{}, map[string]bool{}
	for _, n := range tree {
		seen[n.ID] = true
		line := slices.Concat([]string{n.ID, n.SpaceID}, n.Folders)
		if s.whole() || slices.ContainsFunc(line, func(id string) bool { return slices.Contains(s.SpaceIDs, id) || slices.Contains(s.FolderIDs, id) }) {
			for _, id := range line {
				wanted[id] = true
			}
		}
	}
	nodes = append(nodes, slices.DeleteFunc(tree, func(n node) bool { return !wanted[n.ID] })...)
	hidden := slices.ContainsFunc(slices.Concat(s.SpaceIDs, s.FolderIDs), func(id string) bool { return !seen[id] })
	return nodes, !hidden && len(nodes) > 0, err
}

// Status returns ClickUp's spelling of one of a list's statuses, given whole in any case.
func (r *Resolver) Status(ctx context.Context, listID, text string) (string, error) {
	return r.StatusIn(ctx, InList(listID), text)
}

// StatusIn is [Resolver.Status] for a filter over several lists, which ClickUp would answer with no
// tasks if it were misspelt. The text passes unchecked when the token may not read all the statuses
// in scope, or when more than 25 lists would each need a request.
func (r *Resolver) StatusIn(ctx context.Context, scope Scope, text string) (string, error) {
	return search(r, func(l *lookup) (string, error) {
		nodes, complete, err := l.reach(ctx, scope)
		if err != nil {
			return "", err
		}
		var names, unread []string
		for _, n := range nodes {
			names = append(names, n.Statuses...)
			if n.Kind == listKind && !n.Inherits && len(n.Statuses) == 0 {
				unread = append(unread, n.ID)
			}
		}
		if name, err := spelling("status", names, text, true); err == nil {
			return name, nil
		}
		if len(unread) > mostRequests {
			return spelling("status", names, text, false)
		}
		lists, readable, err := l.details(ctx, unread)
		if err != nil {
			return "", err
		}
		for _, list := range lists {
			names = append(names, statusNames(list.Statuses)...)
		}
		return spelling("status", names, text, complete && readable && len(names) > 0)
	})
}

func (l *lookup) details(ctx context.Context, listIDs []string) ([]clickup.List, bool, error) {
	return collect(ctx, l, each.Of(listIDs, l.detailOf))
}

// spelling finds text among names. If they may not be all, text that matches none is returned as it is.
func spelling(what string, names []string, text string, all bool) (string, error) {
	name, err := withKinds(match.Strings(what, distinct(slices.Clone(names), match.Fold)).Exact(text))
	if text = strings.TrimSpace(text); errors.Is(err, ErrNoMatch) && !all && text != "" {
		return text, nil
	}
	return name, err
}

// Tag returns the stored spelling of a tag to write, given whole in any case.
// A tag that is not known is returned as it is, for ClickUp to create.
func (r *Resolver) Tag(ctx context.Context, scope Scope, text string) (string, error) {
	names, _, err := r.begin().tags(ctx, scope)
	if err != nil {
		return "", err
	}
	return spelling("tag", names, text, false)
}

// ExistingTag is [Resolver.Tag] for a filter or a removal, where a tag that is not
// known is an error, unless the token may not read all the tags in scope.
func (r *Resolver) ExistingTag(ctx context.Context, scope Scope, text string) (string, error) {
	return search(r, func(l *lookup) (string, error) {
		names, complete, err := l.tags(ctx, scope)
		if err != nil {
			return "", err
		}
		return spelling("tag", names, text, complete)
	})
}

func (l *lookup) tags(ctx context.Context, scope Scope) (names []string, complete bool, err error) {
	lists, complete, err := l.details(ctx, scope.ListIDs)
	if err != nil {
		return nil, false, err
	}
	spaces := append(each.Of(lists, func(list clickup.List) string { return list.Space.ID }), scope.SpaceIDs...)
	if scope.whole() || len(scope.FolderIDs) > 0 {
		nodes, reached, err := l.reach(ctx, Scope{FolderIDs: scope.FolderIDs})
		if err != nil {
			return nil, false, err
		}
		spaces, complete = append(spaces, each.Of(nodes, func(n node) string { return n.SpaceID })...), complete && reached
	}
	var sources []source[[]clickup.Tag]
	for _, space := range slices.Compact(slices.Sorted(slices.Values(spaces))) {
		if space == "" {
			complete = false
			continue
		}
		sources = append(sources, source[[]clickup.Tag]{"tags/" + space, func(ctx context.Context) (any, error) {
			return raws(l.client.Tags.List(ctx, space))
		}})
	}
	tags, readable, err := gather(ctx, l, sources)
	return each.Of(tags, func(t clickup.Tag) string { return t.Name }), complete && readable, err
}
