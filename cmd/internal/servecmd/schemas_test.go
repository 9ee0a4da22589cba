package servecmd

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/internal/golden"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func TestTheEmbeddedSchemasAreCurrent(t *testing.T) {
	text, err := tool.WriteSchemas(clickuptools.Tools(tool.Constant(clickuptools.Session{})))
	require.NoError(t, err)
	golden.Check(t, "schemas.txt", text)
}
