package moduletest

import (
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestAnotherModuleEmbedsTheLibrary(t *testing.T) {
	if testing.Short() {
		t.Skip("builds a program")
	}
	dir := t.TempDir()
	root, err := filepath.Abs("../..")
	require.NoError(t, err)
	require.NoError(t, os.CopyFS(dir, os.DirFS("testdata/embedder")))
	for _, name := range []string{"go.mod", "go.sum"} { // the same versions, so that nothing is downloaded
		data, err := os.ReadFile(filepath.Join(root, name))
		require.NoError(t, err)
		require.NoError(t, os.WriteFile(filepath.Join(dir, name), data, 0o600))
	}
	goTool := func(args ...string) string {
		var stderr strings.Builder
		cmd := exec.CommandContext(t.Context(), "go", args...)
		cmd.Dir, cmd.Stderr = dir, &stderr
		out, err := cmd.Output()
		require.NoError(t, err, stderr.String())
		return string(out)
	}
	ours := strings.TrimSuffix(module, "/")
	goTool("mod", "edit", "-module=example.com/embedder", "-require="+ours+"@v0.0.0", "-replace="+ours+"="+root)

	claimed, builds, _ := strings.Cut(strings.ReplaceAll(goTool("run", "."), `\"`, `"`), "\n")
	require.Contains(t, claimed, `"key":"SEC-1","title":"Rotate the staging credentials","state":"In progress"`)
	require.Contains(t, builds, `"items":[{"id":"1"},{"id":"2"},{"id":"3"},{"id":"4"}]`)
}
