package sqlite_test

import (
	"context"
	"database/sql"
	"fmt"
	"log"
	"os"
	"path/filepath"
	"runtime"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"go.uber.org/goleak"

	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
	"github.com/clickcrew/clickcrew/taskqueue/sqlite"
)

func TestMain(m *testing.M) { goleak.VerifyTestMain(m) }

func ExampleOpen() {
	ctx := context.Background()
	dir, err := os.MkdirTemp("", "board")
	if err != nil {
		log.Panic(err)
	}
	defer os.RemoveAll(dir)

	store, err := sqlite.Open(ctx, filepath.Join(dir, "board.db"), sqlite.Options{})
	if err != nil {
		log.Panic(err)
	}
	defer store.Close()
	for range 2 {
		workspace, created, err := store.Init(ctx, sqlboard.NewWorkspace{Name: "Acme"})
		fmt.Println(workspace.Name, created, err)
	}
	// Output:
	// Acme true <nil>
	// Acme false <nil>
}

func TestFilesArePrivateWhateverThePath(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("Windows has neither these modes nor these names")
	}
	dir := filepath.Join(t.TempDir(), "a b?mode=ro#c%41 é")
	store, err := sqlite.Open(t.Context(), filepath.Join(dir, "board.db"), sqlite.Options{})
	require.NoError(t, err)
	defer store.Close()
	_, _, err = store.Init(t.Context(), sqlboard.NewWorkspace{})
	require.NoError(t, err)
	for name, mode := range map[string]os.FileMode{".": 0o700, "board.db": 0o600, "board.db-wal": 0o600} {
		info, err := os.Stat(filepath.Join(dir, name))
		require.NoError(t, err)
		assert.Equal(t, mode, info.Mode().Perm(), name)
	}
}

func TestOtherFilesAreRefusedUntouched(t *testing.T) {
	dir := t.TempDir()
	require.NoError(t, os.WriteFile(filepath.Join(dir, "not a database"), []byte("Some notes, which are worth keeping."), 0o600))
	for name, script := range map[string]string{
		"another program's": `CREATE TABLE photos (id)`,
		"newer version":     `CREATE TABLE schema_versions (version_id); INSERT INTO schema_versions VALUES (1000)`,
	} {
		db, err := sql.Open("sqlite", filepath.Join(dir, name))
		require.NoError(t, err)
		_, err = db.Exec(script)
		require.NoError(t, err)
		require.NoError(t, db.Close())
	}
	for _, name := range []string{"not a database", "another program's", "newer version"} {
		path := filepath.Join(dir, name)
		before, err := os.ReadFile(path)
		require.NoError(t, err)
		_, err = sqlite.Open(t.Context(), path, sqlite.Options{})
		require.Error(t, err)
		assert.Regexp(t, `": .*`+name, err.Error())
		after, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, before, after, name)
	}
}
