package resolve

import (
	"context"
	"errors"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
)

// WorkspaceDetail returns r's workspace. Its members are shared with the cache: do not change them.
func (r *Resolver) WorkspaceDetail(ctx context.Context) (clickup.Workspace, error) {
	return search(r, func(l *lookup) (clickup.Workspace, error) { return l.findWorkspace(ctx) })
}

// Holds reports whether a list is in r's workspace, which the list itself does not say.
func (r *Resolver) Holds(ctx context.Context, list clickup.List) (bool, error) {
	held, err := search(r, func(l *lookup) (bool, error) {
		workspace, err := l.workspaceID(ctx)
		if err != nil {
			return false, err
		}
		for _, src := range []source[[]node]{l.spacesOf(workspace, clickup.Listing{}), l.sharedIn(workspace)} {
			nodes, err := src.load(ctx, l)
			if err != nil && !denied(err) {
				return false, err
			}
			if slices.ContainsFunc(nodes, func(n node) bool {
				return n.Kind == spaceKind && n.ID == list.Space.ID || n.Kind == listKind && n.ID == list.ID
			}) {
				return true, nil
			}
		}
		return false, ErrNoMatch
	})
	if errors.Is(err, ErrNoMatch) {
		return false, nil
	}
	return held, err
}

// Tags returns the tags of the spaces in scope, as far as the token may read them.
func (r *Resolver) Tags(ctx context.Context, scope Scope) ([]string, error) {
	names, _, err := r.begin().tags(ctx, scope)
	return names, err
}
