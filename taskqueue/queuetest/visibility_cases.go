package queuetest

import (
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// missing is an id that nothing has.
const missing = "90404040404"

func visibilityCases() cases {
	return cases{
		"AnotherWorkspace":               anotherWorkspace,
		"APrivateList":                   aPrivateList,
		"APrivateListNamesOnlyItsPeople": aPrivateListNamesOnlyItsPeople,
		"AListOutsideThePolicy":          aListOutsideThePolicy,
		"APrivateWiki":                   aPrivateWiki,
		"TheTrash":                       theTrash,
		"TrashingEndsAClaim":             trashingEndsAClaim,
		"AHiddenBlockerStillBlocks":      aHiddenBlockerStillBlocks,
		"ATrashedBlockerDoesNotBlock":    aTrashedBlockerDoesNotBlock,
	}
}

// answersAsMissing asserts that each call gives, for id, the very error that it gives for an id that nothing has.
func (f *fixture) answersAsMissing(id string, calls func(id string) map[string]error) {
	f.t.Helper()
	want := calls(missing)
	for name, err := range calls(id) {
		f.ErrorIs(err, taskqueue.ErrNotFound, name)
		f.EqualError(want[name], strings.ReplaceAll(err.Error(), id, missing), name)
	}
}

func (f *fixture) taskIsHidden(task taskqueue.Task) {
	f.t.Helper()
	b, ctx := f.board(), f.ctx
	own := f.create(taskqueue.NewTask{Title: "Own", StateID: f.state("Review").ID})
	for _, name := range ids(task.ID, task.Key) {
		f.answersAsMissing(name, func(id string) map[string]error {
			return map[string]error{
				"Task":           errOf(b.Task(ctx, id)),
				"UpdateTask":     errOf(b.UpdateTask(ctx, id, taskqueue.TaskUpdate{Title: new("Changed")})),
				"AddComment":     errOf(b.AddComment(ctx, id, "Hello")),
				"Complete":       errOf(b.Complete(ctx, taskqueue.CompleteRequest{Task: id, Summary: "Hello"})),
				"Release":        errOf(b.Release(ctx, taskqueue.ReleaseRequest{Task: id})),
				"Requeue":        errOf(b.Requeue(ctx, id)),
				"subtask":        errOf(b.CreateTask(ctx, taskqueue.NewTask{Parent: id, Title: "Child"})),
				"new blocked":    errOf(b.CreateTask(ctx, taskqueue.NewTask{ListID: f.list, Title: "Blocked", BlockedBy: ids(id)})),
				"add blocker":    errOf(b.UpdateTask(ctx, own.ID, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ids(id)}})),
				"remove blocker": errOf(b.UpdateTask(ctx, own.ID, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Remove: ids(id)}})),
			}
		})
	}
	f.Equal(ids("Own"), f.search(taskqueue.TaskQuery{IncludeDone: true}))
	f.Empty(f.search(taskqueue.TaskQuery{Text: task.Title}))
}

// listIsHidden asserts that nothing shows of the list that its owner sees, and that nothing happens to it.
func (f *fixture) listIsHidden(owner *fixture) {
	f.t.Helper()
	task := owner.add("Secret")
	before := owner.get(task)
	b, ctx := f.board(), f.ctx
	f.answersAsMissing(owner.list, func(id string) map[string]error {
		return map[string]error{
			"List":        errOf(b.List(ctx, id)),
			"Tasks":       errOf(b.Tasks(ctx, taskqueue.TaskQuery{ListID: id})),
			"CreateTask":  errOf(b.CreateTask(ctx, taskqueue.NewTask{ListID: id, Title: "Work"})),
			"Claim":       errOf(b.Claim(ctx, taskqueue.ClaimRequest{ListID: id})),
			"QueueStatus": errOf(b.QueueStatus(ctx, id)),
		}
	})
	f.Equal(ids(f.list), f.listIDs())
	f.taskIsHidden(task)
	f.Equal(before, owner.get(task))
	f.Error(b.Renew(ctx, task.ID, owner.claim().ID))
}

func (f *fixture) wikiIsHidden(owner *fixture, wiki string) {
	f.t.Helper()
	own := f.harness.AddWiki("Own")
	page := owner.addPage(taskqueue.NewPage{WikiID: wiki, Title: "Secret"})
	b, ctx := f.board(), f.ctx
	f.answersAsMissing(wiki, func(id string) map[string]error {
		return map[string]error{"CreatePage": errOf(b.CreatePage(ctx, taskqueue.NewPage{WikiID: id, Title: "Page"}))}
	})
	f.answersAsMissing(page.ID, func(id string) map[string]error {
		return map[string]error{
			"Page":       errOf(b.Page(ctx, id)),
			"UpdatePage": errOf(b.UpdatePage(ctx, id, taskqueue.PageUpdate{Title: new("Changed")})),
			"CreatePage": errOf(b.CreatePage(ctx, taskqueue.NewPage{WikiID: own, ParentID: id, Title: "Child"})),
		}
	})
	f.Equal([]taskqueue.WikiRef{{ID: own, Name: "Own"}}, must(b.Wikis(ctx))(f))
	f.Empty(f.findPages(""))
	f.Equal(ids("Secret"), owner.findPages(""))
}

func anotherWorkspace(f *fixture) {
	h := f.harness.Elsewhere()
	wiki, stranger := h.AddWiki("Theirs"), newFixture(f.t, h).in(h.AddList("Theirs"))
	f.wikiIsHidden(stranger, wiki)
	f.listIsHidden(stranger)
}

func aPrivateList(f *fixture) {
	outsider := f.as(f.harness.AddPerson("Outsider"))
	private := f.in(f.harness.AddList("Private", f.member))
	outsider.listIsHidden(private)
}

func aPrivateListNamesOnlyItsPeople(f *fixture) {
	f.harness.AddPerson("Outsider")
	private := f.in(f.harness.AddList("Private", f.member))
	f.Equal(ids(f.member), peopleIDs(private.detail().People))
}

func aListOutsideThePolicy(f *fixture) {
	f.with(taskqueue.Policy{ListIDs: ids(f.list)}).listIsHidden(f.in(f.harness.AddList("Other")))
}

func aPrivateWiki(f *fixture) {
	f.as(f.harness.AddPerson("Outsider")).wikiIsHidden(f, f.harness.AddWiki("Private", f.member))
}

func theTrash(f *fixture) {
	task := f.add("Secret")
	f.trash(task)
	f.Zero(f.waiting())
	f.Zero(f.status().Ready)
	f.taskIsHidden(task)

	parent := f.add("Parent")
	f.trash(f.create(taskqueue.NewTask{Title: "Child", Parent: parent.ID}))
	f.Empty(f.get(parent).Detail.Subtasks)
}

func trashingEndsAClaim(f *fixture) {
	task, claim := f.add("Work"), f.claim()
	f.trash(task)
	f.Error(errOf(f.complete(task, claim.ID, "")))
	f.ErrorIs(f.board().Renew(f.ctx, task.ID, claim.ID), taskqueue.ErrClaimLost)
	f.Empty(f.status().Held)
}

func aHiddenBlockerStillBlocks(f *fixture) {
	other := f.in(f.harness.AddList("Other"))
	blocker := other.add("Secret")
	task := f.create(taskqueue.NewTask{Title: "Work", BlockedBy: ids(blocker.ID)})
	confined := f.with(taskqueue.Policy{ListIDs: ids(f.list)})

	f.Empty(confined.get(task).Detail.Blockers)
	f.Equal(taskqueue.Waiting{Blocked: 1}, confined.waiting())
	other.move(blocker, "Done")
	f.Empty(confined.claim().Task.Detail.Blockers)
}

func aTrashedBlockerDoesNotBlock(f *fixture) {
	blocker := f.add("Dropped")
	f.create(taskqueue.NewTask{Title: "Work", BlockedBy: ids(blocker.ID)})
	f.trash(blocker)
	task := f.claim().Task
	f.Equal("Work", task.Title)
	f.Empty(task.Detail.Blockers)
}
