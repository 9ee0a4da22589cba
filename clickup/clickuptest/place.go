package clickuptest

import (
	"net/http"
	"strings"
)

// placeKind has the numbers that ClickUp gives to a parent's type.
type placeKind int

const (
	kindSpace      placeKind = 4
	kindFolder     placeKind = 5
	kindList       placeKind = 6
	kindEverything placeKind = 7
	kindWorkspace  placeKind = 12
)

// place is what workspaces, spaces, folders and lists share: a position in the hierarchy, from
// which follow access, deletion and custom fields.
type place struct {
	id, name          string
	kind              placeKind
	ws                *workspace
	parent            *place
	archived, deleted bool
	fields            []*field
}

func (p *place) child(kind placeKind, id, name string) place {
	return place{id: id, name: name, kind: kind, ws: p.ws, parent: p}
}

// anyAbove reports whether p, or something that holds it, matches.
func (p *place) anyAbove(match func(*place) bool) bool {
	return p != nil && (match(p) || p.parent.anyAbove(match))
}

func (p *place) gone() bool { return p.anyAbove(func(p *place) bool { return p.deleted }) }

func (p *place) within(id string) bool { return p.anyAbove(func(p *place) bool { return p.id == id }) }

// sees reports whether m may read the object with this id, which is or lies in the place in.
// Guests read only what is shared with them, and so does everyone inside something private.
func (m *member) sees(id string, in *place) bool {
	switch {
	case m == nil:
		return false
	case m.shared[id] != "":
		return true
	case m.ws.private[id]:
		return false
	case in == nil:
		return m.role != roleGuest
	}
	return m.sees(in.id, in.parent)
}

func (c *call) seesObject(id string, in *place) bool {
	return !in.gone() && in.ws.member(c.user.ID).sees(id, in)
}

func (c *call) sees(p *place) bool { return c.seesObject(p.id, p) }

// listed reports whether p belongs in a listing, which has archived or live things but never both.
func (c *call) listed(p *place) bool { return c.sees(p) && p.archived == c.flag("archived") }

func (c *call) demandAccess(p *place) {
	if !c.sees(p) {
		failUnauthorized()
	}
}

func isDigits(id string) bool { return id != "" && strings.Trim(id, "0123456789") == "" }

func demandDigits(id string) {
	if !isDigits(id) {
		fail(http.StatusInternalServerError, "SHARD_001", "Internal server error")
	}
}

// place returns the list, folder, space or workspace that the path names.
func (c *call) place() *place {
	switch {
	case c.params["list"] != "":
		return &c.list().place
	case c.params["folder"] != "":
		return &c.folder().place
	case c.params["space"] != "":
		return &c.space().place
	}
	return &c.workspace().place
}

// placeIn returns a place of ws that a body names.
func (c *call) placeIn(ws *workspace, kind placeKind, id string) *place {
	var p *place
	switch kind {
	case kindSpace:
		p = &c.spaceByID(id).place
	case kindFolder:
		p = &c.folderByID(id).place
	case kindList:
		p = &c.listByID(id).place
	case kindEverything, kindWorkspace:
		p = &c.workspaceByID(id).place
	}
	demand(p != nil, "Parent type must be 4, 5, 6, 7 or 12")
	if p.ws != ws {
		failUnauthorized()
	}
	return p
}

// placeRef is how one reply mentions a place.
type placeRef struct {
	ID     string `json:"id"`
	Name   string `json:"name,omitempty"`
	Hidden *bool  `json:"hidden,omitempty"`
	Access *bool  `json:"access,omitempty"`
}

func (c *call) ref(p *place) placeRef {
	return placeRef{ID: p.id, Name: p.name, Access: new(c.sees(p))}
}

// parentRef is how views, docs and channels say where they are.
type parentRef struct {
	ID   string    `json:"id"`
	Type placeKind `json:"type"`
}
