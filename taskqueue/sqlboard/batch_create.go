package sqlboard

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

var _ taskqueue.Batcher = (*board)(nil)

// creation is one transaction's work on a [taskqueue.CreateBatch].
type creation struct {
	*board
	taskqueue.BatchOptions
	rows     []taskqueue.BatchTask
	tx       sqldb.Querier
	list     taskqueue.ListDetail
	graph    batch.Graph
	origins  origins
	made     []*taskRow          // by row; nil for a task that is yet to be inserted
	outside  map[string]*taskRow // by the name that rows give
	result   taskqueue.BatchResult
	problems taskqueue.RowErrors
}

func (b *board) CreateTasks(ctx context.Context, tasks taskqueue.CreateBatch) (taskqueue.BatchResult, error) {
	if err := tasks.Validate(); err != nil {
		return taskqueue.BatchResult{}, err
	}
	list, err := b.List(ctx, tasks.ListID)
	if err != nil {
		return taskqueue.BatchResult{}, err
	}
	transact := b.db.Update
	if tasks.DryRun {
		transact = b.db.View
	}
	return within(ctx, transact, func(tx sqldb.Querier) (taskqueue.BatchResult, error) {
		c := &creation{board: b, BatchOptions: tasks.BatchOptions, rows: tasks.Tasks, tx: tx, list: list}
		err := c.check(ctx)
		if err == nil && !tasks.DryRun {
			err = c.write(ctx)
		}
		if err == nil && !tasks.DryRun {
			err = c.refuseDeadlocks(ctx)
		}
		return c.result, err
	})
}

// check finds every bad row, and the rows that an earlier batch wrote.
func (c *creation) check(ctx context.Context) error {
	if !c.DryRun {
		// This makes a batch wait for its own repeat, and keeps two batches from each closing half of a cycle.
		if err := c.lockWorkspace(ctx, c.tx); err != nil {
			return err
		}
	}
	c.graph = batch.NewGraph(each.Of(c.rows, batch.NodeOf), &c.problems)
	if err := c.findEarlier(ctx); err != nil {
		return err
	}
	c.outside = map[string]*taskRow{}
	for _, name := range c.graph.Outside(func(row int) bool { return c.made[row] == nil }) {
		task, err := c.liveTask(ctx, c.tx, name, false)
		if err != nil && !errors.Is(err, taskqueue.ErrNotFound) {
			return err
		}
		c.outside[name] = task
	}
	for i, task := range c.rows {
		if c.made[i] == nil {
			c.result.Rows[i] = taskqueue.RowResult{Outcome: taskqueue.RowPlanned, Title: strings.TrimSpace(task.Title)}
			for _, err := range append(c.checkValues(task.NewTask), c.checkLinks(i)...) {
				c.problems.Add(i, task.Place, err)
			}
		}
	}
	return c.problems.Err()
}

func (c *creation) findEarlier(ctx context.Context) error {
	c.made, c.result.Rows = make([]*taskRow, len(c.rows)), make([]taskqueue.RowResult, len(c.rows))
	if c.RequestID == "" && !batch.Lasting(c.graph.Nodes) {
		return nil
	}
	identities, err := batch.Identities(c.graph.Nodes, c.RequestID, func(i int) any { return c.rows[i].NewTask }, &c.problems)
	if err != nil {
		return err
	}
	if c.origins, err = c.readOrigins(ctx, c.tx, c.list.ID, c.RequestID, identities); err != nil {
		return err
	}
	visible, err := c.visibleLists(ctx, c.tx)
	for i, identity := range c.origins.identities {
		if earlier := c.origins.written[identity]; earlier != nil {
			c.made[i], c.result.Rows[i] = earlier, earlier.resultAmong(visible, taskqueue.RowAlready)
		}
	}
	return err
}

// checkValues asks of the list as it was read what writing the task would ask of the database.
func (c *creation) checkValues(task taskqueue.NewTask) []error {
	task.ListID = c.list.ID
	_, _, err := firstStateAndType(c.list.States, c.list.Types, task)
	errs := []error{task.Validate(c.policy.Limits), err}
	for _, id := range task.AssigneeIDs {
		_, err := pick(memberKind, c.list.People, id, describePerson)
		errs = append(errs, err)
	}
	for _, id := range task.PlaceholderIDs {
		_, err := pick(placeholderKind, activeAmong(c.list.Placeholders), id, describePlaceholder)
		errs = append(errs, err)
	}
	for _, label := range task.Labels {
		errs = append(errs, validateIndexed("label", label))
	}
	for _, value := range task.Fields {
		field, err := pick(fieldKind, c.list.Fields, value.Field.ID, describeField)
		if err == nil {
			_, err = fieldValues(field, value.Values)
		}
		errs = append(errs, err)
	}
	return errs
}

func (c *creation) checkLinks(i int) (errs []error) {
	switch parent := c.target(c.graph.Parents[i]); {
	case parent == nil:
	case parent.trashed != 0:
		errs = append(errs, taskqueue.Invalidf("its parent was created earlier, and is now in the Trash: restore that, or leave this row out"))
	case parent.ListID != c.list.ID:
		errs = append(errs, taskqueue.Invalidf("a subtask lives in its parent's list, and its parent %s is in another: add it there, or leave this row out", parent.Key))
	}
	for _, link := range c.graph.Links(i) {
		if link.Task != "" && c.outside[link.Task] == nil {
			errs = append(errs, batch.Unknown(link.Task))
		}
	}
	return errs
}

// target returns the task that a link points to, if there is one yet.
func (c *creation) target(link batch.Link) *taskRow {
	if link.Row >= 0 {
		return c.made[link.Row]
	}
	return c.outside[link.Task]
}

func (c *creation) isNew(row int) bool {
	return row >= 0 && c.result.Rows[row].Outcome != taskqueue.RowAlready
}

// newBlockers leaves out the links of an earlier row, but for those to new rows, since a person may have removed them.
func (c *creation) newBlockers(i int) (links []batch.Link) {
	for _, link := range c.graph.Blockers[i] {
		if c.isNew(i) || c.isNew(link.Row) {
			links = append(links, link)
		}
	}
	return links
}

func (c *creation) write(ctx context.Context) error {
	count := c.result.Count(taskqueue.RowPlanned)
	progress := batch.Counter{Report: c.Progress, Total: count}
	for i := range c.rows {
		progress.Total += min(len(c.newBlockers(i)), 1)
	}
	// One update takes all the numbers. On PostgreSQL each further one of the same row would be slower than the last.
	var number int64
	err := c.tx.Row(ctx, `UPDATE {lists} SET last_number = last_number + $2 WHERE id = $1 RETURNING last_number - $2`,
		listKind.row(c.list.ID), count).Scan(&number)
	if err != nil {
		return err
	}
	var inserted, blocked int
	shared := &insertions{labels: map[string]string{}, parents: map[int64]bool{}}
	for _, i := range c.graph.ParentsFirst {
		if c.isNew(i) {
			number++
			if err := c.insert(ctx, i, c.list.Key+"-"+strconv.FormatInt(number, 10), shared); err != nil {
				return blame(i, c.rows[i].Place, err)
			}
			progress.Step()
			inserted++
			if err := c.tx.Grew(ctx, inserted); err != nil {
				return err
			}
		}
	}
	if err := shared.finish(ctx, c.board, c.tx); err != nil {
		return err
	}
	// In this order nothing waits for a task yet when it gets its blockers, so the search for a cycle ends at once.
	for _, i := range c.graph.BlockersFirst {
		if links := c.newBlockers(i); len(links) > 0 {
			if err := c.block(ctx, i, links); err != nil {
				return blame(i, c.rows[i].Place, err)
			}
			progress.Step()
			blocked++
			if err := c.tx.Grew(ctx, blocked); err != nil {
				return err
			}
		}
	}
	return c.tx.Loaded(ctx, inserted)
}

func (c *creation) insert(ctx context.Context, i int, key string, shared *insertions) (err error) {
	task := c.rows[i].NewTask
	task.BlockedBy = nil
	t := &taskRow{Task: taskqueue.Task{Key: key}, list: listKind.row(c.list.ID)}
	if parent := c.target(c.graph.Parents[i]); parent != nil {
		t.parent, shared.parents[parent.row] = parent.row, true
	}
	if t.State, t.Type, err = firstStateAndType(c.list.States, c.list.Types, task); err != nil {
		return err
	}
	if err := c.insertTask(ctx, c.tx, t, task, shared); err != nil {
		return err
	}
	c.made[i], c.result.Rows[i] = t, t.result(taskqueue.RowDone)
	return c.origins.add(ctx, c.tx, i, t.row)
}

func (c *creation) block(ctx context.Context, i int, links []batch.Link) error {
	e, err := c.lockRow(ctx, c.tx, c.made[i].row)
	if err != nil {
		return err
	}
	for _, link := range links {
		blocker := c.target(link)
		if !c.isNew(link.Row) {
			locked, err := c.lockRow(ctx, c.tx, blocker.row)
			if err != nil {
				return err
			}
			blocker = locked.taskRow
		}
		if err := e.refuseCycle(ctx, blocker); err != nil {
			return err
		}
		if err := e.link(ctx, blocker, true); err != nil {
			return err
		}
	}
	return e.save(ctx)
}
