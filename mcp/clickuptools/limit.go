package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// commandLimit is --limit for a listing that ClickUp sends whole.
type commandLimit struct {
	Limit int `json:"limit" mcp:"-" min:"1" help:"Most items to show"`
}

func limited[T any](ctx context.Context, items []T, limit int) []T {
	if limit == 0 || len(items) <= limit {
		return items
	}
	tool.Notef(ctx, "These are %d of %d. For the rest, leave out --limit.", limit, len(items))
	return items[:limit]
}
