package clickup

import (
	"encoding/json"
	"errors"
	"fmt"
)

// EventType is a kind of thing that a webhook reports.
type EventType string

// The events. One action can send several: creating a task also updates its status.
const (
	EventAll EventType = "*" // to subscribe with

	EventTaskCreated             EventType = "taskCreated"
	EventTaskUpdated             EventType = "taskUpdated"
	EventTaskDeleted             EventType = "taskDeleted"
	EventTaskPriorityUpdated     EventType = "taskPriorityUpdated"
	EventTaskStatusUpdated       EventType = "taskStatusUpdated"
	EventTaskAssigneeUpdated     EventType = "taskAssigneeUpdated"
	EventTaskDueDateUpdated      EventType = "taskDueDateUpdated"
	EventTaskTagUpdated          EventType = "taskTagUpdated"
	EventTaskMoved               EventType = "taskMoved"
	EventTaskCommentPosted       EventType = "taskCommentPosted"
	EventTaskCommentUpdated      EventType = "taskCommentUpdated"
	EventTaskTimeEstimateUpdated EventType = "taskTimeEstimateUpdated"
	EventTaskTimeTrackedUpdated  EventType = "taskTimeTrackedUpdated"
	EventListCreated             EventType = "listCreated"
	EventListUpdated             EventType = "listUpdated"
	EventListDeleted             EventType = "listDeleted"
	EventFolderCreated           EventType = "folderCreated"
	EventFolderUpdated           EventType = "folderUpdated"
	EventFolderDeleted           EventType = "folderDeleted"
	EventSpaceCreated            EventType = "spaceCreated"
	EventSpaceUpdated            EventType = "spaceUpdated"
	EventSpaceDeleted            EventType = "spaceDeleted"
	EventGoalCreated             EventType = "goalCreated"
	EventGoalUpdated             EventType = "goalUpdated"
	EventGoalDeleted             EventType = "goalDeleted"
	EventKeyResultCreated        EventType = "keyResultCreated"
	EventKeyResultUpdated        EventType = "keyResultUpdated"
	EventKeyResultDeleted        EventType = "keyResultDeleted"
)

// Event is a webhook delivery. Of its ids, those that suit its Type are set.
type Event struct {
	Raw
	Type        EventType     `json:"event"`
	WebhookID   string        `json:"webhook_id"`
	TaskID      string        `json:"task_id"`
	ListID      string        `json:"list_id"`
	FolderID    string        `json:"folder_id"`
	SpaceID     string        `json:"space_id"`
	GoalID      string        `json:"goal_id"`
	KeyResultID string        `json:"key_result_id"`
	History     []HistoryItem `json:"history_items"` // some events have none
}

// Key is the same for an event and its repeats, and for no other: store it to drop repeats
// across processes. It is empty for an event with no history, which cannot be told from a new one.
func (e Event) Key() string {
	// The type is part of it because one change is reported under several.
	key := e.WebhookID + ":" + string(e.Type)
	for _, item := range e.History {
		if item.ID == "" {
			return ""
		}
		key += ":" + item.ID
	}
	if len(e.History) == 0 {
		return ""
	}
	return key
}

// HistoryItem is one change that an event reports.
type HistoryItem struct {
	Raw
	ID          string  `json:"id"`
	Field       string  `json:"field"` // such as status, assignee_add or comment
	Date        Time    `json:"date"`
	User        User    `json:"user"`
	ParentID    string  `json:"parent_id"`
	Comment     Comment `json:"comment"`
	CustomField Field   `json:"custom_field"`
	// Before and After depend on Field: read them with [Changed].
	Before json.RawMessage `json:"before"`
	After  json.RawMessage `json:"after"`
}

// Changed reads both sides of a change as the type that its field has, such as [Status],
// [Priority], [User], [Time] or []Tag. A side on which there was nothing is zero.
func Changed[T any](item HistoryItem) (before, after T, err error) {
	read := func(side json.RawMessage, into *T) error {
		if side == nil {
			return nil
		}
		return Unmarshal(side, into)
	}
	if err := errors.Join(read(item.Before, &before), read(item.After, &after)); err != nil {
		return before, after, fmt.Errorf("reading the change to %s as %T: %w", item.Field, after, err)
	}
	return before, after, nil
}
