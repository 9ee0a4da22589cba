package crew

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"errors"
	"fmt"
	"os/exec"
	"path"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

const (
	// branchPrefix goes before a task's key in the name of its branch.
	branchPrefix = "crew/"
	// One git command, whose hooks may hang, has the run's time limit within these bounds.
	leastGitTime, mostGitTime = 30 * time.Second, 15 * time.Minute
)

// repository is the git repository that the runner was started in.
type repository struct {
	program   string
	env       []string
	settings  []string // arguments that go before each command
	dir       string   // the user's checkout, in which nothing may change
	prefix    string   // of dir within it
	gitDir    string   // the one that all worktrees share
	root      string   // of our worktrees
	base      string   // a full ref, which may move during the run, or a commit
	baseName  string
	timeLimit time.Duration // of one command
}

func openRepository(ctx context.Context, r Runner) (*repository, error) {
	program, err := lookPath("git", r.Dir, r.Env)
	if err != nil {
		return nil, taskqueue.Invalidf("worktrees need git, which is not on the PATH")
	}
	repo := &repository{program: program, dir: r.Dir, env: withoutCheckoutVariables(r.Env), settings: []string{"-c", "gc.auto=0", "-c", "maintenance.auto=false"}}
	repo.timeLimit = min(max(cmp.Or(r.TimeLimit, mostGitTime), leastGitTime), mostGitTime)
	places, err := repo.git(ctx, r.Dir, "rev-parse", "--path-format=absolute", "--git-common-dir", "--show-toplevel", "--show-prefix")
	if err != nil {
		return nil, taskqueue.Invalidf("worktrees need a git repository, so start in a checkout of one: %w", err)
	}
	var top string
	repo.gitDir, places, _ = strings.Cut(places, "\n")
	top, repo.prefix, _ = strings.Cut(places, "\n")
	if !filepath.IsAbs(repo.gitDir) {
		return nil, taskqueue.Invalidf("worktrees need git 2.31 or later")
	}
	sum := sha256.Sum256([]byte(repo.gitDir))
	repo.root = filepath.Join(r.StateDir, "worktrees", fmt.Sprintf("%s-%x", safeName(filepath.Base(top)), sum[:4]))
	if err := repo.chooseBase(ctx, r.Base); err != nil {
		return nil, err
	}
	if taken := strings.TrimSuffix(branchPrefix, "/"); repo.succeeds(ctx, r.Dir, "show-ref", "--verify", "--quiet", "refs/heads/"+taken) {
		return nil, taskqueue.Invalidf("git can make no branch %sKEY beside your branch %q: rename that", branchPrefix, taken)
	}
	if _, err := repo.git(ctx, r.Dir, "var", "GIT_COMMITTER_IDENT"); err != nil {
		repo.settings = append(repo.settings, "-c", "user.name=Clickcrew", "-c", "user.email=crew@localhost")
	}
	return repo, nil
}

// withoutCheckoutVariables drops those that would point git at the user's checkout from inside a worktree.
func withoutCheckoutVariables(env []string) []string {
	return slices.DeleteFunc(append([]string{}, env...), func(entry string) bool {
		name, _, _ := strings.Cut(entry, "=")
		return slices.Contains([]string{"GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "GIT_COMMON_DIR", "GIT_PREFIX"}, name)
	})
}

func (r *repository) chooseBase(ctx context.Context, name string) error {
	commit, err := r.git(ctx, r.dir, "rev-parse", "--verify", "--quiet", "--end-of-options", cmp.Or(name, "HEAD")+"^{commit}")
	switch {
	case err != nil && name == "":
		return taskqueue.Invalidf("the repository has no commit for worktrees to start from: make one first")
	case err != nil:
		return taskqueue.Invalidf("the base %q is no branch or commit of this repository", name)
	}
	r.base, r.baseName = commit, cmp.Or(name, commit)
	ref, _ := r.git(ctx, r.dir, "rev-parse", "--verify", "--symbolic-full-name", "--end-of-options", cmp.Or(name, "HEAD")) // a bare commit has none
	if strings.HasPrefix(ref, "refs/") {
		r.base, r.baseName = ref, cmp.Or(name, strings.TrimPrefix(ref, "refs/heads/"))
	}
	return nil
}

// git runs a command in dir, and returns its output less the last newline.
func (r *repository) git(ctx context.Context, dir string, args ...string) (string, error) {
	return r.gitWithInput(ctx, dir, "", args...)
}

func (r *repository) gitWithInput(ctx context.Context, dir, input string, args ...string) (string, error) {
	ctx, cancel := context.WithTimeout(ctx, r.timeLimit)
	defer cancel()
	cmd := exec.CommandContext(ctx, r.program, slices.Concat(r.settings, args)...)
	detach(cmd)
	var stdout bytes.Buffer
	stderr := &tail{limit: commentBytes}
	cmd.Dir, cmd.Env, cmd.Stdout, cmd.Stderr, cmd.WaitDelay = dir, r.env, &stdout, stderr, DefaultGrace
	if dir != r.dir {
		// If a command has broken its worktree, git must not find a repository above it, which may be the user's.
		cmd.Env = append(slices.Clone(r.env), "GIT_CEILING_DIRECTORIES="+filepath.Dir(dir))
	}
	if input != "" {
		cmd.Stdin = strings.NewReader(input)
	}
	// After an interrupt git removes its lock files, as it could not after a kill.
	cmd.Cancel = func() error { return interrupt(cmd.Process) }
	if err := cmd.Run(); err != nil && !errors.Is(err, exec.ErrWaitDelay) {
		if errors.Is(ctx.Err(), context.DeadlineExceeded) {
			return "", fmt.Errorf("git %s was stopped, since it took too long: one of git's hooks may hang", args[0])
		}
		said := cmp.Or(stderr.end(commentBytes), clipStart(strings.TrimSpace(stdout.String()), commentBytes), err.Error())
		return "", fmt.Errorf("git %s: %s", args[0], readable(said))
	}
	return strings.TrimSuffix(stdout.String(), "\n"), nil
}

// succeeds runs a command that answers by its exit code.
func (r *repository) succeeds(ctx context.Context, dir string, args ...string) bool {
	_, err := r.git(ctx, dir, args...)
	return err == nil
}

// exclusively keeps other runners from adding or removing a worktree, since git trips over one that is half made.
func (r *repository) exclusively(ctx context.Context, change func() error) error {
	lock, err := waitForLock(ctx, filepath.Join(r.gitDir, "clickcrew", "worktrees.lock"))
	if err != nil {
		return err
	}
	defer lock.Close()
	return change()
}

// findBranch returns the ref of a task's branch: the local one, or else one that was fetched from a remote.
// It returns "" if there is none.
func (r *repository) findBranch(ctx context.Context, names []string) (string, error) {
	args := []string{"for-each-ref", "--count=1", "--format=%(refname)"} // refs/heads sorts first
	for _, name := range names {
		args = append(args, "refs/heads/"+branchPrefix+name, "refs/remotes/*/"+branchPrefix+name)
	}
	return r.git(ctx, r.dir, args...)
}

// branchNames are what may follow [branchPrefix] for a task, the name for a new branch first.
// A task keeps the branch of its earlier attempts, though a move changes its key and ClickUp may give it one only later.
func branchNames(task taskqueue.TaskRef, earlier []journal.Attempt) []string {
	names := []string{safeName(cmp.Or(task.Key, task.ID)), safeName(task.ID)}
	if i := slices.IndexFunc(earlier, func(a journal.Attempt) bool { return a.Branch != "" }); i >= 0 {
		names = slices.Insert(names, 0, safeName(path.Base(earlier[i].Branch)))
	}
	return slices.Compact(names)
}

// taskLock is the file that an attempt keeps locked while it has a worktree. It is never removed.
func (r *repository) taskLock(name string) string {
	return filepath.Join(r.gitDir, "clickcrew", "tasks", name)
}

// safeName returns a key as it is if that is plain, and otherwise a name that is safe in a path, a ref and an argument.
func safeName(key string) string {
	const longest = 60
	plain := strings.Map(func(r rune) rune {
		if r >= 'a' && r <= 'z' || r >= 'A' && r <= 'Z' || r >= '0' && r <= '9' || r == '-' || r == '_' {
			return r
		}
		return '_'
	}, strings.TrimLeft(key, "-"))
	if plain == key && key != "" && len(key) <= longest {
		return key
	}
	sum := sha256.Sum256([]byte(key))
	return fmt.Sprintf("%s_%x", plain[:min(len(plain), longest)], sum[:4])
}
