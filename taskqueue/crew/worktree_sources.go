package crew

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/sleep"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

const (
	// handOverTime is how long a task waits for the attempt at a done task before it, which may still be committing or pushing.
	handOverTime = 2 * time.Minute
	// fetchTime bounds the fetch of one branch from one remote.
	fetchTime = 2 * time.Minute
	// mostLookedPast is how many tasks without a branch are read for the work before them, since each costs requests.
	mostLookedPast = 10
)

// sources returns the refs of the work that the job's task builds on. A task that no runner did,
// such as an Approval, has no branch, and stands for the work that it waited for itself.
func (j *Job) sources(ctx context.Context) (refs []string, _ error) {
	s := j.shift
	queue, err := s.predecessors(ctx, j.Claim.Task)
	seen, lookedPast := map[string]bool{j.Claim.Task.ID: true}, 0
	for ; len(queue) > 0 && err == nil; queue = queue[1:] {
		task := queue[0]
		if seen[task.ID] {
			continue
		}
		seen[task.ID] = true
		ref, hadBranch, failure := j.branchOf(ctx, task)
		switch {
		case failure != nil:
			return nil, failure
		case ref != "":
			refs = append(refs, ref)
		case !hadBranch && lookedPast < mostLookedPast:
			lookedPast++
			var earlier []taskqueue.TaskRef
			earlier, err = s.predecessorsOf(ctx, task.ID)
			queue = append(queue, earlier...)
		}
	}
	return refs, err
}

// predecessors returns the done tasks that a task waited for: its blockers, its subtasks, and its ancestors' blockers.
// A cancelled task's work was not wanted.
func (s *shift) predecessors(ctx context.Context, task taskqueue.Task) (all []taskqueue.TaskRef, err error) {
	if task.Detail != nil {
		all = slices.Concat(task.Detail.Blockers, task.Detail.Subtasks)
	}
	for seen := map[string]bool{}; task.Detail != nil && task.Detail.Parent != nil && !seen[task.ID]; {
		seen[task.ID] = true
		if task, err = s.readTask(ctx, task.Detail.Parent.ID); err != nil {
			return nil, err
		}
		if task.Detail != nil {
			all = append(all, task.Detail.Blockers...)
		}
	}
	return slices.DeleteFunc(all, func(ref taskqueue.TaskRef) bool { return ref.State.Category != taskqueue.Done }), nil
}

func (s *shift) predecessorsOf(ctx context.Context, taskID string) ([]taskqueue.TaskRef, error) {
	task, err := s.readTask(ctx, taskID)
	if err != nil {
		return nil, err
	}
	return s.predecessors(ctx, task)
}

// readTask returns the zero task for one that the board does not show.
func (s *shift) readTask(ctx context.Context, id string) (task taskqueue.Task, _ error) {
	tasks, canRead := s.Board.(taskqueue.Tasks)
	if !canRead {
		return task, nil
	}
	err := whenNotBusy(ctx, func() (err error) {
		task, err = tasks.Task(ctx, id)
		return err
	})
	if err != nil && !errors.Is(err, taskqueue.ErrNotFound) {
		return task, fmt.Errorf("reading the tasks that it builds on: %w", err)
	}
	return task, nil
}

// branchOf returns the ref of a done task's work, or "". hadBranch tells one that is gone from one that there never was.
func (j *Job) branchOf(ctx context.Context, task taskqueue.TaskRef) (ref string, hadBranch bool, _ error) {
	s := j.shift
	waiting, cancel := context.WithTimeout(ctx, handOverTime)
	defer cancel()
	attempts := s.attemptsAt(waiting, task.ID)
	names, last := branchNames(task, attempts), latest(attempts)
	workedHere := s.repo.awaitWorktree(waiting, names)
	ref, err := s.repo.findBranch(ctx, names)
	if err != nil || last.Branch == "" || workedHere && last.Host == s.host {
		return ref, workedHere, err
	}

	// The work was done in another clone, so any branch here is from an earlier attempt.
	for last.Outcome == journal.Running && !last.RunnerGone && sleep.For(waiting, s.Poll) == nil {
		last = latest(s.attemptsAt(waiting, task.ID))
	}
	if ref = cmp.Or(s.repo.fetch(ctx, safeName(path.Base(last.Branch))), ref); ref == "" {
		fmt.Fprintf(j, "Warning: this starts without the branch of %s, which was made on %s and is on no remote. "+
			"Unless it has been merged into the base, push it from there.\n", cmp.Or(task.Key, task.ID), last.Host)
	}
	return ref, true, nil
}

// attemptsAt returns a task's recent attempts, the latest first, in whichever lists it has been in.
func (s *shift) attemptsAt(ctx context.Context, taskID string) (attempts []journal.Attempt) {
	s.write(ctx, "earlier attempts were not read", func(ctx context.Context) (err error) {
		attempts, err = s.Journal.Attempts(ctx, journal.Query{AnyList: true, TaskID: taskID, Limit: 100})
		return err
	})
	return attempts
}

// latest is the zero attempt if there are none.
func latest(attempts []journal.Attempt) journal.Attempt {
	if len(attempts) == 0 {
		return journal.Attempt{}
	}
	return attempts[0]
}

// awaitWorktree waits until no attempt has a task's worktree, and reports whether one ever had in this repository.
func (r *repository) awaitWorktree(ctx context.Context, names []string) (had bool) {
	for _, name := range names {
		if _, err := os.Stat(r.taskLock(name)); err != nil {
			continue
		}
		had = true
		if lock, err := waitForLock(ctx, r.taskLock(name)); err == nil {
			_ = lock.Close()
		}
	}
	return had
}

// fetch gets a task's branch from the first remote that has it, and returns its ref or "". It moves no other ref.
func (r *repository) fetch(ctx context.Context, name string) string {
	remotes, _ := r.git(ctx, r.dir, "remote") // without any, there is nothing to fetch
	for remote := range strings.FieldsSeq(remotes) {
		ref := "refs/remotes/" + remote + "/" + branchPrefix + name
		fetching, cancel := context.WithTimeout(ctx, fetchTime)
		fetched := r.succeeds(fetching, r.dir, "fetch", "--quiet", "--no-tags", "--no-write-fetch-head", "--no-recurse-submodules",
			"--", remote, "+refs/heads/"+branchPrefix+name+":"+ref)
		cancel()
		if fetched {
			return ref
		}
	}
	return ""
}
