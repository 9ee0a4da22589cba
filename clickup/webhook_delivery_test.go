package clickup_test

import (
	"context"
	"errors"
	"net/http"
	"net/http/httptest"
	"slices"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/each"
)

// receiver is a webhook of the fake, with the handler that gets its deliveries.
type receiver struct {
	*Client
	server  *fake.Server
	handler WebhookHandler
	refusal int // if set, the status that answers in the handler's place
	events  []Event
}

func newReceiver(hook WebhookCreate) *receiver {
	r := &receiver{}
	r.server = fake.New(fake.WithWebhookTransport(roundTripper(func(req *http.Request) (*http.Response, error) {
		w := httptest.NewRecorder()
		if r.refusal != 0 {
			w.WriteHeader(r.refusal)
		} else {
			r.handler.ServeHTTP(w, req)
		}
		return w.Result(), nil
	})))
	r.Client = over(r.server.Transport(), Config{})
	hook.Endpoint = "https://bot.test/clickup"
	r.handler = WebhookHandler{Secret: must(r.Webhooks.Create(ctx, ws, hook)).Secret, Handle: func(_ context.Context, e Event) error {
		r.events = append(r.events, e)
		return nil
	}}
	return r
}

// got returns the types of the events since it was last called.
func (r *receiver) got() []EventType {
	types := each.Of(r.events, func(e Event) EventType { return e.Type })
	r.events = nil
	return types
}

func (r *receiver) health() (string, int) {
	hook := must(r.Webhooks.List(ctx, ws))[1]
	return hook.Health.Status, hook.Health.FailCount
}

func (r *receiver) rename(name string) { must(r.Tasks.Update(ctx, bug, TaskUpdate{Name: Set(name)})) }

func everything() WebhookCreate { return WebhookCreate{Events: []EventType{EventAll}} }

func TestTheFakeDeliversSignedEvents(t *testing.T) {
	r := newReceiver(everything())
	r.handler.Seen = &SeenEvents{} // which must not mistake one change under two types for a repeat
	task := must(r.Tasks.Create(ctx, fake.SprintListID, TaskCreate{Name: "New"})).Ref()
	require.Equal(t, task.String(), r.events[0].TaskID)
	require.Equal(t, []EventType{EventTaskCreated, EventTaskStatusUpdated, EventTaskUpdated}, r.got())

	must(r.Tasks.Update(ctx, task, TaskUpdate{Priority: Set(PriorityLow), Assignees: Change[int64]{Add: []int64{fake.MemberID}}}))
	_, person, err := Changed[User](r.events[2].History[0])
	require.NoError(t, err)
	require.Equal(t, fake.MemberName, person.Username)
	require.Equal(t, []EventType{EventTaskPriorityUpdated, EventTaskUpdated, EventTaskAssigneeUpdated, EventTaskUpdated}, r.got())

	require.NoError(t, r.Fields.Set(ctx, task, fake.CustomersFieldID, NumberValue(3)))
	require.Equal(t, "Customers affected", r.events[0].History[0].CustomField.Name)
	require.Equal(t, []EventType{EventTaskUpdated}, r.got())

	comment := must(r.Comments.Create(ctx, task, CommentCreate{Text: "Hello"}))
	require.Equal(t, "Hello", r.events[0].History[0].Comment.Text)
	require.NoError(t, r.Comments.Update(ctx, comment.ID, CommentUpdate{Text: "Hi"}))
	require.NoError(t, r.Tasks.Delete(ctx, task))
	require.Equal(t, []EventType{EventTaskCommentPosted, EventTaskUpdated, EventTaskCommentUpdated, EventTaskUpdated, EventTaskDeleted}, r.got())

	list := must(r.Lists.Create(ctx, InSpace(fake.SpaceID), ListCreate{Name: "Sprint 13"}))
	must(r.Lists.Update(ctx, list.ID, ListUpdate{Name: Set("Sprint 14")}))
	require.NoError(t, r.Lists.Delete(ctx, list.ID))
	require.Equal(t, list.ID, r.events[2].ListID)
	require.Equal(t, []EventType{EventListCreated, EventListUpdated, EventListDeleted}, r.got())
}

func TestAWebhookGetsOnlyItsEventsInItsNarrowestPlace(t *testing.T) {
	r := newReceiver(WebhookCreate{Events: []EventType{EventTaskCreated}, SpaceID: fake.MarketingSpaceID, ListID: fake.QueueListID})
	for _, list := range []string{fake.SprintListID, fake.CampaignsListID, fake.QueueListID} {
		r.server.Do(fake.Token, "POST", "/v2/list/"+list+"/task", `{"name":"New"}`)
	}
	require.Equal(t, fake.QueueListID, r.events[0].History[0].ParentID)
	require.Equal(t, []EventType{EventTaskCreated}, r.got())
}

func TestAWebhooksHealth(t *testing.T) {
	r := newReceiver(everything())
	attempts, accept := 0, r.handler.Handle
	r.handler.Handle = func(context.Context, Event) error { attempts++; return errors.New("down") }
	r.rename("One")
	status, failures := r.health()
	require.Equal(t, []any{5, "failing", 1}, []any{attempts, status, failures})

	r.handler.Handle = accept
	r.rename("Two")
	status, failures = r.health()
	require.Equal(t, []any{1, "active", 0}, []any{len(r.got()), status, failures})

	r.refusal = http.StatusGone
	r.rename("Three")
	r.refusal = 0
	r.rename("Four")
	status, _ = r.health()
	require.Equal(t, "suspended", status)
	require.Empty(t, r.got())

	must(r.Webhooks.Update(ctx, ws, must(r.Webhooks.List(ctx, ws))[1].ID, WebhookUpdate{Status: Set("active")}))
	r.rename("Five")
	require.Len(t, r.got(), 1)
}

func TestRepeatsAreDroppedOnlyOnceHandled(t *testing.T) {
	r := newReceiver(everything())
	r.server.SetWebhookRepeats(2)
	r.rename("One")
	require.Len(t, r.got(), 3)

	calls, accept := 0, r.handler.Handle
	r.handler.Seen = &SeenEvents{Max: 1}
	r.handler.Handle = func(ctx context.Context, e Event) error {
		if calls++; calls == 1 {
			return errors.New("not yet")
		}
		return accept(ctx, e)
	}
	r.rename("Two")
	r.rename("Three")
	require.Len(t, r.got(), 2)
	require.Equal(t, 3, calls)

	require.NoError(t, r.Tasks.Delete(ctx, TaskID(fake.OverdueTaskID)))
	require.Equal(t, slices.Repeat([]EventType{EventTaskDeleted}, 3), r.got(), "an event with no history has no key")
}

func TestARepeatWaitsForTheFirstDelivery(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var deliveries []*http.Request
		server := fake.New(fake.WithWebhookTransport(roundTripper(func(req *http.Request) (*http.Response, error) {
			deliveries = append(deliveries, req.WithContext(ctx))
			return answering(200, "")(req)
		})))
		server.SetWebhookRepeats(3)
		c := over(server.Transport(), Config{})
		hook := must(c.Webhooks.Create(ctx, ws, WebhookCreate{Endpoint: "https://bot.test", Events: []EventType{EventAll}}))
		must(c.Tasks.Update(ctx, bug, TaskUpdate{Name: Set("One")}))

		calls := 0
		handler := WebhookHandler{Secret: hook.Secret, Seen: &SeenEvents{}, Handle: func(context.Context, Event) error {
			time.Sleep(time.Second)
			if calls++; calls == 1 {
				return errors.New("the first fails")
			}
			return nil
		}}
		var group sync.WaitGroup
		for _, req := range deliveries {
			group.Go(func() { handler.ServeHTTP(httptest.NewRecorder(), req) })
		}
		group.Wait()
		assert.Len(t, deliveries, 4)
		assert.Equal(t, 2, calls)
	})
}
