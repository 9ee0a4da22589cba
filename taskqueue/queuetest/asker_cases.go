package queuetest

import (
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func askerCases() cases {
	return cases{
		"AQuestionEndsTheClaimAndWaits":  aQuestionEndsTheClaimAndWaits,
		"TheNextClaimHasEveryAnswer":     theNextClaimHasEveryAnswer,
		"OnlyAnAnswerFreesTheTask":       onlyAnAnswerFreesTheTask,
		"ARepeatedQuestionIsAskedOnce":   aRepeatedQuestionIsAskedOnce,
		"ALostClaimsQuestionIsAComment":  aLostClaimsQuestionIsAComment,
		"RefusesWhatNothingWouldWaitFor": refusesWhatNothingWouldWaitFor,
		"OnlyTrustedPeopleAnswer":        onlyTrustedPeopleAnswer,
	}
}

func (f *fixture) tryAsk(task taskqueue.Task, claimID, question string, options ...string) (taskqueue.Question, error) {
	return part[taskqueue.Asker](f).Ask(f.ctx, taskqueue.AskRequest{Task: task.ID, ClaimID: claimID, Question: question, Options: options})
}

// ask claims the next task, and asks about it.
func (f *fixture) ask(question string, options ...string) taskqueue.Question {
	f.t.Helper()
	claim := f.claim()
	asked := must(f.tryAsk(claim.Task, claim.ID, question, options...))(f)
	f.harness.Advance(settle)
	return asked
}

func aQuestionEndsTheClaimAndWaits(f *fixture) {
	task := f.as(f.harness.AddPerson("Author")).add("Work")
	claim := f.claim()
	question := must(f.tryAsk(task, claim.ID, "Which colour?", "Crimson", "Teal"))(f)
	f.NotEmpty(question.ID)
	f.harness.Advance(settle)

	got := f.get(task)
	f.Equal(f.state("Todo"), got.State)
	f.Empty(got.Assignees)
	f.Equal(ids("Which colour?"), each.Of(got.Detail.Questions, func(q taskqueue.Question) string { return q.Text + q.Answer }))
	for _, words := range []string{"Which colour?", "Teal", "@Author"} {
		f.Equal(1, f.mentions(task, words), words)
	}
	f.Equal(taskqueue.Waiting{Questions: 1}, f.waiting())
	f.Equal(taskqueue.Waiting{Questions: 1}, f.status().Waiting)
	f.ErrorIs(f.board().Renew(f.ctx, task.ID, claim.ID), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.complete(task, claim.ID, "")), taskqueue.ErrClaimLost)
	f.ErrorIs(errOf(f.board().Release(f.ctx, taskqueue.ReleaseRequest{Task: task.ID, ClaimID: claim.ID})), taskqueue.ErrClaimLost)
}

func theNextClaimHasEveryAnswer(f *fixture) {
	person := f.as(f.harness.AddPerson("Person"))
	task := f.add("Work")
	f.fail(f.claim(), "It broke")
	exchanges := ids("Which colour? Teal", "Which size? Small", "Which shape? Round")
	for _, exchange := range exchanges {
		question, answer, _ := strings.Cut(exchange, "? ")
		f.ask(question + "?")
		person.decide(task, taskqueue.VerdictAnswer, answer)
	}
	claim := f.claim()
	f.Equal(2, claim.Attempt, "a question counts as no attempt")
	questions := claim.Task.Detail.Questions
	f.Equal(exchanges, each.Of(questions, func(q taskqueue.Question) string { return q.Text + " " + q.Answer }))
	f.Equal(person.member, questions[0].AnsweredBy.ID)
	f.Equal(1, f.mentions(task, "Round"))
}

func onlyAnAnswerFreesTheTask(f *fixture) {
	task := f.add("Work")
	f.ask("May I delete it?")
	must(f.board().AddComment(f.ctx, task.ID, "Yes"))(f)
	f.move(task, "Backlog")
	f.move(task, "Todo")
	f.refused(errOf(f.board().Requeue(f.ctx, task.ID)))
	f.Equal(taskqueue.Waiting{Questions: 1}, f.waiting())
}

func aRepeatedQuestionIsAskedOnce(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	first := must(f.tryAsk(task, claim.ID, "Which colour?"))(f)
	f.Equal(first.ID, must(f.tryAsk(task, claim.ID, "Which colour?"))(f).ID)
	f.Equal(first.ID, must(f.tryAsk(task, "", "Which colour?"))(f).ID)
	f.Equal(1, f.mentions(task, "Which colour?"))
	f.refused(errOf(f.tryAsk(task, "", "Which size?")))
	f.Equal(first.ID, must(f.tryAsk(task, "", "Which colour?", "Teal"))(f).ID, "other options make no other question")

	f.decide(task, taskqueue.VerdictAnswer, "Teal")
	f.Equal("Teal", must(f.tryAsk(task, claim.ID, "Which colour?"))(f).Answer)
	f.ErrorIs(errOf(f.tryAsk(task, claim.ID, "Which size?")), taskqueue.ErrClaimLost)
}

func aLostClaimsQuestionIsAComment(f *fixture) {
	task, old := f.add("Work"), f.claim()
	must(f.board().Requeue(f.ctx, task.ID))(f)
	current := f.claim()
	f.ErrorIs(errOf(f.tryAsk(task, old.ID, "Which colour?")), taskqueue.ErrClaimLost)
	f.Equal(1, f.mentions(task, "Which colour?"))
	f.Empty(f.get(task).Detail.Questions)
	f.NoError(f.board().Renew(f.ctx, task.ID, current.ID))
}

func refusesWhatNothingWouldWaitFor(f *fixture) {
	task := f.add("Work")
	f.refused(errOf(f.tryAsk(task, "", " ")))
	f.refused(errOf(f.tryAsk(f.approval("Ship it?"), "", "Well?")))
	f.refused(errOf(f.tryAsk(f.create(taskqueue.NewTask{Title: "Done", StateID: f.state("Done").ID}), "", "Well?")))
	must(f.tryAsk(task, "", "Is this still wanted?"))(f)
	f.Equal(taskqueue.Waiting{Questions: 1}, f.waiting(), "a task that nobody holds can be asked about")
}

func onlyTrustedPeopleAnswer(f *fixture) {
	guest, bot := f.harness.AddPerson("Guest"), f.harness.AddAITeammate("Bot")
	f = f.with(taskqueue.Policy{TrustedCreatorIDs: ids(f.member, bot)})
	task := f.add("Work")
	f.ask("May I delete it?")
	for _, member := range ids(guest, bot) {
		f.refused(errOf(f.as(member).tryDecide(taskqueue.Decision{Task: task.ID, Verdict: taskqueue.VerdictAnswer, Text: "Yes"})))
	}
	f.harness.Advance(settle)
	f.Equal(taskqueue.Waiting{Questions: 1}, f.waiting())
	f.decide(task, taskqueue.VerdictAnswer, "No")
	f.Equal("No", f.claim().Task.Detail.Questions[0].Answer)
}
