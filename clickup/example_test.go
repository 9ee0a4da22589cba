package clickup_test

import (
	"context"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func Example() {
	// With a real token, leave out Transport.
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	ctx := context.Background()
	query := clickup.TaskQuery{Tags: []string{"security"}}
	for task, err := range client.Tasks.List(clickuptest.SprintListID, query).All(ctx) {
		if err != nil {
			log.Fatal(err)
		}
		task, err = client.Tasks.Update(ctx, task.Ref(), clickup.TaskUpdate{
			Priority: clickup.Set(clickup.PriorityUrgent),
			DueDate:  clickup.Null[clickup.Time](),
		})
		if err != nil {
			log.Fatal(err)
		}
		fmt.Println(task.Name, "is", task.Priority)
	}
	// Output: Rotate the staging credentials is urgent
}

func sampleClient() *clickup.Client {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	if err != nil {
		log.Fatal(err)
	}
	return client
}

func ExampleTaskService_Create() {
	task, err := sampleClient().Tasks.Create(context.Background(), clickuptest.SprintListID, clickup.TaskCreate{
		Name:         "Upgrade the database",
		Markdown:     "See the **runbook** first.",
		Priority:     clickup.PriorityHigh,
		TimeEstimate: clickup.Duration(90 * time.Minute),
	})
	switch {
	case errors.Is(err, clickup.ErrOutcomeUnknown):
		log.Fatal("list the tasks before trying again: ", err)
	case errors.Is(err, clickup.ErrIgnored):
		log.Print("created, but not all of it: ", err)
	case err != nil:
		log.Fatal(err)
	}
	fmt.Println(task.Name, task.Priority, task.TimeEstimate)
	// Output: Upgrade the database high 1h30m0s
}

// ClickUp answers 401 for an id that it does not know. The client tells that from a bad token.
func ExampleError() {
	_, err := sampleClient().Tasks.Get(context.Background(), clickup.TaskID("nosuchtask"), clickup.TaskOptions{})
	fmt.Println(errors.Is(err, clickup.ErrNotFound), errors.Is(err, clickup.ErrUnauthorized))
	if refusal, ok := errors.AsType[*clickup.Error](err); ok {
		fmt.Println(refusal.Status, refusal.Code, refusal.Hint())
	}
	// Output:
	// true false
	// 401 OAUTH_027 It does not exist, or this token cannot see it. Check the id and the workspace.
}

func ExampleClient_Do() {
	reply, err := sampleClient().Do(context.Background(), clickup.Request{Method: "GET", Path: "/v2/list/" + clickuptest.SprintListID})
	if err != nil {
		log.Fatal(err)
	}
	var list struct {
		ID   int64  `json:"id"` // sent as a string
		Name string `json:"name"`
	}
	if err := clickup.Unmarshal(reply, &list); err != nil {
		log.Fatal(err)
	}
	fmt.Println(list.Name, list.ID > 0)
	// Output: Sprint 12 true
}

func ExampleWebhookHandler() {
	handler := clickup.WebhookHandler{Secret: "from Webhooks.Create", Handle: func(_ context.Context, event clickup.Event) error {
		before, after, err := clickup.Changed[clickup.Status](event.History[0])
		fmt.Println(event.TaskID, "went from", before.Name, "to", after.Name)
		return err
	}}

	// What follows is ClickUp's part.
	const body = `{"event":"taskStatusUpdated","task_id":"86a1","history_items":[{"before":{"status":"to do"},"after":{"status":"review"}}]}`
	signature := hmac.New(sha256.New, []byte(handler.Secret))
	signature.Write([]byte(body))
	delivery := httptest.NewRequest(http.MethodPost, "/hooks/clickup", strings.NewReader(body))
	delivery.Header.Set("X-Signature", hex.EncodeToString(signature.Sum(nil)))
	handler.ServeHTTP(httptest.NewRecorder(), delivery)
	// Output: 86a1 went from to do to review
}
