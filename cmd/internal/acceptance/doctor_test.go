package acceptance

import (
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// doctor runs that command, and returns each check's result by name.
func (u *user) doctor(code int, flags ...string) record {
	u.t.Helper()
	got := u.try(append([]string{"doctor", "--output", "json-compact"}, flags...)...)
	require.Equal(u.t, code, got.code, got.stdout+got.stderr)
	results := record{}
	for _, check := range decode[[]record](u.t, got.stdout) {
		results[check["name"]] = check["result"]
	}
	return results
}

func TestDoctorChecksClickUpWithoutWriting(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.clickup.SetRateLimit(100)
	require.Equal(t, record{
		"token": "pass", "workspace": "pass", "rate limit": "pass", "ledger": "pass", "list": "pass", "statuses": "pass", "settings": "pass",
	}, u.doctor(0, "--list", "Agent queue"))
	require.Equal(t, "fail", u.doctor(1, "--list", "Campaigns")["statuses"])
	require.Equal(t, "fail", u.doctor(1, "--list", "Nonesuch")["list"])
	require.Equal(t, record{"token": "fail"}, u.with("CLICKUP_TOKEN=").doctor(1))
	require.Subset(t, u.with("CLICKUP_TOKEN=pk_1_REVOKED").doctor(1), record{"token": "fail", "workspace": "skip", "ledger": "pass"})
	require.Empty(t, u.writes())
}

func TestDoctorsWriteTestLeavesNoTaskBehind(t *testing.T) {
	if testing.Short() {
		t.Skip("it waits three seconds for automations")
	}
	t.Parallel()
	u := newUser(t)
	require.Subset(t, u.doctor(0, "--write-test", "Infrastructure"),
		record{"update reply": "pass", "status with assignee": "pass", "date_updated": "pass", "automations": "pass", "clean-up": "pass"})
	require.Equal(t, 1, u.clickup.Count(http.MethodPost, "/v2/list/"+clickuptest.InfraListID+"/task"))
	require.Empty(t, u.stored("/v2/list/"+clickuptest.InfraListID+"/task?include_closed=true", "tasks"))

	u.clickup.ClearRequests()
	require.Equal(t, "fail", u.doctor(1, "--write-test", "Infrastructure", "--lists", "Agent queue")["list"])
	require.Empty(t, u.writes())
}

func TestDoctorFindsNothingWrongWithTheDemo(t *testing.T) {
	t.Parallel()
	for name, result := range newUser(t).doctor(0, "--demo", "--list", "Agent queue") {
		require.Equal(t, "pass", result, name)
	}
}

func TestDoctorChecksTheBoard(t *testing.T) {
	t.Parallel()
	u := boardOwner(t)
	require.Equal(t, record{"database": "pass", "settings": "pass", "list": "pass"}, u.doctor(0, "--list", "AQ"))
	require.Equal(t, record{"database": "fail"}, u.doctor(1, "--db", u.write("notes.txt", "This is no database.")))
	require.Contains(t, u.fails(1, "doctor", "--write-test", "AQ"), "--backend clickup")
	u.write(".clickup.toml", `queue.lease = "soon"`)
	require.Equal(t, "fail", u.doctor(1)["settings"])
}
