package worktools

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

type aList struct {
	List string `json:"list" required:"" help:"Name, key or id"`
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
			state, err := plan.FindState(ctx, c.directory, task.ListID, a.State)
			if err != nil {
				return tool.Result{}, err
			}
			req.StateID = state.ID
		}
		task, err := c.claimer.Complete(ctx, req)
		if err != nil || len(task.OpenSubtasks) == 0 {
			return c.written(ctx, task, err)
		}
		task.Detail = nil
		view := completedView{viewTask(task, c.zone()), each.Of(task.OpenSubtasks, viewRef)}
		return answer(ctx, view, []taskView{view.Task}, "Its subtasks that are still open: "+strings.Join(each.Of(view.OpenSubtasks, refView.line), ", "))
	},
}

type completedView struct {
	Task         taskView  `json:"task"`
	OpenSubtasks []refView `json:"open_subtasks"`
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

type askArgs struct {
	aTask
	Question string   `json:"question" required:"" file:"" help:"Say all that is needed to answer"`
	Options  []string `json:"options" cli:"option,options" help:"Answers to suggest"`
	ClaimID  string   `json:"claim_id" cli:"claim-id" help:"From the claim"`
}

type askedView struct {
	questionView
	Message string `json:"message"`
}

var askPerson = def[askArgs]{
	Name: "ask_person", Group: GroupQueue, Class: tool.Write,
	Description:    "Ask the task's creator, and end your claim. The task waits, and its next claim has the answer.",
	CommandColumns: "question,options?",
	Run: func(ctx context.Context, c *call, a askArgs) (tool.Result, error) {
		if c.asker == nil {
			return tool.Result{}, taskqueue.Invalidf("this board takes no questions: use add_comment")
		}
		question, err := c.asker.Ask(ctx, taskqueue.AskRequest{
			Task: a.task(), ClaimID: strings.TrimSpace(a.ClaimID), Question: a.Question, Options: a.Options,
		})
		if err != nil {
			return tool.Result{}, err
		}
		view := askedView{questionView{question.Text, question.Options}, a.task() + " now waits for a person's answer, and you no longer hold it."}
		if question.Answer != "" {
			view.Message = "That was asked before, and answered: " + question.Answer
		}
		return answer(ctx, view, []questionView{view.questionView}, view.Message)
	},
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

type statusView struct {
	Ready int `json:"ready"`
	waitingView
	Reviews     int        `json:"reviews,omitempty"`
	Partial     bool       `json:"partial,omitempty"`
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

type statusArgs struct {
	aList
	tool.LongText
}

var queueStatus = def[statusArgs]{
	Name: "queue_status", Group: GroupQueue, Class: tool.Read,
	Description:    "How many tasks are ready, waiting, asked about or in review, who holds what, and what is overdue or parked.",
	CommandColumns: "key,title,holder,agent?,attempt,since,overdue?,parked?,note?",
	Run: func(ctx context.Context, c *call, a statusArgs) (tool.Result, error) {
		listID, err := c.listID(ctx, a.List)
		if err != nil {
			return tool.Result{}, err
		}
		status, err := c.monitor.QueueStatus(ctx, listID)
		if err != nil {
			return tool.Result{}, err
		}
		view := statusView{
			Ready: status.Ready, waitingView: waitingView(status.Waiting), Reviews: status.Reviews, Partial: status.Partial,
			HeldTasks: c.viewHolds(status.Held, false), ParkedTasks: c.viewHolds(status.Parked, true),
		}
		return answer(ctx, view, slices.Concat(view.HeldTasks, view.ParkedTasks), status.String(), partialNote(status.Partial))
	},
}
