package queuetest

import (
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func leaseCases() cases {
	return cases{
		"ReleaseUndoesTheClaim":           releaseUndoesTheClaim,
		"ReleaseKeepsAnEarlierAssignee":   releaseKeepsAnEarlierAssignee,
		"ReleaseBacksOff":                 releaseBacksOff,
		"ReleaseRefusesAnEndedClaim":      releaseRefusesAnEndedClaim,
		"InterruptionsDoNotCount":         interruptionsDoNotCount,
		"ThirdFailureParks":               thirdFailureParks,
		"AnOverdueTaskStaysWithItsHolder": anOverdueTaskStaysWithItsHolder,
		"RenewExtendsTheLease":            renewExtendsTheLease,
		"TakeoverPassesAnOverdueTaskOn":   takeoverPassesAnOverdueTaskOn,
		"TakeoverParksInTheEnd":           takeoverParksInTheEnd,
	}
}

func releaseUndoesTheClaim(f *fixture) {
	other := f.as(f.harness.AddPerson("Other"))
	task := f.create(taskqueue.NewTask{Title: "Work", StateID: f.state("Backlog").ID})
	req := taskqueue.ClaimRequest{IncludeBacklog: true}
	must(f.tryClaim(req))(f)

	released := must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.Key, Reason: "Tests fail"}))(f)
	for _, got := range []taskqueue.Task{released, f.get(task)} {
		f.Equal(f.state("Backlog"), got.State)
		f.Empty(got.Assignees)
	}
	f.Equal(1, f.mentions(task, "Tests fail"))
	f.harness.Advance(settle)
	f.Equal(2, must(other.tryClaim(req))(f).Attempt)
	must(other.complete(task, "", ""))(f)
}

func releaseKeepsAnEarlierAssignee(f *fixture) {
	task := f.create(taskqueue.NewTask{Title: "Mine", AssigneeIDs: ids(f.member)})
	f.fail(f.claim(), "")
	f.Equal(ids(f.member), peopleIDs(f.get(task).Assignees))
}

func releaseBacksOff(f *fixture) {
	f = f.with(taskqueue.Policy{Backoff: time.Minute})
	task, claim := f.add("Work"), f.claim()
	must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: claim.ID}))(f)
	f.harness.Advance(59 * time.Second)
	f.Equal(taskqueue.Waiting{BackingOff: 1}, f.waiting())
	f.harness.Advance(time.Minute)
	f.Equal(task.ID, f.claim().Task.ID)
}

func releaseRefusesAnEndedClaim(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	must(f.complete(task, claim.ID, ""))(f)
	_, err := f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: claim.ID})
	f.ErrorIs(err, taskqueue.ErrClaimLost)
	f.ErrorIs(f.board().Renew(f.ctx, task.ID, claim.ID), taskqueue.ErrClaimLost)
	f.Equal(f.state("Done"), f.get(task).State)
}

func interruptionsDoNotCount(f *fixture) {
	task := f.add("Work")
	for range taskqueue.DefaultMaxAttempts + 1 {
		claim := f.claim()
		f.Equal(1, claim.Attempt)
		must(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: claim.ID, Interrupted: true}))(f)
	}
}

func thirdFailureParks(f *fixture) {
	task := f.add("Poison")
	for attempt := 1; attempt <= 3; attempt++ {
		f.Zero(f.mentions(task, "parked"))
		claim := f.claim()
		f.Equal(attempt, claim.Attempt)
		f.fail(claim, "It broke")
	}
	for range 2 {
		f.Equal(taskqueue.Waiting{Parked: 1}, f.waiting())
	}
	f.Equal(1, f.mentions(task, "parked"))
	f.Equal(3, f.mentions(task, "It broke"))
}

func anOverdueTaskStaysWithItsHolder(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	f.harness.Advance(taskqueue.DefaultLease + time.Minute)
	f.Equal(taskqueue.Waiting{Held: 1}, f.waiting())
	f.True(f.status().Held[0].Overdue)
	must(f.complete(task, claim.ID, ""))(f)
}

func renewExtendsTheLease(f *fixture) {
	f = f.with(taskqueue.Policy{Takeover: true})
	task := f.add("Work")
	claim := must(f.tryClaim(taskqueue.ClaimRequest{Lease: time.Hour}))(f)
	f.harness.Advance(50 * time.Minute)
	f.NoError(f.board().Renew(f.ctx, task.ID, claim.ID))
	f.WithinDuration(claim.Expires.Add(50*time.Minute), f.status().Held[0].Expires, time.Minute)
	f.harness.Advance(50 * time.Minute)
	f.Equal(taskqueue.Waiting{Held: 1}, f.waiting())
	f.harness.Advance(20 * time.Minute)
	f.Equal(2, f.claim().Attempt)
}

func takeoverPassesAnOverdueTaskOn(f *fixture) {
	f = f.with(taskqueue.Policy{Takeover: true, Lease: time.Hour})
	first, second := f.add("First"), f.add("Second")
	old, untouched := f.claim(), f.claim()
	f.harness.Advance(2 * time.Hour)

	current := f.claim()
	f.Equal(first.ID, current.Task.ID)
	f.Equal(2, current.Attempt)
	f.Equal(f.state("In progress"), current.Task.State)
	f.ErrorIs(f.board().Renew(f.ctx, first.ID, old.ID), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.complete(first, old.ID, "")), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.complete(first, "", "")), taskqueue.ErrClaimLost, "two holders could be meant")
	must(f.complete(first, current.ID, ""))(f)
	must(f.complete(second, untouched.ID, "Late, but nobody had taken it"))(f)
}

func takeoverParksInTheEnd(f *fixture) {
	f = f.with(taskqueue.Policy{Takeover: true, Lease: time.Hour, MaxAttempts: 2})
	task := f.add("Kills its agent")
	for range 2 {
		f.claim()
		f.harness.Advance(2 * time.Hour)
	}
	f.Equal(taskqueue.Waiting{Parked: 1}, f.waiting())
	f.Equal(1, f.mentions(task, "parked"))
}
