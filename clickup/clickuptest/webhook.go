package clickuptest

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/url"
	"strings"
)

func webhookRoutes() routes {
	return routes{
		"GET /v2/team/{team}/webhook":  func(c *call) any { return keyed("webhooks", c.ownWebhooks(c.workspace())) },
		"POST /v2/team/{team}/webhook": createWebhook,
		"PUT /v2/webhook/{webhook}":    updateWebhook,
		"DELETE /v2/webhook/{webhook}": deleteWebhook,
	}
}

type webhook struct {
	ID       string `json:"id"`
	UserID   int64  `json:"userid"`
	TeamID   int64  `json:"team_id"`
	ClientID string `json:"client_id"`
	Secret   string `json:"secret"` // in listings too
	Health   struct {
		Status    string `json:"status"`
		FailCount int    `json:"fail_count"`
	} `json:"health"`
	webhookTarget
	onlyListed bool // the sample's, whose endpoint nobody serves
}

type webhookTarget struct {
	Endpoint string     `json:"endpoint"`
	Events   eventNames `json:"events"`
	TaskID   nullString `json:"task_id"`
	ListID   *integer   `json:"list_id"`
	FolderID *integer   `json:"folder_id"`
	SpaceID  *integer   `json:"space_id"`
}

// eventNames is an array, or the one string that the reference gives for an update.
type eventNames []string

func (e *eventNames) UnmarshalJSON(data []byte) error {
	if data[0] == '"' {
		*e = strings.Split(parse[string](data), ",")
	} else {
		*e = parse[[]string](data)
	}
	return nil
}

func (c *call) ownWebhooks(ws *workspace) []*webhook {
	return where(ws.webhooks, func(w *webhook) bool { return w.UserID == c.user.ID })
}

func (c *call) webhook() (*workspace, *webhook) {
	return owned(c, "Webhook", func(ws *workspace) *webhook {
		return find(c.ownWebhooks(ws), func(w *webhook) bool { return w.ID == c.params["webhook"] })
	})
}

func (w *webhook) reply() any {
	return struct {
		ID      string   `json:"id"`
		Webhook *webhook `json:"webhook"`
	}{w.ID, w}
}

func demandEndpoint(endpoint string) {
	u, err := url.Parse(endpoint)
	demand(err == nil && u.Host != "" && strings.HasPrefix(u.Scheme, "http"), "The endpoint must be an http or https URL")
}

func createWebhook(c *call) any {
	ws, target := c.workspace(), decode[webhookTarget](c)
	demandEndpoint(target.Endpoint)
	demand(len(target.Events) > 0, "events is required")
	w := &webhook{ID: c.newUUID(), UserID: c.user.ID, TeamID: atoi(ws.id), ClientID: OAuthClientID, webhookTarget: target}
	w.Secret, w.Health.Status = fmt.Sprintf("%X", sha256.Sum256([]byte(w.ID))), "active"
	ws.webhooks = append(ws.webhooks, w)
	return w.reply()
}

func updateWebhook(c *call) any {
	_, w := c.webhook()
	body := decode[struct {
		Endpoint, Status string
		Events           eventNames
	}](c)
	endpoint, status := cmp.Or(body.Endpoint, w.Endpoint), cmp.Or(body.Status, w.Health.Status)
	demandEndpoint(endpoint)
	demand(body.Status == "" || status == "active" || status == "inactive", "status must be active or inactive")
	w.onlyListed = w.onlyListed && endpoint == w.Endpoint
	w.Endpoint, w.Health.Status = endpoint, status
	if body.Status == "active" {
		w.Health.FailCount = 0
	}
	if len(body.Events) > 0 {
		w.Events = body.Events
	}
	return w.reply()
}

func deleteWebhook(c *call) any {
	ws, w := c.webhook()
	ws.webhooks = without(ws.webhooks, w)
	return done{}
}
