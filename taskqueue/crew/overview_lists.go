package crew

import (
	"cmp"
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// How much goes on in a list, from the most to the least.
const (
	listAtWork  = iota // it has a runner, a pause or a claim
	listHasNews        // it needs a person, or a runner has just finished there
	listWasUsed
	listIsQuiet
)

// keepBusiest keeps the lists that are at work, and the busiest of the others up to count in all.
// A quiet list is not worth a remote board's requests, unless all are quiet.
func (d Desk) keepBusiest(ctx context.Context, o *Overview, count int) error {
	active, err := d.activeLists(ctx, o.Lists)
	if err != nil {
		return err
	}
	ranks, recency, counts := map[string]int{}, map[string]int{}, map[int]int{}
	for _, list := range o.Lists {
		i := slices.IndexFunc(active, func(a taskqueue.ActiveList) bool { return a.ID == list.ID })
		rank := listIsQuiet
		switch {
		case len(list.Runners) > 0 || len(list.Pauses) > 0 || i >= 0 && active[i].HasClaims:
			rank = listAtWork
		case o.hasNews(list.ID):
			rank = listHasNews
		case i >= 0:
			rank, recency[list.ID] = listWasUsed, i
		}
		ranks[list.ID] = rank
		counts[rank]++
	}
	slices.SortStableFunc(o.Lists, func(a, b ListOverview) int {
		return cmp.Or(ranks[a.ID]-ranks[b.ID], recency[a.ID]-recency[b.ID])
	})
	_, remote := d.Board.(taskqueue.Remote)
	if busy := len(o.Lists) - counts[listIsQuiet]; remote && busy > 0 {
		count = min(count, busy)
	}
	count = max(count, counts[listAtWork])
	o.Lists, o.UnreadLists = o.Lists[:count], len(o.Lists)-count
	return nil
}

func (o *Overview) hasNews(listID string) bool {
	return slices.ContainsFunc(o.Finished, func(a journal.Attempt) bool { return a.ListID == listID }) ||
		slices.ContainsFunc(o.Needs.Needs, func(n taskqueue.Need) bool { return n.ListID == listID })
}

// activeLists finds the work of agents that have no runner, of which the journal knows nothing.
func (d Desk) activeLists(ctx context.Context, lists []ListOverview) (active []taskqueue.ActiveList, _ error) {
	switch board := d.Board.(type) {
	case taskqueue.Remote:
		return board.ActiveLists(ctx)
	case taskqueue.Browser:
		for _, list := range lists {
			holds, err := board.Holds(ctx, list.ID)
			if err != nil {
				return nil, err
			}
			if len(holds) > 0 {
				active = append(active, taskqueue.ActiveList{ID: list.ID, HasClaims: true})
			}
		}
	}
	return active, nil
}
