package compact

import (
	"bufio"
	"slices"
	"strings"
)

// grid holds the rows of a format that must see them all before it writes.
type grid struct {
	out  *bufio.Writer
	flat *flattener
	rows [][]string
}

// column is one field in every row.
type column struct {
	key   string
	cells []string
}

func (g *grid) write(Row) error {
	cells := make([]string, len(g.flat.fields))
	for i := range cells {
		cells[i] = strings.Clone(g.flat.fields[i].text()) // or the cell would keep its whole row alive
	}
	g.rows = append(g.rows, cells)
	return nil
}

// columns leaves out the optional fields that no row has.
func (g *grid) columns() (columns []column) {
	for i, f := range g.flat.fields {
		c := column{key: f.key, cells: make([]string, len(g.rows))}
		for r, row := range g.rows {
			if c.cells[r] = absent; i < len(row) {
				c.cells[r] = row[i]
			}
		}
		if !f.optional || !c.empty() || g.flat.opts.NoHeader {
			columns = append(columns, c)
		}
	}
	return columns
}

func (c column) empty() bool {
	return !slices.ContainsFunc(c.cells, func(cell string) bool { return cell != absent && cell != "" })
}

func (c column) unvarying() bool {
	return !slices.ContainsFunc(c.cells, func(cell string) bool { return cell != c.cells[0] })
}

// denseFormat writes a "key: value" line for each column that has one value
// throughout, then a header and tab-separated rows for the rest.
type denseFormat struct{ grid }

func (d *denseFormat) finish() {
	columns := d.columns()
	if !d.flat.opts.NoHeader && len(d.rows) > 0 {
		columns = d.stateOnce(columns)
	}
	if len(columns) == 0 {
		return
	}
	if !d.flat.opts.NoHeader {
		d.line(columns, func(c column) string { return c.key })
	}
	for r := range d.rows {
		d.line(columns, func(c column) string { return c.cells[r] })
	}
}

// stateOnce writes the unvarying columns, and returns those that need a cell in each row.
func (d *denseFormat) stateOnce(columns []column) (rest []column) {
	varies := slices.ContainsFunc(columns, func(c column) bool { return !c.empty() && !c.unvarying() })
	for i, c := range columns {
		switch {
		case i == 0 && !varies && (len(d.rows) > 1 || c.empty()): // something must show how many rows there are
			rest = append(rest, c)
		case c.empty():
		case c.unvarying():
			line := appendEscaped(d.out.AvailableBuffer(), c.key+": "+c.cells[0], false)
			_, _ = d.out.Write(append(line, '\n'))
		default:
			rest = append(rest, c)
		}
	}
	return rest
}

func (d *denseFormat) line(columns []column, cell func(column) string) {
	line := d.out.AvailableBuffer()
	for _, c := range columns {
		line = append(appendEscaped(line, cell(c), false), '\t')
	}
	line[len(line)-1] = '\n'
	_, _ = d.out.Write(line)
}
