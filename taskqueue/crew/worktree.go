package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"path/filepath"
	"slices"
	"strings"
)

// worktree is one task's checkout, for the length of an attempt.
type worktree struct {
	repo    *repository
	branch  string
	dir     string
	workDir string   // within dir, as the runner's own directory is within the user's checkout
	lock    *os.File // keeps the next attempt out while this one's command is still being stopped

	sources   []string // the refs of the work that the task builds on
	conflicts []string // the files of a merge that is under way
	unmerged  []string // the sources that wait for that
}

// checkOut returns a task's worktree as its last attempt left it, or a new one, with the refs in sources merged in.
// names are the task's [branchNames].
func (r *repository) checkOut(ctx context.Context, names, sources []string) (_ *worktree, err error) {
	existing, err := r.findBranch(ctx, names)
	if err != nil {
		return nil, err
	}
	name := names[0]
	if existing != "" {
		name = path.Base(existing)
	}
	w := &worktree{repo: r, branch: branchPrefix + name, dir: filepath.Join(r.root, name), sources: sources}
	if w.lock, err = waitForLock(ctx, r.taskLock(name)); err != nil {
		return nil, err
	}
	if err := w.setUp(ctx, existing); err != nil {
		w.unlock()
		return nil, err
	}
	return w, nil
}

func (w *worktree) setUp(ctx context.Context, existing string) error {
	r := w.repo
	var reused bool
	err := r.exclusively(ctx, func() (err error) {
		reused, err = w.findOrAdd(ctx, existing)
		return err
	})
	if err == nil && reused {
		err = w.resume(ctx)
	}
	if err != nil {
		return err
	}
	if err := w.merge(ctx); err != nil {
		return err
	}
	w.workDir = filepath.Join(w.dir, r.prefix)
	return os.MkdirAll(w.workDir, 0o755)
}

func (w *worktree) unlock() { _ = w.lock.Close() }

func (w *worktree) git(ctx context.Context, args ...string) (string, error) {
	return w.repo.git(ctx, w.dir, args...)
}

// findOrAdd also finds the worktree of a runner that has another state directory. existing is the branch's ref, if it has one.
func (w *worktree) findOrAdd(ctx context.Context, existing string) (reused bool, _ error) {
	r := w.repo
	listing, err := r.git(ctx, r.dir, "worktree", "list", "--porcelain")
	if err != nil {
		return false, err
	}
	for entry := range strings.SplitSeq(listing, "\n\n") {
		lines := strings.Split(entry, "\n")
		dir := filepath.FromSlash(strings.TrimPrefix(lines[0], "worktree "))
		ours := filepath.Base(dir) == filepath.Base(w.dir) && filepath.Base(filepath.Dir(dir)) == filepath.Base(r.root)
		if !ours {
			if slices.Contains(lines, "branch refs/heads/"+w.branch) {
				return false, fmt.Errorf("its branch %s is checked out in %s, which a runner never touches: switch to another branch there", w.branch, dir)
			}
			continue
		}
		halfMade := slices.Contains(lines, "locked initializing")
		if _, err := os.Stat(dir); !halfMade && !errors.Is(err, os.ErrNotExist) {
			w.dir = dir
			return true, err
		}
		// Someone has deleted the directory, or git was killed as it filled it, and a commit would delete the other files.
		if _, err := r.git(ctx, r.dir, "worktree", "remove", "--force", "--force", dir); err != nil {
			return false, err
		}
	}
	if err := os.MkdirAll(r.root, 0o700); err != nil {
		return false, err
	}
	args := []string{"--no-track", "-b", w.branch, w.dir, cmp.Or(existing, r.base)}
	if strings.HasPrefix(existing, "refs/heads/") {
		args = []string{w.dir, w.branch}
	}
	_, err = r.git(ctx, r.dir, append([]string{"worktree", "add", "--quiet"}, args...)...)
	return false, err
}

// resume mends what a command that was killed can leave behind.
func (w *worktree) resume(ctx context.Context) error {
	indexLock, err := w.git(ctx, "rev-parse", "--path-format=absolute", "--git-path", "index.lock")
	if err != nil {
		return err
	}
	_ = os.Remove(indexLock) // as a rule there is none
	if w.returnToBranch(ctx) != nil {
		_, err = w.git(ctx, "switch", "--quiet", w.branch)
	}
	return err
}

// returnToBranch keeps the work of a command that made a branch of its own from the task's.
func (w *worktree) returnToBranch(ctx context.Context) error {
	if head, _ := w.git(ctx, "symbolic-ref", "--quiet", "HEAD"); head == "refs/heads/"+w.branch {
		return nil
	}
	if _, err := w.git(ctx, "rev-parse", "--git-dir"); err != nil {
		return fmt.Errorf("%s is no longer a worktree, so save what you need from it and delete it: %w", w.dir, err)
	}
	if !w.contains(ctx, "refs/heads/"+w.branch) {
		return fmt.Errorf("the command left the branch %s: stay on it", w.branch)
	}
	_, err := w.git(ctx, "checkout", "--quiet", "-B", w.branch)
	return err
}

func (w *worktree) contains(ctx context.Context, ref string) bool {
	return w.repo.succeeds(ctx, w.dir, "merge-base", "--is-ancestor", ref, "HEAD")
}

func (w *worktree) isDirty(ctx context.Context) (bool, error) {
	status, err := w.git(ctx, "status", "--porcelain", "--untracked-files=normal")
	return status != "", err
}

// commit commits whatever is uncommitted, and says how the branch then differs from the base.
func (w *worktree) commit(ctx context.Context, message string) (changes string, _ error) {
	if err := w.commitAll(ctx, message); err != nil {
		return "", err
	}
	changes, err := w.git(ctx, "diff", "--shortstat", w.repo.base+"...HEAD")
	return cmp.Or(strings.TrimSpace(changes), "no changes"), err
}

func (w *worktree) commitAll(ctx context.Context, message string) error {
	if _, err := w.git(ctx, "add", "--all"); err != nil {
		return err
	}
	if w.repo.succeeds(ctx, w.dir, "diff", "--cached", "--quiet") && !w.isMerging(ctx) {
		return nil
	}
	_, err := w.repo.gitWithInput(ctx, w.dir, message+"\n", "commit", "--quiet", "--file=-")
	return err
}

// removeIfClean removes the worktree, or says why not. The branch stays.
func (w *worktree) removeIfClean(ctx context.Context) error {
	if dirty, err := w.isDirty(ctx); dirty || err != nil {
		return cmp.Or(err, errors.New("it has uncommitted changes"))
	}
	return w.repo.exclusively(ctx, func() error {
		_, err := w.repo.git(ctx, w.repo.dir, "worktree", "remove", w.dir)
		return err
	})
}
