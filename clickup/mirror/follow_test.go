package mirror_test

import (
	"context"
	"net/http"
	"net/http/httptest"
	"strings"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/search"
)

// receiver hands the fake's deliveries to a webhook, or answers 410 while it has none.
type receiver struct {
	hook atomic.Pointer[mirror.Webhook]
}

func (r *receiver) RoundTrip(request *http.Request) (*http.Response, error) {
	response := httptest.NewRecorder()
	if hook := r.hook.Load(); hook != nil {
		hook.ServeHTTP(response, request)
	} else {
		response.WriteHeader(http.StatusGone)
	}
	return response.Result(), nil
}

// stored searches without a refresh.
func (w *world) stored(text string) int {
	synctest.Wait()
	return len(must(w.Search(w.Context(), search.Query{Text: text}, nil)).Hits)
}

func TestAWebhookHastensPollingAndIsRevived(t *testing.T) {
	deliveries := &receiver{}
	simulate(t, func(w *world) {
		const url = "https://hooks.test/clickup"
		ctx, stop := context.WithCancel(w.Context())
		must(w.RegisterWebhook(ctx, url)) // by a process that was killed
		hook := must(w.RegisterWebhook(ctx, url))
		hooks := func() int { return len(must(w.client.Webhooks.List(w.Context(), fake.WorkspaceID))) }
		registered := hooks()
		deliveries.hook.Store(hook)
		ended := make(chan error)
		go func() { ended <- w.Follow(ctx, mirror.FollowOptions{Webhook: hook}) }()

		require.Equal(w, 1, w.stored(fake.QueueTaskID))
		w.do("DELETE", "/v2/task/"+fake.QueueTaskID, "")
		w.rename(fake.TaskID, "walrus")
		assert.Zero(w, w.stored(fake.QueueTaskID))
		assert.Equal(w, 1, w.stored("walrus"))

		forged := httptest.NewRecorder()
		assert.Zero(w, w.requests(func() {
			hook.ServeHTTP(forged, httptest.NewRequest(http.MethodPost, url, strings.NewReader(`{"event":"taskDeleted","task_id":"`+fake.TaskID+`"}`)))
			assert.Equal(w, 1, w.stored("walrus"))
		}))
		assert.Equal(w, http.StatusForbidden, forged.Code)

		deliveries.hook.Store(nil) // so that ClickUp suspends it
		w.rename(fake.TaskID, "narwhal")
		deliveries.hook.Store(hook)
		assert.Zero(w, w.stored("narwhal"))
		time.Sleep(mirror.DefaultInterval)
		assert.Equal(w, 1, w.stored("narwhal"), "a poll finds it")
		w.rename(fake.TaskID, "beluga")
		assert.Equal(w, 1, w.stored("beluga"))

		stop()
		require.NoError(w, <-ended)
		require.NoError(w, hook.Remove(w.Context()))
		assert.Equal(w, registered-1, hooks())
		assert.Equal(w, 1, w.server.Count("PUT", "/v2/webhook/*"))
	}, fake.WithWebhookTransport(deliveries))
}

func TestFollowOutlastsAnOutageAndEndsWithTheMirror(t *testing.T) {
	simulate(t, func(w *world) {
		w.server.Fail(fake.Fault{Times: -1})
		var failures atomic.Int64
		ended := make(chan error)
		go func() {
			ended <- w.Follow(w.Context(), mirror.FollowOptions{OnSync: func(_ mirror.Synced, err error) {
				if err != nil {
					failures.Add(1)
				}
			}})
		}()
		time.Sleep(time.Minute)
		w.server.ClearFaults()
		time.Sleep(time.Minute)
		assert.Positive(w, failures.Load())
		assert.Equal(w, 1, w.stored(fake.TaskID))

		require.NoError(w, w.Forget())
		require.ErrorIs(w, <-ended, search.ErrNoMirror)
	})
}

func TestABackgroundSyncLeavesTheWorkToAnotherProcess(t *testing.T) {
	simulate(t, func(w *world) {
		require.NoError(w, w.SyncInBackground(w.Context()))
		assert.Equal(w, 1, w.stored(fake.TaskID))
		other := w.anotherProcess(fake.Token)
		start := func() {
			require.NoError(w, other.SyncInBackground(w.Context()))
			synctest.Wait()
		}
		time.Sleep(2 * time.Minute)
		assert.Zero(w, w.requests(start), "a search's own poll is all that is due")

		time.Sleep(5 * time.Minute)
		w.server.Fail(fake.Fault{Path: "/v3/workspaces/*/docs", Times: -1})
		require.Error(w, second(w.Sync(w.Context(), plain)))
		w.server.ClearFaults()
		assert.Zero(w, w.requests(start), "the other process has just worked on it")
		time.Sleep(2 * time.Minute)
		assert.Equal(w, 2, w.requests(start), "tasks and Docs")
	})
}
