package clickup

import (
	"cmp"
	"context"
	"fmt"
	"strconv"
	"strings"
)

// UserService reads the caller, and manages the members of a workspace.
type UserService struct{ c *Client }

// User is a person. Most replies fill in only the id, name and email.
type User struct {
	Raw
	ID             int64      `json:"id"`
	Username       string     `json:"username"` // empty until an invitation is accepted
	Email          string     `json:"email"`
	Initials       string     `json:"initials"`
	Color          string     `json:"color"`
	ProfilePicture string     `json:"profilePicture"`
	Timezone       string     `json:"timezone"`
	WeekStartDay   int        `json:"week_start_day"`
	Role           Role       `json:"role"`
	CustomRole     CustomRole `json:"custom_role"`
	LastActive     Time       `json:"last_active"`
	DateJoined     Time       `json:"date_joined"`
	DateInvited    Time       `json:"date_invited"`
}

func userID(u User) int64 { return u.ID }

// Role is what a person is in a workspace.
type Role int

// The roles.
const (
	RoleOwner Role = iota + 1
	RoleAdmin
	RoleMember
	RoleGuest
)

// Member is a user or a guest as a workspace knows them.
type Member struct {
	Raw
	User                  User   `json:"user"`
	InvitedBy             User   `json:"invited_by"`
	Shared                Shared `json:"shared"`
	CanEditTags           bool   `json:"can_edit_tags"`
	CanSeeTimeSpent       bool   `json:"can_see_time_spent"`
	CanSeeTimeEstimated   bool   `json:"can_see_time_estimated"`
	CanSeePointsEstimated bool   `json:"can_see_points_estimated"`
	CanCreateViews        bool   `json:"can_create_views"`
}

// Me returns the user whose token this is.
//
// ClickUp operation: GetAuthorizedUser.
func (s UserService) Me(ctx context.Context) (User, error) {
	return fetch[User](ctx, s.c.get("/v2/user").under("user"))
}

// MemberOptions chooses how much of a member or a guest is returned.
type MemberOptions struct {
	// Shared set to false leaves out what is shared with them.
	Shared *bool `url:"include_shared"`
}

// Get returns a member of a workspace. It needs the Enterprise plan.
//
// ClickUp operation: GetUser.
func (s UserService) Get(ctx context.Context, workspaceID string, userID int64, opts MemberOptions) (Member, error) {
	return fetch[Member](ctx, s.c.get("/v2/team/{team_id}/user/{user_id}", workspaceID, userID).query(opts).under("member"))
}

// UserInvite is an invitation to join a workspace.
type UserInvite struct {
	Email        string `json:"email"`
	Admin        bool   `json:"admin"`
	CustomRoleID int64  `json:"custom_role_id,omitzero"`
}

// Invite invites a person to a workspace. It needs the Enterprise plan.
//
// ClickUp operation: InviteUserToWorkspace.
func (s UserService) Invite(ctx context.Context, workspaceID string, invite UserInvite) (Member, error) {
	return invited(ctx, s.c.post("/v2/team/{team_id}/user", workspaceID).body(invite), invite.Email)
}

// invited picks the newcomer out of the whole workspace, which is what ClickUp answers with.
func invited(ctx context.Context, r request, email string) (Member, error) {
	workspace, err := fetch[Workspace](ctx, r.needs("email", email).under("team"))
	if err != nil {
		return Member{}, err
	}
	for _, member := range workspace.Members {
		if strings.EqualFold(member.User.Email, strings.TrimSpace(email)) {
			return member, nil
		}
	}
	return Member{}, fmt.Errorf("%w: %s is not among the members of workspace %s", ErrIgnored, email, workspace.ID)
}

// UserUpdate is a change to a member.
type UserUpdate struct {
	Username     Optional[string] `json:"username,omitzero"`
	Admin        Optional[bool]   `json:"admin,omitzero"`
	CustomRoleID Optional[int64]  `json:"custom_role_id,omitzero"`
}

// Update changes a member. ClickUp wants every field, so the member is read first
// for those that update leaves alone. It needs the Enterprise plan.
//
// ClickUp operation: EditUserOnWorkspace.
func (s UserService) Update(ctx context.Context, workspaceID string, userID int64, update UserUpdate) (Member, error) {
	r := s.c.put("/v2/team/{team_id}/user/{user_id}", workspaceID, userID).changes(update).under("member")
	if r.err == nil && (update.Username.IsZero() || update.Admin.IsZero() || update.CustomRoleID.IsZero()) {
		now, err := s.Get(ctx, workspaceID, userID, MemberOptions{})
		if err != nil {
			return Member{}, err
		}
		r = r.body(UserUpdate{
			Username:     cmp.Or(update.Username, Set(now.User.Username)),
			Admin:        cmp.Or(update.Admin, Set(now.User.Role == RoleAdmin || now.User.Role == RoleOwner)),
			CustomRoleID: cmp.Or(update.CustomRoleID, given(now.User.CustomRole.ID)),
		})
	}
	member, err := fetch[Member](ctx, r)
	if err != nil {
		return member, err
	}
	user := member.User
	return member, applied{
		"username": shows(update.Username, user.Username),
		"role":     shows(update.Admin, user.Role == RoleAdmin || user.Role == RoleOwner),
	}.check("user", fmt.Sprint(userID), user.Raw)
}

// Remove takes a member out of a workspace. It needs the Enterprise plan.
//
// ClickUp operation: RemoveUserFromWorkspace.
func (s UserService) Remove(ctx context.Context, workspaceID string, userID int64) error {
	return s.c.delete("/v2/team/{team_id}/user/{user_id}", workspaceID, userID).do(ctx)
}

// DisplayName returns the person's name, or for one who has yet to join their email, or else their id.
func (u User) DisplayName() string { return cmp.Or(u.Username, u.Email, strconv.FormatInt(u.ID, 10)) }
