package clickupboard

import (
	"context"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Browse implements [taskqueue.Browser], on the same terms as [Board.Tasks].
func (b *Board) Browse(ctx context.Context, query taskqueue.TaskQuery) (taskqueue.TaskPage, error) {
	if query.ListID == "" {
		return taskqueue.TaskPage{}, taskqueue.Invalidf("name the list to browse")
	}
	return b.search(ctx, query, true)
}

// Holds implements [taskqueue.Browser]. It shares the claimers' listing, so counting the rest costs no request.
func (b *Board) Holds(ctx context.Context, listID string) ([]taskqueue.Hold, error) {
	status, err := b.QueueStatus(ctx, listID)
	return status.Held, err
}
