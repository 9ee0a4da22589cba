package resolve

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
)

// node is a space, a folder or a list.
type node struct {
	Kind     kind     `json:"kind"`
	ID       string   `json:"id"`
	Path     []string `json:"path"` // names from its space down to its own, as far as the token sees
	SpaceID  string   `json:"space_id,omitempty"`
	Folders  []string `json:"folders,omitempty"`  // the ids of those that it is in
	Statuses []string `json:"statuses,omitempty"` // as far as a listing gave them
	// Inherits is set when it has no statuses of its own.
	Inherits bool `json:"inherits,omitempty"`
	// Start and Due are a list's own dates.
	Start time.Time `json:"start,omitzero"`
	Due   time.Time `json:"due,omitzero"`
}

func (n node) name() string {
	if len(n.Path) == 0 {
		return ""
	}
	return n.Path[len(n.Path)-1]
}

func (n node) child(k kind, id, name string, statuses []clickup.Status) node {
	child := node{
		Kind: k, ID: id, Path: append(slices.Clip(n.Path), name),
		SpaceID: n.SpaceID, Folders: n.Folders, Statuses: statusNames(statuses),
	}
	if n.Kind == folderKind {
		child.Folders = append(slices.Clip(n.Folders), n.ID)
	}
	return child
}

func statusNames(statuses []clickup.Status) []string {
	return each.Of(statuses, func(s clickup.Status) string { return s.Name })
}

func (n node) lists(lists []clickup.List) []node {
	return each.Of(lists, func(list clickup.List) node {
		child := n.child(listKind, list.ID, list.Name, list.Statuses)
		child.Inherits = n.SpaceID != "" && !list.OverrideStatuses
		child.Start, child.Due = list.StartDate.Time, list.DueDate.Time
		return child
	})
}

// folders returns the nodes of some folders of n and of their lists. ClickUp lists subfolders flat, one level deep.
func (n node) folders(folders []clickup.Folder) (nodes []node) {
	for _, folder := range folders {
		parent := n
		if i := slices.IndexFunc(folders, func(f clickup.Folder) bool { return f.ID == folder.ParentFolderID }); i >= 0 {
			parent = n.child(folderKind, folders[i].ID, folders[i].Name, nil)
		}
		if !folder.Hidden { // the stand-in folder of a list that is in none
			parent = parent.child(folderKind, folder.ID, folder.Name, folder.Statuses)
			parent.Inherits = n.SpaceID != "" && !folder.OverrideStatuses
			nodes = append(nodes, parent)
		}
		lists := parent.lists(folder.Lists)
		for i := range lists {
			lists[i].Inherits = lists[i].Inherits && (parent.Inherits || len(parent.Statuses) > 0)
		}
		nodes = append(nodes, lists...)
	}
	return nodes
}

func (r *Resolver) spacesOf(workspace string, which clickup.Listing) source[[]node] {
	return source[[]node]{fmt.Sprint("spaces/", workspace, which), func(ctx context.Context) (any, error) {
		spaces, err := r.client.Spaces.List(ctx, workspace, which)
		return each.Of(spaces, func(s clickup.Space) node {
			return node{SpaceID: s.ID}.child(spaceKind, s.ID, s.Name, s.Statuses)
		}), err
	}}
}

func (r *Resolver) foldersOf(space node, which clickup.Listing) source[[]node] {
	return source[[]node]{fmt.Sprint("folders/", space.ID, space.Path, which), func(ctx context.Context) (any, error) {
		folders, err := r.client.Folders.List(ctx, space.ID, which)
		return space.folders(folders), err
	}}
}

func (r *Resolver) listsOf(parent node, which clickup.Listing) source[[]node] {
	return source[[]node]{fmt.Sprint("lists/", parent.Kind, parent.ID, parent.Path, which), func(ctx context.Context) (any, error) {
		lists, err := r.client.Lists.List(ctx, parent.location(), which)
		return parent.lists(lists), err
	}}
}

func (n node) location() clickup.Location {
	switch n.Kind {
	case spaceKind:
		return clickup.InSpace(n.ID)
	case folderKind:
		return clickup.InFolder(n.ID)
	}
	return clickup.InList(n.ID)
}

// sharedIn holds what a guest, or a member outside a private space, has been given.
func (r *Resolver) sharedIn(workspace string) source[[]node] {
	return source[[]node]{"shared/" + workspace, func(ctx context.Context) (any, error) {
		shared, err := r.client.Workspaces.Shared(ctx, workspace)
		for i, folder := range shared.Folders {
			if err == nil && len(folder.Lists) == 0 {
				shared.Folders[i].Lists, err = r.client.Lists.List(ctx, clickup.InFolder(folder.ID), clickup.Listing{})
				if denied(err) {
					err = nil
				}
			}
		}
		return append(node{}.folders(shared.Folders), node{}.lists(shared.Lists)...), err
	}}
}

// tree returns what is live and visible in the workspace, down to one kind.
func (l *lookup) tree(ctx context.Context, deepest kind) ([]node, error) {
	workspace, err := l.workspaceID(ctx)
	if err != nil {
		return nil, err
	}
	spaces, refusal := l.spacesOf(workspace, clickup.Listing{}).load(ctx, l)
	if deepest == spaceKind || refusal != nil && !denied(refusal) {
		return slices.Clone(spaces), refusal
	}
	var sources []source[[]node]
	for _, space := range spaces {
		sources = append(sources, l.foldersOf(space, clickup.Listing{}))
		if deepest == listKind {
			sources = append(sources, l.listsOf(space, clickup.Listing{}))
		}
	}
	nodes, _, err := gather(ctx, l, append(sources, l.sharedIn(workspace)))
	if err == nil && len(nodes) == 0 {
		err = refusal // a wrong workspace must not pass for an empty one
	}
	return distinct(slices.Concat(spaces, nodes), func(n node) string { return string(n.Kind) + n.ID }), err
}

// archived returns what is archived. Each folder costs a request, so when
// there are many it asks only in those for which named reports true.
func (l *lookup) archived(ctx context.Context, want kind, live []node, named func(node) bool) ([]node, error) {
	workspace, err := l.workspaceID(ctx)
	if err != nil {
		return nil, err
	}
	which := clickup.Listing{Archived: true}
	if want == spaceKind {
		return l.spacesOf(workspace, which).load(ctx, l)
	}
	few := len(only(folderKind, live)) <= mostRequests
	var sources []source[[]node]
	for _, n := range live {
		if n.Kind == spaceKind {
			sources = append(sources, l.foldersOf(n, which))
		}
		if want == listKind && (n.Kind == spaceKind || n.Kind == folderKind && (few || named(n))) {
			sources = append(sources, l.listsOf(n, which))
		}
	}
	nodes, _, err := gather(ctx, l, sources)
	return distinct(nodes, func(n node) string { return string(n.Kind) + n.ID }), err
}

// mostRequests bounds a look-up that takes a request for each folder or list: most plans allow 100 a minute.
const mostRequests = 25

func only(k kind, nodes []node) []node {
	return slices.DeleteFunc(slices.Clone(nodes), func(n node) bool { return n.Kind != k })
}
