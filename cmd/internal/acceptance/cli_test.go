package acceptance

import (
	"bufio"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestTheDemoNeedsNothingAndTouchesNothing(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".clickup.toml", "not even TOML")
	got := u.try("--demo", "task", "list", "--list", clickuptest.SprintListID)
	require.Zero(t, got.code, got.stderr)
	require.Regexp(t, `^id +(custom_id +)?name +status +priority +assignees +due_date`, got.stdout)
	require.Contains(t, got.stdout, clickuptest.TaskID)
	require.Contains(t, got.stderr, "not kept")

	u.run("--demo", "work", "claim-next-task", "--list", "Agent queue")
	u.run("--demo", "board", "init")
	u.fails(1, "--demo", "setup")
	require.Empty(t, u.clickup.Requests())
	entries, err := os.ReadDir(u.home)
	require.NoError(t, err)
	require.Empty(t, entries)
}

func TestExitCodes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.Contains(t, u.fails(1, "task", "lsit"), `did you mean "list"`)
	require.Contains(t, u.fails(1, "space", "list", "--limit", "5"), "unknown flag --limit")
	require.Contains(t, u.fails(1, "--backend", "board", "space", "list"), "only on ClickUp")
	require.Contains(t, u.fails(1, "--timezone", "Mars", "space", "list"), "Europe/Paris")
	require.Regexp(t, "setup.*--demo.*board init", u.with("CLICKUP_TOKEN=").fails(1, "space", "list"))
	require.NotContains(t, u.fails(2, "--token", "pk_1_WRONGWRONG", "space", "list"), "WRONG")
	require.Regexp(t, `OAUTH_027.*\n  Status: 401\n  Hint: It does not exist`, u.fails(3, "task", "get", "86zzzzzzz"))

	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, Status: http.StatusBadGateway})
	failure := decode[struct {
		Error    bool
		ExitCode int `json:"exit_code"`
		Message  string
	}](t, u.fails(5, "--output", "json", "task", "create", "--list", clickuptest.SprintListID, "--name", "x"))
	require.True(t, failure.Error)
	require.Equal(t, 5, failure.ExitCode)
	require.NotContains(t, failure.Message, "<html")

	limited := newUserOf(t, http.HandlerFunc(func(w http.ResponseWriter, _ *http.Request) {
		w.Header().Set("Retry-After", "600")
		w.WriteHeader(http.StatusTooManyRequests)
	}))
	require.Contains(t, limited.fails(4, "space", "list"), "try again in 10m")
}

func TestACreateWhoseReplyIsLostIsSentOnce(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, AfterWrite: true, Drop: true})
	require.Contains(t, u.fails(1, "task", "create", "--list", clickuptest.InfraListID, "--name", "Once"), "outcome is unknown")
	require.Equal(t, "Once", u.row("task", "list", "--list", clickuptest.InfraListID)["name"])
}

func TestAnIDStaysInItsPathSegment(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	for _, id := range []string{"../list/" + clickuptest.SprintListID, "..", "x?y=1"} {
		require.NotZero(t, u.try("task", "delete", id).code, id)
	}
	for _, write := range u.writes() {
		require.Regexp(t, `^DELETE /v2/task/[^/?]{3,}$`, write)
	}
	require.Equal(t, "Sprint 12", u.stored("/v2/list/"+clickuptest.SprintListID, "name"))
}

func withManyTasks(u *user, n int) *user {
	tasks := make([]clickuptest.Task, n)
	for i := range tasks {
		tasks[i].Name = "Task " + strconv.Itoa(i)
	}
	u.clickup.AddTasks(clickuptest.InfraListID, tasks...)
	return u
}

func TestPagingFlagsWorkBeforeTheCommandAndNothingIsCutInSilence(t *testing.T) {
	t.Parallel()
	u := withManyTasks(newUser(t), 130)
	list := []string{"task", "list", "--list", clickuptest.InfraListID, "-q"}
	all := strings.Fields(u.run(append([]string{"--all"}, list...)...))
	require.Len(t, all, 130)

	first := u.try(append([]string{"--limit", "7"}, list...)...)
	_, resume, found := strings.Cut(strings.TrimSpace(first.stderr), "--resume ")
	require.True(t, found, first.stderr)
	rest := u.run(append([]string{"--resume=" + resume, "--timeout", "5", "--all"}, list...)...)
	require.Equal(t, all, strings.Fields(first.stdout+rest))
	require.Contains(t, u.try(append(list, "--all", "--max-pages", "1")...).stderr, "cap on pages")
}

func TestHelpAndVersion(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.write(".clickup.toml", "broken")
	require.Contains(t, u.run(), "audit-log")
	require.Equal(t, u.run("task", "list", "--help"), u.run("help", "task", "list"))
	require.Contains(t, u.run("task", "list", "-h"), "--include-closed")
	require.Regexp(t, `^clickup-cli \S+\n$`, u.run("-V"))
}

func TestSetupAsksAndSavesAndStatusShows(t *testing.T) {
	t.Parallel()
	u := newUser(t).with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=")
	other := u.clickup.AddWorkspace("Other", clickuptest.UserID)
	config := filepath.Join(u.home, ".config", "clickup-cli", "config.toml")

	u.fails(2, "setup", "--token", "pk_1_WRONG")
	require.Contains(t, u.fails(1, "setup", "--token", clickuptest.Token), "--workspace")
	require.NoFileExists(t, config)

	require.Empty(t, u.typing(" "+clickuptest.Token+" \r\n2").run("setup"))
	status := u.run("status")
	require.Contains(t, status, config)
	require.Contains(t, status, "pk_810...MPLE")
	require.Equal(t, other.SpaceID, u.row("space", "list")["id"])

	u.write("../.clickup.toml", "[defaults]\nworkspace_id = "+clickuptest.WorkspaceID+"\noutput = 'csv'\n")
	require.Contains(t, u.run("space", "list"), ",Engineering,", "the nearest project file wins, key by key")
	require.Contains(t, u.with("CLICKUP_WORKSPACE=Other").run("status"), "Other (from CLICKUP_WORKSPACE)")
}

func TestTheTaskComesFromTheVariableOrTheBranch(t *testing.T) {
	t.Parallel()
	if _, err := exec.LookPath("git"); err != nil {
		t.Skip("needs git")
	}
	u := newUser(t)
	require.NoError(t, exec.Command("git", "init", "-q", "-b", "fix/"+clickuptest.TaskCustomID+"-login", u.dir).Run())
	got := u.try("task", "get")
	require.Contains(t, got.stdout, clickuptest.TaskID)
	require.Equal(t, "resolved task ENG-1 from branch fix/ENG-1-login\n", got.stderr)
	require.Equal(t, clickuptest.DoneTaskID, u.with("CLICKUP_TASK_ID=CU-"+clickuptest.DoneTaskID).row("task", "get")["id"])
	u.with("CLICKUP_GIT_DETECT=False").fails(1, "task", "get")
	u.fails(1, "task", "delete")
	require.Empty(t, u.writes())
}

func TestAPIReachesAnyEndpoint(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	require.Equal(t, "Engineering\nMarketing\n", u.run("api", "get", "/v2/team/{workspace}/space?archived=false", "--jq", ".spaces[].name"))
	u.typing(`{"name": "Renamed"}`).run("api", "PUT", "v2/task/ENG-1", "--body", "@-",
		"--query", "custom_task_ids=true", "--query", "team_id="+clickuptest.WorkspaceID)
	require.Equal(t, "Renamed", u.stored("/v2/task/"+clickuptest.TaskID, "name"))

	u.clickup.ClearRequests()
	require.Contains(t, u.fails(1, "api", "GET", "http://localhost/v2/user"), "start with the version")
	require.Contains(t, u.fails(1, "api", "GET", "/v2/../../user"), "not an API path")
	require.Contains(t, u.fails(1, "api", "POST", "/v2/list/1/task", "--body", "{name: 1}"), "not JSON")
	require.Contains(t, u.fails(1, "api", "DELETE", "/v2/task/"+clickuptest.TaskID, "--jq", ".["), "--jq")
	require.Empty(t, u.clickup.Requests())
}

func TestTheSandboxKeepsWritesUntilCtrlC(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sandbox := u.binary("sandbox", "--listen", "127.0.0.1:0")
	stdout, err := sandbox.StdoutPipe()
	require.NoError(t, err)
	require.NoError(t, sandbox.Start())
	export, err := bufio.NewReader(stdout).ReadString('\n')
	require.NoError(t, err)

	player := u.with(strings.Fields(export)[1:]...)
	id := player.row("task", "create", "--list", "Sprint 12", "--name", "Kept")["id"]
	require.Equal(t, "Kept", player.row("task", "get", id)["name"])
	require.Empty(t, u.clickup.Requests())
	require.NoError(t, sandbox.Process.Signal(os.Interrupt))
	require.NoError(t, sandbox.Wait())
	exercised.command([]string{"sandbox"})
}

func TestANameThatIsNotFoundExitsAsAnIDDoes(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.fails(3, "task", "list", "--list", "Nowhere")
	u.fails(3, "work", "list-tasks", "--list", "Nowhere")
	u.fails(3, "space", "get", "Nowhere")
	u.fails(3, "goal", "get", "No such goal")
	u.fails(3, "--workspace", "Nowhere", "space", "list")
	u.fails(3, "task", "update", "ENG-1", "--status", "nowhere")
	u.fails(3, "work", "update-task", "ENG-1", "--state", "nowhere")
	u.fails(3, "token", "revoke", "nobody")
	u.fails(3, "--backend", "board", "--workspace", "Nowhere", "work", "whoami")
	u.fails(1, "list", "delete", "Sprint") // it exists, so a script must not take it for gone
}
