package workcmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

type importArgs struct {
	File      string   `json:"file" required:"" cli:"<FILE>" help:"CSV, TSV, a markdown outline or JSON, or - for stdin"`
	List      string   `json:"list" required:"" help:"The list's name, key or id"`
	DryRun    bool     `json:"dry_run" help:"Check the file and show its tasks, but write nothing"`
	Map       []string `json:"map" help:"HEADER=FIELD, or FROM=TO for a person, status, priority or type; an empty TO leaves it out"`
	DateOrder string   `json:"date_order" enum:"dmy,mdy,ymd" help:"How to read a date such as 03/04/2027"`
}

// importedTask is a task as it was read, and what became of it.
type importedTask struct {
	ID           string   `json:"id,omitempty"`
	Key          string   `json:"key,omitempty"`
	Title        string   `json:"title"`
	Outcome      string   `json:"outcome"`
	Place        string   `json:"place"`
	Ref          string   `json:"ref,omitempty"`
	Description  string   `json:"description,omitempty"`
	State        string   `json:"state,omitempty"`
	Priority     string   `json:"priority,omitempty"`
	Type         string   `json:"type,omitempty"`
	Assignees    []string `json:"assignees,omitempty"`
	Placeholders []string `json:"placeholders,omitempty"`
	Labels       []string `json:"labels,omitempty"`
	Estimate     string   `json:"estimate,omitempty"`
	Start        string   `json:"start,omitempty"`
	Due          string   `json:"due,omitempty"`
	Fields       []string `json:"fields,omitempty"`
	Parent       string   `json:"parent,omitempty"`
	BlockedBy    []string `json:"blocked_by,omitempty"`
	Error        string   `json:"error,omitempty"`
}

var importFile = app.Command[importArgs]{
	Name: "import", Group: "work", Class: tool.Write,
	Description: "Create tasks from a spreadsheet, an outline, JSON, or an export of ClickUp, Jira or Linear. A repeat adds only what is new.",
	Run: func(ctx context.Context, a *app.App, args importArgs) (tool.Result, error) {
		file, err := a.OpenInput(args.File)
		if err != nil {
			return tool.Result{}, err
		}
		defer file.Close()
		session, err := a.Board(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		editor := plan.Editor{
			Board: session.Board, Now: time.Now().In(session.Zone),
			Note:     func(note string) { tool.Notef(ctx, "%s", note) },
			Progress: func(done, total int) { tool.Count(ctx, done, total) },
		}
		opts := importer.Options{Name: args.File, DryRun: args.DryRun, Map: args.Map, DateOrder: importer.DateOrder(args.DateOrder)}
		result, err := importer.Import(ctx, editor, args.List, file, opts)
		if err != nil && !errors.Is(err, taskqueue.ErrUnfinished) {
			return tool.Result{}, err
		}
		columns := []string{"key", "title", "outcome", "error?"}
		if args.DryRun {
			columns = []string{"place", "key?", "title", "outcome", "state?", "priority?", "assignees?", "estimate?", "start?", "due?", "parent?", "blocked_by?"}
		}
		printErr := printRows(ctx, a, importedTasks(result), columns...)
		for _, note := range result.Notes {
			tool.Notef(ctx, "%s", note)
		}
		if err != nil {
			advice := "Run the same command again to finish it"
			if _, isPhrase := sprint.Parse(args.List); isPhrase {
				advice += ", with this sprint's name or id for --list if another has begun by then"
			}
			return tool.Result{}, fmt.Errorf("%w\n%s. Nothing is created twice", err, advice)
		}
		tool.Notef(ctx, "%s", importSummary(result, args.DryRun))
		return tool.Result{}, printErr
	},
}

func importedTasks(result importer.Result) []importedTask {
	words := map[taskqueue.RowOutcome]string{taskqueue.RowDone: "created", taskqueue.RowPlanned: "new", taskqueue.RowAlready: "already there"}
	rows := make([]importedTask, len(result.Tasks))
	for i, t := range result.Tasks {
		became := result.Batch.Rows[i]
		rows[i] = importedTask{
			ID: became.ID, Key: became.Key, Title: t.Title, Outcome: cmp.Or(words[became.Outcome], string(became.Outcome)), Place: t.Place, Ref: t.Ref,
			Description: t.Description, State: t.State, Priority: t.Priority, Type: t.Type, Assignees: t.Assignees, Placeholders: t.Placeholders,
			Labels: t.Labels, Estimate: t.Estimate, Start: t.Start, Due: t.Due, Parent: t.Parent, BlockedBy: t.BlockedBy,
			Fields: each.Of(t.Fields, func(f plan.Field) string { return f.Name + ": " + f.Value }),
		}
		if became.Err != nil {
			rows[i].Error = became.Err.Error()
		}
	}
	return rows
}

func importSummary(result importer.Result, dryRun bool) string {
	batch := result.Batch
	text := fmt.Sprintf("Created %d of the %s's %d tasks", batch.Count(taskqueue.RowDone), result.Format, len(batch.Rows))
	if dryRun {
		text = fmt.Sprintf("Dry run: nothing was written. It would create %d of the %s's %d tasks", batch.Count(taskqueue.RowPlanned), result.Format, len(batch.Rows))
	}
	if batch.Requests > 0 && dryRun {
		text += fmt.Sprintf(", with %d requests", batch.Requests)
	}
	if already := batch.Count(taskqueue.RowAlready); already > 0 {
		text += fmt.Sprintf(". The list already has %d, and they are left as they are", already)
	}
	return text + "."
}
