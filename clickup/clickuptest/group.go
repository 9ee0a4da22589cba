package clickuptest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

func groupRoutes() routes {
	return routes{
		"GET /v2/group":              getGroups,
		"POST /v2/team/{team}/group": createGroup,
		"PUT /v2/group/{group}":      updateGroup,
		"DELETE /v2/group/{group}":   deleteGroup,
	}
}

type group struct {
	ID       string  `json:"id"`
	TeamID   string  `json:"team_id"`
	UserID   int64   `json:"userid"`
	Name     string  `json:"name"`
	Handle   string  `json:"handle"`
	Created  millis  `json:"date_created"`
	Initials string  `json:"initials"`
	Members  []*user `json:"members"`
	Avatar   struct {
		AttachmentID nullString `json:"attachment_id"`
		Color        nullString `json:"color"`
		Source       nullString `json:"source"`
		Icon         nullString `json:"icon"`
	} `json:"avatar"`
}

// group returns the group that a body names, or nil for "".
func (ws *workspace) group(id string) *group {
	g := find(ws.groups, func(g *group) bool { return g.ID == id })
	demand(g != nil || id == "", "Group %s is not in this workspace", id)
	return g
}

func (ws *workspace) groupsByID(ids []string) []*group { return without(each.Of(ids, ws.group), nil) }

func (c *call) group() (*workspace, *group) {
	return owned(c, "Group", func(ws *workspace) *group {
		return find(ws.groups, func(g *group) bool { return g.ID == c.params["group"] })
	})
}

// owned looks through the caller's workspaces for something whose path does not name one.
func owned[T any](c *call, kind string, look func(*workspace) *T) (*workspace, *T) {
	for _, ws := range where(c.workspaces, c.belongsTo) {
		if v := look(ws); v != nil {
			return ws, v
		}
	}
	panic(notFound(kind))
}

func getGroups(c *call) any {
	demand(c.query.Has("team_id"), "team_id is required")
	ids := strings.Split(strings.Join(c.query["group_ids"], ","), ",")
	return keyed("groups", where(c.workspaceByID(c.query.Get("team_id")).groups, func(g *group) bool {
		return !c.query.Has("group_ids") || slices.Contains(ids, g.ID)
	}))
}

func createGroup(c *call) any {
	ws := c.workspace()
	body := decode[struct {
		Name, Handle string
		Members      []integer
	}](c)
	demandName("Group", body.Name)
	g := &group{
		ID: c.newUUID(), TeamID: ws.id, UserID: c.user.ID, Name: body.Name, Created: c.now,
		Handle:   cmp.Or(body.Handle, strings.ToLower(strings.ReplaceAll(body.Name, " ", ""))),
		Initials: initials(body.Name), Members: ws.people(body.Members),
	}
	ws.groups = append(ws.groups, g)
	return g
}

func updateGroup(c *call) any {
	ws, g := c.group()
	body := decode[struct {
		Name, Handle string
		Members      delta[integer]
	}](c)
	g.Members = ws.changePeople(g.Members, body.Members)
	g.Name, g.Handle = cmp.Or(body.Name, g.Name), cmp.Or(body.Handle, g.Handle)
	g.Initials = initials(g.Name)
	return g
}

func deleteGroup(c *call) any {
	ws, g := c.group()
	ws.groups = without(ws.groups, g)
	return done{}
}
