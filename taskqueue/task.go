package taskqueue

import (
	"cmp"
	"time"
)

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

// Due is when a task is due, or when it starts. The zero value means no date.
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

	Start     Due    // it is not handed out before then
	ParentID  string // empty unless it is a subtask
	ParentKey string // empty where finding it would cost a request

	Why          Why       // set by [Scheduler.Waiting]
	OpenSubtasks []TaskRef // set by Complete: the subtasks that are not finished
	BlockerIDs   []string  // set by [Browser.Browse], finished blockers included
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

	ParentDescription string
	Checklists        []Checklist
	Attachments       []Attachment
	Questions         []Question // oldest first; only the last can be unanswered
	SentBack          string     // what a reviewer wrote on last sending it back, until it is completed again
}

// Checklist is a named list of steps within a task.
type Checklist struct {
	Name  string
	Items []ChecklistItem
}

// ChecklistItem is one step of a [Checklist].
type ChecklistItem struct {
	Text string
	Done bool
}

// Attachment is a file on a task.
type Attachment struct {
	Name string
	URL  string
}

// TaskRef is another task, mentioned in passing.
type TaskRef struct {
	ID    string
	Key   string
	Title string
	State State
	// Summary is what a finished blocker was completed with. It is set only in [TaskDetail].
	Summary string `json:",omitempty"`
}

// Ref returns the task as another one mentions it.
func (t Task) Ref() TaskRef { return TaskRef{ID: t.ID, Key: t.Key, Title: t.Title, State: t.State} }

// name is what a message calls the task.
func (t TaskRef) name() string { return cmp.Or(t.Key, t.ID) }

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
	Text        string // in the key, title or description, in any case; the SQL board also looks in comments
	State       string // a name, since each list has states of its own
	AssigneeID  string
	Label       string
	TypeID      string
	DueBefore   time.Time // exclusive, in the caller's time zone
	DueAfter    time.Time // exclusive, in the caller's time zone
	IncludeDone bool      // implied by State
	Limit       int       // 50 when zero
	Cursor      string
	Parent      string // only the direct subtasks of this task
}

// TaskPage is a run of tasks, and how to get the next one.
type TaskPage struct {
	Tasks      []Task
	NextCursor string
	Partial    bool // the backend has not seen the whole list yet, so tasks may be missing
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
	Start          Due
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
	Start             *Due
}
