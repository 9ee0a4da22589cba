package importer

import (
	"encoding/csv"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/taskqueue"
)

// header is the row of a table that names its columns.
type header struct {
	delimiter rune
	line      int
	cells     []string
	known     int    // how many of them name a field
	title     string // the one that names the titles, if any does
}

// isCaption reports whether the row is only the word "Tasks", which may head a column or name the table below it.
func (h header) isCaption() bool { return squash(strings.Join(h.cells, "")) == "tasks" }

// findHeader returns the early row that names the most fields. That passes over a heading above
// the table, and settles the delimiter. If the row names no title, or there is none, the result is zero.
func (r *reading) findHeader(text string) (best header) {
	const mostRows, mostBytes = 30, 1 << 20
	// A tab comes first, so that the commas in a table of one column stay in its titles.
	for _, delimiter := range "\t,;|" {
		rows, widest := newRowReader(text[:min(len(text), mostBytes)], delimiter), 1
		afterCaption := false
		for range mostRows {
			cells, line, err := rows.next()
			if err != nil {
				break
			}
			columns := slices.DeleteFunc(r.assign(cells, dialectOf(cells), false), func(c column) bool { return c.field == unused })
			known, filled := len(columns), len(slices.DeleteFunc(slices.Clone(cells), func(c string) bool { return c == "" }))
			// Below a row as wide, one known word is a value, such as the type "Task".
			isValue := known == 1 && widest > 1 && filled <= widest
			winsTie := afterCaption && best.isCaption() || line == best.line && len(cells) > len(best.cells)
			if !isValue && (known > best.known || known == best.known && winsTie) {
				best = header{delimiter: delimiter, line: line, cells: cells, known: known}
				if i := slices.IndexFunc(columns, func(c column) bool { return c.field == title }); i >= 0 {
					best.title = columns[i].header
				}
			}
			widest, afterCaption = max(widest, filled), line == best.line && best.isCaption()
		}
	}
	if best.title == "" {
		return header{}
	}
	return best
}

func noHeader(text string) error {
	first, _, _ := strings.Cut(strings.TrimSpace(text), "\n")
	return taskqueue.Invalidf(`no header names the titles, and the file begins %.200q: head their column "Title", `+
		`or name it with --map "HEADER=title". In an outline, begin each task with "- "`, first)
}

// readTable returns the rows below the header.
func (r *reading) readTable(text string, h header) (sheet, error) {
	s := sheet{dialect: dialectOf(h.cells), headers: h.cells, delimiter: h.delimiter}
	rows := newRowReader(text, h.delimiter)
	var outside []string
	var above [][]string
	for {
		cells, line, err := rows.next()
		switch {
		case errors.Is(err, io.EOF):
			if last := len(s.rows) - 1; last > 0 && s.rows[last].isTotal() {
				s.rows, outside = s.rows[:last], append(outside, s.rows[last].place)
			}
			r.noteOf("Passed over what stands above the header or adds up the rows: %s.", outside)
			return s, nil
		case err != nil:
			return s, err
		case line < h.line:
			outside, above = append(outside, linePlace(line)), append(above, cells)
			continue
		case repeats(cells, h.cells):
			continue
		case len(h.cells) > 1 && slices.ContainsFunc(above, func(heading []string) bool { return repeats(cells, heading) }):
			outside = append(outside, linePlace(line))
			continue
		case h.isAnother(cells):
			return s, taskqueue.Invalidf("line %d is a header with other columns than that of line %d: make them the same, or import each table by itself", line, h.line)
		case len(s.rows) == MaxRows:
			return s, errTooLong
		}
		row := row{place: linePlace(line)}
		for i, text := range cells {
			if text = unescapeFormula(text); text == "" {
				continue
			}
			if i >= len(h.cells) {
				row.fault = fmt.Errorf("it has more cells than the header: put quotes around a cell that holds %q", h.delimiter)
				break
			}
			row.cells = append(row.cells, cell{i, text})
		}
		s.rows = append(s.rows, row)
	}
}

// isTotal reports whether a row is the word Total, and then only numbers.
func (r row) isTotal() bool {
	hasWords := func(c cell) bool { return strings.ContainsFunc(c.text, unicode.IsLetter) }
	return len(r.cells) > 1 && slices.Contains([]string{"total", "totals", "grandtotal", "sum"}, squash(r.cells[0].text)) &&
		!slices.ContainsFunc(r.cells[1:], hasWords)
}

// repeats reports whether a row is the header again, as where two files were joined.
func repeats(cells, header []string) bool {
	for i := range max(len(cells), len(header)) {
		if !strings.EqualFold(at(cells, i), at(header, i)) {
			return false
		}
	}
	return true
}

// isAnother reports whether a row heads a second table. Most of it is then words of this header, and it names the titles.
func (h header) isAnother(cells []string) bool {
	filled, shared, hasTitle := 0, 0, false
	for _, cell := range cells {
		if cell == "" {
			continue
		}
		filled++
		if slices.ContainsFunc(h.cells, func(name string) bool { return strings.EqualFold(cell, name) }) {
			shared, hasTitle = shared+1, hasTitle || strings.EqualFold(cell, h.title)
		}
	}
	return hasTitle && shared > 1 && 2*shared > filled
}

func at(cells []string, i int) string {
	if i < len(cells) {
		return cells[i]
	}
	return ""
}

// unescapeFormula drops the apostrophe that an export puts before text that a spreadsheet would run.
func unescapeFormula(text string) string {
	if len(text) > 1 && text[0] == '\'' && strings.IndexByte("=+-@", text[1]) >= 0 {
		return text[1:]
	}
	return text
}

// rowReader reads the rows that are not empty, with their cells trimmed.
type rowReader struct {
	text string
	csv  *csv.Reader
}

func newRowReader(text string, delimiter rune) rowReader {
	reader := csv.NewReader(strings.NewReader(text))
	reader.Comma, reader.TrimLeadingSpace = delimiter, delimiter != '\t'
	reader.FieldsPerRecord, reader.LazyQuotes = -1, true // rows may be short, and a title may mention a 5" disk
	return rowReader{text, reader}
}

func (r rowReader) next() (cells []string, line int, err error) {
	for {
		start := r.csv.InputOffset()
		if cells, err = r.csv.Read(); err != nil {
			return nil, 0, err
		}
		line, _ = r.csv.FieldPos(0)
		if slices.ContainsFunc(cells, func(c string) bool { return strings.ContainsAny(c, "\n\"") }) && r.unclosed(r.text[start:r.csv.InputOffset()]) {
			return nil, 0, taskqueue.Invalidf(`line %d: a cell begins with a quote and does not end with one: put the whole cell in quotes, and write each quote in it as ""`, line)
		}
		empty := true
		for i := range cells {
			cells[i] = strings.Trim(strings.TrimSpace(cells[i]), "\ufeff") // joined files keep their byte-order marks
			empty = empty && strings.Trim(cells[i], "-=:") == ""           // a rule under the header is no row either
		}
		if !empty {
			return cells, line, nil
		}
	}
}

// unclosed reports whether a row has a stray quote at the start of a cell, which swallows the cells or rows after it.
func (r rowReader) unclosed(raw string) bool {
	strict := csv.NewReader(strings.NewReader(raw))
	strict.Comma, strict.TrimLeadingSpace = r.csv.Comma, r.csv.TrimLeadingSpace
	_, err := strict.Read()
	return errors.Is(err, csv.ErrQuote)
}
