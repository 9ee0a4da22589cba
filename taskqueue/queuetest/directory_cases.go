package queuetest

import (
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func directoryCases() cases {
	return cases{
		"MeIsTheMember":            meIsTheMember,
		"ListsAreListed":           listsAreListed,
		"AListSaysWhatTasksCanUse": aListSaysWhatTasksCanUse,
	}
}

func meIsTheMember(f *fixture) {
	bot := f.harness.AddAITeammate("Bot")
	me := must(f.as(bot).board().Me(f.ctx))(f)
	f.Equal(taskqueue.Person{ID: bot, Name: "Bot", Email: "bot@example.com", AI: true}, me.Person)
	f.NotEmpty(me.WorkspaceName)

	owner := must(f.board().Me(f.ctx))(f)
	f.Equal(ids(f.member, me.WorkspaceID), ids(owner.ID, owner.WorkspaceID))
	f.False(owner.AI)
}

func (f *fixture) listIDs() []string {
	return each.Of(must(f.board().Lists(f.ctx))(f), func(l taskqueue.List) string { return l.ID })
}

func listsAreListed(f *fixture) {
	second := f.harness.AddList("Second")
	f.ElementsMatch(ids(f.list, second), f.listIDs())
	list := f.detail().List
	f.Contains(must(f.board().Lists(f.ctx))(f), list)
	f.Equal("Queue", list.Name)
	f.True(strings.HasSuffix(list.Path, "Queue"), list.Path)
}

func aListSaysWhatTasksCanUse(f *fixture) {
	bot := f.harness.AddAITeammate("Bot")
	f.harness.AddType(f.list, "Bug")
	f.harness.AddField(f.list, taskqueue.Field{Name: "Size", Kind: taskqueue.SelectField, Options: ids("Small", "Large")})
	f.create(taskqueue.NewTask{Title: "Work", Labels: ids("api")})
	f.harness.Advance(settle)

	detail := f.detail()
	f.Equal(ids("backlog:backlog", "todo:todo", "in progress:in_progress", "review:in_progress", "done:done", "cancelled:cancelled"),
		each.Of(detail.States, func(s taskqueue.State) string { return strings.ToLower(s.Name) + ":" + string(s.Category) }))
	f.Equal(f.state("Done"), detail.CompleteTo)
	f.Equal(ids("api"), detail.Labels)
	f.ElementsMatch(ids("Task", "Milestone", "Approval", "Bug"), each.Of(detail.Types, func(t taskqueue.TaskType) string { return t.Name }))
	f.Equal(ids("Small", "Large"), f.field("Size").Options)
	f.ElementsMatch(ids(f.member, bot), peopleIDs(detail.People))
}
