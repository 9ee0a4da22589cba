package mirror

import (
	"context"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// An errand is one thing to read again, because a write of ours, a webhook or a poll says that it has changed.
type errand struct {
	number int64
	kind   errandKind
	id     string
}

type errandKind string

const (
	readTask     errandKind = "task"
	readMoved    errandKind = "moved"    // a task, unless a poll shows it in its new list first; its id is a [movedID]
	readPlace    errandKind = "place"    // by its key
	readComments errandKind = "comments" // of a task
	readDoc      errandKind = "doc"
)

func movedID(taskID, listID string) string { return taskID + " " + listID }

// addErrand gives the errand a new number, so that a reading which began before now does not count as having run it.
func (c *change) addErrand(kind errandKind, ids ...string) {
	for _, id := range ids {
		c.exec(`REPLACE INTO errands (kind, id) VALUES (?, ?)`, string(kind), id)
	}
}

// runErrands runs them until none is left. Tasks come first, since comments are kept only for a task that is.
func (s *syncer) runErrands(ctx context.Context) error {
	for {
		errands, err := collect(ctx, s.file.reader, func(e *errand) []any { return []any{&e.number, &e.kind, &e.id} },
			`SELECT * FROM errands WHERE kind = (SELECT max(kind) FROM errands) ORDER BY number DESC LIMIT 64`)
		if err != nil || len(errands) == 0 {
			return err
		}
		if err := inParallel(errands, func(e errand) error { return s.runErrand(ctx, e) }); err != nil {
			return err
		}
	}
}

func (s *syncer) runErrand(ctx context.Context, e errand) (err error) {
	switch e.kind {
	case readTask:
		_, err = s.readTask(ctx, e.id)
	case readMoved:
		taskID, _, _ := strings.Cut(e.id, " ")
		_, err = s.readTask(ctx, taskID)
	case readPlace:
		err = s.readPlace(ctx, e.id)
	case readComments:
		err = s.readComments(ctx, e.id)
	case readDoc:
		err = s.readDocByID(ctx, e.id)
	}
	if err != nil && !errors.Is(err, clickup.ErrInvalid) { // an id that ClickUp cannot read would be refused for ever
		return err
	}
	return s.save(ctx, func(c *change) { c.exec(`DELETE FROM errands WHERE number = ?`, e.number) })
}

// readTask stores a task as it is now, or drops it. It reports whether a listing should have shown the task.
func (s *syncer) readTask(ctx context.Context, id string) (kept bool, _ error) {
	task, err := paced(ctx, s.pace, func() (clickup.Task, error) {
		return s.client.Tasks.Get(ctx, clickup.TaskID(id), clickup.TaskOptions{})
	})
	if err != nil && !denied(err) {
		return false, err
	}
	gone := err != nil
	err = s.save(ctx, func(c *change) {
		if gone {
			c.dropTasks(id)
			return
		}
		if task.ID != id { // ClickUp leads from a merged task to the one that took it in
			c.dropTasks(id)
		}
		kept = c.putWholeTask(task, s.workspace)
	})
	return kept, err
}

// readPlace learns what became of a write to a space, a folder or a list whose reply was lost.
func (s *syncer) readPlace(ctx context.Context, key string) error {
	now, err := paced(ctx, s.pace, func() (place, error) {
		switch id := idOf(key); key {
		case spaceKey(id):
			space, err := s.client.Spaces.Get(ctx, id)
			return place{name: space.Name, archived: space.Archived}, err
		case folderKey(id):
			folder, err := s.client.Folders.Get(ctx, id, clickup.FolderOptions{})
			return place{name: folder.Name, archived: folder.Archived}, err
		default:
			list, err := s.client.Lists.Get(ctx, id)
			return place{name: list.Name, archived: list.Archived}, err
		}
	})
	switch {
	case denied(err):
		return s.save(ctx, func(c *change) { c.dropPlace(key) })
	case err != nil:
		return err
	}
	return s.save(ctx, func(c *change) { c.renamePlace(key, now.name, now.archived) })
}

// putWholeTask stores a task that came by itself, if it is one that the mirror covers, and reports whether it is.
func (c *change) putWholeTask(t clickup.Task, workspace string) (kept bool) {
	var one int
	inArchivedList := func() bool { return c.find(`SELECT 1 WHERE ? IN `+archivedPlaces, listKey(t.List.ID), &one) }
	if t.WorkspaceID != "" && t.WorkspaceID != workspace || t.Archived && !inArchivedList() {
		c.dropTasks(t.ID)
		return false
	}
	if news := c.putTasks([]clickup.Task{t}, fromReading); len(news) > 0 && c.Comments && t.DateUpdated.After(t.DateCreated.Time) {
		c.addErrand(readComments, t.ID)
	}
	return c.find(`SELECT 1 FROM tasks WHERE id = ?`, t.ID, &one)
}
