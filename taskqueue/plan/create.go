package plan

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/batch"
)

// Create adds a task to a list, which is named as for [FindList]. A subtask needs no list.
func (e Editor) Create(ctx context.Context, list string, task Task) (taskqueue.Task, error) {
	return Fresh(ctx, e.Board, func(ctx context.Context) (none taskqueue.Task, _ error) {
		listID, parentID, err := e.home(ctx, list, task.Parent)
		if err != nil {
			return none, err
		}
		n, err := e.names(ctx, listID, task.hasNames())
		if err != nil {
			return none, err
		}
		draft := n.newTask(task)
		draft.ListID, draft.Parent = listID, parentID
		if err := n.takeErr(); err != nil {
			return none, err
		}
		made, err := e.Board.CreateTask(ctx, draft)
		if err == nil {
			n.noteNewLabels()
		}
		return made, err
	})
}

// home finds where a new task goes. If both are given, the board checks that the parent is in the list.
func (e Editor) home(ctx context.Context, list, parent string) (listID, parentID string, err error) {
	if parent = strings.TrimSpace(parent); given(list) || parent == "" {
		found, err := FindList(ctx, e.Board, list)
		return found.ID, parent, err
	}
	found, err := e.Board.Task(ctx, parent)
	return found.ListID, found.ID, err
}

func (t Task) hasNames() bool {
	return given(t.State+t.Type) || len(t.Assignees)+len(t.Placeholders)+len(t.Labels)+len(t.Fields) > 0
}

// newTask leaves out what it cannot read.
func (n *names) newTask(t Task) taskqueue.NewTask {
	return taskqueue.NewTask{
		Title: t.Title, Description: t.Description, Parent: t.Parent,
		StateID:        n.stateID(t.State),
		Priority:       one(n, t.Priority, parsePriority),
		AssigneeIDs:    n.personIDs(t.Assignees...),
		PlaceholderIDs: n.placeholderIDs(t.Placeholders),
		Labels:         n.labelsToAdd(t.Labels),
		TypeID:         n.typeID(t.Type),
		Estimate:       one(n, t.Estimate, parseEstimate),
		Due:            one(n, t.Due, n.parseDue),
		Start:          one(n, t.Start, n.parseStart),
		Fields:         n.fieldValues(t.Fields),
		BlockedBy:      all(n, t.BlockedBy, taskName),
	}
}

func taskName(name string) (string, error) { return strings.TrimSpace(name), nil }

// Plan is tasks to add to one list.
type Plan struct {
	List string
	Rows []Row
	// DryRun checks the plan and says what it would do, but writes nothing.
	DryRun bool
	// RequestID makes a repeat of the plan create only what is missing. Rows with an Identity take none.
	RequestID string
}

// Row is one task of a [Plan].
type Row struct {
	Task
	// Ref is what other rows call it, as their Parent or in BlockedBy. It outranks a task with that key.
	Ref string
	// Place is what errors call it, such as "line 12". It is tasks[INDEX] when empty.
	Place string
	// Identity is what later plans know it by, such as its id in a file. A list never gets a second task for one
	// Identity. The row is then [taskqueue.RowAlready], and still serves as a parent or a blocker.
	Identity string
}

// CreateMany adds the tasks of a plan. If any row is bad it writes nothing, and returns [taskqueue.RowErrors]
// with all of them. On a board without transactions the result may come with [taskqueue.ErrUnfinished].
func (e Editor) CreateMany(ctx context.Context, plan Plan) (taskqueue.BatchResult, error) {
	return Fresh(ctx, e.Board, func(ctx context.Context) (taskqueue.BatchResult, error) { return e.createMany(ctx, plan) })
}

func (e Editor) createMany(ctx context.Context, plan Plan) (none taskqueue.BatchResult, _ error) {
	batcher, err := e.batcher()
	if err != nil {
		return none, err
	}
	list, err := FindList(ctx, e.Board, plan.List)
	if err != nil {
		return none, err
	}
	n, err := e.names(ctx, list.ID, slices.ContainsFunc(plan.Rows, Row.hasNames))
	if err != nil {
		return none, err
	}
	tasks, problems := n.rows(plan)

	// The board has checks of its own, so it sees even a plan that has failed ours.
	result, err := batcher.CreateTasks(ctx, taskqueue.CreateBatch{ListID: list.ID, Tasks: tasks, BatchOptions: taskqueue.BatchOptions{
		DryRun: plan.DryRun || len(problems) > 0, RequestID: plan.RequestID, Progress: e.Progress,
	}})
	if len(problems) > 0 {
		more, _ := errors.AsType[taskqueue.RowErrors](err)
		return none, append(problems, more...).Err()
	}
	if err == nil || errors.Is(err, taskqueue.ErrUnfinished) {
		n.noteNewLabels()
	}
	return result, err
}

func (n *names) rows(plan Plan) (tasks []taskqueue.BatchTask, problems taskqueue.RowErrors) {
	tasks = make([]taskqueue.BatchTask, len(plan.Rows))
	for i, row := range plan.Rows {
		name := taskqueue.RowName{Ref: row.Ref, Place: row.Place, Identity: row.Identity}
		if row.Identity == "" {
			name.Fingerprint = batch.Digest(row.Task) // as typed, since "tomorrow" may be another day by the repeat
		}
		tasks[i] = taskqueue.BatchTask{NewTask: n.newTask(row.Task), RowName: name}
		problems.Add(i, row.Place, n.takeErr())
	}
	return tasks, problems
}
