package boardcmd

import (
	"context"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

type taskArgs struct {
	Task string `json:"task" required:"" cli:"<TASK>" help:"The task, by key or id"`
}

func (b admin) when(t time.Time) string { return t.In(b.zone).Format(time.DateTime) }

var trash = command[taskArgs]{
	Name: "trash", Class: tool.Destructive,
	Description: "Put a task and its subtasks in the Trash, where no tool sees them.",
	Run: func(ctx context.Context, b admin, a taskArgs) (tool.Result, error) {
		task, err := b.Trash(ctx, a.Task)
		return done(err, "%s is in the Trash: %s", task.Key, task.Title)
	},
}

type trashedArgs struct {
	List ref[list] `json:"list" required:""`
}

var trashed = command[trashedArgs]{
	Name: "trashed", Class: tool.Read, Columns: "key,title,trashed",
	Description: "List what is in a list's Trash, the latest first.",
	Run: func(ctx context.Context, b admin, a trashedArgs) (tool.Result, error) {
		tasks, err := b.Trashed(ctx, a.List.ID)
		return rows(tasks, err, func(t sqlboard.TrashedTask) any {
			return struct {
				Key     string `json:"key"`
				Title   string `json:"title"`
				Trashed string `json:"trashed"`
			}{t.Key, t.Title, b.when(t.Trashed)}
		})
	},
}

var restore = command[taskArgs]{
	Name: "restore", Class: tool.Write,
	Description: "Take a task out of the Trash.",
	Run: func(ctx context.Context, b admin, a taskArgs) (tool.Result, error) {
		task, err := b.Restore(ctx, a.Task)
		return done(err, "%s is back, in %s", task.Key, task.State.Name)
	},
}

type answerArgs struct {
	taskArgs
	Answer  string `json:"answer" required:"" cli:"<ANSWER>" enum:"approve,request-changes,reject" help:"What you say"`
	Comment string `json:"comment" file:"" help:"Why"`
}

var answer = command[answerArgs]{
	Name: "answer", Class: tool.Write,
	Description: "Answer an Approval. If it is assigned, act as an assignee with --as.",
	Run: func(ctx context.Context, b admin, a answerArgs) (tool.Result, error) {
		task, err := b.AnswerApproval(ctx, a.Task, sqlboard.Answer(strings.ReplaceAll(a.Answer, "-", "_")), a.Comment)
		return done(err, "%s is answered, and in %s", task.Key, task.State.Name)
	},
}

var activity = command[taskArgs]{
	Name: "activity", Class: tool.Read, Columns: "at,who,action,detail",
	Description: "Show all that has happened to a task, oldest first.",
	Run: func(ctx context.Context, b admin, a taskArgs) (tool.Result, error) {
		changes, err := b.Activity(ctx, a.Task)
		return rows(changes, err, func(c sqlboard.Activity) any {
			return struct {
				At     string          `json:"at"`
				Who    string          `json:"who"`
				Action sqlboard.Action `json:"action"`
				Detail string          `json:"detail,omitzero"`
			}{b.when(c.At), c.Actor.Name, c.Action, c.Detail}
		})
	},
}
