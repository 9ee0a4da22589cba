package taskqueue

import (
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
)

// inboxSearch is the ledger's record of what a [Searcher] last said to one person.
type inboxSearch struct {
	At      time.Time `json:"at"`
	ListIDs []string  `json:"lists,omitempty"`
}

func (inboxSearch) groupAndExpiry(now time.Time) (string, time.Time) {
	return "", now.Add(24 * time.Hour)
}

// inboxLists returns the lists that may need a person, without a request for each list of the workspace.
func (c *call) inboxLists(ctx context.Context) ([]string, error) {
	if len(c.policy.ListIDs) > 0 {
		return c.policy.ListIDs, nil
	}
	shared, err := c.loadShared(ctx)
	if err != nil {
		return nil, err
	}
	now, err := c.now(ctx)
	if err != nil {
		return nil, err
	}
	listIDs, err := c.searchInboxLists(ctx, now)
	if err != nil {
		return nil, err
	}
	for listID, used := range shared.Queues {
		filed, err := loadGroup[entry](ctx, c.ledger, c.listGroup(listID))
		if err != nil {
			return nil, err
		}
		if len(filed) > 0 || now.Sub(used) < keepTime {
			listIDs = append(listIDs, listID)
		}
	}
	for _, own := range shared.Writes {
		if own.Version.Approval {
			listIDs = append(listIDs, own.Version.homeListID())
		}
	}
	slices.Sort(listIDs)
	return slices.Compact(listIDs), nil
}

func (c *call) searchInboxLists(ctx context.Context, now time.Time) ([]string, error) {
	const rationedAge = 5 * time.Minute
	searcher, ok := c.tracker.(Searcher)
	if !ok {
		return nil, nil
	}
	key, age := recordKey("inbox", c.me.WorkspaceID, c.me.ID), c.listingAge
	if ration.Applies(ctx) {
		age = max(age, rationedAge)
	}
	last, err := loadRecord[inboxSearch](ctx, c.ledger, key)
	if err != nil || now.Sub(last.At) < age {
		return slices.Clone(last.ListIDs), err
	}
	listIDs, err := searcher.InboxLists(ctx)
	if outOfRation(ctx, err) {
		return slices.Clone(last.ListIDs), nil
	}
	if err != nil {
		return nil, err
	}
	_, err = updateRecord(ctx, c.ledger, key, func(search *inboxSearch, now time.Time) error {
		*search = inboxSearch{At: now, ListIDs: slices.Clone(listIDs)}
		return nil
	})
	return listIDs, err
}
