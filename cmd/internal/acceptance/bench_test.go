package acceptance

import (
	"bytes"
	"encoding/json"
	"io"
	"net/http"
	"slices"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/reftest"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type fixedReply []byte

func (body fixedReply) RoundTrip(*http.Request) (*http.Response, error) {
	return &http.Response{StatusCode: http.StatusOK, ContentLength: int64(len(body)), Body: io.NopCloser(bytes.NewReader(body))}, nil
}

// BenchmarkPageToCompact times a whole call of clickup_task_list, from its arguments
// to the text that a model reads, beside encoding/json decoding the same page into any.
func BenchmarkPageToCompact(b *testing.B) {
	b.Run("recorded", func(b *testing.B) { pageToCompact(b, reftest.Recorded(b, "ben-tasks-full-page.json")) })
	b.Run("sample", func(b *testing.B) {
		u := withManyTasks(newUser(b), 100)
		_, page := u.clickup.Do(clickuptest.Token, http.MethodGet, "/v2/list/"+clickuptest.InfraListID+"/task", "")
		pageToCompact(b, page)
	})
}

func pageToCompact(b *testing.B, page []byte) {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://localhost/api", Transport: fixedReply(page)})
	require.NoError(b, err)
	names := resolve.New(client, resolve.Config{Workspace: clickuptest.WorkspaceID, Zone: time.UTC})
	tools := clickuptools.Tools(tool.Constant(clickuptools.Session{Client: client, Names: names}))
	list := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "clickup_task_list" })]

	var text string
	var ours, baseline time.Duration
	for b.Loop() {
		began := time.Now()
		result, err := list.Call(b.Context(), []byte(`{"list_id":"900000000002"}`))
		require.NoError(b, err)
		text, err = result.Text(b.Context(), false)
		require.NoError(b, err)
		between := time.Now()
		require.NoError(b, json.Unmarshal(page, new(any)))
		ours, baseline = ours+between.Sub(began), baseline+time.Since(between)
	}
	require.Len(b, decode[[]record](b, text), 100)
	b.ReportMetric(float64(ours)/float64(baseline), "compact/decode")
}
