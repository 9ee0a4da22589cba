package crew

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// DefaultOverviewLimit is the length of an [Overview]'s sections unless the query says otherwise.
const DefaultOverviewLimit = 5

// OverviewQuery says what an [Overview] covers. Its zero value is every list.
type OverviewQuery struct {
	ListID string
	// Limit is the most tasks that are next, and that wait, in each list, and the most attempts that have just finished.
	Limit int
	// MaxLists, if set, is how many lists' queues are read, for a board on which each costs requests.
	// The busiest come first, and one that has a runner, a pause or a claim is read even beyond it.
	MaxLists int
	// SkipStatus saves counting the tasks of each list. On a [taskqueue.Browser], Status then has only Held.
	SkipStatus bool
}

// Overview is the state of the work at one moment, in the order in which a person wants to know it.
type Overview struct {
	Time        time.Time
	Lists       []ListOverview
	UnreadLists int // left out by MaxLists

	Needs    taskqueue.NeedPage
	Running  []Work            // the oldest first
	Finished []journal.Attempt // the latest first
	// Spent is by the attempts that are running or have ended in the last 24 hours.
	Spent journal.Usage
}

// ListOverview is one list in an [Overview].
type ListOverview struct {
	taskqueue.List
	Runners []journal.Runner // those that are alive
	Pauses  []journal.Pause  // a person's, and those of live runners
	Status  taskqueue.QueueStatus
	Next    []taskqueue.Task // in the order of claiming
	Waiting []taskqueue.Task // each with its Why
	// Problem is why the queue could not be read, such as statuses that mean nothing to it, or a busy board.
	Problem error
}

// Work is a task that is being worked on.
type Work struct {
	ListID string
	Hold   taskqueue.Hold
	// Attempt is nil if the holder is no runner, such as an agent over MCP.
	Attempt *journal.Attempt
}

// Overview gathers what needs a person, what runs, what is next, what waits and what has just finished.
// Needs are there if the board is a [taskqueue.Inbox], and the next and waiting tasks if it is a [taskqueue.Scheduler].
func (d Desk) Overview(ctx context.Context, query OverviewQuery) (Overview, error) {
	if query.Limit < 0 || query.MaxLists < 0 {
		return Overview{}, taskqueue.Invalidf("an overview's Limit and MaxLists cannot be negative")
	}
	query.Limit = cmp.Or(query.Limit, DefaultOverviewLimit)
	lists, err := d.visibleLists(ctx, query.ListID)
	if err != nil {
		return Overview{}, err
	}
	o := Overview{Time: time.Now()}
	if inbox, ok := d.Board.(taskqueue.Inbox); ok {
		if o.Needs, err = inbox.Needs(ctx, taskqueue.NeedQuery{ListID: query.ListID}); err != nil {
			return Overview{}, err
		}
	}
	if err := d.readJournal(ctx, &o, lists, query.Limit); err != nil {
		return Overview{}, err
	}
	if query.MaxLists > 0 && len(o.Lists) > query.MaxLists {
		if err := d.keepBusiest(ctx, &o, query.MaxLists); err != nil {
			return Overview{}, err
		}
	}
	for i := range o.Lists {
		list := &o.Lists[i]
		list.Problem = d.readQueue(ctx, list, query)
		passing := errors.Is(list.Problem, taskqueue.ErrInvalid) || errors.Is(list.Problem, taskqueue.ErrBusy) || errors.Is(list.Problem, taskqueue.ErrNotFound)
		if list.Problem != nil && (query.ListID != "" || !passing) {
			return Overview{}, list.Problem
		}
		o.addHolds(list.ID, list.Status.Held)
	}
	slices.SortStableFunc(o.Running, func(a, b Work) int { return a.Hold.Since.Compare(b.Hold.Since) })
	return o, nil
}

func (d Desk) readJournal(ctx context.Context, o *Overview, lists []taskqueue.List, limit int) error {
	ids := listIDs(lists)
	runners, runnersErr := d.Journal.Runners(ctx, ids)
	pauses, pausesErr := d.Journal.Pauses(ctx, ids)
	running, runningErr := d.Journal.Attempts(ctx, journal.Query{ListIDs: ids, Running: true})
	finished, finishedErr := d.Journal.Attempts(ctx, journal.Query{ListIDs: ids, Ended: true, Limit: limit})
	// The period reaches a little ahead, for the clocks of other machines.
	day, dayErr := d.Journal.Totals(ctx, ids, o.Time.Add(-24*time.Hour), 25*time.Hour, 1)
	if err := cmp.Or(runnersErr, pausesErr, runningErr, finishedErr, dayErr); err != nil {
		return err
	}
	o.Finished, o.Spent = finished, day[0].Usage
	for _, attempt := range running {
		o.Spent = o.Spent.Add(attempt.Usage)
		hold := taskqueue.Hold{Task: taskqueue.TaskRef{ID: attempt.TaskID, Key: attempt.Key, Title: attempt.Title}, Attempt: attempt.Number, Since: attempt.Started}
		o.Running = append(o.Running, Work{ListID: attempt.ListID, Hold: hold, Attempt: &attempt})
	}
	for _, list := range lists {
		view := ListOverview{List: list}
		alive := map[string]bool{"": true} // a person's pause names no runner
		for _, runner := range runners {
			if runner.ListID == list.ID && !runner.Gone {
				view.Runners, alive[runner.ID] = append(view.Runners, runner), true
			}
		}
		for _, pause := range pauses {
			if pause.ListID == list.ID && alive[pause.RunnerID] {
				view.Pauses = append(view.Pauses, pause)
			}
		}
		o.Lists = append(o.Lists, view)
	}
	return nil
}

func (d Desk) readQueue(ctx context.Context, list *ListOverview, query OverviewQuery) (err error) {
	if browser, ok := d.Board.(taskqueue.Browser); ok && query.SkipStatus {
		list.Status.Held, err = browser.Holds(ctx, list.ID)
	} else {
		list.Status, err = d.Board.QueueStatus(ctx, list.ID)
	}
	if err != nil {
		return err
	}
	scheduler, ok := d.Board.(taskqueue.Scheduler)
	if !ok {
		return nil
	}
	first := taskqueue.TaskQuery{ListID: list.ID, Limit: query.Limit}
	next, err := scheduler.Ready(ctx, first)
	if err != nil {
		return err
	}
	waiting, err := scheduler.Waiting(ctx, first)
	list.Next, list.Waiting = next.Tasks, waiting.Tasks
	return err
}

// addHolds completes the runners' work with what the board knows of it, and adds that of other agents.
func (o *Overview) addHolds(listID string, holds []taskqueue.Hold) {
	for _, hold := range holds {
		if i := slices.IndexFunc(o.Running, func(w Work) bool { return w.Hold.Task.ID == hold.Task.ID }); i >= 0 {
			o.Running[i].Hold = hold
		} else {
			o.Running = append(o.Running, Work{ListID: listID, Hold: hold})
		}
	}
}
