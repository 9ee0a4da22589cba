package clickupbatch

import (
	"cmp"
	"context"
	"encoding/json"
	"maps"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

// Plan is tasks to add to a list.
type Plan struct {
	taskqueue.BatchOptions
	ListID string
	Tasks  []NewTask
}

// NewTask is one row of a [Plan].
type NewTask struct {
	taskqueue.RowName
	Task clickup.TaskCreate // without its Parent
	// Parent and each of DependsOn is the Ref of another row, in any order, or else a task's id, custom id or URL.
	Parent    string
	DependsOn []string
	// Err is what the caller found wrong with the row. It is reported with all else that is wrong.
	Err error
}

// creation is the work on a [Plan].
type creation struct {
	*work
	plan    Plan
	graph   batch.Graph
	entries []*entry // by row
	outside map[string]clickup.Task
	hold    hold
}

// Create adds tasks with one request for each, and one for each dependency. If any row is bad it writes nothing,
// and returns [taskqueue.RowErrors]. If it cannot finish, the result comes with [taskqueue.ErrUnfinished].
func (r Runner) Create(ctx context.Context, plan Plan) (none taskqueue.BatchResult, _ error) {
	if err := plan.Validate(); err != nil {
		return none, err
	}
	var problems taskqueue.RowErrors
	graph := batch.NewGraph(each.Of(plan.Tasks, func(t NewTask) batch.Node {
		return batch.Node{RowName: t.RowName, Parent: t.Parent, BlockedBy: t.DependsOn}
	}), &problems)
	identities, err := batch.Identities(graph.Nodes, plan.RequestID, func(i int) any { return content(plan.Tasks[i].Task) }, &problems)
	if err != nil {
		return none, err
	}
	j, err := r.openJournal(ctx, plan.BatchOptions, plan.ListID, batch.Lasting(graph.Nodes))
	if err != nil {
		return none, err
	}
	ctx, end, err := j.begin(ctx, plan.DryRun)
	if err != nil {
		return none, err
	}
	defer end()

	c := &creation{work: r.newWork(ctx, j, plan.BatchOptions), plan: plan, graph: graph, entries: each.Of(identities, j.entry)}
	if err := c.check(ctx, problems); err != nil {
		return none, err
	}
	if plan.DryRun {
		return c.forecast(ctx)
	}
	return c.write(ctx)
}

// content is a task as ClickUp gets it.
func content(task clickup.TaskCreate) string {
	text, _ := json.Marshal(task) // one that cannot be sent fails later, with its row
	return string(text)
}

func (c *creation) check(ctx context.Context, problems taskqueue.RowErrors) error {
	if !c.journal.lasting && countStarted(c.entries) < countStarted(slices.Collect(maps.Values(c.journal.entries))) {
		return batch.Reused(c.plan.RequestID)
	}
	if i := slices.IndexFunc(c.entries, func(e *entry) bool { return e.Sent != 0 && e.ListID != c.plan.ListID }); i >= 0 {
		return taskqueue.Invalidf("the request id %q was used for the list %s: to finish that batch, give that list; for a new one, use a new id",
			c.plan.RequestID, c.entries[i].ListID)
	}
	// A finished row may name a task that has since been deleted, which must not stop the others.
	unfinished := func(row int) bool {
		return c.entries[row].TaskID == "" || len(c.entries[row].Blockers) < len(c.graph.Blockers[row])
	}
	read, err := c.read(ctx, append(c.graph.Outside(unfinished), c.earlierParents()...))
	if err != nil {
		return err
	}
	c.outside, c.rows, c.writes = read.found, make([]taskqueue.RowResult, len(c.entries)), make([]Write, len(c.entries))
	for i, task := range c.plan.Tasks {
		c.rows[i] = taskqueue.RowResult{Outcome: taskqueue.RowAlready, Title: strings.TrimSpace(task.Task.Name)}
		if c.entries[i].TaskID == "" {
			problems.Add(i, task.Place, cmp.Or(task.Err, taskqueue.Limits{}.ValidateTitle("name", task.Task.Name)))
			if parent, found := c.outside[c.nameOf(c.graph.Parents[i])]; found && parent.List.ID != c.plan.ListID {
				problems.Add(i, task.Place, taskqueue.Invalidf("a subtask lives in its parent's list, and %s has its home in another: add it there, or leave this row out", keyOf(parent)))
			}
		}
		for _, link := range c.graph.Links(i) {
			if _, found := c.outside[link.Task]; unfinished(i) && link.Task != "" && !found {
				problems.Add(i, task.Place, batch.Unknown(link.Task))
			}
		}
	}
	return problems.Err()
}

// earlierParents returns the tasks that an earlier call created, and that are to get subtasks. They may have moved since.
func (c *creation) earlierParents() (ids []string) {
	for i, parent := range c.graph.Parents {
		if c.entries[i].TaskID == "" && parent.Row >= 0 && c.idOf(parent) != "" {
			ids = append(ids, c.idOf(parent))
		}
	}
	return slices.Compact(slices.Sorted(slices.Values(ids)))
}

// nameOf returns the key that a link's task has in outside, if it is there.
func (c *creation) nameOf(link batch.Link) string {
	if link.Row >= 0 {
		return c.entries[link.Row].TaskID
	}
	return link.Task
}

func countStarted(entries []*entry) (count int) {
	for _, e := range entries {
		if e.Sent != 0 {
			count++
		}
	}
	return count
}

// idOf returns the id of the task that a link points to, or "" if there is none yet.
func (c *creation) idOf(link batch.Link) string {
	if link.Row >= 0 {
		return c.entries[link.Row].TaskID
	}
	return c.outside[link.Task].ID
}

// owedBlockers returns the blockers that a row has not been given, with "" for each that does not exist yet.
func (c *creation) owedBlockers(row int) (ids []string) {
	for _, link := range c.graph.Blockers[row] {
		id := c.idOf(link)
		if id == "" && link.Row >= 0 || id != "" && !slices.Contains(ids, id) && !slices.Contains(c.entries[row].Blockers, id) {
			ids = append(ids, id)
		}
	}
	return ids
}

// requestsLeft counts what a row still takes.
func (c *creation) requestsLeft(row int) int {
	count := len(c.owedBlockers(row)) + len(c.entries[row].OwedTags)
	if c.entries[row].TaskID == "" {
		count++
	}
	return count
}

// forecast is the result of a dry run. It counts a task whose reply was lost as created if it is there now.
func (c *creation) forecast(ctx context.Context) (taskqueue.BatchResult, error) {
	if err := c.lookForLost(ctx); err != nil {
		return taskqueue.BatchResult{}, err
	}
	result := taskqueue.BatchResult{Rows: c.rows}
	for i, e := range c.entries {
		result.Requests += c.requestsLeft(i)
		if c.rows[i].ID, c.rows[i].Key = e.TaskID, e.TaskKey; e.TaskID == "" {
			c.rows[i].Outcome = taskqueue.RowPlanned
		}
	}
	return result, nil
}
