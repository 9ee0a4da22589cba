package clickuptools

import (
	"context"
	"encoding/json"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/compact"
	lengths "github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func timeTools() group {
	return group{
		timeList, timeReport, timeGet, timeCurrent, timeCreate, timeUpdate, timeDelete, timeStart, timeStop,
		timeTags, timeAddTags, timeRemoveTags, timeRenameTag, timeHistory,
	}
}

const (
	timeColumns      = "id,task,duration,start,billable,time,running?"
	endedTimeColumns = "id,task,duration,start,end,billable,time,running?"
)

// timeRow adds the duration in words. A running timer's is its whole minutes so far, where ClickUp sends a negative number.
func (c *call) timeRow(ctx context.Context) func(clickup.TimeEntry) compact.Row {
	return func(entry clickup.TimeEntry) compact.Row {
		length := time.Duration(entry.Duration)
		if entry.Running() {
			length = entry.Elapsed(c.names.Now(ctx)).Truncate(time.Minute)
		}
		return compact.Row{JSON: entry.JSON(), Computed: []compact.Cell{
			{Key: "duration", Text: strconv.FormatInt(length.Milliseconds(), 10)},
			{Key: "time", Text: clockedTime(length)},
			{Key: "running", Text: when(entry.Running(), "true")},
		}}
	}
}

// clockedTime writes tracked time to the second, since a timer's milliseconds mean nothing.
func clockedTime(length time.Duration) string { return lengths.Format(length.Round(time.Second)) }

type timeListArgs struct {
	inWorkspace
	Task task `json:"task_id" xor:"place" fallback:"task"`
	timeFilters
}

var timeList = def[timeListArgs]{
	Name: "clickup_time_list", Group: "time", Class: tool.Read,
	Description:    "List time entries, by default your own of the last 30 days. Durations are ms.",
	Columns:        timeColumns + ",description?",
	CommandColumns: timeColumns,
	Run: func(ctx context.Context, c *call, a timeListArgs) (tool.Result, error) {
		query, err := a.query(a.Task)
		if err != nil {
			return tool.Result{}, err
		}
		entries, refused, err := report.TimeEntries(ctx, c.TimeEntries, a.Workspace.ID, query)
		result := rowsBy(c.timeRow(ctx), entries...)
		result.Columns = columnsIf(map[string]bool{"user": len(query.Assignees) > 1})
		return leavingOut(result, a.leftOut(ctx, c, refused)...), err
	},
}

type timeEntryArgs struct {
	inWorkspace
	ID string `json:"timer_id" required:"" cli:"<ID>" help:"Time entry id"`
}

var timeGet = def[timeEntryArgs]{
	Name: "clickup_time_get", Group: "time", Class: tool.Read,
	Description:    "Get one time entry, by an id from time_list.",
	Columns:        endedTimeColumns + ",user?,description?,tags?",
	CommandColumns: "id,task,duration,start,billable,end?,user?,description?,tags?,time,running?",
	Run: func(ctx context.Context, c *call, a timeEntryArgs) (tool.Result, error) {
		entry, err := c.TimeEntries.Get(ctx, a.Workspace.ID, a.ID, clickup.TimeEntryOptions{})
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

var timeCurrent = def[inWorkspace]{
	Name: "clickup_time_current", Group: "time", Class: tool.Read,
	Description: "Get your running timer, with the time so far.",
	Columns:     timeColumns,
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		entry, running, err := c.TimeEntries.Current(ctx, a.Workspace.ID, 0)
		if err == nil && !running {
			tool.Notef(ctx, "No timer is running.")
			return tool.Rows(), nil
		}
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

type timerArgs struct {
	inWorkspace
	Task        task   `json:"task_id" fallback:"task"`
	Description string `json:"description" file:"" help:"What was done"`
	Billable    bool   `json:"billable" help:"Is billable"`
}

type timeCreateArgs struct {
	timerArgs
	Start    pastDate `json:"start" required:"" help:"2027-01-15T09:30, -2h or epoch ms"`
	Duration duration `json:"duration" required:""`
}

var timeCreate = def[timeCreateArgs]{
	Name: "clickup_time_create", Group: "time", Class: tool.Write,
	Description: "Log time already spent, as a new time entry. To track from now on use time_start.",
	Columns:     timeColumns,
	Run: func(ctx context.Context, c *call, a timeCreateArgs) (tool.Result, error) {
		entry, err := c.TimeEntries.Create(ctx, a.Workspace.ID, clickup.TimeEntryCreate{
			Start: a.Start.at(), Duration: clickup.Duration(a.Duration), Task: a.Task.Ref, Description: a.Description, Billable: a.Billable,
		})
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

type timeUpdateArgs struct {
	timeEntryArgs
	Start       *pastDate `json:"start" clear:"-" help:"2027-01-15T09:30 or epoch ms"`
	End         *pastDate `json:"end" clear:"-" mcp:"-" help:"2027-01-15T11:00 or epoch ms"`
	Duration    *duration `json:"duration" clear:"-"`
	Description *string   `json:"description" clear:"" file:"" help:"What was done"`
	Billable    *bool     `json:"billable" clear:"false" help:"Is billable"`
}

var timeUpdate = def[timeUpdateArgs]{
	Name: "clickup_time_update", Group: "time", Class: tool.Write,
	Description: "Change a time entry's start, duration, description or whether it is billable.",
	Columns:     timeColumns,
	Run: func(ctx context.Context, c *call, a timeUpdateArgs) (tool.Result, error) {
		entry, err := c.TimeEntries.Update(ctx, a.Workspace.ID, a.ID, clickup.TimeEntryUpdate{
			Start: a.Start.optional().change(), End: a.End.optional().change(), Duration: clickup.SetIf((*clickup.Duration)(a.Duration)),
			Description: clickup.SetIf(a.Description), Billable: clickup.SetIf(a.Billable),
		})
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

var timeDelete = def[timeEntryArgs]{
	Name: "clickup_time_delete", Group: "time", Class: tool.Destructive,
	Description: "Delete a time entry.",
	Run: func(ctx context.Context, c *call, a timeEntryArgs) (tool.Result, error) {
		_, err := c.TimeEntries.Delete(ctx, a.Workspace.ID, a.ID)
		return done(err, "Time entry %s deleted", a.ID)
	},
}

var timeStart = def[timerArgs]{
	Name: "clickup_time_start", Group: "time", Class: tool.Write,
	Description: "Start your timer now, to track time on a task or on none.",
	Columns:     timeColumns,
	Run: func(ctx context.Context, c *call, a timerArgs) (tool.Result, error) {
		entry, err := c.TimeEntries.Start(ctx, a.Workspace.ID, clickup.Timer{Task: a.Task.Ref, Description: a.Description, Billable: a.Billable})
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

var timeStop = def[inWorkspace]{
	Name: "clickup_time_stop", Group: "time", Class: tool.Write,
	Description:    "Stop your running timer, which saves its time entry.",
	Columns:        endedTimeColumns,
	CommandColumns: timeColumns,
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		entry, err := c.TimeEntries.Stop(ctx, a.Workspace.ID)
		return rowsBy(c.timeRow(ctx), entry), err
	},
}

type timeHistoryArgs struct {
	timeEntryArgs
	tool.LongText
}

var timeHistory = def[timeHistoryArgs]{
	Name: "clickup_time_history", Group: "time", Class: tool.Read,
	Description:    "List the edits to a time entry: what changed, and when.",
	CommandColumns: "id,date,field,before,after",
	Run: func(ctx context.Context, c *call, a timeHistoryArgs) (tool.Result, error) {
		changes, err := c.TimeEntries.History(ctx, a.Workspace.ID, a.ID)
		if tool.IsCommand(ctx) {
			return many(changes, err)
		}
		data := append([]json.RawMessage{}, each.Of(changes, clickup.TimeEntryChange.JSON)...)
		return tool.Result{Object: map[string][]json.RawMessage{"data": data}}, err
	},
}
