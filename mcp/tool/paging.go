package tool

import (
	"cmp"
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/pagination"
)

// Paging is the arguments that every paged tool has. Embed it, or the type for the
// listing's style, in an args struct. Giving any of them asks for the envelope.
type Paging struct {
	Limit  int    `json:"limit" min:"1" help:"Most items"`
	All    *bool  `json:"all" help:"Read every page"`
	Resume string `json:"resume" help:"From the last result"`
}

// PagePaging is [Paging] for numbered pages.
type PagePaging struct {
	Page *int `json:"page" min:"0" help:"Page, from 0"`
	Paging
}

// CursorPaging is [Paging] for a cursor.
type CursorPaging struct {
	Cursor *string `json:"cursor" help:"Last next_cursor"`
	Paging
}

// StartIDPaging is [Paging] that continues from an item's time and id.
type StartIDPaging struct {
	Start   int64  `json:"start" help:"Last next_start"`
	StartID string `json:"start_id" cli:"start-id" help:"Last next_start_id"`
	Paging
}

// Walk is how much of a listing a call asks for.
type Walk struct {
	pagination.Options
	From     *pagination.Position
	Envelope bool
	err      error
}

// Walk returns what the arguments ask for.
func (p Paging) Walk() Walk {
	return Walk{
		Options:  pagination.Options{All: p.All != nil && *p.All, Limit: p.Limit, Resume: p.Resume},
		Envelope: p != Paging{},
	}
}

// At returns the walk, starting from a position.
func (w Walk) At(from pagination.Position) Walk {
	w.From, w.Envelope = &from, true
	return w
}

// Walk returns what the arguments ask for.
func (p PagePaging) Walk() Walk {
	if p.Page == nil {
		return p.Paging.Walk()
	}
	return p.Paging.Walk().At(pagination.Position{Page: *p.Page})
}

// Walk returns what the arguments ask for.
func (p CursorPaging) Walk() Walk {
	if p.Cursor == nil {
		return p.Paging.Walk()
	}
	return p.Paging.Walk().At(pagination.Position{Cursor: *p.Cursor})
}

// Walk returns what the arguments ask for.
func (p StartIDPaging) Walk() Walk {
	switch {
	case p.Start == 0 && p.StartID == "":
		return p.Paging.Walk()
	case p.Start == 0 || p.StartID == "":
		return Walk{err: errors.New("start and start_id go together: give both, or use resume")}
	}
	return p.Paging.Walk().At(pagination.Position{Timestamp: p.Start, ID: p.StartID})
}

// Paged is the result of a listing, with one row for each item. Pages are
// fetched as the result is written, so a long one takes no more memory than a short one.
func Paged[T any](ctx context.Context, pager pagination.Pager[T], walk Walk, row func(T) compact.Row) Result {
	if walk.From != nil {
		pager = pager.From(*walk.From)
	}
	walk.MaxPages = cmp.Or(walk.MaxPages, hostOf(ctx).MaxPages)
	maxRows := hostOf(ctx).MaxRows
	if maxRows > 0 {
		walk.Limit = min(cmp.Or(walk.Limit, maxRows), maxRows)
	}
	return Result{Envelope: walk.Envelope, Rows: func(emit func(compact.Row) error) (pagination.Summary, error) {
		if walk.err != nil {
			return pagination.Summary{}, walk.err
		}
		pages, count := 0, 0
		summary, err := pager.Stream(ctx, walk.Options, func(items []T) error {
			for _, item := range items {
				if err := emit(row(item)); err != nil {
					return err
				}
			}
			if pages, count = pages+1, count+len(items); walk.All {
				Progressf(ctx, "page %d, %d items", pages, count)
			}
			return nil
		})
		summary.Capped = summary.Capped || maxRows > 0 && summary.Returned == maxRows && summary.Resume != ""
		return summary, err
	}}
}
