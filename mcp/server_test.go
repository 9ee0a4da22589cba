package mcp_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"testing"
	"testing/synctest"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

func TestListingIsInDeclaredOrderWithShortAnnotations(t *testing.T) {
	listed := pipe(t, newServer(t, mcp.Config{Filter: mcp.Filter{Groups: []string{"note"}}}), listTools)[0]
	assert.Equal(t, "private", listed.Result.CacheScope)
	require.Equal(t, []string{"note_get", "note_add", "note_delete"}, listed.toolNames(t))
	for i, annotations := range []string{`{"readOnlyHint":true}`, `{"destructiveHint":false}`, `{"destructiveHint":true}`} {
		assert.Contains(t, string(listed.Result.Tools[i]), `"annotations":`+annotations)
	}
}

func TestListingHasTheWholeSchema(t *testing.T) {
	type everything struct {
		Name   string           `json:"name" required:"" help:"A \"name\", \\ é\tand\nmore"`
		Kinds  []string         `json:"kinds" enum:"a,b"`
		Ratio  float64          `json:"ratio" min:"0.5"`
		Fields tool.NamedValues `json:"fields"`
		tool.PagePaging
	}
	tools := append(sampleTools(), declare("all_kinds", tool.Write, func(context.Context, everything) (tool.Result, error) { return tool.Result{}, nil }))
	listed := pipe(t, newServer(t, mcp.Config{Tools: tools}), listTools)[0].Result.Tools
	require.Len(t, listed, len(tools))
	for i, entry := range listed {
		var got struct{ InputSchema json.RawMessage }
		require.NoError(t, json.Unmarshal(entry, &got))
		want, err := json.Marshal(tools[i].Schema())
		require.NoError(t, err)
		assert.JSONEq(t, string(want), string(got.InputSchema))
	}
}

func TestFailuresAreResults(t *testing.T) {
	server := newServer(t, mcp.Config{})
	failed := pipe(t, server, callOf(1, "test_fail", `{"text":"luck"}`))[0]
	assert.True(t, failed.Result.IsError)
	assert.Equal(t, []string{"Error: no luck\nHint: Try another.", "A note."}, failed.texts())

	assert.Contains(t, pipe(t, server, callOf(1, "note_get", `{"txt":"a"}`))[0].texts()[0], `did you mean "text"`)
	assert.Equal(t, []string{"Error: Missing tool name"}, pipe(t, server, callOf(1, "", `{}`))[0].texts())
}

func TestPanicFailsOneCall(t *testing.T) {
	var log logbook
	c := converse(t, newServer(t, mcp.Config{Logger: log.logger(), Prompts: []mcp.Prompt{{Name: "broken"}}}))
	c.say(callOf(1, "test_panic", `{}`))
	failed := c.hear()
	assert.True(t, failed.Result.IsError)
	assert.NotContains(t, failed.texts()[0], "inner detail")
	assert.Contains(t, log.String(), "inner detail")
	assert.Contains(t, log.String(), "tool=test_panic outcome=panic")

	c.say(`{"jsonrpc":"2.0","id":2,"method":"prompts/get","params":{"name":"broken"}}`)
	assert.Contains(t, c.hear().Error.Message, "internal error")
	c.say(listTools)
	assert.NotEmpty(t, c.hear().Result.Tools)
}

func TestProgressRisesAndComesOnlyIfAskedFor(t *testing.T) {
	server := newServer(t, mcp.Config{})
	said := pipe(t, server, stepsWithProgress)
	require.Len(t, said, 21)
	for i, m := range said[:20] {
		assert.Equal(t, "notifications/progress", m.Method)
		assert.EqualValues(t, i+1, m.Params.Progress)
	}
	assert.Len(t, pipe(t, server, callOf(1, "test_steps", `{}`)), 1)
}

func TestTimeLimit(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := newServer(t, mcp.Config{})
		assert.False(t, pipe(t, server, sleepOf(1, mcp.DefaultCallTimeout-time.Millisecond))[0].Result.IsError)
		assert.Contains(t, pipe(t, server, sleepOf(1, time.Minute))[0].texts()[0], "time limit of 45s")
	})
}

func TestWalkReturnsWhatItHasAtALimit(t *testing.T) {
	type numbers = pagination.Envelope[struct{ N string }]
	for name, c := range map[string]struct {
		config mcp.Config
		first  int
		note   string
	}{
		"time":  {mcp.Config{}, 4, "stopped early"},
		"pages": {mcp.Config{MaxPages: 3}, 3, "cap on pages"},
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				server := newServer(t, c.config)
				var first, rest numbers
				texts := pipe(t, server, callOf(1, "test_walk", `{"all":true}`))[0].texts()
				require.NoError(t, json.Unmarshal([]byte(texts[0]), &first), texts[0])
				assert.Len(t, first.Items, c.first)
				assert.Contains(t, texts[1], c.note)

				texts = pipe(t, server, callOf(1, "test_walk", fmt.Sprintf(`{"all":true,"resume":%q}`, first.Pagination.Resume)))[0].texts()
				require.NoError(t, json.Unmarshal([]byte(texts[0]), &rest), texts[0])
				assert.Equal(t, "[{0} {1} {2} {3} {4} {5}]", fmt.Sprint(append(first.Items, rest.Items...)))
			})
		})
	}
}

func TestDense(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		said := pipe(t, newServer(t, mcp.Config{Dense: true}), callOf(1, "test_walk", `{"all":true,"limit":2}`))
		assert.Contains(t, said[0].texts()[0], "n\n0\n1\npagination: ")
	})
}

func TestHook(t *testing.T) {
	type traceKey struct{}
	traced := declare("trace_get", tool.Read, func(ctx context.Context, _ noArgs) (tool.Result, error) {
		return tool.Messagef("%v", ctx.Value(traceKey{})), nil
	})
	var log logbook
	var seen error
	server := newServer(t, mcp.Config{Tools: append(sampleTools(), traced), Logger: log.logger(),
		Hook: func(ctx context.Context, call mcp.Call, next func(context.Context) error) error {
			switch call.Tool.Name {
			case "note_delete":
				return errors.New("not today")
			case "note_add":
				return nil
			case "note_get":
				panic("in the hook")
			}
			seen = next(context.WithValue(ctx, traceKey{}, "span"))
			return nil
		},
	})
	text := func(name, arguments string) string { return pipe(t, server, callOf(1, name, arguments))[0].texts()[0] }
	assert.Equal(t, `{"message":"span"}`, text("trace_get", `{}`))
	assert.Equal(t, "Error: not today", text("note_delete", `{}`))
	assert.Contains(t, text("note_add", `{}`), "did not run", "a call that did nothing is no success")
	assert.Contains(t, text("note_get", `{}`), "internal error")
	assert.Contains(t, text("test_panic", `{}`), "internal error")
	assert.ErrorContains(t, seen, "internal error")
	assert.Contains(t, text("test_fail", `{"text":"private words"}`), "Error: no private words", "a hook cannot hide a failure")

	assert.Contains(t, log.String(), "msg=call tool=trace_get outcome=ok duration=")
	assert.Contains(t, log.String(), "msg=call tool=test_fail outcome=error duration=")
	assert.NotContains(t, log.String(), "private words")
}

func greeting() mcp.Prompt {
	return mcp.Prompt{
		Name: "greet", Arguments: []mcp.PromptArgument{{Name: "who", Required: true}},
		Text: func(arguments map[string]string) string { return "Greet " + arguments["who"] },
	}
}

func TestCallersOwnTransport(t *testing.T) {
	session := inMemory(t, newServer(t, mcp.Config{Name: "notes", Instructions: "Be brief.", Prompts: []mcp.Prompt{greeting()}}))
	hello := session.InitializeResult()
	assert.Equal(t, "2026-07-28", hello.ProtocolVersion)
	assert.Equal(t, "notes", hello.ServerInfo.Name)
	assert.Equal(t, "Be brief.", hello.Instructions)
	assert.JSONEq(t, `{"message":"hi"}`, callText(t, session, "note_get", textArgs{"hi"}))

	prompts, err := session.ListPrompts(t.Context(), nil)
	require.NoError(t, err)
	assert.Equal(t, "private", prompts.CacheScope)
	prompt, err := session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "greet", Arguments: map[string]string{"who": "all"}})
	require.NoError(t, err)
	assert.Equal(t, "Greet all", prompt.Messages[0].Content.(*sdk.TextContent).Text)
	_, err = session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "greet"})
	assert.ErrorContains(t, err, "needs the argument who")
	_, err = session.GetPrompt(t.Context(), &sdk.GetPromptParams{Name: "greet", Arguments: map[string]string{"whom": "all"}})
	assert.ErrorContains(t, err, "it takes: who")
}

func TestAddTo(t *testing.T) {
	own := sdk.NewServer(&sdk.Implementation{Name: "own"}, nil)
	newServer(t, mcp.Config{Filter: mcp.Filter{Tools: []string{"note_add", "test_panic"}}}).AddTo(own)
	near, far := sdk.NewInMemoryTransports()
	_, err := own.Connect(t.Context(), far, nil)
	require.NoError(t, err)
	session := connectTo(t, near)

	listed, err := session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 2)
	assert.Equal(t, &sdk.ToolAnnotations{DestructiveHint: new(false)}, listed.Tools[0].Annotations)
	assert.Contains(t, callText(t, session, "test_panic", nil), "internal error")
	assert.JSONEq(t, `{"message":"hi"}`, callText(t, session, "note_add", textArgs{"hi"}))
}

func TestBadConfig(t *testing.T) {
	for want, config := range map[string]mcp.Config{
		"no tools":            {},
		"two tools are named": {Tools: append(sampleTools(), sampleTools()...)},
		"cannot be negative":  {Tools: sampleTools(), MaxCalls: -1},
	} {
		_, err := mcp.NewServer(config)
		assert.ErrorContains(t, err, want)
	}
}
