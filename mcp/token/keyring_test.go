package token_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
)

func TestAKeyringKeepsToItsOwner(t *testing.T) {
	ctx, store := t.Context(), &token.MemoryStore{}
	ann := token.Keyring{Store: store, Credential: "pk_ann", Owner: token.Grant{MemberID: "ann", ListIDs: []string{"a", "b"}, Kind: token.Session}}
	bob := token.Keyring{Store: store, Owner: token.Grant{MemberID: "bob", Filter: token.Filter{Profile: "read"}}}

	secret, err := ann.Issue(ctx, token.Request{Name: "laptop", Profile: "safe"})
	require.NoError(t, err)
	bearer, err := token.Verify(ctx, store, secret)
	require.NoError(t, err)
	assert.Equal(t, token.Grant{MemberID: "ann", ListIDs: []string{"a", "b"}, Filter: token.Filter{Profile: "safe"}}, bearer.Grant)
	credential, err := bearer.Credential()
	require.NoError(t, err)
	assert.Equal(t, "pk_ann", credential)

	_, err = bearer.Keyring(store)
	require.ErrorContains(t, err, "only a person")
	_, err = ann.Issue(ctx, token.Request{Name: "wider", ListIDs: []string{"a", "c"}})
	require.ErrorContains(t, err, "cannot reach a list")
	_, err = bob.Issue(ctx, token.Request{Name: "wider", Profile: "all"})
	require.ErrorContains(t, err, `your own profile is "read"`)

	others, err := bob.List(ctx)
	require.NoError(t, err)
	assert.Empty(t, others)
	require.ErrorIs(t, bob.Revoke(ctx, "laptop"), token.ErrNotFound)
	require.NoError(t, ann.Revoke(ctx, "laptop"))
	_, err = token.Verify(ctx, store, secret)
	assert.ErrorIs(t, err, token.ErrInvalid)
}
