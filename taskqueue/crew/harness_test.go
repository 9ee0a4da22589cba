package crew_test

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

// site is a board with the list DEV, and a runner for it that lacks only its command.
type site struct {
	crew.Runner
	t     *testing.T
	board taskqueue.Board
	store *sqlboard.Store
	owner sqlboard.Actor
}

func newSite(t *testing.T) *site {
	t.Parallel()
	ctx, home := t.Context(), t.TempDir()
	store := must(sqlite.Open(ctx, filepath.Join(home, "board.db"), sqlite.Options{}))
	t.Cleanup(func() { store.Close() })
	owner := must(store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: "Acme"})).Owner()
	list := must(must(store.Admin(ctx, owner)).AddList(ctx, sqlboard.NewList{Name: "Development", Key: "DEV"}))
	board := must(store.Board(ctx, owner, taskqueue.Policy{Backoff: -1}))
	return &site{t: t, board: board, store: store, owner: owner, Runner: crew.Runner{
		Board: board, Journal: store.Journal(), Request: taskqueue.ClaimRequest{ListID: list.ID}, Poll: 10 * time.Millisecond,
		StateDir: filepath.Join(home, "state"), Dir: t.TempDir(), Env: []string{"PATH=" + os.Getenv("PATH"), "HOME=" + home},
	}}
}

// add creates a task, and returns its key.
func (s *site) add(title string, blockers ...string) string {
	return must(s.board.CreateTask(s.t.Context(), taskqueue.NewTask{ListID: s.Request.ListID, Title: title, BlockedBy: blockers})).Key
}

func (s *site) run() []journal.Attempt {
	s.t.Helper()
	attempts, err := s.Run(s.t.Context())
	require.NoError(s.t, err)
	return attempts
}

func (s *site) runScript(script string) []journal.Attempt {
	s.t.Helper()
	s.Command = []string{"sh", "-c", script}
	return s.run()
}

func (s *site) desk() crew.Desk { return crew.Desk{Board: s.board, Journal: s.Journal} }

// inHome returns the text of a file in the commands' $HOME.
func (s *site) inHome(name string) string {
	s.t.Helper()
	text, err := os.ReadFile(filepath.Join(filepath.Dir(s.StateDir), name))
	require.NoError(s.t, err)
	return string(text)
}

func outcomes(attempts []journal.Attempt) []string {
	return each.Of(attempts, func(a journal.Attempt) string { return a.Key + " " + string(a.Outcome) })
}
