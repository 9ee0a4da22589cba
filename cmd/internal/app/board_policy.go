package app

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// backend is what differs between the two ways to open a board.
type backend struct {
	zone    *time.Location
	board   func(taskqueue.Policy) (taskqueue.Board, error)
	members func() ([]taskqueue.Person, error)
}

// open needs the board twice when the policy has names in it, since they are matched on the board.
func (a *App) open(ctx context.Context, b backend, confinements [][]string) (WorkSession, error) {
	policy, err := a.queuePolicy()
	if err != nil {
		return WorkSession{}, err
	}
	board, err := b.board(policy)
	if err != nil {
		return WorkSession{}, err
	}
	if policy.TrustedCreatorIDs, err = a.trustedCreators(ctx, board, b.members); err != nil {
		return WorkSession{}, fmt.Errorf("queue.trusted_creators in the config: %w", err)
	}
	if policy.ListIDs, err = confine(ctx, board, confinements); err != nil {
		return WorkSession{}, err
	}
	if policy.TrustedCreatorIDs != nil || policy.ListIDs != nil {
		if board, err = b.board(policy); err != nil {
			return WorkSession{}, err
		}
	}
	return WorkSession{Board: board, Zone: cmp.Or(b.zone, time.Local), Confined: policy.ListIDs != nil}, nil
}

func (a *App) queuePolicy() (policy taskqueue.Policy, err error) {
	queue := a.Config.Queue
	policy = taskqueue.Policy{Takeover: queue.Takeover != nil && *queue.Takeover, MaxAttempts: queue.MaxAttempts}
	if queue.MaxAttempts < 0 {
		return policy, errors.New("queue.max_attempts in the config cannot be negative")
	}
	policy.Parents = taskqueue.ParentOrder(strings.ToLower(queue.Parents.String()))
	if !slices.Contains([]taskqueue.ParentOrder{"", taskqueue.ParentsLast, taskqueue.ParentsAny}, policy.Parents) {
		return policy, fmt.Errorf(`queue.parents in the config is %q: use "last", for a parent to wait for its subtasks, or "any"`, queue.Parents.String())
	}
	if lease := queue.Lease.String(); lease != "" {
		if policy.Lease, err = duration.Parse(lease, time.Hour); err != nil || policy.Lease <= 0 || queue.Lease.LacksUnit() {
			return policy, fmt.Errorf(`queue.lease in the config is %q: give a time above zero with its unit, such as "4h" or "30m"`, lease)
		}
	}
	if backoff := queue.Backoff.String(); backoff != "" {
		if policy.Backoff, err = duration.Parse(backoff, time.Second); err != nil || queue.Backoff.LacksUnit() {
			return policy, fmt.Errorf(`queue.backoff in the config is %q: give a time with its unit, such as "30s" or "5m", or 0 for none`, backoff)
		}
		policy.Backoff = cmp.Or(policy.Backoff, -1) // to a Policy, zero means the default
	}
	return policy, nil
}

// trustedCreators takes whole names only, so that nobody becomes trusted by having a similar one.
func (a *App) trustedCreators(ctx context.Context, board taskqueue.Directory, members func() ([]taskqueue.Person, error)) (ids []string, _ error) {
	names := a.Config.Queue.TrustedCreators.Strings()
	if len(names) == 0 {
		return nil, nil
	}
	me, err := board.Me(ctx)
	if err != nil {
		return nil, err
	}
	all, err := members()
	if err != nil {
		return nil, err
	}
	for _, name := range names {
		person := me.Person
		if !strings.EqualFold(name, "me") {
			if person, err = people(all).Exact(name); err != nil {
				return nil, err
			}
		}
		ids = append(ids, person.ID)
	}
	return ids, nil
}

func people(members []taskqueue.Person) match.Set[taskqueue.Person] {
	return match.People("member", members, func(p taskqueue.Person) (id, name, email string) { return p.ID, p.Name, p.Email })
}

// confine returns the ids of the visible lists that every confinement names, or nil if there is no confinement.
// A name may fit none: the lists of a server need not all be visible to each of its callers.
func confine(ctx context.Context, board taskqueue.Directory, confinements [][]string) (ids []string, _ error) {
	confinements = slices.DeleteFunc(slices.Clone(confinements), func(names []string) bool { return len(names) == 0 })
	if len(confinements) == 0 {
		return nil, nil
	}
	visible, err := board.Lists(ctx)
	if err != nil {
		return nil, err
	}
	for _, list := range visible {
		called := func(name string) bool {
			folded := match.Fold(name)
			return name == list.ID || folded != "" && slices.Contains([]string{match.Fold(list.Key), match.Fold(list.Name), match.Fold(list.Path)}, folded)
		}
		if !slices.ContainsFunc(confinements, func(names []string) bool { return !slices.ContainsFunc(names, called) }) {
			ids = append(ids, list.ID)
		}
	}
	if ids == nil {
		return nil, fmt.Errorf("%w: --lists leaves no list that you can see; it takes ids or whole names", taskqueue.ErrNotFound)
	}
	return ids, nil
}
