package taskqueue_test

import (
	"bytes"
	"context"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// forgetful is a ledger that keeps no watermark, nor the last version, which would do its work.
type forgetful struct{ taskqueue.Ledger }

func (l forgetful) Swap(ctx context.Context, record taskqueue.Record) (bool, error) {
	if phaseOf(record) == "idle" {
		record.Value = bytes.Replace(record.Value, []byte(`"watermark":`), []byte(`"forgotten":`), 1)
		record.Value = bytes.Replace(record.Value, []byte(`"last":`), []byte(`"forgotten":`), 1)
	}
	return l.Ledger.Swap(ctx, record)
}

// credulous is a ledger that lets a process that has begun marking a task go on, whatever happened since.
type credulous struct {
	taskqueue.Ledger
	marking taskqueue.Record
}

func (l *credulous) Swap(ctx context.Context, record taskqueue.Record) (bool, error) {
	swapped, err := l.Ledger.Swap(ctx, record)
	if swapped && (record.Key == l.marking.Key || phaseOf(record) == "marking") {
		l.marking = record
	}
	return swapped, err
}

func (l *credulous) Get(ctx context.Context, keys ...string) ([]taskqueue.Record, error) {
	records, err := l.Ledger.Get(ctx, keys...)
	if len(records) == 1 && records[0].Key == l.marking.Key && phaseOf(l.marking) == "marking" {
		records[0].Value = l.marking.Value
	}
	return records, err
}

// blind is a ledger that never finds one kind of record.
type blind struct {
	taskqueue.Ledger
	kind string
}

func (l blind) Swap(ctx context.Context, record taskqueue.Record) (bool, error) {
	if strings.HasPrefix(record.Key, l.kind+"/") {
		return true, nil
	}
	return l.Ledger.Swap(ctx, record)
}

func TestQueueSimulationCatchesSabotage(t *testing.T) {
	for kind, want := range map[string]string{"shared": "before its blocker or subtask", "series": "before its turn"} {
		inWorld(t, "no "+kind+" record", func(t *testing.T, w *world) {
			s := simulate(t, w, 0, 10_000, func(l taskqueue.Ledger) taskqueue.Ledger { return blind{l, kind} })
			require.NotEmpty(t, s.violations)
			assert.Contains(t, s.violations[0], want)
		})
	}
	inWorld(t, "no watermark", func(t *testing.T, w *world) {
		s := simulate(t, w, 0, 10_000, func(l taskqueue.Ledger) taskqueue.Ledger { return forgetful{l} })
		require.NotEmpty(t, s.violations)
		assert.Contains(t, s.violations[0], "handed out")
	})
	inWorld(t, "no check before the task is handed out", func(t *testing.T, w *world) {
		s := simulate(t, w, 0, 10_000, func(l taskqueue.Ledger) taskqueue.Ledger { return &credulous{Ledger: l} })
		require.NotEmpty(t, s.violations)
		t.Log(s.violations[0], "after", s.claims, "claims")
	})
}
