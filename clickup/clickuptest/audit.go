package clickuptest

import (
	"cmp"
	"slices"
	"strings"
)

func auditRoutes() routes {
	return routes{"POST /v3/workspaces/{team}/auditlogs": enterprise(queryAuditLog)}
}

// auditEvent is a guess: ClickUp publishes no shape for this reply. It has the names of the
// filter, and its time under the two that other clients read.
type auditEvent struct {
	ID        string `json:"id"`
	Type      string `json:"eventType"`
	Status    string `json:"eventStatus"`
	UserID    int64  `json:"userId,string"`
	UserEmail string `json:"userEmail"`
	Time      int64  `json:"eventTime"`
	CreatedAt int64  `json:"createdAt"`
	category  string
}

// audit records an event. No two have the same time, since paging goes by it.
func (c *call) audit(ws *workspace, category, eventType, status string) {
	at := int64(c.now)
	if n := len(ws.events); n > 0 {
		at = max(at, ws.events[n-1].Time+1)
	}
	ws.events = append(ws.events, auditEvent{itoa(c.next("event")), eventType, status, c.user.ID, c.user.Email, at, at, category})
}

// queryAuditLog pages through the body: newest first before a time, or oldest first after it.
func queryAuditLog(c *call) any {
	ws := c.workspace()
	body := decode[struct {
		Applicability string
		Filter        struct {
			UserID                 []integer
			UserEmail              []string
			EventType, EventStatus string
			StartTime, EndTime     int64
		}
		Pagination struct {
			PageRows      int
			PageTimestamp int64
			PageDirection string
		}
	}](c)
	categories := "agent-settings-activity auth-and-security custom-fields hierarchy-activity user-activity other-activity"
	demand(slices.Contains(strings.Fields(categories), body.Applicability), "applicability must be one of: %s", categories)
	f, paging := body.Filter, body.Pagination
	after := paging.PageDirection == "after"
	demand(after || cmp.Or(paging.PageDirection, "before") == "before", "pageDirection must be before or after")
	demand(paging.PageRows >= 0, "pageRows invalid")

	events := where(ws.events, func(e auditEvent) bool {
		return e.category == body.Applicability && cmp.Or(f.EventType, e.Type) == e.Type && cmp.Or(f.EventStatus, e.Status) == e.Status &&
			(len(f.UserID) == 0 || slices.Contains(f.UserID, integer(e.UserID))) &&
			(len(f.UserEmail) == 0 || slices.Contains(f.UserEmail, e.UserEmail)) &&
			e.Time >= f.StartTime && e.Time <= cmp.Or(f.EndTime, e.Time) &&
			(paging.PageTimestamp == 0 || e.Time != paging.PageTimestamp && after == (e.Time > paging.PageTimestamp))
	})
	if !after {
		slices.Reverse(events)
	}
	return keyed("data", window(events, 0, cmp.Or(paging.PageRows, 100)))
}
