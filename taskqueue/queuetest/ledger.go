package queuetest

import (
	"bytes"
	"context"
	"strconv"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// RunLedger tests a [taskqueue.Ledger]. open makes an empty one, and returns two
// ways to it that are as separate as can be, such as two connections.
func RunLedger(t *testing.T, open func(t *testing.T) (a, b taskqueue.Ledger)) {
	for _, test := range []struct {
		name string
		run  func(t *testing.T, a, b taskqueue.Ledger)
	}{
		{"a record reads back as it was stored", ledgerKeepsRecords},
		{"a swap needs the stored version", ledgerComparesVersions},
		{"a record is in its latest group only", ledgerFilesRecords},
		{"many keys are read at once", ledgerReadsMany},
		{"no concurrent swap is lost", ledgerLosesNoSwap},
		{"there is one clock", ledgerHasOneClock},
		{"a cancelled swap stores nothing", ledgerHonoursContext},
	} {
		t.Run(test.name, func(t *testing.T) {
			a, b := open(t)
			test.run(t, a, b)
		})
	}
}

func swaps(t *testing.T, ledger taskqueue.Ledger, record taskqueue.Record) bool {
	t.Helper()
	swapped, err := ledger.Swap(t.Context(), record)
	require.NoError(t, err)
	return swapped
}

func storedRecords(t *testing.T, ledger taskqueue.Ledger, keys ...string) []taskqueue.Record {
	t.Helper()
	records, err := ledger.Get(t.Context(), keys...)
	require.NoError(t, err)
	return records
}

func ledgerKeepsRecords(t *testing.T, a, b taskqueue.Ledger) {
	now, err := a.Now(t.Context())
	require.NoError(t, err)
	for _, record := range []taskqueue.Record{
		{Key: "task/1", Value: []byte("{}")},
		{Key: "TASK/1", Value: bytes.Repeat([]byte{0, 0xff}, 1<<20), Group: "g"},
		{Key: `'"%_\, é`, Value: []byte("x"), Expires: now.Add(time.Hour).Truncate(time.Second)},
	} {
		require.True(t, swaps(t, a, record))
		stored := storedRecords(t, b, record.Key, "missing")
		require.Len(t, stored, 1)
		assert.True(t, record.Expires.Equal(stored[0].Expires))
		assert.True(t, bytes.Equal(record.Value, stored[0].Value))
		assert.Equal(t, []any{record.Key, int64(1), record.Group}, []any{stored[0].Key, stored[0].Version, stored[0].Group})
	}
	assert.Empty(t, storedRecords(t, b))
}

func ledgerComparesVersions(t *testing.T, a, b taskqueue.Ledger) {
	version := func(n int64) taskqueue.Record {
		return taskqueue.Record{Key: "k", Version: n, Value: strconv.AppendInt(nil, n, 10)}
	}
	assert.False(t, swaps(t, a, version(1)), "there is no version 1 yet")
	assert.True(t, swaps(t, a, version(0)))
	assert.False(t, swaps(t, b, version(0)))
	assert.False(t, swaps(t, b, version(2)))
	assert.True(t, swaps(t, b, version(1)))
	assert.False(t, swaps(t, a, version(1)))
	assert.Equal(t, []taskqueue.Record{{Key: "k", Version: 2, Value: []byte("1")}}, storedRecords(t, a, "k"))
}

func ledgerFilesRecords(t *testing.T, a, b taskqueue.Ledger) {
	require.True(t, swaps(t, a, taskqueue.Record{Key: "stays", Group: "one", Value: []byte("x")}))
	for version, group := range []string{"one", "two", ""} {
		require.True(t, swaps(t, a, taskqueue.Record{Key: "moves", Version: int64(version), Group: group, Value: []byte("x")}))
		want := map[string][]string{"one": {"stays"}, "two": nil, "": nil}
		if group != "" {
			want[group] = append(want[group], "moves")
		}
		for group, keys := range want {
			records, err := b.Group(t.Context(), group)
			require.NoError(t, err)
			var found []string
			for _, record := range records {
				found = append(found, record.Key)
			}
			assert.ElementsMatch(t, keys, found, "group %q", group)
		}
	}
}

func ledgerReadsMany(t *testing.T, a, b taskqueue.Ledger) {
	keys := make([]string, 2000)
	for i := range keys {
		if keys[i] = strconv.Itoa(i); i%100 == 0 {
			require.True(t, swaps(t, a, taskqueue.Record{Key: keys[i], Value: []byte("x")}))
		}
	}
	assert.Len(t, storedRecords(t, b, keys...), 20)
}

func ledgerLosesNoSwap(t *testing.T, a, b taskqueue.Ledger) {
	const writers, each = 8, 10
	var group sync.WaitGroup
	for writer := range writers {
		ledger := []taskqueue.Ledger{a, b}[writer%2]
		group.Go(func() {
			for added := 0; added < each; {
				records, err := ledger.Get(t.Context(), "tally")
				record := append(records, taskqueue.Record{Key: "tally"})[0]
				record.Value = append(record.Value, '|')
				swapped, swapErr := ledger.Swap(t.Context(), record)
				if !assert.NoError(t, err) || !assert.NoError(t, swapErr) {
					return
				}
				if swapped {
					added++
				}
			}
		})
	}
	group.Wait()
	assert.Len(t, storedRecords(t, a, "tally")[0].Value, writers*each)
}

func ledgerHasOneClock(t *testing.T, a, b taskqueue.Ledger) {
	var last time.Time
	for _, ledger := range []taskqueue.Ledger{a, b, a} {
		now, err := ledger.Now(t.Context())
		require.NoError(t, err)
		require.False(t, now.IsZero())
		require.False(t, now.Before(last))
		last = now
	}
}

func ledgerHonoursContext(t *testing.T, a, b taskqueue.Ledger) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	_, err := a.Swap(ctx, taskqueue.Record{Key: "k", Value: []byte("x")})
	require.ErrorIs(t, err, context.Canceled)
	assert.Empty(t, storedRecords(t, b, "k"))
}
