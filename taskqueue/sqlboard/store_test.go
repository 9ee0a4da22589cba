package sqlboard_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

func TestStoresMayOpenANewDatabaseTogether(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		var group errgroup.Group
		for range 8 {
			group.Go(func() error {
				store, err := database.Open(t.Context(), nil)
				if err != nil {
					return err
				}
				defer store.Close()
				return store.Ping(t.Context())
			})
		}
		require.NoError(t, group.Wait())
	})
}
