package crew

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
)

// merge takes in each source that merges cleanly, and then leaves the first of the others under way, for the command to resolve.
// Uncommitted work is committed first, since undoing a merge could lose it. If a hook refuses that, nothing is merged yet.
func (w *worktree) merge(ctx context.Context) (err error) {
	// Git forgets a conflict that an earlier attempt has staged or committed, markers and all.
	w.conflicts = w.stillMarked(w.notedConflicts())
	waiting := w.lackedSources(ctx)
	defer func() {
		w.noteConflicts()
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
		known, err := w.conflictedFiles(ctx)
		w.conflicts = slices.Compact(slices.Sorted(slices.Values(append(known, w.conflicts...))))
		return err
	}
	if len(w.conflicts) > 0 {
		return nil
	}
	if w.commitAll(ctx, "Keep the unfinished work on "+w.branch) != nil {
		return ctx.Err()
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
	return splitNames(names), err
}

func splitNames(names string) []string {
	return strings.FieldsFunc(names, func(r rune) bool { return r == 0 })
}

// noteConflicts keeps the names of the files with conflicts, in the lock's file, for the next attempt.
func (w *worktree) noteConflicts() {
	_ = w.lock.Truncate(0) // without the note, the next attempt knows what git knows
	_, _ = w.lock.WriteAt([]byte(strings.Join(w.conflicts, "\x00")), 0)
}

func (w *worktree) notedConflicts() []string {
	names, _ := io.ReadAll(io.NewSectionReader(w.lock, 0, math.MaxInt64))
	return splitNames(string(names))
}

func (w *worktree) stillMarked(names []string) []string {
	return slices.DeleteFunc(slices.Clone(names), func(name string) bool { return !hasConflictMarker(filepath.Join(w.dir, name)) })
}

// lackedSources returns those that are not in the branch.
func (w *worktree) lackedSources(ctx context.Context) []string {
	return slices.DeleteFunc(slices.Clone(w.sources), func(ref string) bool { return w.contains(ctx, ref) })
}

// finishMerging runs after the command. It fails unless the branch then holds all of its sources, with their conflicts resolved.
func (w *worktree) finishMerging(ctx context.Context) error {
	if err := w.returnToBranch(ctx); err != nil {
		return err
	}
	if len(w.conflicts) == 0 && len(w.lackedSources(ctx)) == 0 { // the command may have reset the branch
		return nil
	}
	if unresolved := w.stillMarked(w.conflicts); len(unresolved) > 0 {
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
