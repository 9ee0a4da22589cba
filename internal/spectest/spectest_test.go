package spectest_test

import (
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"net/url"
	"strings"
	"sync"
	"testing"
	"testing/synctest"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/spectest"
)

// witness keeps the failures that would have been the test's.
type witness struct {
	testing.TB
	failures []string
}

func (w *witness) Errorf(format string, args ...any) {
	w.failures = append(w.failures, fmt.Sprintf(format, args...))
}

// judge sends "METHOD target body" through a Handler, and checks that it arrives whole.
func judge(t *testing.T, request string) string {
	method, rest, _ := strings.Cut(request, " ")
	target, body, _ := strings.Cut(rest, " ")
	r := httptest.NewRequest(method, target, strings.NewReader(body))
	r.Header.Set("Content-Type", "application/json")
	if strings.HasPrefix(body, "--b") {
		r.Header.Set("Content-Type", "multipart/form-data; boundary=b")
	}
	w, arrived := &witness{TB: t}, "nothing"
	spectest.Handler(w, http.HandlerFunc(func(_ http.ResponseWriter, r *http.Request) {
		data, _ := io.ReadAll(r.Body)
		arrived = string(data)
	})).ServeHTTP(httptest.NewRecorder(), r)
	assert.Equal(t, body, arrived)
	return strings.Join(w.failures, "\n")
}

func form(part string) string {
	return "--b\r\nContent-Disposition: form-data; name=\"" + part + "\"; filename=\"a\"\r\n\r\n" + strings.Repeat("x", 9000) + "\r\n--b--\r\n"
}

func TestValidRequestsPass(t *testing.T) {
	spectest.Cover(t)
	for _, request := range []string{
		`GET /api/v2/list/1/task?statuses[]=to+do&statuses[]=a,b&page=0`,
		`GET /v2/list/1/task?custom_fields=` + url.QueryEscape(`[{"field_id":"a","operator":"=","value":1}]`),
		`GET /v2/team/1/time_entries/current`,
		`GET /v2/team/1/time_entries?assignee=1,2`,
		`DELETE /v2/team/1/time_entries/4216543212345678901`,
		`PUT /v2/task/abc {"due_date":null,"priority":null,"description":" "}`,
		`POST /v2/task/abc/tag/a%2Fb`,
		`POST /v2/task/abc/comment {"comment":[{"type":"tag","user":{"id":1}}],"notify_all":false}`,
		`POST /v2/task/abc/field/f {"value":1700000000000,"value_options":{"time":true}}`,
		`POST /v2/task/abc/field/f {"value":{"current":2}}`,
		`POST /v2/task/abc/field/f {"value":{"location":{"lat":1,"lng":2},"formatted_address":"x"}}`,
		`POST /v2/list/1/task {"name":"a","custom_fields":[{"id":"f","value":17,"value_options":{"time":true}},{"id":"g","value":{"current":1}},{"id":"h","value":{"location":{"lat":1,"lng":2},"formatted_address":"x"}}]}`,
		`POST /v2/task/abc/attachment ` + form("attachment[0]"),
		`PUT /v2/folder/1/position {"space_id":"2","custom_type_map":{"1":2}}`,
		`PATCH /api/v3/workspaces/1/list/2/acls {"entries":[{"kind":"user","id":"1","permission_level":null}]}`,
	} {
		assert.Empty(t, judge(t, request))
	}
}

func TestInvalidRequestsFail(t *testing.T) {
	spectest.Cover(t)
	for request, named := range map[string]string{
		`POST /v2/list/1/task {"name":"a","synopsis":"b"}`:                              "synopsis",
		`POST /v2/list/1/task {"description":"b"}`:                                      "name",
		`GET /v2/list/1/task?search=x`:                                                  "search",
		`GET /v2/list/1/task?statuses=open`:                                             "statuses",
		`GET /v2/team/1/task?assignees=1`:                                               "assignees",
		`PUT /v2/task/abc {"assignees":[1]}`:                                            "assignees",
		`PUT /v2/task/abc {"priority":9}`:                                               "priority",
		`PUT /v2/task/abc {"watchers":{"add":[],"rem":[],"remove":[]}}`:                 "remove",
		`POST /v2/task/abc/comment {"notify_all":true}`:                                 "comment_text",
		`POST /v2/task/abc/comment {"notify_all":true,"comment":[],"comment_text":"a"}`: "CreateTaskComment",
		`POST /v2/task/abc/field/f {"valeu":1}`:                                         "SetCustomFieldValue",
		`POST /v2/task/abc/attachment ` + form("file"):                                  "attachment",
		`POST /v2/task/abc/attachment {}`:                                               "attachment",
		`DELETE /v2/task/abc/dependency {"depends_on":"x"}`:                             "body",
		`GET /v2/tasks`: "no such operation",
		`POST /v3/workspaces/1/chat/channels {"name":"a","visibility":"public"}`:          "visibility",
		`POST /v3/workspaces/1/chat/channels/c/messages {"type":"message","contnet":"a"}`: "content",
	} {
		for range 2 { // a failure is not remembered as a pass
			_, reason, _ := strings.Cut(judge(t, request), "\n")
			assert.Contains(t, reason, named, request)
		}
	}
}

func TestItWorksInsideAndAcrossBubbles(t *testing.T) {
	spectest.Cover(t)
	for i := range 2 {
		synctest.Test(t, func(t *testing.T) {
			var wg sync.WaitGroup
			for j := range 4 {
				wg.Go(func() { assert.Empty(t, judge(t, fmt.Sprintf(`PUT /v2/checklist/c {"position":%d}`, i*4+j))) })
			}
			wg.Wait()
		})
	}
	assert.NotEmpty(t, judge(t, `PUT /v2/checklist/c {"position":"top"}`))
}

func TestCoverageStartsWithEverythingMissing(t *testing.T) {
	coverage := spectest.Cover(t)
	assert.Len(t, coverage.Operations(), 174, "the 173 that ClickUp documents, and the deletion of a page")
	assert.Subset(t, coverage.Missing(), []string{"MoveFolder", "GetTasks query statuses[]", "UpdateTask body description", "SetCustomFieldValue body value_options"})
}

func TestWithoutReferenceDataRequestsOnlyPassThrough(t *testing.T) {
	t.Setenv("CLICKUP_REFERENCE_DIR", "")
	assert.Empty(t, judge(t, `GET /v2/tasks`))
	assert.Same(t, http.DefaultTransport, spectest.Transport(t, http.DefaultTransport))
}
