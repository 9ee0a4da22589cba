package queuetest

import (
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func searchCases() cases {
	return cases{
		"QueriesFilter":          queriesFilter,
		"QueriesFilterByDue":     queriesFilterByDue,
		"CursorsReachEveryTask":  cursorsReachEveryTask,
		"ABadCursorIsNotIgnored": aBadCursorIsNotIgnored,
	}
}

func queriesFilter(f *fixture) {
	other := f.harness.AddPerson("Other")
	f.in(f.harness.AddList("Elsewhere")).add("Far")
	f.create(taskqueue.NewTask{Title: "Éclair", Description: "A Needle in here", AssigneeIDs: ids(other)})
	last := f.create(taskqueue.NewTask{Title: "Goal", Labels: ids("api"), TypeID: f.taskType("Milestone").ID})
	f.create(taskqueue.NewTask{Title: "Over", StateID: f.state("Done").ID})
	f.create(taskqueue.NewTask{Title: "Dropped", StateID: f.state("Cancelled").ID})

	for query, want := range map[taskqueue.TaskQuery][]string{
		{}:                                  ids("Far", "Éclair", "Goal"),
		{ListID: f.list}:                    ids("Éclair", "Goal"),
		{ListID: f.list, IncludeDone: true}: ids("Éclair", "Goal", "Over", "Dropped"),
		{State: "DONE"}:                     ids("Over"),
		{Text: "éCLAIR"}:                    ids("Éclair"),
		{Text: "needle"}:                    ids("Éclair"),
		{Text: last.Key}:                    ids("Goal"),
		{AssigneeID: other}:                 ids("Éclair"),
		{Label: "api"}:                      ids("Goal"),
		{TypeID: last.Type.ID}:              ids("Goal"),
		{Label: "api", AssigneeID: other}:   nil,
	} {
		f.ElementsMatch(want, f.search(query), "%+v", query)
	}
}

func queriesFilterByDue(f *fixture) {
	at := func(day, hour int) time.Time { return time.Date(2027, 1, day, hour, 0, 0, 0, time.UTC) }
	f.add("Never")
	for title, due := range map[string]taskqueue.Due{
		"14th": {Time: at(14, 0)}, "15th": {Time: at(15, 0)}, "16th": {Time: at(16, 0)}, "15th at 9": {Time: at(15, 9), HasTime: true},
	} {
		f.create(taskqueue.NewTask{Title: title, Due: due})
	}
	f.ElementsMatch(ids("14th"), f.search(taskqueue.TaskQuery{DueBefore: at(15, 0)}))
	f.ElementsMatch(ids("14th", "15th at 9"), f.search(taskqueue.TaskQuery{DueBefore: at(15, 12)}), "what is due today is not yet overdue")
	f.ElementsMatch(ids("16th"), f.search(taskqueue.TaskQuery{DueAfter: at(15, 23)}))
	f.ElementsMatch(ids("15th", "15th at 9"), f.search(taskqueue.TaskQuery{DueAfter: at(14, 23), DueBefore: at(16, 0)}))
}

func cursorsReachEveryTask(f *fixture) {
	var want, got []string
	for i := range 7 {
		want = append(want, f.add(fmt.Sprint("Task ", i)).Title)
	}
	query := taskqueue.TaskQuery{ListID: f.list, Limit: 3}
	for _, size := range []int{3, 3, 1} {
		page := must(f.board().Tasks(f.ctx, query))(f)
		f.Len(page.Tasks, size)
		got = append(got, each.Of(page.Tasks, func(t taskqueue.Task) string { return t.Title })...)
		query.Cursor = page.NextCursor
	}
	f.Empty(query.Cursor)
	f.ElementsMatch(want, got)
}

func aBadCursorIsNotIgnored(f *fixture) {
	f.ErrorIs(errOf(f.board().Tasks(f.ctx, taskqueue.TaskQuery{Cursor: "not a cursor"})), taskqueue.ErrInvalid)
}
