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

// Board is a backend that can do everything.
type Board interface {
	Claimer
	Monitor
	Tasks
	Directory
	Wiki
}
