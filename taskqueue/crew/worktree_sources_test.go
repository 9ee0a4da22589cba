//go:build unix

package crew_test

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

const writeOwnFile = `ls > "$CLICKUP_TASK_KEY"`

// moveTo is a person who moves a task to the list's first state of a category.
func (s *site) moveTo(task string, category taskqueue.Category) {
	for _, state := range must(s.board.List(s.t.Context(), s.Request.ListID)).States {
		if state.Category == category {
			must(s.board.UpdateTask(s.t.Context(), task, taskqueue.TaskUpdate{StateID: state.ID}))
			return
		}
	}
	s.t.Fatalf("no state is %s", category)
}

func TestABlockerThatAPersonDidStandsForTheWorkBeforeIt(t *testing.T) {
	s := newRepository(t)
	check := s.add("check by hand", s.add("build"))
	s.add("ship", check)
	s.moveTo(check, taskqueue.Done)
	s.runScript(writeOwnFile)
	require.Equal(t, "DEV-1\nDEV-3\nshared\n", s.sh(`git show crew/DEV-3:DEV-3`))
}

func TestABranchThatWasDeletedIsNotLookedPast(t *testing.T) {
	s := newRepository(t)
	second := s.add("second", s.add("first"))
	s.runScript(writeOwnFile)
	s.sh(`git branch -qD crew/DEV-2`)
	s.add("third", second)
	s.runScript(writeOwnFile)
	require.Equal(t, "DEV-3\nshared\n", s.sh(`git show crew/DEV-3:DEV-3`))
}

func TestABlockerThatCameLaterIsMergedIntoUnfinishedWork(t *testing.T) {
	s := newRepository(t)
	task := s.add("needs more")
	s.runScript(`touch draft; exit 1`)
	must(s.board.UpdateTask(t.Context(), task, taskqueue.TaskUpdate{BlockedBy: taskqueue.Delta{Add: []string{s.add("the more")}}}))
	must(s.board.Requeue(t.Context(), task))
	s.runScript(writeOwnFile)
	require.Equal(t, "DEV-1\nDEV-2\ndraft\nshared\n", s.sh(`git show crew/DEV-1:DEV-1`))
}

func TestADependentWaitsForItsBlockersOnDone(t *testing.T) {
	s := newRepository(t)
	s.add("second", s.add("first"))
	s.Parallel = 2
	s.OnDone = `[ $CLICKUP_TASK_KEY = DEV-2 ] || { sleep 0.5; touch late; git add late; git -c user.name=A -c user.email=a@example.com commit -qm Late; }`
	s.runScript(writeOwnFile)
	require.Equal(t, "DEV-1\nDEV-2\nlate\nshared\n", s.sh(`git show crew/DEV-2:DEV-2`))
}

func TestTheBranchOfABlockerFromAnotherCloneIsFetched(t *testing.T) {
	s := newRepository(t)
	pushed, kept := s.add("pushed"), s.add("kept")
	s.sh(`git clone -q --bare . ~/hub && git remote add origin ~/hub && git clone -q ~/hub ~/other`)
	s.OnDone = `[ "$CLICKUP_TASK_TITLE" != pushed ] || git push -q origin "$CLICKUP_BRANCH"`
	s.runScript(writeOwnFile)

	s.Dir = filepath.Join(filepath.Dir(s.StateDir), "other")
	s.add("elsewhere", pushed, kept)
	attempts := s.runScript(writeOwnFile)
	require.Equal(t, "DEV-1\nDEV-3\nshared\n", s.sh(`git show crew/DEV-3:DEV-3`))
	require.Contains(t, must(s.Journal.Output(t.Context(), attempts[0].ID, 0)).Text, "starts without the branch of DEV-2")
}

func TestACommandCannotDropItsBlockersWork(t *testing.T) {
	s := newRepository(t)
	s.add("second", s.add("first"))
	s.runScript(`git reset -q --hard main; ` + writeOwnFile)
	require.Equal(t, "DEV-1\nDEV-2\nshared\n", s.sh(`git ls-tree --name-only crew/DEV-2`))
}

func TestConflictMarkersThatWereCommittedAreStillAConflict(t *testing.T) {
	s := newRepository(t)
	s.add("both", s.add("left"), s.add("right"))
	attempts := s.runScript(`[ "$CLICKUP_TASK_TITLE" = both ] && [ $CLICKUP_ATTEMPT != 3 ] || echo "$CLICKUP_TASK_TITLE" > shared
		git -c user.name=A -c user.email=a@example.com commit -qam Mine; true`)
	require.Equal(t, []string{"DEV-3 failed", "DEV-3 failed", "DEV-3 completed"}, outcomes(attempts)[2:])
	require.Equal(t, "both\n", s.sh(`git show crew/DEV-3:shared`))
}

func TestATaskThatComesBackTakesInTheBase(t *testing.T) {
	s := newRepository(t)
	key := s.add("weekly")
	s.runScript(`touch first`)
	s.sh(`touch later; git add .; git -c user.name=A -c user.email=a@example.com commit -qm Later`)
	s.moveTo(key, taskqueue.Todo)
	s.runScript(writeOwnFile)
	require.Equal(t, "DEV-1\nfirst\nlater\nshared\n", s.sh(`git show crew/DEV-1:DEV-1`))
}
