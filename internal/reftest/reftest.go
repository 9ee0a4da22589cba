// Package reftest gives tests the reference data that is not ours to ship:
// ClickUp's OpenAPI documents, recorded responses and clickup-cli's tool list.
package reftest

import (
	"os"
	"path/filepath"
	"testing"
)

// Dir returns the reference directory, or "" when CLICKUP_REFERENCE_DIR is unset.
func Dir() string { return os.Getenv("CLICKUP_REFERENCE_DIR") }

// Need skips the test, and says why, when there is no reference directory.
func Need(t testing.TB) {
	t.Helper()
	if Dir() == "" {
		t.Skip("set CLICKUP_REFERENCE_DIR to test against ClickUp's reference data")
	}
}

// Read returns a reference file, such as "clickup-api/v2.json".
// It skips the test when there is no reference directory.
func Read(t testing.TB, name string) []byte {
	t.Helper()
	Need(t)
	data, err := os.ReadFile(filepath.Join(Dir(), filepath.FromSlash(name)))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// Recorded returns a real ClickUp response, such as "bstag-user.json".
func Recorded(t testing.TB, name string) []byte {
	t.Helper()
	return Read(t, "clickup-api/recorded/"+name)
}
