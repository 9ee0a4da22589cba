package queuetest

import "github.com/clickcrew/clickcrew/taskqueue"

func relationCases() cases {
	return cases{
		"AssigneesAndLabelsChangeByDelta":       assigneesAndLabelsChangeByDelta,
		"PlaceholdersAreNotPeople":              placeholdersAreNotPeople,
		"ArchivedPlaceholdersCanOnlyBeTakenOff": archivedPlaceholdersCanOnlyBeTakenOff,
		"SubtasksLiveWithTheirParent":           subtasksLiveWithTheirParent,
		"BlockersChangeByDelta":                 blockersChangeByDelta,
		"BlockerCyclesAreRefused":               blockerCyclesAreRefused,
	}
}

func assigneesAndLabelsChangeByDelta(f *fixture) {
	second, third := f.harness.AddPerson("Second"), f.harness.AddPerson("Third")
	task := f.create(taskqueue.NewTask{Title: "Work", AssigneeIDs: ids(f.member, second), Labels: ids("api", "docs")})
	updated := f.update(task, taskqueue.TaskUpdate{
		AssigneeIDs: taskqueue.Delta{Add: ids(third, f.member), Remove: ids(second)},
		Labels:      taskqueue.Delta{Add: ids("ui", "api"), Remove: ids("docs")},
	})
	for _, got := range []taskqueue.Task{updated, f.get(task)} {
		f.ElementsMatch(ids(f.member, third), peopleIDs(got.Assignees))
		f.ElementsMatch(ids("api", "ui"), got.Labels)
	}
}

func placeholdersAreNotPeople(f *fixture) {
	f.harness.AddPlaceholder(f.list, "Designer")
	f.harness.AddPlaceholder(f.list, "Tester")
	designer, tester := f.placeholder("Designer"), f.placeholder("Tester")
	f.Equal(ids(f.member), peopleIDs(f.detail().People))

	task := f.create(taskqueue.NewTask{Title: "Work", PlaceholderIDs: ids(designer.ID)})
	f.Empty(task.Assignees)
	f.Equal([]taskqueue.Placeholder{designer}, task.Placeholders)
	f.update(task, taskqueue.TaskUpdate{PlaceholderIDs: taskqueue.Delta{Add: ids(tester.ID), Remove: ids(designer.ID)}})
	f.Equal([]taskqueue.Placeholder{tester}, f.get(task).Placeholders)
	f.refused(errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{AssigneeIDs: taskqueue.Delta{Add: ids(designer.ID)}})))
}

func archivedPlaceholdersCanOnlyBeTakenOff(f *fixture) {
	f.harness.AddPlaceholder(f.list, "Designer")
	designer := ids(f.placeholder("Designer").ID)
	task := f.create(taskqueue.NewTask{Title: "Work", PlaceholderIDs: designer})
	f.harness.ArchivePlaceholder(f.list, designer[0])
	f.harness.Advance(settle)

	f.True(f.placeholder("Designer").Archived)
	f.True(f.get(task).Placeholders[0].Archived)
	f.Empty(f.update(task, taskqueue.TaskUpdate{PlaceholderIDs: taskqueue.Delta{Remove: designer}}).Placeholders)
	f.refused(errOf(f.board().UpdateTask(f.ctx, task.ID, taskqueue.TaskUpdate{PlaceholderIDs: taskqueue.Delta{Add: designer}})))
}

func subtasksLiveWithTheirParent(f *fixture) {
	parent := f.add("Parent")
	child := f.create(taskqueue.NewTask{Title: "Child", Parent: parent.Key})
	f.Equal(f.list, child.ListID)
	f.Equal(&taskqueue.TaskRef{ID: parent.ID, Key: parent.Key, Title: "Parent", State: parent.State}, f.get(child).Detail.Parent)
	f.Equal([]taskqueue.TaskRef{{ID: child.ID, Key: child.Key, Title: "Child", State: child.State}}, f.get(parent).Detail.Subtasks)
	f.ElementsMatch(ids("Parent", "Child"), f.search(taskqueue.TaskQuery{ListID: f.list}))
}

func blockersChangeByDelta(f *fixture) {
	review := f.state("Review").ID
	first, second := f.create(taskqueue.NewTask{Title: "First", StateID: review}), f.create(taskqueue.NewTask{Title: "Second", StateID: review})
	task := f.create(taskqueue.NewTask{Title: "Work", BlockedBy: ids(first.Key)})
	for range 2 {
		f.update(task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ids(second.ID), Remove: ids(first.ID)}})
	}
	f.Equal([]taskqueue.TaskRef{{ID: second.ID, Key: second.Key, Title: "Second", State: second.State}}, f.get(task).Detail.Blockers)
	f.Empty(f.get(second).Detail.Blockers)
	f.Equal(taskqueue.Waiting{Blocked: 1}, f.waiting())

	f.update(task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Remove: ids(second.Key)}})
	f.harness.Advance(settle)
	f.Equal(task.ID, f.claim().Task.ID)
}

func blockerCyclesAreRefused(f *fixture) {
	first := f.add("First")
	second := f.create(taskqueue.NewTask{Title: "Second", BlockedBy: ids(first.ID)})
	third := f.create(taskqueue.NewTask{Title: "Third", BlockedBy: ids(second.ID)})
	for _, blocker := range []taskqueue.Task{first, second, third} {
		_, err := f.board().UpdateTask(f.ctx, first.ID, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ids(blocker.ID)}})
		f.ErrorIs(err, taskqueue.ErrInvalid)
	}
	f.Empty(f.get(first).Detail.Blockers)
	f.update(third, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: ids(first.ID)}})
}
