package tasksearch

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/pagination"
)

// Source is where the tasks of one workspace are read from: ClickUp itself, or a copy of it.
type Source interface {
	// Tasks lists the tasks that the query's TaskQuery and ListID select, in its order.
	// It may ignore the other filters, which a [Finder] applies afterwards.
	Tasks(ctx context.Context, q Query) (pagination.Pager[clickup.Task], error)
	// Task returns a task by ClickUp's own id, or [clickup.ErrNotFound].
	Task(ctx context.Context, id string) (clickup.Task, error)
}

// live is ClickUp itself.
type live struct {
	client *clickup.Client
	names  *resolve.Resolver
}

func (l live) Task(ctx context.Context, id string) (clickup.Task, error) {
	return l.client.Tasks.Get(ctx, clickup.TaskID(id), clickup.TaskOptions{})
}

func (l live) Tasks(ctx context.Context, q Query) (none pagination.Pager[clickup.Task], _ error) {
	if q.ListID != "" {
		return l.explainEmpty(l.client.Tasks.List(q.ListID, q.TaskQuery), q.ListID), nil
	}
	// Only a list's own listing has the tasks that were added to it, and archived ones.
	if len(q.ListIDs) > 0 && len(q.SpaceIDs)+len(q.FolderIDs) == 0 && (q.IncludeTIML || q.Archived) {
		return l.explainEmpty(l.listByList(q.TaskQuery), q.ListIDs...), nil
	}
	if q.IncludeTIML && q.narrowed() {
		return none, fmt.Errorf("%w: ClickUp finds the tasks added from other lists only list by list: name lists, and no space or folder", clickup.ErrInvalid)
	}
	q.IncludeTIML = false // the whole workspace has each task, wherever its home is
	workspace, err := l.names.Workspace(ctx)
	return l.explainEmpty(l.client.Tasks.Search(workspace, q.TaskQuery), q.ListIDs...), err
}

// explainEmpty reads the lists of a listing that begins with no tasks, so that a deleted one does not pass for an empty one.
func (l live) explainEmpty(tasks pagination.Pager[clickup.Task], listIDs ...string) pagination.Pager[clickup.Task] {
	var first sync.Once
	return tasks.Prepare(func(ctx context.Context, page []clickup.Task) (deleted error) {
		first.Do(func() {
			for i := 0; i < len(listIDs) && len(page) == 0 && deleted == nil; i++ {
				if list, err := l.client.Lists.Get(ctx, listIDs[i]); list.Deleted {
					deleted = err
				}
			}
		})
		return deleted
	})
}

// listByList lists the tasks of each list in turn. A task that is in several comes with the first.
func (l live) listByList(q clickup.TaskQuery) pagination.Pager[clickup.Task] {
	lists, parent := slices.Compact(slices.Sorted(slices.Values(q.ListIDs))), q.Parent.String()
	q.ListIDs, q.Parent, q.Subtasks = nil, clickup.TaskRef{}, q.Subtasks || parent != ""
	underParent := func(t clickup.Task) bool { return parent == "" || t.Parent == parent }
	if len(lists) == 1 {
		return l.client.Tasks.List(lists[0], q).Filter(underParent)
	}
	id := func(t clickup.Task) string { return t.ID }
	return pagination.ByCursor(id, func(ctx context.Context, cursor string) (_ []clickup.Task, next string, _ error) {
		var list, page int
		if _, err := fmt.Sscanf(cursor, "%d.%d", &list, &page); cursor != "" && (err != nil || list < 0 || list >= len(lists)) {
			return nil, "", pagination.ErrBadResume
		}
		got, err := l.client.Tasks.List(lists[list], q).From(pagination.Position{Page: page}).Page(ctx)
		switch {
		case got.More:
			next = fmt.Sprintf("%d.%d", list, page+1)
		case list+1 < len(lists):
			next = fmt.Sprintf("%d.0", list+1)
		}
		earlier := func(in clickup.Container) bool { return slices.Contains(lists[:list], in.ID) }
		return slices.DeleteFunc(got.Items, func(t clickup.Task) bool {
			return earlier(t.List) || q.IncludeTIML && slices.ContainsFunc(t.Locations, earlier)
		}), next, err
	}).Filter(underParent)
}

// Lookup reads tasks by ClickUp's own ids, a few at a time. It leaves out those that do not
// exist or that the token cannot see. After an error it returns the ones that it has.
func Lookup(ctx context.Context, source Source, ids ...string) (map[string]clickup.Task, error) {
	const atOnce = 4
	var mu sync.Mutex
	found := map[string]clickup.Task{}
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(atOnce)
	for _, id := range slices.Compact(slices.Sorted(slices.Values(ids))) {
		group.Go(func() error {
			task, err := source.Task(ctx, id)
			if errors.Is(err, clickup.ErrNotFound) || errors.Is(err, clickup.ErrForbidden) {
				return nil
			}
			if err != nil {
				return fmt.Errorf("reading task %s: %w", id, err)
			}
			mu.Lock()
			defer mu.Unlock()
			found[id] = task
			return nil
		})
	}
	err := group.Wait()
	return found, err
}
