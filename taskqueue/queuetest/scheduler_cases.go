package queuetest

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func schedulerCases() cases {
	return cases{
		"ReplayNeedsTheSameCallerAndAgent": replayNeedsTheSameCallerAndAgent,
		"WaitsForItsStart":                 waitsForItsStart,
		"ClearingAStartFreesTheTask":       clearingAStartFreesTheTask,
		"NamesARejectedApproval":           namesARejectedApproval,
		"OwnWritesCountAtOnce":             ownWritesCountAtOnce,
		"NoTaskGoesRoundForEver":           noTaskGoesRoundForEver,
		"ReleaseCanPark":                   releaseCanPark,
		"APollerStillHearsOfABackOff":      aPollerStillHearsOfABackOff,
		"GivesBlockersSummaries":           givesBlockersSummaries,
		"ClaimsANamedTask":                 claimsANamedTask,
		"SaysWhyNotOfANamedTask":           saysWhyNotOfANamedTask,
		"ListsReadyTasksInClaimOrder":      listsReadyTasksInClaimOrder,
		"ListsWaitingTasksWithWhy":         listsWaitingTasksWithWhy,
		"WhyHidesWhatMayNotBeSeen":         whyHidesWhatMayNotBeSeen,
	}
}

func (f *fixture) scheduler() taskqueue.Scheduler { return part[taskqueue.Scheduler](f) }

// whyNot asserts that a task cannot be claimed by name, and returns why.
func (f *fixture) whyNot(task taskqueue.Task) taskqueue.Why {
	f.t.Helper()
	var empty *taskqueue.EmptyError
	f.ErrorAs(errOf(f.scheduler().ClaimTask(f.ctx, task.ID, taskqueue.ClaimRequest{})), &empty, task.Title)
	return empty.Why
}

func (f *fixture) ready() []string {
	f.t.Helper()
	return titles(must(f.scheduler().Ready(f.ctx, taskqueue.TaskQuery{ListID: f.list}))(f).Tasks)
}

// rejectedApproval adds an Approval, and has it rejected once guard has set up what waits for it.
func (f *fixture) rejectedApproval(guard func(approval taskqueue.Task)) taskqueue.Task {
	approval := f.approval("Ship it?")
	guard(approval)
	f.decide(approval, taskqueue.VerdictReject, "")
	return approval
}

func (f *fixture) approval(title string) taskqueue.Task {
	return f.create(taskqueue.NewTask{Title: title, TypeID: f.taskType("Approval").ID})
}

func replayNeedsTheSameCallerAndAgent(f *fixture) {
	requests := []taskqueue.ClaimRequest{
		{RequestID: "1"},
		{RequestID: "1", Agent: "alpha"},
		{RequestID: "1", Agent: "beta"},
		{RequestID: "1", Caller: "alpha"},
		{RequestID: "1", Agent: "alpha", Caller: "token"},
	}
	for i := range requests {
		f.add(fmt.Sprint(i))
	}
	var claims []taskqueue.Claim
	for i, req := range requests {
		claims = append(claims, must(f.tryClaim(req))(f))
		f.Equal(fmt.Sprint(i), claims[i].Task.Title)
		f.False(claims[i].Replayed)
	}
	for i, req := range requests {
		again := must(f.tryClaim(req))(f)
		f.Equal(claims[i].ID, again.ID)
		f.True(again.Replayed)
	}
}

func waitsForItsStart(f *fixture) {
	start := taskqueue.Due{Time: f.now().Add(time.Hour).Truncate(time.Minute), HasTime: true}
	task := f.create(taskqueue.NewTask{Title: "Later", Priority: taskqueue.Urgent, Start: start})
	f.True(start.Time.Equal(f.get(task).Start.Time))
	f.Equal(taskqueue.Waiting{NotStarted: 1}, f.waiting())
	why := f.whyNot(task)
	f.Equal(taskqueue.CauseNotStarted, why.Cause)
	f.True(start.Time.Equal(why.Until))

	f.add("Plain")
	f.harness.Advance(time.Hour + settle)
	f.Equal(ids("Later", "Plain"), f.ready())
	f.Equal(ids("Later", "Plain"), f.drain(taskqueue.ClaimRequest{}))
}

func clearingAStartFreesTheTask(f *fixture) {
	task, start := f.add("Work"), taskqueue.Due{Time: f.now().AddDate(0, 0, 7)}
	shown := f.update(task, taskqueue.TaskUpdate{Start: &start}).Start
	f.False(shown.HasTime)
	f.Equal(start.Time.Format(time.DateOnly), shown.Time.Format(time.DateOnly))
	f.Equal(taskqueue.Waiting{NotStarted: 1}, f.waiting())
	f.Zero(f.update(task, taskqueue.TaskUpdate{Start: &taskqueue.Due{}}).Start)
	f.Equal(task.ID, f.claim().Task.ID)
}

func namesARejectedApproval(f *fixture) {
	var task taskqueue.Task
	approval := f.rejectedApproval(func(approval taskqueue.Task) {
		task = f.create(taskqueue.NewTask{Title: "Ship", BlockedBy: ids(approval.ID)})
		f.Equal(taskqueue.Waiting{Blocked: 1}, f.waiting())
	})
	f.Equal(taskqueue.Waiting{Rejected: 1}, f.waiting())
	why := f.whyNot(task)
	f.Equal(taskqueue.CauseRejected, why.Cause)
	f.Equal(approval.ID, why.Task.ID)
}

func ownWritesCountAtOnce(f *fixture) {
	f.add("First")
	f.add("Second")
	third := f.add("Third")
	f.Equal("First", f.claim().Task.Title)
	// Each command is a process, with a board of its own.
	f.as(f.member).update(third, taskqueue.TaskUpdate{Priority: new(taskqueue.High)})
	f.Equal("Third", f.as(f.member).claim().Task.Title)
	f.as(f.member).create(taskqueue.NewTask{Title: "New", Priority: taskqueue.Urgent})
	f.Equal("New", f.as(f.member).claim().Task.Title)
}

func noTaskGoesRoundForEver(f *fixture) {
	for _, completed := range []bool{true, false} {
		task, rounds := f.add("Again"), 0
		for ; rounds <= taskqueue.MaxRounds; rounds++ {
			claim, err := f.tryClaim(taskqueue.ClaimRequest{})
			if errors.Is(err, taskqueue.ErrEmpty) {
				break
			}
			f.NoError(err)
			if completed {
				must(f.complete(task, claim.ID, ""))(f)
			}
			f.move(task, "Todo")
		}
		f.Greater(rounds, 2, "a person may well reopen a task twice")
		f.LessOrEqual(rounds, taskqueue.MaxRounds)
		f.Equal(taskqueue.CauseParked, f.whyNot(task).Cause)
		f.NotEmpty(f.status().Parked[0].Note)

		must(f.board().Requeue(f.ctx, task.ID))(f)
		f.finish(task, "")
		f.move(task, "Todo")
		f.finish(task, "")
	}
}

func releaseCanPark(f *fixture) {
	task := f.add("Work")
	must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: f.claim().ID, Reason: "Stopped by hand", Park: true}))(f)
	f.harness.Advance(settle)
	f.Equal(taskqueue.Waiting{Parked: 1}, f.waiting())
	f.Equal(1, f.mentions(task, "Stopped by hand"))
}

func aPollerStillHearsOfABackOff(f *fixture) {
	f = f.with(taskqueue.Policy{Backoff: time.Minute})
	task := f.add("Work")
	must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: f.claim().ID}))(f)
	var empty *taskqueue.EmptyError
	f.ErrorAs(errOf(f.tryClaim(taskqueue.ClaimRequest{SkipCounts: true})), &empty)
	f.Equal(1, empty.Waiting.BackingOff)
	f.Equal(taskqueue.CauseBackingOff, f.whyNot(task).Cause)
}

func givesBlockersSummaries(f *fixture) {
	design := f.add("Design")
	build := f.create(taskqueue.NewTask{Title: "Build", BlockedBy: ids(design.ID)})
	must(f.board().AddComment(f.ctx, design.ID, "Still thinking"))(f)
	f.Empty(f.get(build).Detail.Blockers[0].Summary)
	f.finish(design, "Use two tables")
	must(f.board().AddComment(f.ctx, design.ID, "Thanks"))(f)
	f.Equal("Use two tables", f.get(build).Detail.Blockers[0].Summary)
	f.Equal("Use two tables", f.claim().Task.Detail.Blockers[0].Summary)
}

func claimsANamedTask(f *fixture) {
	urgent := f.create(taskqueue.NewTask{Title: "Urgent", Priority: taskqueue.Urgent})
	task := f.create(taskqueue.NewTask{Title: "Chosen", Description: "All about it"})
	shelved := f.create(taskqueue.NewTask{Title: "Shelved", StateID: f.state("Backlog").ID})
	req := taskqueue.ClaimRequest{RequestID: "request-1"}

	claim := must(f.scheduler().ClaimTask(f.ctx, task.Key, req))(f)
	f.Equal(f.state("In progress"), claim.Task.State)
	f.Equal("All about it", claim.Task.Detail.Description)
	f.Equal(claim.ID, must(f.scheduler().ClaimTask(f.ctx, task.ID, req))(f).ID)
	f.ErrorIs(errOf(f.scheduler().ClaimTask(f.ctx, urgent.ID, req)), taskqueue.ErrInvalid, "that request was for another task")
	f.Equal(taskqueue.CauseHeld, f.whyNot(task).Cause)
	must(f.complete(task, claim.ID, ""))(f)

	must(f.scheduler().ClaimTask(f.ctx, shelved.ID, taskqueue.ClaimRequest{ListID: f.list, IncludeBacklog: true}))(f)
	f.refused(errOf(f.scheduler().ClaimTask(f.ctx, urgent.ID, taskqueue.ClaimRequest{ListID: f.harness.AddList("Other")})))
	f.Equal(ids("Urgent"), f.drain(taskqueue.ClaimRequest{}))
}

func saysWhyNotOfANamedTask(f *fixture) {
	other := f.harness.AddPerson("Other")
	first, second := f.add("First"), f.add("Second")
	blocked := f.whyNot(f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(first.ID, second.ID)}))
	f.Equal(taskqueue.CauseBlocked, blocked.Cause)
	f.Contains(ids(first.ID, second.ID), blocked.Task.ID)

	theirs := f.whyNot(f.create(taskqueue.NewTask{Title: "Theirs", AssigneeIDs: ids(other)}))
	f.Equal("assigned to Other", theirs.String())
	done := f.whyNot(f.create(taskqueue.NewTask{Title: "Done", StateID: f.state("Done").ID}))
	f.Equal(taskqueue.Why{Cause: taskqueue.CauseState, Name: f.state("Done").Name}, done)
	f.Equal(taskqueue.CauseApproval, f.whyNot(f.approval("Ship it?")).Cause)
	f.Equal(taskqueue.CauseUntrusted, f.with(taskqueue.Policy{TrustedCreatorIDs: ids(other)}).whyNot(first).Cause)

	var empty *taskqueue.EmptyError
	f.ErrorAs(errOf(f.scheduler().ClaimTask(f.ctx, first.ID, taskqueue.ClaimRequest{Label: "api"})), &empty)
	f.Equal(taskqueue.CauseLabel, empty.Why.Cause)
	f.Equal(ids("First", "Second"), f.drain(taskqueue.ClaimRequest{}), "a refusal claims nothing")
}

func listsReadyTasksInClaimOrder(f *fixture) {
	other := f.harness.AddPerson("Other")
	plain := f.add("Plain")
	f.create(taskqueue.NewTask{Title: "Mine", Priority: taskqueue.Low, AssigneeIDs: ids(f.member), Labels: ids("api")})
	f.create(taskqueue.NewTask{Title: "Theirs", AssigneeIDs: ids(other)})
	f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(plain.ID)})
	f.create(taskqueue.NewTask{Title: "Urgent", Priority: taskqueue.Urgent})
	f.create(taskqueue.NewTask{Title: "Youngest", Labels: ids("api")})
	f.harness.Advance(settle)

	want := ids("Urgent", "Mine", "Plain", "Youngest")
	f.Equal(want, titles(f.walk(f.scheduler().Ready, taskqueue.TaskQuery{Limit: 3})))
	f.Equal(ids("Mine", "Youngest"), titles(f.walk(f.scheduler().Ready, taskqueue.TaskQuery{Label: "api"})))
	f.ErrorIs(errOf(f.scheduler().Ready(f.ctx, taskqueue.TaskQuery{ListID: f.list, Cursor: "nonsense"})), taskqueue.ErrInvalid)
	f.Equal(want, f.drain(taskqueue.ClaimRequest{}))
}

// walk returns the tasks of every page of a listing.
func (f *fixture) walk(list func(context.Context, taskqueue.TaskQuery) (taskqueue.TaskPage, error), query taskqueue.TaskQuery) (tasks []taskqueue.Task) {
	f.t.Helper()
	for query.ListID = f.list; ; {
		page := must(list(f.ctx, query))(f)
		f.LessOrEqual(len(page.Tasks), cmp.Or(query.Limit, 50))
		tasks, query.Cursor = append(tasks, page.Tasks...), page.NextCursor
		if query.Cursor == "" {
			return tasks
		}
	}
}

func listsWaitingTasksWithWhy(f *fixture) {
	other := f.harness.AddPerson("Other")
	f = f.with(taskqueue.Policy{MaxAttempts: 1})
	f.add("Parked")
	f.fail(f.claim(), "It broke")
	held := f.add("Held")
	f.claim()
	f.add("Ready")
	f.approval("Approval")
	f.create(taskqueue.NewTask{Title: "Shelved", StateID: f.state("Backlog").ID})
	f.create(taskqueue.NewTask{Title: "Theirs", AssigneeIDs: ids(other)})
	f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(held.ID)})
	f.harness.Advance(settle)

	causes := map[string]taskqueue.Cause{}
	for _, task := range f.walk(f.scheduler().Waiting, taskqueue.TaskQuery{Limit: 3}) {
		f.NotContains(causes, task.Title)
		causes[task.Title] = task.Why.Cause
		if task.Title == "Blocked" {
			f.Equal(held.ID, task.Why.Task.ID)
		}
	}
	f.Equal(map[string]taskqueue.Cause{
		"Parked": taskqueue.CauseParked, "Approval": taskqueue.CauseApproval, "Theirs": taskqueue.CauseAssigned, "Blocked": taskqueue.CauseBlocked,
	}, causes)
}

func whyHidesWhatMayNotBeSeen(f *fixture) {
	elsewhere := f.in(f.harness.AddList("Elsewhere"))
	secret := elsewhere.add("Secret")
	task := f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(secret.ID)})
	confined := f.with(taskqueue.Policy{ListIDs: ids(f.list)})

	f.Equal(taskqueue.Why{Cause: taskqueue.CauseBlocked}, confined.whyNot(task))
	f.ErrorIs(errOf(confined.scheduler().ClaimTask(f.ctx, secret.ID, taskqueue.ClaimRequest{})), taskqueue.ErrNotFound)
	f.ErrorIs(errOf(confined.scheduler().Ready(f.ctx, taskqueue.TaskQuery{ListID: elsewhere.list})), taskqueue.ErrNotFound)
	f.ErrorIs(errOf(confined.scheduler().Waiting(f.ctx, taskqueue.TaskQuery{ListID: elsewhere.list})), taskqueue.ErrNotFound)
	elsewhere.finish(secret, "A secret summary")
	f.NotContains(fmt.Sprint(confined.claim().Task.Detail.Blockers), "ecret")
}
