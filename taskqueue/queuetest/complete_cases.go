package queuetest

import "github.com/clickcrew/clickcrew/taskqueue"

func completeCases() cases {
	return cases{
		"CompleteMovesToDoneWithTheSummary": completeMovesToDoneWithTheSummary,
		"CompleteGoesWhereItIsTold":         completeGoesWhereItIsTold,
		"CompleteNeedsNoClaim":              completeNeedsNoClaim,
		"CompleteMayBeRepeated":             completeMayBeRepeated,
		"CompleteRefusesAnotherClaim":       completeRefusesAnotherClaim,
		"CompleteRefusesABadState":          completeRefusesABadState,
		"CompleteRefusesAnApproval":         completeRefusesAnApproval,
		"APersonsCloseWins":                 aPersonsCloseWins,
		"APersonsMoveToTodoRequeues":        aPersonsMoveToTodoRequeues,
		"APersonsUnassigningWins":           aPersonsUnassigningWins,
		"OtherEditsLeaveTheClaim":           otherEditsLeaveTheClaim,
		"AReopenedTaskStartsAfresh":         aReopenedTaskStartsAfresh,
	}
}

func completeMovesToDoneWithTheSummary(f *fixture) {
	for _, withID := range []bool{true, false} {
		task, claim := f.add("Work"), f.claim()
		if !withID {
			claim.ID = ""
		}
		f.Equal(f.state("Done"), must(f.complete(task, claim.ID, "Did the work"))(f).State)
		f.Equal(f.state("Done"), f.get(task).State)
		f.Equal(ids(f.member), peopleIDs(f.get(task).Assignees))
		f.Equal(1, f.mentions(task, "Did the work"))
		f.Zero(f.waiting())
	}
}

func completeGoesWhereItIsTold(f *fixture) {
	f.harness.SetCompleteTo(f.list, "Review")
	first, second := f.add("First"), f.add("Second")
	f.Equal(f.state("Review"), must(f.complete(first, f.claim().ID, ""))(f).State)
	cancel := taskqueue.CompleteRequest{Task: second.Key, ClaimID: f.claim().ID, StateID: f.state("Cancelled").ID}
	f.Equal(f.state("Cancelled"), must(f.board().Complete(f.ctx, cancel))(f).State)
	f.Zero(f.waiting())
}

func completeNeedsNoClaim(f *fixture) {
	task := f.add("Never claimed")
	f.Equal(f.state("Done"), must(f.complete(task, "", "Already fixed"))(f).State)
	f.Equal(1, f.mentions(task, "Already fixed"))
	f.Zero(f.waiting())
}

func completeMayBeRepeated(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	for _, claimID := range []string{claim.ID, claim.ID, ""} {
		f.Equal(f.state("Done"), must(f.complete(task, claimID, "Did the work"))(f).State)
	}
	f.Equal(1, f.mentions(task, "Did the work"))

	f.move(task, "Todo")
	must(f.complete(task, claim.ID, "Did the work"))(f)
	f.Equal(f.state("Todo"), f.get(task).State, "a repeat does not finish the task again")
}

func completeRefusesAnotherClaim(f *fixture) {
	task, claim := f.add("First"), f.claim()
	f.add("Second")
	for _, claimID := range []string{f.claim().ID, "no-such-claim"} {
		f.ErrorIs(errOf(f.complete(task, claimID, "Summary under "+claimID)), taskqueue.ErrClaimLost)
		f.Equal(1, f.mentions(task, "Summary under "+claimID), "a refused completion saves its summary")
	}
	f.Equal(f.state("In progress"), f.get(task).State)
	must(f.complete(task, claim.ID, ""))(f)
}

func completeRefusesABadState(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	_, err := f.board().Complete(f.ctx, taskqueue.CompleteRequest{Task: task.ID, ClaimID: claim.ID, StateID: "no-such-state"})
	f.Contains(f.refused(err), "done", "the error lists the valid states")
	f.NoError(f.board().Renew(f.ctx, task.ID, claim.ID))
}

func completeRefusesAnApproval(f *fixture) {
	task := f.create(taskqueue.NewTask{Title: "Ship it?", TypeID: f.taskType("Approval").ID, AssigneeIDs: ids(f.member)})
	f.ErrorIs(errOf(f.complete(task, "", "Looks fine")), taskqueue.ErrInvalid)
	f.Equal(f.state("Todo"), f.get(task).State)
	f.Equal(1, f.mentions(task, "Looks fine"))
}

func aPersonsCloseWins(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	f.move(task, "Cancelled")
	f.ErrorIs(errOf(f.complete(task, claim.ID, "Did the work")), taskqueue.ErrClaimLost)
	f.Equal(f.state("Cancelled"), f.get(task).State)
	f.Equal(1, f.mentions(task, "Did the work"))
	f.Zero(f.waiting())
}

func aPersonsMoveToTodoRequeues(f *fixture) {
	task, old := f.add("Work"), f.claim()
	f.move(task, "Todo")
	current := f.claim()
	f.NotEqual(old.ID, current.ID)

	f.ErrorIs(f.board().Renew(f.ctx, task.ID, old.ID), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.complete(task, old.ID, "Too late")), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.complete(task, "", "Which holder?")), taskqueue.ErrClaimLost)
	f.Equal(1, f.mentions(task, "Too late"))
	f.Equal(1, f.mentions(task, "Which holder?"))
	f.Equal(f.state("Done"), must(f.complete(task, current.ID, ""))(f).State)
}

func aPersonsUnassigningWins(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	f.update(task, taskqueue.TaskUpdate{AssigneeIDs: taskqueue.Delta{Remove: ids(f.member)}})
	f.ErrorIs(errOf(f.complete(task, claim.ID, "")), taskqueue.ErrClaimLost)
	f.Equal(f.state("In progress"), f.get(task).State)
}

func otherEditsLeaveTheClaim(f *fixture) {
	other := f.harness.AddPerson("Other")
	task, claim := f.add("Work"), f.claim()
	f.as(other).update(task, taskqueue.TaskUpdate{Title: new("Renamed"), AssigneeIDs: taskqueue.Delta{Add: ids(other)}})
	done := must(f.complete(task, claim.ID, ""))(f)
	f.Equal("Renamed", done.Title)
	f.ElementsMatch(ids(f.member, other), peopleIDs(done.Assignees))
}

func aReopenedTaskStartsAfresh(f *fixture) {
	task := f.add("Work")
	f.fail(f.claim(), "")
	must(f.complete(task, f.claim().ID, ""))(f)
	f.move(task, "Todo")
	f.Equal(1, f.claim().Attempt)
	must(f.complete(task, "", ""))(f)
}
