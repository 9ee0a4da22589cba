package taskqueue

import (
	"cmp"
	"context"
	"slices"
	"time"
)

// maxDepth bounds a walk from task to parent, in case stale reads make a circle. ClickUp allows seven levels.
const maxDepth = 16

// lookUpFunc returns the latest version of a related task.
type lookUpFunc func(ctx context.Context, taskID string) (taskVersion, error)

// whyWaits applies the rules that depend on other tasks and on dates, in the order of their causes.
func (s *listScan) whyWaits(ctx context.Context, c candidate, now time.Time, lookUp lookUpFunc) (Why, error) {
	if s.shared.beingCreated(c.taskVersion) {
		return Why{Cause: CausePreparing}, nil
	}
	why, err := s.whyBlocked(ctx, c.Blockers, lookUp)
	if why.Cause != ready || err != nil {
		return why, err
	}
	ancestors, err := ancestorsOf(ctx, c.taskVersion, lookUp)
	if err != nil {
		return Why{}, err
	}
	start := c.start()
	for _, ancestor := range ancestors {
		cause, err := s.whyAncestorWaits(ctx, ancestor, lookUp)
		if cause != ready || err != nil {
			return Why{Cause: CauseAncestor, Task: s.visibleRef(ancestor), AncestorCause: cause}, err
		}
		if begins := ancestor.Start.Begins(); ancestor.unfinished() && begins.After(start) {
			start = begins
		}
	}
	if start.After(now) {
		return Why{Cause: CauseNotStarted, Until: start}, nil
	}
	return s.whySubtasksWait(ctx, c.taskVersion)
}

// whyBlocked names the first blocker that is rejected or unfinished.
func (s *listScan) whyBlocked(ctx context.Context, blockerIDs []string, lookUp lookUpFunc) (Why, error) {
	if !s.exactReasons {
		// One blocker that is known to be open settles it, and spares the reads of the others.
		for _, id := range blockerIDs {
			blocker, known, err := s.known(ctx, id)
			if err != nil || known && blocker.unfinished() {
				return Why{Cause: CauseBlocked}, err
			}
		}
	}
	var open, rejected []taskVersion
	for _, id := range blockerIDs {
		blocker, err := lookUp(ctx, id)
		switch {
		case err != nil:
			return Why{}, err
		case blocker.rejected():
			rejected = append(rejected, blocker)
		case blocker.unfinished() && !s.exactReasons:
			return Why{Cause: CauseBlocked}, nil
		case blocker.unfinished():
			open = append(open, blocker)
		}
	}
	return cmp.Or(s.waitsFor(CauseRejected, rejected), s.waitsFor(CauseBlocked, open)), nil
}

// waitsFor names the first of some tasks. With none it returns the zero Why.
func (s *listScan) waitsFor(cause Cause, tasks []taskVersion) Why {
	if len(tasks) == 0 {
		return Why{}
	}
	return Why{Cause: cause, Task: s.visibleRef(tasks[0]), More: len(tasks) - 1}
}

// visibleRef is empty for a task that the tracker or the policy hides from the caller.
func (s *listScan) visibleRef(task taskVersion) TaskRef {
	switch {
	case task.Trashed:
		return TaskRef{ID: task.ID, Key: task.ID, State: State{Name: "Trash"}}
	case task.hidden() || !slices.ContainsFunc(task.Lists, s.allowsList):
		return TaskRef{}
	default:
		return task.ref()
	}
}

// ancestorsOf returns a task's parent, then that one's, and so on.
func ancestorsOf(ctx context.Context, task taskVersion, lookUp lookUpFunc) (ancestors []taskVersion, err error) {
	for task.Parent != "" && len(ancestors) < maxDepth {
		task, err = lookUp(ctx, task.Parent)
		if err != nil {
			return nil, err
		}
		ancestors = append(ancestors, task)
	}
	return ancestors, nil
}

// whyAncestorWaits says what it is about a task that holds back its subtasks, if anything.
func (s *listScan) whyAncestorWaits(ctx context.Context, ancestor taskVersion, lookUp lookUpFunc) (Cause, error) {
	switch {
	case ancestor.hidden():
		return causeGone, nil // it may be an Approval, for all that the caller can tell
	case ancestor.Category == Done:
		return ready, nil
	case ancestor.Trashed || ancestor.Category == Cancelled || ancestor.Category == Backlog && !s.req.IncludeBacklog:
		return CauseState, nil
	case ancestor.Approval:
		return CauseApproval, nil
	}
	// A blocker below the ancestor does not count, or it would wait for itself.
	var outside []string
	for _, id := range ancestor.Blockers {
		blocker, err := lookUp(ctx, id)
		if err != nil {
			return ready, err
		}
		if !blocker.unfinished() && !blocker.rejected() {
			continue
		}
		above, err := ancestorsOf(ctx, blocker, lookUp)
		if err != nil {
			return ready, err
		}
		if !slices.ContainsFunc(above, func(task taskVersion) bool { return task.ID == ancestor.ID }) {
			outside = append(outside, id)
		}
	}
	why, err := s.whyBlocked(ctx, outside, lookUp)
	return why.Cause, err
}

// whySubtasksWait holds a parent back until its subtasks are finished.
func (s *listScan) whySubtasksWait(ctx context.Context, parent taskVersion) (Why, error) {
	if s.policy.Parents == ParentsAny {
		return Why{}, nil
	}
	var open []taskVersion
	for _, id := range s.subtaskIDs(parent.ID) {
		subtask, err := s.lookUp(ctx, id)
		if err != nil {
			return Why{}, err
		}
		if subtask.unfinished() && (subtask.Parent == parent.ID || subtask.hidden()) {
			open = append(open, subtask)
		}
		if len(open) > 0 && !s.exactReasons {
			break
		}
	}
	if len(open) == 0 {
		return Why{}, nil
	}
	// A parent that blocks a task below it goes first, or each would wait for the other.
	blocks, err := s.blocksDescendant(ctx, parent.ID, parent.ID, maxDepth)
	if blocks || err != nil {
		return Why{}, err
	}
	return s.waitsFor(CauseSubtasks, open), nil
}

// blocksDescendant reports whether a task blocks one that is below another. It makes no
// request: a descendant that waits is in the listing.
func (s *listScan) blocksDescendant(ctx context.Context, blockerID, belowID string, depth int) (bool, error) {
	if depth == 0 {
		return false, nil
	}
	for _, id := range s.subtaskIDs(belowID) {
		subtask, _, err := s.known(ctx, id)
		if err != nil || subtask.unfinished() && slices.Contains(subtask.Blockers, blockerID) {
			return true, err
		}
		blocks, err := s.blocksDescendant(ctx, blockerID, id, depth-1)
		if blocks || err != nil {
			return true, err
		}
	}
	return false, nil
}

// subtaskIDs returns every task that some source has shown as an open subtask of the parent.
func (s *listScan) subtaskIDs(parentID string) (ids []string) {
	for _, source := range [][]string{
		s.sorted.subtasks[parentID], s.started.subtasks[parentID], s.ledgerSubtasks[parentID],
		s.listing.EarlierSingles[parentID].OpenSubtasks, s.listing.Singles[parentID].OpenSubtasks, s.reads[parentID].OpenSubtasks,
	} {
		ids = union(ids, source)
	}
	return ids
}

// union returns a followed by those of b that it lacks. It changes neither.
func union(a, b []string) []string {
	if len(a) == 0 {
		return b
	}
	a = slices.Clip(a)
	for _, id := range b {
		if !slices.Contains(a, id) {
			a = append(a, id)
		}
	}
	return a
}

// without returns a copy of a that has none of b.
func without(a, b []string) []string {
	return slices.DeleteFunc(slices.Clone(a), func(id string) bool { return slices.Contains(b, id) })
}
