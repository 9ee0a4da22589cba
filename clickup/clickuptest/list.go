package clickuptest

import (
	"cmp"
	"net/http"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func listRoutes() routes {
	create := func(c *call) any { return c.listDetail(c.createList()) }
	return routes{
		"GET /v2/folder/{folder}/list":  getLists,
		"GET /v2/space/{space}/list":    getLists,
		"POST /v2/folder/{folder}/list": create,
		"POST /v2/space/{space}/list":   create,
		"GET /v2/list/{list}":           getList,
		"PUT /v2/list/{list}":           updateList,
		"DELETE /v2/list/{list}":        deleteList,
	}
}

type list struct {
	place
	folder      *folder
	orderIndex  int
	ownStatuses []*status
	tasks       []*task // every task that has ever been here, oldest first
	listSettings
}

type listSettings struct {
	content  string
	color    string // which the API calls the list's status
	priority integer
	assignee *user
	start    millis // only seeding sets it, as only ClickUp's app can
	due      millis
}

func (c *call) newList(f *folder, id, name string) *list {
	l := &list{place: f.child(kindList, id, name), folder: f}
	l.orderIndex = count(c.lists, func(other *list) bool { return other.holder() == l.holder() })
	c.lists = append(c.lists, l)
	c.announceList("listCreated", l)
	return l
}

// holder is the folder or space in which people see the list.
func (l *list) holder() *place {
	if l.folder.hidden {
		return l.folder.parent
	}
	return l.parent
}

func (c *call) list() *list { return c.listByID(c.params["list"]) }

func (c *call) listByID(id string) *list {
	if !isDigits(id) {
		fail(http.StatusBadRequest, "INPUT_003", "List ID invalid")
	}
	l := find(c.lists, func(l *list) bool { return l.id == id && c.sees(&l.place) })
	if l == nil {
		failUnauthorized()
	}
	return l
}

type listColor struct {
	Status    string `json:"status"`
	Color     string `json:"color"`
	HideLabel bool   `json:"hide_label"`
}

type listReply struct {
	ID               string     `json:"id"`
	Name             string     `json:"name"`
	OrderIndex       int        `json:"orderindex"`
	Content          *string    `json:"content,omitempty"`
	Status           *listColor `json:"status"`
	Priority         *priority  `json:"priority"`
	Assignee         *user      `json:"assignee"`
	TaskCount        int        `json:"task_count"`
	Due              millis     `json:"due_date"`
	Start            millis     `json:"start_date"`
	Folder           placeRef   `json:"folder,omitzero"`
	Space            placeRef   `json:"space"`
	Archived         bool       `json:"archived"`
	OverrideStatuses bool       `json:"override_statuses"`
	Statuses         []*status  `json:"statuses,omitempty"`
	PermissionLevel  string     `json:"permission_level"`
}

// listReply is a row of a listing, which has no statuses.
func (c *call) listReply(l *list) listReply {
	r := listReply{
		ID: l.id, Name: l.name, OrderIndex: l.orderIndex, Content: &l.content, Assignee: l.assignee, Start: l.start, Due: l.due,
		Folder: c.folderRef(l.folder), Space: c.ref(&l.folder.space.place), Archived: l.archived,
		OverrideStatuses: l.ownStatuses != nil, PermissionLevel: fullAccess,
		TaskCount: count(l.tasks, func(t *task) bool { return t.list == l && !t.deleted && !t.archived }),
	}
	if p := priorityReply(l.priority); p != nil {
		r.Priority = &priority{Name: p.Name, Color: p.Color}
	}
	if l.color != "" {
		r.Status = &listColor{Status: l.color, Color: "#e50000", HideLabel: true}
	}
	return r
}

type listDetail struct {
	listReply
	Status         *listColor `json:"status,omitempty"`
	Deleted        bool       `json:"deleted"`
	InboundAddress string     `json:"inbound_address"`
}

func (c *call) listDetail(l *list) listDetail {
	r := c.listReply(l)
	group := "proj_" + l.folder.space.id
	if r.OverrideStatuses {
		group = "subcat_" + l.id
	}
	r.Statuses = each.Of(l.statuses(), func(s *status) *status {
		grouped := *s
		grouped.Group = group
		return &grouped
	})
	return listDetail{listReply: r, Status: r.Status, Deleted: l.deleted, InboundAddress: "a.t." + l.id + "@tasks.example.com"}
}

// getList answers 200 for a deleted list too.
func getList(c *call) any {
	deleted := find(c.lists, func(l *list) bool { return l.id == c.params["list"] && l.deleted && c.seesObject(l.id, l.parent) })
	if deleted != nil {
		return c.listDetail(deleted)
	}
	return c.listDetail(c.list())
}

func deleteList(c *call) any {
	c.announceList("listDeleted", c.list())
	return deletePlace(c)
}

func getLists(c *call) any {
	in := c.place()
	lists := where(c.lists, func(l *list) bool { return l.holder() == in && c.listed(&l.place) })
	return keyed("lists", each.Of(lists, c.listReply))
}

// listBody has no folder_id: a list cannot be moved, and ClickUp ignores the key.
type listBody struct {
	Name        string
	Content     optional[string]
	Markdown    optional[string] `json:"markdown_content"`
	Due         optional[millis] `json:"due_date"`
	DueTime     bool             `json:"due_date_time"`
	Priority    optional[integer]
	Assignee    optional[assigneeID]
	Status      optional[string]
	UnsetStatus bool `json:"unset_status"`
	Archived    optional[bool]
}

// assigneeID is a user's id, or one of the words that mean nobody.
type assigneeID struct{ integer }

func (a *assigneeID) UnmarshalJSON(data []byte) error {
	if slices.Contains([]string{`""`, `"none"`, `"unassigned"`}, string(data)) {
		return nil
	}
	return a.integer.UnmarshalJSON(data)
}

func (c *call) changedSettings(ws *workspace, s listSettings, body listBody) listSettings {
	body.Content.apply(&s.content)
	if body.Markdown.set {
		s.content = plainText(body.Markdown.value)
	}
	if body.Due.set {
		s.due = c.date(body.Due.value, body.DueTime)
	}
	body.Priority.apply(&s.priority)
	demandPriority(s.priority)
	if body.Assignee.set {
		s.assignee = ws.person(body.Assignee.value.integer)
	}
	body.Status.apply(&s.color)
	if body.UnsetStatus {
		s.color = ""
	}
	return s
}

func (c *call) createList() *list {
	in, body := c.place(), decode[listBody](c)
	demandName("List", body.Name)
	settings := c.changedSettings(in.ws, listSettings{}, body)
	l := c.newList(c.folderFor(in), c.newID(), body.Name)
	l.listSettings = settings
	return l
}

// folderFor returns the folder for a new list in a folder or space.
func (c *call) folderFor(in *place) *folder {
	if in.kind == kindSpace {
		return c.hiddenFolder(c.spaceByID(in.id))
	}
	return c.folderByID(in.id)
}

func updateList(c *call) any {
	l, body := c.list(), decode[listBody](c)
	before := *l
	l.listSettings = c.changedSettings(l.ws, l.listSettings, body)
	l.name = cmp.Or(body.Name, l.name)
	body.Archived.apply(&l.archived)
	c.announceListEdit(&before, l)
	return c.listDetail(l)
}
