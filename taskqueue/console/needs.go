package console

import (
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

const longestNeedText = 6000 // in characters

// needView is what the template "need" shows.
type needView struct {
	taskqueue.Need
	Label   string
	Prompt  string // the label of its text field; empty for none
	Buttons []verdictButton
	// Rest is what follows the Text of a parked task, whose failure ends with much of a log.
	Rest string
	// IsCut says that a very long Text is shown whole only on the task's page.
	IsCut bool
	// Attempt is the work that is to be reviewed, if a runner did it lately.
	Attempt *journal.Attempt
}

type verdictButton struct {
	Verdict taskqueue.Verdict
	Label   string
}

var needWords = map[taskqueue.NeedKind]struct{ label, prompt string }{
	taskqueue.NeedQuestion: {"Question", "Your answer"},
	taskqueue.NeedReview:   {"Review", "What should change, if you send it back"},
	taskqueue.NeedApproval: {"Approval", "A note, or what should change"},
	taskqueue.NeedParked:   {"Parked", "A hint for the next attempt (optional)"},
	taskqueue.NeedOverdue:  {"Overdue", ""},
}

var verdictWords = map[taskqueue.Verdict]struct{ button, done string }{
	taskqueue.VerdictAnswer:   {"Answer", "Answered"},
	taskqueue.VerdictApprove:  {"Approve", "Approved"},
	taskqueue.VerdictSendBack: {"Send back", "Sent back"},
	taskqueue.VerdictReject:   {"Reject", "Rejected"},
	taskqueue.VerdictRequeue:  {"Requeue", "Requeued"},
}

// viewNeed takes attempts with the latest first.
func viewNeed(need taskqueue.Need, attempts []journal.Attempt) needView {
	view := needView{Need: need, Label: needWords[need.Kind].label, Prompt: needWords[need.Kind].prompt}
	view.Text = shorten(need.Text, longestNeedText)
	view.IsCut = view.Text != need.Text
	if parts := strings.SplitN(view.Text, "\n\n", 3); need.Kind == taskqueue.NeedParked && len(parts) == 3 {
		view.Text, view.Rest = parts[0]+"\n"+parts[1], parts[2]
	}
	for _, verdict := range need.Kind.Verdicts() {
		view.Buttons = append(view.Buttons, verdictButton{verdict, verdictWords[verdict].button})
	}
	for _, attempt := range attempts {
		if need.Kind == taskqueue.NeedReview && attempt.TaskID == need.Task.ID && attempt.Outcome == journal.Completed {
			view.Attempt = &attempt
			break
		}
	}
	return view
}

func decide(ctx context.Context, v *visit, o *outcome) error {
	inbox, ok := v.Board.(taskqueue.Inbox)
	if !ok {
		return taskqueue.Invalidf("this board takes no decisions")
	}
	decision := taskqueue.Decision{
		Task: v.value("task"), NeedID: v.value("need"), Verdict: taskqueue.Verdict(v.value("verdict")), Text: strings.TrimSpace(v.text("text")),
	}
	if option := v.value("option"); option != "" { // what was typed beside it is kept too
		decision.Verdict, decision.Text = taskqueue.VerdictAnswer, taskqueue.AppendText(option, decision.Text)
	}
	task, err := inbox.Decide(ctx, decision)
	o.sayf("%s %s.", verdictWords[decision.Verdict].done, keyOf(task.Ref()))
	return err
}
