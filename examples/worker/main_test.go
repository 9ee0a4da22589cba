package main

import (
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"
)

func TestWorkerDoesEachTaskOnce(t *testing.T) {
	path := filepath.Join(t.TempDir(), "board.db")
	var first, second strings.Builder
	require.NoError(t, run(t.Context(), &first, path, []string{"one", "two words"}))
	require.ElementsMatch(t, []string{"AQ-1 completed", "AQ-2 completed"}, strings.Split(strings.TrimSpace(first.String()), "\n"))

	require.NoError(t, run(t.Context(), &second, path, nil))
	require.Empty(t, second.String())
}
