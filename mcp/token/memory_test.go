package token_test

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
)

func TestMemoryStore(t *testing.T) {
	ctx, store := t.Context(), new(token.MemoryStore)
	secret, err := token.Issue(ctx, store, token.Token{Name: "Agent"}, "")
	require.NoError(t, err)
	_, err = token.Issue(ctx, store, token.Token{Name: "agent"}, "")
	require.ErrorIs(t, err, token.ErrExists)

	_, err = token.Verify(ctx, store, secret)
	require.NoError(t, err)
	listed, err := store.List(ctx)
	require.NoError(t, err)
	require.Len(t, listed, 1)
	require.NotZero(t, listed[0].LastUsed)

	require.NoError(t, store.Revoke(ctx, "AGENT"))
	require.ErrorIs(t, store.Revoke(ctx, "Agent"), token.ErrNotFound)
	_, err = token.Verify(ctx, store, secret)
	require.ErrorIs(t, err, token.ErrInvalid)
}
