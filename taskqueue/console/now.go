package console

import (
	"cmp"
	"context"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// How much the page Now shows.
const (
	mostLists       = 12
	mostRemoteLists = 2 // each costs requests
	mostInSection   = 8
	mostOfEachNeed  = 20
	mostCompletions = 500 // for the chart
)

// nowView is what the template "now" shows.
type nowView struct {
	crew.Overview
	Status   string // running, paused or idle
	AllLists []taskqueue.List
	ListID   string // the one that was chosen, if any

	NeedCount   string
	Needs       []needView
	HiddenNeeds int
	HasNext     bool
	HasWaiting  bool
	MoreWaiting map[string]bool // by list
	Finished    []finishedView
	Chart       chart
}

// finishedView is an attempt that has ended, or a claim that an agent without a runner has completed.
type finishedView struct {
	Task    taskqueue.TaskRef
	By      string
	At      time.Time
	Attempt *journal.Attempt
}

func nowPage(ctx context.Context, v *visit) (_ page, err error) {
	view := nowView{ListID: v.value("list")}
	query := crew.OverviewQuery{ListID: view.ListID, Limit: mostInSection, MaxLists: mostLists, SkipStatus: true}
	if v.metered != nil {
		query.MaxLists = mostRemoteLists
	}
	if view.Overview, err = v.desk(v.reads).Overview(ctx, query); err != nil {
		return page{}, err
	}
	if view.ListID == "" {
		v.needs = &view.Overview.Needs
	}
	if view.AllLists, err = v.reads.Lists(ctx); err != nil {
		return page{}, err
	}
	completions, err := v.completions(ctx, view.ListID)
	if err != nil {
		return page{}, err
	}
	if view.Chart, err = v.chart(ctx, view.listIDs(), completions); err != nil {
		return page{}, err
	}
	view.Status, view.NeedCount = crewStatus(view.Overview), needCount(view.Overview.Needs)
	view.Finished = justFinished(view.Overview.Finished, completions)
	view.addNeeds()
	view.trimQueues()
	return page{Title: "Now", Section: "now", Template: "now", Data: view}, nil
}

func (view nowView) listIDs() (ids []string) {
	for _, list := range view.AllLists {
		if view.ListID == "" || view.ListID == list.ID {
			ids = append(ids, list.ID)
		}
	}
	return ids
}

func (view *nowView) addNeeds() {
	shown := map[taskqueue.NeedKind]int{}
	for _, need := range view.Overview.Needs.Needs {
		if shown[need.Kind]++; shown[need.Kind] > mostOfEachNeed {
			view.HiddenNeeds++
		} else {
			view.Needs = append(view.Needs, viewNeed(need, view.Overview.Finished))
		}
	}
}

// trimQueues leaves out of the waiting tasks those that are shown as needs.
func (view *nowView) trimQueues() {
	view.MoreWaiting = map[string]bool{}
	for i := range view.Lists {
		list := &view.Lists[i]
		view.MoreWaiting[list.ID] = len(list.Waiting) == mostInSection
		list.Waiting = slices.DeleteFunc(list.Waiting, func(task taskqueue.Task) bool {
			return slices.ContainsFunc(view.Needs, func(need needView) bool { return need.Task.ID == task.ID })
		})
		view.HasNext = view.HasNext || len(list.Next) > 0
		view.HasWaiting = view.HasWaiting || len(list.Waiting) > 0 || view.MoreWaiting[list.ID]
	}
}

// crewStatus is "paused" while a pause holds and no other list is being worked on.
func crewStatus(o crew.Overview) string {
	paused := map[string]bool{}
	for _, list := range o.Lists {
		if len(list.Pauses) > 0 {
			paused[list.ID] = true
		}
	}
	switch {
	case slices.ContainsFunc(o.Running, func(w crew.Work) bool { return !paused[w.ListID] }):
		return "running"
	case len(paused) > 0:
		return "paused"
	}
	return "idle"
}

func (v *visit) completions(ctx context.Context, listID string) ([]taskqueue.Completion, error) {
	browser, ok := v.reads.(taskqueue.Browser)
	if !ok {
		return nil, nil
	}
	all, err := browser.Completions(ctx, v.now.Add(-journal.Retention), mostCompletions)
	return slices.DeleteFunc(all, func(c taskqueue.Completion) bool { return listID != "" && c.ListID != listID }), err
}

// justFinished merges the runners' attempts with the claims that other agents have completed, the latest first.
func justFinished(attempts []journal.Attempt, completions []taskqueue.Completion) (all []finishedView) {
	for _, a := range attempts {
		all = append(all, finishedView{Task: attemptTask(a), By: a.Worker(), At: a.Ended, Attempt: &a})
	}
	for _, c := range completions[:min(len(completions), mostInSection)] {
		byRunner := slices.ContainsFunc(attempts, func(a journal.Attempt) bool { return a.TaskID == c.Task.ID && a.Outcome == journal.Completed })
		if !byRunner {
			all = append(all, finishedView{Task: c.Task, By: cmp.Or(c.Agent, c.Holder.Name), At: c.At})
		}
	}
	slices.SortStableFunc(all, func(a, b finishedView) int { return b.At.Compare(a.At) })
	return all[:min(len(all), mostInSection)]
}

func attemptTask(a journal.Attempt) taskqueue.TaskRef {
	return taskqueue.TaskRef{ID: a.TaskID, Key: a.Key, Title: a.Title}
}

func pause(ctx context.Context, v *visit, o *outcome) error {
	changed, err := v.desk(v.Board).Pause(ctx, v.value("list"))
	if err == nil && !changed {
		return changedf("someone has already paused that list")
	}
	o.sayf("Paused. What is running goes on, and runners start nothing new.")
	return err
}

func resume(ctx context.Context, v *visit, o *outcome) error {
	changed, err := v.desk(v.Board).Resume(ctx, v.value("list"))
	if err == nil && !changed {
		return changedf("that list is no longer paused")
	}
	o.sayf("Resumed.")
	return err
}

func stop(ctx context.Context, v *visit, o *outcome) error {
	attempt, err := v.desk(v.Board).Stop(ctx, v.value("task"), v.value("attempt"))
	o.sayf("Stopping %s. It will be parked until you requeue it.", attempt.Key)
	return err
}
