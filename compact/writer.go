package compact

import (
	"bufio"
	"bytes"
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
)

// Writer writes rows in one format. Like any stream, it belongs to one goroutine at a time.
type Writer struct {
	out    *bufio.Writer
	flat   *flattener
	format format
	rows   int
	keys   []string // of the first row, to suggest for a misspelt field
	closed bool
}

// format writes to a [bufio.Writer], which keeps the first error until it is flushed.
type format interface {
	write(Row) error
	finish()
}

// NewWriter returns a Writer, which must be closed to complete its output.
func NewWriter(w io.Writer, opts Options) (*Writer, error) {
	out, flat := bufio.NewWriter(w), newFlattener(opts)
	writer := &Writer{out: out, flat: flat}
	switch cmp.Or(opts.Format, Table) {
	case Table:
		writer.format = &tableFormat{grid{out: out, flat: flat}}
	case Dense:
		writer.format = &denseFormat{grid{out: out, flat: flat}}
	case JSON, JSONCompact:
		writer.format = &jsonFormat{out: out, flat: flat}
	case CSV:
		writer.format = &csvFormat{out: out, flat: flat, started: opts.NoHeader}
	case IDs:
		writer.format = idsFormat{out: out, flat: flat}
	default:
		return nil, fmt.Errorf("%q is not an output format; choose from: table, json, json-compact, csv, dense, ids", opts.Format)
	}
	return writer, nil
}

// Write adds a row, and keeps no reference to it.
func (w *Writer) Write(row Row) error {
	if w.closed {
		return errors.New("compact: write after Close")
	}
	if w.flat.opts.Format != JSON {
		w.flat.read(row)
		if w.rows++; w.rows == 1 {
			w.keys = rowKeys(string(row.JSON), row.Computed)
		}
	}
	if err := w.format.write(row); err != nil {
		return err
	}
	_, err := w.out.Write(nil) // reports an earlier failure, such as a closed pipe
	return err
}

// Close completes the output. It does not close the underlying writer.
func (w *Writer) Close() error {
	if !w.closed {
		w.closed = true
		w.format.finish()
	}
	return w.out.Flush()
}

// Unknown names the required fields that no row had, each with the nearest real keys.
// It is nil when there were no rows to judge by.
func (w *Writer) Unknown() error {
	const suggested = 8
	var errs []error
	for _, f := range w.flat.fields {
		if w.rows == 0 || f.known || f.optional {
			continue
		}
		keys := w.keys
		if f.missDepth > 0 {
			keys = rowKeys(f.missedIn, nil)
			for i, key := range keys {
				keys[i] = strings.Join(f.path[:f.missDepth], ".") + "." + key
			}
		}
		advice := ""
		if near := match.Near(f.key, keys, suggested); len(near) > 0 {
			advice = "; the nearest are: " + Printable(strings.Join(near, ", "))
		} else if len(keys) > 0 {
			advice = "; the fields include: " + Printable(strings.Join(keys[:min(len(keys), suggested)], ", "))
		}
		errs = append(errs, fmt.Errorf("no result has the field %q%s", f.key, advice))
	}
	return errors.Join(errs...)
}

type jsonFormat struct {
	out     *bufio.Writer
	flat    *flattener
	started bool

	record Record
	line   []byte
	laid   bytes.Buffer
}

func (j *jsonFormat) write(row Row) (err error) {
	value := []byte(row.JSON)
	if j.flat.opts.Format == JSONCompact {
		j.record = j.flat.record(j.record[:0])
		if j.line, err = j.record.appendJSON(j.line[:0]); err != nil {
			return err
		}
		value = j.line
	} else if len(value) == 0 {
		value = []byte("{}")
	}
	j.laid.Reset()
	if j.started {
		j.laid.WriteByte(',')
	} else {
		j.laid.WriteByte('[')
	}
	if j.flat.opts.Minify {
		err = json.Compact(&j.laid, value)
	} else {
		j.laid.WriteString("\n  ")
		err = json.Indent(&j.laid, bytes.TrimSpace(value), "  ", "  ")
	}
	if err != nil {
		return err
	}
	j.started = true
	j.line = appendSafeJSON(j.line[:0], j.laid.Bytes())
	_, err = j.out.Write(j.line)
	return err
}

func (j *jsonFormat) finish() {
	end := "\n]\n"
	if !j.started {
		end = "[]\n"
	} else if j.flat.opts.Minify {
		end = "]\n"
	}
	_, _ = j.out.WriteString(end)
}

type idsFormat struct {
	out  *bufio.Writer
	flat *flattener
}

func (f idsFormat) write(Row) (err error) {
	if fields := f.flat.fields; len(fields) > 0 && fields[0].present {
		_, err = f.out.WriteString(strings.ReplaceAll(Printable(fields[0].text()), "\n", `\n`) + "\n")
	}
	return err
}

func (idsFormat) finish() {}
