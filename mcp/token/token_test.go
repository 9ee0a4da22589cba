package token_test

import (
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"fmt"
	"strings"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
)

// oneToken is a store with room for one. The SQL stores have tests of their own.
type oneToken struct {
	token.Store
	held     token.Token
	touchErr error
}

func (s *oneToken) Add(_ context.Context, t token.Token) error {
	s.held = t
	return nil
}

func (s *oneToken) Find(_ context.Context, hash token.Hash) (token.Token, error) {
	if hash != s.held.Hash {
		return token.Token{}, token.ErrNotFound
	}
	return s.held, nil
}

func (s *oneToken) Touch(_ context.Context, _ token.Hash, at time.Time) error {
	s.held.LastUsed = at
	return s.touchErr
}

func issue(t *testing.T, record token.Token, credential string) (*oneToken, string) {
	store := new(oneToken)
	secret, err := token.Issue(t.Context(), store, record, credential)
	require.NoError(t, err)
	return store, secret
}

func credentialOf(t *testing.T, store token.Store, secret string) (string, error) {
	bearer, err := token.Verify(t.Context(), store, secret)
	require.NoError(t, err)
	return bearer.Credential()
}

func TestNothingStoredOrPrintedIsSecret(t *testing.T) {
	store, secret := issue(t, token.Token{Name: " laptop "}, "pk_credential")
	assert.Regexp(t, `^tc_[a-z2-7]{52}$`, secret)
	assert.Equal(t, "laptop", store.held.Name)
	assert.EqualValues(t, sha256.Sum256([]byte(secret)), store.held.Hash)

	bearer, err := token.Verify(t.Context(), store, secret)
	require.NoError(t, err)
	marshalled, err := json.Marshal(bearer)
	require.NoError(t, err)
	shown := fmt.Sprintf("%+v %#v %s %s", bearer, bearer, bearer.Sealed, marshalled)
	assert.NotContains(t, shown, secret)
	assert.NotContains(t, shown, "pk_credential")
}

func TestCredentialOpensOnlyWithItsOwnSecret(t *testing.T) {
	first, firstSecret := issue(t, token.Token{Name: "first"}, "pk_first")
	credential, err := credentialOf(t, first, firstSecret)
	require.NoError(t, err)
	assert.Equal(t, "pk_first", credential)

	second, secondSecret := issue(t, token.Token{Name: "second"}, "pk_second")
	for _, sealed := range [][]byte{first.held.Sealed, second.held.Sealed[1:], {1}} {
		second.held.Sealed = sealed
		_, err = credentialOf(t, second, secondSecret)
		assert.ErrorContains(t, err, "damaged")
	}
}

// The sealed bytes come from another implementation of HKDF-SHA-256 and AES-256-GCM.
func TestStoredTokensKeepWorking(t *testing.T) {
	sealed, err := hex.DecodeString("2e191a307a9324c284e20a37d46dcaced9bedb75e58a0707f30f376796cf85fd2c58c42e")
	require.NoError(t, err)
	credential, err := credentialOf(t, &oneToken{held: token.Token{Hash: sha256.Sum256([]byte("tc_fixed")), Sealed: sealed}}, "tc_fixed")
	require.NoError(t, err)
	assert.Equal(t, "pk_fixed", credential)
}

func TestExpiryAndLastUse(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		start := time.Now()
		store, secret := issue(t, token.Token{Name: "short", Expires: start.Add(2 * time.Minute)}, "")
		store.touchErr = assert.AnError // which must refuse nothing
		for _, step := range []struct {
			at, lastUse time.Duration
			err         error
		}{
			{0, 0, nil},
			{59 * time.Second, 0, nil},
			{time.Minute, time.Minute, nil},
			{2*time.Minute - 1, time.Minute, nil},
			{2 * time.Minute, time.Minute, token.ErrInvalid},
		} {
			time.Sleep(time.Until(start.Add(step.at)))
			_, err := token.Verify(t.Context(), store, secret)
			assert.Equal(t, step.err, err, step.at)
			assert.Equal(t, step.lastUse, store.held.LastUsed.Sub(start), step.at)
		}
	})
}

func TestNames(t *testing.T) {
	issue(t, token.Token{Name: strings.Repeat("é", 100)}, "")
	for _, name := range []string{"", " ", "two\nlines", "\xff", strings.Repeat("é", 101), "tc_pasted"} {
		_, err := token.Issue(t.Context(), new(oneToken), token.Token{Name: name}, "")
		assert.ErrorContains(t, err, "a token's name", name)
	}
}
