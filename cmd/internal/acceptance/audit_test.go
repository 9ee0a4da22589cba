package acceptance

import (
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestAuditLogTool(t *testing.T) {
	const name = "clickup_audit_log_query"
	a := newUser(t).agent()
	logins := func(more args) args {
		more["applicability"] = "auth-and-security"
		return more
	}
	all := a.rows(name, logins(args{"event_type": "user_login", "user_id": "me", "user_email": clickuptest.UserEmail}))
	require.Equal(t, []string{"success", "failed", "success"}, column(all, "eventStatus"))
	require.Equal(t, all[1], a.row(name, logins(args{"event_status": "FAILURE"})))
	require.Len(t, a.rows(name, logins(args{"event_status": "SUCCESS"})), 2)
	day := all[1]["eventTime"][:len("2027-01-15")]
	require.Equal(t, all[1], a.row(name, logins(args{"start_time": day, "end_time": day})), "a date is its whole day")

	first := a.envelope(name, logins(args{"page_rows": 2, "page_direction": "NEXT"}))
	require.Equal(t, all[:2], first.Items)
	require.EqualValues(t, "body", first.Pagination.Style)
	require.Equal(t, "NEXT", first.Pagination.PageDirection)
	require.True(t, first.Pagination.HasMore)
	require.Equal(t, all[2:], a.envelope(name, logins(args{"page_timestamp": first.Pagination.NextPageTimestamp})).Items)
	oldestFirst := a.envelope(name, logins(args{"page_rows": 1, "page_direction": "PREVIOUS", "all": true})).Items
	slices.Reverse(oldestFirst)
	require.Equal(t, all, oldestFirst)

	require.Contains(t, a.fails(name, args{"applicability": "WORKSPACE"}), "auth-and-security")
	require.Contains(t, a.fails(name, logins(args{"event_status": "broken"})), "failed")
	require.Contains(t, a.fails(name, logins(args{"page_direction": "up"})), "before")
}

func TestAuditLogCommand(t *testing.T) {
	u := newUser(t)
	rows := u.rows("audit-log", "query", "--applicability", "auth-and-security", "--event-type", "USER_LOGIN", "--event-status", "success",
		"--user-id", "me", "--user-email", clickuptest.UserEmail, "--start-time", "1000000000000", "--end-time", "today",
		"--page-rows", "1", "--page-direction", "after", "--page-timestamp", "1000000000000", "--all")
	require.Equal(t, []string{"USER_LOGIN", "USER_LOGIN"}, column(rows, "eventType"))
	require.Less(t, rows[0]["createdAt"], rows[1]["createdAt"])
}
