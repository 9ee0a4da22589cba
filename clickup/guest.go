package clickup

import (
	"context"
	"fmt"
)

// GuestService manages guests and what is shared with them. It needs the Enterprise plan.
type GuestService struct{ c *Client }

// GuestRights is what a guest may do throughout a workspace.
type GuestRights struct {
	CanEditTags           Optional[bool]  `json:"can_edit_tags,omitzero"`
	CanSeeTimeSpent       Optional[bool]  `json:"can_see_time_spent,omitzero"`
	CanSeeTimeEstimated   Optional[bool]  `json:"can_see_time_estimated,omitzero"`
	CanSeePointsEstimated Optional[bool]  `json:"can_see_points_estimated,omitzero"`
	CanCreateViews        Optional[bool]  `json:"can_create_views,omitzero"`
	CustomRoleID          Optional[int64] `json:"custom_role_id,omitzero"`
}

// Invite invites a guest to a workspace.
//
// ClickUp operation: InviteGuestToWorkspace.
func (s GuestService) Invite(ctx context.Context, workspaceID, email string, rights GuestRights) (Member, error) {
	invite := struct {
		Email string `json:"email"`
		GuestRights
	}{email, rights}
	return invited(ctx, s.c.post("/v2/team/{team_id}/guest", workspaceID).fail(checkClearing(rights)).body(invite), email)
}

// Get returns a guest.
//
// ClickUp operation: GetGuest.
func (s GuestService) Get(ctx context.Context, workspaceID string, guestID int64) (Member, error) {
	return fetch[Member](ctx, s.c.get("/v2/team/{team_id}/guest/{guest_id}", workspaceID, guestID).under("guest"))
}

// Update changes the rights that are set.
//
// ClickUp operation: EditGuestOnWorkspace.
func (s GuestService) Update(ctx context.Context, workspaceID string, guestID int64, rights GuestRights) (Member, error) {
	guest, err := fetch[Member](ctx, s.c.put("/v2/team/{team_id}/guest/{guest_id}", workspaceID, guestID).changes(rights).under("guest"))
	if err != nil {
		return guest, err
	}
	return guest, applied{
		"can_edit_tags":            shows(rights.CanEditTags, guest.CanEditTags),
		"can_see_time_spent":       shows(rights.CanSeeTimeSpent, guest.CanSeeTimeSpent),
		"can_see_time_estimated":   shows(rights.CanSeeTimeEstimated, guest.CanSeeTimeEstimated),
		"can_see_points_estimated": shows(rights.CanSeePointsEstimated, guest.CanSeePointsEstimated),
		"can_create_views":         shows(rights.CanCreateViews, guest.CanCreateViews),
	}.check("guest", fmt.Sprint(guestID), guest.Raw)
}

// Remove takes a guest out of a workspace.
//
// ClickUp operation: RemoveGuestFromWorkspace.
func (s GuestService) Remove(ctx context.Context, workspaceID string, guestID int64) error {
	return s.c.delete("/v2/team/{team_id}/guest/{guest_id}", workspaceID, guestID).do(ctx)
}

// Permission is how much a guest may do with what is shared.
type Permission string

// The permissions, from least to most.
const (
	PermissionRead    Permission = "read"
	PermissionComment Permission = "comment"
	PermissionEdit    Permission = "edit"
	PermissionCreate  Permission = "create"
)

func (p Permission) grant(r request) request {
	r = r.needs("permission_level", string(p)).fail(oneOf("permission_level", p, PermissionRead, PermissionComment, PermissionEdit, PermissionCreate))
	return r.body(map[string]Permission{"permission_level": p})
}

// ShareTask shares a task with a guest.
//
// ClickUp operation: AddGuestToTask.
func (s GuestService) ShareTask(ctx context.Context, task TaskRef, guestID int64, level Permission, opts MemberOptions) (Member, error) {
	return fetch[Member](ctx, level.grant(s.c.post("/v2/task/{task_id}/guest/{guest_id}", task, guestID)).query(opts).under("guest"))
}

// UnshareTask undoes [GuestService.ShareTask].
//
// ClickUp operation: RemoveGuestFromTask.
func (s GuestService) UnshareTask(ctx context.Context, task TaskRef, guestID int64, opts MemberOptions) (Member, error) {
	return fetch[Member](ctx, s.c.delete("/v2/task/{task_id}/guest/{guest_id}", task, guestID).query(opts).under("guest"))
}

// Share shares a list or a folder with a guest.
//
// ClickUp operations: AddGuestToList, AddGuestToFolder.
func (s GuestService) Share(ctx context.Context, what Location, guestID int64, level Permission, opts MemberOptions) (Member, error) {
	r := s.c.post(what.path("guest/{guest_id}"), what.id, guestID).fail(what.mustBe("list", "folder"))
	return fetch[Member](ctx, level.grant(r).query(opts).under("guest"))
}

// Unshare undoes [GuestService.Share].
//
// ClickUp operations: RemoveGuestFromList, RemoveGuestFromFolder.
func (s GuestService) Unshare(ctx context.Context, what Location, guestID int64, opts MemberOptions) (Member, error) {
	r := s.c.delete(what.path("guest/{guest_id}"), what.id, guestID).fail(what.mustBe("list", "folder"))
	return fetch[Member](ctx, r.query(opts).under("guest"))
}
