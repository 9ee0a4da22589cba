package tool_test

import (
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

func orderTool[A any]() []tool.Tool {
	return tool.Bind(tool.Constant(0), tool.Def[int, A]{
		Name: "order", Class: tool.Write,
		Run: func(context.Context, int, A) (tool.Result, error) { return tool.Messagef("ordered"), nil },
	})
}

type orderOf[Line any] struct {
	Lines []Line `json:"lines"`
}

func TestAPrewrittenSchemaIsUsedOnlyWhileItsArgumentsAreUnchanged(t *testing.T) {
	type line struct {
		Count int `json:"count" help:"How many" jsonschema:"maximum=5"`
	}
	text, err := tool.WriteSchemas(orderTool[orderOf[line]]())
	require.NoError(t, err)
	text = strings.Replace(text, "How many", "From the text", 1)

	same := tool.UseSchemas(orderTool[orderOf[line]](), text)[0]
	assert.Contains(t, string(same.SchemaJSON()), "From the text")
	assert.NotContains(t, string(same.InShell().SchemaJSON()), "From the text")
	_, err = same.Call(t.Context(), []byte(`{"lines":[{"count":6}]}`))
	assert.ErrorContains(t, err, "at most 5")

	{
		type line struct {
			Count int `json:"count" help:"How many" jsonschema:"maximum=9"`
		}
		assert.Contains(t, string(tool.UseSchemas(orderTool[orderOf[line]](), text)[0].SchemaJSON()), `"maximum":9`)
	}
}

func TestABadToolGetsNoPrewrittenSchema(t *testing.T) {
	_, err := tool.WriteSchemas(orderTool[orderOf[map[string]int]]())
	assert.ErrorContains(t, err, `tool "order"`)
}
