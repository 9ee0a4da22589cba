package clickupbatch

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
)

const (
	// worthAPage is how many of the wanted tasks a page of a list must be likely to hold, to be read in place of them.
	worthAPage = 5
	// worthASearch is how many wanted tasks justify one page of the workspace that holds none of them.
	worthASearch = 10
)

// reading finds tasks by what rows call them.
type reading struct {
	Runner
	wanted map[clickup.TaskRef][]string // what is still to be found, with the names for it
	order  []clickup.TaskRef

	mu     sync.Mutex
	found  map[string]clickup.Task
	listed map[string]bool // the ids of those that came from a listing, which may lag
}

// read leaves out the tasks that do not exist for this person. Tasks of a batch mostly
// share a list, so it lists the first one's while that saves requests, and then the workspace.
func (r Runner) read(ctx context.Context, names []string) (*reading, error) {
	rd := &reading{Runner: r, wanted: map[clickup.TaskRef][]string{}, found: map[string]clickup.Task{}, listed: map[string]bool{}}
	for _, name := range names {
		ref, err := r.Names.Task(ctx, name)
		if isAny(err, clickup.ErrInvalid) {
			continue
		} else if err != nil {
			return nil, err
		}
		rd.wanted[ref], rd.order = append(rd.wanted[ref], name), append(rd.order, ref)
	}
	var workspaceID string
	for listed, pays := map[string]bool{}, true; pays && len(rd.wanted) > worthAPage; {
		first, err := rd.get(ctx, rd.left()[0])
		if err == nil && first.ID != "" && !listed[first.List.ID] {
			listed[first.List.ID], workspaceID = true, first.WorkspaceID
			pays, err = rd.list(ctx, first.List.ID)
		}
		if err != nil {
			return nil, err
		}
	}
	if len(rd.wanted) >= worthASearch {
		rd.search(ctx, workspaceID)
	}
	group, groupCtx := errgroup.WithContext(ctx)
	group.SetLimit(cmp.Or(r.Concurrency, DefaultConcurrency))
	for _, ref := range rd.left() {
		group.Go(func() error {
			_, err := rd.get(groupCtx, ref)
			return err
		})
	}
	if err := group.Wait(); err != nil {
		if len(rd.found) >= worthASearch && isAny(err, clickup.ErrRateLimited, context.DeadlineExceeded) {
			err = fmt.Errorf("%w. These tasks lie far apart, and only %d were read in time: give fewer in each call", err, len(rd.found))
		}
		return nil, err
	}
	for name, task := range rd.found {
		if r.Shows != nil && !r.Shows(ctx, task) {
			delete(rd.found, name)
		}
	}
	return rd, nil
}

func (rd *reading) left() []clickup.TaskRef {
	seen := map[clickup.TaskRef]bool{}
	rd.order = slices.DeleteFunc(rd.order, func(ref clickup.TaskRef) bool {
		again := seen[ref]
		seen[ref] = true
		return again || rd.wanted[ref] == nil
	})
	return rd.order
}

// get returns no task, and no error, if there is none.
func (rd *reading) get(ctx context.Context, ref clickup.TaskRef) (clickup.Task, error) {
	task, err := rd.Client.Tasks.Get(ctx, ref, clickup.TaskOptions{Markdown: true})
	if err != nil && !isAny(err, clickup.ErrNotFound, clickup.ErrForbidden, clickup.ErrInvalid) {
		return task, fmt.Errorf("nothing was written, since task %s could not be read: %w", ref, err)
	}
	rd.take(ref, task)
	return task, nil
}

func (rd *reading) take(ref clickup.TaskRef, task clickup.Task) {
	rd.mu.Lock()
	defer rd.mu.Unlock()
	for _, name := range rd.wanted[ref] {
		if task.ID != "" {
			rd.found[name] = task
		}
	}
	delete(rd.wanted, ref)
}

// list takes the wanted tasks from a list's pages, and reports whether that saved requests.
func (rd *reading) list(ctx context.Context, listID string) (paid bool, _ error) {
	before, pages := len(rd.wanted), 0
	query := clickup.TaskQuery{IncludeClosed: true, Subtasks: true, Markdown: true, IncludeTIML: true}
	for page, err := range rd.Client.Tasks.List(listID, query).FetchAhead(func() bool { return false }).Pages(ctx) {
		if err != nil {
			return false, ctx.Err() // the tasks can still be read one by one
		}
		rd.takeListed(page.Items)
		if pages++; len(rd.wanted) < worthAPage || pages*worthAPage >= before {
			break
		}
	}
	return before-len(rd.wanted) > pages, nil
}

// search takes the wanted tasks from the workspace's pages, the latest changed first, for as long as that pays.
// If it fails, they can still be read one by one.
func (rd *reading) search(ctx context.Context, workspaceID string) {
	before, pages := len(rd.wanted), 0
	query := clickup.TaskQuery{IncludeClosed: true, Subtasks: true, Markdown: true, OrderBy: clickup.OrderByUpdated}
	for page, err := range rd.Client.Tasks.Search(workspaceID, query).FetchAhead(func() bool { return false }).Pages(ctx) {
		if err != nil {
			return
		}
		rd.takeListed(page.Items)
		pages++
		wasted := pages - (before - len(rd.wanted))
		if len(rd.wanted) < worthAPage || wasted >= len(rd.wanted)/worthASearch {
			return
		}
	}
}

func (rd *reading) takeListed(tasks []clickup.Task) {
	for _, task := range tasks {
		for _, ref := range []clickup.TaskRef{task.Ref(), clickup.CustomTaskID(task.WorkspaceID, task.CustomID)} {
			if rd.wanted[ref] != nil {
				rd.listed[task.ID] = true
				rd.take(ref, task)
			}
		}
	}
}
