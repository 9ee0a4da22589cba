package taskqueue

import "time"

// Priority orders the queue: Urgent first, NoPriority last.
type Priority int

// The priorities, numbered as ClickUp numbers them.
const (
	NoPriority Priority = iota
	Urgent
	High
	Normal
	Low
)

// String returns the priority as a word.
func (p Priority) String() string {
	if p < Urgent || p > Low {
		return "none"
	}
	return [...]string{Urgent: "urgent", High: "high", Normal: "normal", Low: "low"}[p]
}

// Due is when a task is due. The zero value means never.
type Due struct {
	Time    time.Time
	HasTime bool // if false, only the date of Time counts, read in Time's own location
}

// Task is a piece of work.
type Task struct {
	ID           string
	Key          string // what people call it: DEV-12
	ListID       string
	Title        string
	State        State
	Priority     Priority
	Assignees    []Person
	Placeholders []Placeholder
	Labels       []string
	Type         TaskType
	Estimate     time.Duration
	Due          Due
	Created      time.Time
	Detail       *TaskDetail // set by Task and Claim
}

// TaskDetail is the rest of a task: all that an agent needs to do it.
type TaskDetail struct {
	Creator       Person
	Description   string // markdown
	Parent        *TaskRef
	Fields        []FieldValue
	Subtasks      []TaskRef
	Blockers      []TaskRef
	Comments      []Comment // the recent ones, oldest first
	OlderComments bool      // there are more than Comments holds
}

// TaskRef is another task, mentioned in passing.
type TaskRef struct {
	ID    string
	Key   string
	Title string
	State State
}

// Comment is a remark on a task.
type Comment struct {
	ID      string
	Author  Person
	Text    string
	Created time.Time
	Replies []Comment
}

// TaskQuery selects tasks. Its zero value selects every unfinished task.
type TaskQuery struct {
	ListID      string
	Text        string // in the key, title or description, in any case
	State       string // a name, since each list has states of its own
	AssigneeID  string
	Label       string
	TypeID      string
	DueBefore   time.Time // exclusive, in the caller's time zone
	DueAfter    time.Time // exclusive, in the caller's time zone
	IncludeDone bool      // implied by State
	Limit       int       // 50 when zero
	Cursor      string
}

// TaskPage is a run of tasks, and how to get the next one.
type TaskPage struct {
	Tasks      []Task
	NextCursor string
}

// NewTask is a task to create. Only ListID or Parent, and Title, are required.
type NewTask struct {
	ListID         string
	Parent         string // a task; a subtask lives in its parent's list
	Title          string
	Description    string
	StateID        string
	Priority       Priority
	AssigneeIDs    []string
	PlaceholderIDs []string
	Labels         []string
	TypeID         string
	Estimate       time.Duration
	Due            Due
	Fields         []FieldValue
	BlockedBy      []string // tasks
}

// Delta adds to a set and removes from it.
type Delta struct {
	Add    []string
	Remove []string
}

// TaskUpdate is a change to a task. Nil leaves a value alone; a pointer to the zero value clears it.
type TaskUpdate struct {
	Title             *string
	Description       *string
	AppendDescription string
	StateID           string
	TypeID            string
	Priority          *Priority
	Estimate          *time.Duration
	Due               *Due
	Fields            []FieldValue
	AssigneeIDs       Delta
	PlaceholderIDs    Delta
	Labels            Delta
	BlockedBy         Delta // tasks
}
