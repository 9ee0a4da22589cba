package clickup_test

import (
	"errors"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func tasks(t *testing.T, c *Client, _ *fake.Server) {
	group, sam := must(c.Groups.Create(ctx, ws, GroupCreate{Name: "QA"})).ID, []int64{fake.MemberID}
	task := must(c.Tasks.Create(ctx, fake.SprintListID, TaskCreate{Name: "T", Markdown: "**m**", Status: "Review", Priority: PriorityUrgent, TypeID: fake.BugTypeID,
		Assignees: sam, GroupAssignees: []string{group}, Tags: []string{"New"}, DueDate: At(noon), DueDateTime: true, StartDate: At(noon), StartDateTime: true,
		TimeEstimate: Duration(time.Hour), Points: 1.5, Parent: bug, LinksTo: TaskID(fake.OverdueTaskID), CheckRequiredFields: true, Archived: true, NotifyAll: true,
		CustomFields: []FieldSetting{{ID: fake.CustomersFieldID, Value: NumberValue(3)}}}))
	task = must(c.Tasks.Get(ctx, task.Ref(), TaskOptions{Markdown: true}))
	assert.Equal(t, []any{"**m**", "review", noon, "new"}, []any{task.Markdown, task.Status.Name, task.DueDate.UTC(), task.Tags[0].Name})
	task = must(c.Tasks.Update(ctx, CustomTaskID(ws, task.CustomID), TaskUpdate{Name: Set("U"), Markdown: Set("n"), Status: Set("done"), Priority: Null[Priority](), TypeID: Set[int64](0),
		Assignees: Change[int64]{Remove: sam}, GroupAssignees: Change[string]{Remove: []string{group}}, Watchers: Change[int64]{Add: sam},
		DueDate: Set(At(noon.Add(time.Hour))), DueDateTime: true, StartDate: Set(At(noon)), StartDateTime: true,
		TimeEstimate: Null[Duration](), Points: Set(2.0), Parent: CustomTaskID(ws, "ENG-4"), Archived: Set(false)}))
	assert.Equal(t, []any{"U", PriorityNone, fake.OverdueTaskID, false}, []any{task.Name, task.Priority, task.Parent, task.Archived})
	must(c.Tasks.Update(ctx, task.Ref(), TaskUpdate{Description: Set(""), DueDate: Null[Time]()}))
	assert.Empty(t, strings.TrimSpace(must(c.Tasks.Get(ctx, task.Ref(), TaskOptions{})).Description))

	other := must(c.Tasks.Create(ctx, fake.SprintListID, TaskCreate{Name: "O", Description: "d", Status: "review"}))
	assert.NoError(t, errors.Join(c.Lists.AddTask(ctx, fake.InfraListID, other.Ref()), c.Lists.RemoveTask(ctx, fake.InfraListID, other.Ref())))
	mapping := []StatusMapping{{From: other.Status.ID, To: must(c.Lists.Get(ctx, fake.QueueListID)).Statuses[1].ID}}
	assert.NoError(t, c.Tasks.Move(ctx, ws, other.Ref(), fake.QueueListID, TaskMove{MoveCustomFields: true, CustomFieldIDs: []string{fake.CustomersFieldID}, Statuses: mapping}))
	assert.Equal(t, "in progress", must(c.Tasks.Get(ctx, other.Ref(), TaskOptions{})).Status.Name)
	assert.Equal(t, Duration(time.Hour), must(c.Tasks.ReplaceEstimates(ctx, ws, bug, Estimate{UserID: fake.UserID, Time: Duration(time.Hour)})).Total)
	assert.Equal(t, Duration(2*time.Hour), must(c.Tasks.SetEstimates(ctx, ws, bug, Estimate{Time: Duration(time.Hour)})).Total)
	assert.Equal(t, "in progress", must(c.Tasks.TimeInStatus(ctx, bugKey)).Current.Name)
	assert.Len(t, must(c.Tasks.BulkTimeInStatus(ctx, bugKey, CustomTaskID(ws, "ENG-2"))), 2)
	assert.NoError(t, errors.Join(c.Tasks.Merge(ctx, bug, other.Ref()), c.Tasks.Delete(ctx, bugKey)))
	for _, gone := range []TaskRef{bug, other.Ref(), TaskID("unknown")} {
		_, err := c.Tasks.Get(ctx, gone, TaskOptions{})
		assert.ErrorIs(t, err, ErrNotFound)
	}
}

func queries(t *testing.T, c *Client, _ *fake.Server) {
	past, filter := time.UnixMilli(1), FieldFilter{FieldID: fake.CustomersFieldID, Operator: ">", Value: 10}
	query := TaskQuery{Statuses: []string{"in progress"}, Assignees: []int64{fake.UserID}, Tags: []string{"auth"}, TypeIDs: []int64{fake.BugTypeID},
		CustomFields: []FieldFilter{filter}, DueAfter: past, DueBefore: noon, CreatedAfter: past, CreatedBefore: noon, UpdatedAfter: past, UpdatedBefore: noon,
		IncludeClosed: true, Subtasks: true, Markdown: true, OrderBy: OrderByUpdated, Reverse: true}
	assert.Equal(t, fake.TaskID, all(c.Tasks.Search(ws, query))[0].ID)
	query.IncludeTIML, query.CustomField = true, &filter
	assert.Len(t, all(c.Tasks.List(fake.SprintListID, query)), 1)
	assert.Empty(t, all(c.Tasks.List(fake.SprintListID, TaskQuery{Archived: true, Watchers: []int64{fake.UserID}, DoneAfter: past, DoneBefore: noon})))
	assert.Len(t, all(c.Tasks.Search(ws, TaskQuery{DoneAfter: past, DoneBefore: noon, SpaceIDs: []string{fake.SpaceID}})), 1)
	assert.Len(t, all(c.Tasks.Search(ws, TaskQuery{FolderIDs: []string{fake.FolderID}, ListIDs: []string{fake.BacklogListID}})), 2)
	assert.Len(t, all(c.Tasks.Search(ws, TaskQuery{Parent: bug, Subtasks: true})), 1)
	assert.Len(t, must(c.Tasks.Get(ctx, bugKey, TaskOptions{Subtasks: true, CustomFields: []FieldFilter{filter}})).Subtasks, 1)
}

func taskParts(t *testing.T, c *Client, _ *fake.Server) {
	read := func() Task { return must(c.Tasks.Get(ctx, bug, TaskOptions{})) }
	a, b := CustomTaskID(ws, "ENG-4"), CustomTaskID(ws, "ENG-5")
	assert.NoError(t, errors.Join(c.Tasks.AddDependency(ctx, bugKey, DependsOn(a)), c.Tasks.AddDependency(ctx, bugKey, DependencyOf(b))))
	assert.Equal(t, [][]string{{fake.OverdueTaskID}, {fake.BlockedTaskID, fake.DoneTaskID}}, [][]string{read().WaitsOn(), read().Blocks()})
	assert.NoError(t, errors.Join(c.Tasks.RemoveDependency(ctx, bugKey, DependsOn(a)), c.Tasks.RemoveDependency(ctx, bugKey, DependencyOf(b))))
	assert.Len(t, read().Dependencies, 1)
	assert.Len(t, must(c.Tasks.Link(ctx, bugKey, a)).Links, 1)
	assert.Empty(t, must(c.Tasks.Unlink(ctx, bugKey, a)).Links)

	assert.NoError(t, errors.Join(c.Tags.Create(ctx, fake.SpaceID, Tag{Name: "a", Background: "#123456"}), c.Tags.Update(ctx, fake.SpaceID, "A", TagUpdate{Name: Set("a/b?")})))
	assert.NoError(t, errors.Join(c.Tags.Add(ctx, bugKey, "a/b?"), c.Tags.Remove(ctx, bugKey, "auth"), c.Tags.Delete(ctx, fake.SpaceID, "backend")))
	tags := read().Tags
	assert.Equal(t, []any{1, "a/b?", "#123456"}, []any{len(tags), tags[0].Name, tags[0].Background})

	list := must(c.Checklists.Create(ctx, bugKey, "C")).ID
	assert.NoError(t, c.Checklists.Update(ctx, list, ChecklistUpdate{Name: Set("D"), Position: Set(0)}))
	item := must(c.Checklists.AddItem(ctx, list, ChecklistItemCreate{Name: "i", Assignee: fake.UserID})).Items[0].ID
	got := must(c.Checklists.UpdateItem(ctx, list, item, ChecklistItemUpdate{Name: Set("j"), Resolved: Set(true), Assignee: Null[int64](), Parent: Null[string]()}))
	assert.Equal(t, []any{"D", 1, int64(0)}, []any{got.Name, got.Resolved, got.Items[0].Assignee.ID})
	assert.NoError(t, errors.Join(c.Checklists.DeleteItem(ctx, list, item), c.Checklists.Delete(ctx, list)))
	assert.Len(t, read().Checklists, 1)

	assert.Equal(t, "a.txt", must(c.Attachments.Upload(ctx, bugKey, File{Name: "a.txt", Content: strings.NewReader("abc")})).Title)
	assert.EqualValues(t, 2, must(c.Attachments.UploadTo(ctx, ws, TaskEntity(bug), File{Name: "b.txt", Content: strings.NewReader("ab")})).Size)
	assert.Len(t, all(c.Attachments.ListOn(ws, TaskEntity(bug), PageSize{Limit: 1})), 3)
	assert.Len(t, must(c.Attachments.List(ctx, bugKey)), 3)
}

func fields(t *testing.T, c *Client, server *fake.Server) {
	for _, in := range []Location{InWorkspace(ws), InSpace(fake.SpaceID), InFolder(fake.FolderID)} {
		server.AddField(in.ID(), fake.Field{Name: "Note", Type: "text"})
		assert.NotEmpty(t, must(c.Fields.List(ctx, in, FieldOptions{AppliedObjects: true})))
	}
	find := func(in []Field, id string) Field {
		return in[slices.IndexFunc(in, func(f Field) bool { return f.ID == id })]
	}
	defined := must(c.Fields.List(ctx, InList(fake.SprintListID), FieldOptions{AppliedObjects: true}))
	add := func(kind string) string {
		return server.AddField(fake.SprintListID, fake.Field{Name: kind, Type: kind})
	}
	for want, setting := range map[string]FieldSetting{
		"High":             {ID: fake.SeverityFieldID, Value: OptionValue(find(defined, fake.SeverityFieldID).Config.Options[1].ID)},
		"Mobile":           {ID: fake.ComponentsFieldID, Value: LabelsValue(find(defined, fake.ComponentsFieldID).Config.Options[2].ID)},
		"hello":            {ID: add("short_text"), Value: TextValue("hello")},
		"2.5":              {ID: add("currency"), Value: NumberValue(2.5)},
		"3":                {ID: add("emoji"), Value: RatingValue(3)},
		"true":             {ID: add("checkbox"), Value: CheckboxValue(true)},
		"2031-03-04 12:00": {ID: add("date"), Value: DateValue(noon, true)},
		fake.MemberName:    {ID: add("users"), Value: UsersValue(Change[int64]{Add: []int64{fake.MemberID}})},
		"40%":              {ID: add("manual_progress"), Value: ProgressValue(40)},
		"Oslo":             {ID: add("location"), Value: PlaceValue(Place{Coordinates: Coordinates{Lat: 59.9, Lng: 10.7}, Address: "Oslo"})},
	} {
		assert.NoError(t, c.Fields.Set(ctx, bugKey, setting.ID, setting.Value))
		made := must(c.Tasks.Create(ctx, fake.SprintListID, TaskCreate{Name: "T", CustomFields: []FieldSetting{setting}}))
		for _, task := range []TaskRef{bug, made.Ref()} {
			assert.Equal(t, want, find(must(c.Tasks.Get(ctx, task, TaskOptions{})).CustomFields, setting.ID).Display(time.UTC))
		}
		assert.NoError(t, c.Fields.Clear(ctx, bugKey, setting.ID))
		assert.False(t, find(must(c.Tasks.Get(ctx, bug, TaskOptions{})).CustomFields, setting.ID).IsSet())
	}
	related := add("tasks")
	assert.NoError(t, c.Fields.Set(ctx, bug, related, TasksValue(Change[TaskRef]{Add: []TaskRef{TaskID(fake.DoneTaskID)}})))
	assert.Equal(t, fake.DoneTaskID, find(must(c.Tasks.Get(ctx, bug, TaskOptions{})).CustomFields, related).Tasks()[0].ID)
}

func comments(t *testing.T, c *Client, _ *fake.Server) {
	group := must(c.Groups.Create(ctx, ws, GroupCreate{Name: "QA"})).ID
	runs := []CommentRun{{Text: "hi ", Attributes: RunAttributes{Bold: true}}, MentionRun(fake.MemberID), EmoticonRun("🎉"), BookmarkRun("https://example.com")}
	var last string
	for range 13 {
		for _, comment := range []CommentCreate{{Text: "hi"}, {Runs: runs}} {
			must(c.Comments.CreateOnView(ctx, fake.ChatViewID, comment))
			comment.Assignee = fake.MemberID
			must(c.Comments.CreateOnList(ctx, fake.InfraListID, comment))
			comment.GroupAssignee = group
			last = must(c.Comments.Create(ctx, bugKey, comment)).ID
			must(c.Comments.Reply(ctx, fake.CommentID, comment))
		}
	}
	assert.Len(t, all(c.Comments.ListOnList(fake.InfraListID)), 26)
	assert.GreaterOrEqual(t, len(all(c.Comments.ListOnView(fake.ChatViewID))), 26)
	assert.Len(t, must(c.Comments.Replies(ctx, fake.CommentID)), 28)
	assert.Equal(t, "1f389", all(c.Comments.List(bugKey))[0].Runs[2].Emoticon.Code)
	assert.NoError(t, c.Comments.Update(ctx, last, CommentUpdate{Runs: runs[:1]}))
	assert.NoError(t, c.Comments.Update(ctx, last, CommentUpdate{Text: "x", Assignee: Set[int64](fake.UserID), GroupAssignee: Set(group), Resolved: Set(true)}))
	assert.True(t, all(c.Comments.List(bug))[0].Resolved)
	assert.NoError(t, c.Comments.Delete(ctx, last))
	assert.Len(t, all(c.Comments.List(bug)), 27)
}

func timeTracking(t *testing.T, c *Client, _ *fake.Server) {
	times, end := c.TimeEntries, noon.Add(time.Hour)
	opts := TimeEntryOptions{TaskTags: true, LocationNames: true, ApprovalHistory: true, ApprovalDetails: true}
	id := must(times.Create(ctx, ws, TimeEntryCreate{Start: At(noon), End: At(end), Task: bugKey, Description: "d", Billable: true, Assignee: fake.UserID, Tags: []Tag{{Name: "a"}}})).ID
	assert.Equal(t, end.Add(time.Hour), must(times.Update(ctx, ws, id, TimeEntryUpdate{Start: Set(At(end))})).End.UTC())
	must(times.Update(ctx, ws, id, TimeEntryUpdate{Description: Set("e"), Duration: Set(Duration(time.Minute)), Task: bugKey, Billable: Set(true), Tags: []Tag{{Name: "b"}}, TagAction: "add"}))
	assert.NotEmpty(t, must(times.History(ctx, ws, id)))
	assert.NoError(t, errors.Join(times.AddTags(ctx, ws, []string{id}, Tag{Name: "c"}), times.RemoveTags(ctx, ws, []string{id}, "a", "b"), times.UpdateTag(ctx, ws, "c", TagUpdate{Name: Set("z")})))
	assert.Equal(t, "z", must(times.Get(ctx, ws, id, opts)).Tags[0].Name)
	for _, query := range []TimeEntryQuery{{SpaceID: fake.SpaceID}, {ListID: fake.SprintListID}, {Task: bugKey}} {
		query.TimeEntryOptions, query.Start, query.End, query.Assignees, query.Billable = opts, noon, noon.AddDate(0, 0, 1), []int64{fake.UserID, fake.MemberID}, yes
		assert.Len(t, must(times.List(ctx, ws, query)), 1)
	}
	assert.Empty(t, must(times.List(ctx, ws, TimeEntryQuery{FolderID: fake.FolderID})))
	assert.Equal(t, id, must(times.Delete(ctx, ws, id)).ID)
	_, err := times.Get(ctx, ws, id, opts)
	assert.ErrorIs(t, err, ErrNotFound)

	timer := must(times.Start(ctx, ws, Timer{Task: bugKey, Description: "d", Billable: true, Tags: []string{"a"}}))
	current, _, _ := times.Current(ctx, ws, fake.UserID)
	assert.Equal(t, []string{timer.ID, timer.ID}, []string{current.ID, must(times.Stop(ctx, ws)).ID})
	_, running, err := times.Current(ctx, ws, 0)
	assert.Equal(t, []any{false, nil}, []any{running, err})

	task := CustomTaskID(ws, "ENG-11")
	interval := must(c.LegacyTime.Create(ctx, task, noon, end))
	assert.NoError(t, c.LegacyTime.Update(ctx, task, interval, noon, noon.Add(time.Minute)))
	assert.Equal(t, Duration(time.Minute), must(c.LegacyTime.List(ctx, task))[0].Time)
	assert.NoError(t, c.LegacyTime.Delete(ctx, task, interval))
}
