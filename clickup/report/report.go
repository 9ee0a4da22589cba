// Package report does the sums that people ask of a workspace: who has how much work, where
// the hours went, and what has changed since some moment.
//
// Tasks come from a [tasksearch.Finder], so a report takes any filter of a search, and can read a
// copy of the workspace in place of ClickUp. Each report says what it did not count.
package report

import (
	"context"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/pagination"
)

// ErrTooManyPages is why a report stopped at its MaxPages.
var ErrTooManyPages = errors.New("the cap on pages was reached")

// Coverage says which tasks a report did not look at.
type Coverage struct {
	// LeftOut is the kinds of task that the query did not ask for.
	LeftOut []tasksearch.Omission
	// Stopped is why some of the matching tasks were not read: [ErrTooManyPages], a
	// deadline or the rate limit. It is nil when all were. Any other failure fails the report.
	Stopped error
}

// ranOut reports whether err is a lack of time or requests, after which a partial answer is still of use.
func ranOut(err error) bool {
	return errors.Is(err, context.DeadlineExceeded) || errors.Is(err, clickup.ErrRateLimited)
}

// readAll hands each task to visit once, and returns why it stopped before the last, if it did.
func readAll(ctx context.Context, tasks pagination.Pager[clickup.Task], maxPages int, visit func(clickup.Task)) (stopped, err error) {
	seen, pages := map[string]bool{}, 0
	summary, err := tasks.Stream(ctx, pagination.Options{All: true, MaxPages: maxPages}, func(page []clickup.Task) error {
		pages++
		for _, t := range page {
			if !seen[t.ID] { // a task that changes meanwhile can come again many pages later
				seen[strings.Clone(t.ID)] = true
				visit(t)
			}
		}
		return nil
	})
	switch {
	case pages > 0 && ranOut(err):
		return err, nil
	case summary.Capped:
		return ErrTooManyPages, err
	}
	return nil, err
}
