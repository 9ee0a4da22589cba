// Package clickup is a typed client for the whole ClickUp API, v2 and v3.
//
// Make a [Client] with [New] and use its services: client.Tasks, client.Lists and so on.
// Responses are plain values that keep the JSON they came from (see [Raw]). Updates use
// [Optional] to tell "leave alone" from "clear". Listings that page return a lazy
// [pagination.Pager]. [Client.Do] reaches any path.
//
// The client paces itself by ClickUp's rate-limit headers, waits out a 429, and
// repeats a failed request only where a repeat is harmless. Errors work with
// [errors.Is]: see [ErrNotFound] and its neighbours.
package clickup

import (
	"cmp"
	"context"
	"errors"
	"log/slog"
	"net/http"
	"net/url"
	"strings"
	"time"

	"github.com/go-resty/resty/v2"
)

// Defaults for a [Config].
const (
	DefaultBaseURL          = "https://api.clickup.com/api"
	DefaultTimeout          = 30 * time.Second
	DefaultMaxResponseBytes = 64 << 20
)

// Config says how to reach ClickUp. Only the token is needed.
type Config struct {
	// Token is a personal token (pk_…) or an OAuth access token.
	Token string
	// TokenSource, if set, is asked for the token before each request.
	TokenSource func(context.Context) (string, error)
	// BaseURL is what /v2/… and /v3/… are appended to.
	BaseURL string
	// Transport carries the requests. Clients may share one.
	Transport http.RoundTripper
	// Timeout bounds each attempt. An upload may take longer while it keeps moving.
	Timeout time.Duration
	// MaxResponseBytes bounds a reply.
	MaxResponseBytes int64
	// Retry says how hard to try.
	Retry Retry
	// Logger gets a debug line for each attempt, never with the token or a body.
	Logger *slog.Logger
	// OnWrite, if set, is told of each write that succeeded or may have, before its call returns.
	OnWrite func(context.Context, Write)
}

// Write is a request that may have changed something in ClickUp.
type Write struct {
	Method string
	Path   string // from /v2 or /v3, escaped
	Body   []byte
	Reply  []byte // ClickUp's, often empty
	// Unsure is set if the request failed in a way that leaves its outcome unknown.
	Unsure bool
}

// Client calls ClickUp as one user. It is safe for concurrent use.
type Client struct {
	Attachments AttachmentService
	Chat        ChatService
	Checklists  ChecklistService
	Comments    CommentService
	Docs        DocService
	Fields      FieldService
	Folders     FolderService
	Goals       GoalService
	Groups      GroupService
	Guests      GuestService
	LegacyTime  LegacyTimeService
	Lists       ListService
	OAuth       OAuthService
	Spaces      SpaceService
	Tags        TagService
	Tasks       TaskService
	Templates   TemplateService
	TimeEntries TimeEntryService
	Users       UserService
	Views       ViewService
	Webhooks    WebhookService
	Workspaces  WorkspaceService

	conn  *connection
	retry Retry
}

// connection is what copies of a Client share.
type connection struct {
	http     *resty.Client
	baseURL  string
	token    func(context.Context) (string, error)
	timeout  time.Duration
	maxBytes int64
	budget   *budget
	log      *slog.Logger
	onWrite  func(context.Context, Write)
}

// New returns a client. It makes no request.
func New(cfg Config) (*Client, error) {
	baseURL := strings.TrimRight(cmp.Or(strings.TrimSpace(cfg.BaseURL), DefaultBaseURL), "/")
	if u, err := url.Parse(baseURL); err != nil || u.Host == "" || u.RawQuery != "" || u.Scheme != "http" && u.Scheme != "https" {
		return nil, errors.New("the API URL must be an http or https address such as " + DefaultBaseURL)
	}
	token := cfg.TokenSource
	if token == nil {
		token = func(context.Context) (string, error) { return cfg.Token, nil }
	}
	return newClient(&connection{
		http:     newResty(cfg.Transport),
		baseURL:  baseURL,
		token:    token,
		timeout:  cmp.Or(cfg.Timeout, DefaultTimeout),
		maxBytes: cmp.Or(cfg.MaxResponseBytes, DefaultMaxResponseBytes),
		budget:   &budget{},
		log:      cmp.Or(cfg.Logger, slog.New(slog.DiscardHandler)),
		onWrite:  cfg.OnWrite,
	}, cfg.Retry), nil
}

// WithRetry returns a client that retries differently but shares this one's
// connections and rate budget.
func (c *Client) WithRetry(retry Retry) *Client { return newClient(c.conn, retry) }

func newClient(conn *connection, retry Retry) *Client {
	c := &Client{conn: conn, retry: retry.withDefaults()}
	c.Attachments = AttachmentService{c}
	c.Chat = ChatService{c}
	c.Checklists = ChecklistService{c}
	c.Comments = CommentService{c}
	c.Docs = DocService{c}
	c.Fields = FieldService{c}
	c.Folders = FolderService{c}
	c.Goals = GoalService{c}
	c.Groups = GroupService{c}
	c.Guests = GuestService{c}
	c.LegacyTime = LegacyTimeService{c}
	c.Lists = ListService{c}
	c.OAuth = OAuthService{c}
	c.Spaces = SpaceService{c}
	c.Tags = TagService{c}
	c.Tasks = TaskService{c}
	c.Templates = TemplateService{c}
	c.TimeEntries = TimeEntryService{c}
	c.Users = UserService{c}
	c.Views = ViewService{c}
	c.Webhooks = WebhookService{c}
	c.Workspaces = WorkspaceService{c}
	return c
}
