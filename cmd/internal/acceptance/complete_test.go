package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/cmd/internal/cli"
)

// offered returns what completion offers for the last of words.
func (u *user) offered(words ...string) (offered []string) {
	last := len(words) - 1
	for line := range strings.Lines(u.run(append([]string{"__complete", ":" + words[last]}, words[:last]...)...)) {
		word, _, _ := strings.Cut(line, "\t")
		offered = append(offered, word)
	}
	return offered
}

func TestCompletionOffersCachedNamesWithoutARequest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.AddList(clickuptest.SpaceID, "Jobs", clickuptest.Status{Name: "new", Type: "open"}, clickuptest.Status{Name: "shipped", Type: "closed"})
	require.Empty(t, u.offered("task", "list", "--list", ""))
	require.Equal(t, []string{"urgent"}, u.with("CLICKUP_TOKEN=").offered("task", "create", "--priority", "u"))
	require.Empty(t, u.clickup.Requests())

	u.run("task", "list", "--list", "Jobs", "--assignee", "Sam", "--status", "new")
	u.clickup.ClearRequests()
	require.Contains(t, u.offered("task", "list", "--list", "spr"), "Sprint 12")
	require.Contains(t, u.offered("work", "claim-next-task", `--list="Sprint 1`), "--list=Sprint 12")
	require.Contains(t, u.offered("list", "get", `Sprint\ `), "Sprint 12")
	require.Equal(t, []string{"new", "shipped"}, u.offered("task", "create", "--list", "Jobs", "--status", ""))
	require.Contains(t, u.offered("task", "create", "--list", "'Sprint 12'", "--status", ""), "review")
	require.Subset(t, u.offered("work", "update-task", "ENG-1", "--state", ""), []string{"review", "shipped"})
	require.Equal(t, []string{clickuptest.MemberName}, u.offered("task", "update", "ENG-1", "--add-assignee", "Sam"))
	require.Empty(t, u.offered("--token", "pk_other", "task", "list", "--list", ""))
	require.Empty(t, u.clickup.Requests())
}

func TestBashTakesACompletedNameAsText(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("bash"); err != nil {
		t.Skip("bash is not installed")
	}
	const name = "Zed's \"$(echo x)\" `y` \\ list!"
	u := newUser(t)
	u.clickup.AddList(clickuptest.SpaceID, name)
	u.run("task", "list", "--list", "Sprint 12")
	path, err := build()
	require.NoError(t, err)
	for _, quote := range []string{"", "'", `"`} {
		cmd := exec.CommandContext(t.Context(), "bash", "-c", `eval "$(clickup-cli completions bash)"
			COMP_WORDS=(clickup-cli task list --list "${QUOTE}Zed"); COMP_CWORD=4; _clickup-cli
			eval "printf %s $QUOTE${COMPREPLY[0]}$QUOTE"`)
		cmd.Dir, cmd.Env = u.dir, u.with("QUOTE="+quote, "PATH="+filepath.Dir(path)+string(os.PathListSeparator)+os.Getenv("PATH")).env
		typed, err := cmd.Output()
		require.NoError(t, err)
		require.Equal(t, name, string(typed), quote)
	}
}

func TestHelpNamesCommandsAndNotTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	commands, isTool := cli.Commands(app.New(u.process())), map[string]bool{}
	for _, command := range commands {
		isTool[command.Name], isTool[strings.TrimPrefix(command.Name, "clickup_")] = true, true
	}
	withUnderscore := regexp.MustCompile(`[a-z]+(_[a-z]+)+`)
	for _, command := range commands {
		for _, word := range withUnderscore.FindAllString(u.run(append(strings.Fields(command.Command), "--help")...), -1) {
			assert.False(t, isTool[word], "the help of %s names %s", command.Command, word)
		}
	}
	require.Contains(t, u.run("task", "delete", "--help"), "`task update`")
}
