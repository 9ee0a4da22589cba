package clickuptest

import (
	"cmp"
	"encoding/base64"
	"slices"
)

// cursorPage is the envelope of most v3 listings. The last page has an empty cursor.
type cursorPage[T any] struct {
	Data       []T    `json:"data"`
	NextCursor string `json:"next_cursor"`
}

// paged returns the page that cursor and limit ask for. A cursor names the next item, so that
// additions do not shift a walk; if that item has gone, it falls back on its position.
func paged[T any](c *call, items []T, id func(T) string) cursorPage[T] {
	type position struct {
		ID    string
		Index int
	}
	limit, start := int(c.number("limit", 50)), 0
	demand(limit >= 1 && limit <= 100, "limit must be from 1 to 100")
	if cursor := cmp.Or(c.query.Get("cursor"), c.query.Get("next_cursor")); cursor != "" {
		raw, err := base64.RawURLEncoding.DecodeString(cursor)
		demand(err == nil, "Cursor invalid")
		at := parse[position](raw)
		if start = slices.IndexFunc(items, func(item T) bool { return id(item) == at.ID }); start < 0 {
			start = min(max(at.Index, 0), len(items))
		}
	}
	page := cursorPage[T]{Data: window(items, start, limit)}
	if next := start + limit; next < len(items) {
		page.NextCursor = base64.RawURLEncoding.EncodeToString(marshal(position{id(items[next]), next}))
	}
	return page
}
