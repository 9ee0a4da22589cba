// Package plan creates and changes tasks on any board from what a person types: names of lists,
// states, people and labels, "1h 30m", "tomorrow". Tools, commands and pages all go through it.
//
// Every name is matched and every value read before the first write, so a bad one changes nothing.
// [Editor.CreateMany] takes a whole plan, whose rows name each other as parents and blockers, and
// [Editor.UpdateMany] makes one change to many tasks.
package plan

import (
	"context"
	"errors"
	"fmt"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// Board is what an [Editor] works on. Batches and moves also need it to be a [taskqueue.Batcher].
type Board interface {
	taskqueue.Tasks
	taskqueue.Directory
}

// Editor writes to a board as one person. Only Board is required. It holds no state, so make one for each call.
type Editor struct {
	Board Board
	// Now is what "tomorrow" counts from, in the person's time zone. It is [time.Now] when zero.
	Now time.Time
	// Note hears what the person should know beside the result, such as that a label is new.
	Note func(string)
	// Progress hears how far a batch is.
	Progress func(done, total int)
}

// Task is a task to create, as it was typed. Only Title is required.
type Task struct {
	Title        string
	Description  string
	State        string
	Priority     string
	Assignees    []string // names, emails or "me"
	Placeholders []string
	Labels       []string // those that the list lacks are created
	Type         string
	Estimate     string // hours, or "1h 30m"
	Due          string // "2027-01-15", "friday" or "+3d"
	Start        string
	Fields       []Field
	Parent       string   // a task's key or id; in a [Plan] also a Ref
	BlockedBy    []string // the same
}

// Field is a custom field's name, and a value for it. An empty value clears it.
type Field struct {
	Name  string
	Value string
}

// Change is a change to a task, as it was typed. Nil or "" leaves a value alone, and a pointer to "" clears it.
type Change struct {
	Title             *string
	Description       *string
	AppendDescription string
	State             string
	Priority          string // "none" clears it
	Type              string
	Estimate          *string
	Due               *string
	Start             *string
	Fields            []Field
	Assignees         taskqueue.Delta
	Placeholders      taskqueue.Delta
	Labels            taskqueue.Delta
	BlockedBy         taskqueue.Delta
	// MoveTo is a list to move the task to, with its subtasks. The other names are then that list's.
	MoveTo string
}

// Cache is a [taskqueue.Directory] whose answers may be old.
type Cache interface {
	Forget()
}

type freshKey struct{}

// Fresh returns what try does. If that fails on a name that matches nothing, and board is a [Cache], it
// has the board forget and tries once more. try must match its names before it writes. An [Editor] does this itself.
func Fresh[T any](ctx context.Context, board any, try func(context.Context) (T, error)) (T, error) {
	cache, caches := board.(Cache)
	if !caches || ctx.Value(freshKey{}) != nil { // an outer call will try again
		return try(ctx)
	}
	ctx = context.WithValue(ctx, freshKey{}, true)
	result, err := try(ctx)
	if errors.Is(err, errUnknownName) {
		cache.Forget()
		return try(ctx)
	}
	return result, err
}

func (e Editor) notef(format string, args ...any) {
	if e.Note != nil {
		e.Note(fmt.Sprintf(format, args...))
	}
}

func (e Editor) batcher() (taskqueue.Batcher, error) {
	batcher, ok := e.Board.(taskqueue.Batcher)
	if !ok {
		return nil, taskqueue.Invalidf("this board takes no batches, and cannot move tasks: write one task at a time")
	}
	return batcher, nil
}
