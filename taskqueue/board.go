package taskqueue

import "context"

// Claimer hands out tasks, each to one holder at a time.
type Claimer interface {
	// Claim takes the most urgent, then oldest, task that waits in a list.
	// With nothing to take it returns an [*EmptyError].
	Claim(ctx context.Context, req ClaimRequest) (Claim, error)
	// Renew extends a claim's lease, or returns [ErrClaimLost].
	Renew(ctx context.Context, task, claimID string) error
	// Complete finishes a task. A refused completion still saves its summary as a comment.
	Complete(ctx context.Context, req CompleteRequest) (Task, error)
	// Release gives a task back unfinished.
	Release(ctx context.Context, req ReleaseRequest) (Task, error)
}

// Monitor lets a person watch a queue and unstick it.
type Monitor interface {
	// QueueStatus says what waits in a list, and who holds what.
	QueueStatus(ctx context.Context, listID string) (QueueStatus, error)
	// Requeue frees a held or parked task and forgets its attempts.
	Requeue(ctx context.Context, task string) (Task, error)
}

// Tasks reads and writes tasks. A task is named by its id or its key.
type Tasks interface {
	// Tasks returns one page of the tasks that match, without their Detail.
	Tasks(ctx context.Context, query TaskQuery) (TaskPage, error)
	// Task returns a task with its Detail.
	Task(ctx context.Context, task string) (Task, error)
	// CreateTask adds a task, or a subtask when Parent is set.
	CreateTask(ctx context.Context, task NewTask) (Task, error)
	// UpdateTask changes what update sets, and nothing else.
	UpdateTask(ctx context.Context, task string, update TaskUpdate) (Task, error)
	// AddComment comments on a task.
	AddComment(ctx context.Context, task, text string) (Comment, error)
}

// Directory holds what names are matched against.
type Directory interface {
	// Me says who the board acts as.
	Me(ctx context.Context) (Identity, error)
	// Lists returns every list that can be seen.
	Lists(ctx context.Context) ([]List, error)
	// List returns one list with all that its tasks may use.
	List(ctx context.Context, listID string) (ListDetail, error)
}

// Wiki reads and writes pages.
type Wiki interface {
	// Wikis returns every wiki that can be seen.
	Wikis(ctx context.Context) ([]WikiRef, error)
	// Pages returns the pages whose title or content contains query, without their content.
	Pages(ctx context.Context, query string) ([]Page, error)
	// Page returns one page with its content.
	Page(ctx context.Context, pageID string) (Page, error)
	// CreatePage adds a page.
	CreatePage(ctx context.Context, page NewPage) (Page, error)
	// UpdatePage changes what update sets, and nothing else.
	UpdatePage(ctx context.Context, pageID string, update PageUpdate) (Page, error)
}

// Scheduler is a board that can say of each task whether it is ready, and if not, why.
//
// It also keeps these rules, which a plain [Claimer] may not know:
//   - A task waits until its Start, and a parent as [Policy.Parents] says.
//   - A subtask waits while an ancestor is blocked from outside its own subtasks, has not reached its Start,
//     is in the backlog (unless the claim includes it), is cancelled, or is an Approval that is not approved.
//   - A task is parked after [MaxRounds].
//   - A replay needs the same Caller and Agent, and is marked Replayed.
//   - [TaskQuery.Parent] filters, and tasks come with their parent and their blockers' summaries.
type Scheduler interface {
	// ClaimTask claims one task, if Claim could hand it out, or returns an [*EmptyError] with Why set.
	// The request's ListID may be empty. If it is not the task's list, that is [ErrInvalid].
	ClaimTask(ctx context.Context, task string, req ClaimRequest) (Claim, error)
	// Ready returns the tasks that match and that the caller could claim now, in the order of claiming.
	// A backend may refuse a query without a ListID.
	Ready(ctx context.Context, query TaskQuery) (TaskPage, error)
	// Waiting returns the other tasks that match and are in a todo state, and the parked ones, each with its Why.
	Waiting(ctx context.Context, query TaskQuery) (TaskPage, error)
}

// Asker lets an agent hand a task to a person with a question.
type Asker interface {
	// Ask posts the question as a comment that mentions the task's creator, and ends the claim, if there is one,
	// without counting an attempt. The task waits until the question is answered. A repeat returns the same question.
	// If the claim is lost, the question is still saved as a plain comment.
	Ask(ctx context.Context, req AskRequest) (Question, error)
}

// Inbox is a person's side of the queue. Never offer it to an agent.
type Inbox interface {
	// Needs returns what waits for a person, in the order of [SortNeeds].
	Needs(ctx context.Context, query NeedQuery) (NeedPage, error)
	// Decide deals with one need, and returns the task as it then stands. An AI teammate is refused.
	Decide(ctx context.Context, decision Decision) (Task, error)
}

// Board is a backend with all the basic parts. Ours are also a [Scheduler], an [Asker] and an [Inbox],
// which a type assertion finds.
type Board interface {
	Claimer
	Monitor
	Tasks
	Directory
	Wiki
}
