package plan_test

import (
	"context"
	"errors"
	"path/filepath"
	"strconv"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// newEditor is the owner of a board with the list Jobs, which Ann and Anna see too. It is Friday 15 January 2027.
func newEditor(t *testing.T) plan.Editor {
	ctx := t.Context()
	store := must(sqlite.Open(ctx, filepath.Join(t.TempDir(), "board.db"), sqlite.Options{}))
	t.Cleanup(func() { assert.NoError(t, store.Close()) })
	workspace := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"}))
	admin := must(store.Admin(ctx, workspace.Owner()))
	must(admin.AddList(ctx, sqlboard.NewList{Name: "Jobs"}))
	must(admin.AddMember(ctx, sqlboard.NewMember{Name: "Ann"}))
	must(admin.AddMember(ctx, sqlboard.NewMember{Name: "Anna"}))
	return plan.Editor{Board: must(store.Board(ctx, workspace.Owner(), taskqueue.Policy{})), Now: time.Date(2027, 1, 15, 9, 0, 0, 0, time.UTC)}
}

func TestATaskIsCreatedAndChangedAsItIsTyped(t *testing.T) {
	editor := newEditor(t)
	var notes []string
	editor.Note = func(note string) { notes = append(notes, note) }
	task := must(editor.Create(t.Context(), "jobs", plan.Task{Title: "A", State: "backlog", Estimate: "1h 30m", Due: "tomorrow", Labels: []string{"bug"}}))
	assert.Equal(t, []any{"Backlog", 90 * time.Minute, 16}, []any{task.State.Name, task.Estimate, task.Due.Time.Day()})

	task = must(editor.Update(t.Context(), "job-1", plan.Change{Due: new(""), Labels: taskqueue.Delta{Add: []string{"BUG", "bgu"}}}))
	assert.Zero(t, task.Due)
	assert.Equal(t, []string{"bgu", "bug"}, task.Labels)
	assert.Equal(t, []string{`The label "bgu" is new. The nearest that the list had: bug.`}, notes)
}

func TestBadRowsComeWithTheirPlaceAndTheirName(t *testing.T) {
	_, err := newEditor(t).CreateMany(t.Context(), plan.Plan{List: "Jobs", Rows: []plan.Row{
		{Place: "line 2", Task: plan.Task{Title: "A", Assignees: []string{"Jo", "An"}, State: "QA"}},
		{Place: "line 3", Task: plan.Task{Assignees: []string{"Jo"}}},
	}})
	problems, _ := errors.AsType[taskqueue.RowErrors](err)
	var found []string
	for _, problem := range problems {
		if name, ok := errors.AsType[*plan.NameError](problem); ok {
			found = append(found, problem.Place+" "+string(name.Kind)+" "+name.Name)
		}
	}
	assert.Equal(t, []string{"line 2 state QA", "line 2 person Jo", "line 2 person An", "line 3 person Jo"}, found)
	assert.ErrorContains(t, err, `line 2, line 3: no person matches "Jo"`)
	assert.ErrorContains(t, err, "line 3: the title is empty")
}

func TestARepeatOnAnotherDayIsTheSameRequest(t *testing.T) {
	editor := newEditor(t)
	steps := plan.Plan{List: "Jobs", RequestID: "r1", Rows: []plan.Row{{Task: plan.Task{Title: "A", Due: "tomorrow"}}}}
	must(editor.CreateMany(t.Context(), steps))
	editor.Now = editor.Now.AddDate(0, 0, 1)
	assert.Equal(t, taskqueue.RowAlready, must(editor.CreateMany(t.Context(), steps)).Rows[0].Outcome)
}

func TestANameMeansOnePersonForAllTheTasksOfAChange(t *testing.T) {
	editor := newEditor(t)
	must(editor.Create(t.Context(), "Jobs", plan.Task{Title: "A", Assignees: []string{"Ann"}}))
	must(editor.Create(t.Context(), "Jobs", plan.Task{Title: "B", Assignees: []string{"Anna"}}))
	bulk := plan.Bulk{Tasks: []string{"JOB-1", "JOB-2"}, Change: plan.Change{Assignees: taskqueue.Delta{Remove: []string{"An"}}}}
	_, err := editor.UpdateMany(t.Context(), bulk)
	require.ErrorContains(t, err, "more than one person")

	bulk.Change.Assignees.Remove = []string{"Ann"}
	rows := must(editor.UpdateMany(t.Context(), bulk)).Rows
	assert.Equal(t, []taskqueue.RowOutcome{taskqueue.RowDone, taskqueue.RowAlready}, []taskqueue.RowOutcome{rows[0].Outcome, rows[1].Outcome})
}

// stale is a board whose directory lacks its people until it forgets.
type stale struct {
	plan.Board
	taskqueue.Batcher
	forgot bool
	reads  int
}

func (s *stale) Forget() { s.forgot = true }

func (s *stale) List(ctx context.Context, listID string) (taskqueue.ListDetail, error) {
	list, err := s.Board.List(ctx, listID)
	if s.reads++; !s.forgot {
		list.People = nil
	}
	return list, err
}

func TestAPlanReadsItsListOnceAndAgainAfterAMiss(t *testing.T) {
	editor := newEditor(t)
	board := &stale{Board: editor.Board, Batcher: editor.Board.(taskqueue.Batcher)}
	editor.Board = board
	steps := plan.Plan{List: "Jobs"}
	for i := range 50 {
		steps.Rows = append(steps.Rows, plan.Row{Task: plan.Task{Title: strconv.Itoa(i), Assignees: []string{"Anna"}}})
	}
	assert.Equal(t, 50, must(editor.CreateMany(t.Context(), steps)).Count(taskqueue.RowDone))
	assert.Equal(t, 2, board.reads)
}
