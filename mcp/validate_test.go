package mcp_test

import (
	"context"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func TestNewServerNamesABadTool(t *testing.T) {
	type args struct {
		Labels map[string]string `json:"labels"`
	}
	bad := tool.Def[int, args]{
		Name: "set_labels", Class: tool.Write,
		Run: func(context.Context, int, args) (tool.Result, error) { return tool.Result{}, nil },
	}.Bind(tool.Constant(0))
	_, err := mcp.NewServer(mcp.Config{Tools: []tool.Tool{bad}})
	require.ErrorContains(t, err, `tool "set_labels": field Labels: an argument cannot be a map`)
}
