package acceptance

import (
	"bytes"
	"compress/gzip"
	"fmt"
	"io"
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/jackc/pgx/v5"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// upgrader is a user whose config file and database were written by a released binary.
// testdata/released/record made them, and shows what they hold.
type upgrader struct {
	*user
	folder string
	// secrets are the tokens and claim ids that the released binary gave out.
	secrets map[string]string
}

// onReleasedData runs test on a fresh copy of each release's database, in each dialect.
func onReleasedData(t *testing.T, test func(*testing.T, upgrader)) {
	t.Parallel()
	configs, err := filepath.Glob("testdata/released/*/config.toml")
	require.NoError(t, err)
	require.NotEmpty(t, configs)
	for _, config := range configs {
		release := filepath.Dir(config)
		for dialect, restore := range map[string]func(*testing.T, string) string{"sqlite": restoreSQLite, "postgres": restorePostgres} {
			t.Run(filepath.Base(release)+"/"+dialect, func(t *testing.T) {
				t.Parallel()
				u := upgrader{folder: filepath.Join(release, dialect), secrets: map[string]string{}}
				u.user = newUser(t).with("CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=", "CLICKUP_DB="+restore(t, u.folder))
				u.write(filepath.Join(u.home, ".config/clickup-cli/config.toml"), recorded(t, release, "config.toml"))
				for line := range strings.Lines(recorded(t, u.folder, "secrets.txt")) {
					name, secret, _ := strings.Cut(strings.TrimSpace(line), " ")
					u.secrets[name] = secret
				}
				test(t, u)
			})
		}
	}
}

func recorded(t *testing.T, folder, name string) string {
	data, err := os.ReadFile(filepath.Join(folder, name))
	require.NoError(t, err)
	return string(data)
}

func restoreSQLite(t *testing.T, folder string) string {
	unzipped, err := gzip.NewReader(bytes.NewBufferString(recorded(t, folder, "board.db.gz")))
	require.NoError(t, err)
	data, err := io.ReadAll(unzipped)
	require.NoError(t, err)
	path := filepath.Join(t.TempDir(), "board.db")
	require.NoError(t, os.WriteFile(path, data, 0o600))
	return path
}

func restorePostgres(t *testing.T, folder string) string {
	location, _ := emptyPostgres(t)
	conn, err := pgx.Connect(t.Context(), location)
	require.NoError(t, err)
	defer conn.Close(t.Context())
	_, err = conn.Exec(t.Context(), recorded(t, folder, "dump.sql"))
	require.NoError(t, err)
	return location
}

// assertKeeps checks that a JSON value still has all that it had. Objects may have gained keys.
func assertKeeps(t *testing.T, path string, then, now any) {
	switch then := then.(type) {
	case map[string]any:
		object, _ := now.(map[string]any)
		for key, value := range then {
			if assert.Contains(t, object, key, path) {
				assertKeeps(t, path+"."+key, value, object[key])
			}
		}
	case []any:
		array, _ := now.([]any)
		if assert.Len(t, array, len(then), path) {
			for i := range then {
				assertKeeps(t, fmt.Sprintf("%s[%d]", path, i), then[i], array[i])
			}
		}
	default:
		// The released activity showed a comment's id where its text belongs.
		if id, _ := then.(string); strings.Contains(path, "board activity") && strings.HasPrefix(id, "comment_") {
			assert.NotRegexp(t, `^(comment_|$)`, now, path)
			return
		}
		assert.Equal(t, then, now, path)
	}
}

func TestReleasedDataReadsAsItDid(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		exchanges := strings.Split("\n"+recorded(t, u.folder, "transcript.txt"), "\n$ ")[1:]
		require.NotEmpty(t, exchanges)
		for _, exchange := range exchanges {
			command, then, _ := strings.Cut(exchange, "\n")
			now := u.try(strings.Fields(command)...) // as JSON and in Paris time, if the config file is read
			require.Zero(t, now.code, "%s: %s", command, now.stderr)
			assert.Regexp(t, `^(Left out: .*\n)?$`, now.stderr, "every key of the config file still means something")
			assertKeeps(t, command+": ", decode[any](t, then), decode[any](t, now.stdout))
		}

		export := decode[map[string]any](t, recorded(t, u.folder, "export.json"))
		delete(export, "exported")
		assertKeeps(t, "export", export, decode[any](t, u.run("--backend", "board", "--workspace", "Acme", "board", "export")))
	})
}

func TestWorkGoesOnFromAReleasedBoard(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		work := u.with("CLICKUP_BACKEND=board", "CLICKUP_WORKSPACE=Acme").work()
		queue := args{"list": "AQ"}
		status := work.do("queue_status", queue)
		assert.Equal(t, []int{0, 1, 1, 1}, []int{status.Ready, status.Blocked, status.Held, status.Parked})
		assert.Nil(t, work.do("claim_next_task", queue).Task)

		replayed := work.do("claim_next_task", args{"list": "AQ", "agent": "builder", "request_id": "first"})
		assert.Equal(t, u.secrets["board_claim"], replayed.ClaimID)
		work.do("complete_task", args{"task": "AQ-3", "claim_id": u.secrets["board_claim"], "state": "Done"})
		unblocked := work.do("claim_next_task", queue).Task
		require.NotNil(t, unblocked)
		assert.Equal(t, "AQ-4", unblocked.Key)

		assert.Equal(t, "AQ-10", work.do("create_task", args{"list": "AQ", "title": "Next"}).Task.Key)
	})
}

func TestAnUpgradeWorksOutWhatTheReleaseDidNotKeep(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		u.user = u.with("CLICKUP_BACKEND=board", "CLICKUP_WORKSPACE=Acme")
		assert.Equal(t, "AQ-3", only(t, u.work().do("list_tasks", args{"query": "HALF way"}).Tasks).Key, "a comment's words")
		assert.Contains(t, u.run("work", "get-task", "AQ-4", "--output", "json"), "All done.", "a blocker's summary")

		u.write(filepath.Join(u.home, ".config/clickup-cli/config.toml"), "") // which would have Bo trust only Bo
		assert.Contains(t, u.run("--as", "Bo", "work", "claim-next-task", "--task", "AQ-6", "--output", "json"), "under AQ-5, which is in the state Backlog")
		assert.Contains(t, u.run("--as", "Bo", "work", "claim-next-task", "--task", "AQ-6", "--include-backlog"), "claim_")
	})
}

func TestWorkGoesOnFromAReleasedLedger(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		const held, parked = clickuptest.OverdueTaskID, "ENG-10"
		u.run("task", "update", held, "--status", "in progress") // as the claim left it in the ClickUp of that day
		work := u.work()
		status := work.do("queue_status", args{"list": "Sprint 12"})
		assert.Equal(t, []int{1, 1}, []int{status.Held, status.Parked})

		u.fails(1, "work", "complete-task", held, "--claim-id", "another")
		done := work.do("complete_task", args{"task": held, "claim_id": u.secrets["clickup_claim"]})
		assert.EqualValues(t, "review", done.Task.State, "the config file's complete_to")
		u.run("work", "requeue", parked)
		status = work.do("queue_status", args{"list": "Sprint 12"})
		assert.Equal(t, []int{0, 0}, []int{status.Held, status.Parked})
	})
}

func TestReleasedTokensKeepTheirPowers(t *testing.T) {
	onReleasedData(t, func(t *testing.T, u upgrader) {
		board := u.with("CLICKUP_BACKEND=board", "CLICKUP_WORKSPACE=Acme").serveHTTP()
		ada, bo := board.agent(u.secrets["ada_token"]), board.agent(u.secrets["bo_token"])
		assert.Equal(t, "Private", ada.work().get("PAY-1").Title)
		assert.Equal(t, "Bo", bo.work().do("whoami", nil).Name)
		bo.fails("get_task", args{"task": "PAY-1"})
		bo.refused("create_task")
		assert.Equal(t, http.StatusUnauthorized, board.post(u.secrets["revoked_token"], whoamiCall).status)

		// This server has no ClickUp token but the one that is sealed in the database.
		u.write(filepath.Join(u.home, ".config/clickup-cli/config.toml"), "")
		sealed := u.serveHTTP("--toolset", "work").agent(u.secrets["clickup_token"])
		assert.Equal(t, "Alex Rivera", sealed.work().do("whoami", nil).Name)
	})
}
