package workcmd

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
)

func TestACommandGetsNoSecretUnderAnyName(t *testing.T) {
	const database = "postgres://ada:hunter2@localhost/crew"
	a := app.New(app.Process{Environ: []string{
		"CLICKUP_TOKEN=pk_1_FROMENV", "COPY=Bearer pk_1_FROMENV", "FLAG=pk_1_FROMFLAG",
		"CLICKUP_DB=" + database, "DATABASE_URL=" + database, "PGPASSWORD=hunter2", "EDITOR=ed",
	}})
	a.Settings = app.Settings{Token: "pk_1_FROMFLAG", DB: database}
	require.Equal(t, []string{"EDITOR=ed"}, childEnv(a))
}
