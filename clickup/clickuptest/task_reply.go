package clickuptest

import (
	"cmp"

	"github.com/clickcrew/clickcrew/internal/each"
)

type priority struct {
	ID         string `json:"id,omitempty"`
	Name       string `json:"priority"`
	Color      string `json:"color"`
	OrderIndex string `json:"orderindex,omitempty"`
}

func demandPriority(p integer) { demand(p >= 0 && p <= 4, "Priority invalid") }

func priorityReply(p integer) *priority {
	if p == 0 {
		return nil
	}
	names := [...]string{"urgent", "high", "normal", "low"}
	colors := [...]string{"#f50000", "#f8ae00", "#6fddff", "#d8d8d8"}
	return &priority{ID: itoa(p), Name: names[p-1], Color: colors[p-1], OrderIndex: itoa(p)}
}

// subtaskReply is the part of a task that its parent's reply has.
type subtaskReply struct {
	ID             string           `json:"id"`
	CustomID       nullString       `json:"custom_id"`
	TypeID         integer          `json:"custom_item_id"`
	Name           string           `json:"name"`
	Status         *status          `json:"status"`
	OrderIndex     string           `json:"orderindex"`
	Created        millis           `json:"date_created"`
	Updated        millis           `json:"date_updated"`
	Closed         millis           `json:"date_closed"`
	Done           millis           `json:"date_done"`
	Archived       bool             `json:"archived"`
	Creator        user             `json:"creator"`
	Assignees      []*user          `json:"assignees"`
	GroupAssignees []*group         `json:"group_assignees"`
	Watchers       []*user          `json:"watchers"`
	Checklists     []checklistReply `json:"checklists"`
	Tags           []*tag           `json:"tags"`
	Parent         nullString       `json:"parent"`
	TopLevelParent nullString       `json:"top_level_parent"`
	Due            millis           `json:"due_date"`
	Start          millis           `json:"start_date"`
	Points         *float64         `json:"points"`
	Estimate       *integer         `json:"time_estimate"`
	Spent          any              `json:"time_spent"` // a number or a string
	CustomFields   []fieldValue     `json:"custom_fields"`
	Dependencies   []*dependency    `json:"dependencies"`
	Links          []*link          `json:"linked_tasks"`
	Locations      []placeRef       `json:"locations"`
	URL            string           `json:"url"`
}

type taskReply struct {
	subtaskReply
	TextContent     **string       `json:"text_content,omitempty"` // absent, null or text
	Description     **string       `json:"description,omitempty"`
	Markdown        *string        `json:"markdown_description,omitempty"`
	Priority        *priority      `json:"priority"`
	TeamID          string         `json:"team_id"`
	Sharing         sharing        `json:"sharing"`
	PermissionLevel string         `json:"permission_level"`
	List            placeRef       `json:"list"`
	Project         placeRef       `json:"project"`
	Folder          placeRef       `json:"folder"`
	Space           placeRef       `json:"space"`
	Subtasks        []subtaskReply `json:"subtasks,omitempty"`
	Attachments     []*attachment  `json:"attachments,omitzero"`
}

type sharing struct {
	Public       bool       `json:"public"`
	ExpiresOn    millis     `json:"public_share_expires_on"`
	PublicFields []string   `json:"public_fields"`
	Token        nullString `json:"token"`
	SEOOptimized bool       `json:"seo_optimized"`
}

func taskURL(id string) string { return "https://app.clickup.com/t/" + id }

func (c *call) subtaskReply(t *task) subtaskReply {
	r := subtaskReply{
		ID: t.id, CustomID: nullString(t.customID), TypeID: t.typeID, Name: t.name, Status: t.status,
		OrderIndex: itoa(10_000_000_000_000+t.serial) + ".00000000000000000000000000000000",
		Created:    t.created, Updated: t.updated, Closed: t.closed, Done: t.done, Due: t.due, Start: t.start,
		Archived: t.archived, Creator: *t.creator, Points: t.points, Estimate: orNil(t.estimate), Spent: t.spent,
		Assignees: orEmpty(t.assignees), GroupAssignees: orEmpty(t.groups), Watchers: orEmpty(t.watchers),
		Checklists: each.Of(t.checklists, c.checklistReply), Tags: where(t.tags, (*tag).exists), CustomFields: t.fieldValues(),
		Dependencies: orEmpty(t.dependencies), Links: orEmpty(t.links), URL: taskURL(t.id),
		Locations: each.Of(t.alsoIn, func(l *list) placeRef { return placeRef{ID: l.id, Name: l.name} }),
	}
	r.Creator.Initials = ""
	for above := t.parent; above != nil; above = above.parent {
		r.Parent, r.TopLevelParent = cmp.Or(r.Parent, nullString(above.id)), nullString(above.id)
	}
	return r
}

func (c *call) taskReply(t *task) taskReply {
	var text *string
	if t.described {
		text = &t.plain
	}
	folder := c.folderRef(t.list.folder)
	r := taskReply{
		subtaskReply: c.subtaskReply(t), TextContent: &text, Description: &text, Priority: priorityReply(t.priority),
		TeamID: t.list.ws.id, Sharing: sharing{PublicFields: []string{"assignees", "priority", "due_date"}}, PermissionLevel: fullAccess,
		List: c.ref(&t.list.place), Project: folder, Folder: folder, Space: placeRef{ID: t.list.folder.space.id},
	}
	if c.flag("include_markdown_description") {
		r.Markdown = &t.markdown
	}
	return r
}

// taskRow is a task in a listing, where time_spent is a string unless it is 0, and checklists are always empty.
func (c *call) taskRow(t *task) taskReply {
	r := c.taskReply(t)
	r.Checklists = []checklistReply{}
	if t.spent != 0 {
		r.Spent = itoa(t.spent)
	}
	return r
}

// taskDetail is a task on its own, which alone has attachments.
func (c *call) taskDetail(t *task) taskReply {
	r := c.taskReply(t)
	r.Attachments = orEmpty(t.attachments)
	return r
}
