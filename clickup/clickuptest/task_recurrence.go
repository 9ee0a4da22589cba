package clickuptest

import (
	"time"
)

// Recurrence makes a task come back the moment that it is given a done or closed status.
// As in ClickUp, nothing in the API's task says that it recurs.
type Recurrence struct {
	// Every is how far the start and due dates, where set, move on.
	Every time.Duration
	// NewTask leaves the task closed, and creates the next instance. Otherwise the same task is reopened.
	NewTask bool
}

// SetRecurrence makes a task recur, and every later instance of it. It panics if there is no such task.
func (s *Server) SetRecurrence(taskID string, recurrence Recurrence) {
	s.locked(func() {
		t := s.tasks[taskID]
		if t == nil {
			panic("clickuptest: no task " + taskID)
		}
		t.recurrence = &recurrence
	})
}

// recur brings the next instance of a task that was just closed.
func (c *call) recur(closed *task) {
	rule := closed.recurrence
	reopen := func(t *task) {
		t.setStatus(t.list.statuses()[0], c.now)
		for _, date := range []*millis{&t.start, &t.due} {
			if *date != 0 {
				*date += millis(rule.Every.Milliseconds())
			}
		}
	}
	if !rule.NewTask {
		c.edit(closed, reopen)
		return
	}
	next := c.draftTask(closed.list, closed.name)
	next.creator, next.parent, next.assignees, next.tags = closed.creator, closed.parent, closed.assignees, closed.tags
	next.markdown, next.plain, next.described = closed.markdown, closed.plain, closed.described
	next.priority, next.typeID, next.start, next.due = closed.priority, closed.typeID, closed.start, closed.due
	next.recurrence, closed.recurrence = rule, nil
	next.created = max(c.now, closed.updated)
	next.updated, next.written = next.created, c.stamp(c.taskLag())
	reopen(next)
	c.saveTask(next)
}
