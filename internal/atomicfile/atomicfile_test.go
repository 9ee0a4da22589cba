package atomicfile

import (
	"io"
	"os"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAFullDiskLeavesTheOldFileAndNothingElse(t *testing.T) {
	path := filepath.Join(t.TempDir(), "new", "config.toml")
	require.NoError(t, Write(path, []byte("old"), 0o600))
	err := Stream(path, 0o600, func(w io.Writer) error {
		_, _ = io.WriteString(w, "half")
		return syscall.ENOSPC
	})
	require.ErrorIs(t, err, syscall.ENOSPC)

	data, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "old", string(data))
	entries, err := os.ReadDir(filepath.Dir(path))
	require.NoError(t, err)
	require.Len(t, entries, 1)
}

func TestALinkedFileStaysLinked(t *testing.T) {
	dotfiles, link := filepath.Join(t.TempDir(), "real"), filepath.Join(t.TempDir(), "link")
	require.NoError(t, Write(dotfiles, []byte("old"), 0o600))
	require.NoError(t, os.Symlink(dotfiles, link))
	require.NoError(t, Write(link, []byte("new"), 0o600))
	data, err := os.ReadFile(dotfiles)
	require.NoError(t, err)
	require.Equal(t, "new", string(data))
}
