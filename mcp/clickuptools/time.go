package clickuptools

import (
	"context"
	"encoding/json"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func timeTools() group {
	return group{
		timeList, timeGet, timeCurrent, timeCreate, timeUpdate, timeDelete, timeStart, timeStop,
		timeTags, timeAddTags, timeRemoveTags, timeRenameTag, timeHistory,
	}
}

const (
	timeColumns      = "id,task,duration,start,billable"
	endedTimeColumns = "id,task,duration,start,end,billable"
)

type timeListArgs struct {
	inWorkspace
	From      pastDate   `json:"start_date"`
	To        pastEnd    `json:"end_date" help:"Last day, in the same forms"`
	Task      task       `json:"task_id" xor:"place" fallback:"task"`
	List      list       `json:"list_id" xor:"place"`
	Folder    folder     `json:"folder_id" xor:"place" mcp:"-"`
	Space     space      `json:"space_id" xor:"place" mcp:"-"`
	Assignees timeOwners `json:"assignee" help:"Whose: people, comma-separated"`
}

// timeOwners is people in one text, as ClickUp's own filter takes them.
type timeOwners struct {
	said
	ids []int64
}

func (o *timeOwners) Resolve(ctx context.Context, c *call) error {
	for name := range strings.FieldsFuncSeq(o.text, func(r rune) bool { return r == ',' }) {
		id, err := c.names.Person(ctx, name)
		if err != nil {
			return err
		}
		o.ids = append(o.ids, id)
	}
	return nil
}

var timeList = def[timeListArgs]{
	Name: "clickup_time_list", Group: "time", Class: tool.Read,
	Description:    "List time entries: the hours tracked, by default your own of the last 30 days. Durations are ms.",
	Columns:        timeColumns + ",description?",
	CommandColumns: timeColumns,
	Run: func(ctx context.Context, c *call, a timeListArgs) (tool.Result, error) {
		query := clickup.TimeEntryQuery{
			Assignees: a.Assignees.ids, Task: a.Task.Ref, ListID: a.List.ID, FolderID: a.Folder.ID, SpaceID: a.Space.ID,
		}
		if !a.From.Time.IsZero() {
			query.Start = a.From.Start()
		}
		if !a.To.Time.IsZero() {
			query.End = a.To.End()
			if query.End.Before(query.Start) {
				return tool.Result{}, errors.New("the end date is before the start date: swap them")
			}
			if query.Start.IsZero() { // ClickUp would count its 30 days back from today
				query.Start = query.End.AddDate(0, 0, -30)
			}
		}
		result, err := many(c.TimeEntries.List(ctx, a.Workspace.ID, query))
		if len(query.Assignees) > 1 {
			result.Columns = []string{"user"}
		}
		return result, err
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
	CommandColumns: timeColumns + ",end?,user?,description?,tags?",
	Run: func(ctx context.Context, c *call, a timeEntryArgs) (tool.Result, error) {
		return one(c.TimeEntries.Get(ctx, a.Workspace.ID, a.ID, clickup.TimeEntryOptions{}))
	},
}

var timeCurrent = def[inWorkspace]{
	Name: "clickup_time_current", Group: "time", Class: tool.Read,
	Description: "Get your running timer. Its duration is negative.",
	Columns:     timeColumns,
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		entry, running, err := c.TimeEntries.Current(ctx, a.Workspace.ID, 0)
		if err == nil && !running {
			tool.Notef(ctx, "No timer is running.")
			return tool.Rows(), nil
		}
		return one(entry, err)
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
		return one(c.TimeEntries.Create(ctx, a.Workspace.ID, clickup.TimeEntryCreate{
			Start: a.Start.at(), Duration: clickup.Duration(a.Duration), Task: a.Task.Ref, Description: a.Description, Billable: a.Billable,
		}))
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
		return one(c.TimeEntries.Update(ctx, a.Workspace.ID, a.ID, clickup.TimeEntryUpdate{
			Start: a.Start.optional().change(), End: a.End.optional().change(), Duration: clickup.SetIf((*clickup.Duration)(a.Duration)),
			Description: clickup.SetIf(a.Description), Billable: clickup.SetIf(a.Billable),
		}))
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
		return one(c.TimeEntries.Start(ctx, a.Workspace.ID, clickup.Timer{Task: a.Task.Ref, Description: a.Description, Billable: a.Billable}))
	},
}

var timeStop = def[inWorkspace]{
	Name: "clickup_time_stop", Group: "time", Class: tool.Write,
	Description:    "Stop your running timer, which saves its time entry.",
	Columns:        endedTimeColumns,
	CommandColumns: timeColumns,
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		return one(c.TimeEntries.Stop(ctx, a.Workspace.ID))
	},
}

var timeHistory = def[timeEntryArgs]{
	Name: "clickup_time_history", Group: "time", Class: tool.Read,
	Description:    "List the edits to a time entry: what changed, and when.",
	CommandColumns: "id,date,field,before,after",
	Run: func(ctx context.Context, c *call, a timeEntryArgs) (tool.Result, error) {
		changes, err := c.TimeEntries.History(ctx, a.Workspace.ID, a.ID)
		if tool.IsCommand(ctx) {
			return many(changes, err)
		}
		data := append([]json.RawMessage{}, each.Of(changes, clickup.TimeEntryChange.JSON)...)
		return tool.Result{Object: map[string][]json.RawMessage{"data": data}}, err
	},
}
