package mirror

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"sync/atomic"

	"github.com/clickcrew/clickcrew/clickup"
)

var taskEvents = []clickup.EventType{
	clickup.EventTaskCreated, clickup.EventTaskUpdated, clickup.EventTaskDeleted, clickup.EventTaskMoved,
	clickup.EventTaskStatusUpdated, clickup.EventTaskTagUpdated, clickup.EventTaskCommentPosted, clickup.EventTaskCommentUpdated,
}

// Webhook hears of changes sooner than a poll does, and of deletions, which a poll never shows. It is an [http.Handler] to
// serve at its URL, and is for [FollowOptions]. ClickUp does not repeat an event that was missed, so polling must go on.
type Webhook struct {
	mirror *Mirror
	url    string
	hook   atomic.Pointer[clickup.Webhook]
}

// RegisterWebhook asks ClickUp to send the events of tasks to a URL. If the
// token has a webhook there already, as a killed process leaves, it takes that one over.
func (m *Mirror) RegisterWebhook(ctx context.Context, endpoint string) (*Webhook, error) {
	if u, err := url.Parse(endpoint); err != nil || u.Host == "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, fmt.Errorf("%w: the webhook's URL %q is not an http or https address that ClickUp could reach", clickup.ErrInvalid, endpoint)
	}
	w := &Webhook{mirror: m, url: endpoint}
	if err := w.Revive(ctx); err != nil {
		return nil, err
	}
	return w, nil
}

// Revive makes the webhook active again if ClickUp has suspended it, and registers it anew if it was deleted.
func (w *Webhook) Revive(ctx context.Context) error {
	webhooks, workspace := w.mirror.client.Webhooks, w.mirror.workspace
	all, err := webhooks.List(ctx, workspace)
	if err != nil {
		return fmt.Errorf("checking the webhook: %w", err)
	}
	var hook clickup.Webhook
	if i := slices.IndexFunc(all, w.isOurs); i >= 0 {
		hook = all[i]
	} else if hook, err = webhooks.Create(ctx, workspace, clickup.WebhookCreate{Endpoint: w.url, Events: taskEvents}); err != nil {
		return fmt.Errorf("registering the webhook: %w", err)
	}
	w.hook.Store(&hook)
	if status := hook.Health.Status; status == "suspended" || status == "inactive" {
		active := clickup.WebhookUpdate{Endpoint: clickup.Set(w.url), Events: taskEvents, Status: clickup.Set("active")}
		if _, err := webhooks.Update(ctx, workspace, hook.ID, active); err != nil {
			return fmt.Errorf("reviving the webhook: %w", err)
		}
	}
	return nil
}

// isOurs also compares the events, so that a webhook made for another purpose is never taken over and removed.
func (w *Webhook) isOurs(hook clickup.Webhook) bool {
	return hook.Endpoint == w.url && slices.Equal(slices.Sorted(slices.Values(hook.Events)), slices.Sorted(slices.Values(taskEvents)))
}

// Remove deletes the webhook from ClickUp.
func (w *Webhook) Remove(ctx context.Context) error {
	id := w.hook.Load().ID
	if err := w.mirror.client.Webhooks.Delete(ctx, id); err != nil && !denied(err) {
		return fmt.Errorf("removing the webhook %s: %w", id, err)
	}
	return nil
}

// ServeHTTP checks a delivery's signature, and takes it only as a reason to read its task. Nothing else in it is believed.
func (w *Webhook) ServeHTTP(response http.ResponseWriter, r *http.Request) {
	clickup.WebhookHandler{Secret: w.hook.Load().Secret, Handle: w.mirror.noteEvent, Logger: w.mirror.log}.ServeHTTP(response, r)
}

func (m *Mirror) noteEvent(ctx context.Context, event clickup.Event) error {
	if event.TaskID == "" {
		return nil
	}
	err := m.use(ctx, func(f *file) error {
		return m.change(ctx, f, func(c *change) {
			c.addErrand(readTask, event.TaskID)
			switch event.Type {
			case clickup.EventTaskDeleted, clickup.EventTaskMoved: // its subtasks go with it
				c.addErrand(readTask, c.family(event.TaskID)...)
			case clickup.EventTaskCommentPosted, clickup.EventTaskCommentUpdated:
				if c.Comments {
					c.addErrand(readComments, event.TaskID)
				}
			}
		})
	})
	select {
	case m.woken <- struct{}{}:
	default: // it has been woken already
	}
	return err
}
