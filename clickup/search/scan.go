package search

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/words"
	"github.com/clickcrew/clickcrew/pagination"
)

// DefaultScanPages is a tenth of the smallest rate limit, and fits in an MCP call.
const DefaultScanPages = 10

// Scanned is the answer of a [Scan], and how far it got.
type Scanned struct {
	Results
	Tasks  int       // how many were searched
	Oldest time.Time // when the last of them was updated
	// Whole is set if those were all the tasks that the filters allow. If not, Stopped is
	// the failure that ended the scan, or nil if it ran out of pages.
	Whole   bool
	Stopped error
}

// Scan searches the most recently updated tasks, up to so many pages of 100, or DefaultScanPages
// if that is zero. It finds no comments or Docs. It fails only if it could read nothing.
func Scan(ctx context.Context, finder tasksearch.Finder, q Query, pages int) (scanned Scanned, _ error) {
	if err := q.Check(); err != nil || !q.Wants(Task) {
		return Scanned{}, err
	}
	tasks, err := finder.Find(ctx, q.Tasks())
	if err != nil {
		return Scanned{}, err
	}
	type match struct {
		task  clickup.Task
		score float64
	}
	var best []match
	query, limit, seen := words.Parse(q.Sought()), cmp.Or(q.Limit, DefaultLimit), map[string]bool{}
	summary, err := tasks.Stream(ctx, pagination.Options{All: true, MaxPages: cmp.Or(pages, DefaultScanPages)}, func(page []clickup.Task) error {
		for _, t := range page {
			if seen[t.ID] {
				continue
			}
			seen[strings.Clone(t.ID)], scanned.Oldest = true, t.DateUpdated.Time
			text := words.Text{Key: t.ID + " " + t.CustomID, Title: t.Name, Body: cmp.Or(t.Description, t.TextContent)}
			if score := query.Score(text); score > 0 {
				best = append(best, match{t, score})
			}
		}
		slices.SortStableFunc(best, func(a, b match) int { return cmp.Compare(b.score, a.score) })
		if len(best) > limit {
			best, scanned.More = best[:limit], true
		}
		return nil
	})
	if err != nil && len(seen) == 0 {
		return Scanned{}, err
	}
	scanned.Tasks, scanned.Whole, scanned.Stopped = len(seen), err == nil && !summary.Capped, err
	for _, m := range best {
		t := m.task
		scanned.Hits = append(scanned.Hits, Hit{
			Kind: Task, ID: t.ID, CustomID: t.CustomID, Name: t.Name, Status: t.Status.Name, Place: placeOf(t), Updated: t.DateUpdated,
			Snippet: query.Snippet(cmp.Or(strings.TrimSpace(cmp.Or(t.Description, t.TextContent)), t.Name)),
		})
	}
	return scanned, nil
}

// placeOf lacks the space, whose name a task does not carry.
func placeOf(t clickup.Task) string {
	if t.Folder.Hidden || t.Folder.Name == "" {
		return t.List.Name
	}
	return t.Folder.Name + "/" + t.List.Name
}
