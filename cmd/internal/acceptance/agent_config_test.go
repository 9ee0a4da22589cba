package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

func (u *user) read(path string) string {
	u.t.Helper()
	text, err := os.ReadFile(u.process().Path(path))
	require.NoError(u.t, err)
	return string(text)
}

func TestTheAgentReferenceLeadsToEveryCommand(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	var found, want []string
	for _, line := range regexp.MustCompile(`(?m)^(?:\(no group\)|([a-z -]+)): ([a-z -]+)$`).FindAllStringSubmatch(u.run("agent-config", "show"), -1) {
		for name := range strings.FieldsSeq(line[2]) {
			found = append(found, strings.TrimSpace(line[1]+" "+name))
		}
	}
	for _, command := range cli.Commands(app.New(app.Process{})) {
		want = append(want, command.Command)
		require.Contains(t, u.run(append(strings.Fields(command.Command), "--help")...), "Usage: clickup-cli "+command.Command)
	}
	require.ElementsMatch(t, want, found)
}

func TestInjectChangesOnlyItsOwnBlock(t *testing.T) {
	t.Parallel()
	block := strings.TrimSpace(newUser(t).run("agent-config", "show"))
	const stale = "<!-- clickup-cli:begin -->old<!-- clickup-cli:end -->"
	for before, after := range map[string]string{
		"":                            "# Project\n\n" + block + "\n",
		"Be brief.":                   "Be brief.\n\n" + block + "\n",
		"Top\n" + stale + "\nEnd":     "Top\n" + block + "\nEnd",
		"\ufeffTop\r\n" + stale + "!": "\ufeffTop\r\n" + strings.ReplaceAll(block, "\n", "\r\n") + "!",
	} {
		u := newUser(t)
		u.write("AGENTS.md", before)
		u.run("agent-config", "inject")
		require.Equal(t, after, u.read("AGENTS.md"))
		require.Contains(t, u.run("agent-config", "inject"), "up to date")
	}

	u := newUser(t)
	u.run("agent-config", "inject")
	u.run("agent-config", "inject", "new/rules.md")
	require.Contains(t, u.read("CLAUDE.md"), block)
	require.Contains(t, u.read("new/rules.md"), block)
	for text, cause := range map[string]string{"<!-- clickup-cli:begin --> and my notes": "fix the markers", "\xff\xfeH\x00i\x00": "UTF-8"} {
		u.write("CLAUDE.md", text)
		require.Contains(t, u.fails(1, "agent-config", "inject"), cause)
		require.Equal(t, text, u.read("CLAUDE.md"))
	}
}

func TestInitWritesAConfigThatWorks(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("agent-config", "init")
	require.NotContains(t, u.read(".clickup.toml"), clickuptest.Token, "a token from the environment is not written down")

	u = u.with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=")
	require.Contains(t, u.try("agent-config", "init", "--token", clickuptest.Token, "--workspace", clickuptest.WorkspaceID).stderr, ".gitignore")
	require.Contains(t, u.run("agent-config", "init"), "Kept")
	require.Contains(t, column(u.rows("space", "list"), "id"), clickuptest.SpaceID)
}

func TestInitKeepsWhatTheHostsFileHas(t *testing.T) {
	t.Parallel()
	type server struct {
		Command string
		Args    []string
	}
	program, err := os.Executable()
	require.NoError(t, err)
	ours := server{program, []string{"mcp", "serve"}}
	for before, want := range map[string]map[string]server{
		"": {"clickup-cli": ours},
		"\ufeff" + `{"mcpServers":{"other":{"command":"x"}}}` + "\r\n":                          {"other": {Command: "x"}, "clickup-cli": ours},
		`{"mcpServers":{"clickup-cli":{"command":"old","args":["mcp","serve","--read-only"]}}}`: {"clickup-cli": {program, []string{"mcp", "serve", "--read-only"}}},
		`{"mcpServers":{"clickup-cli":{"command":"docker","args":["run"]}}}`:                    {"clickup-cli": {"docker", []string{"run"}}},
	} {
		u := newUser(t)
		u.write(".mcp.json", before)
		u.run("agent-config", "init", "--mcp")
		require.Equal(t, want, decode[struct{ MCPServers map[string]server }](t, u.read(".mcp.json")).MCPServers)
	}
	for _, broken := range []string{`{"mcpServers": {,}`, `[]`, `{"mcpServers": 3}`} {
		u := newUser(t)
		u.write(".mcp.json", broken)
		require.Contains(t, u.fails(1, "agent-config", "init", "--mcp"), "nothing was written")
		require.Equal(t, broken, u.read(".mcp.json"))
		require.NoFileExists(t, filepath.Join(u.dir, ".clickup.toml"))
	}
}

func TestCompletionsForEachShell(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	path, err := build()
	require.NoError(t, err)
	// Each prints what the shell would offer at the end of $LINE.
	for shell, script := range map[string]string{
		"bash": `eval "$(clickup-cli completions bash)"; COMP_WORDS=($LINE); COMP_CWORD=$((${#COMP_WORDS[@]} - 1)); _clickup-cli; printf '%s\n' "${COMPREPLY[@]}"`,
		"fish": `clickup-cli completions fish | source; complete --do-complete $LINE | cut -f1`,
		"pwsh": `clickup-cli completions powershell | Out-String | Invoke-Expression; (TabExpansion2 $env:LINE $env:LINE.Length).CompletionMatches.CompletionText`,
	} {
		if _, err := exec.LookPath(shell); err != nil {
			t.Log(shell, "is not installed")
			continue
		}
		for line, want := range map[string]string{
			"clickup-cli task add-":            "add-dep add-tag",
			"clickup-cli --demo work claim":    "claim-next-task",
			"clickup-cli task list --overd":    "--overdue",
			"clickup-cli task list --output d": "dense",
			"clickup-cli completions po":       "powershell",
		} {
			cmd := exec.CommandContext(t.Context(), shell, "-c", script)
			cmd.Env = u.with("LINE="+line, "PATH="+filepath.Dir(path)+string(os.PathListSeparator)+os.Getenv("PATH")).env
			offered, err := cmd.Output()
			require.NoError(t, err)
			require.ElementsMatch(t, strings.Fields(want), strings.Fields(string(offered)), "%s: %s", shell, line)
		}
	}
	for _, shell := range []string{"bash", "elvish", "fish", "powershell", "zsh"} {
		require.Regexp(t, `clickup-cli\W* __complete`, u.run("completions", shell))
	}
	require.Contains(t, u.fails(1, "completions", "tcsh"), "zsh")
	require.Empty(t, u.clickup.Requests())
}
