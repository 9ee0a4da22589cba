package workcmd

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func openInbox(ctx context.Context, a *app.App) (app.WorkSession, taskqueue.Inbox, error) {
	session, err := a.Board(ctx)
	if err != nil {
		return session, nil, err
	}
	inbox, ok := session.Board.(taskqueue.Inbox)
	if !ok {
		return session, nil, errors.New("this backend keeps no questions or reviews")
	}
	return session, inbox, nil
}

type inboxArgs struct {
	List  string `json:"list" help:"Name, key or id; default all"`
	Limit int    `json:"limit" min:"1" help:"The most of each kind; default 100"`
}

type needRow struct {
	Kind    taskqueue.NeedKind `json:"kind"`
	ID      string             `json:"id"`
	Key     string             `json:"key"`
	Title   string             `json:"title"`
	List    string             `json:"list,omitempty"`
	Who     string             `json:"who,omitempty"`
	Since   string             `json:"since,omitempty"`
	Text    string             `json:"text,omitempty"`
	Options []string           `json:"options,omitempty"`
}

var inbox = app.Command[inboxArgs]{
	Name: "inbox", Group: "work", Class: tool.Read, Columns: "key,kind,title,list,who,since,text,options?",
	Description: "List all that needs a person: questions, reviews, Approvals, and parked and overdue tasks.",
	Run: func(ctx context.Context, a *app.App, args inboxArgs) (tool.Result, error) {
		session, inbox, err := openInbox(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		lists, err := listsFor(ctx, session.Board, args.List)
		if err != nil {
			return tool.Result{}, err
		}
		query := taskqueue.NeedQuery{Limit: args.Limit}
		if args.List != "" {
			query.ListID = lists[0].ID
		}
		page, err := inbox.Needs(ctx, query)
		if err != nil {
			return tool.Result{}, err
		}
		if page.More {
			tool.Notef(ctx, "There may be more. Raise --limit, or give --list.")
		}
		if forPeople(a) {
			tool.Notef(ctx, "%s", whatToDo(page.Needs))
		}
		return tool.RowsOf(needRows(page.Needs, lists, session.Zone)...)
	},
}

// listsFor returns the list of that name or, without a name, all.
func listsFor(ctx context.Context, directory taskqueue.Directory, name string) ([]taskqueue.List, error) {
	if name == "" {
		return directory.Lists(ctx)
	}
	list, err := worktools.FindList(ctx, directory, name)
	return []taskqueue.List{list}, err
}

func needRows(needs []taskqueue.Need, lists []taskqueue.List, zone *time.Location) []needRow {
	listNames := map[string]string{}
	for _, list := range lists {
		listNames[list.ID] = list.Name
	}
	return each.Of(needs, func(n taskqueue.Need) needRow {
		row := needRow{
			Kind: n.Kind, ID: n.Task.ID, Key: cmp.Or(n.Task.Key, n.Task.ID), Title: n.Task.Title,
			List: cmp.Or(listNames[n.ListID], n.ListID), Who: n.Who.Name, Text: n.Text, Options: n.Options,
		}
		if !n.Since.IsZero() {
			row.Since = n.Since.In(zone).Format(time.RFC3339)
		}
		return row
	})
}

// whatToDo names the commands that deal with the kinds of need that there are.
func whatToDo(needs []taskqueue.Need) string {
	const decide, free = "work approve TASK, or work send-back TASK --text …", "work requeue TASK"
	commands := map[taskqueue.NeedKind]string{
		taskqueue.NeedQuestion: "work answer TASK --text …",
		taskqueue.NeedReview:   decide, taskqueue.NeedApproval: decide,
		taskqueue.NeedParked: free, taskqueue.NeedOverdue: free,
	}
	var advice []string
	for _, need := range needs {
		if command, first := commands[need.Kind]; first {
			advice = append(advice, string(need.Kind)+": "+command)
			delete(commands, need.Kind)
		}
	}
	return cmp.Or(strings.Join(advice, "\n"), "Nothing needs a person.")
}

type decidedTask struct {
	Task string `json:"task" required:"" cli:"<TASK>" help:"The task, by key or id"`
}

type answerArgs struct {
	decidedTask
	Text string `json:"text" required:"" file:"" help:"The answer"`
}

var answer = app.Command[answerArgs]{
	Name: "answer", Group: "work", Class: tool.Write, Columns: movedColumns,
	Description: "Answer an agent's question. The task can then be claimed again, with your answer.",
	Run: func(ctx context.Context, a *app.App, args answerArgs) (tool.Result, error) {
		return decide(ctx, a, args.Task, taskqueue.VerdictAnswer, args.Text)
	},
}

type approveArgs struct {
	decidedTask
	Text string `json:"text" file:"" help:"Saved as a comment"`
}

var approve = app.Command[approveArgs]{
	Name: "approve", Group: "work", Class: tool.Write, Columns: movedColumns,
	Description: "Finish a task that is in review, or approve an Approval.",
	Run: func(ctx context.Context, a *app.App, args approveArgs) (tool.Result, error) {
		return decide(ctx, a, args.Task, taskqueue.VerdictApprove, args.Text)
	},
}

type sendBackArgs struct {
	decidedTask
	Text string `json:"text" required:"" file:"" help:"What should change"`
}

var sendBack = app.Command[sendBackArgs]{
	Name: "send_back", Command: "work send-back", Group: "work", Class: tool.Write, Columns: movedColumns,
	Description: "Return a task that is in review to the queue, or ask for changes on an Approval. The next claim has your text.",
	Run: func(ctx context.Context, a *app.App, args sendBackArgs) (tool.Result, error) {
		return decide(ctx, a, args.Task, taskqueue.VerdictSendBack, args.Text)
	},
}

const movedColumns = "key,title,state"

type movedTask struct {
	ID    string `json:"id"`
	Key   string `json:"key"`
	Title string `json:"title"`
	State string `json:"state"`
}

func decide(ctx context.Context, a *app.App, name string, verdict taskqueue.Verdict, text string) (tool.Result, error) {
	_, inbox, err := openInbox(ctx, a)
	if err != nil {
		return tool.Result{}, err
	}
	task, err := inbox.Decide(ctx, taskqueue.Decision{Task: strings.TrimSpace(name), Verdict: verdict, Text: text})
	if err != nil {
		return tool.Result{}, err
	}
	return tool.RowsOf(movedTask{task.ID, cmp.Or(task.Key, task.ID), task.Title, task.State.Name})
}
