package queuetest

import (
	"errors"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// row is a task whose title is its ref.
func row(ref, parent string, blockedBy ...string) taskqueue.BatchTask {
	return taskqueue.BatchTask{RowName: taskqueue.RowName{Ref: ref}, NewTask: taskqueue.NewTask{Title: ref, Parent: parent, BlockedBy: blockedBy}}
}

func (f *fixture) createAll(options taskqueue.BatchOptions, rows ...taskqueue.BatchTask) (taskqueue.BatchResult, error) {
	return part[taskqueue.Batcher](f).CreateTasks(f.ctx, taskqueue.CreateBatch{BatchOptions: options, ListID: f.list, Tasks: rows})
}

func (f *fixture) updateAll(batch taskqueue.UpdateBatch, update taskqueue.TaskUpdate) (taskqueue.BatchResult, error) {
	batch.Update = func(taskqueue.Task) (taskqueue.TaskUpdate, error) { return update, nil }
	return part[taskqueue.Batcher](f).UpdateTasks(f.ctx, batch)
}

func outcomes(result taskqueue.BatchResult) string {
	return strings.Join(each.Of(result.Rows, func(row taskqueue.RowResult) string { return string(row.Outcome) }), " ")
}

func (f *fixture) badRows(err error) []int {
	f.t.Helper()
	problems, ok := errors.AsType[taskqueue.RowErrors](err)
	f.True(ok, "want RowErrors, got %v", err)
	return each.Of(problems, func(problem taskqueue.RowError) int { return problem.Row })
}

func (f *fixture) byID(id string) taskqueue.Task { return f.get(taskqueue.Task{ID: id}) }

func batchCases() cases {
	var plain taskqueue.BatchOptions
	everything := taskqueue.TaskQuery{IncludeDone: true}
	return cases{
		"RefsComeInAnyOrderAndTheQueueKeepsToThem": func(f *fixture) {
			old := f.add("old")
			rows := must(f.createAll(plain, row("form", "login", "api"), row("api", "login"), row("login", "", old.Key), row("docs", "", "login")))(f).Rows
			f.Equal(rows[2].ID, f.byID(rows[0].ID).ParentID)
			f.Equal(ids(rows[1].ID), refIDs(f.byID(rows[0].ID).Detail.Blockers))
			for _, want := range []string{"old", "api", "form", "login", "docs"} {
				claim := f.claim()
				f.Equal(want, claim.Task.Title)
				f.waiting()
				must(f.complete(claim.Task, claim.ID, ""))(f)
				f.harness.Advance(settle)
			}
		},
		"EveryBadRowIsReportedAndNothingWritten": func(f *fixture) {
			elsewhere := f.in(f.harness.AddList("Other")).add("elsewhere")
			badState := row("f", "")
			badState.StateID = "nowhere"
			_, err := f.createAll(plain, row("good", ""), row("", ""), row("a", "", "b"), row("b", "", "a"),
				row("c", "missing"), row("good", ""), row("e", elsewhere.ID), badState)
			f.Equal([]int{1, 2, 4, 5, 6, 7}, f.badRows(err))
			f.Contains(f.refused(err), "tasks[2]: the blockers go in a cycle: a → b → a")
			f.Equal([]string{"elsewhere"}, f.search(everything))
		},
		"ADryRunWritesNothing": func(f *fixture) {
			dry, old := taskqueue.BatchOptions{DryRun: true}, f.add("old")
			f.Equal("planned planned", outcomes(must(f.createAll(dry, row("a", ""), row("b", "", "a")))(f)))
			result := must(f.updateAll(taskqueue.UpdateBatch{BatchOptions: dry, Tasks: ids(old.ID), MoveTo: f.harness.AddList("Other")},
				taskqueue.TaskUpdate{Priority: new(taskqueue.High)}))(f)
			f.Equal("planned", outcomes(result))
			f.Contains(result.Rows[0].Changes, "priority: none → high")
			f.Equal([]string{"old"}, f.search(everything))
			f.Equal(f.list, f.get(old).ListID)
			f.Equal(taskqueue.NoPriority, f.get(old).Priority)
		},
		"ARepeatOfARequestCreatesNothingTwice": func(f *fixture) {
			request := taskqueue.BatchOptions{RequestID: "r1"}
			twin := taskqueue.BatchTask{NewTask: taskqueue.NewTask{Title: "twin"}}
			first := must(f.createAll(request, twin, twin, row("a", "")))(f)
			again := must(f.createAll(request, twin, twin, row("a", "")))(f)
			f.Equal("already already already", outcomes(again))
			f.Equal(first.Rows[1].ID, again.Rows[1].ID)
			f.Contains(f.refused(errOf(f.createAll(request, row("other", "")))), "another batch")
			f.Len(f.search(everything), 3)
		},
		"ARowWithAnIdentityIsCreatedOnceInEachList": func(f *fixture) {
			rows := []taskqueue.BatchTask{row("a", ""), row("b", "a"), row("c", "", "a")}
			for i := range rows {
				rows[i].Identity = rows[i].Ref
			}
			first := must(f.createAll(plain, rows[0]))(f)
			grown := must(f.createAll(plain, rows...))(f)
			f.Equal("already done done", outcomes(grown))
			f.Equal(first.Rows[0].ID, f.byID(grown.Rows[1].ID).ParentID)
			f.Equal(ids(first.Rows[0].ID), refIDs(f.byID(grown.Rows[2].ID).Detail.Blockers))
			f.Equal("done done done", outcomes(must(f.in(f.harness.AddList("Other")).createAll(plain, rows...))(f)))
		},
		"AChangeReachesEachTaskOnce": func(f *fixture) {
			a, b := f.add("a"), f.add("b")
			batch := taskqueue.UpdateBatch{BatchOptions: taskqueue.BatchOptions{RequestID: "r1"}, Tasks: ids(a.ID, b.ID, a.ID)}
			more := taskqueue.TaskUpdate{AppendDescription: "More."}
			f.Equal("done done already", outcomes(must(f.updateAll(batch, more))(f)))
			f.Equal("already already already", outcomes(must(f.updateAll(batch, more))(f)))
			f.Equal("More.", f.get(a).Detail.Description)
			batch.Fingerprint = "another change"
			f.Contains(f.refused(errOf(f.updateAll(batch, more))), "another batch")
		},
		"ABadRowStopsTheWholeChange": func(f *fixture) {
			a, approval := f.add("a"), f.create(taskqueue.NewTask{Title: "approval", TypeID: f.taskType("Approval").ID})
			_, err := f.updateAll(taskqueue.UpdateBatch{Tasks: ids(a.ID, "missing", approval.ID)}, taskqueue.TaskUpdate{StateID: f.state("Done").ID})
			f.Equal([]int{1, 2}, f.badRows(err))
			f.Equal(taskqueue.Todo, f.get(a).State.Category)
		},
		"ATaskMovesWithItsSubtasks": func(f *fixture) {
			other := f.in(f.harness.AddList("Other"))
			parent := f.create(taskqueue.NewTask{Title: "parent", StateID: f.state("Review").ID, Labels: []string{"bug"}})
			child := f.create(taskqueue.NewTask{Title: "child", Parent: parent.ID})
			_, err := f.updateAll(taskqueue.UpdateBatch{Tasks: ids(child.ID), MoveTo: other.list}, taskqueue.TaskUpdate{})
			f.Contains(f.refused(err), "parent's list")

			result := must(f.updateAll(taskqueue.UpdateBatch{Tasks: ids(child.Key, parent.Key), MoveTo: other.list}, taskqueue.TaskUpdate{}))(f)
			f.Equal("done done", outcomes(result))
			moved := must(f.board().Task(f.ctx, parent.Key))(f)
			f.Equal([]any{parent.ID, other.list, other.state("Review"), parent.Labels}, []any{moved.ID, moved.ListID, moved.State, moved.Labels})
			f.Equal([]string{"child"}, other.drain(taskqueue.ClaimRequest{}))
			f.Empty(f.search(taskqueue.TaskQuery{ListID: f.list}))
		},
		"ARequestIDKeepsToItsList": func(f *fixture) {
			other, once := f.in(f.harness.AddList("Other")), taskqueue.BatchOptions{RequestID: "r1"}
			must(f.createAll(once, row("a", "")))(f)
			f.Contains(f.refused(errOf(other.createAll(once, row("a", "")))), "use a new id")
			f.Equal([]string{"a"}, f.search(everything))
		},
		"ARepeatRefusesASubtaskWhoseParentHasMoved": func(f *fixture) {
			once := taskqueue.BatchOptions{RequestID: "r1"}
			parent := must(f.createAll(once, row("a", "")))(f).Rows[0]
			must(f.updateAll(taskqueue.UpdateBatch{Tasks: ids(parent.ID), MoveTo: f.harness.AddList("Other")}, taskqueue.TaskUpdate{}))(f)
			f.harness.Advance(settle)
			f.Contains(f.refused(errOf(f.createAll(once, row("a", ""), row("b", "a")))), "leave this row out")
		},
		"ARepeatedChangeSaysThatItWasMadeEarlier": func(f *fixture) {
			change := taskqueue.UpdateBatch{BatchOptions: taskqueue.BatchOptions{RequestID: "r1"}, Tasks: ids(f.add("a").ID)}
			for _, want := range []bool{false, true} {
				f.Equal(want, must(f.updateAll(change, taskqueue.TaskUpdate{Priority: new(taskqueue.Low)}))(f).Rows[0].Earlier)
			}
		},
		"AMovedTaskStillNeedsItsAnswer": func(f *fixture) {
			other := f.harness.AddList("Other")
			task := f.add("asked")
			question := f.ask("Which way?")
			must(f.updateAll(taskqueue.UpdateBatch{Tasks: ids(task.ID), MoveTo: other}, taskqueue.TaskUpdate{}))(f)
			for range 2 {
				needs := f.needs(taskqueue.NeedQuery{}).Needs
				f.Len(needs, 1)
				f.Equal([]string{question.ID, other}, []string{needs[0].ID, needs[0].ListID})
				f.harness.Advance(time.Hour)
			}
		},
		"ABatchKeepsToThePolicysLists": func(f *fixture) {
			other := f.harness.AddList("Other")
			mine, hidden := f.add("mine"), f.in(other).add("hidden")
			confined := f.with(taskqueue.Policy{ListIDs: ids(f.list)})
			high := taskqueue.TaskUpdate{Priority: new(taskqueue.High)}
			f.ErrorIs(errOf(confined.in(other).createAll(plain, row("a", ""))), taskqueue.ErrNotFound)
			f.NotContains(f.refused(errOf(confined.createAll(plain, row("a", "", hidden.ID)))), "hidden")
			f.ErrorIs(errOf(confined.updateAll(taskqueue.UpdateBatch{Tasks: ids(hidden.ID)}, high)), taskqueue.ErrNotFound)
			f.ErrorIs(errOf(confined.updateAll(taskqueue.UpdateBatch{Tasks: ids(mine.ID), MoveTo: other}, high)), taskqueue.ErrNotFound)
			f.ElementsMatch([]string{"mine", "hidden"}, f.search(everything))
		},
	}
}
