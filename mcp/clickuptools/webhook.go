package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func webhookTools() group { return group{webhookList, webhookCreate, webhookUpdate, webhookDelete} }

const (
	webhookColumns        = "id,endpoint,events,status"
	webhookCommandColumns = "id,endpoint,status,events"
)

func webhookRow(w clickup.Webhook) compact.Row {
	return compact.Row{JSON: w.JSON(), Computed: []compact.Cell{{Key: "status", Text: w.Health.Status}}}
}

type webhookListArgs struct {
	inWorkspace
	ShowSecrets bool `json:"show_secrets" mcp:"-" help:"Show the secrets that sign deliveries"`
	commandLimit
}

var webhookList = def[webhookListArgs]{
	Name: "clickup_webhook_list", Group: "webhook", Class: tool.Read,
	Description: "List your webhooks, with their events and whether they are failing.",
	Columns:     webhookColumns, CommandColumns: webhookCommandColumns + ",secret?",
	Run: func(ctx context.Context, c *call, a webhookListArgs) (tool.Result, error) {
		hooks, err := c.Webhooks.List(ctx, a.Workspace.ID)
		if !a.ShowSecrets {
			hooks = each.Of(hooks, clickup.Webhook.WithoutSecret)
		}
		return leavingOut(rowsBy(webhookRow, limited(ctx, hooks, a.Limit)...), "other people's webhooks, which ClickUp lists only to them"), err
	},
}

type webhookCreateArgs struct {
	inWorkspace
	Endpoint string              `json:"endpoint" required:"" help:"URL to call"`
	Events   []clickup.EventType `json:"events" required:"" cli:"event" help:"taskCreated, taskStatusUpdated, listDeleted… or *"`
	Space    space               `json:"space_id" help:"Only this space"`
	Folder   folder              `json:"folder_id" help:"Only this folder"`
	List     list                `json:"list_id" help:"Only this list"`
	Task     nativeTask          `json:"task_id" help:"Only this task"`
}

var webhookCreate = def[webhookCreateArgs]{
	Name: "clickup_webhook_create", Group: "webhook", Class: tool.Write,
	Description: "Have ClickUp notify a URL whenever events happen. Shows the signing secret only now.",
	Columns:     webhookColumns + ",secret", CommandColumns: webhookCommandColumns + ",secret",
	Run: func(ctx context.Context, c *call, a webhookCreateArgs) (tool.Result, error) {
		hook, err := c.Webhooks.Create(ctx, a.Workspace.ID, clickup.WebhookCreate{
			Endpoint: a.Endpoint, Events: a.Events, SpaceID: a.Space.ID, FolderID: a.Folder.ID, ListID: a.List.ID, Task: a.Task.Ref,
		})
		return rowsBy(webhookRow, hook), err
	},
}

type webhookArgs struct {
	Webhook string `json:"webhook_id" required:"" cli:"<ID>" help:"Webhook id"`
}

type webhookUpdateArgs struct {
	inWorkspace
	webhookArgs
	Endpoint string              `json:"endpoint" help:"New URL"`
	Events   []clickup.EventType `json:"events" cli:"event" help:"Replaces all of its events"`
	Status   string              `json:"status" enum:"active,inactive,suspended" help:"active resumes it, inactive pauses it"`
}

var webhookUpdate = def[webhookUpdateArgs]{
	Name: "clickup_webhook_update", Group: "webhook", Class: tool.Write,
	Description: "Pause or resume a webhook, or change its URL or events, keeping the rest.",
	Columns:     webhookColumns, CommandColumns: webhookCommandColumns,
	Run: func(ctx context.Context, c *call, a webhookUpdateArgs) (tool.Result, error) {
		if a.Status == "suspended" { // which only ClickUp can set
			a.Status = "inactive"
		}
		update := clickup.WebhookUpdate{Endpoint: unlessEmpty(a.Endpoint), Events: a.Events, Status: unlessEmpty(a.Status)}
		hook, err := c.Webhooks.Update(ctx, a.Workspace.ID, a.Webhook, update)
		return rowsBy(webhookRow, hook.WithoutSecret()), err
	},
}

var webhookDelete = def[webhookArgs]{
	Name: "clickup_webhook_delete", Group: "webhook", Class: tool.Destructive,
	Description: "Delete a webhook, so that its URL gets no more events.",
	Run: func(ctx context.Context, c *call, a webhookArgs) (tool.Result, error) {
		return done(c.Webhooks.Delete(ctx, a.Webhook), "Webhook %s deleted", a.Webhook)
	},
}
