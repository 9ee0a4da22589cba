package clickup_test

import (
	"bytes"
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"io"
	"log/slog"
	"net"
	"net/http"
	"net/http/httptest"
	"net/url"
	"slices"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestRateLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, server := start(t)
		server.SetRateLimit(2)
		began := time.Now()
		for range 5 {
			must(c.Users.Me(ctx))
		}
		assert.Equal(t, []any{2 * time.Minute, 5}, []any{time.Since(began), server.Count("", "")}, "paced, so never refused")
		must(over(server.Transport(), Config{}).Users.Me(ctx))
		must(c.Tasks.Create(ctx, fake.InfraListID, TaskCreate{Name: "after a 429"}))
		assert.Equal(t, []any{3 * time.Minute, 2}, []any{time.Since(began), server.Count("POST", "")})

		must(c.Users.Me(ctx))
		_, err := c.WithRetry(Retry{MaxWait: time.Minute - 1}).Users.Me(ctx)
		assert.ErrorContains(t, err, "try again in 1m0s")
		short, cancel := context.WithTimeout(ctx, time.Second)
		defer cancel()
		_, err = c.Users.Me(short)
		assert.ErrorIs(t, err, ErrRateLimited)
		assert.Equal(t, 3*time.Minute, time.Since(began), "neither waited in vain")
		must(c.WithRetry(Retry{MaxWait: time.Minute}).Users.Me(ctx))
	})
}

func TestOnlyHarmlessRequestsAreRepeated(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		c, server := start(t)
		server.Fail(fake.Fault{Method: "GET", Times: DefaultAttempts})
		_, err := c.Users.Me(ctx)
		assert.EqualError(t, err, "Bad Gateway (502 on GET /v2/user)")
		assert.Equal(t, DefaultAttempts, server.Count("GET", ""))

		server.Fail(fake.Fault{Method: "PUT", Drop: true})
		assert.Equal(t, "n", must(c.Tasks.Update(ctx, bug, TaskUpdate{Name: Set("n")})).Name)

		server.Fail(fake.Fault{Drop: true, AfterWrite: true, Times: 2})
		_, err = c.Tasks.Create(ctx, fake.InfraListID, TaskCreate{Name: "once"})
		assert.ErrorIs(t, err, ErrOutcomeUnknown)
		assert.ErrorIs(t, c.Docs.UpdatePage(ctx, ws, fake.DocID, fake.PageID, PageUpdate{Content: Set("x"), Mode: EditAppend}), ErrOutcomeUnknown)
		assert.Len(t, all(c.Tasks.List(fake.InfraListID, TaskQuery{})), 1)
	})
}

func TestAWriteThatNeverConnectedLeavesNoDoubt(t *testing.T) {
	server := httptest.NewUnstartedServer(http.NotFoundHandler())
	server.Config.ErrorLog = slog.NewLogLogger(slog.DiscardHandler, slog.LevelError)
	server.StartTLS()
	defer server.Close()
	refuse := func(context.Context, string, string) (net.Conn, error) {
		return nil, &net.OpError{Op: "dial", Err: errors.New("connection refused")}
	}
	proxy := http.ProxyURL(must(url.Parse(server.URL)))
	for cause, transport := range map[string]*http.Transport{
		"dial":         {DialContext: refuse},
		"proxyconnect": {DialContext: refuse, Proxy: proxy},
		"certificate":  {},
	} {
		c := must(New(Config{Token: fake.Token, BaseURL: server.URL, Transport: transport, Retry: Retry{Backoff: -1}}))
		_, err := c.Tasks.Create(ctx, fake.InfraListID, TaskCreate{Name: "unsent"})
		assert.ErrorContains(t, err, cause)
		assert.NotErrorIs(t, err, ErrOutcomeUnknown)
	}
}

func TestANegativeBackoffIsNoPause(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		began := time.Now()
		assert.ErrorIs(t, errOf(over(answering(502, ""), Config{Retry: Retry{Backoff: -time.Second}}).Users.Me(ctx)), ErrServer)
		assert.Zero(t, time.Since(began))
	})
}

func errOf[T any](_ T, err error) error { return err }

func TestBadInputIsRefusedUnsent(t *testing.T) {
	c, server := start(t)
	for want, err := range map[string]error{
		`cannot be ".."`:     c.Lists.Delete(ctx, ".."),
		"cannot be empty":    c.Tasks.Delete(ctx, TaskID("")),
		"no custom task id":  c.Lists.AddTask(ctx, "1", bugKey),
		"in one request":     c.Tasks.AddDependency(ctx, bug, DependsOn(bugKey)),
		"nothing to change":  errOf(c.Lists.Update(ctx, "1", ListUpdate{})),
		"status cannot be":   errOf(c.Tasks.Update(ctx, bug, TaskUpdate{Status: Null[string]()})),
		"priority 9":         errOf(c.Tasks.Create(ctx, "1", TaskCreate{Name: "n", Priority: 9})),
		"order_by cannot be": errOf(c.Tasks.List("1", TaskQuery{OrderBy: "priority"}).Page(ctx)),
		"by archived":        errOf(c.Tasks.Search(ws, TaskQuery{Archived: true}).Page(ctx)),
		"a GET has no body":  errOf(c.Do(ctx, Request{Method: "get", Path: "/v2/team", Body: 1})),
		"the method cannot":  errOf(c.Do(ctx, Request{Method: "HEAD", Path: "/v2/team"})),
		"not an API path":    errOf(c.Do(ctx, Request{Method: "GET", Path: "/v2/%2e%2e/x"})),
	} {
		assert.ErrorIs(t, err, ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, server.Requests())
	assert.ErrorIs(t, c.Tasks.Delete(ctx, TaskID("../list/1")), ErrNotFound)
	assert.Equal(t, "/v2/task/..%2Flist%2F1", server.Requests()[0].Path)
}

func TestIgnoredWritesAreErrors(t *testing.T) {
	c, server := start(t)
	server.SetFeature(fake.TagsOnCreate, false)
	server.SetFeature(fake.MultipleLists, false)
	task, err := c.Tasks.Create(ctx, fake.InfraListID, TaskCreate{Name: "n", Tags: []string{"a"}, DueDate: At(noon)})
	assert.Equal(t, &IgnoredError{Kind: "task", ID: task.ID, Fields: []string{"tags"}}, err)
	assert.ErrorIs(t, c.Lists.AddTask(ctx, fake.InfraListID, bug), ErrIgnored)

	deaf := over(answering(200, `{"status":{"status":"open"},"assignees":[],"archived":true,"due_date":"5","parent":null}`), Config{})
	_, err = deaf.Tasks.Update(ctx, bug, TaskUpdate{Status: Set("done"), Assignees: Change[int64]{Add: []int64{1}}, Archived: Set(false), DueDate: Null[Time](), Parent: bug, Points: Set(1.0)})
	assert.ErrorContains(t, err, "archived, assignees, due_date, parent, status of task "+fake.TaskID)
}

func TestTheTokenStaysSecret(t *testing.T) {
	var log bytes.Buffer
	var sent []string
	c := over(roundTripper(func(r *http.Request) (*http.Response, error) {
		sent = append(sent, r.Header.Get("Authorization"))
		resp, err := answering(http.StatusFound, `{"err":"moved, `+fake.Token+`"}`)(r)
		resp.Header.Set("Location", "http://clickup.test/elsewhere")
		return resp, err
	}), Config{Logger: slog.New(slog.NewTextHandler(&log, &slog.HandlerOptions{Level: slog.LevelDebug}))})
	_, err := c.Users.Me(ctx)
	assert.ErrorContains(t, err, "moved, [token]")
	assert.Equal(t, []string{fake.Token}, sent, "bare, and not after the redirect")
	assert.Contains(t, log.String(), "status=302")
	assert.NotContains(t, log.String(), fake.Token)
}

func TestResponseLimit(t *testing.T) {
	const reply = `{"user":{"id":1}}`
	assert.NoError(t, errOf(over(answering(200, reply), Config{MaxResponseBytes: int64(len(reply))}).Users.Me(ctx)))
	assert.ErrorIs(t, errOf(over(answering(200, reply+" "), Config{MaxResponseBytes: int64(len(reply))}).Users.Me(ctx)), ErrTooLarge)
}

func TestUploadIsSentAgainWholeAfterA429(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fake.New()
		var first io.Reader
		c := over(roundTripper(func(r *http.Request) (*http.Response, error) {
			if first == nil {
				first = r.Body
				return answering(http.StatusTooManyRequests, "")(r)
			}
			_, _ = io.Copy(io.Discard, first) // as a transport that is still sending would
			return server.Transport().RoundTrip(r)
		}), Config{})
		must(c.Attachments.Upload(ctx, bug, File{Name: "a", Content: bytes.NewReader(make([]byte, 1<<20))}))
		assert.EqualValues(t, 1<<20, server.Requests()[0].Uploaded)
		first = nil
		assert.ErrorIs(t, errOf(c.Attachments.Upload(ctx, bug, File{Name: "a", Content: bytes.NewBufferString("no seeking")})), ErrRateLimited)
	})
}

func longList() *fake.Server {
	server := fake.New()
	server.AddTasks(fake.InfraListID, slices.Repeat([]fake.Task{{Name: "t"}}, 1000)...)
	server.SetLatency(200 * time.Millisecond)
	return server
}

func TestFetchAheadSpendsOnlyWhatCanBeSpared(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := longList()
		for limit, most := range map[int]int{0: 13, 20: 10} {
			server.SetRateLimit(limit)
			server.ClearRequests()
			assert.Len(t, all(over(server.Transport(), Config{}).Tasks.List(fake.InfraListID, TaskQuery{})), 1000)
			assert.LessOrEqual(t, server.Count("", ""), most)
		}
	})
}

func TestWebhookHandler(t *testing.T) {
	const body = `{"event":"taskStatusUpdated","task_id":"a","history_items":[{"field":"status","before":null,"after":{"status":"done"}}]}`
	mac := hmac.New(sha256.New, []byte("s"))
	mac.Write([]byte(body))
	good, seen := hex.EncodeToString(mac.Sum(nil)), []string{}
	h := WebhookHandler{Secret: "s", MaxBytes: int64(len(body)), Handle: func(_ context.Context, e Event) error {
		_, after, err := Changed[Status](e.History[0])
		seen = append(seen, e.TaskID+" "+after.Name)
		return err
	}}
	deliver := func(body, signature string) int {
		w, r := httptest.NewRecorder(), httptest.NewRequest(http.MethodPost, "/", strings.NewReader(body))
		r.Header.Set("X-Signature", signature)
		h.ServeHTTP(w, r)
		return w.Code
	}
	assert.Equal(t, []int{200, 403, 403, 413}, []int{deliver(body, good), deliver(body, ""), deliver(body[1:], good), deliver(body+" ", good)})
	h.Secret = ""
	assert.Equal(t, 500, deliver(body, good))
	assert.Equal(t, []string{"a done"}, seen)
}

func FuzzUnmarshal(f *testing.F) {
	f.Add(`{"id":1,"priority":{"priority":"high"},"due_date":"5","custom_fields":[{"type":"labels","value":[0],"type_config":{"options":[{"label":"a"}]}}]}`)
	f.Fuzz(func(t *testing.T, data string) {
		var task Task
		if Unmarshal([]byte(data), &task) == nil && len(task.JSON()) > 0 {
			assert.True(t, json.Valid(task.JSON()))
		}
		for _, field := range task.CustomFields {
			field.Display(nil)
		}
	})
}
