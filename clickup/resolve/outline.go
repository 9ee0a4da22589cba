package resolve

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/clickup"
)

// Tree is what a workspace holds, as far as the token sees, without what is archived.
type Tree struct {
	// Places has each space and folder followed by what is in it, and last what was shared from elsewhere.
	Places []TreePlace
	People []clickup.User
}

// TreePlace is a space, a folder or a list.
type TreePlace struct {
	Kind     string // "space", "folder" or "list"
	ID, Name string
	In       []string // the names of its space and folders, outermost first
}

func (p TreePlace) node() node {
	return node{Kind: kind(p.Kind), ID: p.ID, Path: append(slices.Clone(p.In), p.Name)}
}

// Tree reads the workspace afresh, which also renews the names that r remembers.
// It takes three requests, and two more for each space.
func (r *Resolver) Tree(ctx context.Context) (Tree, error) {
	l := r.Strict().begin()
	nodes, err := l.tree(ctx, listKind)
	if err != nil {
		return Tree{}, err
	}
	people, err := l.members(ctx)
	tree := Tree{People: people}

	inside, known := map[string][]node{}, map[string]bool{}
	for _, n := range nodes {
		known[string(n.Kind)+n.ID] = true
	}
	for _, n := range nodes {
		holder := ""
		if n.Kind != spaceKind {
			holder = string(spaceKind) + n.SpaceID
		}
		if len(n.Folders) > 0 {
			holder = string(folderKind) + n.Folders[len(n.Folders)-1]
		}
		if !known[holder] {
			holder = ""
		}
		inside[holder] = append(inside[holder], n)
	}
	var add func(holder string)
	add = func(holder string) {
		for _, n := range inside[holder] {
			tree.Places = append(tree.Places, TreePlace{string(n.Kind), n.ID, n.name(), slices.Clone(n.Path[:len(n.Path)-1])})
			add(string(n.Kind) + n.ID)
		}
	}
	add("")
	return tree, err
}
