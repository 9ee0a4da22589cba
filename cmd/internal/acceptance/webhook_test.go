package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const webhooksPath = "/v2/team/" + clickuptest.WorkspaceID + "/webhook"

func TestWebhookTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	made := a.row("clickup_webhook_create", args{"endpoint": "https://example.com/a", "events": []string{"taskUpdated"}, "task_id": clickuptest.TaskCustomID})
	id := made["id"]
	require.Equal(t, made["secret"], u.stored(webhooksPath, "webhooks.1.secret"))
	require.Equal(t, clickuptest.TaskID, u.stored(webhooksPath, "webhooks.1.task_id"))

	want := record{"id": id, "endpoint": "https://example.com/a", "events": "taskUpdated", "status": "inactive"}
	require.Equal(t, want, a.row("clickup_webhook_update", args{"webhook_id": id, "status": "suspended"}))
	want["events"] = "*"
	require.Equal(t, want, a.row("clickup_webhook_update", args{"webhook_id": id, "events": "*"}), "the rest is kept")
	require.Equal(t, want, a.rows("clickup_webhook_list", nil)[1])
	require.Contains(t, a.fails("clickup_webhook_update", args{"webhook_id": id}), "nothing to change")

	require.Equal(t, "-", a.rows("clickup_webhook_list", args{"fields": []string{"secret"}})[1]["secret"])
	require.Contains(t, a.fails("clickup_webhook_list", args{"show_secrets": true}), "unknown argument")
	a.message("clickup_webhook_delete", args{"webhook_id": id})
	require.Len(t, u.stored(webhooksPath, "webhooks"), 1)
}

func TestWebhookCommands(t *testing.T) {
	u := newUser(t)
	made := u.row("webhook", "create", "--endpoint", "https://example.com/a", "--event", "taskCreated", "--event", "taskDeleted", "--list", "Sprint 12")
	require.EqualValues(t, 901200000001, u.stored(webhooksPath, "webhooks.1.list_id"))
	require.NotContains(t, u.run("--output", "json", "webhook", "update", made["id"], "--endpoint", "https://example.com/b"), made["secret"])
	require.Equal(t, record{"id": made["id"], "endpoint": "https://example.com/b", "status": "active", "events": "taskCreated, taskDeleted"}, u.rows("webhook", "list")[1])
	require.NotContains(t, u.run("--output", "json", "webhook", "list"), made["secret"])
	require.Equal(t, made["secret"], u.rows("webhook", "list", "--show-secrets")[1]["secret"])
	require.Len(t, u.rows("webhook", "list", "--limit", "1"), 1)
	u.run("webhook", "delete", made["id"])
	require.Len(t, u.stored(webhooksPath, "webhooks"), 1)
}
