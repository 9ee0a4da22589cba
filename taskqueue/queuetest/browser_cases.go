package queuetest

import (
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func browserCases() cases {
	return cases{
		"BrowsesTheNewestFirst":     browsesTheNewestFirst,
		"GivesBlockerIDs":           givesBlockerIDs,
		"ShowsHoldsAndCompletions":  showsHoldsAndCompletions,
		"HidesOtherListsCompletion": hidesOtherListsCompletion,
	}
}

func (f *fixture) browse(query taskqueue.TaskQuery) taskqueue.TaskPage {
	f.t.Helper()
	query.ListID = f.list
	return must(part[taskqueue.Browser](f).Browse(f.ctx, query))(f)
}

func browsesTheNewestFirst(f *fixture) {
	f.add("Held")
	f.claim()
	f.move(f.add("Finished"), "Done")
	f.add("Older")
	f.add("Newer")
	f.trash(f.add("Trashed"))

	f.Equal([]string{"Newer", "Older", "Held"}, titles(f.browse(taskqueue.TaskQuery{}).Tasks))
	f.Equal([]string{"Held"}, titles(f.browse(taskqueue.TaskQuery{State: "in progress"}).Tasks))
	f.Equal([]string{"Finished"}, titles(f.browse(taskqueue.TaskQuery{State: "Done"}).Tasks))
	f.Equal([]string{"Older"}, titles(f.browse(taskqueue.TaskQuery{Text: "older"}).Tasks))

	first := f.browse(taskqueue.TaskQuery{IncludeDone: true, Limit: 3})
	f.Equal([]string{"Newer", "Older", "Finished"}, titles(first.Tasks))
	rest := f.browse(taskqueue.TaskQuery{IncludeDone: true, Limit: 3, Cursor: first.NextCursor})
	f.Equal([]string{"Held"}, titles(rest.Tasks))
	f.Empty(rest.NextCursor)
}

func givesBlockerIDs(f *fixture) {
	blocker := f.add("Blocker")
	f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(blocker.ID)})
	tasks := f.browse(taskqueue.TaskQuery{}).Tasks
	f.Equal([]string{"Blocked", "Blocker"}, titles(tasks))
	f.Equal(ids(blocker.ID), tasks[0].BlockerIDs)
	f.Empty(tasks[1].BlockerIDs)
}

func showsHoldsAndCompletions(f *fixture) {
	browser, start := part[taskqueue.Browser](f), f.now().Add(-time.Minute)
	var completed []string
	for _, title := range []string{"First", "Second"} {
		f.add(title)
		claim := f.claim()
		holds := must(browser.Holds(f.ctx, f.list))(f)
		f.Len(holds, 1)
		f.Equal(claim.Task.ID, holds[0].Task.ID)
		must(f.complete(claim.Task, claim.ID, "Done."))(f)
		f.harness.Advance(settle)
		completed = append(completed, claim.Task.ID)
	}
	f.add("Released")
	f.fail(f.claim(), "It broke.")

	f.Empty(must(browser.Holds(f.ctx, f.list))(f))
	completions := must(browser.Completions(f.ctx, start, 10))(f)
	f.Len(completions, 2)
	f.Equal([]string{completed[1], "Second", f.list}, []string{completions[0].Task.ID, completions[0].Task.Title, completions[0].ListID})
	f.Len(must(browser.Completions(f.ctx, start, 1))(f), 1)
	f.Empty(must(browser.Completions(f.ctx, completions[0].At, 10))(f))
}

func hidesOtherListsCompletion(f *fixture) {
	other, start := f.harness.AddList("Other"), f.now().Add(-time.Minute)
	f.add("Secret")
	claim := f.claim()
	must(f.complete(claim.Task, claim.ID, "Done."))(f)
	confined := f.with(taskqueue.Policy{ListIDs: ids(other)})
	f.Empty(must(part[taskqueue.Browser](confined).Completions(f.ctx, start, 10))(f))
}
