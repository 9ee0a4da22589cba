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

// exercised is each tool and command line that has succeeded in some test.
var exercised coverage

type coverage struct{ tools, commands sync.Map }

func (c *coverage) tool(name string) { c.tools.Store(name, true) }

func (c *coverage) command(args []string) { c.commands.Store(" "+strings.Join(args, " ")+" ", true) }
