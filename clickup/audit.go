package clickup

import (
	"cmp"
	"context"
	"time"

	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/pagination"
)

// AuditEvent is a row of the audit log. ClickUp does not document these, so its [Raw] JSON may hold more.
type AuditEvent struct {
	Raw
	ID        string `json:"id"`
	Type      string `json:"eventType"`
	Status    string `json:"eventStatus"`
	UserID    int64  `json:"userId"`
	UserEmail string `json:"userEmail"`
	Time      Time   `json:"eventTime"`
}

// timestamp is what the next page continues from, under whichever name it came.
func (e AuditEvent) timestamp() int64 {
	for _, key := range []string{"eventTime", "timestamp", "startTime", "date"} {
		var t Time
		if s := jsonscan.New(e.text); s.Find(key) && t.fromText(jsonscan.Text(s.Value())) && !t.IsZero() {
			return t.UnixMilli()
		}
	}
	return 0
}

// AuditQuery selects rows of the audit log. Only Applicability is required.
type AuditQuery struct {
	// Applicability is auth-and-security, user-activity, hierarchy-activity,
	// custom-fields, agent-settings-activity or other-activity.
	Applicability string
	Filter        AuditFilter
	PageRows      int
	Direction     string // before, the default, walks back from now; after walks forward
}

// AuditFilter narrows an [AuditQuery].
type AuditFilter struct {
	UserIDs    UserIDs  `json:"userId,omitempty"`
	UserEmails []string `json:"userEmail,omitempty"`
	Type       string   `json:"eventType,omitzero"`   // such as USER_LOGIN
	Status     string   `json:"eventStatus,omitzero"` // such as success or failed
	Start      Time     `json:"startTime,omitzero"`
	End        Time     `json:"endTime,omitzero"`
}

// AuditLog lists the audit log of a workspace. It needs the Enterprise plan and the owner's token.
//
// ClickUp operation: queryAuditLog.
func (s WorkspaceService) AuditLog(workspaceID string, query AuditQuery) pagination.Pager[AuditEvent] {
	type paging struct {
		Rows      int    `json:"pageRows,omitzero"`
		Timestamp int64  `json:"pageTimestamp,omitzero"`
		Direction string `json:"pageDirection"`
	}
	r := s.c.post("/v3/workspaces/{workspace_id}/auditlogs", workspaceID).reads().maybeUnder("data", "events")
	r = r.needs("applicability", query.Applicability).fail(oneOf("the direction", query.Direction, "before", "after"))
	r = r.fail(oneOf("applicability", query.Applicability,
		"auth-and-security", "user-activity", "hierarchy-activity", "custom-fields", "agent-settings-activity", "other-activity"))
	key := func(e AuditEvent) string { return cmp.Or(e.ID, e.text) }
	return pagination.ByBody(key, AuditEvent.timestamp, func(ctx context.Context, timestamp int64) ([]AuditEvent, error) {
		page := paging{query.PageRows, timestamp, cmp.Or(query.Direction, "before")}
		if page.Direction == "before" {
			page.Timestamp = cmp.Or(timestamp, time.Now().UnixMilli())
		}
		return fetch[[]AuditEvent](ctx, r.body(struct {
			Applicability string      `json:"applicability"`
			Filter        AuditFilter `json:"filter"`
			Pagination    paging      `json:"pagination"`
		}{query.Applicability, query.Filter, page}))
	})
}
