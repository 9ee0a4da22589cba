package clickup

import (
	"context"
	"errors"
	"strconv"

	"github.com/clickcrew/clickcrew/pagination"
)

// taskPages lists tasks by page number, as all three task queries do.
func taskPages(r request) pagination.Pager[Task] {
	const fullPage = 100
	type reply struct {
		Tasks    *[]Task `json:"tasks"`
		LastPage *bool   `json:"last_page"`
	}
	return pagination.ByPage(func(t Task) string { return t.ID }, func(ctx context.Context, page int) ([]Task, bool, error) {
		got, err := fetch[reply](ctx, r.param("page", strconv.Itoa(page)))
		switch {
		case err != nil:
			return nil, false, err
		case got.Tasks == nil:
			return nil, false, r.unreadable(errors.New(`it has no "tasks"`))
		case got.LastPage == nil:
			return *got.Tasks, len(*got.Tasks) < fullPage, nil
		}
		return *got.Tasks, *got.LastPage, nil
	}).FetchAhead(r.client.conn.budget.ample)
}
