package clickup_test

import (
	"errors"
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/reftest"
	"github.com/clickcrew/clickcrew/internal/spectest"
)

type exercise func(t *testing.T, c *Client, server *fake.Server)

// TestEveryOperation uses each method against the fake. With the reference data it also fails
// for any operation, query parameter or body field that was not sent, valid, and accepted.
func TestEveryOperation(t *testing.T) {
	wrap := spectest.Transport
	var coverage *spectest.Coverage
	if reftest.Dir() != "" {
		coverage = spectest.Cover(t)
		wrap = coverage.Transport
	}
	for name, run := range map[string]exercise{
		"hierarchy": hierarchy, "people": people, "tasks": tasks, "queries": queries, "task parts": taskParts, "fields": fields,
		"comments": comments, "goals": goals, "time": timeTracking, "views": views, "chat": chat, "docs": docs, "webhooks": webhooks,
	} {
		t.Run(name, func(t *testing.T) {
			defer func() {
				if failure := recover(); failure != nil {
					assert.Fail(t, fmt.Sprint(failure))
				}
			}()
			server := fake.New()
			run(t, over(wrap(t, server.Transport()), Config{}), server)
		})
	}
	reftest.Need(t) // the calls above have run, but only ClickUp's documents can say that they are valid and complete
	assert.Empty(t, coverage.Missing())
}

func hierarchy(t *testing.T, c *Client, _ *fake.Server) {
	space := must(c.Spaces.Create(ctx, ws, SpaceCreate{Name: "Ops", Features: SpaceFeatures{Tags: &Feature{Enabled: true}}}))
	must(c.Spaces.Update(ctx, space.ID, SpaceUpdate{Color: Set("#112233"), Private: Set(true), Archived: Set(false), AdminCanManage: Set(true),
		MultipleAssignees: Set(true), Features: SpaceFeatures{Checklists: &Feature{}}}))
	space = must(c.Spaces.Get(ctx, space.ID))
	assert.Equal(t, []any{"Ops", true}, []any{space.Name, space.Private})
	assert.Empty(t, must(c.Spaces.List(ctx, ws, Listing{Archived: true})))

	folder := must(c.Folders.Create(ctx, space.ID, FolderCreate{Name: "A"}))
	inner := must(c.Folders.Create(ctx, space.ID, FolderCreate{Name: "B", ParentFolderID: folder.ID}))
	assert.Equal(t, "C", must(c.Folders.Rename(ctx, inner.ID, "C")).Name)
	assert.Len(t, must(c.Folders.Get(ctx, folder.ID, FolderOptions{Subfolders: true})).Folders, 1)
	assert.NoError(t, c.Folders.Move(ctx, inner.ID, FolderMove{SpaceID: fake.SpaceID, ParentFolderID: fake.FolderID, Position: Set(0), TaskTypes: map[int64]int64{1: 1}}))
	assert.Equal(t, fake.FolderID, must(c.Folders.Get(ctx, inner.ID, FolderOptions{})).ParentFolderID)
	assert.Empty(t, must(c.Folders.List(ctx, space.ID, Listing{Archived: true})))
	assert.Len(t, must(c.Folders.ListAll(ctx, ws)), 3)

	for _, in := range []Location{InSpace(space.ID), InFolder(folder.ID)} {
		list := must(c.Lists.Create(ctx, in, ListCreate{Name: "L", Content: "a", DueDate: At(noon), DueDateTime: true, Priority: PriorityHigh, Assignee: fake.UserID, Color: "red"}))
		assert.Equal(t, PriorityHigh, list.Priority)
		must(c.Lists.Update(ctx, list.ID, ListUpdate{Content: Set("b"), DueDate: Set(At(noon)), DueDateTime: true, Priority: Set(PriorityLow), Assignee: Set[int64](fake.MemberID), Color: Set("blue")}))
		list = must(c.Lists.Update(ctx, list.ID, ListUpdate{Markdown: Set("c"), UnsetColor: true}))
		assert.Equal(t, []any{"L", "c", ""}, []any{list.Name, list.Content, list.Color.Name})
		assert.NoError(t, c.Lists.Delete(ctx, must(c.Lists.Create(ctx, in, ListCreate{Name: "M", Markdown: "*m*"})).ID))
		assert.Equal(t, "T", must(c.Templates.CreateList(ctx, in, must(c.Templates.Lists(ctx, ws))[0].ID, "T", TemplateOptions{TimeEstimates: Set(true), StartDate: noon})).Name)
		assert.Len(t, must(c.Lists.List(ctx, in, Listing{})), 2)
		assert.Empty(t, must(c.Lists.List(ctx, in, Listing{Archived: true})))
	}
	made := must(c.Templates.CreateFolder(ctx, space.ID, must(c.Templates.Folders(ctx, ws))[0].ID, FolderCreate{Name: "F", ParentFolderID: folder.ID}, TemplateOptions{TimeEstimates: Set(true)}))
	assert.Equal(t, "F", made.Name)
	assert.Equal(t, "T", must(c.Templates.CreateTask(ctx, fake.InfraListID, all(c.Templates.Tasks(ws))[0].ID, "T")).Name)
	assert.NoError(t, c.Workspaces.UpdateAccess(ctx, ws, "space", space.ID, AccessUpdate{Private: Set(false), Entries: []AccessEntry{{Kind: "user", ID: "81000002", Level: AccessEdit}}}))
	assert.False(t, must(c.Spaces.Get(ctx, space.ID)).Private)
	assert.NoError(t, c.Folders.Delete(ctx, made.ID))
	assert.NoError(t, c.Spaces.Delete(ctx, space.ID))
	_, err := c.Spaces.Get(ctx, space.ID)
	assert.ErrorIs(t, err, ErrNotFound)
}

func people(t *testing.T, c *Client, _ *fake.Server) {
	assert.Equal(t, fake.OAuthToken, must(c.OAuth.Exchange(ctx, OAuthCode{ClientID: fake.OAuthClientID, ClientSecret: fake.OAuthClientSecret, Code: fake.OAuthCode})))
	assert.Equal(t, fake.UserEmail, must(c.Users.Me(ctx)).Email)
	assert.Positive(t, must(c.Workspaces.Seats(ctx, ws)).Members.Filled)
	assert.Contains(t, must(c.Workspaces.Plan(ctx, ws)).Name, "Enterprise")
	assert.Len(t, must(c.Workspaces.TaskTypes(ctx, ws)), 2)
	assert.Empty(t, must(c.Workspaces.Shared(ctx, ws)).Folders)
	assert.NotEmpty(t, must(c.Lists.Members(ctx, fake.SprintListID)))
	assert.NotEmpty(t, must(c.Tasks.Members(ctx, bug)))
	role, opts, on := must(c.Workspaces.Roles(ctx, ws, RoleOptions{Members: true}))[0].ID, MemberOptions{Shared: yes}, Set(true)

	user := must(c.Users.Invite(ctx, ws, UserInvite{Email: "new@example.com", CustomRoleID: role})).User.ID
	must(c.Users.Update(ctx, ws, user, UserUpdate{Username: Set("New")}))
	got := must(c.Users.Get(ctx, ws, user, opts)).User
	assert.Equal(t, []any{"New", role}, []any{got.Username, got.CustomRole.ID})

	rights := GuestRights{CanEditTags: on, CanSeeTimeSpent: on, CanSeeTimeEstimated: on, CanSeePointsEstimated: on, CanCreateViews: on, CustomRoleID: Set(role)}
	guest := must(c.Guests.Invite(ctx, ws, "guest@example.com", rights)).User.ID
	rights.CanEditTags = Set(false)
	assert.False(t, must(c.Guests.Update(ctx, ws, guest, rights)).CanEditTags)
	assert.True(t, must(c.Guests.Get(ctx, ws, guest)).CanCreateViews)
	assert.Len(t, must(c.Guests.ShareTask(ctx, bugKey, guest, PermissionRead, opts)).Shared.Tasks, 1)
	assert.Empty(t, must(c.Guests.UnshareTask(ctx, bugKey, guest, opts)).Shared.Tasks)
	for _, what := range []Location{InList(fake.SprintListID), InFolder(fake.FolderID)} {
		assert.Contains(t, string(must(c.Guests.Share(ctx, what, guest, PermissionEdit, opts)).Shared.JSON()), what.ID())
		assert.NotContains(t, string(must(c.Guests.Unshare(ctx, what, guest, opts)).Shared.JSON()), what.ID())
	}
	assert.NoError(t, errors.Join(c.Guests.Remove(ctx, ws, guest), c.Users.Remove(ctx, ws, user)))
	assert.Len(t, must(c.Workspaces.Get(ctx, ws)).Members, 4)

	group := must(c.Groups.Create(ctx, ws, GroupCreate{Name: "QA", Handle: "qa", Members: []int64{fake.UserID}}))
	must(c.Groups.Update(ctx, group.ID, GroupUpdate{Name: Set("Test"), Handle: Set("test"), Members: Change[int64]{Add: []int64{fake.MemberID}}}))
	assert.Len(t, must(c.Groups.List(ctx, ws, group.ID))[0].Members, 2)
	assert.NoError(t, c.Groups.Delete(ctx, group.ID))
	assert.NotEmpty(t, all(c.Workspaces.AuditLog(ws, AuditQuery{Applicability: "auth-and-security", PageRows: 2, Filter: AuditFilter{Status: "success"}})))
}

func goals(t *testing.T, c *Client, _ *fake.Server) {
	me := []int64{fake.UserID}
	goal := must(c.Goals.Create(ctx, ws, GoalCreate{Name: "G", Description: "d", DueDate: At(noon), Color: "#000000", Owners: me}))
	goal = must(c.Goals.Update(ctx, goal.ID, GoalUpdate{DueDate: Set(At(noon)), Color: Set("#111111"), AddOwners: []int64{fake.MemberID}, RemoveOwners: me}))
	assert.Equal(t, []any{"G", "d", fake.MemberName}, []any{goal.Name, goal.Description, goal.Owners[0].Username})
	result := must(c.Goals.AddKeyResult(ctx, goal.ID, KeyResultCreate{Name: "K", Type: "number", StepsEnd: 4, Unit: "km"}))
	must(c.Goals.UpdateKeyResult(ctx, result.ID, KeyResultUpdate{StepsCurrent: Set(1.0), Name: Set("K"), Unit: Set("km")}))
	assert.InDelta(t, 0.25, must(c.Goals.Get(ctx, goal.ID)).PercentCompleted, 1e-9)
	assert.NoError(t, errors.Join(c.Goals.DeleteKeyResult(ctx, result.ID), c.Goals.Delete(ctx, goal.ID)))
	assert.Len(t, must(c.Goals.List(ctx, ws, GoalQuery{IncludeCompleted: true})), 1)
}

func views(t *testing.T, c *Client, _ *fake.Server) {
	for _, in := range []Location{InWorkspace(ws), InSpace(fake.SpaceID), InFolder(fake.FolderID), InList(fake.InfraListID)} {
		layout := ViewLayout{Grouping: ViewGrouping{Field: "priority"}, Sorting: ViewSorting{Fields: []ViewSort{{Field: "dueDate", Dir: -1}}}}
		view := must(c.Views.Create(ctx, in, ViewCreate{Name: "V", Type: "list", ViewLayout: layout}))
		view = must(c.Views.Update(ctx, view.ID, ViewUpdate{ViewLayout: ViewLayout{Grouping: ViewGrouping{Dir: -1}}}))
		assert.Equal(t, []any{"V", "priority", -1, layout.Sorting}, []any{view.Name, view.Grouping.Field, view.Grouping.Dir, view.Sorting})
		before := must(c.Views.List(ctx, in))
		assert.NoError(t, c.Views.Delete(ctx, view.ID))
		assert.Len(t, must(c.Views.List(ctx, in)), len(before)-1)
	}
	assert.NotEmpty(t, all(c.Views.Tasks(fake.ViewID)))
}

func webhooks(t *testing.T, c *Client, _ *fake.Server) {
	hook := must(c.Webhooks.Create(ctx, ws, WebhookCreate{Endpoint: "https://example.com/h", Events: []EventType{EventTaskMoved},
		SpaceID: fake.SpaceID, FolderID: fake.FolderID, ListID: fake.BacklogListID, Task: bug}))
	assert.NotEmpty(t, hook.Secret)
	hook = must(c.Webhooks.Update(ctx, ws, hook.ID, WebhookUpdate{Endpoint: Set("https://example.com/i")}))
	assert.Equal(t, []any{"https://example.com/i", []EventType{EventTaskMoved}}, []any{hook.Endpoint, hook.Events})
	assert.NoError(t, c.Webhooks.Delete(ctx, hook.ID))
	_, err := c.Webhooks.Update(ctx, ws, hook.ID, WebhookUpdate{Status: Set("active")})
	assert.ErrorIs(t, err, ErrNotFound)
}

func chat(t *testing.T, c *Client, _ *fake.Server) {
	size, sam := PageSize{Limit: 1}, UserIDs{fake.MemberID}
	channel := must(c.Chat.CreateChannel(ctx, ws, ChannelCreate{Name: "ops", Description: "d", Topic: "t", Visibility: VisibilityPublic, UserIDs: sam})).ID
	placed := must(c.Chat.CreateChannel(ctx, ws, ChannelCreate{Location: InList(fake.InfraListID), Description: "d", Topic: "t", Visibility: VisibilityPublic, UserIDs: sam}))
	assert.Equal(t, Parent{ID: fake.InfraListID, Type: ParentList}, placed.Parent)
	assert.Equal(t, "DM", must(c.Chat.DirectChannel(ctx, ws, fake.MemberID)).Type)
	must(c.Chat.UpdateChannel(ctx, ws, channel, ChannelUpdate{Name: Set("o"), Description: Set("e"), Format: FormatPlain, Topic: Set("u"), Visibility: VisibilityPrivate, Location: InFolder(fake.FolderID)}))
	assert.Equal(t, "u", must(c.Chat.Channel(ctx, ws, channel, FormatPlain)).Topic)
	assert.Len(t, all(c.Chat.Followers(ws, channel, size)), 2)
	assert.Greater(t, len(all(c.Chat.Members(ws, channel, size))), 1)

	group := must(c.Groups.Create(ctx, ws, GroupCreate{Name: "QA"})).ID
	post := Post{Title: "News", Subtype: must(c.Chat.Subtypes(ctx, ws, "post"))[0]}
	full := MessageCreate{Content: "[@Sam Chen](#user_mention#81000002) [@Priya Patel](#user_mention#81000003)", Format: FormatMarkdown, Post: post,
		Assignee: fake.MemberID, GroupAssignee: group, Followers: sam, Reactions: []Reaction{{Name: "tada", UserID: fake.MemberID, Date: At(noon)}},
		TriagedAction: 1, TriagedObjectID: fake.TaskID, TriagedObjectType: 1}
	message := must(c.Chat.Send(ctx, ws, channel, full)).ID
	spare := must(c.Chat.Send(ctx, ws, channel, MessageCreate{Content: "spare"})).ID
	must(c.Chat.Reply(ctx, ws, message, full))
	must(c.Chat.Reply(ctx, ws, message, MessageCreate{Content: "two"}))
	assert.Len(t, all(c.Chat.Messages(ws, channel, MessageQuery{PageSize: size, Format: FormatPlain})), 2)
	assert.Len(t, all(c.Chat.Replies(ws, message, MessageQuery{PageSize: size, Format: FormatPlain})), 2)
	assert.Len(t, all(c.Chat.TaggedUsers(ws, message, size)), 2)
	assert.Equal(t, "heart", must(c.Chat.React(ctx, ws, message, "heart")).Name)
	assert.Len(t, all(c.Chat.Reactions(ws, message, size)), 2)
	assert.True(t, must(c.Chat.UpdateMessage(ctx, ws, message, MessageUpdate{Content: Set("x"), Format: FormatPlain, Post: post, Assignee: fake.UserID, GroupAssignee: group, Resolved: Set(true)})).Resolved)
	query := ChannelQuery{PageSize: size, Format: FormatPlain, Following: true, IncludeClosed: true, WithMessageSince: time.UnixMilli(1), Types: []string{"CHANNEL"}}
	assert.Len(t, all(c.Chat.Channels(ws, query)), 2)
	assert.NoError(t, errors.Join(c.Chat.Unreact(ctx, ws, message, "heart"), c.Chat.DeleteMessage(ctx, ws, spare), c.Chat.DeleteChannel(ctx, ws, channel)))
	assert.Len(t, all(c.Chat.Channels(ws, query)), 1)
}

func docs(t *testing.T, c *Client, _ *fake.Server) {
	var doc string
	for range 11 {
		doc = must(c.Docs.Create(ctx, ws, DocCreate{Name: "D", Parent: Parent{ID: fake.InfraListID, Type: ParentList}, Visibility: VisibilityPublic, CreatePage: Set(false)})).ID
	}
	assert.Len(t, all(c.Docs.List(ws, DocQuery{PageSize: PageSize{Limit: 1}, CreatorID: fake.UserID, ParentID: fake.InfraListID, ParentType: ParentList})), 11)
	assert.Empty(t, all(c.Docs.List(ws, DocQuery{ID: "none", Deleted: true, Archived: true})))
	assert.Equal(t, "D", must(c.Docs.Get(ctx, ws, doc)).Name)
	top := must(c.Docs.CreatePage(ctx, ws, doc, PageCreate{Name: "Top"})).ID
	page := must(c.Docs.CreatePage(ctx, ws, doc, PageCreate{Name: "P", Subtitle: "s", Content: "one", Format: FormatMarkdown, ParentPageID: top})).ID
	assert.NoError(t, c.Docs.UpdatePage(ctx, ws, doc, page, PageUpdate{Content: Set("two"), Mode: EditAppend, Format: FormatMarkdown}))
	assert.NoError(t, c.Docs.UpdatePage(ctx, ws, doc, page, PageUpdate{Name: Set("Q"), Subtitle: Set("t")}))
	assert.NoError(t, c.Docs.DeletePage(ctx, ws, doc, must(c.Docs.CreatePage(ctx, ws, doc, PageCreate{Name: "Gone"})).ID))
	assert.Regexp(t, `^one\s*two\s*$`, must(c.Docs.Page(ctx, ws, doc, page, FormatPlain)).Content)
	assert.Equal(t, "Q", must(c.Docs.Outline(ctx, ws, doc, 0))[0].Pages[0].Name)
	assert.Equal(t, "t", must(c.Docs.Pages(ctx, ws, doc, PageOptions{Format: FormatMarkdown}))[0].Pages[0].Subtitle)
}
