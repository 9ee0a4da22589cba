package clickuptools

import (
	"context"
	"fmt"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func auditTools() group { return group{auditQuery} }

// auditDirection keeps the caller's own word, which the envelope echoes.
type auditDirection struct{ word, direction string }

func (d *auditDirection) UnmarshalText(text []byte) error {
	d.word = strings.TrimSpace(string(text))
	// The log reads from the newest event, so its next page is the one before.
	d.direction = map[string]string{"before": "before", "next": "before", "after": "after", "previous": "after"}[strings.ToLower(d.word)]
	if d.direction == "" && d.word != "" {
		return fmt.Errorf("%.60q is not one of: before (or NEXT), after (or PREVIOUS)", text)
	}
	return nil
}

type auditQueryArgs struct {
	inWorkspace
	Applicability string         `json:"applicability" required:"" enum:"auth-and-security,user-activity,hierarchy-activity,custom-fields,agent-settings-activity,other-activity" help:"Category"`
	Type          string         `json:"event_type" help:"e.g. USER_LOGIN, TASK_DELETED"`
	Status        string         `json:"event_status" help:"e.g. success, failed"`
	Users         people         `json:"user_id" cli:"user-id,user" help:"By these people"`
	Emails        []string       `json:"user_email" help:"By these emails"`
	Start         pastDate       `json:"start_time" help:"From: date or epoch ms"`
	End           pastEnd        `json:"end_time" help:"Until: date or epoch ms"`
	Rows          int            `json:"page_rows" min:"1" help:"Page size"`
	Timestamp     *int64         `json:"page_timestamp" min:"0" help:"Last next_page_timestamp"`
	Direction     auditDirection `json:"page_direction" help:"before (default) or after"`
	tool.Paging
}

func (a auditQueryArgs) query() (clickup.AuditQuery, error) {
	filter := clickup.AuditFilter{
		UserIDs: a.Users.ids(), UserEmails: a.Emails,
		Type: strings.ToUpper(strings.TrimSpace(a.Type)), Status: strings.ToLower(strings.TrimSpace(a.Status)),
	}
	if filter.Status == "failure" {
		filter.Status = "failed"
	}
	if !a.Start.Time.IsZero() {
		filter.Start = clickup.At(a.Start.Start())
	}
	if !a.End.Time.IsZero() {
		filter.End = clickup.At(a.End.End())
	}
	query := clickup.AuditQuery{Applicability: a.Applicability, Filter: filter, PageRows: a.Rows, Direction: a.Direction.direction}
	if filter.Status == "" {
		return query, nil
	}
	// A misspelt status must not pass for a clean log.
	_, err := match.Strings("event status", strings.Fields("success failed warn skipped started completed error system_error")).Exact(filter.Status)
	return query, err
}

var auditQuery = def[auditQueryArgs]{
	Name: "clickup_audit_log_query", Group: "audit-log", Class: tool.Read,
	Description: "Search the audit log of who did what, such as logins and permission changes, newest first (Enterprise owner).",
	Columns:     "id,eventType,eventStatus,userId,eventTime", CommandColumns: "id,eventType,userId,createdAt",
	Run: func(ctx context.Context, c *call, a auditQueryArgs) (tool.Result, error) {
		query, err := a.query()
		walk := a.Walk()
		if a.Timestamp != nil {
			walk = walk.At(pagination.Position{Timestamp: *a.Timestamp})
		}
		walk.Envelope = walk.Envelope || a.Rows > 0 || a.Direction.word != ""
		result := tool.Paged(ctx, c.Workspaces.AuditLog(a.Workspace.ID, query), walk, row[clickup.AuditEvent])
		rows := result.Rows
		result.Rows = func(emit func(compact.Row) error) (pagination.Summary, error) {
			summary, err := rows(emit)
			summary.PageDirection = a.Direction.word
			return summary, err
		}
		return result, err
	},
}
