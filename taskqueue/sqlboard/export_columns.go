package sqlboard

import (
	"database/sql"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// column is one key of a record, and the stored column that it stands for.
type column struct {
	key, sql string
	table    string // by default, the section's
	unstored bool   // sql is an expression
	later    bool   // the first release's exports lack it
	refers   kind   // set if it holds an id
	scan     func(exported *any) sql.Scanner
	read     func(exported json.RawMessage) (stored any, _ error)
}

func (c column) as(name string) column {
	c.sql = name
	return c
}

func (c column) computed(expression string) column {
	c.sql, c.unstored = expression, true
	return c
}

func (c column) in(table string) column {
	c.table = table
	return c
}

// added marks a key that is newer than the format. Where it is absent, it is read as null.
func (c column) added() column {
	c.later = true
	return c
}

// convert is a column that is stored as an S, exported as an E and read back as an R. NULL and null are zero values.
func convert[S, E, R any](key string, export func(S) E, restore func(R) (any, error)) column {
	return column{
		key: key, sql: key,
		scan: func(value *any) sql.Scanner { return sqldb.Into(func(stored S) { *value = export(stored) }) },
		read: func(raw json.RawMessage) (any, error) {
			var value R
			if raw != nil && json.Unmarshal(raw, &value) != nil {
				return nil, fmt.Errorf("%.100s is the wrong sort of value", raw)
			}
			return restore(value)
		},
	}
}

func same[T any](value T) T { return value }

func plainKey[T any](key string) column {
	return convert(key, same[T], func(value T) (any, error) { return value, nil })
}

func flagKey(key string) column   { return plainKey[bool](key) }
func numberKey(key string) column { return plainKey[int64](key) }

func textKey(key string) column {
	return convert(key, same[string], func(text string) (any, error) {
		if strings.Contains(text, "\x00") {
			return nil, errors.New("it holds a NUL character")
		}
		return text, nil
	})
}

func wordKey[W ~string](key string, words ...W) column {
	return convert(key, same[string], func(word string) (any, error) { return word, oneOf(W(word), words) })
}

func oneOf[W ~string](word W, words []W) error {
	if !slices.Contains(words, word) {
		return fmt.Errorf("%.100q is not one of %q", word, words)
	}
	return nil
}

// arrayKey is stored as the JSON of a []T.
func arrayKey[T any](key string) column {
	return convert(key, func(text string) json.RawMessage { return json.RawMessage(text) }, func(raw json.RawMessage) (any, error) {
		items := []T{}
		if raw != nil && json.Unmarshal(raw, &items) != nil {
			return nil, fmt.Errorf("%.100s is the wrong sort of value", raw)
		}
		text, err := json.Marshal(items)
		return string(text), err
	})
}

func idKey(k kind) column { return refKey("id", k) }

func refKey(key string, k kind) column {
	c := convert(key, k.id, func(id string) (any, error) { return k.parse(id) })
	c.refers = k
	return c
}

// optionalRefKey is null in an export where none is stored.
func optionalRefKey(key string, k kind, none any) column {
	c := convert(key, func(row int64) *string { return unlessZero(row, k.id) }, func(id *string) (any, error) {
		if id == nil {
			return none, nil
		}
		return k.parse(*id)
	})
	c.refers = k
	return c
}

func (k kind) parse(id string) (int64, error) {
	if k.row(id) == 0 {
		return 0, fmt.Errorf("%.100q is not the id of a %s", id, k)
	}
	return k.row(id), nil
}

// momentKey is stored as 0 for none.
func momentKey(key string) column {
	return convert(key, func(millis int64) *string { return unlessZero(millis, formatMoment) }, func(t time.Time) (any, error) { return sqldb.Millis(t), nil })
}

// dateKey is stored as NULL for none, since 0 is a date too.
func dateKey(key string) column {
	return convert(key, func(stored any) *string {
		if millis, ok := stored.(int64); ok {
			return new(formatMoment(millis))
		}
		return nil
	}, func(t *time.Time) (any, error) {
		if t == nil {
			return nil, nil
		}
		return t.UnixMilli(), nil
	})
}

func formatMoment(millis int64) string { return time.UnixMilli(millis).UTC().Format(time.RFC3339Nano) }

func unlessZero(number int64, format func(int64) string) *string {
	if number == 0 {
		return nil
	}
	return new(format(number))
}
