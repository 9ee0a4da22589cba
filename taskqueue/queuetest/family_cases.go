package queuetest

import (
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// familyCases are those of a [taskqueue.Scheduler] that are about parents and subtasks.
func familyCases() cases {
	return cases{
		"AParentWaitsForItsSubtasks":           aParentWaitsForItsSubtasks,
		"ParentsAnyHandsAParentOut":            parentsAnyHandsAParentOut,
		"ASubtaskWaitsForABlockedAncestor":     aSubtaskWaitsForABlockedAncestor,
		"ASubtaskWaitsForAShelvedAncestor":     aSubtaskWaitsForAShelvedAncestor,
		"ASubtaskWaitsForAnApprovalAbove":      aSubtaskWaitsForAnApprovalAbove,
		"ASubtaskWaitsForAnAncestorsStart":     aSubtaskWaitsForAnAncestorsStart,
		"AParentBlockedByItsSubtaskFreesIt":    aParentBlockedByItsSubtaskFreesIt,
		"AParentThatBlocksItsSubtaskGoesFirst": aParentThatBlocksItsSubtaskGoesFirst,
		"ADeadlockThroughAParentIsShown":       aDeadlockThroughAParentIsShown,
		"SubtasksComeWithTheirParent":          subtasksComeWithTheirParent,
	}
}

func (f *fixture) subtask(parent taskqueue.Task, title string) taskqueue.Task {
	return f.create(taskqueue.NewTask{Title: title, Parent: parent.ID})
}

func (f *fixture) block(task, by taskqueue.Task) {
	f.update(task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ids(by.ID)}})
	f.harness.Advance(settle)
}

// under asserts that a task waits because of an ancestor.
func (f *fixture) under(task, ancestor taskqueue.Task, cause taskqueue.Cause) {
	f.t.Helper()
	why := f.whyNot(task)
	f.Equal(taskqueue.CauseAncestor, why.Cause)
	f.Equal(ancestor.ID, why.Task.ID)
	f.Equal(cause, why.AncestorCause)
}

func aParentWaitsForItsSubtasks(f *fixture) {
	parent := f.create(taskqueue.NewTask{Title: "Parent", Priority: taskqueue.Urgent})
	first, second, third := f.subtask(parent, "First"), f.subtask(parent, "Second"), f.subtask(parent, "Third")
	f.finish(first, "")
	f.trash(third)
	f.Equal(ids("Second"), f.drain(taskqueue.ClaimRequest{}))
	f.Equal(taskqueue.Waiting{OnSubtasks: 1, Held: 1}, f.waiting())
	f.Equal(second.ID, f.whyNot(parent).Task.ID)

	f.move(second, "Cancelled")
	f.Equal(ids("Parent"), f.ready())
	f.move(first, "Review")
	f.Equal(taskqueue.CauseSubtasks, f.whyNot(parent).Cause, "a reopened subtask holds it up again")
	f.move(first, "Done")
	f.Empty(f.finish(parent, "").OpenSubtasks)
}

func parentsAnyHandsAParentOut(f *fixture) {
	f = f.with(taskqueue.Policy{Parents: taskqueue.ParentsAny})
	parent := f.add("Parent")
	open := f.subtask(parent, "Open")
	f.move(f.subtask(parent, "Closed"), "Done")
	f.Equal(ids(open.ID), refIDs(f.finish(parent, "").OpenSubtasks))
	f.Equal(ids("Open"), f.drain(taskqueue.ClaimRequest{}), "a parent that is done holds nothing up")
}

func aSubtaskWaitsForABlockedAncestor(f *fixture) {
	elsewhere := f.in(f.harness.AddList("Elsewhere"))
	blocker, epic := elsewhere.add("Blocker"), f.add("Epic")
	story := f.subtask(epic, "Story")
	early := f.subtask(story, "Early")
	f.block(epic, blocker)
	late := f.subtask(story, "Late")

	f.Equal(taskqueue.Waiting{Blocked: 1, OnAncestor: 3}, f.waiting())
	f.under(early, epic, taskqueue.CauseBlocked)
	f.under(late, epic, taskqueue.CauseBlocked)
	elsewhere.move(blocker, "Done")
	f.Equal(ids("Early", "Late"), f.ready())
	elsewhere.move(blocker, "Todo")
	f.Empty(f.ready())
	f.update(epic, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Remove: ids(blocker.ID)}})
	f.harness.Advance(settle)
	f.Equal(ids("Early", "Late"), f.drain(taskqueue.ClaimRequest{}))
}

func aSubtaskWaitsForAShelvedAncestor(f *fixture) {
	parent := f.add("Parent")
	child := f.subtask(parent, "Child")
	f.move(parent, "Cancelled")
	f.under(child, parent, taskqueue.CauseState)
	f.Empty(f.drain(taskqueue.ClaimRequest{IncludeBacklog: true}))

	f.move(parent, "Backlog")
	f.under(child, parent, taskqueue.CauseState)
	f.Equal(ids("Child"), f.drain(taskqueue.ClaimRequest{IncludeBacklog: true}))

	f.subtask(parent, "Second")
	f.Empty(f.ready())
	eager := f.with(taskqueue.Policy{Parents: taskqueue.ParentsAny})
	must(eager.scheduler().ClaimTask(f.ctx, parent.ID, taskqueue.ClaimRequest{IncludeBacklog: true}))(f)
	f.harness.Advance(settle)
	f.Equal(ids("Second"), f.ready(), "a claim takes the parent off the shelf")
}

func aSubtaskWaitsForAnApprovalAbove(f *fixture) {
	approval := f.approval("Go ahead?")
	guarded := f.create(taskqueue.NewTask{Title: "Guarded", BlockedBy: ids(approval.ID)})
	f.under(f.subtask(approval, "Under the Approval"), approval, taskqueue.CauseApproval)
	f.under(f.subtask(guarded, "Under the guarded"), guarded, taskqueue.CauseBlocked)
	f.Empty(f.drain(taskqueue.ClaimRequest{IncludeBacklog: true}))

	var parent, child taskqueue.Task
	f.rejectedApproval(func(approval taskqueue.Task) {
		parent = f.create(taskqueue.NewTask{Title: "Refused", BlockedBy: ids(approval.ID)})
		child = f.subtask(parent, "Under the refused")
	})
	f.under(child, parent, taskqueue.CauseRejected)
	f.decide(approval, taskqueue.VerdictApprove, "")
	f.Equal(ids("Under the Approval", "Under the guarded"), f.drain(taskqueue.ClaimRequest{}))
}

func aSubtaskWaitsForAnAncestorsStart(f *fixture) {
	parent := f.create(taskqueue.NewTask{Title: "Parent", Start: taskqueue.Due{Time: f.now().Add(time.Hour), HasTime: true}})
	f.subtask(f.subtask(parent, "Child"), "Grandchild")
	f.Equal(taskqueue.Waiting{NotStarted: 3}, f.waiting())
	f.harness.Advance(time.Hour + settle)
	f.Equal(ids("Grandchild"), f.drain(taskqueue.ClaimRequest{}))
}

func aParentBlockedByItsSubtaskFreesIt(f *fixture) {
	parent := f.add("Parent")
	first := f.subtask(parent, "First")
	second := f.subtask(parent, "Second")
	deep := f.subtask(second, "Deep")
	f.block(parent, second)
	f.block(parent, deep)
	f.block(deep, first)
	for _, task := range []taskqueue.Task{first, deep, second, parent} {
		f.finish(task, "")
	}
}

func aParentThatBlocksItsSubtaskGoesFirst(f *fixture) {
	parent := f.add("Parent")
	first := f.create(taskqueue.NewTask{Title: "First", Parent: parent.ID, BlockedBy: ids(parent.ID)})
	second := f.create(taskqueue.NewTask{Title: "Second", Parent: parent.ID, BlockedBy: ids(first.ID)})
	for _, task := range []taskqueue.Task{parent, first, second} {
		f.finish(task, "")
	}
}

func aDeadlockThroughAParentIsShown(f *fixture) {
	deadlocks := func() (cycles [][]string) {
		page := taskqueue.TaskPage{Tasks: f.walk(f.scheduler().Waiting, taskqueue.TaskQuery{ListID: f.list})}
		return each.Of(page.Deadlocks(), refIDs)
	}
	// This parent waits for its subtask and the subtask waits on it, but only until the other blocker is done.
	patient := f.add("Patient")
	f.block(patient, f.subtask(patient, "Own"))
	f.block(patient, f.add("Other"))
	f.Empty(deadlocks())

	// A board may refuse the blocker that closes a cycle, so this one is closed by re-opening a task.
	parent := f.add("Parent")
	later := f.create(taskqueue.NewTask{Title: "Later", BlockedBy: ids(parent.ID), StateID: f.state("Done").ID})
	child := f.create(taskqueue.NewTask{Title: "Child", Parent: parent.ID, BlockedBy: ids(later.ID)})
	f.move(later, "Todo")
	f.Equal([][]string{ids(parent.ID, child.ID, later.ID)}, deadlocks())
}

func subtasksComeWithTheirParent(f *fixture) {
	parent := f.create(taskqueue.NewTask{Title: "Parent", Description: "The whole plan"})
	child := f.subtask(parent, "Child")
	f.Equal(parent.ID, child.ParentID)
	f.move(f.subtask(child, "Grandchild"), "Done")
	f.subtask(f.add("Another"), "Cousin")
	f.harness.Advance(settle)

	listed := must(f.board().Tasks(f.ctx, taskqueue.TaskQuery{Parent: parent.Key, IncludeDone: true}))(f).Tasks
	f.Equal(ids("Child"), titles(listed))
	f.Equal(parent.ID, listed[0].ParentID)
	f.Equal(ids("Child"), titles(f.walk(f.scheduler().Ready, taskqueue.TaskQuery{Parent: parent.ID})))
	for _, got := range []taskqueue.Task{f.get(child), f.claim().Task} {
		f.Equal(ids(parent.ID, "Parent", "The whole plan"), ids(got.Detail.Parent.ID, got.Detail.Parent.Title, got.Detail.ParentDescription))
	}
}
