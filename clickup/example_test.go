package clickup_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"log"
	"net/http"
	"net/http/httptest"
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
	client := sampleClient()
	for _, id := range []string{clickuptest.TaskID, "nosuchtask"} {
		task, err := client.Tasks.Get(context.Background(), clickup.TaskID(id), clickup.TaskOptions{})
		refusal, _ := errors.AsType[*clickup.Error](err)
		switch {
		case errors.Is(err, clickup.ErrNotFound):
			fmt.Printf("skipping %s: ClickUp said %d %s\n", id, refusal.Status, refusal.Code)
		case errors.Is(err, clickup.ErrUnauthorized):
			log.Fatal("get a new token: ", err)
		case err != nil:
			log.Fatal(err)
		default:
			fmt.Println(task.Name)
		}
	}
	// Output:
	// Fix login timeout with SSO
	// skipping nosuchtask: ClickUp said 401 OAUTH_027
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
	fmt.Println(list.Name, "has the id", list.ID)
	// Output: Sprint 12 has the id 901200000001
}

// An update has three things to say of each field: set it, clear it, or leave it alone.
func ExampleTaskService_Edit() {
	task, err := sampleClient().Tasks.Edit(context.Background(), clickup.TaskID(clickuptest.TaskID), clickup.TaskEdit{
		TaskUpdate: clickup.TaskUpdate{
			Status:       clickup.Set("to do"),
			DueDate:      clickup.Null[clickup.Time](),
			TimeEstimate: clickup.Null[clickup.Duration](),
			Assignees:    clickup.Change[int64]{Remove: []int64{clickuptest.UserID}},
		},
		Tags: clickup.Change[string]{Add: []string{"on hold"}, Remove: []string{"backend"}},
	})
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s: %s, still %s\n", task.Name, task.Status.Name, task.Priority)
	fmt.Println("has a due date:", !task.DueDate.IsZero(), "- estimate:", task.TimeEstimate, "- assignees:", len(task.Assignees))
	for _, tag := range task.Tags {
		fmt.Println("tag:", tag.Name)
	}
	// Output:
	// Fix login timeout with SSO: to do, still urgent
	// has a due date: false - estimate: 0s - assignees: 0
	// tag: auth
	// tag: on hold
}

// A service of your own can take a change as JSON, where null clears and a missing key leaves alone.
func ExampleOptional_UnmarshalJSON() {
	var update clickup.TaskUpdate
	if err := json.Unmarshal([]byte(`{"name": "Fix SSO", "due_date": null}`), &update); err != nil {
		log.Fatal(err)
	}
	task, err := sampleClient().Tasks.Update(context.Background(), clickup.TaskID(clickuptest.TaskID), update)
	if err != nil {
		log.Fatal(err)
	}
	fmt.Printf("%s is %s, and has a due date: %t\n", task.Name, task.Priority, !task.DueDate.IsZero())
	// Output: Fix SSO is urgent, and has a due date: false
}

// A bot announces each change of status once, although ClickUp delivers it twice.
func ExampleWebhookHandler() {
	ctx, fake := context.Background(), clickuptest.New()
	fake.SetWebhookRepeats(1)
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: fake.Transport()})
	if err != nil {
		log.Fatal(err)
	}
	mux := http.NewServeMux()
	bot := httptest.NewServer(mux)
	defer bot.Close()

	hook, err := client.Webhooks.Create(ctx, clickuptest.WorkspaceID, clickup.WebhookCreate{
		Endpoint: bot.URL + "/clickup", Events: []clickup.EventType{clickup.EventTaskStatusUpdated},
	})
	if err != nil {
		log.Fatal(err)
	}
	mux.Handle("/clickup", clickup.WebhookHandler{
		Secret: hook.Secret,
		Seen:   &clickup.SeenEvents{},
		Handle: func(_ context.Context, event clickup.Event) error {
			for _, item := range event.History {
				before, after, err := clickup.Changed[clickup.Status](item)
				if err != nil {
					return err
				}
				fmt.Printf("%s moved %s from %s to %s\n", item.User.Username, event.TaskID, before.Name, after.Name)
			}
			return nil
		},
	})

	if _, err := client.Tasks.Update(ctx, clickup.TaskID(clickuptest.TaskID), clickup.TaskUpdate{Status: clickup.Set("review")}); err != nil {
		log.Fatal(err)
	}
	// Output: Alex Rivera moved 86a000001 from in progress to review
}
