package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/report"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/compact"
	lengths "github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// totalRow names a report's last row. The brackets keep it apart from a tag or a list called total.
const totalRow = "(total)"

type taskReportArgs struct {
	inWorkspace
	GroupBy report.Grouping `json:"group_by" enum:"assignee,status,list,tag,priority,type" help:"Default assignee"`
	taskSelection
}

type taskSumsRow struct {
	Group      string  `json:"group"`
	ID         string  `json:"id,omitempty"`
	Count      int     `json:"count"`
	Open       int     `json:"open"`
	Overdue    int     `json:"overdue"`
	Blocked    int     `json:"blocked"`
	Estimate   string  `json:"estimate"`
	EstimateMS int64   `json:"time_estimate"`
	Points     float64 `json:"points"`
}

func newTaskSumsRow(r report.TaskRow) taskSumsRow {
	return taskSumsRow{r.Name, r.ID, r.Count, r.Open, r.Overdue, r.Blocked, lengths.Format(r.Estimate), r.Estimate.Milliseconds(), rounded(r.Points)}
}

func rounded(number float64) float64 { return math.Round(number*100) / 100 }

var taskReport = def[taskReportArgs]{
	Name: "clickup_task_report", Group: "task", Class: tool.Read,
	Description: "Count how many tasks are open, overdue or blocked, with estimates and points: who has most work, how a sprint is going.",
	Columns:     "group,count,open,overdue,blocked,estimate,points",
	Prepare:     func(ctx context.Context, c *call, a taskReportArgs) error { return c.openMirror(ctx, a.Workspace.text) },
	Run: func(ctx context.Context, c *call, a taskReportArgs) (tool.Result, error) {
		q, err := a.wholeQuery(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		finder, mirrored, err := c.finderFor(ctx, q)
		if err != nil {
			return tool.Result{}, err
		}
		by := cmp.Or(a.GroupBy, report.ByAssignee)
		sums, err := report.Tasks(ctx, finder, q, report.TaskOptions{GroupBy: by, MaxPages: maxPages(ctx, mirrored)})
		if err != nil {
			return tool.Result{}, err
		}
		rows := each.Of(sums.Rows, func(r report.TaskRow) taskSumsRow {
			r.Name = cmp.Or(r.Name, when(by == report.ByAssignee, "(unassigned)"), "(no "+string(by)+")")
			return newTaskSumsRow(r)
		})
		result, err := tool.RowsOf(append(rows, newTaskSumsRow(report.TaskRow{Group: report.Group{Name: totalRow}, TaskSums: sums.Total}))...)
		result.Columns = columnsIf(map[string]bool{"id": namesRepeat(rows, func(r taskSumsRow) string { return r.Group })})
		result.Footnotes = func([]string) []string {
			return append(coverageNotes(ctx, q, sums.Coverage, sums.Total.Count), doubtfulNote(sums.MaybeBlocked),
				when(sums.InSeveralRows > 0, fmt.Sprintf("In more than one row, but once in the total: %s.", count(sums.InSeveralRows, "task"))),
				when(sums.Unestimated > 0, fmt.Sprintf("With no estimate: %s.", count(sums.Unestimated, "task"))))
		}
		return result, err
	},
}

// namesRepeat reports whether rows need their ids to be told apart.
func namesRepeat[T any](rows []T, name func(T) string) bool {
	return len(slices.Compact(slices.Sorted(slices.Values(each.Of(rows, name))))) < len(rows)
}

// coverageNotes say which tasks a report did not count.
func coverageNotes(ctx context.Context, q tasksearch.Query, coverage report.Coverage, read int, alsoLeftOut ...string) []string {
	notes := []string{leftOutNote(append(omissions(ctx, q, coverage.LeftOut), alsoLeftOut...)...)}
	if coverage.Stopped == nil {
		return notes
	}
	stopped := fmt.Sprintf("Incomplete: only the latest %s were counted (%v). Narrow the filters%s.",
		count(read, "task"), coverage.Stopped, when(errors.Is(coverage.Stopped, report.ErrTooManyPages), ", or raise --max-pages"))
	return slices.Insert(notes, 0, stopped)
}

type taskChangesArgs struct {
	inWorkspace
	Since           bound `json:"since" required:"" help:"yesterday, monday, -24h or a date"`
	CommentRequests *int  `json:"comment_requests" min:"0" help:"Most to spend; default 30"`
	taskSelection
}

var taskChanges = def[taskChangesArgs]{
	Name: "clickup_task_changes", Group: "task", Class: tool.Read,
	Description: "What happened since yesterday or this week, for a stand-up: tasks created, done or updated, with new comments.",
	Columns:     "id,custom_id?,change,name,status,assignees,updated,changed?,comments?",
	Prepare: func(ctx context.Context, c *call, a taskChangesArgs) error {
		return c.openMirror(ctx, a.Workspace.text)
	},
	Run: func(ctx context.Context, c *call, a taskChangesArgs) (tool.Result, error) {
		if a.Since.Time.After(c.names.Now(ctx)) {
			return tool.Result{}, fmt.Errorf("%w: %s is in the future: give a time that has passed, such as yesterday or -24h", clickup.ErrInvalid, tool.Arg(ctx, "since"))
		}
		q, err := a.wholeQuery(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		finder, mirrored, err := c.finderFor(ctx, q)
		if err != nil {
			return tool.Result{}, err
		}
		opts := report.ChangeOptions{Since: a.Since.Time, MaxPages: maxPages(ctx, mirrored)}
		opts.MaxCommentRequests = *cmp.Or(a.CommentRequests, new(report.DefaultMaxCommentRequests))
		offline := mirrored && c.mirror.Offline
		if opts.MaxCommentRequests > 0 && !offline {
			opts.Comments = c.Comments
		}
		feed, err := report.Changes(ctx, finder, q, opts)
		if err != nil {
			return tool.Result{}, err
		}
		result := rowsBy(c.changeRow(ctx), feed.Changes...)
		result.Footnotes = func([]string) []string {
			raise := when(!offline, fmt.Sprintf(" (raise %s)", tool.Arg(ctx, "comment_requests")))
			return coverageNotes(ctx, q, feed.Coverage, len(feed.Changes), "deleted tasks, which ClickUp does not report",
				c.unknownFields(ctx, mirrored, opts.Since),
				when(feed.UnreadTasks > 0, "the comments of "+count(feed.UnreadTasks, "task")+raise),
				when(feed.UnreadThreads > 0, "the replies in "+count(feed.UnreadThreads, "thread")+raise))
		}
		return result, nil
	},
}

func (c *call) changeRow(ctx context.Context) func(report.Change) compact.Row {
	taskRow := c.taskRow(ctx)
	return func(change report.Change) compact.Row {
		kind := strings.Trim(when(change.Created, "created")+", "+when(change.Finished, "finished"), ", ")
		kind = cmp.Or(kind, "updated")
		comments := each.Of(change.Comments, func(comment clickup.Comment) string { return c.commentLine(ctx, comment) })
		if !change.CommentsRead {
			comments = append(comments, cmp.Or(when(len(comments) > 0, "(earlier ones not read)"), "(not read)"))
		}
		row := taskRow(change.Task)
		row.JSON = withKey(withKey(row.JSON, "change", kind), "comments", each.Of(change.Comments, clickup.Comment.JSON))
		if len(change.Fields) > 0 {
			row.JSON = withKey(row.JSON, "changed", each.Of(change.Fields, fieldChangeJSON))
		}
		row.Computed = append(row.Computed,
			compact.Cell{Key: "updated", Text: c.clockTime(ctx, change.Task.DateUpdated.Time)},
			linesCell("changed", each.Of(change.Fields, func(f report.FieldChange) string {
				return f.Field + ": " + cmp.Or(f.From, "(none)") + " -> " + cmp.Or(f.To, "(none)")
			})),
			linesCell("comments", comments),
		)
		return row
	}
}
