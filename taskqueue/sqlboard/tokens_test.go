package sqlboard_test

import (
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

func TestTokens(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		h := newHarness(t, database)
		// Each case writes through one store and reads through another, as two servers would.
		ctx, here, there := t.Context(), h.store.Tokens(), database.Store(t, nil).Tokens()
		noon := time.Date(2027, 1, 1, 12, 0, 0, 0, time.UTC)

		t.Run("all that is added comes back", func(t *testing.T) {
			assert.Empty(t, ok(there.List(ctx))(t))
			added := []token.Token{
				{Name: "Z'); --", Hash: token.Hash{0, 0xff}, Sealed: []byte{0, 0xfe, 1}, Created: noon, Expires: noon.Add(time.Hour), Grant: token.Grant{
					Backend: token.ClickUp, WorkspaceID: "1", MemberID: "2", MemberName: "Zoë", ListIDs: []string{"3"}, AnyWorkspace: true,
					Filter: token.Filter{Profile: "safe", Groups: []string{}, ExcludeTools: []string{"a"}},
				}},
				{Name: "A", Hash: token.Hash{1}},
			}
			for _, want := range added {
				require.NoError(t, here.Add(ctx, want))
				assert.Equal(t, want, ok(there.Find(ctx, want.Hash))(t))
			}
			assert.Equal(t, added, ok(there.List(ctx))(t))
		})

		t.Run("a name is taken once, in any case, until it is revoked", func(t *testing.T) {
			var adders sync.WaitGroup
			var winner atomic.Pointer[token.Hash]
			for i, name := range []string{"Écran", "écran", "ÉCRAN", "Écran"} {
				adders.Go(func() {
					hash := token.Hash{2, byte(i)}
					if err := []token.Store{here, there}[i%2].Add(ctx, token.Token{Name: name, Hash: hash}); err != nil {
						assert.ErrorIs(t, err, token.ErrExists)
					} else {
						assert.Nil(t, winner.Swap(&hash))
					}
				})
			}
			adders.Wait()
			require.NoError(t, here.Revoke(ctx, "éCRAN"))
			_, err := there.Find(ctx, *winner.Load())
			assert.ErrorIs(t, err, token.ErrNotFound)
			assert.ErrorIs(t, here.Revoke(ctx, "écran"), token.ErrNotFound)
			assert.NoError(t, there.Add(ctx, token.Token{Name: "écran", Hash: token.Hash{3}}))
		})

		t.Run("the last use only moves forward", func(t *testing.T) {
			hash := token.Hash{4}
			require.NoError(t, here.Add(ctx, token.Token{Name: "used", Hash: hash}))
			require.NoError(t, here.Touch(ctx, hash, noon))
			require.NoError(t, here.Touch(ctx, hash, noon.Add(-time.Hour)))
			assert.Equal(t, noon, ok(there.Find(ctx, hash))(t).LastUsed)
		})

		t.Run("a board token ends with its owner's membership", func(t *testing.T) {
			grant := token.Grant{Backend: token.Board, WorkspaceID: h.workspace.ID, MemberID: h.AddPerson("Leaver")}
			secret := ok(token.Issue(ctx, here, token.Token{Name: "leaver", Grant: grant}, ""))(t)
			assert.Equal(t, grant, ok(token.Verify(ctx, there, secret))(t).Grant)

			require.NoError(t, h.admin.RemoveMember(ctx, grant.MemberID))
			h.AddPerson("Leaver")
			_, err := token.Verify(ctx, there, secret)
			assert.ErrorIs(t, err, token.ErrInvalid)

			for _, outsider := range []string{grant.MemberID, h.newWorkspace(t).Owner()} {
				grant.MemberID = outsider
				_, err = token.Issue(ctx, here, token.Token{Name: "outsider", Grant: grant}, "")
				assert.ErrorIs(t, err, taskqueue.ErrNotFound)
			}
		})
	})
}
