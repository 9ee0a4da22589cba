package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// timeFilters choose time entries, for a listing and a report alike.
type timeFilters struct {
	From      pastDate   `json:"start_date"`
	To        pastEnd    `json:"end_date" help:"Last day"`
	List      list       `json:"list_id" xor:"place"`
	Folder    folder     `json:"folder_id" xor:"place" mcp:"-"`
	Space     space      `json:"space_id" xor:"place" mcp:"-"`
	Assignees timeOwners `json:"assignee" help:"People, comma-separated, or all"`
}

// timeOwners is people in one text, as ClickUp's own filter takes them.
type timeOwners struct {
	said
	ids []int64
}

func (o timeOwners) everyone() bool { return strings.EqualFold(o.text, "all") }

func (o *timeOwners) Resolve(ctx context.Context, c *call) error {
	if o.everyone() {
		members, err := c.names.Strict().Members(ctx) // afresh, so that nobody who has just joined is missed
		o.ids = each.Of(members, func(u clickup.User) int64 { return u.ID })
		return err
	}
	for name := range strings.FieldsFuncSeq(o.text, func(r rune) bool { return r == ',' }) {
		id, err := c.names.Person(ctx, name)
		if err != nil {
			return err
		}
		o.ids = append(o.ids, id)
	}
	return nil
}

func (f timeFilters) query(of task) (clickup.TimeEntryQuery, error) {
	query := clickup.TimeEntryQuery{Assignees: f.Assignees.ids, Task: of.Ref, ListID: f.List.ID, FolderID: f.Folder.ID, SpaceID: f.Space.ID}
	if !f.From.Time.IsZero() {
		query.Start = f.From.Start()
	}
	if !f.To.Time.IsZero() {
		query.End = f.To.End()
		if query.End.Before(query.Start) {
			return query, errors.New("the end date is before the start date: swap them")
		}
		if query.Start.IsZero() { // ClickUp would count its 30 days back from today
			query.Start = query.End.AddDate(0, 0, -30)
		}
	}
	return query, nil
}

// leftOut names the time that the filters' defaults, or ClickUp, kept out.
func (f timeFilters) leftOut(ctx context.Context, c *call, refused []int64) []string {
	user := c.userCell(ctx)
	names := strings.Join(each.Of(refused, func(id int64) string { return user(id)[0].Text }), ", ")
	return []string{
		when(!f.Assignees.given(), fmt.Sprintf("other people's time (%s)", tool.ArgWith(ctx, "assignee", "all"))),
		when(f.Assignees.everyone(), "the time of people who have left the workspace (give their ids)"),
		when(len(refused) > 0, "the time of "+names+", which ClickUp shows only to owners and admins"),
		when(f.From.Time.IsZero(), fmt.Sprintf("all but 30 days (%s)", tool.Arg(ctx, "start_date"))),
		fmt.Sprintf("any running timer (%s)", tool.Name(ctx, "clickup_time_current")),
	}
}

type timeReportArgs struct {
	inWorkspace
	GroupBy report.Grouping `json:"group_by" enum:"person,task,list,day" help:"Default person"`
	Task    task            `json:"task_id" xor:"place"`
	timeFilters
}

type timeSumsRow struct {
	Group    string  `json:"group"`
	ID       string  `json:"id,omitempty"`
	Hours    float64 `json:"hours"`
	Time     string  `json:"time"`
	Billable float64 `json:"billable_hours"`
	Entries  int     `json:"entries"`
	Duration int64   `json:"duration"`
}

func newTimeSumsRow(r report.TimeRow) timeSumsRow {
	return timeSumsRow{r.Name, r.ID, rounded(r.Duration.Hours()), clockedTime(r.Duration), rounded(r.Billable.Hours()), r.Entries, r.Duration.Milliseconds()}
}

var timeReport = def[timeReportArgs]{
	Name: "clickup_time_report", Group: "time", Class: tool.Read,
	Description: "Sum the hours tracked, with a total: a timesheet. By default your own of the last 30 days.",
	Columns:     "group,hours,time,billable_hours,entries",
	Run: func(ctx context.Context, c *call, a timeReportArgs) (tool.Result, error) {
		query, err := a.query(a.Task)
		if err != nil {
			return tool.Result{}, err
		}
		options := report.TimeOptions{GroupBy: a.GroupBy, Zone: c.names.Zone(ctx)}
		if a.List.isSprint() {
			if options.AddedTasks, err = c.finder().AddedTo(ctx, a.List.ID); err != nil {
				return tool.Result{}, err
			}
		}
		sums, err := report.Time(ctx, c.TimeEntries, a.Workspace.ID, query, options)
		if err != nil {
			return tool.Result{}, err
		}
		rows := each.Of(sums.Rows, func(r report.TimeRow) timeSumsRow {
			r.Name = cmp.Or(r.Name, "(no "+string(a.GroupBy)+")")
			return newTimeSumsRow(r)
		})
		result, err := tool.RowsOf(append(rows, newTimeSumsRow(report.TimeRow{Group: report.Group{Name: totalRow}, TimeSums: sums.Total}))...)
		result.Columns = columnsIf(map[string]bool{"id": a.GroupBy == report.ByTask || namesRepeat(rows, func(r timeSumsRow) string { return r.Group })})
		added := when(a.List.given() && !a.List.isSprint(), "time on tasks added from other lists")
		return leavingOut(result, append(a.leftOut(ctx, c, sums.Refused), added)...), err
	},
}
