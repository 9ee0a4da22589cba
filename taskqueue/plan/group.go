package plan

import (
	"context"
	"errors"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// GroupFinder is a [taskqueue.Directory] whose tasks can be assigned to groups of people too.
type GroupFinder interface {
	// LookUpGroup returns the id that stands for a group among a task's assignees, or [taskqueue.ErrNotFound].
	LookUpGroup(ctx context.Context, name string) (id string, err error)
}

// orGroup makes person look among the board's groups for a name that no person has.
func (n *names) orGroup(person func(string) (string, error)) func(string) (string, error) {
	return func(name string) (string, error) {
		id, err := person(name)
		if finder, ok := n.Board.(GroupFinder); ok && errors.Is(err, errUnknownName) {
			if id, err := finder.LookUpGroup(n.ctx, name); !errors.Is(err, taskqueue.ErrNotFound) {
				return id, err
			}
		}
		return id, err
	}
}
