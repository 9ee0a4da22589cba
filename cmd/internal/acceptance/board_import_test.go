package acceptance

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// An export from a release lacks much that its database held. Imported, it must equal that database, upgraded.
func TestAReleasedExportIsRestoredWhole(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		upgraded := u.with("CLICKUP_BACKEND=board", "CLICKUP_WORKSPACE=Acme")
		location := filepath.Join(t.TempDir(), "new.db")
		if filepath.Base(u.folder) == "postgres" {
			location, _ = emptyPostgres(t)
		}
		restored := upgraded.with("CLICKUP_DB=" + location)
		done := restored.typing(recorded(t, u.folder, "export.json")).try("board", "import", "-")
		require.Zero(t, done.code, done.stderr)
		assert.Contains(t, done.stderr, "Held tasks: 1")

		whole := func(u *user) map[string]any {
			export := decode[map[string]any](t, u.run("board", "export"))
			delete(export, "exported")
			for _, claim := range export["claims"].([]any) {
				delete(claim.(map[string]any), "lease_ms") // nothing in the export tells it
			}
			for _, task := range export["tasks"].([]any) {
				delete(task.(map[string]any), "not_before") // nor this, which passes within minutes
			}
			return export
		}
		assert.Equal(t, whole(upgraded), whole(restored))

		work := restored.work()
		status := work.do("queue_status", args{"list": "AQ"})
		assert.Equal(t, []int{0, 1, 1, 1}, []int{status.Ready, status.Blocked, status.Held, status.Parked})
		work.do("complete_task", args{"task": "AQ-3", "state": "Done"})
		assert.Equal(t, "AQ-4", work.do("claim_next_task", args{"list": "AQ"}).Task.Key)
		assert.Equal(t, "AQ-10", work.do("create_task", args{"list": "AQ", "title": "Next"}).Task.Key)
		restored.run("board", "restore", "AQ-9")
		assert.Equal(t, "In the Trash", work.get("AQ-9").Title)
	})
}

func TestBoardImportNeedsAnEmptyDatabase(t *testing.T) {
	t.Parallel()
	c := crewOnBoard(t)
	c.work().add("Keep me", nil)
	c.run("board", "export", "--file", "board.json")
	assert.Contains(t, c.fails(1, "board", "import", "board.json"), `already has the workspace "Acme"`)

	moved := c.with("CLICKUP_DB=" + filepath.Join(t.TempDir(), "new.db"))
	assert.Contains(t, strings.ToLower(moved.run("board", "import", "board.json")), "tasks: 1")
	assert.Equal(t, []string{"Keep me"}, moved.work().titles(args{"list": "Jobs"}))
}
