package clickuptest

import (
	"cmp"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

func memberRoutes() routes {
	r := routes{"GET /v2/team/{team}/customroles": getCustomRoles}
	for _, kind := range []string{"user", "guest"} {
		all := " /v2/team/{team}/" + kind
		one := all + "/{" + kind + "}"
		r["POST"+all] = enterprise(invite)
		r["GET"+one] = enterprise(func(c *call) any { return c.memberDetail(c.member(c.workspace())) })
		r["PUT"+one] = enterprise(updateMember)
		r["DELETE"+one] = enterprise(removeMember)
	}
	return r
}

type customRole struct {
	roleRef
	TeamID    string  `json:"team_id"`
	Inherited int     `json:"inherited_role"`
	Created   millis  `json:"date_created"`
	Members   []int64 `json:"members,omitzero"` // filled in only in a reply
}

func getCustomRoles(c *call) any {
	ws := c.workspace()
	return keyed("custom_roles", each.Of(ws.roles, func(role *customRole) customRole {
		r := *role
		if c.flag("include_members") {
			holders := where(ws.members, func(m *member) bool { return m.customRole == &role.roleRef })
			r.Members = each.Of(holders, func(m *member) int64 { return m.ID })
		}
		return r
	}))
}

// member returns the user or guest that the path names. Neither is found as the other.
func (c *call) member(ws *workspace) *member {
	id := cmp.Or(c.params["guest"], c.params["user"])
	demandDigits(id)
	return found(find(ws.members, func(m *member) bool {
		return m.ID == atoi(id) && (m.role == roleGuest) == (c.params["guest"] != "")
	}), "User")
}

func (c *call) memberDetail(m *member) any {
	r := struct {
		memberReply
		Shared *sharedItems `json:"shared,omitempty"`
	}{memberReply: m.reply()}
	if c.query.Get("include_shared") != "false" {
		r.Shared = c.sharedWith(m)
	}
	if m.role == roleGuest {
		return keyed("guest", r)
	}
	return keyed("member", r)
}

func (c *call) changeMember(m *member) {
	body := decode[struct {
		Username nullString
		Admin    *bool
		RoleID   integer `json:"custom_role_id"`
	}](c)
	rights := m.rights
	unmarshal(c.body, &rights)
	if body.RoleID != 0 {
		m.customRole = &found(find(m.ws.roles, func(r *customRole) bool { return r.ID == int64(body.RoleID) }), "Role").roleRef
	}
	m.rights, m.Username = rights, cmp.Or(body.Username, m.Username)
	if body.Admin != nil && (m.role == roleAdmin || m.role == roleMember) {
		if m.role = roleMember; *body.Admin {
			m.role = roleAdmin
		}
	}
}

// invite answers with the whole workspace, not with the person.
func invite(c *call) any {
	ws, email := c.workspace(), decode[struct{ Email string }](c).Email
	demand(validText("email", email), "Email invalid")
	demand(find(ws.members, func(m *member) bool { return strings.EqualFold(m.Email, email) }) == nil, "User is already in this workspace")
	m := &member{user: c.newUser("", email), ws: ws, role: roleMember, invitedBy: c.user, invited: c.now, shared: map[string]string{}}
	if strings.HasSuffix(c.path, "/guest") {
		m.role = roleGuest
	}
	c.changeMember(m)
	ws.members = append(ws.members, m)
	c.audit(ws, "user-activity", "INVITE_TO_WORKSPACE", "success")

	type role struct {
		roleRef
		Custom    bool `json:"custom"`
		Inherited int  `json:"inherited_role,omitempty"`
	}
	roles := each.Of([]int{roleOwner, roleAdmin, roleMember, roleGuest}, func(id int) role { return role{roleRef: roleRef{int64(id), roleName(id)}} })
	return keyed("team", struct {
		workspaceReply
		Roles []role `json:"roles"`
	}{ws.reply(), append(roles, each.Of(ws.roles, func(r *customRole) role { return role{r.roleRef, true, r.Inherited} })...)})
}

func updateMember(c *call) any {
	m := c.member(c.workspace())
	c.changeMember(m)
	return c.memberDetail(m)
}

func removeMember(c *call) any {
	m := c.member(c.workspace())
	demand(m.role != roleOwner, "The owner cannot be removed")
	m.ws.members = without(m.ws.members, m)
	c.audit(m.ws, "user-activity", "REMOVE_FROM_WORKSPACE", "success")
	return keyed("team", m.ws.reply())
}
