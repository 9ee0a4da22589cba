package main

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestItHasTheTaskCommandsAndNoOthers(t *testing.T) {
	api := httptest.NewServer(clickuptest.New())
	defer api.Close()
	t.Setenv("CLICKUP_API_URL", api.URL+"/api")
	t.Setenv("CLICKUP_TOKEN", clickuptest.Token)
	t.Setenv("CLICKUP_WORKSPACE", clickuptest.WorkspaceID)

	var out strings.Builder
	require.NoError(t, run(t.Context(), &out, []string{"task", "list", "--list", "Sprint 12", "--tag", "security", "--fields", "name", "--no-header"}))
	require.Equal(t, "Rotate the staging credentials\n", out.String())
	require.ErrorContains(t, run(t.Context(), &out, []string{"space", "list"}), "unexpected argument space")
}
