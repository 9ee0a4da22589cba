package clickuptest

import (
	"cmp"
	"encoding/json"
	"maps"
	"net/http"

	"github.com/clickcrew/clickcrew/internal/each"
)

func spaceRoutes() routes {
	return routes{
		"GET /v2/team/{team}/space":  getSpaces,
		"POST /v2/team/{team}/space": createSpace,
		"GET /v2/space/{space}":      func(c *call) any { return c.space().reply() },
		"PUT /v2/space/{space}":      updateSpace,
		"DELETE /v2/space/{space}":   deletePlace,
	}
}

type space struct {
	place
	color             nullString
	adminCanManage    *bool
	multipleAssignees bool
	features          map[string]json.RawMessage // stored and shown, but not acted on
	statuses          []*status
	tags              []*tag
	idPrefix          string // of its tasks' custom ids, if they have any
}

func (c *call) newSpace(ws *workspace, id, name string) *space {
	on, off := json.RawMessage(`{"enabled":true}`), json.RawMessage(`{"enabled":false}`)
	sp := &space{
		place:             ws.child(kindSpace, id, name),
		multipleAssignees: true,
		statuses:          newStatuses("p"+id, []Status{{"to do", "open"}, {"complete", "closed"}}),
		features: map[string]json.RawMessage{
			"due_dates":         json.RawMessage(`{"enabled":true,"start_date":true,"remap_due_dates":false,"remap_closed_due_date":false}`),
			"time_tracking":     json.RawMessage(`{"enabled":true,"harvest":false,"rollup":false,"default_to_billable":2}`),
			"time_estimates":    json.RawMessage(`{"enabled":true,"rollup":false,"per_assignee":true}`),
			"scheduler_enabled": json.RawMessage(`false`),

			"points": on, "custom_items": on, "tags": on, "checklists": on, "milestones": on, "custom_fields": on,
			"remap_dependencies": on, "dependency_warning": on, "portfolios": on, "emails": on,
			"sprints": off, "status_pies": off,
		},
	}
	c.spaces = append(c.spaces, sp)
	return sp
}

func (c *call) space() *space { return c.spaceByID(c.params["space"]) }

func (c *call) spaceByID(id string) *space {
	demandDigits(id)
	sp := find(c.spaces, func(sp *space) bool { return sp.id == id && !sp.deleted })
	if sp == nil {
		fail(http.StatusNotFound, "PROJ_006", "Space not found")
	}
	c.demandAccess(&sp.place)
	return sp
}

type spaceReply struct {
	ID                string                     `json:"id"`
	Name              string                     `json:"name"`
	Color             nullString                 `json:"color"`
	Private           bool                       `json:"private"`
	Avatar            nullString                 `json:"avatar"`
	AdminCanManage    *bool                      `json:"admin_can_manage"`
	Statuses          []*status                  `json:"statuses"`
	MultipleAssignees bool                       `json:"multiple_assignees"`
	Features          map[string]json.RawMessage `json:"features"`
	Archived          bool                       `json:"archived"`
}

func (sp *space) reply() spaceReply {
	return spaceReply{
		ID: sp.id, Name: sp.name, Color: sp.color, Private: sp.ws.private[sp.id], AdminCanManage: sp.adminCanManage,
		Statuses: sp.statuses, MultipleAssignees: sp.multipleAssignees, Features: sp.features, Archived: sp.archived,
	}
}

type spaceBody struct {
	Name              string
	Color             nullString
	Private, Archived optional[bool]
	AdminCanManage    *bool          `json:"admin_can_manage"`
	MultipleAssignees optional[bool] `json:"multiple_assignees"`
	Features          map[string]json.RawMessage
}

func (c *call) changeSpace(sp *space, body spaceBody) spaceReply {
	sp.name, sp.color = cmp.Or(body.Name, sp.name), cmp.Or(body.Color, sp.color)
	sp.adminCanManage = cmp.Or(body.AdminCanManage, sp.adminCanManage)
	body.Archived.apply(&sp.archived)
	body.MultipleAssignees.apply(&sp.multipleAssignees)
	maps.Copy(sp.features, body.Features)
	if body.Private.set {
		c.setPrivate(sp.ws, sp.id, body.Private.value)
	}
	return sp.reply()
}

// setPrivate keeps the caller's own access.
func (c *call) setPrivate(ws *workspace, id string, private bool) {
	ws.private[id] = private
	if private {
		ws.member(c.user.ID).shared[id] = fullAccess
	}
}

func getSpaces(c *call) any {
	ws := c.workspace()
	spaces := where(c.spaces, func(sp *space) bool { return sp.ws == ws && c.listed(&sp.place) })
	return keyed("spaces", each.Of(spaces, (*space).reply))
}

func createSpace(c *call) any {
	ws, body := c.workspace(), decode[spaceBody](c)
	demandName("Space", body.Name)
	if c.plan == Free && count(c.spaces, func(sp *space) bool { return sp.ws == ws && !sp.deleted }) >= 5 {
		fail(http.StatusForbidden, "PAYWALL_004", "Your plan is limited to 5 usages of feature, 5 usage.")
	}
	return c.changeSpace(c.newSpace(ws, c.newID(), body.Name), body)
}

func updateSpace(c *call) any { return c.changeSpace(c.space(), decode[spaceBody](c)) }

func deletePlace(c *call) any {
	c.place().deleted = true
	return done{}
}
