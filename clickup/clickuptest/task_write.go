package clickuptest

import (
	"cmp"
	"maps"
	"net/http"
	"slices"
	"strings"
)

// taskBody is what creating and updating a task have in common.
type taskBody struct {
	Name                string
	Description         *string
	MarkdownContent     *string `json:"markdown_content"`
	MarkdownDescription *string `json:"markdown_description"`
	Status              string
	Parent              string
	Priority            optional[integer]
	TypeID              optional[integer] `json:"custom_item_id"`
	Estimate            optional[integer] `json:"time_estimate"`
	Due                 optional[millis]  `json:"due_date"`
	DueTime             bool              `json:"due_date_time"`
	Start               optional[millis]  `json:"start_date"`
	StartTime           bool              `json:"start_date_time"`
	Points              optional[*float64]
	Archived            optional[bool]
}

func (b taskBody) markdown() *string { return cmp.Or(b.MarkdownContent, b.MarkdownDescription) }

// describe sets the description. An empty one is ignored; a single space clears it.
func (t *task) describe(markdown, plain *string) {
	switch {
	case markdown != nil && *markdown != "":
		t.markdown, t.plain, t.described = *markdown, plainText(*markdown), true
	case plain != nil && *plain != "":
		t.markdown, t.plain, t.described = escapeMarkdown(*plain), *plain, true
	}
	if strings.TrimSpace(t.markdown) == "" {
		t.markdown, t.plain = "", ""
	}
}

func (c *call) changeTask(t *task, body taskBody, unknownStatusCode string) {
	t.name = cmp.Or(body.Name, t.name)
	t.describe(body.markdown(), body.Description)
	if body.Status != "" {
		to := t.list.status(body.Status)
		if to == nil {
			fail(http.StatusBadRequest, unknownStatusCode, "Status not found")
		}
		t.setStatus(to, c.now)
	}
	body.Priority.apply(&t.priority)
	demandPriority(t.priority)
	body.TypeID.apply(&t.typeID)
	known := slices.ContainsFunc(t.list.ws.taskTypes, func(tt *taskType) bool { return tt.ID == int64(t.typeID) })
	demand(known || t.typeID == 0, "Custom item %d not found", t.typeID)
	if body.Estimate.set {
		demand(body.Estimate.value >= 0, "Time estimate invalid")
		t.estimate, t.estimates = body.Estimate.value, nil
	}
	if body.Due.set {
		t.due = c.date(body.Due.value, body.DueTime)
	}
	if body.Start.set {
		t.start = c.date(body.Start.value, body.StartTime)
	}
	body.Points.apply(&t.points)
	body.Archived.apply(&t.archived)
}

func createTask(c *call) any {
	l := c.list()
	body := decode[struct {
		taskBody
		Assignees     []integer
		Groups        []string `json:"group_assignees"`
		Tags          []string
		LinksTo       string      `json:"links_to"`
		CheckRequired bool        `json:"check_required_custom_fields"`
		Fields        []fieldBody `json:"custom_fields"`
	}](c)
	t := c.draftTask(l, body.Name)
	t.described, t.written = true, c.stamp(c.taskLag())
	c.changeTask(t, body.taskBody, "CRTSK_001")
	t.assignees, t.groups = l.ws.people(body.Assignees), l.ws.groupsByID(body.Groups)
	if body.Parent != "" {
		if t.parent = c.nativeTask(body.Parent); t.parent.list != l {
			fail(http.StatusBadRequest, "ITEM_137", "Parent not child of list")
		}
	}
	for _, value := range body.Fields {
		c.setValue(t, t.field(value.ID), value)
	}
	for _, f := range t.fields() {
		demand(!body.CheckRequired || !f.Required || t.values[f] != nil, "Custom field %q is required", f.Name)
	}
	var linked *task
	if body.LinksTo != "" {
		linked = c.nativeTask(body.LinksTo)
	}
	if !c.off[TagsOnCreate] {
		c.addTags(t, body.Tags...)
	}

	c.saveTask(t)
	if linked != nil {
		c.addLink(t, linked)
	}
	r := c.taskDetail(t)
	r.CustomID = "" // ClickUp assigns it moments later
	return r
}

// updateTask has no tags, custom_fields or list_id in its body: ClickUp ignores them.
func updateTask(c *call) any {
	t := c.task()
	ws := t.list.ws
	body := decode[struct {
		taskBody
		Assignees, Watchers delta[integer]
		Groups              delta[string] `json:"group_assignees"`
	}](c)
	parent, wasOpen := t.parent, !t.status.finished()
	if body.Parent != "" {
		parent = c.taskByID(body.Parent)
		demand(parent.list.ws == ws && !slices.Contains(t.family(), parent), "Parent invalid")
	}
	c.edit(t, func(t *task) {
		c.changeTask(t, body.taskBody, "ITEM_114")
		t.assignees = ws.changePeople(t.assignees, body.Assignees)
		t.watchers = ws.changePeople(t.watchers, body.Watchers)
		t.groups = where(with(t.groups, ws.groupsByID(body.Groups.Add)...), func(g *group) bool { return !slices.Contains(body.Groups.Rem, g.ID) })
		t.parent = parent
	})
	if body.Parent != "" {
		parent.children = with(parent.children, t)
		c.rehome(t, parent.list, nil)
	}

	r := c.taskDetail(t)
	if body.Description != nil || body.markdown() != nil {
		r.Description, r.TextContent = nil, nil // saved, but left out of the reply
	}
	if t.recurrence != nil && wasOpen && t.status.finished() {
		c.recur(t)
	}
	return r
}

func setEstimates(c *call) any {
	t, replace := c.task(), c.method == http.MethodPut
	demand(c.plan >= Business, "Time estimates by user need the Business plan or above")
	sent := map[string]integer{}
	for _, row := range decode[[]struct {
		Assignee assigneeID
		Time     integer
	}](c) {
		demand(row.Time >= 0, "Time estimate invalid")
		who := "unassigned"
		if u := t.list.ws.person(row.Assignee.integer); u != nil {
			who = itoa(u.ID)
		}
		sent[who] = row.Time
	}
	demand(len(sent) > 0, "Send at least one estimate")
	c.edit(t, func(t *task) {
		all := map[string]integer{}
		if !replace {
			maps.Copy(all, t.estimates)
		}
		maps.Copy(all, sent)
		t.estimates, t.estimate = all, 0
		for _, estimate := range all {
			t.estimate += estimate
		}
	})
	r := struct {
		Total    integer            `json:"total_time_estimate"`
		Updated  map[string]integer `json:"updated_estimates,omitempty"`
		Replaced map[string]integer `json:"assignee_estimates,omitempty"`
	}{Total: t.estimate, Updated: sent}
	if replace {
		r.Updated, r.Replaced = nil, sent
	}
	return keyed("data", r)
}
