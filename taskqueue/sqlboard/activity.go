package sqlboard

import (
	"context"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Activity is one change to a task. It is written in the transaction of the change.
type Activity struct {
	At     time.Time
	Actor  taskqueue.Person
	Action Action
	Detail string // for people to read, as in "Todo → Done"
}

// Action is the sort of change that an [Activity] records.
type Action string

// The actions.
const (
	Created            Action = "created"
	TitleChanged       Action = "title"
	DescriptionChanged Action = "description"
	StateChanged       Action = "state"
	TypeChanged        Action = "type"
	PriorityChanged    Action = "priority"
	EstimateChanged    Action = "estimate"
	DueChanged         Action = "due"
	StartChanged       Action = "start"
	FieldChanged       Action = "field"
	Assigned           Action = "assigned"
	Unassigned         Action = "unassigned"
	PlaceholderAdded   Action = "placeholder_added"
	PlaceholderRemoved Action = "placeholder_removed"
	LabelAdded         Action = "label_added"
	LabelRemoved       Action = "label_removed"
	BlockerAdded       Action = "blocker_added"
	BlockerRemoved     Action = "blocker_removed"
	Commented          Action = "commented"   // with the comment's text
	Claimed            Action = "claimed"     // with the claim's move and assignment
	ClaimEnded         Action = "claim_ended" // completed, released, asked, taken over or superseded
	Parked             Action = "parked"
	Requeued           Action = "requeued"
	Asked              Action = "asked"
	Answered           Action = "answered" // a question, or an Approval
	Reviewed           Action = "reviewed"
	Moved              Action = "moved" // to another list
	Trashed            Action = "trashed"
	Restored           Action = "restored"
)

// Activity returns all that has happened to a task, oldest first. The task may be in the Trash.
func (a *Admin) Activity(ctx context.Context, task string) ([]Activity, error) {
	row, err := a.board.findTask(ctx, a.board.db.Querier, task)
	if err != nil {
		return nil, err
	}
	return sqldb.All(ctx, a.board.db.Querier, func(entry *Activity) []any {
		return append(personColumns(&entry.Actor), sqldb.Time(&entry.At), (*string)(&entry.Action), &entry.Detail)
	}, `
		SELECT m.id, m.name, m.email, m.ai, a.at, a.action, coalesce(c.text, a.detail)
		FROM {activity} a JOIN {members} m ON m.id = a.actor_id
		LEFT JOIN {comments} c ON c.id = CASE WHEN a.action = '`+string(Commented)+`' THEN CAST(replace(a.detail, '`+string(commentKind)+`_', '') AS BIGINT) END
		WHERE a.task_id = $1 ORDER BY a.id`, row)
}
