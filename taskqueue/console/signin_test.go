package console_test

import (
	"context"
	"net/http"
	"net/url"
	"regexp"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/console"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func boardSite(t *testing.T) *site { return newBoardSite(t, storetest.SQLite.NewStore(t, nil)) }

func (s *site) member(name string, ai bool) (taskqueue.Person, taskqueue.Board) {
	person := ok(s.admin.AddMember(s.t.Context(), sqlboard.NewMember{Name: name, AI: ai}))(s.t)
	return person, ok(s.store.Board(s.t.Context(), s.workspace.As(person.ID), policy))(s.t)
}

func TestThereIsNoOpenMode(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	task := s.add(taskqueue.NewTask{Title: "Secret plans"})
	agent := ok(token.Issue(t.Context(), s.store.Tokens(), token.Token{Name: "agent", Grant: token.Grant{
		Backend: token.Board, WorkspaceID: s.workspace.ID, MemberID: s.workspace.OwnerID,
	}}, ""))(t)
	name := s.signIn().cookie.Name
	_, linkSecret, _ := strings.Cut(s.link(s.board), "link=")

	for _, cookie := range []*http.Cookie{nil, {Name: name, Value: agent}, {Name: name, Value: linkSecret}, {Name: name, Value: "tcs_guess"}} {
		b := &browser{site: s, cookie: cookie}
		for _, path := range []string{"/", "/board", "/graph", "/trash", "/tasks/JOB-1", "/tasks/JOB-1/log/x", "/wiki", "/tokens"} {
			w := b.send(http.MethodGet, path, nil, "Authorization", "Bearer "+agent)
			assert.Equal(t, http.StatusUnauthorized, w.Code, path)
			assert.NotContains(t, w.Body.String(), "Secret plans")
		}
		assert.Equal(t, http.StatusUnauthorized, b.post("/tasks/JOB-1/comments", "text", "Hello").Status)
	}
	assert.Empty(t, s.task(task).Detail.Comments)

	refused := (&browser{site: s}).send(http.MethodGet, "/signin?link="+agent, nil)
	assert.Empty(t, refused.Result().Cookies())
	assert.Contains(t, words(refused.Body.String()), "That is an agent's token, which cannot sign in.")
}

func TestALinkWorksOnceAndWithinTenMinutes(t *testing.T) {
	t.Parallel()
	synctest.Test(t, func(t *testing.T) {
		s := boardSite(t)
		link, late := s.link(s.board), s.link(s.board)
		stranger := &browser{site: s}
		stranger.send(http.MethodHead, strings.TrimPrefix(link, siteURL), nil)

		b := s.open(link)
		require.NotNil(t, b.cookie, "a HEAD must not use the link up")
		assert.True(t, b.cookie.HttpOnly)
		assert.Equal(t, http.SameSiteLaxMode, b.cookie.SameSite)
		assert.Equal(t, prefix+"/", b.cookie.Path)
		assert.Equal(t, http.StatusOK, b.status("/"))
		assert.Equal(t, http.StatusSeeOther, b.status(strings.TrimPrefix(link, siteURL)), "its own browser may open it again")

		again := stranger.send(http.MethodGet, strings.TrimPrefix(link, siteURL), nil)
		assert.Empty(t, again.Result().Cookies())
		assert.Contains(t, words(again.Body.String()), "That link has been used or has run out")

		assert.NotNil(t, s.open("/signin?link="+url.QueryEscape(" "+s.link(s.board)+"\n")).cookie, "a whole link can be pasted")
		time.Sleep(token.LinkLifetime)
		assert.Nil(t, s.open(late).cookie)
	})
}

func TestAnEndedSessionIsRefusedAtItsNextRequest(t *testing.T) {
	t.Parallel()
	for name, end := range map[string]func(*site, *browser, taskqueue.Person){
		"signing out": func(_ *site, b *browser, _ taskqueue.Person) { b.send(http.MethodPost, "/signout", nil) },
		"revoking": func(s *site, _ *browser, _ taskqueue.Person) {
			require.NoError(s.t, s.store.Tokens().Revoke(s.t.Context(), ok(s.store.Tokens().List(s.t.Context()))(s.t)[0].Name))
		},
		"removing the member": func(s *site, _ *browser, person taskqueue.Person) {
			require.NoError(s.t, s.admin.RemoveMember(s.t.Context(), person.ID))
		},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				s := boardSite(t)
				person, board := s.member("Ann", false)
				b := s.open(s.link(board))
				require.Equal(t, http.StatusOK, b.poll("/").Code)
				end(s, b, person)
				assert.Equal(t, http.StatusUnauthorized, b.poll("/").Code)
				assert.Equal(t, http.StatusUnauthorized, b.status("/"))
			})
		})
	}
}

func TestAnAITeammateGetsNoLink(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	_, robot := s.member("Robot", true)
	_, err := console.NewLink(t.Context(), s.store.Tokens(), siteURL, robot, token.Grant{Backend: token.Board}, "")
	assert.ErrorContains(t, err, "Robot is an AI teammate")
}

func TestAnotherSiteCannotSendAForm(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	task, b := s.add(taskqueue.NewTask{Title: "Job"}), s.signIn()
	for _, header := range [][]string{{"Sec-Fetch-Site", "cross-site"}, {"Sec-Fetch-Site", "same-site"}, {"Origin", "http://localhost:8080"}} {
		assert.Equal(t, http.StatusForbidden, b.send(http.MethodPost, "/tasks/JOB-1/comments", url.Values{"text": {"Hi"}}, header...).Code, header)
	}
	assert.Equal(t, http.StatusNotFound, b.status("/tasks/JOB-1/comments?text=Hi"))
	assert.Empty(t, s.task(task).Detail.Comments)
	assert.Contains(t, b.send(http.MethodGet, "/", nil).Header().Get("Content-Security-Policy"), "default-src 'none'; script-src 'self';")
}

func TestAPersonReachesOnlyTheirOwnLists(t *testing.T) {
	t.Parallel()
	ctx, s := t.Context(), boardSite(t)
	private := ok(s.admin.AddList(ctx, sqlboard.NewList{Name: "Payroll", Key: "PAY", Access: sqlboard.Access{Private: true, MemberIDs: []string{s.workspace.OwnerID}}}))(t)
	secret := s.add(taskqueue.NewTask{ListID: private.ID, Title: "Secret raise"})
	trashed := s.add(taskqueue.NewTask{ListID: private.ID, Title: "Secret cut"})
	ok(s.admin.Trash(ctx, trashed.ID))(t)
	s.add(taskqueue.NewTask{Title: "Open job", BlockedBy: []string{secret.ID}})
	attempt := journal.Attempt{ID: "a1", ListID: private.ID, TaskID: secret.ID, Title: secret.Title, Started: time.Now(), OutputBytes: 10}
	require.NoError(t, s.store.Journal().SaveAttempt(ctx, attempt, []byte("Secret log")))
	require.Contains(t, s.signIn().read("/tasks/PAY-1/log/a1"), "Secret log")

	_, ann := s.member("Ann", false)
	for name, b := range map[string]*browser{"another member": s.open(s.link(ann)), "a confined session": s.open(s.link(s.board, s.listID))} {
		for _, path := range []string{"/", "/board", "/graph", "/trash", "/tasks/JOB-1", "/tokens"} {
			assert.NotRegexp(t, "Secret|PAY|Payroll", b.html(path), "%s at %s", name, path)
		}
		for _, path := range []string{"/tasks/PAY-1", "/tasks/PAY-1/log/a1", "/tasks/JOB-1/log/a1", "/board?list=" + private.ID, "/trash?list=" + private.ID, "/?list=" + private.ID} {
			assert.Equal(t, http.StatusNotFound, b.status(path), "%s at %s", name, path)
		}
		for _, form := range [][]string{
			{"/tasks/PAY-1/trash"}, {"/restore", "list", private.ID, "task", trashed.ID}, {"/restore", "list", s.listID, "task", trashed.ID},
			{"/pause", "list", private.ID}, {"/stop", "task", secret.ID}, {"/tasks", "list", private.ID, "title", "x"},
			{"/tokens", "name", "wide", "profile", "all", "expires", "1d", "lists", private.ID},
		} {
			assert.Contains(t, []int{http.StatusNotFound, http.StatusConflict}, b.post(form[0], form[1:]...).Status, "%s at %s", name, form[0])
		}
	}
	assert.Len(t, ok(s.admin.Trashed(ctx, private.ID))(t), 1)
}

func TestAPersonManagesOnlyTheirOwnTokens(t *testing.T) {
	t.Parallel()
	s := boardSite(t)
	person, board := s.member("Ann", false)
	ann, owner := s.open(s.link(board)), s.signIn()
	assert.Contains(t, ann.read("/tokens"), "You have none yet.")

	created := ann.do("/tokens", "name", "laptop", "profile", "read", "expires", "7d", "lists", s.listID)
	secret := regexp.MustCompile(`tc_\w+`).FindString(created.HTML)
	assert.Contains(t, words(created.HTML), `claude mcp add --transport http clickcrew http://localhost:4000/mcp --header "Authorization: Bearer `+secret)
	bearer := ok(token.Verify(t.Context(), s.store.Tokens(), secret))(t)
	assert.Equal(t, []string{person.ID, "read", s.listID}, []string{bearer.MemberID, bearer.Filter.Profile, bearer.ListIDs[0]})
	assert.WithinDuration(t, time.Now().AddDate(0, 0, 7), bearer.Expires, time.Hour)

	assert.Contains(t, ann.read("/tokens"), "laptop read lists=Jobs")
	assert.NotContains(t, ann.html("/tokens"), secret)
	assert.NotContains(t, owner.read("/tokens"), "laptop")
	assert.Equal(t, http.StatusConflict, owner.post("/tokens/revoke", "name", "laptop").Status)

	for message, form := range map[string][]string{
		"choose another name":          {"name", "Laptop", "profile", "all", "expires", "7d"},
		"takes a time in the future":   {"name", "b", "profile", "all", "expires", ""},
		"Choose what the token may do": {"name", "b", "profile", "", "expires", "7d"},
		"must be one line":             {"name", " ", "profile", "all", "expires", "7d"},
	} {
		refused := ann.post("/tokens", form...)
		assert.Equal(t, http.StatusUnprocessableEntity, refused.Status)
		assert.Contains(t, refused.Message, message)
	}

	ann.do("/tokens/revoke", "name", "laptop")
	_, err := token.Verify(t.Context(), s.store.Tokens(), secret)
	assert.ErrorIs(t, err, token.ErrInvalid)
}

func TestNewRefusesAConfigThatCannotWork(t *testing.T) {
	t.Parallel()
	good := boardSite(t).config
	for message, edit := range map[string]func(*console.Config){
		"needs a SignIn":    func(c *console.Config) { c.SignIn = nil },
		"need a Store":      func(c *console.Config) { c.SignIn = &console.Links{} },
		`not "/a b"`:        func(c *console.Config) { c.Prefix = "/a b" },
		`not "crew"`:        func(c *console.Config) { c.Prefix = "crew" },
		"cannot be negativ": func(c *console.Config) { c.RequestsPerMinute = -1 },
	} {
		config := good
		edit(&config)
		_, err := console.New(config)
		assert.ErrorContains(t, err, message)
	}
}

func TestASignInThatGivesNoBoardIsAFailureAndNoPanic(t *testing.T) {
	s := newBoardSite(t, storetest.SQLite.NewStore(t, nil))
	person := s.signIn()
	s.serve(func(context.Context, token.Bearer) (console.Visitor, error) { return console.Visitor{}, nil })
	assert.GreaterOrEqual(t, person.send(http.MethodGet, "/", nil).Code, http.StatusInternalServerError)
}
