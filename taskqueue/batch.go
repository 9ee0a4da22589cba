package taskqueue

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
)

// Batcher is a board that creates or changes many tasks in one call. Package plan feeds it what people type.
//
// It checks every row before the first write, and returns [RowErrors] if any is bad. A board with
// transactions then does all or nothing. Any other may return its result together with [ErrUnfinished].
type Batcher interface {
	// CreateTasks adds tasks to one list. None can be claimed before its blockers and subtasks exist.
	CreateTasks(ctx context.Context, batch CreateBatch) (BatchResult, error)
	// UpdateTasks changes tasks, and moves them to another list.
	UpdateTasks(ctx context.Context, batch UpdateBatch) (BatchResult, error)
}

// BatchOptions are what every batch takes.
type BatchOptions struct {
	// DryRun checks the batch and says what it would do, but writes nothing.
	DryRun bool
	// RequestID makes a repeat of the batch do only what is left. A repeat may mend or drop the rows
	// that were not done, but must have the others as they were.
	RequestID string
	// Progress, if set, hears how many of the batch's steps are done. It is called by one goroutine at a time.
	Progress func(done, total int)
}

// Validate checks all that can be checked without a board.
func (o BatchOptions) Validate() error { return validateRequestID(o.RequestID) }

// CreateBatch is tasks to add to a list.
type CreateBatch struct {
	BatchOptions
	ListID string
	Tasks  []BatchTask
}

// BatchTask is one row of a [CreateBatch]. Its ListID is not used. Its Parent and each of its
// BlockedBy is the Ref of another row, in any order, or else a task that exists.
type BatchTask struct {
	NewTask
	RowName
}

// RowName is what a row of a batch is known by. All of it is optional.
type RowName struct {
	// Ref is what other rows call it.
	Ref string
	// Place is what errors call it, such as "line 12".
	Place string
	// Identity is what later batches know it by: a list never gets a second task for one Identity.
	// Either all rows have one, and the batch no RequestID, or none has.
	Identity string
	// Fingerprint sums up what the row says, for the repeats of a request to know it by. It is by default the row as given.
	Fingerprint string
}

// UpdateBatch is changes to tasks.
type UpdateBatch struct {
	BatchOptions
	Tasks []string
	// MoveTo, if set, is the id of the list to move the tasks to, with their subtasks.
	MoveTo string
	// Update returns the change to one task, which comes without its Detail and with the ListID that it
	// will have after the move. It is called for one task at a time, before any write. Nil changes nothing.
	Update func(Task) (TaskUpdate, error)
	// Fingerprint sums up what Update does, so that a RequestID cannot be used again for another change.
	Fingerprint string
}

// RowOutcome is what became of one row of a batch.
type RowOutcome string

// The outcomes.
const (
	RowDone      RowOutcome = "done"
	RowAlready   RowOutcome = "already"   // an earlier call did it, or it changes nothing
	RowPlanned   RowOutcome = "planned"   // in a dry run, it would be done
	RowPartial   RowOutcome = "partial"   // some of it was done, such as creating the task but not adding its blockers
	RowUnknown   RowOutcome = "unknown"   // a request was sent, and its reply was lost
	RowRemaining RowOutcome = "remaining" // none of it was done
)

// BatchResult says what a batch did.
type BatchResult struct {
	Rows []RowResult // one for each row, in the order given
	// Requests is how many requests the writes of a dry run would take. A board in a database takes none.
	Requests int
	// RequestID is what to repeat an unfinished batch with. The board makes one up if the batch needed one and had none.
	RequestID string
}

// RowResult is what became of one row.
type RowResult struct {
	Outcome RowOutcome
	ID, Key string // empty for a task that has not been created
	Title   string
	Changes []string // of an update, for people to read, as in "state: Todo → Done"
	Earlier bool     // an update is RowAlready since an earlier call made it, whatever has become of the task since
	Err     error    // why the row is not done, if it has a reason of its own
}

// Count returns how many rows have an outcome.
func (r BatchResult) Count(outcome RowOutcome) (count int) {
	for _, row := range r.Rows {
		if row.Outcome == outcome {
			count++
		}
	}
	return count
}

// ErrUnfinished is a batch that stopped partway. Its [BatchResult] says what was done, what is unknown and what remains.
var ErrUnfinished = errors.New("the batch is unfinished")

// RowError is one thing that is wrong with a row of a batch.
type RowError struct {
	Row   int // its index
	Place string
	Err   error
}

func (e RowError) Error() string { return e.Place + ": " + e.Reason() }

// Reason is the error's text without the place.
func (e RowError) Reason() string { return strings.TrimPrefix(e.Err.Error(), ErrInvalid.Error()+": ") }

// Unwrap returns what is wrong.
func (e RowError) Unwrap() error { return e.Err }

// RowErrors is all that is wrong with the rows of a batch, of which nothing was written. It is [ErrInvalid].
type RowErrors []RowError

// Add notes what is wrong with a row, unless err is nil. Joined errors become one each. A row without a place is called tasks[row].
func (e *RowErrors) Add(row int, place string, err error) {
	if err == nil {
		return
	}
	// Only errors.Join puts each of its errors on a line of its own.
	if joined, ok := err.(interface{ Unwrap() []error }); ok && err.Error() == errors.Join(joined.Unwrap()...).Error() { // A wrapped one stays whole.
		for _, part := range joined.Unwrap() {
			e.Add(row, place, part)
		}
		return
	}
	*e = append(*e, RowError{Row: row, Place: cmp.Or(place, fmt.Sprintf("tasks[%d]", row)), Err: err})
}

// Err returns the errors in the order of their rows, or nil if there are none.
func (e RowErrors) Err() error {
	if len(e) == 0 {
		return nil
	}
	slices.SortStableFunc(e, func(a, b RowError) int { return cmp.Compare(a.Row, b.Row) })
	return e
}

// Error has a line for each reason, with all the places that have it.
func (e RowErrors) Error() string {
	var reasons []string
	places := map[string][]string{}
	for _, problem := range e {
		reason := problem.Reason()
		known := places[reason]
		if known == nil {
			reasons = append(reasons, reason)
		}
		if known == nil || known[len(known)-1] != problem.Place {
			places[reason] = append(known, problem.Place)
		}
	}
	var text strings.Builder
	text.WriteString(ErrInvalid.Error() + ": nothing was written")
	for _, reason := range reasons {
		fmt.Fprintf(&text, "\n%s: %s", strings.Join(places[reason], ", "), reason)
	}
	return text.String()
}

// Unwrap returns [ErrInvalid] and each row's error.
func (e RowErrors) Unwrap() []error {
	errs := []error{ErrInvalid}
	for _, problem := range e {
		errs = append(errs, problem)
	}
	return errs
}
