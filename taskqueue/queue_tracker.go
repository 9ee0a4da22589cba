package taskqueue

import (
	"context"
	"slices"
	"time"
)

// Tracker is an issue tracker with no transactions, as a [Queue] needs it. It
// acts as one person. Its reads may lag behind its writes by any amount.
//
// A write that returns [ErrBusy], [ErrInvalid] or [ErrNotFound] must have
// changed nothing. After any other error the Queue assumes that the write may
// have landed, or may yet, so a Tracker must never send such a write again.
//
// A Tracker may also be a [CommentReader], a [RateReporter], a [Threader] and a [Searcher].
type Tracker interface {
	// Workflow returns a list's states. It is called often, and should be cached.
	Workflow(ctx context.Context, listID string) (Workflow, error)
	// List returns a page of a list's tasks, in any order: all that are in
	// one of the states, and perhaps others. The first cursor is empty.
	List(ctx context.Context, listID string, states []State, cursor string) (ItemPage, error)
	// Get reads a task by its id or its key.
	Get(ctx context.Context, task string) (Item, error)
	// Set makes a change, and returns the task as it stands afterwards.
	Set(ctx context.Context, taskID string, change Change) (Item, error)
	// Comment comments on a task.
	Comment(ctx context.Context, taskID, text string) error
}

// CommentReader lets a [Queue] hand out a task with its comments, and see
// whether a process that crashed had already posted its summary.
type CommentReader interface {
	// Comments returns a task's recent comments, oldest first, and whether there are older ones.
	Comments(ctx context.Context, taskID string) (recent []Comment, older bool, err error)
}

// RateReporter lets all the queues on one [Ledger] share a person's rate limit.
type RateReporter interface {
	// Rate returns what the tracker last said of its limit, without asking it.
	Rate() Rate
}

// Threader lets a person answer a question in the tracker itself, by replying to its comment.
// A Threader must also be a [CommentReader].
type Threader interface {
	// StartThread posts a comment that mentions a person, and returns the comment's id.
	StartThread(ctx context.Context, taskID, text string, mention Person) (commentID string, err error)
	// Reply adds to a comment's thread.
	Reply(ctx context.Context, commentID, text string) error
	// Replies returns a comment's thread, oldest first, in one request.
	Replies(ctx context.Context, commentID string) ([]Comment, error)
}

// Searcher finds what a [Queue] cannot find in the listings that it keeps.
type Searcher interface {
	// SearchText returns the ids of a list's unfinished tasks whose key, title or description contains the text.
	// Without it, a [TaskQuery] matches only keys and titles.
	SearchText(ctx context.Context, listID, text string) (taskIDs []string, partial bool, err error)
	// InboxLists returns the lists that may hold an Approval or a review.
	// Without it, the [Inbox] covers only the lists that have been used as queues.
	InboxLists(ctx context.Context) (listIDs []string, err error)
}

// Rate is a tracker's rate limit. The zero value means that none is known.
type Rate struct {
	PerMinute int
	Remaining int
	Reset     time.Time // when Remaining is replenished, by the local clock
}

// Workflow is the way that tasks take through a list.
type Workflow struct {
	States     []State // in board order
	Working    State   // where a claimed task goes
	CompleteTo State   // where a completed task goes unless the call says otherwise
	// Problem, if set, is why no task can be claimed until a person sets the list up.
	Problem error
}

func (w Workflow) state(id string) (State, bool) {
	i := slices.IndexFunc(w.States, func(s State) bool { return s.ID == id })
	if i < 0 {
		return State{}, false
	}
	return w.States[i], true
}

// first returns the first state of a category.
func (w Workflow) first(category Category) (State, error) {
	i := slices.IndexFunc(w.States, func(s State) bool { return s.Category == category })
	if i < 0 {
		return State{}, Invalidf("the task's list has no %s state to move it to: add a status named %[1]q to the list", category)
	}
	return w.States[i], nil
}

// isReview reports whether a task in this state has been completed, and waits for a person to approve it.
func (w Workflow) isReview(stateID string) bool {
	return stateID != "" && stateID == w.CompleteTo.ID && !w.CompleteTo.Category.Finished()
}

// Item is one version of a task in a [Tracker].
type Item struct {
	Task
	// Updated belongs to the same version as State, and rises when State changes.
	// It is only ever compared with other values of itself.
	Updated      time.Time
	CreatorID    string
	OtherListIDs []string // lists that show the task besides its own
	BlockerIDs   []string // tasks that it waits for, finished or not
	Trashed      bool     // known to be deleted or archived; only ID need be set
}

// InList reports whether one of the lists shows the task.
func (it Item) InList(listIDs ...string) bool {
	among := func(id string) bool { return slices.Contains(listIDs, id) }
	return among(it.ListID) || slices.ContainsFunc(it.OtherListIDs, among)
}

// Ref returns the task as another one mentions it.
func (it Item) Ref() TaskRef {
	return TaskRef{ID: it.ID, Key: it.Key, Title: it.Title, State: it.State}
}

// Shows reports whether a task exists for a board with this policy.
func (p Policy) Shows(item Item) bool {
	return !item.Trashed && (len(p.ListIDs) == 0 || item.InList(p.ListIDs...))
}

// ItemPage is a run of tasks, and how to get the next one.
type ItemPage struct {
	Items      []Item
	NextCursor string // empty on the last page; another process may be the one to use it
	// Whole says that this one page has every unfinished task of the list, whatever its state.
	Whole bool
}

// Change is all that a [Queue] ever writes to a task.
type Change struct {
	StateID     string
	AssigneeIDs Delta
}

// withoutDetail returns the task as a write answers with it.
func (it Item) withoutDetail() Task {
	task := it.Task
	task.Detail = nil
	return task
}

func (it Item) openSubtasks() (open []TaskRef) {
	if it.Detail == nil {
		return nil
	}
	for _, subtask := range it.Detail.Subtasks {
		if !subtask.State.Category.Finished() {
			open = append(open, subtask)
		}
	}
	return open
}

// SetParent fills in what a subtask, which must have its Detail, tells of its parent.
func (it *Item) SetParent(parent Task) {
	it.ParentKey, it.Detail.Parent = parent.Key, new(parent.Ref())
	if parent.Detail != nil {
		it.Detail.ParentDescription = parent.Detail.Description
	}
}
