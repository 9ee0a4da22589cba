package clickupboard

import (
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Forget drops the cached lists, people, statuses and fields.
func (b *Board) Forget() { b.resolver.Forget() }

// LookUpList returns a list by id, URL, path or name. An id or a URL costs no walk of the workspace.
// A name that fits no list, or several, is [taskqueue.ErrNotFound], which names no list that the policy hides.
func (b *Board) LookUpList(ctx context.Context, name string) (taskqueue.List, error) {
	// What the name was taken to mean is told only once the policy is known to show that list.
	holding, tell := match.Hold(ctx)
	id, err := b.resolver.List(holding, name)
	if cause, noSprint := errors.AsType[*sprint.Error](err); noSprint && len(b.config.Policy.ListIDs) == 0 {
		return taskqueue.List{}, taskqueue.Invalidf("%w", cause)
	}
	if errors.Is(err, resolve.ErrNoMatch) || errors.Is(err, resolve.ErrAmbiguous) {
		return taskqueue.List{}, notFound("list", name)
	} else if err != nil {
		return taskqueue.List{}, translate(err)
	}
	list, err := b.allowedList(ctx, id)
	if errors.Is(err, taskqueue.ErrNotFound) {
		return taskqueue.List{}, notFound("list", name)
	}
	if err != nil {
		return taskqueue.List{}, err
	}
	tell()
	return listOf(list), nil
}
