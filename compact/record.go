// Package compact turns nested JSON into flat records of chosen fields, and
// writes them as a table, JSON, CSV or a dense form that costs few tokens.
//
// A field is a key or a dotted path, which may pass through an array
// ("assignees.email") or pick from one ("assignees.0.email"). A field that ends
// in "?" is left out where it has no value.
//
// Every value becomes text:
//
//	missing, null, []  "-"
//	object             its status, priority, name or username; a nameless user's email or id; else its JSON
//	array              its elements joined by ", ": users and tags by name, other objects as JSON
//	date field         the date, as [Options.DateLayout] says
package compact

import (
	"bytes"
	"encoding/json"
	"time"
)

// absent stands for a field that has no value.
const absent = "-"

// Row is one item to flatten.
type Row struct {
	JSON json.RawMessage // valid JSON, as a rule an object
	// Computed cells are found by field name before JSON is searched. The JSON format ignores them.
	Computed []Cell
}

// Cell is the value of one field. With neither Text nor JSON, a computed cell has no value.
type Cell struct {
	Key, Text string
	// JSON, if set, is the cell's value in a marshalled Record. Other formats show Text, or else this as text.
	JSON json.RawMessage
}

// Record is a flattened row. It marshals as a JSON object with its keys in order.
type Record []Cell

// Format is a way of writing rows.
type Format string

// The formats. All but Table and Dense, which look at every row first, write in flat memory.
const (
	Table       Format = "table"        // aligned columns for people
	JSON        Format = "json"         // an array of the rows' own JSON, whole
	JSONCompact Format = "json-compact" // an array of Records
	CSV         Format = "csv"          // quoted, with a ' before what a spreadsheet would run
	Dense       Format = "dense"        // tab-separated, with unvarying columns stated once and empty ones dropped
	IDs         Format = "ids"          // the first field, one a line
)

// Options choose the fields and how they are written.
type Options struct {
	Format   Format   // "" means Table
	Fields   []string // none means the keys of the first row
	NoHeader bool     // leaves out the header, and keeps each field's column so that scripts can count them
	Width    int      // the columns that a Table wraps to; 0 never wraps
	Minify   bool     // writes the JSON formats on one line

	// DateLayout is given the last part of a field's path, and returns its layout for
	// [time.Time.Format], or "" if it is no date. A date is epoch milliseconds or RFC 3339.
	DateLayout func(key string) string
	// Zone is where dates are shown, UTC if nil. It is called only when a date is met.
	Zone func() *time.Location
}

// Flatten returns the chosen fields of one row.
func Flatten(row Row, opts Options) Record {
	f := newFlattener(opts)
	f.read(row)
	return f.record(nil)
}

// MarshalJSON implements [json.Marshaler].
func (r Record) MarshalJSON() ([]byte, error) { return r.appendJSON(nil) }

func (r Record) appendJSON(out []byte) ([]byte, error) {
	out = append(out, '{')
	for i, cell := range r {
		if i > 0 {
			out = append(out, ',')
		}
		out = append(appendQuoted(out, cell.Key), ':')
		if len(cell.JSON) == 0 {
			out = appendQuoted(out, cell.Text)
			continue
		}
		var value bytes.Buffer
		if err := json.Compact(&value, cell.JSON); err != nil {
			return nil, err
		}
		out = appendSafeJSON(out, value.Bytes())
	}
	return append(out, '}'), nil
}
