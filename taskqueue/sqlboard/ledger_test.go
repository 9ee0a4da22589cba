package sqlboard_test

import (
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/queuetest"
)

func TestLedger(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		queuetest.RunLedger(t, func(t *testing.T) (a, b taskqueue.Ledger) {
			database := dialect.NewDatabase(t)
			return database.Store(t, nil).Ledger(), database.Store(t, nil).Ledger()
		})
	})
}

func TestLedgerDropsWhatHasExpired(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		database := dialect.NewDatabase(t)
		now, err := database.Store(t, nil).Ledger().Now(t.Context())
		require.NoError(t, err)
		assert.WithinDuration(t, time.Now(), now, time.Hour, "the database's clock")

		ledger := database.Store(t, func() time.Time { return now }).Ledger()
		add := func(key string, expires time.Time) {
			_, err := ledger.Swap(t.Context(), taskqueue.Record{Key: key, Expires: expires})
			require.NoError(t, err)
		}
		add("never", time.Time{})
		add("soon", now.Add(time.Hour))
		add("later", now.Add(3*time.Hour))
		now = now.Add(2 * time.Hour)
		add("new", time.Time{})

		for key, want := range map[string]int{"never": 1, "soon": 0, "later": 1} {
			records, err := ledger.Get(t.Context(), key)
			require.NoError(t, err)
			assert.Len(t, records, want, key)
		}
	})
}
