package clickuptest

import (
	"cmp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func checklistRoutes() routes {
	return routes{
		"POST /v2/task/{task}/checklist":                         createChecklist,
		"PUT /v2/checklist/{checklist}":                          updateChecklist,
		"DELETE /v2/checklist/{checklist}":                       deleteChecklist,
		"POST /v2/checklist/{checklist}/checklist_item":          createChecklistItem,
		"PUT /v2/checklist/{checklist}/checklist_item/{item}":    updateChecklistItem,
		"DELETE /v2/checklist/{checklist}/checklist_item/{item}": deleteChecklistItem,
	}
}

type checklist struct {
	ID      string           `json:"id"`
	TaskID  string           `json:"task_id"`
	Name    string           `json:"name"`
	Created millis           `json:"date_created"`
	Creator int64            `json:"creator"`
	Items   []*checklistItem `json:"items"`
}

type checklistItem struct {
	ID            string     `json:"id"`
	Name          string     `json:"name"`
	OrderIndex    float64    `json:"orderindex"`
	Assignee      *user      `json:"assignee"`
	GroupAssignee *group     `json:"group_assignee"`
	Resolved      bool       `json:"resolved"`
	Parent        nullString `json:"parent"`
	Created       millis     `json:"date_created"`
	Start         millis     `json:"start_date"`
	StartTime     *bool      `json:"start_date_time"`
	Due           millis     `json:"due_date"`
	DueTime       *bool      `json:"due_date_time"`
	SentDueNotice *bool      `json:"sent_due_date_notif"`
	Children      []string   `json:"children"`
}

type checklistReply struct {
	*checklist
	OrderIndex int `json:"orderindex"`
	Resolved   int `json:"resolved"`
	Unresolved int `json:"unresolved"`
}

func (c *call) checklistReply(cl *checklist) checklistReply {
	resolved := count(cl.Items, func(item *checklistItem) bool { return item.Resolved })
	return checklistReply{cl, max(slices.Index(c.tasks[cl.TaskID].checklists, cl), 0), resolved, len(cl.Items) - resolved}
}

func (c *call) checklist() (*task, *checklist) {
	cl := found(c.checklists[c.params["checklist"]], "Checklist")
	return c.nativeTask(cl.TaskID), cl
}

func (cl *checklist) item(id string) *checklistItem {
	return found(find(cl.Items, func(item *checklistItem) bool { return item.ID == id }), "Checklist item")
}

func (c *call) newChecklist(t *task, name string) *checklist {
	demandName("Checklist", name)
	cl := &checklist{ID: c.newUUID(), TaskID: t.id, Name: name, Created: c.now, Creator: c.user.ID, Items: []*checklistItem{}}
	c.checklists[cl.ID] = cl
	c.edit(t, func(t *task) { t.checklists = with(t.checklists, cl) })
	return cl
}

func (c *call) newChecklistItem(cl *checklist, name string, assignee *user) *checklistItem {
	demandName("Checklist item", name)
	item := &checklistItem{ID: c.newUUID(), Name: name, Assignee: assignee, Created: c.now, Children: []string{}}
	if n := len(cl.Items); n > 0 {
		item.OrderIndex = cl.Items[n-1].OrderIndex + 1
	}
	cl.Items = append(cl.Items, item)
	return item
}

func createChecklist(c *call) any {
	return keyed("checklist", c.checklistReply(c.newChecklist(c.task(), decode[struct{ Name string }](c).Name)))
}

func updateChecklist(c *call) any {
	t, cl := c.checklist()
	body := decode[struct {
		Name     string
		Position *int
	}](c)
	cl.Name = cmp.Or(body.Name, cl.Name)
	if body.Position != nil {
		others := without(t.checklists, cl)
		c.edit(t, func(t *task) { t.checklists = slices.Insert(others, min(max(*body.Position, 0), len(others)), cl) })
	}
	return done{}
}

func deleteChecklist(c *call) any {
	t, cl := c.checklist()
	delete(c.checklists, cl.ID)
	c.edit(t, func(t *task) { t.checklists = without(t.checklists, cl) })
	return done{}
}

type checklistItemBody struct {
	Name     string
	Assignee optional[assigneeID]
	Resolved optional[bool]
	Parent   optional[string]
}

func createChecklistItem(c *call) any {
	t, cl := c.checklist()
	body := decode[checklistItemBody](c)
	c.newChecklistItem(cl, body.Name, t.list.ws.person(body.Assignee.value.integer))
	return keyed("checklist", c.checklistReply(cl))
}

func updateChecklistItem(c *call) any {
	t, cl := c.checklist()
	item, body := cl.item(c.params["item"]), decode[checklistItemBody](c)
	for above := body.Parent.value; above != ""; above = string(cl.item(above).Parent) {
		demand(above != item.ID, "An item cannot be nested under itself")
	}
	if body.Assignee.set {
		item.Assignee = t.list.ws.person(body.Assignee.value.integer)
	}
	item.Name = cmp.Or(body.Name, item.Name)
	body.Resolved.apply(&item.Resolved)
	if body.Parent.set {
		cl.nest(item, body.Parent.value)
	}
	return keyed("checklist", c.checklistReply(cl))
}

func (cl *checklist) nest(item *checklistItem, parentID string) {
	item.Parent = nullString(parentID)
	for _, other := range cl.Items {
		other.Children = without(other.Children, item.ID)
		if other.ID == parentID {
			other.Children = append(other.Children, item.ID)
		}
	}
}

func (cl *checklist) remove(item *checklistItem) {
	for _, child := range each.Of(item.Children, cl.item) {
		cl.remove(child)
	}
	cl.nest(item, "")
	cl.Items = without(cl.Items, item)
}

func deleteChecklistItem(c *call) any {
	_, cl := c.checklist()
	cl.remove(cl.item(c.params["item"]))
	return done{}
}
