package clickuptools

import (
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func userTools() group { return group{userInvite, userGet, userUpdate, userRemove} }

const personCommandColumns = "id,username,email,role"

// memberRow lifts the facts that ClickUp nests under "user".
func memberRow(m clickup.Member) compact.Row {
	cells := compact.Flatten(row(m.User), compact.Options{Fields: strings.Split(personCommandColumns, ",")})
	roles := map[clickup.Role]string{clickup.RoleOwner: "owner", clickup.RoleAdmin: "admin", clickup.RoleMember: "member", clickup.RoleGuest: "guest"}
	return compact.Row{JSON: m.JSON(), Computed: append(cells,
		compact.Cell{Key: "role_name", Text: roles[m.User.Role]},
		compact.Cell{Key: "custom_role", Text: m.User.CustomRole.Name},
	)}
}

// memberChanged confirms a write, and shows a shell the member if ClickUp answered with one.
func memberChanged(m clickup.Member, format string, args ...any) tool.Result {
	if m.User.ID == 0 {
		return tool.Messagef(format, args...)
	}
	return confirmed(memberRow(m), format, args...)
}

type customRole struct {
	said
	ID int64
}

func (customRole) Help() string { return "Custom role name or id" }

func (r *customRole) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, r.said, &r.ID, c.names.CustomRole)
}

func (r customRole) change() clickup.Optional[int64] {
	if !r.given() {
		return clickup.Optional[int64]{}
	}
	return clickup.Set(r.ID)
}

type userInviteArgs struct {
	inWorkspace
	Email string     `json:"email" required:"" help:"Who to invite"`
	Admin bool       `json:"admin" help:"As an admin"`
	Role  customRole `json:"custom_role_id" cli:"custom-role-id,role" mcp:"-"`
}

var userInvite = def[userInviteArgs]{
	Name: "clickup_user_invite", Group: "user", Class: tool.Write, Admin: true,
	Description: "Invite a member to the workspace by email, using a paid seat (Enterprise).",
	Columns:     "id,username,email", CommandColumns: personCommandColumns,
	Run: func(ctx context.Context, c *call, a userInviteArgs) (tool.Result, error) {
		member, err := c.Users.Invite(ctx, a.Workspace.ID, clickup.UserInvite{Email: a.Email, Admin: a.Admin, CustomRoleID: a.Role.ID})
		return rowsBy(memberRow, member), err
	},
}

type userArgs struct {
	inWorkspace
	User person `json:"user_id" required:"" cli:"<ID>"`
}

var userGet = def[userArgs]{
	Name: "clickup_user_get", Group: "user", Class: tool.Read,
	Description: "Get a member's profile and role (Enterprise).",
	Columns:     "user,role,role_name,id,email,custom_role?", CommandColumns: personCommandColumns + ",custom_role?",
	Run: func(ctx context.Context, c *call, a userArgs) (tool.Result, error) {
		member, err := c.Users.Get(ctx, a.Workspace.ID, a.User.ID, clickup.MemberOptions{})
		return rowsBy(memberRow, member), err
	},
}

type userUpdateArgs struct {
	userArgs
	Username string     `json:"username" help:"New name"`
	Admin    *bool      `json:"admin" clear:"false" help:"true makes them an admin, false a member"`
	Role     customRole `json:"custom_role_id" cli:"custom-role-id,role" mcp:"-"`
}

var userUpdate = def[userUpdateArgs]{
	Name: "clickup_user_update", Group: "user", Class: tool.Write, Admin: true,
	Description: "Rename a member, or grant or revoke admin rights (Enterprise).",
	Columns:     personCommandColumns,
	Run: func(ctx context.Context, c *call, a userUpdateArgs) (tool.Result, error) {
		member, err := c.Users.Update(ctx, a.Workspace.ID, a.User.ID, clickup.UserUpdate{
			Username: unlessEmpty(strings.TrimSpace(a.Username)), Admin: clickup.SetIf(a.Admin), CustomRoleID: a.Role.change(),
		})
		return memberChanged(member, "User %d updated", a.User.ID), err
	},
}

var userRemove = def[userArgs]{
	Name: "clickup_user_remove", Group: "user", Class: tool.Destructive, Admin: true,
	Description: "Remove a member from the workspace (Enterprise).",
	Run: func(ctx context.Context, c *call, a userArgs) (tool.Result, error) {
		return done(c.Users.Remove(ctx, a.Workspace.ID, a.User.ID), "User %d removed", a.User.ID)
	},
}
