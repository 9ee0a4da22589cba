package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/internal/ration"
	"github.com/clickcrew/clickcrew/taskqueue/internal/words"
)

// Needs implements [Inbox]. With no ListID it covers the lists that have been used as queues, and those that a [Searcher] names.
func (q *Queue) Needs(ctx context.Context, query NeedQuery) (NeedPage, error) {
	if query.Limit < 0 {
		return NeedPage{}, Invalidf("the limit cannot be negative")
	}
	return runCall(ctx, q, func(ctx context.Context, c *call) (page NeedPage, err error) {
		listIDs := []string{query.ListID}
		if query.ListID == "" {
			listIDs, err = c.inboxLists(ctx)
			if err != nil {
				return page, err
			}
		}
		var needs []Need
		for _, listID := range listIDs {
			found, partial, err := c.listNeeds(ctx, listID)
			switch {
			case query.ListID == "" && errors.Is(err, ErrNotFound): // deleted, or another person's
			case query.ListID == "" && outOfRation(ctx, err):
				page.More = true
			case err != nil:
				return page, err
			}
			needs, page.More = append(needs, found...), page.More || partial
		}
		SortNeeds(needs)
		added, counts := map[string]bool{}, map[NeedKind]int{}
		for _, need := range needs {
			switch {
			case added[need.ID]: // the task is in two lists
			case counts[need.Kind] == cmp.Or(query.Limit, DefaultNeedLimit):
				page.More = true
			default:
				page.Needs, added[need.ID] = append(page.Needs, need), true
				counts[need.Kind]++
			}
		}
		return page, nil
	})
}

func (c *call) listNeeds(ctx context.Context, listID string) (needs []Need, partial bool, _ error) {
	s, err := c.scanList(ctx, ClaimRequest{ListID: listID})
	if err != nil {
		return nil, false, err
	}
	s.withStarted = true
	err = s.report(ctx, func(task candidate, now time.Time) (bool, error) {
		for _, need := range task.needs(s.flowOf(ctx, task), now) {
			if need.Kind == NeedApproval {
				why, err := s.whyBlocked(ctx, task.Blockers, s.lookUp)
				if err != nil {
					return false, err
				}
				if why.Cause != ready || task.Category == Backlog {
					continue
				}
			}
			need.ListID = listID
			needs = append(needs, need)
		}
		return true, nil
	})
	return needs, s.partial || s.incomplete, err
}

// needs returns what a person can decide about a task.
func (c candidate) needs(flow Workflow, now time.Time) (needs []Need) {
	e := c.entry
	if c.ID == "" || c.Elsewhere || !c.unfinished() {
		return nil
	}
	task := c.ref()
	if len(c.Lists) == 0 { // the version was stored by a release that kept no names in it
		task = e.Task
	}
	add := func(need Need, occasion string) {
		need.ID, need.Task = cmp.Or(need.ID, digest(c.ID, string(need.Kind), occasion)), task
		needs = append(needs, need)
	}
	if asked := e.lastQuestion().public(); e.hasOpenQuestion() {
		add(Need{ID: asked.ID, Kind: NeedQuestion, Since: asked.Asked, Who: asked.Asker, Text: asked.Text, Options: asked.Options}, "")
	}
	jobsDone := strconv.Itoa(e.JobsDone)
	switch {
	case c.Approval:
		add(Need{Kind: NeedApproval, Since: time.UnixMilli(c.Created), Who: Person{ID: c.Creator, Name: c.CreatorName}, Text: c.Request}, jobsDone)
	case c.inReview(flow) && e.Review != review{}:
		add(Need{Kind: NeedReview, Since: e.Since, Who: e.Review.By, Text: e.Summary}, jobsDone)
	case c.inReview(flow): // a person moved it there
		add(Need{Kind: NeedReview, Since: time.Unix(0, c.Updated)}, jobsDone)
	}
	since := strconv.FormatInt(e.Since.UnixNano(), 10)
	switch {
	case e.Phase == phaseParked:
		add(Need{Kind: NeedParked, Since: e.Since, Who: e.Holder, Text: e.Note}, since)
	case c.leftInProgress(now):
		add(Need{Kind: NeedParked, Since: e.Since, Who: e.Holder, Text: leftInProgressNote}, since)
	case e.Phase == phaseHeld && e.overdue(now) && !e.movedBackToWait(c.taskVersion):
		add(Need{Kind: NeedOverdue, Since: e.Deadline, Who: e.Holder, Text: words.Overdue(e.Holder.Name, e.Agent)}, since)
	}
	return needs
}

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
