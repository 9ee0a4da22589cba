package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"net/http"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// The tests here spell out the documented figures, so that a changed default fails them.

func TestAMessageMayBe16MiB(t *testing.T) {
	if testing.Short() {
		t.Skip("the same is tested with a smaller limit")
	}
	const limit = 16 << 20
	length := func(_ context.Context, args textArgs) (tool.Result, error) {
		return tool.Messagef("%d", len(args.Text)), nil
	}
	config := mcp.Config{Tools: []tool.Tool{declare("note_get", tool.Read, length)}}
	at, past := paddedCall(1, limit), paddedCall(2, limit+1)
	arrived := []string{fmt.Sprintf(`{"message":"%d"}`, limit-len(callOf(1, "note_get", `{"text":""}`)))}

	said := pipe(t, newServer(t, config), past, at)
	require.Len(t, said, 2)
	assert.Contains(t, said[0].Error.Message, "limit of 16777216 bytes")
	assert.Equal(t, arrived, said[1].texts())

	handler := newHandler(t, config, mcp.HTTPConfig{})
	assert.Equal(t, http.StatusRequestEntityTooLarge, post(t.Context(), handler, past).Code)
	assert.Equal(t, arrived, parse(t, post(t.Context(), handler, at).Body.String()).texts())
}

func TestATokenMayRun64CallsAtOnce(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{})
		statuses := make([]int, 65)
		var calls sync.WaitGroup
		for i := range statuses {
			calls.Go(func() { statuses[i] = post(t.Context(), handler, sleepOf(1, 10*time.Second)).Code })
			synctest.Wait()
		}
		calls.Wait()
		assert.Equal(t, append(slices.Repeat([]int{http.StatusOK}, 64), http.StatusTooManyRequests), statuses)
	})
}

func TestATokenMayHaveTwoOfTheLargestMessagesUnderWay(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		const limit = 100_000
		slow := declare("note_get", tool.Read, func(ctx context.Context, _ textArgs) (tool.Result, error) {
			return tool.Messagef("done"), pause(ctx, 10*time.Second)
		})
		handler := newHandler(t, mcp.Config{Tools: []tool.Tool{slow}, MaxMessageBytes: limit}, mcp.HTTPConfig{})
		var calls sync.WaitGroup
		expect := func(says, body string, headers ...string) {
			calls.Go(func() { assert.Contains(t, post(t.Context(), handler, body, headers...).Body.String(), says) })
			synctest.Wait()
		}
		large := paddedCall(1, limit)
		expect("done", large)
		expect("done", large)
		expect("limit is 200000 bytes", large, "Transfer-Encoding: chunked")
		expect("done", large, "Authorization: second")
		expect("done", callOf(1, "note_get", `{}`))
		calls.Wait()
		expect("done", large)
		calls.Wait()
	})
}

func TestACallMayTake45SecondsOverHTTP(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		handler := newHandler(t, mcp.Config{}, mcp.HTTPConfig{})
		assert.Contains(t, post(t.Context(), handler, sleepOf(1, 45*time.Second-time.Millisecond)).Body.String(), "slept")
		assert.Contains(t, post(t.Context(), handler, sleepOf(1, 45*time.Second+time.Millisecond)).Body.String(), "time limit of 45s")
	})
}

// overClickUp serves the clickup_* tools over a fake, with no network, so that it works in a synctest bubble.
func overClickUp(t testing.TB, fake *clickuptest.Server) *mcp.Server {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, BaseURL: "http://localhost/api", Transport: fake.Transport()})
	require.NoError(t, err)
	session := clickuptools.Session{Client: client, Names: resolve.New(client, resolve.Config{Workspace: clickuptest.WorkspaceID, Zone: time.UTC})}
	return newServer(t, mcp.Config{Tools: clickuptools.Tools(tool.Constant(session))})
}

func TestARateLimitIsWaitedOutOnlyWithinTheCallsTime(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		fake := clickuptest.New()
		fake.SetRateLimit(1)
		server, start := overClickUp(t, fake), time.Now()
		const spaces = `{"jsonrpc":"2.0","id":1,"method":"tools/call","params":{"name":"clickup_space_list","_meta":{"progressToken":1}}}`
		require.Contains(t, pipe(t, server, spaces)[0].texts()[0], "Engineering")

		time.Sleep(14 * time.Second)
		refused := pipe(t, server, spaces)[0]
		assert.True(t, refused.Result.IsError)
		assert.Contains(t, refused.texts()[0], "try again in 46s")
		assert.Equal(t, 14*time.Second, time.Since(start), "the refusal is quick")

		time.Sleep(2 * time.Second)
		said := pipe(t, server, spaces)
		require.Len(t, said, 2)
		assert.Equal(t, "notifications/progress", said[0].Method)
		assert.Contains(t, said[1].texts()[0], "Engineering")
		assert.Equal(t, time.Minute, time.Since(start))
	})
}

func TestAWalkOfClickUpResumesWhereItsTimeRanOut(t *testing.T) {
	for name, hinder := range map[string]func(*clickuptest.Server){
		"slow":         func(fake *clickuptest.Server) { fake.SetLatency(25 * time.Second) },
		"rate-limited": func(fake *clickuptest.Server) { fake.SetRateLimit(2) },
	} {
		t.Run(name, func(t *testing.T) {
			synctest.Test(t, func(t *testing.T) {
				fake := clickuptest.New()
				want := fake.AddTasks(clickuptest.InfraListID, slices.Repeat([]clickuptest.Task{{Name: "One of many"}}, 350)...)
				hinder(fake)
				server := overClickUp(t, fake)
				var got []string
				calls := 0
				for resume := ""; calls == 0 || resume != ""; calls++ {
					start := time.Now()
					text := pipe(t, server, callOf(1, "clickup_task_list",
						fmt.Sprintf(`{"list_id":%q,"all":true,"resume":%q}`, clickuptest.InfraListID, resume)))[0].texts()[0]
					assert.LessOrEqual(t, time.Since(start), 45*time.Second)
					var part pagination.Envelope[struct{ ID string }]
					require.NoError(t, json.Unmarshal([]byte(text), &part), text)
					require.NotEmpty(t, part.Items)
					for _, task := range part.Items {
						got = append(got, task.ID)
					}
					resume = part.Pagination.Resume
					time.Sleep(time.Minute)
				}
				assert.ElementsMatch(t, want, got)
				assert.Greater(t, calls, 1)
			})
		})
	}
}
