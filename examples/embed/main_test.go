package main

import (
	"net/http/httptest"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestItPrintsOnlyTheOverdueTasks(t *testing.T) {
	fake := clickuptest.New()
	fake.AddTasks(clickuptest.InfraListID,
		clickuptest.Task{Name: "Renew the domain", Due: time.Now().Add(-72 * time.Hour)},
		clickuptest.Task{Name: "Plan the move", Due: time.Now().Add(72 * time.Hour)})
	api := httptest.NewServer(fake)
	defer api.Close()
	t.Setenv("CLICKUP_API_URL", api.URL+"/api")
	t.Setenv("CLICKUP_TOKEN", clickuptest.Token)
	t.Setenv("CLICKUP_WORKSPACE", clickuptest.WorkspaceID)

	var out strings.Builder
	require.NoError(t, printOverdue(t.Context(), &out, clickuptest.InfraListID))
	require.Regexp(t, `Renew the domain +- +72h0m0s`, out.String())
	require.NotContains(t, out.String(), "Plan the move")
}
