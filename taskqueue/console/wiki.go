package console

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// wikiView is what the template "wiki" shows.
type wikiView struct {
	Search string
	Wikis  []wikiTree
	Page   *taskqueue.Page // the one that is open
}

type wikiTree struct {
	taskqueue.WikiRef
	Pages []pageTree
}

type pageTree struct {
	taskqueue.Page
	Open     bool
	Children []pageTree
}

func wikiPage(ctx context.Context, v *visit) (page, error) {
	view, title, openID := wikiView{Search: v.value("q")}, "Wiki", v.request.PathValue("page")
	if openID != "" {
		open, err := v.reads.Page(ctx, openID)
		if err != nil {
			return page{}, err
		}
		view.Page, title = &open, open.Title
	}
	pages, err := v.reads.Pages(ctx, view.Search)
	view.Wikis = wikiTrees(pages, openID)
	return page{Title: title, Section: "wiki", Template: "wiki", Data: view}, err
}

// wikiTrees puts each page under its parent, or at the top of its wiki if a search has left the parent out.
func wikiTrees(pages []taskqueue.Page, openID string) (wikis []wikiTree) {
	found, children := map[string]bool{}, map[string][]taskqueue.Page{}
	for _, p := range pages {
		found[p.ID], children[p.ParentID] = true, append(children[p.ParentID], p)
	}
	var treeOf func(taskqueue.Page) pageTree
	treeOf = func(p taskqueue.Page) pageTree {
		tree := pageTree{Page: p, Open: p.ID == openID}
		for _, child := range children[p.ID] {
			tree.Children = append(tree.Children, treeOf(child))
		}
		return tree
	}
	for _, p := range pages {
		if found[p.ParentID] {
			continue
		}
		i := slices.IndexFunc(wikis, func(w wikiTree) bool { return w.ID == p.Wiki.ID })
		if i < 0 {
			i, wikis = len(wikis), append(wikis, wikiTree{WikiRef: p.Wiki})
		}
		wikis[i].Pages = append(wikis[i].Pages, treeOf(p))
	}
	return wikis
}
