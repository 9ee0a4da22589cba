package agents

import (
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

func eachPreset(t *testing.T, test func(*testing.T, crew.Agent)) {
	for _, name := range []string{"claude", "codex", "gemini"} {
		agent, err := Named(name)
		require.NoError(t, err)
		t.Run(name, func(t *testing.T) { test(t, agent) })
	}
}

func newLaunch(t *testing.T, args ...string) crew.Launch {
	return crew.Launch{Dir: t.TempDir(), Scratch: t.TempDir(), Args: args, Tools: crew.Access{URL: "http://127.0.0.1:1/mcp", Token: "tc_secret"}}
}

func commandLine(t *testing.T, agent crew.Agent, launch crew.Launch) string {
	invocation, err := agent.Prepare(launch)
	require.NoError(t, err)
	return strings.Join(invocation.Args, " ")
}

func TestAnUnknownPresetListsTheKnown(t *testing.T) {
	_, err := Named("cursor")
	assert.ErrorContains(t, err, `"cursor": choose one of claude, codex, gemini`)
}

func TestAPresetKeepsItsTokenPrivateAndItsChecksOn(t *testing.T) {
	eachPreset(t, func(t *testing.T, agent crew.Agent) {
		launch := newLaunch(t, "--model", "small")
		line := commandLine(t, agent, launch)
		assert.NotRegexp(t, "tc_secret|dangerously|bypass|yolo|danger-full-access", line)
		assert.True(t, strings.HasSuffix(line, " --model small"), line)

		written, err := os.ReadDir(launch.Dir)
		require.NoError(t, err)
		assert.Empty(t, written, "nothing can be committed by mistake")

		launch.Tools = crew.Access{}
		assert.NotContains(t, commandLine(t, agent, launch), crew.ServerName)
	})
}

func TestTheUsersChoiceOfPermissionsReplacesOurs(t *testing.T) {
	assert.NotContains(t, commandLine(t, Claude(), newLaunch(t, "--permission-mode", "auto")), "acceptEdits")
	assert.NotContains(t, commandLine(t, Codex(), newLaunch(t, "-s", "read-only")), "workspace-write")
	assert.NotContains(t, commandLine(t, Gemini(), newLaunch(t, "--approval-mode=plan")), "auto_edit")
}

func TestGeminiKeepsTheUsersLoginAndExtensions(t *testing.T) {
	if runtime.GOOS == "windows" {
		t.Skip("symbolic links need a privilege on Windows")
	}
	own, files := t.TempDir(), []string{".env", ".gemini/oauth_creds.json", ".gemini/settings.json", ".gemini/extensions/theirs/gemini-extension.json"}
	for _, name := range slices.Concat(files, []string{".ssh/config"}) {
		require.NoError(t, os.MkdirAll(filepath.Dir(filepath.Join(own, name)), 0o700))
		require.NoError(t, os.WriteFile(filepath.Join(own, name), []byte(name), 0o600))
	}
	launch := newLaunch(t)
	launch.Env = []string{"HOME=" + t.TempDir(), "GEMINI_CLI_HOME=" + own}
	invocation, err := Gemini().Prepare(launch)
	require.NoError(t, err)

	home := variable(invocation.Env, "GEMINI_CLI_HOME")
	for _, name := range files {
		content, err := os.ReadFile(filepath.Join(home, name))
		require.NoError(t, err)
		assert.Equal(t, name, string(content))
	}
	assert.NoFileExists(t, filepath.Join(home, ".ssh/config"))
	ours, err := os.Stat(filepath.Join(home, ".gemini/extensions/clickcrew/gemini-extension.json"))
	require.NoError(t, err)
	assert.Equal(t, os.FileMode(0o600), ours.Mode())

	require.NoError(t, os.RemoveAll(launch.Scratch))
	assert.NoDirExists(t, filepath.Join(own, ".gemini/extensions/clickcrew"))
	assert.FileExists(t, filepath.Join(own, files[3]))
}
