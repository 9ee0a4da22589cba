package clickup

import (
	"cmp"
	"context"
	"encoding/json"
	"strings"
)

// WebhookService subscribes to events. [WebhookHandler] receives them.
type WebhookService struct{ c *Client }

// Webhook is a subscription. Secret, which its [Raw] JSON holds too, lets anyone forge its deliveries.
type Webhook struct {
	Raw
	ID          string      `json:"id"`
	WorkspaceID string      `json:"team_id"`
	UserID      int64       `json:"userid"`
	Endpoint    string      `json:"endpoint"`
	Events      []EventType `json:"events"`
	SpaceID     string      `json:"space_id"`
	FolderID    string      `json:"folder_id"`
	ListID      string      `json:"list_id"`
	TaskID      string      `json:"task_id"`
	Secret      string      `json:"secret"`
	Health      struct {
		Status    string `json:"status"` // active, failing or suspended
		FailCount int    `json:"fail_count"`
	} `json:"health"`
}

// WithoutSecret returns the webhook with no secret, in its [Raw] JSON either.
func (w Webhook) WithoutSecret() Webhook {
	var keys map[string]json.RawMessage
	_ = json.Unmarshal(w.JSON(), &keys) // JSON that is no object has nothing to keep
	delete(keys, "secret")
	text, _ := json.Marshal(keys) // it was JSON a moment ago
	w.Secret, w.Raw = "", Raw{string(text)}
	return w
}

// List returns the webhooks that the caller made in a workspace.
//
// ClickUp operation: GetWebhooks.
func (s WebhookService) List(ctx context.Context, workspaceID string) ([]Webhook, error) {
	return fetch[[]Webhook](ctx, s.c.get("/v2/team/{team_id}/webhook", workspaceID).under("webhooks"))
}

// WebhookCreate is a webhook to create. Endpoint and Events are required.
type WebhookCreate struct {
	Endpoint string      `json:"endpoint"`
	Events   []EventType `json:"events"`
	// These narrow it to one place. Of several, only the narrowest counts.
	SpaceID  string  `json:"-"`
	FolderID string  `json:"-"`
	ListID   string  `json:"-"`
	Task     TaskRef `json:"task_id,omitzero"`
}

// Create subscribes to events.
//
// ClickUp operation: CreateWebhook.
func (s WebhookService) Create(ctx context.Context, workspaceID string, hook WebhookCreate) (Webhook, error) {
	r := s.c.post("/v2/team/{team_id}/webhook", workspaceID).needs("endpoint", hook.Endpoint).aboutAny(hook.Task).nativeOnly()
	if len(hook.Events) == 0 {
		r = r.fail(invalidf("a webhook needs at least one event, or * for all"))
	}
	if strings.Trim(hook.SpaceID+hook.FolderID+hook.ListID, "0123456789") != "" {
		r = r.fail(invalidf("the id of a webhook's space, folder or list must be a number"))
	}
	return fetch[Webhook](ctx, r.under("webhook").body(struct {
		WebhookCreate
		SpaceID  json.Number `json:"space_id,omitzero"`
		FolderID json.Number `json:"folder_id,omitzero"`
		ListID   json.Number `json:"list_id,omitzero"`
	}{hook, json.Number(hook.SpaceID), json.Number(hook.FolderID), json.Number(hook.ListID)}))
}

// WebhookUpdate is a change to a webhook.
type WebhookUpdate struct {
	Endpoint Optional[string] `json:"endpoint,omitzero"`
	Events   []EventType      `json:"events,omitempty"`
	Status   Optional[string] `json:"status,omitzero"` // active, which also ends a suspension, or inactive
}

// Update changes what update sets. ClickUp wants every field, so unless
// all are set the webhook is first looked up in its workspace.
//
// ClickUp operation: UpdateWebhook.
func (s WebhookService) Update(ctx context.Context, workspaceID, webhookID string, update WebhookUpdate) (Webhook, error) {
	r := s.c.put("/v2/webhook/{webhook_id}", webhookID).changes(update).fail(oneOf("status", update.Status.value, "active", "inactive"))
	if r.err == nil && (update.Endpoint.IsZero() || len(update.Events) == 0 || update.Status.IsZero()) {
		all, err := s.List(ctx, workspaceID)
		if err != nil {
			return Webhook{}, err
		}
		now, err := pick(all, "webhook", webhookID, func(w Webhook) string { return w.ID })
		if err != nil {
			return Webhook{}, err
		}
		update = update.over(now)
	}
	hook, err := fetch[Webhook](ctx, r.body(update).under("webhook"))
	if err != nil {
		return hook, err
	}
	return hook, applied{"endpoint": shows(update.Endpoint, hook.Endpoint)}.check("webhook", webhookID, hook.Raw)
}

// over fills in what u leaves alone.
func (u WebhookUpdate) over(now Webhook) WebhookUpdate {
	status := "active"
	if now.Health.Status == "inactive" || now.Health.Status == "suspended" {
		status = "inactive"
	}
	if len(u.Events) == 0 {
		u.Events = now.Events
	}
	return WebhookUpdate{cmp.Or(u.Endpoint, Set(now.Endpoint)), u.Events, cmp.Or(u.Status, Set(status))}
}

// Delete ends a subscription.
//
// ClickUp operation: DeleteWebhook.
func (s WebhookService) Delete(ctx context.Context, webhookID string) error {
	return s.c.delete("/v2/webhook/{webhook_id}", webhookID).do(ctx)
}
