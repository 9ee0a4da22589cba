package clickup

import (
	"cmp"
	"context"
	"errors"
	"strconv"

	"github.com/clickcrew/clickcrew/pagination"
)

// taskPages lists tasks by page number, as all three task queries do.
func taskPages(r request) pagination.Pager[Task] {
	// A page of 99 has been seen with more behind it, so without last_page only a page under half full is the end.
	const halfPage = 50
	type reply struct {
		Tasks    []Task `json:"tasks"`
		LastPage *bool  `json:"last_page"`
	}
	return pagination.ByPage(func(t Task) string { return t.ID }, func(ctx context.Context, page int) ([]Task, bool, error) {
		got, err := fetch[reply](ctx, r.param("page", strconv.Itoa(page)).with("tasks"))
		if got.LastPage == nil {
			return got.Tasks, len(got.Tasks) < halfPage, err
		}
		return got.Tasks, *got.LastPage, err
	}).FetchAhead(r.client.conn.budget.ample)
}

// PageSize chooses how long the pages of a v3 listing are.
type PageSize struct {
	Limit int `url:"limit"` // up to 100; ClickUp's default if zero
}

// cursorPages lists by cursor, as all of v3 does.
func cursorPages[T any](r request, id func(T) string) pagination.Pager[T] {
	const longestPage = 100
	if limit, _ := strconv.Atoi(r.params.Get("limit")); limit < 0 || limit > longestPage {
		r = r.fail(invalidf("a page cannot hold %d items: ask for 1 to %d", limit, longestPage))
	}
	type reply struct {
		Data *[]T   `json:"data"`
		Docs *[]T   `json:"docs"`
		Next string `json:"next_cursor"`
	}
	return pagination.ByCursor(id, func(ctx context.Context, cursor string) ([]T, string, error) {
		got, err := fetch[reply](ctx, r.param("cursor", cursor))
		if err != nil {
			return nil, "", err
		}
		items := cmp.Or(got.Data, got.Docs)
		if items == nil {
			return nil, "", r.unreadable(errors.New(`it has no "data"`))
		}
		return *items, got.Next, nil
	})
}
