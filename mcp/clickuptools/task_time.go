package clickuptools

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

type timeInStatusArgs struct {
	Task  task   `json:"task_id" required:"" xor:"tasks"`
	Tasks []task `json:"task_ids" required:"" xor:"tasks" help:"Or several tasks"`
	tool.LongText
}

type timeInStatusCommand struct {
	Tasks []task `json:"task_ids" required:"" cli:"<IDS>" fallback:"task"`
}

var taskTimeInStatus = def[timeInStatusArgs]{
	Name: "clickup_task_time_in_status", Group: "task", Class: tool.Read,
	Description:    "Get how long tasks have spent in each status, in minutes.",
	CommandColumns: "task_id,status,time,current",
	CommandArgs: tool.ConvertFrom(func(_ context.Context, a timeInStatusCommand) (timeInStatusArgs, error) {
		if len(a.Tasks) == 1 {
			return timeInStatusArgs{Task: a.Tasks[0]}, nil
		}
		return timeInStatusArgs{Tasks: a.Tasks}, nil
	}),
	Run: func(ctx context.Context, c *call, a timeInStatusArgs) (tool.Result, error) {
		if !a.Task.given() {
			return c.bulkTimeInStatus(ctx, a.Tasks)
		}
		times, err := c.Tasks.TimeInStatus(ctx, a.Task.Ref)
		result := tool.Rows(statusTimeRows(a.Task.Ref.String(), times)...)
		result.Object = times.JSON()
		return result, err
	},
}

// bulkTimeInStatus keys its answer by the ids that were given, in whichever style they had to be sent.
func (c *call) bulkTimeInStatus(ctx context.Context, tasks []task) (result tool.Result, err error) {
	sent := each.Of(tasks, func(t task) *clickup.TaskRef { return new(t.Ref) })
	if err := c.sameStyle(ctx, sent...); err != nil {
		return result, err
	}
	found, err := c.Tasks.BulkTimeInStatus(ctx, each.Of(sent, func(ref *clickup.TaskRef) clickup.TaskRef { return *ref })...)
	if err != nil {
		return result, err
	}
	var rows []compact.Row
	byID := map[string]json.RawMessage{}
	for i, t := range tasks {
		if times, ok := found[sent[i].String()]; ok {
			rows, byID[t.Ref.String()] = append(rows, statusTimeRows(t.Ref.String(), times)...), times.JSON()
		} else {
			tool.Notef(ctx, "ClickUp gave nothing for task %s: check its id.", t.Ref)
		}
	}
	result = tool.Rows(rows...)
	result.Object = byID
	return result, nil
}

func statusTimeRows(taskID string, times clickup.TimeInStatus) []compact.Row {
	isCurrent := func(s clickup.StatusTime) bool { return s.Name == times.Current.Name }
	statuses := times.History
	if times.Current.Name != "" && !slices.ContainsFunc(statuses, isCurrent) {
		statuses = append(statuses, times.Current)
	}
	return each.Of(statuses, func(s clickup.StatusTime) compact.Row {
		return compact.Row{JSON: s.JSON(), Computed: []compact.Cell{
			{Key: "task_id", Text: taskID},
			{Key: "current", Text: strconv.FormatBool(isCurrent(s))},
			lengthCell("time", clickup.Duration(time.Duration(s.Total.Minutes)*time.Minute)),
		}}
	})
}

// estimator is whose share of an estimate it is. Its ID is zero for the share that nobody has.
type estimator struct{ person }

func (estimator) Help() string { return "A person, or unassigned" }

func (e *estimator) Resolve(ctx context.Context, c *call) error {
	if strings.EqualFold(e.text, "unassigned") {
		return nil
	}
	return e.person.Resolve(ctx, c)
}

// laterWorkspace is a workspace that is looked up only if the call comes to need its id.
type laterWorkspace struct{ workspace }

func (w *laterWorkspace) Resolve(_ context.Context, c *call) error {
	c.names = c.names.In(w.text)
	return nil
}

type setEstimateArgs struct {
	Workspace laterWorkspace `json:"team_id" cli:"-"`
	Task      task           `json:"task_id" required:"" cli:"id" fallback:"task"`
	Time      duration       `json:"time_estimate" required:"" cli:"time"`
	User      estimator      `json:"user_id" cli:"assignee" help:"Set only this person's share (Business plan)"`
}

var taskSetEstimate = def[setEstimateArgs]{
	Name: "clickup_task_set_estimate", Group: "task", Class: tool.Write,
	Description:    "Set a task's time estimate, or one assignee's share of it.",
	CommandColumns: taskCommandColumns + ",estimate",
	Run: func(ctx context.Context, c *call, a setEstimateArgs) (result tool.Result, err error) {
		if a.User.given() {
			return c.sendEstimates(ctx, c.Tasks.SetEstimates, a.Task, estimateShare{a.User, a.Time})
		}
		t, err := c.Tasks.Update(ctx, a.Task.Ref, clickup.TaskUpdate{TimeEstimate: clickup.Set(clickup.Duration(a.Time))})
		result = rowsBy(c.taskRow(ctx), t)
		result.Message = fmt.Sprintf("Time estimate set on task %s", a.Task.Ref)
		return result, err
	},
}

type estimateShare struct {
	Assignee estimator `json:"assignee" required:""`
	Time     duration  `json:"time" required:""`
}

// UnmarshalText reads USER:TIME.
func (e *estimateShare) UnmarshalText(text []byte) error {
	who, length, _ := strings.Cut(string(text), ":")
	return e.set(who, length)
}

func (e *estimateShare) set(who, length string) error {
	if strings.TrimSpace(who) == "" || strings.TrimSpace(length) == "" {
		return errors.New("each estimate needs an assignee and a time, such as me:90m or unassigned:3600000")
	}
	return cmp.Or(e.Assignee.UnmarshalText([]byte(who)), e.Time.UnmarshalText([]byte(length)))
}

type replaceEstimatesArgs struct {
	Workspace laterWorkspace  `json:"team_id"`
	Task      task            `json:"task_id" required:""`
	Shares    []estimateShare `json:"estimates" required:"" help:"Every share to keep"`
}

type replaceEstimatesCommand struct {
	Task   task            `json:"task_id" required:"" cli:"id" fallback:"task"`
	Shares []estimateShare `json:"estimates" cli:"estimate" help:"USER:TIME or unassigned:TIME"`
	Body   string          `json:"body" file:"" help:"A JSON array of {assignee, time}, in place of --estimate"`
}

func fromEstimatesCommand(ctx context.Context, a replaceEstimatesCommand) (args replaceEstimatesArgs, err error) {
	args = replaceEstimatesArgs{Task: a.Task, Shares: a.Shares}
	if a.Body == "" {
		return args, nil
	}
	if len(a.Shares) > 0 {
		tool.Notef(ctx, "--estimate is not used, since --body is given.")
	}
	type share struct{ Assignee, Time json.RawMessage }
	var body []share
	if json.Unmarshal([]byte(a.Body), &body) != nil {
		return args, errors.New(`--body must be a JSON array, such as [{"assignee": "me", "time": 3600000}]`)
	}
	args.Shares, err = tryEach(body, func(given share) (e estimateShare, err error) {
		err = e.set(jsonscan.Text(string(given.Assignee)), jsonscan.Text(string(given.Time)))
		return e, err
	})
	return args, err
}

var taskReplaceEstimates = def[replaceEstimatesArgs]{
	Name: "clickup_task_replace_estimates", Group: "task", Class: tool.Write,
	Description:    "Replace all per-person time estimates of a task; those left out are removed. Business plan.",
	CommandColumns: taskCommandColumns + ",estimate",
	CommandArgs:    tool.ConvertFrom(fromEstimatesCommand),
	Run: func(ctx context.Context, c *call, a replaceEstimatesArgs) (tool.Result, error) {
		return c.sendEstimates(ctx, c.Tasks.ReplaceEstimates, a.Task, a.Shares...)
	},
}

type estimatesSender func(ctx context.Context, workspaceID string, task clickup.TaskRef, estimates ...clickup.Estimate) (clickup.Estimates, error)

func (c *call) sendEstimates(ctx context.Context, send estimatesSender, t task, shares ...estimateShare) (result tool.Result, err error) {
	workspaceID, err := c.names.Workspace(ctx)
	if err != nil {
		return result, err
	}
	ref, err := c.names.NativeTask(ctx, t.Ref)
	if err != nil {
		return result, err
	}
	_, err = send(ctx, workspaceID, ref, each.Of(shares, func(share estimateShare) clickup.Estimate {
		return clickup.Estimate{UserID: share.Assignee.ID, Time: clickup.Duration(share.Time)}
	})...)
	result = tool.Messagef("Time estimates set on task %s", t.Ref)
	// The reply has no task, so it is read only if a shell asks for its row.
	result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
		now, err := c.Tasks.Get(ctx, ref, clickup.TaskOptions{})
		if err != nil {
			return pagination.Summary{}, &clickup.PartialError{TaskID: ref.String(), Applied: []string{"setting the estimates"}, Failed: "reading it back", Err: err}
		}
		return pagination.Summary{}, emit(c.taskRow(ctx)(now))
	}
	return result, err
}
