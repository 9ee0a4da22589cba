package worktools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"
	"unicode/utf8"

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
	// uniqueIDLength is the length from which a request id is taken to be random, and not a model's "1".
	uniqueIDLength = 16
)

type claimArgs struct {
	List           string  `json:"list" help:"Name, key or id; needed unless task is given"`
	Task           string  `json:"task" help:"Claim this one, or learn why not"`
	Label          string  `json:"label" help:"Only tasks with it"`
	IncludeBacklog bool    `json:"include_backlog" help:"Take backlog tasks too"`
	Agent          string  `json:"agent" help:"Your name, shown with the claim"`
	RequestID      string  `json:"request_id" cli:"request-id" help:"For programs that retry: a repeat gets the same claim. Must be random"`
	WaitSeconds    float64 `json:"wait_seconds" cli:"wait-seconds,wait" min:"0" help:"Wait this long for a task"`
}

// claimTerms come before the task, so that they survive a host that cuts a long result.
type claimTerms struct {
	ClaimID  string `json:"claim_id"`
	Attempt  int    `json:"attempt"`
	Expires  string `json:"expires,omitempty"`
	Replayed bool   `json:"replayed,omitempty"`
	Partial  bool   `json:"partial,omitempty"`
}

type claimView struct {
	claimTerms
	Message string `json:"message,omitempty"`
	guidanceView
	Task taskView `json:"task"`
}

type claimRow struct {
	claimTerms
	taskView
}

type noClaimView struct {
	Task    *taskView `json:"task"`
	Message string    `json:"message"`
	Why     string    `json:"why,omitempty"`
	waitingView
	AtLeast bool `json:"at_least,omitempty"`
}

var claimNextTask = def[claimArgs]{
	Name: "claim_next_task", Group: GroupQueue, Class: tool.Write,
	Description: "Take the most urgent, then oldest, ready task that is unassigned or yours, and start it. " +
		"No other agent gets it. Returns it in full, or task: null and why.",
	CommandColumns: detailColumns + ",claim_id,attempt,replayed?",
	Run: func(ctx context.Context, c *call, a claimArgs) (tool.Result, error) {
		req, err := c.claimRequest(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		task := strings.TrimSpace(a.Task)
		asked := time.Duration(min(a.WaitSeconds, math.MaxInt32) * float64(time.Second))
		wait := withinDeadline(ctx, asked)
		claim, err := c.claimWithin(ctx, task, req, wait)
		if empty, ok := errors.AsType[*taskqueue.EmptyError](err); ok {
			view := c.viewNoClaim(task, empty)
			if wait < asked {
				view.Message += fmt.Sprintf(" Waited %.0f s, which is all that one call can.", wait.Seconds())
			}
			return answer[claimRow](ctx, view, nil, view.Message)
		} else if err != nil {
			return tool.Result{}, err
		}
		return c.answerClaim(ctx, claim)
	},
}

func (c *call) claimRequest(ctx context.Context, a claimArgs) (req taskqueue.ClaimRequest, err error) {
	req = taskqueue.ClaimRequest{
		Label: strings.TrimSpace(a.Label), IncludeBacklog: a.IncludeBacklog,
		Agent: a.Agent, RequestID: a.RequestID, Caller: c.replayScope(ctx, a.RequestID),
	}
	switch {
	case given(a.Task) && c.scheduler == nil:
		return req, taskqueue.Invalidf("a task cannot be claimed by name here: leave %s out", tool.Arg(ctx, "task"))
	case given(a.List):
		req.ListID, err = c.listID(ctx, a.List)
	case !given(a.Task):
		return req, taskqueue.Invalidf("%s is required, unless %s names the one to claim", tool.Arg(ctx, "list"), tool.Arg(ctx, "task"))
	}
	if err == nil && req.ListID != "" && req.Label != "" && c.directory != nil {
		req.Label, err = FindLabel(ctx, c.directory, req.ListID, req.Label)
	}
	return req, err
}

// replayScope says whose earlier request a request id may repeat, among those who act as one person.
// Over HTTP that is one token. On stdio every agent has a server of its own, and a short id holds only within it.
// A command is a new process each time, so its ids hold across them.
func (c *call) replayScope(ctx context.Context, requestID string) string {
	switch caller := tool.CallerOf(ctx); {
	case caller.ID != "":
		return "token " + caller.ID
	case !tool.IsCommand(ctx) && utf8.RuneCountInString(requestID) < uniqueIDLength:
		return "server " + c.serverID
	}
	return ""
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
func (c *call) claimWithin(ctx context.Context, task string, req taskqueue.ClaimRequest, wait time.Duration) (taskqueue.Claim, error) {
	end := time.Now().Add(wait)
	for pause := firstPause; ; pause = min(2*pause, longestPause) {
		// Only the last try's counts are shown.
		isLast := !time.Now().Before(end)
		req.SkipCounts = !isLast
		claim, err := c.claimOnce(ctx, task, req)
		left := time.Until(end)
		rest := min(pause, left)
		if busy, ok := errors.AsType[*taskqueue.BusyError](err); ok && busy.RetryAfter < left {
			rest = max(rest, busy.RetryAfter)
		} else if !errors.Is(err, taskqueue.ErrEmpty) || isLast {
			return claim, err
		}
		tool.Progressf(ctx, "waiting for a task, %.0f s more", max(left, 0).Seconds())
		if err := cmp.Or(sleep.For(ctx, rest), tool.CheckAccess(ctx)); err != nil {
			return taskqueue.Claim{}, err
		}
	}
}

func (c *call) claimOnce(ctx context.Context, task string, req taskqueue.ClaimRequest) (taskqueue.Claim, error) {
	if task != "" {
		return c.scheduler.ClaimTask(ctx, task, req)
	}
	return c.claimer.Claim(ctx, req)
}

func (c *call) answerClaim(ctx context.Context, claim taskqueue.Claim) (tool.Result, error) {
	terms := claimTerms{claim.ID, claim.Attempt, viewTime(claim.Expires, c.zone()), claim.Replayed, claim.Partial}
	task := viewTask(claim.Task, c.zone())
	view := claimView{claimTerms: terms, guidanceView: task.guidanceView, Task: task}
	view.Task.guidanceView = guidanceView{}
	if claim.Partial {
		view.Message = "The order is partial: this is the best task seen so far in a long list. Later calls read on."
	}
	return answer(ctx, view, []claimRow{{terms, task}}, view.Message)
}

func (c *call) viewNoClaim(task string, empty *taskqueue.EmptyError) noClaimView {
	if why := viewWhy(empty.Why, c.zone()); why != "" {
		return noClaimView{Message: fmt.Sprintf("%s cannot be claimed: it is %s.", task, why), Why: why}
	}
	return noClaimView{Message: whyNothing(empty), waitingView: waitingView(empty.Waiting), AtLeast: empty.AtLeast}
}

func whyNothing(empty *taskqueue.EmptyError) string {
	w := empty.Waiting
	if w == (taskqueue.Waiting{}) {
		return "Nothing is waiting."
	}
	why := "Nothing can be claimed: " + w.String() + "."
	if empty.AtLeast {
		why += " There are more than were counted: queue_status counts them all."
	}
	switch {
	case w.BackingOff > 0:
		why += " A released task is offered again shortly: call with wait_seconds to wait for it."
	case w.Blocked+w.OnAncestor+w.OnSubtasks > 0 && w.Held > 0:
		why += " The blocked ones may be waiting on those that are held: call with wait_seconds to wait for them."
	case w.Blocked > 0 && w.OnAncestor+w.OnSubtasks > 0:
		why += " list_tasks with queue \"waiting\" says what each waits for."
	}
	return why
}
