package queuetest

import (
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func wikiCases() cases {
	return cases{
		"PagesFormATree":  pagesFormATree,
		"PagesAreUpdated": pagesAreUpdated,
		"PagesAreFound":   pagesAreFound,
		"PageLimitsHold":  pageLimitsHold,
	}
}

func (f *fixture) addPage(page taskqueue.NewPage) taskqueue.Page {
	f.t.Helper()
	return must(f.board().CreatePage(f.ctx, page))(f)
}

func (f *fixture) page(id string) taskqueue.Page { return must(f.board().Page(f.ctx, id))(f) }

func (f *fixture) findPages(query string) []string {
	return each.Of(must(f.board().Pages(f.ctx, query))(f), func(p taskqueue.Page) string { return p.Title })
}

func pagesFormATree(f *fixture) {
	wiki := taskqueue.WikiRef{ID: f.harness.AddWiki("Handbook"), Name: "Handbook"}
	f.Equal([]taskqueue.WikiRef{wiki}, must(f.board().Wikis(f.ctx))(f))
	parent := f.addPage(taskqueue.NewPage{WikiID: wiki.ID, Title: "Parent"})
	child := f.page(f.addPage(taskqueue.NewPage{WikiID: wiki.ID, ParentID: parent.ID, Title: "Child", Content: "# Hello"}).ID)
	f.Equal(wiki, child.Wiki)
	f.Equal(ids(parent.ID, "Child", "# Hello"), ids(child.ParentID, child.Title, child.Content))
	f.NotZero(child.Updated)
	f.Empty(f.page(parent.ID).ParentID)
}

func pagesAreUpdated(f *fixture) {
	id := f.addPage(taskqueue.NewPage{WikiID: f.harness.AddWiki("Handbook"), Title: "Old", Content: "First"}).ID
	for _, step := range []struct {
		update  taskqueue.PageUpdate
		content string
	}{
		{taskqueue.PageUpdate{Title: new("New")}, "First"},
		{taskqueue.PageUpdate{Append: "Second"}, "First\n\nSecond"},
		{taskqueue.PageUpdate{Content: new("Replaced")}, "Replaced"},
	} {
		must(f.board().UpdatePage(f.ctx, id, step.update))(f)
		f.Equal(ids("New", step.content), ids(f.page(id).Title, f.page(id).Content))
	}
}

func pagesAreFound(f *fixture) {
	wiki := f.harness.AddWiki("Handbook")
	f.addPage(taskqueue.NewPage{WikiID: wiki, Title: "Releasing", Content: "Tag it"})
	f.addPage(taskqueue.NewPage{WikiID: wiki, Title: "Testing", Content: "Before a release"})
	f.addPage(taskqueue.NewPage{WikiID: wiki, Title: "Lunch"})
	f.ElementsMatch(ids("Releasing", "Testing"), f.findPages("RELEAS"))
	f.Len(f.findPages(""), 3)
	f.Empty(must(f.board().Pages(f.ctx, "tag it"))(f)[0].Content)
}

func pageLimitsHold(f *fixture) {
	wiki := f.harness.AddWiki("Handbook")
	f = f.with(taskqueue.Policy{Limits: taskqueue.Limits{Title: 5, Text: 10}})
	page := f.addPage(taskqueue.NewPage{WikiID: wiki, Title: "Title", Content: "0123456789"})
	f.refused(errOf(f.board().CreatePage(f.ctx, taskqueue.NewPage{WikiID: wiki, Title: "Title!"})))
	f.refused(errOf(f.board().UpdatePage(f.ctx, page.ID, taskqueue.PageUpdate{Title: new("New"), Append: "!"})))
	f.Equal(ids("Title"), f.findPages(""))
	f.Equal("0123456789", f.page(page.ID).Content)
}
