package clickuptools

import (
	"cmp"
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func guestTools() group {
	return group{
		guestInvite, guestGet, guestUpdate, guestRemove,
		guestShareTask, guestUnshareTask, guestShareList, guestUnshareList, guestShareFolder, guestUnshareFolder,
	}
}

type guestRights struct {
	EditTags    *bool      `json:"can_edit_tags" clear:"false" help:"May edit tags"`
	SeeTime     *bool      `json:"can_see_time_spent" clear:"false" help:"May see tracked time"`
	CreateViews *bool      `json:"can_create_views" clear:"false" help:"May create views"`
	SeeEstimate *bool      `json:"can_see_time_estimated" clear:"false" mcp:"-" help:"May see time estimates"`
	SeePoints   *bool      `json:"can_see_points_estimated" clear:"false" mcp:"-" help:"May see points"`
	Role        customRole `json:"custom_role_id" cli:"custom-role-id,role" mcp:"-"`
}

func (r guestRights) rights() clickup.GuestRights {
	return clickup.GuestRights{
		CanEditTags: clickup.SetIf(r.EditTags), CanSeeTimeSpent: clickup.SetIf(r.SeeTime), CanCreateViews: clickup.SetIf(r.CreateViews),
		CanSeeTimeEstimated: clickup.SetIf(r.SeeEstimate), CanSeePointsEstimated: clickup.SetIf(r.SeePoints), CustomRoleID: r.Role.change(),
	}
}

type guestInviteArgs struct {
	inWorkspace
	Email string `json:"email" change:"true" required:"" help:"Who to invite"`
	guestRights
}

var guestInvite = def[guestInviteArgs]{
	Name: "clickup_guest_invite", Group: "guest", Class: tool.Write, Admin: true,
	Description: "Invite a guest: someone external, who sees only what is shared (Enterprise).",
	Columns:     "id,email", CommandColumns: personCommandColumns,
	Run: func(ctx context.Context, c *call, a guestInviteArgs) (tool.Result, error) {
		if tool.IsCommand(ctx) { // a switch that is left out is off, whatever ClickUp's default
			off := new(false)
			a.EditTags, a.SeeTime, a.CreateViews = cmp.Or(a.EditTags, off), cmp.Or(a.SeeTime, off), cmp.Or(a.CreateViews, off)
		}
		guest, err := c.Guests.Invite(ctx, a.Workspace.ID, a.Email, a.rights())
		return rowsBy(memberRow, guest), err
	},
}

type whichGuest struct {
	Guest person `json:"guest_id" required:"" cli:"<GUEST_ID>" help:"Name, email or id"`
}

type guestArgs struct {
	inWorkspace
	whichGuest
}

const guestDetailColumns = ",can_edit_tags?,can_see_time_spent?,can_create_views?,shared.tasks.name?,shared.lists.name?,shared.folders.name?"

var guestGet = def[guestArgs]{
	Name: "clickup_guest_get", Group: "guest", Class: tool.Read,
	Description: "Get a guest's rights and shares.",
	Columns:     "user,role,id,email,custom_role?" + guestDetailColumns, CommandColumns: personCommandColumns + guestDetailColumns,
	Run: func(ctx context.Context, c *call, a guestArgs) (tool.Result, error) {
		guest, err := c.Guests.Get(ctx, a.Workspace.ID, a.Guest.ID)
		return rowsBy(memberRow, guest), err
	},
}

type guestUpdateArgs struct {
	guestArgs
	guestRights
}

var guestUpdate = def[guestUpdateArgs]{
	Name: "clickup_guest_update", Group: "guest", Class: tool.Write, Admin: true,
	Description: "Change what a guest may do: edit tags, see tracked time, create views.",
	Columns:     personCommandColumns,
	Run: func(ctx context.Context, c *call, a guestUpdateArgs) (tool.Result, error) {
		guest, err := c.Guests.Update(ctx, a.Workspace.ID, a.Guest.ID, a.rights())
		return memberChanged(guest, "Guest %d updated", a.Guest.ID), err
	},
}

var guestRemove = def[guestArgs]{
	Name: "clickup_guest_remove", Group: "guest", Class: tool.Destructive, Admin: true,
	Description: "Remove a guest from the workspace.",
	Run: func(ctx context.Context, c *call, a guestArgs) (tool.Result, error) {
		return done(c.Guests.Remove(ctx, a.Workspace.ID, a.Guest.ID), "Guest %d removed", a.Guest.ID)
	},
}

type guestAccess struct {
	Permission clickup.Permission `json:"permission" required:"" enum:"read,comment,edit,create" help:"create is full access"`
}

type guestTaskArgs struct {
	Task task `json:"task_id" required:"" cli:"<TASK_ID>"`
	whichGuest
}

type guestShareTaskArgs struct {
	guestTaskArgs
	guestAccess
}

var guestShareTask = def[guestShareTaskArgs]{
	Name: "clickup_guest_share_task", Group: "guest", Class: tool.Write, Admin: true,
	Description: "Give a guest access to a task.",
	Columns:     personCommandColumns,
	Run: func(ctx context.Context, c *call, a guestShareTaskArgs) (tool.Result, error) {
		guest, err := c.Guests.ShareTask(ctx, a.Task.Ref, a.Guest.ID, a.Permission, clickup.MemberOptions{})
		return memberChanged(guest, "Task %s shared with guest %d", a.Task.Ref, a.Guest.ID), err
	},
}

var guestUnshareTask = def[guestTaskArgs]{
	Name: "clickup_guest_unshare_task", Group: "guest", Class: tool.Destructive, Admin: true,
	Description: "End a guest's access to a task.",
	Run: func(ctx context.Context, c *call, a guestTaskArgs) (tool.Result, error) {
		_, err := c.Guests.UnshareTask(ctx, a.Task.Ref, a.Guest.ID, clickup.MemberOptions{})
		return done(err, "Task %s is not shared with guest %d now", a.Task.Ref, a.Guest.ID)
	},
}

type guestListArgs struct {
	List list `json:"list_id" required:"" cli:"<LIST_ID>"`
	whichGuest
}

type guestShareListArgs struct {
	guestListArgs
	guestAccess
}

var guestShareList = def[guestShareListArgs]{
	Name: "clickup_guest_share_list", Group: "guest", Class: tool.Write, Admin: true,
	Description: "Give a guest access to a list.",
	Columns:     personCommandColumns,
	Run: func(ctx context.Context, c *call, a guestShareListArgs) (tool.Result, error) {
		guest, err := c.Guests.Share(ctx, clickup.InList(a.List.ID), a.Guest.ID, a.Permission, clickup.MemberOptions{})
		return memberChanged(guest, "List %s shared with guest %d", a.List.ID, a.Guest.ID), err
	},
}

var guestUnshareList = def[guestListArgs]{
	Name: "clickup_guest_unshare_list", Group: "guest", Class: tool.Destructive, Admin: true,
	Description: "End a guest's access to a list.",
	Run: func(ctx context.Context, c *call, a guestListArgs) (tool.Result, error) {
		_, err := c.Guests.Unshare(ctx, clickup.InList(a.List.ID), a.Guest.ID, clickup.MemberOptions{})
		return done(err, "List %s is not shared with guest %d now", a.List.ID, a.Guest.ID)
	},
}

type guestFolderArgs struct {
	Folder folder `json:"folder_id" required:"" cli:"<FOLDER_ID>"`
	whichGuest
}

type guestShareFolderArgs struct {
	guestFolderArgs
	guestAccess
}

var guestShareFolder = def[guestShareFolderArgs]{
	Name: "clickup_guest_share_folder", Group: "guest", Class: tool.Write, Admin: true,
	Description: "Give a guest access to a folder.",
	Columns:     personCommandColumns,
	Run: func(ctx context.Context, c *call, a guestShareFolderArgs) (tool.Result, error) {
		guest, err := c.Guests.Share(ctx, clickup.InFolder(a.Folder.ID), a.Guest.ID, a.Permission, clickup.MemberOptions{})
		return memberChanged(guest, "Folder %s shared with guest %d", a.Folder.ID, a.Guest.ID), err
	},
}

var guestUnshareFolder = def[guestFolderArgs]{
	Name: "clickup_guest_unshare_folder", Group: "guest", Class: tool.Destructive, Admin: true,
	Description: "End a guest's access to a folder.",
	Run: func(ctx context.Context, c *call, a guestFolderArgs) (tool.Result, error) {
		_, err := c.Guests.Unshare(ctx, clickup.InFolder(a.Folder.ID), a.Guest.ID, clickup.MemberOptions{})
		return done(err, "Folder %s is not shared with guest %d now", a.Folder.ID, a.Guest.ID)
	},
}
