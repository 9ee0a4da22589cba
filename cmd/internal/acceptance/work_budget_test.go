package acceptance

import (
	"encoding/json"
	"testing"

	"github.com/stretchr/testify/require"
	"github.com/tiktoken-go/tokenizer/codec"
)

func TestTheWorkToolsAreListedWithin3000Tokens(t *testing.T) {
	t.Parallel()
	listed, err := newUser(t).agent("--toolset", "work").session.ListTools(t.Context(), nil)
	require.NoError(t, err)
	require.Len(t, listed.Tools, 16)
	text, err := json.Marshal(listed)
	require.NoError(t, err)
	tokens, err := codec.NewO200kBase().Count(string(text))
	require.NoError(t, err)
	t.Logf("%d o200k tokens", tokens)
	require.LessOrEqual(t, tokens, 3000)
}
