package taskqueue

import (
	"context"
	"slices"
	"sync"
	"time"
)

// Ledger is where a [Queue] decides who holds a task: a key-value store with
// compare-and-swap. Claims are exclusive among all who share one.
//
// Reads must see every Swap that has returned, and a Swap must be durable once
// it has. Package queuetest has a suite for implementations.
type Ledger interface {
	// Now reads the one clock by which all who share the ledger set their deadlines.
	Now(ctx context.Context) (time.Time, error)
	// Get returns those of the keys' records that exist, in any order.
	Get(ctx context.Context, keys ...string) ([]Record, error)
	// Group returns the records filed under a group, in any order.
	Group(ctx context.Context, group string) ([]Record, error)
	// Swap stores a record as version record.Version+1, if what is stored
	// under its key is still at record.Version. It reports whether it did.
	Swap(ctx context.Context, record Record) (bool, error)
}

// Record is a value in a [Ledger].
type Record struct {
	Key     string
	Version int64  // 0 for a record that does not exist yet
	Group   string // empty for none
	Value   []byte
	Expires time.Time // from then on the ledger may drop the record; zero for never
}

// MemoryLedger is a [Ledger] for the claimers of one process, such as a test.
// It ends with the process, and until then drops nothing. Its zero value works.
type MemoryLedger struct {
	// Clock replaces [time.Now].
	Clock func() time.Time

	mu      sync.Mutex
	records map[string]Record
	groups  map[string]map[string]bool
}

// Now implements [Ledger].
func (l *MemoryLedger) Now(ctx context.Context) (time.Time, error) {
	if l.Clock != nil {
		return l.Clock(), ctx.Err()
	}
	return time.Now(), ctx.Err()
}

// Get implements [Ledger].
func (l *MemoryLedger) Get(ctx context.Context, keys ...string) ([]Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found []Record
	for _, key := range keys {
		if record, ok := l.records[key]; ok {
			found = append(found, record.clone())
		}
	}
	return found, ctx.Err()
}

// Group implements [Ledger].
func (l *MemoryLedger) Group(ctx context.Context, group string) ([]Record, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	var found []Record
	for key := range l.groups[group] {
		found = append(found, l.records[key].clone())
	}
	return found, ctx.Err()
}

// Swap implements [Ledger].
func (l *MemoryLedger) Swap(ctx context.Context, record Record) (bool, error) {
	l.mu.Lock()
	defer l.mu.Unlock()
	old := l.records[record.Key]
	if err := ctx.Err(); err != nil || old.Version != record.Version {
		return false, err
	}
	if l.records == nil {
		l.records, l.groups = map[string]Record{}, map[string]map[string]bool{}
	}
	record.Version++
	l.records[record.Key] = record.clone()
	delete(l.groups[old.Group], record.Key)
	if record.Group != "" {
		if l.groups[record.Group] == nil {
			l.groups[record.Group] = map[string]bool{}
		}
		l.groups[record.Group][record.Key] = true
	}
	return true, nil
}

func (r Record) clone() Record {
	r.Value = slices.Clone(r.Value)
	return r
}
