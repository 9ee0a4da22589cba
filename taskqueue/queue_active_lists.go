package taskqueue

import (
	"context"
	"maps"
	"slices"
	"time"
)

// ActiveLists implements [Remote]. It makes no request.
func (q *Queue) ActiveLists(ctx context.Context) ([]ActiveList, error) {
	now, err := q.now(ctx)
	if err != nil {
		return nil, err
	}
	shared, err := q.loadShared(ctx)
	if err != nil {
		return nil, err
	}
	lastUse, claimed := map[string]time.Time{}, map[string]bool{}
	noteUse := func(listID string, at time.Time) {
		if at.After(lastUse[listID]) {
			lastUse[listID] = at
		}
	}
	for listID, used := range shared.Queues {
		noteUse(listID, used)
		filed, err := loadGroup[entry](ctx, q.ledger, q.listGroup(listID))
		if err != nil {
			return nil, err
		}
		for _, e := range filed {
			noteUse(listID, e.Since)
			claimed[listID] = claimed[listID] || e.Phase != phaseIdle && e.Phase != phaseParked
		}
	}
	for _, write := range shared.Writes {
		noteUse(write.Version.homeListID(), write.At)
	}
	var lists []ActiveList
	for _, id := range slices.Sorted(maps.Keys(lastUse)) {
		if q.allowsList(id) && (claimed[id] || now.Sub(lastUse[id]) < keepTime) {
			lists = append(lists, ActiveList{ID: id, HasClaims: claimed[id]})
		}
	}
	slices.SortStableFunc(lists, func(a, b ActiveList) int { return lastUse[b.ID].Compare(lastUse[a.ID]) })
	return lists, nil
}
