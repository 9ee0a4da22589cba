package queuetest

import (
	"fmt"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func taskCases() cases {
	return cases{
		"ANewTaskIsAnUnassignedTodo":  aNewTaskIsAnUnassignedTodo,
		"ValuesAreKeptAndCleared":     valuesAreKeptAndCleared,
		"DueDatesKeepTheirDay":        dueDatesKeepTheirDay,
		"TextStaysText":               textStaysText,
		"DescriptionsCanBeAppendedTo": descriptionsCanBeAppendedTo,
		"LimitsHold":                  limitsHold,
		"ABadValueChangesNothing":     aBadValueChangesNothing,
		"TypesCanBeSet":               typesCanBeSet,
		"TypesAreAllowedPerList":      typesAreAllowedPerList,
		"ApprovalsAreFixed":           approvalsAreFixed,
		"CustomFieldsHoldEachKind":    customFieldsHoldEachKind,
		"RecentCommentsComeInOrder":   recentCommentsComeInOrder,
	}
}

func aNewTaskIsAnUnassignedTodo(f *fixture) {
	created := f.add("Work")
	for _, task := range []taskqueue.Task{created, f.get(created), must(f.board().Task(f.ctx, created.Key))(f)} {
		f.Equal(ids(created.ID, f.list, "Work"), ids(task.ID, task.ListID, task.Title))
		f.Equal(f.state("Todo"), task.State)
		f.Equal(f.taskType("Task"), task.Type)
		f.Empty(task.Assignees)
		f.Zero(task.Priority)
		f.Zero(task.Estimate)
		f.Zero(task.Due)
		f.NotZero(task.Created)
	}
	f.NotEqual(created.Key, f.add("More").Key)
}

func valuesAreKeptAndCleared(f *fixture) {
	due := taskqueue.Due{Time: time.Date(2027, 1, 15, 17, 30, 0, 0, time.UTC), HasTime: true}
	task := f.create(taskqueue.NewTask{Title: "Work", Description: "About it", Priority: taskqueue.High, Estimate: 90 * time.Minute, Due: due})
	for _, got := range []taskqueue.Task{task, f.update(task, taskqueue.TaskUpdate{Title: new("Renamed")}), f.get(task)} {
		f.Equal(taskqueue.High, got.Priority)
		f.Equal(90*time.Minute, got.Estimate)
		f.True(got.Due.HasTime && got.Due.Time.Equal(due.Time), "due is %v", got.Due)
	}
	f.Equal(ids("Renamed", "About it"), ids(f.get(task).Title, f.get(task).Detail.Description))

	cleared := f.update(task, taskqueue.TaskUpdate{
		Description: new(""), Priority: new(taskqueue.NoPriority), Estimate: new(time.Duration(0)), Due: &taskqueue.Due{},
	})
	for _, got := range []taskqueue.Task{cleared, f.get(task)} {
		f.Zero(got.Priority)
		f.Zero(got.Estimate)
		f.Zero(got.Due)
	}
	f.Empty(f.get(task).Detail.Description)
}

func dueDatesKeepTheirDay(f *fixture) {
	for _, hours := range []int{-11, 0, 13} {
		day := time.Date(2027, 1, 15, 0, 0, 0, 0, time.FixedZone("", hours*3600))
		due := f.get(f.create(taskqueue.NewTask{Title: "Work", Due: taskqueue.Due{Time: day}})).Due
		f.False(due.HasTime)
		f.Equal("2027-01-15", due.Time.Format(time.DateOnly))
	}
}

func textStaysText(f *fixture) {
	const text = `'); DROP TABLE {tasks}; -- $1 ? 100% "é" 日本語 🙂`
	task := f.create(taskqueue.NewTask{Title: text, Description: text})
	f.add("Another")
	f.Equal(text, must(f.board().AddComment(f.ctx, task.ID, text))(f).Text)
	got := f.get(task)
	f.Equal(ids(text, text, text), ids(got.Title, got.Detail.Description, got.Detail.Comments[0].Text))
	f.Equal(ids(text), f.search(taskqueue.TaskQuery{Text: "%"}))
	f.ErrorIs(errOf(f.board().Task(f.ctx, text)), taskqueue.ErrNotFound)
}

func descriptionsCanBeAppendedTo(f *fixture) {
	task := f.add("Work")
	f.update(task, taskqueue.TaskUpdate{AppendDescription: "First"})
	f.update(task, taskqueue.TaskUpdate{AppendDescription: "Second"})
	f.Equal("First\n\nSecond", f.get(task).Detail.Description)
}

func limitsHold(f *fixture) {
	task := f.create(taskqueue.NewTask{Title: strings.Repeat("é", taskqueue.DefaultMaxTitle), Estimate: taskqueue.DefaultMaxEstimate})
	f.Equal(999*time.Hour, f.get(task).Estimate)

	small := f.with(taskqueue.Policy{Limits: taskqueue.Limits{Text: 10}})
	small.update(task, taskqueue.TaskUpdate{Description: new("0123456789")})
	before := f.get(task)
	for limit, update := range map[string]taskqueue.TaskUpdate{
		"1000":  {Title: new(before.Title + "é")},
		"empty": {Title: new(" ")},
		"999 h": {Estimate: new(taskqueue.DefaultMaxEstimate + time.Minute)},
		"10":    {AppendDescription: "!"},
	} {
		f.Contains(f.refused(errOf(small.board().UpdateTask(f.ctx, task.ID, update))), limit)
	}
	f.refused(errOf(small.board().CreateTask(f.ctx, taskqueue.NewTask{ListID: f.list, Title: "Long", Description: "0123456789!"})))
	f.refused(errOf(small.board().AddComment(f.ctx, task.ID, "0123456789!")))
	f.refused(errOf(small.board().AddComment(f.ctx, task.ID, " ")))
	f.Equal(before, f.get(task))
	f.Len(f.search(taskqueue.TaskQuery{}), 1)
}

func aBadValueChangesNothing(f *fixture) {
	task := f.add("Work")
	before := f.get(task)
	for _, bad := range []taskqueue.NewTask{
		{StateID: "404"}, {TypeID: "404"}, {AssigneeIDs: ids("404")}, {PlaceholderIDs: ids("404")}, {BlockedBy: ids("404")},
		{Fields: []taskqueue.FieldValue{{Field: taskqueue.Field{ID: "404"}, Values: ids("x")}}}, {Priority: 9},
	} {
		bad.ListID, bad.Title = f.list, "Changed"
		f.refused(errOf(f.board().CreateTask(f.ctx, bad)))
		f.refused(errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{
			Title: &bad.Title, StateID: bad.StateID, TypeID: bad.TypeID, Priority: &bad.Priority, Fields: bad.Fields,
			AssigneeIDs: taskqueue.Delta{Add: bad.AssigneeIDs}, PlaceholderIDs: taskqueue.Delta{Add: bad.PlaceholderIDs},
			BlockedBy: taskqueue.Delta{Add: bad.BlockedBy},
		})))
	}
	f.Equal(before, f.get(task))
	f.Equal(ids("Work"), f.search(taskqueue.TaskQuery{}))
}

func typesCanBeSet(f *fixture) {
	f.harness.AddType(f.list, "Bug")
	task := f.create(taskqueue.NewTask{Title: "Work", TypeID: f.taskType("Bug").ID})
	f.Equal(f.taskType("Bug"), f.get(task).Type)
	for _, name := range []string{"Milestone", "Task"} {
		f.update(task, taskqueue.TaskUpdate{TypeID: f.taskType(name).ID})
		f.Equal(f.taskType(name), f.get(task).Type)
	}
}

func typesAreAllowedPerList(f *fixture) {
	other := f.harness.AddList("Other")
	f.harness.AddType(f.list, "Bug")
	_, err := f.board().CreateTask(f.ctx, taskqueue.NewTask{ListID: other, Title: "Work", TypeID: f.taskType("Bug").ID})
	f.Contains(f.refused(err), "milestone", "the error lists the types that the list allows")
}

func approvalsAreFixed(f *fixture) {
	approval, done := f.taskType("Approval"), f.state("Done")
	task, plain := f.create(taskqueue.NewTask{Title: "Ship it?", TypeID: approval.ID}), f.add("Plain")
	f.True(task.Type.Approval)
	for _, err := range []error{
		errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{StateID: done.ID})),
		errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{TypeID: f.taskType("Task").ID})),
		errOf(f.board().UpdateTask(f.ctx, plain.ID, taskqueue.TaskUpdate{TypeID: approval.ID, StateID: done.ID})),
		errOf(f.board().CreateTask(f.ctx, taskqueue.NewTask{ListID: f.list, Title: "Approved", TypeID: approval.ID, StateID: done.ID})),
	} {
		f.ErrorIs(err, taskqueue.ErrInvalid)
	}
	got := f.update(task, taskqueue.TaskUpdate{Title: new("Ship it today?")})
	f.Equal(approval, got.Type)
	f.Equal(f.state("Todo"), got.State)
}

func customFieldsHoldEachKind(f *fixture) {
	kinds := map[taskqueue.FieldKind]struct{ good, bad []string }{
		taskqueue.TextField:        {ids("some text"), ids("one", "two")},
		taskqueue.NumberField:      {ids("12.5"), ids("twelve")},
		taskqueue.CheckboxField:    {ids("true"), ids("perhaps")},
		taskqueue.DateField:        {ids("2027-01-15"), ids("2027-02-30")},
		taskqueue.SelectField:      {ids("Green"), ids("Purple")},
		taskqueue.MultiSelectField: {ids("Red", "Green"), ids("Red", "Purple")},
	}
	for kind := range kinds {
		field := taskqueue.Field{Name: string(kind), Kind: kind}
		if kind == taskqueue.SelectField || kind == taskqueue.MultiSelectField {
			field.Options = ids("Red", "Green")
		}
		f.harness.AddField(f.list, field)
	}
	for kind, values := range kinds {
		field := f.field(string(kind))
		f.Equal(kind, field.Kind)
		good := []taskqueue.FieldValue{{Field: field, Values: values.good}}
		task := f.create(taskqueue.NewTask{Title: "Work", Fields: good})
		f.refused(errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{Fields: []taskqueue.FieldValue{{Field: field, Values: values.bad}}})))
		f.Equal(good, f.get(task).Detail.Fields)
		f.update(task, taskqueue.TaskUpdate{Fields: []taskqueue.FieldValue{{Field: field}}})
		f.Empty(f.get(task).Detail.Fields)
	}
}

func recentCommentsComeInOrder(f *fixture) {
	other := f.as(f.harness.AddPerson("Other"))
	task := f.add("Work")
	var want []string
	for i := range 30 {
		f.harness.Advance(time.Second)
		want = append(want, must(other.board().AddComment(f.ctx, task.Key, fmt.Sprint("Comment ", i)))(f).ID)
		if i == 1 {
			f.False(f.get(task).Detail.OlderComments)
		}
	}
	detail := f.get(task).Detail
	got := each.Of(detail.Comments, func(c taskqueue.Comment) string { return c.ID })
	f.GreaterOrEqual(len(got), 10)
	f.Equal(want[len(want)-len(got):], got)
	f.Equal(len(got) < len(want), detail.OlderComments)
	f.Equal(other.member, detail.Comments[0].Author.ID)
}
