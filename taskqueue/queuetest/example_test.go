package queuetest_test

import (
	"context"
	"fmt"
	"log"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
)

// shelf is where a backend of your own keeps its pages.
type shelf struct {
	wikis []taskqueue.WikiRef
	pages []taskqueue.Page
}

// notebook is a board over a shelf. So far it has one part, the wiki. The nil Board stands in for the others.
type notebook struct {
	taskqueue.Board
	*shelf
	limits taskqueue.Limits
}

func (n notebook) Wikis(context.Context) ([]taskqueue.WikiRef, error) { return n.wikis, nil }

func (n notebook) Pages(_ context.Context, query string) (found []taskqueue.Page, _ error) {
	for _, page := range n.pages {
		if strings.Contains(strings.ToLower(page.Title+"\n"+page.Content), strings.ToLower(query)) {
			page.Content = ""
			found = append(found, page)
		}
	}
	return found, nil
}

func (n notebook) Page(_ context.Context, id string) (taskqueue.Page, error) {
	if i := n.indexOf(id); i >= 0 {
		return n.pages[i], nil
	}
	return taskqueue.Page{}, taskqueue.ErrNotFound
}

func (n notebook) indexOf(id string) int {
	return slices.IndexFunc(n.pages, func(p taskqueue.Page) bool { return p.ID == id })
}

func (n notebook) CreatePage(_ context.Context, draft taskqueue.NewPage) (taskqueue.Page, error) {
	wiki := slices.IndexFunc(n.wikis, func(w taskqueue.WikiRef) bool { return w.ID == draft.WikiID })
	if wiki < 0 {
		return taskqueue.Page{}, taskqueue.ErrNotFound
	}
	if err := draft.Validate(n.limits); err != nil {
		return taskqueue.Page{}, err
	}
	page := taskqueue.Page{
		ID: strconv.Itoa(len(n.pages) + 1), Wiki: n.wikis[wiki], ParentID: draft.ParentID,
		Title: draft.Title, Content: draft.Content, Updated: time.Now(),
	}
	n.pages = append(n.pages, page)
	return page, nil
}

func (n notebook) UpdatePage(ctx context.Context, id string, update taskqueue.PageUpdate) (taskqueue.Page, error) {
	page, err := n.Page(ctx, id)
	if err != nil {
		return page, err
	}
	if update.Title != nil {
		page.Title = *update.Title
	}
	if update.Content != nil {
		page.Content = *update.Content
	}
	page.Content, page.Updated = taskqueue.AppendText(page.Content, update.Append), time.Now()
	if err := (taskqueue.NewPage{Title: page.Title, Content: page.Content}).Validate(n.limits); err != nil {
		return taskqueue.Page{}, err
	}
	n.pages[n.indexOf(id)] = page
	return page, nil
}

// harness sets a shelf up for the suite. It has the methods that the wiki's cases call.
type harness struct {
	queuetest.Harness
	*shelf
}

func (harness) Owner() string                    { return "owner" }
func (harness) AddList(string, ...string) string { return "" }

func (h harness) AddWiki(name string, _ ...string) string {
	h.wikis = append(h.wikis, taskqueue.WikiRef{ID: name, Name: name})
	return name
}

func (h harness) Board(_ string, policy taskqueue.Policy) taskqueue.Board {
	return notebook{shelf: h.shelf, limits: policy.Limits}
}

// checkNotebook is the body of your test. Add a group as the board gains each part, and at last call Run.
func checkNotebook(t *testing.T) {
	queuetest.Suite{New: func(*testing.T) queuetest.Harness { return harness{shelf: &shelf{}} }}.Wiki(t)
}

// A board of your own is built one part at a time, and each part has its group of cases.
// This one passes those of the wiki, so it keeps rules such as the one below: a refused change changes nothing.
func Example() {
	ctx, h := context.Background(), harness{shelf: &shelf{}}
	board := h.Board(h.Owner(), taskqueue.Policy{Limits: taskqueue.Limits{Text: 20}})
	page, err := board.CreatePage(ctx, taskqueue.NewPage{WikiID: h.AddWiki("Handbook"), Title: "Releasing", Content: "Tag it."})
	if err != nil {
		log.Fatal(err)
	}

	_, err = board.UpdatePage(ctx, page.ID, taskqueue.PageUpdate{Append: "Then tell everyone."})
	fmt.Println(err)
	if page, err = board.Page(ctx, page.ID); err != nil {
		log.Fatal(err)
	}
	fmt.Println(page.Content)
	// Output:
	// invalid request: the page has 28 bytes, and the limit is 20
	// Tag it.
}
