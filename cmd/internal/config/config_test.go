package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/text/encoding/unicode"
)

const secret = "pk_4411_SECRETSECRET"

func file(t *testing.T, text string) string {
	path := filepath.Join(t.TempDir(), "config.toml")
	require.NoError(t, os.WriteFile(path, []byte(text), 0o644))
	return path
}

func TestFilesAsPeopleSaveThem(t *testing.T) {
	clean := "[auth]\ntoken = \"" + secret + "\"\n[defaults]\nworkspace_id = \"9001\"\n"
	powershell, err := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(clean)
	require.NoError(t, err)
	for _, text := range []string{
		clean, "\ufeff" + clean, powershell,
		"[auth]\r\ntoken = '  " + secret + " '  # mine\r\n\r\n[defaults]\r\nworkspace_id = 9001",
		"auth.token = \"" + secret + "\"\ndefaults = { workspace_id = 9001 }\n",
	} {
		c, err := Load(file(t, text))
		require.NoError(t, err, text)
		require.Equal(t, secret, c.Auth.Token.String(), text)
		require.Equal(t, "9001", c.Defaults.WorkspaceID.String(), text)
		require.Empty(t, c.Warnings, text)
	}
}

func TestFilesMergeKeyByKey(t *testing.T) {
	global := file(t, `
auth.token = "global"
defaults = { workspace_id = 1, timezone = "UTC" }
queue.trusted_creators = ["a", "b"]
lists.Bugs = { todo = "new", done = ["fixed", "wontfix"] }`)
	project := file(t, `
auth.token = ""
defaults.workspace_id = 2
queue.trusted_creators = [81000001]
[lists.Bugs]
todo = ["triaged"]`)
	c, err := Load(global, "", filepath.Join(t.TempDir(), "absent"), project)
	require.NoError(t, err)
	require.Equal(t, []string{"global", "2", "UTC"}, Texts{c.Auth.Token, c.Defaults.WorkspaceID, c.Defaults.Timezone}.Strings())
	require.Equal(t, []string{"81000001"}, c.Queue.TrustedCreators.Strings())
	require.Equal(t, []string{"triaged"}, c.Lists["Bugs"].Todo.Strings())
	require.Equal(t, []string{"fixed", "wontfix"}, c.Lists["Bugs"].Done.Strings())
	require.Equal(t, []string{global, project}, c.Files)
}

func TestABrokenFileNamesItsLineAndNeverTheToken(t *testing.T) {
	for _, line := range []string{
		"token = " + secret, "token = “" + secret + "”", `token = "` + secret, "token: " + secret, secret, "token = 4411_SECRETSECRET",
		`token = ["` + secret + `"]`, `token = { a = "` + secret + `" }`,
	} {
		path := file(t, "[auth]\n"+line+"\n")
		c, err := Load(path)
		if err == nil {
			require.Contains(t, c.Warnings[0], path+" line 2", line)
			require.NotContains(t, c.Warnings[0], "SECRET", line)
			continue
		}
		require.ErrorContains(t, err, path+" line 2", line)
		require.NotContains(t, err.Error(), "SECRET", line)

		require.Error(t, Save(path, Setting{"auth", "token", "new"}))
		kept, _ := os.ReadFile(path)
		require.Contains(t, string(kept), line)
	}
}

func TestAQuotedNumberOrSwitchIsToldToLoseItsQuotes(t *testing.T) {
	for line, want := range map[string]string{`max_attempts = "4"`: "a whole number", `takeover = "true"`: "true or false"} {
		_, err := Load(file(t, "[queue]\n"+line+"\n"))
		require.ErrorContains(t, err, "line 2: write "+want+", without quotes")
	}
}

func TestAKeyThatMeansNothingIsReported(t *testing.T) {
	c, err := Load(file(t, "[defaults]\nworkspace_id = 1\napi_url = \"http://localhost\"\n"))
	require.NoError(t, err)
	require.Equal(t, "1", c.Defaults.WorkspaceID.String())
	require.Contains(t, c.Warnings[0], "line 3: defaults.api_url is not a setting")
}

func TestSaveKeepsTheRestOfTheFile(t *testing.T) {
	path := file(t, "# work account\r\n[auth]\r\ntoken = \"old\" # rotated in May\r\n\r\n[git]\r\nenabled = false")
	require.NoError(t, Save(path, Setting{"auth", "token", `a"b`}, Setting{"defaults", "workspace_id", "7"}))
	saved, err := os.ReadFile(path)
	require.NoError(t, err)
	require.Equal(t, "# work account\n[auth]\ntoken = \"a\\\"b\" # rotated in May\n\n[git]\nenabled = false\n\n[defaults]\nworkspace_id = \"7\"\n", string(saved))
	info, err := os.Stat(path)
	require.NoError(t, err)
	require.Equal(t, os.FileMode(0o600), info.Mode().Perm())
}

func TestMacOSReadsDotConfigToo(t *testing.T) {
	paths := UserPaths("darwin", func(name string) string { return map[string]string{"HOME": "/u"}[name] })
	require.Equal(t, []string{"/u/.config/clickup-cli/config.toml", "/u/Library/Application Support/clickup-cli/config.toml"}, paths.Global)
}

func TestWithNoHomeNothingLandsInTheWorkingDirectory(t *testing.T) {
	require.Zero(t, UserPaths("linux", func(string) string { return "" }))
}
