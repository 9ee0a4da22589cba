package compact

import (
	"bufio"
	"strings"
)

// csvFormat keeps the column of an optional field, since its header is written before the rows are known.
type csvFormat struct {
	out     *bufio.Writer
	flat    *flattener
	started bool
}

func (c *csvFormat) write(Row) error {
	c.header()
	c.line((*field).text)
	return nil
}

func (c *csvFormat) finish() { c.header() }

func (c *csvFormat) header() {
	if !c.started && len(c.flat.fields) > 0 {
		c.started = true
		c.line(func(f *field) string { return f.key })
	}
}

func (c *csvFormat) line(cell func(*field) string) {
	line := c.out.AvailableBuffer()
	for i := range c.flat.fields {
		if i > 0 {
			line = append(line, ',')
		}
		text := Printable(cell(&c.flat.fields[i]))
		if isFormula(text) {
			text = "'" + text
		}
		// Some spreadsheets split on semicolons and tabs, and readers skip a blank line.
		if strings.ContainsAny(text, "\",;\t\n") || text == "" && len(c.flat.fields) == 1 {
			text = `"` + strings.ReplaceAll(text, `"`, `""`) + `"`
		}
		line = append(line, text...)
	}
	_, _ = c.out.Write(append(line, '\n'))
}

// isFormula reports whether a spreadsheet would run the cell.
func isFormula(text string) bool {
	text = strings.TrimSpace(text)
	if text == "" || text == absent {
		return false
	}
	switch text[0] {
	case '=', '@':
		return true
	case '+', '-':
		digits := strings.Replace(text[1:], ".", "", 1)
		return digits == "" || strings.Trim(digits, "0123456789") != ""
	}
	return false
}
