package acceptance

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/require"
)

var buildDir string

func TestMain(m *testing.M) {
	var err error
	if buildDir, err = os.MkdirTemp("", "clickup-cli-test-"); err != nil {
		panic(err)
	}
	code := m.Run()
	os.RemoveAll(buildDir)
	if code == 0 && ranEveryTest() {
		for _, name := range exercised.missing() {
			fmt.Println("FAIL: no test has run", name, "with success")
			code = 1
		}
	}
	os.Exit(code)
}

var build = sync.OnceValues(func() (string, error) {
	path := filepath.Join(buildDir, "clickup-cli")
	if out, err := exec.Command("go", "build", "-o", path, "../../clickup-cli").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, out)
	}
	return path, nil
})

// binary is a command line for the built program, for tests that need a real process.
func (u *user) binary(args ...string) *exec.Cmd {
	u.t.Helper()
	path, err := build()
	require.NoError(u.t, err)
	cmd := exec.CommandContext(u.t.Context(), path, args...)
	cmd.Env, cmd.Dir = u.env, u.dir
	if u.stdin != "" {
		cmd.Stdin = strings.NewReader(u.stdin)
	}
	return cmd
}
