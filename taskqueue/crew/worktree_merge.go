package crew

import (
	"bufio"
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// predecessors returns the done tasks whose work a task builds on: its blockers, its subtasks, and its ancestors' blockers.
// A cancelled task's work was not wanted.
func (s *shift) predecessors(ctx context.Context, task taskqueue.Task) []taskqueue.TaskRef {
	if task.Detail == nil {
		return nil
	}
	all := slices.Concat(task.Detail.Blockers, task.Detail.Subtasks)
	tasks, canRead := s.Board.(taskqueue.Tasks)
	seen := map[string]bool{}
	for canRead && task.Detail != nil && task.Detail.Parent != nil && !seen[task.ID] {
		seen[task.ID] = true
		parent := task.Detail.Parent.ID
		err := whenNotBusy(ctx, func() (err error) {
			task, err = tasks.Task(ctx, parent)
			return err
		})
		if err != nil {
			s.Logger.WarnContext(ctx, "the branches that a parent waited for are not merged", "parent", parent, "error", err)
			break
		}
		if task.Detail != nil {
			all = append(all, task.Detail.Blockers...)
		}
	}
	return slices.DeleteFunc(all, func(ref taskqueue.TaskRef) bool { return ref.State.Category != taskqueue.Done })
}

// merge takes in each source that merges cleanly, and then leaves the first of the others under way, for the command to resolve.
// It merges nothing into uncommitted work, since undoing a merge could lose that.
func (w *worktree) merge(ctx context.Context) (err error) {
	w.conflicts = nil
	waiting := slices.DeleteFunc(slices.Clone(w.sources), func(ref string) bool { return w.contains(ctx, ref) })
	defer func() {
		w.unmerged = nil
		for _, ref := range waiting {
			w.unmerged = append(w.unmerged, shortRef(ref))
		}
	}()
	if len(waiting) == 0 {
		return nil
	}
	if w.isMerging(ctx) { // since an earlier attempt
		waiting = slices.DeleteFunc(waiting, func(ref string) bool {
			return w.repo.succeeds(ctx, w.dir, "merge-base", "--is-ancestor", ref, "MERGE_HEAD")
		})
		w.conflicts, err = w.conflictedFiles(ctx)
		return err
	}
	if dirty, err := w.isDirty(ctx); dirty || err != nil {
		return err
	}
	var conflicting []string
	for _, ref := range waiting {
		conflicts, err := w.mergeOne(ctx, ref)
		if len(conflicts) > 0 {
			conflicting = append(conflicting, ref)
			_, err = w.git(ctx, "merge", "--abort")
		}
		if err != nil {
			return err
		}
	}
	for waiting = conflicting; len(waiting) > 0 && len(w.conflicts) == 0 && err == nil; waiting = waiting[1:] {
		w.conflicts, err = w.mergeOne(ctx, waiting[0])
	}
	return err
}

func shortRef(ref string) string {
	return strings.TrimPrefix(strings.TrimPrefix(ref, "refs/heads/"), "refs/remotes/")
}

// mergeOne returns the files that have conflicts, if it leaves the merge under way.
func (w *worktree) mergeOne(ctx context.Context, ref string) ([]string, error) {
	_, failure := w.git(ctx, "merge", "--quiet", "--ff", "--no-edit", "-m", "Merge "+shortRef(ref), ref)
	if failure == nil {
		return nil, nil
	}
	if conflicts, err := w.conflictedFiles(ctx); err != nil || len(conflicts) > 0 {
		return conflicts, err
	}
	return nil, failure
}

func (w *worktree) isMerging(ctx context.Context) bool {
	return w.repo.succeeds(ctx, w.dir, "rev-parse", "--quiet", "--verify", "MERGE_HEAD")
}

func (w *worktree) conflictedFiles(ctx context.Context) ([]string, error) {
	names, err := w.git(ctx, "diff", "--name-only", "--diff-filter=U", "-z")
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 }), err
}

// finishMerging runs after the command. It fails unless the branch then holds all of its sources, with their conflicts resolved.
func (w *worktree) finishMerging(ctx context.Context) error {
	if err := w.returnToBranch(ctx); err != nil {
		return err
	}
	if len(w.conflicts) == 0 && len(w.unmerged) == 0 {
		return nil
	}
	unresolved := slices.DeleteFunc(slices.Clone(w.conflicts), func(name string) bool { return !hasConflictMarker(filepath.Join(w.dir, name)) })
	if len(unresolved) > 0 {
		return fmt.Errorf("the merge conflicts are not resolved in: %s", strings.Join(unresolved, ", "))
	}
	if err := w.commitAll(ctx, "Merge the work that "+w.branch+" builds on"); err != nil {
		return err
	}
	if err := w.merge(ctx); err != nil {
		return err
	}
	if left := slices.Concat(w.conflicts, w.unmerged); len(left) > 0 {
		return fmt.Errorf("more of the work that this task builds on has conflicts, in: %s", strings.Join(left, ", "))
	}
	return nil
}

func hasConflictMarker(path string) bool {
	file, err := os.Open(path)
	if err != nil {
		return false // deleting the file resolves a conflict too
	}
	defer file.Close()
	lines := bufio.NewScanner(file)
	lines.Buffer(nil, longestEvent)
	for lines.Scan() {
		if strings.HasPrefix(lines.Text(), "<<<<<<< ") || strings.HasPrefix(lines.Text(), ">>>>>>> ") {
			return true
		}
	}
	return false
}
