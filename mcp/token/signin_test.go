package token_test

import (
	"fmt"
	"sync"
	"sync/atomic"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
)

func TestALinkSignsInOnce(t *testing.T) {
	ctx, store := t.Context(), new(token.MemoryStore)
	link, err := token.IssueLink(ctx, store, token.Grant{MemberID: "7"}, "pk_secret")
	require.NoError(t, err)

	var winners atomic.Int32
	var session string
	var group sync.WaitGroup
	for range 8 {
		group.Go(func() {
			if secret, err := token.Redeem(ctx, store, link); err != nil {
				assert.ErrorIs(t, err, token.ErrInvalid)
			} else if winners.Add(1) == 1 {
				session = secret
			}
		})
	}
	group.Wait()
	require.EqualValues(t, 1, winners.Load())

	bearer, err := token.VerifySession(ctx, store, session)
	require.NoError(t, err)
	require.Equal(t, "7", bearer.MemberID)
	require.Equal(t, "console session", bearer.Scope())
	credential, err := bearer.Credential()
	require.NoError(t, err)
	require.Equal(t, "pk_secret", credential)

	stored, err := store.List(ctx)
	require.NoError(t, err)
	require.Len(t, stored, 1)
	require.NotContains(t, fmt.Sprint(stored), session)
	require.NotContains(t, string(stored[0].Sealed), "pk_secret")

	require.NoError(t, store.Revoke(ctx, bearer.Name))
	_, err = token.VerifySession(ctx, store, session)
	require.ErrorIs(t, err, token.ErrInvalid)
}

func TestOneKindOfSecretIsNeverAnother(t *testing.T) {
	ctx, store := t.Context(), new(token.MemoryStore)
	agent, err := token.Issue(ctx, store, token.Token{Name: "agent", Grant: token.Grant{Kind: token.Session}}, "")
	require.NoError(t, err)
	link, err := token.IssueLink(ctx, store, token.Grant{}, "")
	require.NoError(t, err)
	other, err := token.IssueLink(ctx, store, token.Grant{}, "")
	require.NoError(t, err)
	session, err := token.Redeem(ctx, store, other)
	require.NoError(t, err)

	for _, secret := range []string{agent, link, "tcs_" + agent[3:]} {
		_, err = token.VerifySession(ctx, store, secret)
		require.ErrorIs(t, err, token.ErrInvalid)
	}
	for _, secret := range []string{link, session} {
		_, err = token.Verify(ctx, store, secret)
		require.ErrorIs(t, err, token.ErrInvalid)
	}
	for _, secret := range []string{agent, session} {
		_, err = token.Redeem(ctx, store, secret)
		require.ErrorIs(t, err, token.ErrInvalid)
	}
}

func TestLinksAndSessionsRunOutAndAreDropped(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		ctx, store := t.Context(), new(token.MemoryStore)
		_, err := token.Issue(ctx, store, token.Token{Name: "old agent", Expires: time.Now().Add(time.Hour)}, "")
		require.NoError(t, err)
		prompt, _ := token.IssueLink(ctx, store, token.Grant{}, "")
		late, _ := token.IssueLink(ctx, store, token.Grant{}, "")

		time.Sleep(token.LinkLifetime - time.Second)
		session, err := token.Redeem(ctx, store, prompt)
		require.NoError(t, err)
		time.Sleep(time.Second)
		_, err = token.Redeem(ctx, store, late)
		require.ErrorIs(t, err, token.ErrInvalid)

		time.Sleep(token.SessionLifetime)
		_, err = token.VerifySession(ctx, store, session)
		require.ErrorIs(t, err, token.ErrInvalid)

		_, err = token.IssueLink(ctx, store, token.Grant{}, "")
		require.NoError(t, err)
		left, err := store.List(ctx)
		require.NoError(t, err)
		require.Len(t, left, 2)
		require.Equal(t, "expired", left[0].Status(time.Now()), "an agent's token stays listed")
		require.Equal(t, token.Link, left[1].Kind)
	})
}
