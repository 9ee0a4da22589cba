package queuetest

import (
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func inboxCases() cases {
	return cases{
		"ListsEveryKindAcrossLists":        listsEveryKindAcrossLists,
		"ApprovingFinishesAReview":         approvingFinishesAReview,
		"ALateCompletionKeepsTheApproval":  aLateCompletionKeepsTheApproval,
		"AHeldTaskIsNotInReview":           aHeldTaskIsNotInReview,
		"SendingBackCarriesAttemptsOn":     sendingBackCarriesAttemptsOn,
		"AnswersAnApproval":                answersAnApproval,
		"RequeuesParkedAndOverdueTasks":    requeuesParkedAndOverdueTasks,
		"RefusesADecisionThatDoesNotFit":   refusesADecisionThatDoesNotFit,
		"RefusesAnAnswerToAnOldQuestion":   refusesAnAnswerToAnOldQuestion,
		"RefusesAVerdictOnAnEarlierReview": refusesAVerdictOnAnEarlierReview,
	}
}

func (f *fixture) needs(query taskqueue.NeedQuery) taskqueue.NeedPage {
	f.t.Helper()
	return must(part[taskqueue.Inbox](f).Needs(f.ctx, query))(f)
}

// need returns the one thing that the list needs a person for.
func (f *fixture) need() taskqueue.Need {
	f.t.Helper()
	needs := f.needs(taskqueue.NeedQuery{ListID: f.list}).Needs
	f.Len(needs, 1)
	return needs[0]
}

func (f *fixture) tryDecide(decision taskqueue.Decision) (taskqueue.Task, error) {
	return part[taskqueue.Inbox](f).Decide(f.ctx, decision)
}

func (f *fixture) decide(task taskqueue.Task, verdict taskqueue.Verdict, text string) taskqueue.Task {
	f.t.Helper()
	decided := must(f.tryDecide(taskqueue.Decision{Task: task.Key, Verdict: verdict, Text: text}))(f)
	f.harness.Advance(settle)
	return decided
}

func aLateCompletionKeepsTheApproval(f *fixture) {
	f.harness.SetCompleteTo(f.list, "Review")
	task := f.add("Work")
	f.finish(task, "All done")
	f.decide(task, taskqueue.VerdictApprove, "")
	f.Equal(f.state("Done"), must(f.complete(task, "", "All done"))(f).State)
	f.harness.Advance(settle)
	f.Empty(f.needs(taskqueue.NeedQuery{ListID: f.list}).Needs)
}

func aHeldTaskIsNotInReview(f *fixture) {
	f.harness.SetCompleteTo(f.list, "Review")
	task := f.add("Work")
	must(f.tryClaim(taskqueue.ClaimRequest{Agent: "alpha"}))(f)
	f.move(task, "Review")
	f.Contains(f.refused(errOf(f.tryDecide(taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictApprove}))), "no agent holds it")
	f.Contains(f.whyNot(task).Name, ", as alpha")
}

func listsEveryKindAcrossLists(f *fixture) {
	second := f.harness.AddList("Second")
	f.harness.SetCompleteTo(second, "Review")
	f = f.with(taskqueue.Policy{MaxAttempts: 1})
	elsewhere := f.in(second)
	f.add("Overdue")
	f.claim()
	f.add("Parked")
	f.fail(f.claim(), "It broke")
	f.add("Asked")
	question := f.ask("Which colour?", "Crimson", "Teal")
	f.create(taskqueue.NewTask{Title: "Not yet", TypeID: f.taskType("Approval").ID, BlockedBy: ids(f.approval("Approval").ID)})
	f.create(taskqueue.NewTask{Title: "Not this list's review state", StateID: f.state("Review").ID})
	elsewhere.finish(elsewhere.add("Reviewed"), "All done")
	elsewhere.finish(elsewhere.add("Reviewed later"), "")
	f.harness.Advance(taskqueue.DefaultLease)

	describe := func(n taskqueue.Need) string { return string(n.Kind) + ": " + n.Task.Title }
	page := f.needs(taskqueue.NeedQuery{})
	f.False(page.More)
	f.Equal(ids("question: Asked", "review: Reviewed", "review: Reviewed later", "approval: Approval", "parked: Parked", "overdue: Overdue"),
		each.Of(page.Needs, describe))
	asked, review, parked := page.Needs[0], page.Needs[1], page.Needs[4]
	f.Equal(ids(question.ID, "Which colour?", f.list, f.member), ids(asked.ID, asked.Text, asked.ListID, asked.Who.ID))
	f.Equal(ids("Crimson", "Teal"), asked.Options)
	f.Equal(ids("All done", second), ids(review.Text, review.ListID))
	f.Equal("Parked after an unfinished attempt, until a person requeues it.\n\nIt broke", parked.Text)
	f.Contains(page.Needs[5].Text, "has run out")

	limited := f.needs(taskqueue.NeedQuery{ListID: second, Limit: 1})
	f.Equal(ids("review: Reviewed"), each.Of(limited.Needs, describe))
	f.True(limited.More)
	confined := f.with(taskqueue.Policy{ListIDs: ids(second)})
	f.Len(confined.needs(taskqueue.NeedQuery{}).Needs, 2)
	f.ErrorIs(errOf(confined.tryDecide(taskqueue.Decision{Task: asked.Task.ID, Verdict: taskqueue.VerdictAnswer, Text: "Teal"})), taskqueue.ErrNotFound)
}

func approvingFinishesAReview(f *fixture) {
	f.harness.SetCompleteTo(f.list, "Review")
	task := f.add("Work")
	f.create(taskqueue.NewTask{Title: "Next", BlockedBy: ids(task.ID)})
	f.finish(task, "All done")
	f.Equal(1, f.status().Reviews)
	f.Equal(taskqueue.Waiting{Blocked: 1}, f.waiting())

	f.Equal(f.state("Done"), f.decide(task, taskqueue.VerdictApprove, "Good work").State)
	f.Equal(1, f.mentions(task, "Good work"))
	f.Zero(f.status().Reviews)
	f.Empty(f.needs(taskqueue.NeedQuery{}).Needs)
	f.Equal("All done", f.claim().Task.Detail.Blockers[0].Summary)
}

func sendingBackCarriesAttemptsOn(f *fixture) {
	other := f.as(f.harness.AddPerson("Other"))
	f.harness.SetCompleteTo(f.list, "Review")
	task := f.add("Work")
	f.fail(f.claim(), "It broke")
	f.finish(task, "All done")

	f.Equal(f.state("Todo"), f.decide(task, taskqueue.VerdictSendBack, "Add a test").State)
	claim := other.claim()
	f.Equal(3, claim.Attempt)
	f.Equal("Add a test", claim.Task.Detail.SentBack)
	f.Equal(1, f.mentions(task, "Add a test"))
	must(other.complete(task, claim.ID, "With a test"))(f)
	f.harness.Advance(settle)
	f.Empty(f.get(task).Detail.SentBack)
	f.Equal("With a test", f.need().Text)
}

func answersAnApproval(f *fixture) {
	manager := f.as(f.harness.AddPerson("Manager"))
	approval := f.create(taskqueue.NewTask{Title: "Ship it?", TypeID: f.taskType("Approval").ID, AssigneeIDs: ids(manager.member)})
	f.create(taskqueue.NewTask{Title: "Ship", BlockedBy: ids(approval.ID)})
	f.Contains(f.refused(errOf(f.tryDecide(taskqueue.Decision{Task: approval.ID, Verdict: taskqueue.VerdictApprove}))), "manager")

	f.Equal(f.state("Todo"), manager.decide(approval, taskqueue.VerdictSendBack, "Say what it costs").State)
	f.Equal(1, f.mentions(approval, "Say what it costs"))
	f.Equal(taskqueue.Waiting{Blocked: 1}, f.waiting())
	f.Equal(f.state("Done"), manager.decide(approval, taskqueue.VerdictApprove, "").State)
	f.Equal("Ship", f.claim().Task.Title)
}

func requeuesParkedAndOverdueTasks(f *fixture) {
	f = f.with(taskqueue.Policy{MaxAttempts: 1})
	task := f.add("Work")
	f.fail(f.claim(), "It broke")
	parked := taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictRequeue, Text: "It is mended", NeedID: f.need().ID}
	must(f.tryDecide(parked))(f)
	claim := f.claim()
	f.ErrorIs(errOf(f.tryDecide(parked)), taskqueue.ErrChanged)
	f.NoError(f.board().Renew(f.ctx, task.ID, claim.ID), "a second click frees no claim")
	f.Equal(1, f.mentions(task, "It is mended"))

	f.harness.Advance(taskqueue.DefaultLease + settle)
	must(f.tryDecide(taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictRequeue, NeedID: f.need().ID}))(f)
	f.Equal(1, f.claim().Attempt)
}

func refusesADecisionThatDoesNotFit(f *fixture) {
	bot := f.as(f.harness.AddAITeammate("Bot"))
	f.harness.SetCompleteTo(f.list, "Review")
	reviewed := f.add("Reviewed")
	f.finish(reviewed, "")
	plain := f.add("Plain")
	for _, decision := range []taskqueue.Decision{
		{Task: plain.ID, Verdict: taskqueue.VerdictAnswer, Text: "Yes"},
		{Task: plain.ID, Verdict: taskqueue.VerdictApprove},
		{Task: plain.ID, Verdict: taskqueue.VerdictSendBack, Text: "No"},
		{Task: plain.ID, Verdict: taskqueue.VerdictRequeue},
		{Task: reviewed.ID, Verdict: taskqueue.VerdictSendBack},
		{Task: reviewed.ID, Verdict: taskqueue.VerdictReject},
		{Task: reviewed.ID, Verdict: "shrug"},
	} {
		f.ErrorIs(errOf(f.tryDecide(decision)), taskqueue.ErrInvalid, decision)
	}
	f.refused(errOf(bot.tryDecide(taskqueue.Decision{Task: reviewed.ID, Verdict: taskqueue.VerdictApprove})))
	f.Equal(f.state("Review"), f.get(reviewed).State)
	f.Empty(f.get(plain).Detail.Comments)
}

func refusesAnAnswerToAnOldQuestion(f *fixture) {
	task := f.add("Work")
	answer := taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictAnswer, Text: "Certainly", NeedID: f.ask("May I read it?").ID}
	must(f.tryDecide(answer))(f)
	f.ErrorIs(errOf(f.tryDecide(answer)), taskqueue.ErrChanged)
	f.ask("May I delete it?")
	f.ErrorIs(errOf(f.tryDecide(answer)), taskqueue.ErrChanged)
	f.Equal(1, f.mentions(task, "Certainly"))
	f.Equal("May I delete it?", f.need().Text)
}

func refusesAVerdictOnAnEarlierReview(f *fixture) {
	f.harness.SetCompleteTo(f.list, "Review")
	task := f.add("Work")
	f.finish(task, "First try")
	approval := taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictApprove, NeedID: f.need().ID}
	f.decide(task, taskqueue.VerdictSendBack, "Not like that")
	f.finish(task, "Second try")
	f.ErrorIs(errOf(f.tryDecide(approval)), taskqueue.ErrChanged)
	approval.NeedID = f.need().ID
	f.Equal(f.state("Done"), must(f.tryDecide(approval))(f).State)
}
