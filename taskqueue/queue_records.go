package taskqueue

import (
	"bytes"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"encoding/json"
	"errors"
	"fmt"
	"net/url"
	"strings"
	"sync"
	"time"
)

// recordKey joins parts so that no text can pass for another key.
func recordKey(parts ...string) string {
	escaped := make([]string, len(parts))
	for i, part := range parts {
		escaped[i] = url.PathEscape(part)
	}
	return strings.Join(escaped, "/")
}

// digest returns a short hash, to store in place of text of any length.
func digest(parts ...string) string {
	sum := sha256.Sum256([]byte(recordKey(parts...)))
	return hex.EncodeToString(sum[:12])
}

func ledgerError(err error) error { return fmt.Errorf("claim ledger: %w", err) }

// ledgerValue is a value that knows where in a ledger it belongs, and for how long.
type ledgerValue interface {
	groupAndExpiry(now time.Time) (group string, expires time.Time)
}

// jsonLedger is a Ledger of JSON values. Calls read the same records over and over,
// so it remembers what it has decoded. The slices and maps in a value are shared, and never modified.
type jsonLedger struct {
	Ledger
	mu    sync.Mutex
	known map[string]decoded
}

type decoded struct {
	text  []byte
	value any
}

func (c *jsonLedger) remember(record Record, value any) {
	const most = 2048
	c.mu.Lock()
	defer c.mu.Unlock()
	if c.known == nil || len(c.known) >= most {
		c.known = map[string]decoded{}
	}
	c.known[record.Key] = decoded{record.Value, value}
}

// decodeRecord returns a record's value. That of the zero Record is the zero value.
func decodeRecord[T any](c *jsonLedger, record Record) (*T, error) {
	c.mu.Lock()
	known := c.known[record.Key]
	c.mu.Unlock()
	if value, ok := known.value.(*T); ok && bytes.Equal(known.text, record.Value) {
		return value, nil
	}
	value := new(T)
	if record.Version == 0 {
		return value, nil
	}
	if err := json.Unmarshal(record.Value, value); err != nil {
		return nil, ledgerError(fmt.Errorf("record %s: %w", record.Key, err))
	}
	c.remember(record, value)
	return value, nil
}

// fetch returns a record for each key, in order: the zero Record where there is none.
func (c *jsonLedger) fetch(ctx context.Context, keys ...string) ([]Record, error) {
	found, err := c.Get(ctx, keys...)
	if err != nil {
		return nil, ledgerError(err)
	}
	byKey := make(map[string]int, len(keys))
	for i, key := range keys {
		byKey[key] = i
	}
	records := make([]Record, len(keys))
	for _, record := range found {
		records[byKey[record.Key]] = record
	}
	return records, nil
}

func loadStored[T any](ctx context.Context, c *jsonLedger, key string) (value T, _ Record, _ error) {
	records, err := c.fetch(ctx, key)
	if err != nil {
		return value, Record{}, err
	}
	shared, err := decodeRecord[T](c, records[0])
	if err != nil {
		return value, Record{}, err
	}
	return *shared, records[0], nil
}

// loadRecord returns the value under a key, or the zero value.
func loadRecord[T any](ctx context.Context, c *jsonLedger, key string) (T, error) {
	value, _, err := loadStored[T](ctx, c, key)
	return value, err
}

// loadGroup returns the values that are filed under a group, for reading only.
func loadGroup[T any](ctx context.Context, c *jsonLedger, group string) ([]*T, error) {
	records, err := c.Group(ctx, group)
	if err != nil {
		return nil, ledgerError(err)
	}
	values := make([]*T, len(records))
	for i, record := range records {
		values[i], err = decodeRecord[T](c, record)
		if err != nil {
			return nil, err
		}
	}
	return values, nil
}

// updateRecord applies change to the value under a key, atomically: if another
// writer comes between, change runs again on what that one wrote. An error
// from change is returned as it is, and nothing is stored.
func updateRecord[T ledgerValue](ctx context.Context, ledger *jsonLedger, key string, change func(value *T, now time.Time) error) (T, error) {
	for {
		value, stored, err := loadStored[T](ctx, ledger, key)
		if err != nil {
			return value, err
		}
		now, err := ledger.Now(ctx)
		if err != nil {
			return value, ledgerError(err)
		}
		if err := change(&value, now); err != nil {
			return value, err
		}
		next := Record{Key: key, Version: stored.Version}
		next.Value, err = json.Marshal(value)
		if err != nil {
			return value, err
		}
		if bytes.Equal(stored.Value, next.Value) {
			return value, nil
		}
		next.Group, next.Expires = value.groupAndExpiry(now)
		swapped, err := ledger.Swap(ctx, next)
		if swapped || err != nil && committed(ctx, ledger, next) {
			ledger.remember(next, &value)
			return value, nil
		}
		if err != nil {
			return value, ledgerError(err)
		}
	}
}

// committed reports whether a swap that failed had only lost its acknowledgement.
func committed(ctx context.Context, ledger Ledger, sent Record) bool {
	ctx, cancel := cleanupContext(ctx)
	defer cancel()
	records, err := ledger.Get(ctx, sent.Key)
	return err == nil && len(records) > 0 && bytes.Equal(records[0].Value, sent.Value)
}

// errOvertaken says that another call changed the record first, so this step no longer applies.
var errOvertaken = errors.New("overtaken")

func unlessOvertaken(err error) error {
	if errors.Is(err, errOvertaken) {
		return nil
	}
	return err
}
