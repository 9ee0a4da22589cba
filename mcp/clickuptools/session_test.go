package clickuptools_test

import (
	"encoding/json"
	"slices"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func TestASessionWithNoNamesStillLooksThemUp(t *testing.T) {
	client, err := clickup.New(clickup.Config{Token: clickuptest.Token, Transport: clickuptest.New().Transport()})
	require.NoError(t, err)
	tools := clickuptools.Tools(tool.Constant(clickuptools.Session{Client: client}))

	list := tools[slices.IndexFunc(tools, func(t tool.Tool) bool { return t.Name == "clickup_task_list" })]
	result, err := list.Call(t.Context(), json.RawMessage(`{"list_id": "Sprint 12", "assignees": "me", "overdue": true, "fields": "name,status"}`))
	require.NoError(t, err)
	text, err := result.Text(t.Context(), false)
	require.NoError(t, err)
	require.Equal(t, `[{"name":"Rotate the staging credentials","status":"to do"},{"name":"Fix login timeout with SSO","status":"in progress"}]`, text)
}
