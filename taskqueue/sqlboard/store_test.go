package sqlboard_test

import (
	"testing"

	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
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

func TestANewerDatabaseIsRefusedUntouched(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		db := sqlboard.DatabaseOf(database.Store(t, nil))
		ok(db.Exec(t.Context(), `UPDATE {schema_versions} SET version_id = version_id + 1000 WHERE version_id > 0`))(t)
		versions := func() []int64 {
			return ok(sqldb.Column[int64](t.Context(), db.Querier, `SELECT version_id FROM {schema_versions} ORDER BY id`))(t)
		}
		before := versions()
		_, err := database.Open(t.Context(), nil)
		require.ErrorIs(t, err, sqlboard.ErrNewerDatabase)
		require.Equal(t, before, versions())
	})
}

func TestRevisionShowsAChangeByAnotherProcess(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		watching, writing := database.Store(t, nil), newHarness(t, database)
		for _, name := range []string{"One", "Two"} {
			before := ok(watching.Revision(t.Context()))(t)
			writing.AddList(name)
			require.NotEqual(t, before, ok(watching.Revision(t.Context()))(t))
		}
	})
}
