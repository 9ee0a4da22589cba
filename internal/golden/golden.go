// Package golden keeps generated files current: a test fails when one is stale, and rewrites it under -update.
package golden

import (
	"flag"
	"os"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

var update = flag.Bool("update", false, "rewrite generated files")

// Check requires that the file at path holds text.
func Check(t testing.TB, path, text string) {
	t.Helper()
	if *update {
		require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	}
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	// Git on Windows may check a file out with CRLF.
	if old := strings.ReplaceAll(string(saved), "\r\n", "\n"); old != text {
		was, is := firstDifference(old, text)
		t.Errorf("%s is stale: run `go generate ./...` and review the change.\nIt has:   %s\nand lacks: %s", path, was, is)
	}
}

func firstDifference(a, b string) (lineOfA, lineOfB string) {
	for lineOfA == lineOfB && a+b != "" {
		lineOfA, a, _ = strings.Cut(a, "\n")
		lineOfB, b, _ = strings.Cut(b, "\n")
	}
	return lineOfA, lineOfB
}
