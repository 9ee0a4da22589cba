package clickupboard

import (
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Confine implements [taskqueue.Confiner]. Each view is kept, since a board remembers its listings between claims.
func (b *Board) Confine(listIDs []string) (taskqueue.Board, error) {
	policy, err := b.config.Policy.Confined(listIDs)
	if err != nil {
		return nil, err
	}
	if len(policy.ListIDs) == len(b.config.Policy.ListIDs) {
		return b, nil
	}
	config := b.config
	config.Policy, config.Resolver = policy, b.resolver
	view, _ := b.confined.LoadOrStore(strings.Join(policy.ListIDs, ","), New(config))
	return view.(*Board), nil
}
