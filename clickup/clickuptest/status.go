package clickuptest

import (
	"cmp"
	"slices"
	"strings"
)

// Status is a step in a list's workflow.
type Status struct {
	Name string
	Type string // "open", "unstarted", "custom", "done" or "closed"
}

type status struct {
	ID         string `json:"id"`
	Name       string `json:"status"`
	Color      string `json:"color"`
	Type       string `json:"type"`
	OrderIndex int    `json:"orderindex"`
	Group      string `json:"status_group,omitempty"` // sent only with a single list
}

func newStatuses(owner string, steps []Status) []*status {
	colors := map[string]string{"open": "#87909e", "unstarted": "#b5bcc2", "custom": "#4194f6", "done": "#6bc950", "closed": "#008844"}
	statuses := make([]*status, len(steps))
	for i, step := range steps {
		demand(colors[step.Type] != "", "status %q: type %q is not open, unstarted, custom, done or closed", step.Name, step.Type)
		statuses[i] = &status{ID: owner + "_" + itoa(i), Name: strings.ToLower(step.Name), Color: colors[step.Type], Type: step.Type, OrderIndex: i}
	}
	return statuses
}

func (s *status) finished() bool { return s.Type == "done" || s.Type == "closed" }

func (l *list) statuses() []*status {
	if l.ownStatuses != nil {
		return l.ownStatuses
	}
	return l.folder.space.statuses
}

func (l *list) status(name string) *status {
	return find(l.statuses(), func(s *status) bool { return strings.EqualFold(s.Name, name) })
}

// stay is the start of a task's time in one status.
type stay struct {
	status *status
	since  millis
}

func (t *task) setStatus(to *status, now millis) {
	if t.status == to {
		return
	}
	t.status, t.stays = to, append(slices.Clip(t.stays), stay{to, now})
	t.closed, t.done = 0, cmp.Or(t.done, now)
	if to.Type == "closed" {
		t.closed = now
	}
	if !to.finished() {
		t.done = 0
	}
}

func timeInStatusRoutes() routes {
	return routes{
		"GET /v2/task/{task}/time_in_status":        func(c *call) any { return c.timeInStatus(c.task()) },
		"GET /v2/task/bulk_time_in_status/task_ids": getBulkTimeInStatus,
	}
}

type statusTime struct {
	Status     string `json:"status"`
	Color      string `json:"color"`
	Type       string `json:"type,omitempty"`
	OrderIndex *int   `json:"orderindex,omitempty"`
	Total      struct {
		ByMinute int64  `json:"by_minute"`
		Since    millis `json:"since"`
	} `json:"total_time"`
}

type timeInStatus struct {
	Current statusTime    `json:"current_status"`
	History []*statusTime `json:"status_history"`
}

func (c *call) timeInStatus(t *task) timeInStatus {
	demand(!c.off[TimeInStatus], "The Total time in Status ClickApp is not enabled")
	var r timeInStatus
	for i, stay := range t.stays {
		until := c.now
		if i+1 < len(t.stays) {
			until = t.stays[i+1].since
		}
		s := stay.status
		row := find(r.History, func(row *statusTime) bool { return row.Status == s.Name })
		if row == nil {
			row = &statusTime{Status: s.Name, Color: s.Color, Type: s.Type, OrderIndex: &s.OrderIndex}
			r.History = append(r.History, row)
		}
		row.Total.ByMinute += int64(until-stay.since) / 60_000
		row.Total.Since = stay.since
		r.Current = statusTime{Status: s.Name, Color: s.Color, Total: row.Total}
	}
	return r
}

func getBulkTimeInStatus(c *call) any {
	ids := c.query["task_ids"]
	demand(len(ids) >= 1 && len(ids) <= 100, "Repeat task_ids for each of up to 100 tasks")
	byID := map[string]timeInStatus{}
	for _, id := range ids {
		byID[id] = c.timeInStatus(c.taskByID(id))
	}
	return byID
}
