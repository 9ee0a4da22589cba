//go:build unix

package crew_test

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// newRepository is a site whose runner makes worktrees of a repository that has one file.
func newRepository(t *testing.T) *site {
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	s := newSite(t)
	s.Worktree = true
	s.sh(`git init -q -b main && echo start > shared && git add . && git -c user.name=A -c user.email=a@example.com commit -qm Start`)
	return s
}

// sh runs a script in the user's checkout.
func (s *site) sh(script string) string {
	s.t.Helper()
	cmd := exec.CommandContext(s.t.Context(), "sh", "-c", script)
	cmd.Dir, cmd.Env = s.Dir, s.Env
	output, err := cmd.CombinedOutput()
	require.NoError(s.t, err, "%s", output)
	return string(output)
}

func (s *site) worktrees() []string {
	return must(filepath.Glob(filepath.Join(s.StateDir, "worktrees", "*", "*")))
}

func TestAWorktreeStartsFromItsBlockersAndSubtasks(t *testing.T) {
	s := newRepository(t)
	blocker := s.add("--blocker; $(x)")
	parent := s.add("parent", blocker)
	must(s.board.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.Request.ListID, Title: "subtask", Parent: parent}))
	s.add("unrelated")
	s.sh(`echo mine > shared; echo untracked > notes`)
	before := s.sh(`git status --short --branch; cat shared`)

	attempts := s.runScript(`ls > "$CLICKUP_TASK_KEY"`)

	require.Equal(t, "DEV-1\nDEV-3\nshared\n", s.sh(`git show crew/DEV-3:DEV-3`), "a subtask has what its parent waited for")
	require.Equal(t, "DEV-1\nDEV-2\nDEV-3\nshared\n", s.sh(`git show crew/DEV-2:DEV-2`))
	require.Equal(t, "DEV-4\nshared\nstart\n", s.sh(`git show crew/DEV-4:DEV-4 crew/DEV-4:shared`))
	require.Equal(t, "DEV-1: --blocker; $(x)\n", s.sh(`git log -1 --format=%s crew/DEV-1`))
	require.Equal(t, "Branch crew/DEV-1: 1 file changed, 2 insertions(+).", attempts[0].Detail)
	require.Equal(t, before, s.sh(`git status --short --branch; cat shared`))
	require.Empty(t, s.worktrees())
}

func TestAConflictGoesToTheCommandAndMustBeResolved(t *testing.T) {
	s := newRepository(t)
	s.add("both", s.add("left"), s.add("right"))
	s.Prompt = "{{.Conflicts}} {{.LastFailure}}\n"
	attempts := s.runScript(`cat >> ~/"$CLICKUP_TASK_TITLE"; [ "$CLICKUP_TASK_TITLE $CLICKUP_ATTEMPT" = "both 1" ] || echo "$CLICKUP_TASK_TITLE" > shared`)

	require.Equal(t, []string{"DEV-1 completed", "DEV-2 completed", "DEV-3 failed", "DEV-3 completed"}, outcomes(attempts))
	require.Equal(t, "[shared] \n[shared] the merge conflicts are not resolved in: shared\n", s.inHome("both"))
	require.Equal(t, "both\ncrew/DEV-1\ncrew/DEV-2\ncrew/DEV-3\nmain\n", s.sh(`git show crew/DEV-3:shared; git branch --merged crew/DEV-3 --format='%(refname:short)'`))
}

func TestAWorktreeIsKeptAcrossAttemptsAndADirtyOneIsNeverRemoved(t *testing.T) {
	s := newRepository(t)
	s.add("never passes")
	s.add("passes")
	s.Verify, s.OnDone = `[ "$CLICKUP_TASK_TITLE" = passes ]`, `echo late > after`
	s.runScript(`echo $CLICKUP_ATTEMPT >> tries`)

	kept := s.worktrees()
	require.Len(t, kept, 2)
	require.Equal(t, "1\n2\n3\n", string(must(os.ReadFile(filepath.Join(kept[0], "tries")))))
	require.FileExists(t, filepath.Join(kept[1], "after"))
	require.Equal(t, "shared\n", s.sh(`git ls-tree --name-only crew/DEV-1`), "work that did not pass is not committed")

	// A person clears the worktree away by hand, and tries again.
	require.NoError(t, os.RemoveAll(kept[0]))
	must(s.board.Requeue(t.Context(), "DEV-1"))
	s.Verify = ""
	require.Equal(t, []string{"DEV-1 completed"}, outcomes(s.run()))
}

func TestWorkOnABranchOfTheCommandsOwnEndsOnTheTasks(t *testing.T) {
	s := newRepository(t)
	s.add("wanders")
	s.sh(`git branch release; mkdir sub; touch sub/later; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Later`)
	s.Dir, s.Base = filepath.Join(s.Dir, "sub"), "release"
	s.runScript(`git switch -qc my-idea && touch work`)
	require.Equal(t, "shared\nsub/work\n", s.sh(`git ls-tree -r --full-tree --name-only crew/DEV-1`))
}

func TestABranchThatTheUserHasCheckedOutIsNotTouched(t *testing.T) {
	s := newRepository(t)
	s.add("taken")
	s.sh(`git switch -qc crew/DEV-1`)
	attempts := s.runScript(`touch work`)
	require.Contains(t, attempts[0].Detail, "switch to another branch there")
	require.Empty(t, strings.TrimSpace(s.sh(`git status --short`)))
}

func TestWorktreesNeedARepositoryAndABase(t *testing.T) {
	s := newRepository(t)
	s.Command, s.Base = []string{"true"}, "nowhere"
	_, err := s.Run(t.Context())
	require.ErrorContains(t, err, `the base "nowhere" is no branch`)
	s.Dir = t.TempDir()
	s.Env = append(s.Env, "GIT_CEILING_DIRECTORIES="+filepath.Dir(s.Dir))
	_, err = s.Run(t.Context())
	require.ErrorContains(t, err, "need a git repository")
	s.Dir = filepath.Join(s.Dir, "gone")
	_, err = s.Run(t.Context())
	require.ErrorContains(t, err, "Dir must be a directory")
}

func TestABranchNamedCrewIsRefusedAtTheStart(t *testing.T) {
	s := newRepository(t)
	s.sh(`git branch crew`)
	s.Command = []string{"true"}
	_, err := s.Run(t.Context())
	require.ErrorContains(t, err, `your branch "crew": rename that`)
}

func TestABrokenWorktreeNeverLeadsGitToARepositoryAboveIt(t *testing.T) {
	s := newRepository(t)
	s.add("breaks it")
	s.StateDir = filepath.Join(s.Dir, "state")
	s.sh(`echo state > .git/info/exclude; echo mine > shared`)
	before := s.sh(`git status --short --branch; git log --oneline`)
	attempts := s.runScript(`rm .git; touch work`)
	require.Contains(t, attempts[0].Detail, "is no longer a worktree")
	require.Equal(t, before, s.sh(`git status --short --branch; git log --oneline`))
}

func TestAHalfMadeWorktreeIsMadeAgain(t *testing.T) {
	s := newRepository(t)
	task := s.add("interrupted")
	s.runScript(`false`)
	s.sh(`rm '` + s.worktrees()[0] + `/shared' .git/worktrees/DEV-1/index; printf initializing > .git/worktrees/DEV-1/locked`)
	must(s.board.Requeue(t.Context(), task))
	s.runScript(`touch work`)
	require.Equal(t, "shared\nwork\n", s.sh(`git ls-tree --name-only crew/DEV-1`))
}

func TestAPersonCanStopATaskThatHangsInAGitHook(t *testing.T) {
	s := newRepository(t)
	task := s.add("hangs")
	s.sh(`mkfifo ~/hanging; mkdir -p .git/hooks; cd .git/hooks; printf '#!/bin/sh\n: > ~/hanging\nsleep 600\n' > pre-commit; chmod +x pre-commit`)
	go func() {
		_, _ = os.ReadFile(filepath.Join(filepath.Dir(s.StateDir), "hanging"))
		must(s.desk().Stop(t.Context(), task, ""))
	}()
	require.Equal(t, []string{"DEV-1 stopped"}, outcomes(s.runScript(`touch work`)))
	require.FileExists(t, filepath.Join(s.worktrees()[0], "work"))
}
