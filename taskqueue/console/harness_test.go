package console_test

import (
	"context"
	"encoding/json"
	"html"
	"net/http"
	"net/http/httptest"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
	"github.com/clickcrew/clickcrew/taskqueue/console"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const (
	prefix  = "/crew"
	siteURL = "http://localhost:4100" + prefix
)

// site is a console under a prefix, over a list whose completed tasks go to review.
type site struct {
	t       testing.TB
	store   *sqlboard.Store
	handler http.Handler
	config  console.Config
	backend token.Backend
	listID  string
	board   taskqueue.Board // the owner's, as another process has it

	fake      *clickuptest.Server // on ClickUp
	workspace sqlboard.Workspace  // on the board
	admin     *sqlboard.Admin
}

// ok returns value, or ends the test. It is called as ok(call())(t).
func ok[T any](value T, err error) func(testing.TB) T {
	return func(t testing.TB) T {
		t.Helper()
		require.NoError(t, err)
		return value
	}
}

func onBothBackends(t *testing.T, test func(*testing.T, *site)) {
	t.Parallel()
	t.Run("board", func(t *testing.T) { test(t, newBoardSite(t, storetest.SQLite.NewStore(t, nil))) })
	t.Run("clickup", func(t *testing.T) { test(t, newClickUpSite(t)) })
}

var policy = taskqueue.Policy{MaxAttempts: 1, Backoff: -1}

func newBoardSite(t testing.TB, store *sqlboard.Store) *site {
	ctx, s := t.Context(), &site{t: t, store: store, backend: token.Board}
	s.workspace = ok(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"}))(t)
	s.admin = ok(store.Admin(ctx, s.workspace.Owner()))(t)
	s.listID = ok(s.admin.AddList(ctx, sqlboard.NewList{Name: "Jobs", Key: "JOB"}))(t).ID
	require.NoError(t, s.admin.SetCompleteTo(ctx, s.listID, ok(s.admin.AddState(ctx, s.listID, "Review", taskqueue.InProgress))(t).ID))
	ok(s.admin.AddWiki(ctx, "Notes", sqlboard.Access{}))(t)
	s.board = ok(store.Board(ctx, s.workspace.Owner(), policy))(t)
	s.serve(func(ctx context.Context, bearer token.Bearer) (visitor console.Visitor, err error) {
		actor := sqlboard.Actor{WorkspaceID: bearer.WorkspaceID, MemberID: bearer.MemberID}
		if visitor.Board, err = store.Board(ctx, actor, policy); err == nil {
			visitor.Admin, err = store.Admin(ctx, actor)
		}
		return visitor, err
	})
	return s
}

func newClickUpSite(t testing.TB) *site {
	s := &site{t: t, store: storetest.SQLite.NewStore(t, time.Now), backend: token.ClickUp, fake: clickuptest.New()}
	s.fake.SetRateLimit(10_000)
	s.fake.AddTaskType("Approval")
	s.listID = s.fake.AddList(clickuptest.SpaceID, "Jobs")
	open := func(credential string) taskqueue.Board {
		return clickupboard.New(clickupboard.Config{
			Client: ok(clickup.New(clickup.Config{Token: credential, BaseURL: "http://localhost/api", Transport: s.fake.Transport()}))(t),
			Ledger: func(context.Context) (taskqueue.Ledger, error) { return s.store.Ledger(), nil },
			Policy: policy, Lists: map[string]clickupboard.StatusMap{"Jobs": {CompleteTo: "review"}},
		})
	}
	// The agents act as another person, so that the console's requests can be told from theirs.
	s.board = open(clickuptest.AdminToken)
	kept := open(clickuptest.Token)
	s.serve(func(context.Context, token.Bearer) (console.Visitor, error) { return console.Visitor{Board: kept}, nil })
	return s
}

func (s *site) serve(open func(context.Context, token.Bearer) (console.Visitor, error)) {
	s.config = console.Config{
		SignIn:  &console.Links{Store: s.store.Tokens(), Backend: s.backend, Open: open},
		Journal: s.store.Journal(), Revision: s.store.Revision, Prefix: prefix, MCPURL: "http://localhost:4000/mcp",
	}
	s.handler = ok(console.New(s.config))(s.t)
}

func (s *site) add(task taskqueue.NewTask) taskqueue.Task {
	if task.ListID == "" {
		task.ListID = s.listID
	}
	return s.task(ok(s.board.CreateTask(s.t.Context(), task))(s.t)) // ClickUp gives a task its key only after creating it
}

func (s *site) task(task taskqueue.Task) taskqueue.Task {
	return ok(s.board.Task(s.t.Context(), task.ID))(s.t)
}

// claimed adds a task, and claims it.
func (s *site) claimed(title string) taskqueue.Claim {
	task := s.add(taskqueue.NewTask{Title: title})
	return ok(s.board.(taskqueue.Scheduler).ClaimTask(s.t.Context(), task.ID, taskqueue.ClaimRequest{Agent: "robot"}))(s.t)
}

func (s *site) link(person taskqueue.Board, listIDs ...string) string {
	return ok(console.NewLink(s.t.Context(), s.store.Tokens(), siteURL, person, token.Grant{Backend: s.backend, ListIDs: listIDs}, ""))(s.t)
}

// browser sends requests as a browser does, and keeps its cookie.
type browser struct {
	*site
	cookie *http.Cookie
}

func (s *site) signIn() *browser { return s.open(s.link(s.board)) }

func (s *site) open(link string) *browser {
	b := &browser{site: s}
	if cookies := b.send(http.MethodGet, strings.TrimPrefix(link, siteURL), nil).Result().Cookies(); len(cookies) > 0 {
		b.cookie = cookies[0]
	}
	return b
}

// send takes headers as names and values in turn.
func (b *browser) send(method, path string, form url.Values, headers ...string) *httptest.ResponseRecorder {
	r := httptest.NewRequestWithContext(b.t.Context(), method, siteURL+path, strings.NewReader(form.Encode()))
	r.Header.Set("Content-Type", "application/x-www-form-urlencoded")
	for i := 0; i < len(headers); i += 2 {
		r.Header.Set(headers[i], headers[i+1])
	}
	if b.cookie != nil {
		r.AddCookie(b.cookie)
	}
	w := httptest.NewRecorder()
	b.handler.ServeHTTP(w, r)
	return w
}

func (b *browser) status(path string) int { return b.send(http.MethodGet, path, nil).Code }

func (b *browser) poll(path string) *httptest.ResponseRecorder {
	return b.send(http.MethodGet, path, nil, "Console-Live", "1")
}

func (b *browser) html(path string) string {
	b.t.Helper()
	w := b.send(http.MethodGet, path, nil)
	require.Equal(b.t, http.StatusOK, w.Code, words(w.Body.String()))
	return w.Body.String()
}

func (b *browser) read(path string) string {
	b.t.Helper()
	return words(b.html(path))
}

var tags = regexp.MustCompile(`<[^>]*>`)

// words is the text of a page, as a person reads it.
func words(page string) string {
	return strings.Join(strings.Fields(html.UnescapeString(tags.ReplaceAllString(page, " "))), " ")
}

// answer is what the script gets for a form.
type answer struct {
	Status                  int
	Message, Location, HTML string
	Seen                    []struct{ Name, Value string }
}

// post takes fields as names and values in turn.
func (b *browser) post(path string, fields ...string) answer {
	b.t.Helper()
	form := url.Values{}
	for i := 0; i < len(fields); i += 2 {
		form.Add(fields[i], fields[i+1])
	}
	w := b.send(http.MethodPost, path, form, "Accept", "application/json")
	a := answer{Status: w.Code}
	require.NoError(b.t, json.Unmarshal(w.Body.Bytes(), &a), w.Body.String())
	return a
}

// do is a post that must succeed.
func (b *browser) do(path string, fields ...string) answer {
	b.t.Helper()
	a := b.post(path, fields...)
	require.Equal(b.t, http.StatusOK, a.Status, a.Message)
	return a
}

// hidden returns the value of a page's first hidden field of that name.
func hidden(t testing.TB, page, name string) string {
	t.Helper()
	found := regexp.MustCompile(`name="` + regexp.QuoteMeta(name) + `" value="([^"]*)"`).FindStringSubmatch(page)
	require.NotNil(t, found, "the page has no field %s", name)
	return html.UnescapeString(found[1])
}
