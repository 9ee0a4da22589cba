package clickuptest_test

import (
	"context"
	"fmt"
	"io"
	"mime/multipart"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	. "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func TestAuthentication(t *testing.T) {
	a := newAPI(t)
	for token, want := range map[string]string{
		"": "400 OAUTH_017", "pk_nobody": "401 OAUTH_025", "Bearer " + Token: "401 OAUTH_019", "Bearer nobody": "401 OAUTH_019", OAuthToken: "200",
	} {
		assert.Equal(t, want, a.as(token).refusal("GET", "/v2/user", ""), token)
	}
	const grant = `{"client_id":%q,"client_secret":%q,"code":%q}`
	assert.Equal(t, OAuthToken, a.as("").post("/v2/oauth/token", grant, OAuthClientID, OAuthClientSecret, OAuthCode).at("access_token"))
	assert.Equal(t, 401, a.try("POST", "/v2/oauth/token", grant, OAuthClientID, "wrong", OAuthCode).status)
	a.RevokeToken(Token)
	assert.Equal(t, "401 OAUTH_025", a.refusal("GET", "/v2/user", ""))
}

func TestWhatATokenSees(t *testing.T) {
	a := newAPI(t)
	guest := a.as(GuestToken)
	assert.Equal(t, false, guest.get(bug).at("list.access"))
	assert.Equal(t, "401 OAUTH_027", guest.refusal("GET", "/v2/space/"+SpaceID, ""))
	assert.Equal(t, "401 ACCESS_083", guest.refusal("GET", "/v2/task/"+OverdueTaskID, ""))
	assert.Equal(t, []string{TaskID}, guest.get(team+"/task").taskIDs())
	assert.Len(t, a.as(a.AddGuest("G", "g@example.com", QueueListID).Token).get(queue+"/task").taskIDs(), 5)

	member := a.AddMember("Kim Lee", "kim@example.com")
	other := a.AddWorkspace("Other", member.ID)
	foreign := "/v2/task/" + a.AddTask(other.ListID, Task{Name: "Theirs"})
	assert.Equal(t, "401 OAUTH_027", a.refusal("GET", foreign, ""))
	assert.Equal(t, other.ID, a.as(member.Token).get(foreign).at("team_id"))
	assert.Len(t, a.as(member.Token).get("/v2/team").at("teams"), 2)
	assert.Len(t, a.get("/v2/team").at("teams"), 1)
}

func TestRateLimitIsPerToken(t *testing.T) {
	a := newAPI(t)
	a.SetRateLimit(2)
	assert.Equal(t, "1", a.get("/v2/user").header.Get("X-RateLimit-Remaining"))
	a.get("/v2/user")
	r := a.try("PUT", bug, `{"name":"Refused"}`)
	assert.Equal(t, 429, r.status)
	assert.Equal(t, "APP_002", r.at("ECODE"))
	assert.Equal(t, "2", r.header.Get("X-RateLimit-Limit"))
	assert.Equal(t, fmt.Sprint(a.now.Unix()+60), r.header.Get("X-RateLimit-Reset"))
	assert.NotEqual(t, "Refused", a.task(TaskID).Name)
	a.as(MemberToken).get("/v2/user")
	a.wait(time.Minute)
	a.get("/v2/user")
}

func TestFaults(t *testing.T) {
	a := newAPI(t)
	const comments = "/v2/task/" + QueueTaskID + "/comment"
	say := func(text string) reply { return a.try("POST", comments, `{"comment_text":%q}`, text) }

	a.Fail(Fault{Method: "POST", Path: "/v2/task/*/comment", Skip: 1, Times: 2})
	a.get(comments)
	assert.Equal(t, 200, say("first").status)
	assert.Contains(t, say("lost").raw, "<h1>502 Bad Gateway")
	assert.Equal(t, "text/html", say("lost").header.Get("Content-Type"))
	a.Fail(Fault{AfterWrite: true, Status: 500})
	assert.Equal(t, 500, say("landed").status)
	a.Fail(Fault{AfterWrite: true, Drop: true, Times: -1})
	_, err := a.Transport().RoundTrip(a.request("POST", comments, strings.NewReader(`{"comment_text":"dropped"}`))) //nolint:bodyclose // there is none
	assert.ErrorIs(t, err, io.ErrUnexpectedEOF)
	assert.Equal(t, []string{"first", "landed", "dropped"}, a.task(QueueTaskID).Comments)

	web := httptest.NewServer(a.Server)
	defer web.Close()
	_, err = web.Client().Get(web.URL + "/v2/user") //nolint:bodyclose // there is none
	assert.ErrorIs(t, err, io.EOF)
	a.ClearFaults()
	resp, err := web.Client().Get(web.URL + "/v2/user")
	require.NoError(t, err)
	defer resp.Body.Close()
	assert.Equal(t, 400, resp.StatusCode, "the route is served without /api, and wants a token")
}

func TestLatencyOverlapsAndYieldsToCancellation(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		a := newAPI(t)
		a.SetLatency(time.Second)
		start := time.Now()
		var wg sync.WaitGroup
		for range 20 {
			wg.Go(func() { a.post(queue+"/task", `{"name":"N"}`) })
		}
		wg.Wait()
		assert.Equal(t, time.Second, time.Since(start))

		rename := func(body io.Reader) error {
			ctx, cancel := context.WithTimeout(t.Context(), time.Millisecond)
			defer cancel()
			_, err := a.Transport().RoundTrip(a.request("PUT", bug, body).WithContext(ctx)) //nolint:bodyclose // there is none
			return err
		}
		assert.ErrorIs(t, rename(strings.NewReader(`{"name":"Early"}`)), context.DeadlineExceeded)
		assert.NotEqual(t, "Early", a.task(TaskID).Name)

		a.SetLatency(0)
		stalled, _ := io.Pipe()
		assert.ErrorIs(t, rename(stalled), context.DeadlineExceeded)
		a.Fail(Fault{AfterWrite: true, Delay: time.Hour})
		assert.ErrorIs(t, rename(strings.NewReader(`{"name":"Late"}`)), context.DeadlineExceeded)
		assert.Equal(t, "Late", a.task(TaskID).Name)
	})
}

func TestLaggingReads(t *testing.T) {
	a := newAPI(t)
	const task, todo = "/v2/task/" + QueueTaskID, queue + "/task?statuses[]=to%20do"
	a.SetLag(Lag{Lists: 10 * time.Second, Tasks: 2 * time.Second, Comments: 5 * time.Second})
	before := a.get(task).text("date_updated")
	assert.Equal(t, "in progress", a.put(task, `{"status":"in progress"}`).at("status.status"))
	added := a.post(queue+"/task", `{"name":"New"}`).text("id")
	a.post(task+"/comment", `{"comment_text":"Hello"}`)

	assert.Equal(t, "to do", a.get(task).at("status.status"))
	assert.Equal(t, before, a.get(task).text("date_updated"))
	assert.Empty(t, a.get(task+"/comment").at("comments"))
	assert.Equal(t, "in progress", a.task(QueueTaskID).Status)
	a.get("/v2/task/" + added)

	a.wait(5 * time.Second)
	status, _ := a.Do(MemberToken, "DELETE", task, "")
	assert.Equal(t, 204, status)
	assert.Equal(t, "in progress", a.get(task).at("status.status"))
	assert.Contains(t, a.get(todo).taskIDs(), QueueTaskID)
	assert.NotContains(t, a.get(todo).taskIDs(), added)

	a.wait(5 * time.Second)
	assert.Equal(t, "404 ITEM_013", a.refusal("GET", task, ""))
	assert.NotContains(t, a.get(todo).taskIDs(), QueueTaskID)
	assert.Contains(t, a.get(todo).taskIDs(), added)
	assert.Contains(t, a.get(queue+"/task").taskIDs(), QueueTaskID, "lists have yet to see the deletion")
}

func TestRequestLog(t *testing.T) {
	a := newAPI(t)
	a.as(MemberToken).put(bug+"?x=1", `{"name":"N"}`)
	a.Do(Token, "GET", bug, "")
	assert.Equal(t, []Request{{
		Method: "PUT", Path: bug, Query: map[string][]string{"x": {"1"}}, Body: []byte(`{"name":"N"}`), UserID: MemberID, Status: 200,
	}}, a.Requests())
	assert.Equal(t, 1, a.Count("PUT", "/v2/task/*"))
	assert.Equal(t, 0, a.Count("GET", ""))

	a.ClearRequests()
	large := strings.Repeat(" ", 16<<20)
	for range 5 {
		a.try("POST", "/v2/nowhere", large)
	}
	assert.Equal(t, 4, a.Count("", ""))
}

func TestPlansAndFeatures(t *testing.T) {
	a := newAPI(t)
	a.SetPlan(Free)
	assert.Equal(t, "403 TEAM_110", a.refusal("POST", team+"/user", `{"email":"n@example.com"}`))
	assert.Equal(t, "400", a.refusal("PUT", v3+"/tasks/"+TaskID+"/time_estimates_by_user", `[{"assignee":"unassigned","time":1}]`))
	for range 60 {
		a.post(bug+"/field/"+CustomersFieldID, `{"value":1}`)
	}
	assert.Equal(t, "403 PAYWALL_004", a.refusal("POST", bug+"/field/"+CustomersFieldID, `{"value":1}`))

	for _, feature := range []Feature{MultipleLists, TimeInStatus, Subfolders, TagsOnCreate, Storage} {
		a.SetFeature(feature, false)
	}
	a.post(queue+"/task/"+TaskID, "")
	assert.Empty(t, a.get(bug).at("locations"))
	assert.Equal(t, 400, a.try("GET", bug+"/time_in_status", "").status)
	assert.Equal(t, 400, a.try("POST", "/v2/space/"+SpaceID+"/folder", `{"name":"F","parent_folder_id":%q}`, FolderID).status)
	assert.Empty(t, a.post(queue+"/task", `{"name":"N","tags":["docs"]}`).at("tags"))
	assert.Equal(t, "GBUSED_005", a.upload(bug+"/attachment", "attachment", 1).at("ECODE"))
}

// upload streams a file of so many KiB.
func (a api) upload(path, part string, kibibytes int) reply {
	r, w := io.Pipe()
	form := multipart.NewWriter(w)
	go func() {
		file, err := form.CreateFormFile(part, "notes.txt")
		for chunk := make([]byte, 1024); err == nil && kibibytes > 0; kibibytes-- {
			_, err = file.Write(chunk)
		}
		w.CloseWithError(form.Close())
	}()
	req := a.request(http.MethodPost, path, r)
	req.Header.Set("Content-Type", form.FormDataContentType())
	return a.roundTrip(req)
}

func TestUploads(t *testing.T) {
	a := newAPI(t)
	assert.Equal(t, "0", a.upload(bug+"/attachment", "attachment[0]", 2048).at("version"))
	assert.EqualValues(t, 2<<20, a.Requests()[0].Uploaded)
	assert.Empty(t, a.Requests()[0].Body)
	assert.EqualValues(t, 2<<20, a.get(bug).at("attachments.1.size"))
	assert.Equal(t, "400 ATTCH_045", a.refusal("POST", bug+"/attachment", `{"attachment":"https://example.com"}`))
	assert.Equal(t, "ATTCH_039", a.upload(bug+"/attachment", "file", 1).at("ECODE"))

	const entity = v3 + "/attachments/" + TaskID + "/attachments"
	assert.Equal(t, "notes.txt", a.upload(entity, "attachment", 1).at("title"))
	assert.Len(t, a.get(entity).at("data"), 3)
	assert.Equal(t, 404, a.upload(v3+"/docs/"+DocID+"/attachments", "attachment", 1).status)
}
