package taskqueue_test

import (
	"context"
	"slices"
	"strconv"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// withSubtasks gives a task the subtasks that a read with this lag shows. The caller holds the lock.
func (w *world) withSubtasks(item taskqueue.Item, lag time.Duration) taskqueue.Item {
	if len(w.subtasks[item.ID]) > 0 {
		item.Detail = &taskqueue.TaskDetail{}
	}
	for _, id := range w.subtasks[item.ID] {
		if subtask := w.past(id, lag); time.Since(subtask.Created) >= lag {
			item.Detail.Subtasks = append(item.Detail.Subtasks, subtask.Ref())
		}
	}
	return item
}

// say adds a reply to a thread, whose id is that of its task and then the place of its comment.
func (w *world) say(thread string, author taskqueue.Person, text string) {
	w.mu.Lock()
	defer w.mu.Unlock()
	w.threads[thread] = append(w.threads[thread], taskqueue.Comment{Author: author, Text: text, Created: time.Now()})
}

func (t worldTracker) StartThread(ctx context.Context, taskID, text string, _ taskqueue.Person) (string, error) {
	id := make(chan string, 1)
	err := t.request(ctx, "comment", func(w *world) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		thread := taskID + "/" + strconv.Itoa(len(w.comments[taskID]))
		w.comments[taskID] = append(w.comments[taskID], taskqueue.Comment{ID: thread, Text: text})
		id <- thread
		return nil
	})
	if err != nil {
		return "", err
	}
	return <-id, nil
}

func (t worldTracker) Reply(ctx context.Context, thread, text string) error {
	return t.request(ctx, "comment", func(w *world) error {
		w.say(thread, personAda, text)
		return nil
	})
}

func (t worldTracker) Replies(ctx context.Context, thread string) (replies []taskqueue.Comment, err error) {
	err = t.request(ctx, "replies", func(w *world) error {
		w.mu.Lock()
		defer w.mu.Unlock()
		w.polls[thread] = append(w.polls[thread], time.Now())
		replies = slices.Clone(w.threads[thread])
		return nil
	})
	return replies, err
}
