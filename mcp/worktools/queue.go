package worktools

import (
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

const (
	// claimTime is kept back from a call's deadline for the last try of a wait.
	claimTime = 8 * time.Second
	// A wait looks again after firstPause, and then less and less often.
	firstPause   = 250 * time.Millisecond
	longestPause = 2 * time.Second
)

type aList struct {
	List string `json:"list" required:"" help:"Name, key or id"`
}

type claimArgs struct {
	aList
	Label          string  `json:"label" help:"Only tasks with it"`
	IncludeBacklog bool    `json:"include_backlog" help:"Take backlog tasks too"`
	Agent          string  `json:"agent" help:"Your name, shown with the claim"`
	RequestID      string  `json:"request_id" cli:"request-id" help:"New for each task; a retry with it gets the same claim"`
	WaitSeconds    float64 `json:"wait_seconds" cli:"wait-seconds,wait" min:"0" help:"Wait this long for a task"`
}

type claimTerms struct {
	ClaimID string `json:"claim_id"`
	Attempt int    `json:"attempt"`
	Expires string `json:"expires,omitempty"`
}

type claimView struct {
	Task taskView `json:"task"`
	claimTerms
}

type claimRow struct {
	taskView
	claimTerms
}

type noClaimView struct {
	Task    *taskView `json:"task"`
	Message string    `json:"message"`
	waitingView
}

type waitingView struct {
	Blocked          int `json:"blocked,omitempty"`
	AssignedToOthers int `json:"assigned_to_others,omitempty"`
	Untrusted        int `json:"untrusted,omitempty"`
	BackingOff       int `json:"backing_off,omitempty"`
	Held             int `json:"held,omitempty"`
	Parked           int `json:"parked,omitempty"`
	Rejected         int `json:"rejected,omitempty"`
	NotStarted       int `json:"not_started,omitempty"`
	OnAncestor       int `json:"waiting_on_parent,omitempty"`
	OnSubtasks       int `json:"waiting_on_subtasks,omitempty"`
	Questions        int `json:"questions,omitempty"`
	Preparing        int `json:"preparing,omitempty"`
}

var claimNextTask = def[claimArgs]{
	Name: "claim_next_task", Group: GroupQueue, Class: tool.Write,
	Description: "Take the most urgent, then oldest, todo task that is unassigned or yours, and start it. " +
		"No other agent gets it. Returns it in full, or task: null and why.",
	CommandColumns: detailColumns + ",claim_id,attempt",
	Run: func(ctx context.Context, c *call, a claimArgs) (_ tool.Result, err error) {
		req := taskqueue.ClaimRequest{Label: strings.TrimSpace(a.Label), IncludeBacklog: a.IncludeBacklog, Agent: a.Agent, RequestID: a.RequestID}
		if req.ListID, err = c.listID(ctx, a.List); err == nil && req.Label != "" && c.directory != nil {
			req.Label, err = FindLabel(ctx, c.directory, req.ListID, req.Label)
		}
		if err != nil {
			return tool.Result{}, err
		}
		asked := time.Duration(min(a.WaitSeconds, math.MaxInt32) * float64(time.Second))
		wait := withinDeadline(ctx, asked)
		claim, err := c.claimWithin(ctx, req, wait)
		if empty, ok := errors.AsType[*taskqueue.EmptyError](err); ok {
			why := whyNothing(empty.Waiting)
			if wait < asked {
				why += fmt.Sprintf(" Waited %.0f s, which is all that one call can.", wait.Seconds())
			}
			return answer[claimRow](ctx, noClaimView{Message: why, waitingView: waitingView(empty.Waiting)}, nil, why)
		} else if err != nil {
			return tool.Result{}, err
		}
		task, terms := viewTask(claim.Task, c.zone()), claimTerms{claim.ID, claim.Attempt, viewTime(claim.Expires, c.zone())}
		return answer(ctx, claimView{task, terms}, []claimRow{{task, terms}})
	},
}

func withinDeadline(ctx context.Context, wait time.Duration) time.Duration {
	deadline, ok := ctx.Deadline()
	if !ok {
		return wait
	}
	left := time.Until(deadline)
	return min(wait, max(left-min(claimTime, left/2), 0))
}

// claimWithin tries until it has a task or the wait is over. Its error is that of the last try.
func (c *call) claimWithin(ctx context.Context, req taskqueue.ClaimRequest, wait time.Duration) (taskqueue.Claim, error) {
	end := time.Now().Add(wait)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		claim, err := c.claimer.Claim(ctx, req)
		left := time.Until(end)
		rest := min(pause, left)
		if busy, ok := errors.AsType[*taskqueue.BusyError](err); ok && busy.RetryAfter < left {
			rest = max(rest, busy.RetryAfter)
		} else if !errors.Is(err, taskqueue.ErrEmpty) || left <= 0 {
			return claim, err
		}
		tool.Progressf(ctx, "waiting for a task, %.0f s more", left.Seconds())
		if err := sleep.For(ctx, rest); err != nil {
			return taskqueue.Claim{}, err
		}
	}
}

func whyNothing(w taskqueue.Waiting) string {
	if w == (taskqueue.Waiting{}) {
		return "Nothing is waiting."
	}
	why := "Nothing can be claimed: " + w.String() + "."
	switch {
	case w.BackingOff > 0:
		why += " A released task is offered again shortly: call with wait_seconds to wait for it."
	case w.Blocked > 0 && w.Held > 0:
		why += " The blocked ones may be waiting on those that are held: call with wait_seconds to wait for them."
	}
	return why
}

type completeArgs struct {
	aTask
	Summary string `json:"summary" file:"" help:"Saved as a comment"`
	State   string `json:"state" help:"Default: the list's done state"`
	ClaimID string `json:"claim_id" cli:"claim-id" help:"From the claim"`
}

var completeTask = def[completeArgs]{
	Name: "complete_task", Group: GroupQueue, Class: tool.Write,
	Description:    "Finish a task.",
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a completeArgs) (tool.Result, error) {
		req := taskqueue.CompleteRequest{Task: a.task(), ClaimID: strings.TrimSpace(a.ClaimID), Summary: a.Summary, StateID: strings.TrimSpace(a.State)}
		if req.StateID != "" && c.tasks != nil && c.directory != nil {
			task, err := c.tasks.Task(ctx, req.Task)
			if err != nil {
				return tool.Result{}, err
			}
			n := c.namesIn(ctx, task.ListID)
			if req.StateID = one(n, a.State, n.stateID); n.err != nil {
				return tool.Result{}, n.err
			}
		}
		task, err := c.claimer.Complete(ctx, req)
		return c.written(ctx, task, err)
	},
}

type releaseArgs struct {
	aTask
	Reason  string `json:"reason" file:"" help:"Saved as a comment"`
	ClaimID string `json:"claim_id" cli:"claim-id" help:"From the claim"`
}

var releaseTask = def[releaseArgs]{
	Name: "release_task", Group: GroupQueue, Class: tool.Write,
	Description:    "Give a claimed task back unfinished. One that keeps coming back is parked for a person.",
	CommandColumns: taskColumns,
	Run: func(ctx context.Context, c *call, a releaseArgs) (tool.Result, error) {
		task, err := c.claimer.Release(ctx, taskqueue.ReleaseRequest{Task: a.task(), ClaimID: strings.TrimSpace(a.ClaimID), Reason: a.Reason})
		return c.written(ctx, task, err)
	},
}

type statusView struct {
	Ready int `json:"ready"`
	waitingView
	HeldTasks   []holdView `json:"held_tasks,omitempty"`
	ParkedTasks []holdView `json:"parked_tasks,omitempty"`
}

type holdView struct {
	refView
	Holder  string `json:"holder,omitempty"`
	Agent   string `json:"agent,omitempty"`
	Attempt int    `json:"attempt,omitempty"`
	Since   string `json:"since,omitempty"`
	Expires string `json:"expires,omitempty"`
	Overdue bool   `json:"overdue,omitempty"`
	Parked  bool   `json:"parked,omitempty"`
	Note    string `json:"note,omitempty"`
}

func (c *call) viewHolds(holds []taskqueue.Hold, parked bool) []holdView {
	return each.Of(holds, func(h taskqueue.Hold) holdView {
		return holdView{
			refView: viewRef(h.Task), Holder: h.Holder.Name, Agent: h.Agent, Attempt: h.Attempt, Overdue: h.Overdue, Parked: parked,
			Since: viewTime(h.Since, c.zone()), Expires: viewTime(h.Expires, c.zone()), Note: h.Note,
		}
	})
}

var queueStatus = def[aList]{
	Name: "queue_status", Group: GroupQueue, Class: tool.Read,
	Description:    "How many tasks are ready or waiting, who holds what, and what is overdue or parked.",
	CommandColumns: "key,title,holder,agent?,attempt,since,overdue?,parked?,note?",
	Run: func(ctx context.Context, c *call, a aList) (tool.Result, error) {
		listID, err := c.listID(ctx, a.List)
		if err != nil {
			return tool.Result{}, err
		}
		status, err := c.monitor.QueueStatus(ctx, listID)
		if err != nil {
			return tool.Result{}, err
		}
		view := statusView{status.Ready, waitingView(status.Waiting), c.viewHolds(status.Held, false), c.viewHolds(status.Parked, true)}
		return answer(ctx, view, slices.Concat(view.HeldTasks, view.ParkedTasks), status.String())
	},
}
