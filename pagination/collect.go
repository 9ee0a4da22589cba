package pagination

import (
	"cmp"
	"context"
	"errors"
)

// DefaultMaxPages bounds a walk with [Options.All].
const DefaultMaxPages = 100

// Options bound a walk. The zero value reads one page.
type Options struct {
	All      bool   // go on past the first page
	Limit    int    // the most items to return; it never makes the walk longer
	MaxPages int    // DefaultMaxPages when zero
	Resume   string // from an earlier Summary; overrides Pager.From
}

// Summary says where a walk ended and how to go on.
type Summary struct {
	Style             Style  `json:"style"`
	Page              *int   `json:"page,omitempty"` // the last one fetched
	LastPage          *bool  `json:"last_page,omitempty"`
	NextCursor        string `json:"next_cursor,omitempty"`
	NextStart         int64  `json:"next_start,omitempty"`
	NextStartID       string `json:"next_start_id,omitempty"`
	NextPageTimestamp int64  `json:"next_page_timestamp,omitempty"`
	PageDirection     string `json:"page_direction,omitempty"` // for the caller to echo
	// HasMore and the Next fields speak of the server's pages, and so point past whatever Limit cut.
	HasMore   bool `json:"has_more"`
	Returned  int  `json:"returned"`
	All       bool `json:"all"`
	Truncated int  `json:"truncated,omitempty"` // fetched, but cut by Limit
	Capped    bool `json:"capped,omitempty"`    // MaxPages ended the walk
	// Resume continues at the very next item. It is empty when nothing remains.
	Resume string `json:"resume,omitempty"`
}

// Envelope is the items of a walk with its summary.
type Envelope[T any] struct {
	Items      []T     `json:"items"`
	Pagination Summary `json:"pagination"`
}

// Collect walks within bounds and gathers the items. When a later page fails it
// returns the error together with what it has, and a Resume that retries that page.
func (p Pager[T]) Collect(ctx context.Context, opts Options) (Envelope[T], error) {
	items := []T{}
	summary, err := p.Stream(ctx, opts, func(page []T) error {
		items = append(items, page...)
		return nil
	})
	return Envelope[T]{Items: items, Pagination: summary}, err
}

// Stream is [Pager.Collect] in constant memory: it hands each page's items to emit.
// If emit fails, the summary is as it was before that page.
func (p Pager[T]) Stream(ctx context.Context, opts Options, emit func(items []T) error) (Summary, error) {
	summary := Summary{Style: p.style, All: opts.All}
	if opts.Limit < 0 || opts.MaxPages < 0 {
		return summary, errors.New("limit and max pages cannot be negative: leave them out for the defaults")
	}
	from, pages := bookmark{At: p.start}, 1
	if opts.Resume != "" {
		var err error
		if from, err = decodeBookmark(opts.Resume, p.style); err != nil {
			return summary, err
		}
		summary.Resume = opts.Resume // still the way on if the first page fails
	}
	if opts.All {
		pages = cmp.Or(opts.MaxPages, DefaultMaxPages)
	}
	limit := cmp.Or(opts.Limit, unbounded)

	w := p.newWalk(ctx, from, pages)
	w.toTheEnd = limit == unbounded
	defer w.stop()
	for {
		page, err := w.next()
		if err != nil {
			return summary, err
		}
		before := summary
		taken := min(len(page.Items), limit-summary.Returned)
		summary.Returned += taken
		summary.Truncated = len(page.Items) - taken
		summary.reached(page.At, page.Next, page.More)
		switch {
		case summary.Truncated > 0:
			next := w.kept[taken]
			summary.Resume = bookmark{At: page.At, NextItem: w.served[next], Skip: next}.encode(p.style)
		case page.More:
			summary.Resume = w.mark.encode(p.style)
		default:
			summary.Resume = ""
		}
		if err := emit(page.Items[:taken]); err != nil {
			return before, err
		}
		if !page.More || summary.Returned == limit {
			return summary, nil
		}
		if w.pagesLeft == 0 {
			summary.Capped = opts.All
			return summary, nil
		}
	}
}

func (s *Summary) reached(at, next Position, more bool) {
	s.HasMore = more
	switch s.Style {
	case PageStyle:
		s.Page, s.LastPage = &at.Page, new(!more)
	case CursorStyle:
		s.NextCursor = next.Cursor
	case StartIDStyle:
		s.NextStart, s.NextStartID = next.Timestamp, next.ID
	case BodyStyle:
		s.NextPageTimestamp = next.Timestamp
	}
}
