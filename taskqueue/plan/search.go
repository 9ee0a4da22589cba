package plan

import (
	"context"
	"slices"

	"github.com/clickcrew/clickcrew/internal/date"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// mostListsRead bounds what a search of all lists reads to match its names, since each list may cost requests.
const mostListsRead = 8

// Search is the part of a [taskqueue.TaskQuery] that takes names and dates, as it was typed. All of it is optional.
type Search struct {
	List, State, Assignee, Label, Type string
	DueBefore, DueAfter                string // exclusive
	Overdue                            bool
}

// Query reads a search. Across many lists it passes State and Label on as they were given, and reports them as unchecked.
func (e Editor) Query(ctx context.Context, s Search) (q taskqueue.TaskQuery, unchecked bool, err error) {
	q, err = Fresh(ctx, e.Board, func(ctx context.Context) (q taskqueue.TaskQuery, err error) {
		q, unchecked, err = e.query(ctx, s)
		return q, err
	})
	return q, unchecked, err
}

func (e Editor) query(ctx context.Context, s Search) (q taskqueue.TaskQuery, unchecked bool, err error) {
	q = taskqueue.TaskQuery{State: s.State, Label: s.Label}
	if given(s.List) {
		list, err := FindList(ctx, e.Board, s.List)
		if err != nil {
			return q, false, err
		}
		q.ListID = list.ID
	}
	needsIDs, hasWords := given(s.Type) || given(s.Assignee) && !match.IsMe(s.Assignee), given(s.State+s.Label)
	n, err := e.names(ctx, q.ListID, q.ListID != "" && (needsIDs || hasWords))
	complete := true
	if q.ListID == "" && (needsIDs || hasWords) {
		n.list, complete, err = e.allLists(ctx, needsIDs)
	}
	if err != nil {
		return q, false, err
	}
	if complete {
		q.State = one(n, s.State, func(name string) (taskqueue.State, error) {
			return choose(ctx, KindState, stateSet(n.list.States), name)
		}).Name
		q.Label = one(n, s.Label, func(name string) (string, error) {
			return choose(ctx, KindLabel, match.Strings("label", n.list.Labels), name)
		})
	}
	q.AssigneeID = one(n, s.Assignee, n.personAmong("person", n.list.People))
	q.TypeID = n.typeID(s.Type)
	if given(s.DueBefore) {
		q.DueBefore = one(n, s.DueBefore, n.parseDate).Start()
	}
	if given(s.DueAfter) {
		q.DueAfter = one(n, date.AtEnd(s.DueAfter), n.parseDate).End()
	}
	if s.Overdue && (q.DueBefore.IsZero() || q.DueBefore.After(n.Now)) {
		q.DueBefore = n.Now
	}
	return q, hasWords && !complete, n.takeErr()
}

// allLists merges what the lists' tasks may use. If they are too many it reads the first few
// when needsIDs, since people and types mostly belong to the workspace, and otherwise none.
func (e Editor) allLists(ctx context.Context, needsIDs bool) (merged taskqueue.ListDetail, complete bool, err error) {
	lists, err := e.Board.Lists(ctx)
	if complete = len(lists) <= mostListsRead; err != nil || !complete && !needsIDs {
		return merged, false, err
	}
	for _, list := range lists[:min(len(lists), mostListsRead)] {
		d, err := e.Board.List(ctx, list.ID)
		if err != nil {
			return merged, false, err
		}
		merged.States = union(merged.States, d.States, func(s taskqueue.State) string { return match.Fold(s.Name) })
		merged.Labels = union(merged.Labels, d.Labels, match.Fold)
		merged.Types = union(merged.Types, d.Types, func(t taskqueue.TaskType) string { return t.ID })
		merged.People = union(merged.People, d.People, func(p taskqueue.Person) string { return p.ID })
		merged.Placeholders = union(merged.Placeholders, d.Placeholders, func(p taskqueue.Placeholder) string { return p.Name })
	}
	return merged, complete, nil
}

func union[T any](items, more []T, key func(T) string) []T {
	seen := map[string]bool{}
	return slices.DeleteFunc(slices.Concat(items, more), func(item T) bool {
		repeat := seen[key(item)]
		seen[key(item)] = true
		return repeat
	})
}
