package clickuptest

import (
	"net/http"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func workspaceRoutes() routes {
	return routes{
		"GET /v2/team":                    getWorkspaces,
		"GET /v2/team/{team}/seats":       getSeats,
		"GET /v2/team/{team}/plan":        getPlan,
		"GET /v2/team/{team}/custom_item": getTaskTypes,
		"GET /v2/task/{task}/member":      getTaskMembers,
		"GET /v2/list/{list}/member":      getListMembers,
	}
}

type workspace struct {
	place
	members     []*member
	private     map[string]bool // by the id of a task, place or other object
	tasks       []*task         // oldest first, deleted ones too
	customIDs   map[string]*task
	taskTypes   []*taskType
	groups      []*group
	roles       []*customRole
	docs        []*doc
	channels    []*channel
	goals       []*goal
	views       []*view
	webhooks    []*webhook
	timeEntries []*timeEntry
	timeTags    []*tag
	events      []auditEvent
	fieldWrites int
}

const (
	roleOwner = iota + 1
	roleAdmin
	roleMember
	roleGuest
)

func roleName(role int) string { return [...]string{"owner", "admin", "member", "guest"}[role-1] }

// member is a user's standing in one workspace.
type member struct {
	*user
	ws              *workspace
	role            int
	customRole      *roleRef
	invitedBy       *user
	invited, joined millis
	shared          map[string]string // permission levels by object id
	rights          guestRights
}

type roleRef struct {
	ID   int64  `json:"id"`
	Name string `json:"name"`
}

type guestRights struct {
	EditTags         bool `json:"can_edit_tags"`
	SeeTimeSpent     bool `json:"can_see_time_spent"`
	SeeTimeEstimated bool `json:"can_see_time_estimated"`
	SeePoints        bool `json:"can_see_points_estimated"`
	CreateViews      bool `json:"can_create_views"`
}

type taskType struct {
	ID          int64  `json:"id"`
	Name        string `json:"name"`
	NamePlural  string `json:"name_plural"`
	Description string `json:"description"`
}

func (c *call) newWorkspace(id, name string, owner *user) *workspace {
	ws := &workspace{private: map[string]bool{}, customIDs: map[string]*task{}}
	ws.place = place{id: id, name: name, kind: kindWorkspace, ws: ws}
	c.workspaces = append(c.workspaces, ws)
	c.join(ws, owner, roleOwner)
	return ws
}

func (c *call) join(ws *workspace, u *user, role int) *member {
	m := &member{user: u, ws: ws, role: role, invited: c.now, joined: c.now, shared: map[string]string{}}
	if role != roleOwner {
		m.invitedBy = ws.members[0].user
	}
	ws.members = append(ws.members, m)
	return m
}

func (ws *workspace) member(id int64) *member {
	return find(ws.members, func(m *member) bool { return m.ID == id })
}

// person returns the member that a body names, or nil for zero.
func (ws *workspace) person(id integer) *user {
	if id == 0 {
		return nil
	}
	m := ws.member(int64(id))
	demand(m != nil, "User %d is not in this workspace", id)
	return m.user
}

func (ws *workspace) people(ids []integer) []*user {
	return with(nil, without(each.Of(ids, ws.person), nil)...)
}

// changePeople applies an update to a set of people. Removing a stranger does nothing.
func (ws *workspace) changePeople(set []*user, change delta[integer]) []*user {
	return where(with(set, ws.people(change.Add)...), func(u *user) bool { return !slices.Contains(change.Rem, integer(u.ID)) })
}

func (c *call) workspace() *workspace { return c.workspaceByID(c.params["team"]) }

func (c *call) workspaceByID(id string) *workspace {
	ws := find(c.workspaces, func(ws *workspace) bool { return ws.id == id && c.belongsTo(ws) })
	if ws == nil && c.v3() {
		fail(http.StatusUnauthorized, "OAUTH_192", "Workspace not authorized")
	}
	if ws == nil {
		demandDigits(id)
		failUnauthorized()
	}
	return ws
}

func (c *call) belongsTo(ws *workspace) bool { return ws.member(c.user.ID) != nil }

type workspaceReply struct {
	ID      string        `json:"id"`
	Name    string        `json:"name"`
	Color   string        `json:"color"`
	Avatar  nullString    `json:"avatar"`
	Members []memberReply `json:"members"`
}

type memberReply struct {
	User      memberUser `json:"user"`
	InvitedBy *inviter   `json:"invited_by,omitempty"`
	*guestRights
}

type memberUser struct {
	*user
	Role        int      `json:"role"`
	RoleSubtype int      `json:"role_subtype"`
	RoleKey     string   `json:"role_key"`
	CustomRole  *roleRef `json:"custom_role"`
	LastActive  millis   `json:"last_active"`
	DateJoined  millis   `json:"date_joined"`
	DateInvited millis   `json:"date_invited"`
}

type inviter struct {
	*user
	BannedDate millis `json:"banned_date"`
	Status     string `json:"status"`
}

func (ws *workspace) reply() workspaceReply {
	return workspaceReply{ID: ws.id, Name: ws.name, Color: "#40BC86", Members: each.Of(ws.members, (*member).reply)}
}

func (m *member) reply() memberReply {
	r := memberReply{User: memberUser{
		user: m.user, Role: m.role, RoleKey: roleName(m.role), CustomRole: m.customRole,
		LastActive: m.joined, DateJoined: m.joined, DateInvited: m.invited,
	}}
	if m.invitedBy != nil {
		r.InvitedBy = &inviter{user: m.invitedBy, Status: "active"}
	}
	if m.role == roleGuest {
		r.guestRights = &m.rights
	}
	return r
}

func getWorkspaces(c *call) any {
	return keyed("teams", each.Of(where(c.workspaces, c.belongsTo), (*workspace).reply))
}

func getSeats(c *call) any {
	const spare = 2
	ws := c.workspace()
	guests := count(ws.members, func(m *member) bool { return m.role == roleGuest })
	members := len(ws.members) - guests
	type memberSeats struct {
		Filled int `json:"filled_members_seats"`
		Total  int `json:"total_member_seats"`
		Empty  int `json:"empty_member_seats"`
	}
	type guestSeats struct {
		Filled int    `json:"filled_guest_seats"`
		Total  string `json:"total_guest_seats"`
		Empty  string `json:"empty_guest_seats"`
	}
	return struct {
		Members memberSeats `json:"members"`
		Guests  guestSeats  `json:"guests"`
	}{memberSeats{members, members + spare, spare}, guestSeats{guests, "Infinity", "Infinity"}}
}

func getPlan(c *call) any {
	c.workspace()
	names := map[Plan]string{Free: "Free Forever", Unlimited: "Unlimited", Business: "Business", Enterprise: "Enterprise"}
	return struct {
		Name string `json:"plan_name"`
		ID   Plan   `json:"plan_id"`
	}{names[c.plan], c.plan}
}

func getTaskTypes(c *call) any { return keyed("custom_items", orEmpty(c.workspace().taskTypes)) }

func getTaskMembers(c *call) any {
	t := c.task()
	return membersWhoSee(t.id, &t.list.place)
}

func getListMembers(c *call) any {
	l := c.list()
	return membersWhoSee(l.id, l.parent)
}

func membersWhoSee(id string, in *place) any {
	type profile struct {
		*user
		Info struct {
			DisplayProfile     *bool `json:"display_profile"`
			VerifiedAmbassador *bool `json:"verified_ambassador"`
			VerifiedConsultant *bool `json:"verified_consultant"`
			TopTierUser        *bool `json:"top_tier_user"`
		} `json:"profileInfo"`
	}
	members := where(in.ws.members, func(m *member) bool { return m.sees(id, in) })
	return keyed("members", each.Of(members, func(m *member) profile { return profile{user: m.user} }))
}
