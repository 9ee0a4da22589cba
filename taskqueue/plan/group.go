package plan

import (
	"context"

	"github.com/clickcrew/clickcrew/internal/match"
)

// Group is several people to whom a task can be assigned as one.
type Group struct {
	ID     string // stands for it among a task's assignees
	Name   string
	Handle string // optional
}

// GroupLister is a [taskqueue.Directory] whose tasks can be assigned to groups of people too.
type GroupLister interface {
	Groups(ctx context.Context) ([]Group, error)
}

// groups is empty on a board that has none.
func (n *names) groups() (set match.Set[Group], err error) {
	set = match.Set[Group]{Kind: "group", Describe: func(g Group) match.Entry {
		return match.Entry{ID: g.ID, Name: g.Name, Aliases: []string{g.Handle}}
	}}
	if lister, ok := n.Board.(GroupLister); ok {
		set.Items, err = lister.Groups(n.ctx)
	}
	return set, err
}
