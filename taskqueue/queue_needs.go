package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"strconv"
	"time"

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
		for i := 0; i < len(listIDs); i++ {
			found, err := c.listNeeds(ctx, listIDs[i])
			for _, listID := range found.movedTo {
				if query.ListID == "" && c.allowsList(listID) && !slices.Contains(listIDs, listID) {
					listIDs = append(slices.Clip(listIDs), listID)
				}
			}
			switch {
			case query.ListID == "" && errors.Is(err, ErrNotFound): // deleted, or another person's
			case query.ListID == "" && outOfRation(ctx, err):
				page.More = true
			case err != nil:
				return page, err
			}
			needs, page.More = append(needs, found.needs...), page.More || found.partial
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

// needsOfList is what a scan of one list found.
type needsOfList struct {
	needs   []Need
	partial bool
	movedTo []string // the lists that tasks which need a person have gone to, and which may never have been queues
}

func (c *call) listNeeds(ctx context.Context, listID string) (found needsOfList, _ error) {
	s, err := c.scanList(ctx, ClaimRequest{ListID: listID})
	if err != nil {
		return found, err
	}
	s.withStarted = true
	err = s.report(ctx, func(task candidate, now time.Time) (bool, error) {
		if e := task.entry; task.Elsewhere && task.homeListID() != "" && (e.hasOpenQuestion() || e.Phase == phaseParked || e.Review != review{}) {
			found.movedTo = append(found.movedTo, task.homeListID())
		}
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
			found.needs = append(found.needs, need)
		}
		return true, nil
	})
	found.partial = s.partial || s.incomplete
	return found, err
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
