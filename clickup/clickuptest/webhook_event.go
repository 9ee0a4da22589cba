package clickuptest

import (
	"bytes"
	"slices"
)

// event is the body of a webhook's delivery.
type event struct {
	Type      string        `json:"event"`
	History   []historyItem `json:"history_items,omitempty"`
	TaskID    string        `json:"task_id,omitempty"`
	ListID    string        `json:"list_id,omitempty"`
	WebhookID string        `json:"webhook_id"`
}

// historyItem is one change. Every event that reports it gives it the same id.
type historyItem struct {
	ID          string   `json:"id"`
	Type        int      `json:"type"`
	Date        millis   `json:"date"`
	Field       string   `json:"field"`
	ParentID    string   `json:"parent_id"`
	User        *user    `json:"user"`
	Before      any      `json:"before"`
	After       any      `json:"after"`
	Comment     *comment `json:"comment,omitempty"`
	CustomField *field   `json:"custom_field,omitempty"`
}

func (c *call) historyItem(l *list, field string, before, after any) historyItem {
	id := itoa(2800000000000000000 + c.next("history item"))
	return historyItem{ID: id, Type: 1, Date: c.now, Field: field, ParentID: l.id, User: c.user, Before: before, After: after}
}

// announceTask reports a change to a task under its own type, if it has one, and as taskUpdated.
func (c *call) announceTask(t *task, eventType string, item historyItem) {
	for _, name := range without([]string{eventType, "taskUpdated"}, "") {
		c.announce(t.list, event{Type: name, TaskID: t.id, History: []historyItem{item}})
	}
}

// announceNewTask sends three events, as ClickUp does.
func (c *call) announceNewTask(t *task) {
	if !t.list.ws.listens() {
		return
	}
	status := c.historyItem(t.list, "status", nil, t.status)
	c.announce(t.list, event{Type: "taskCreated", TaskID: t.id, History: []historyItem{status, c.historyItem(t.list, "task_creation", nil, nil)}})
	c.announceTask(t, "taskStatusUpdated", status)
}

// announceEdit reports what differs between two versions of a task. An attachment makes no event.
func (c *call) announceEdit(old, t *task) {
	if !t.list.ws.listens() {
		return
	}
	if t.deleted {
		c.announce(t.list, event{Type: "taskDeleted", TaskID: t.id})
		return
	}
	changed := func(eventType, field string, before, after any) {
		if !sameJSON(before, after) {
			c.announceTask(t, eventType, c.historyItem(t.list, field, before, after))
		}
	}
	changed("", "name", old.name, t.name)
	changed("", "content", old.markdown, t.markdown)
	changed("", "start_date", old.start, t.start)
	changed("", "points", old.points, t.points)
	changed("", "archived", old.archived, t.archived)
	changed("", "custom_type", old.typeID, t.typeID)
	changed("taskStatusUpdated", "status", old.status, t.status)
	changed("taskPriorityUpdated", "priority", priorityReply(old.priority), priorityReply(t.priority))
	changed("taskDueDateUpdated", "due_date", old.due, t.due)
	changed("taskTimeEstimateUpdated", "time_estimate", orNil(old.estimate), orNil(t.estimate))
	changed("taskTimeTrackedUpdated", "time_spent", old.spent, t.spent)
	changed("taskMoved", "section_moved", named{old.list.id, old.list.name}, named{t.list.id, t.list.name})
	if added := without(t.tags, old.tags...); len(added) > 0 {
		changed("taskTagUpdated", "tag", nil, added)
	}
	if removed := without(old.tags, t.tags...); len(removed) > 0 {
		changed("taskTagUpdated", "tag_removed", removed, nil)
	}
	for _, u := range without(t.assignees, old.assignees...) {
		changed("taskAssigneeUpdated", "assignee_add", nil, u)
	}
	for _, u := range without(old.assignees, t.assignees...) {
		changed("taskAssigneeUpdated", "assignee_rem", u, nil)
	}
	changed("taskAssigneeUpdated", "group_assignees", orEmpty(old.groups), orEmpty(t.groups))
	changed("", "dependencies", orEmpty(old.dependencies), orEmpty(t.dependencies))
	for _, f := range t.fields() {
		if !sameJSON(old.values[f], t.values[f]) {
			item := c.historyItem(t.list, "custom_field", old.values[f], t.values[f])
			item.CustomField = f
			c.announceTask(t, "", item)
		}
	}
}

func sameJSON(a, b any) bool { return bytes.Equal(marshal(a), marshal(b)) }

// announceComment is silent for a comment on a list or a view, which has no event.
func (c *call) announceComment(eventType string, cm *comment) {
	if t := c.tasks[cm.object]; t != nil && t.list.ws.listens() {
		item := c.historyItem(t.list, "comment", nil, cm.ID)
		item.Comment = cm
		c.announceTask(t, eventType, item)
	}
}

func (c *call) announceList(eventType string, l *list, history ...historyItem) {
	c.announce(l, event{Type: eventType, ListID: l.id, History: history})
}

func (c *call) announceListEdit(old, l *list) {
	var history []historyItem
	changed := func(field string, before, after any) {
		if !sameJSON(before, after) {
			history = append(history, c.historyItem(l, field, before, after))
		}
	}
	changed("name", old.name, l.name)
	changed("content", old.content, l.content)
	changed("status", old.color, l.color)
	changed("priority", priorityReply(old.priority), priorityReply(l.priority))
	changed("assignee", old.assignee, l.assignee)
	changed("due_date", old.due, l.due)
	changed("archived", old.archived, l.archived)
	if len(history) > 0 {
		c.announceList("listUpdated", l, history...)
	}
}

// listens spares the work of making events that no webhook would get.
func (ws *workspace) listens() bool { return slices.ContainsFunc(ws.webhooks, (*webhook).live) }

func (w *webhook) live() bool {
	return !w.onlyListed && (w.Health.Status == "active" || w.Health.Status == "failing")
}

// announce queues an event in a list for each webhook that wants it, and whose creator may see it.
func (c *call) announce(l *list, e event) {
	for _, w := range l.ws.webhooks {
		wanted := slices.Contains(w.Events, "*") || slices.Contains(w.Events, e.Type)
		if wanted && w.live() && w.covers(l, e.TaskID) && l.ws.member(w.UserID).sees(e.TaskID, &l.place) {
			e.WebhookID = w.ID
			c.outbox = append(c.outbox, delivery{w, w.Endpoint, marshal(e), c.repeats})
		}
	}
}

// covers applies the narrowest of the webhook's places, and no other.
func (w *webhook) covers(l *list, taskID string) bool {
	if w.TaskID != "" {
		return string(w.TaskID) == taskID
	}
	for _, id := range []*integer{w.ListID, w.FolderID, w.SpaceID} {
		if id != nil {
			return l.within(itoa(*id))
		}
	}
	return true
}
