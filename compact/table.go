package compact

import (
	"strings"
	"unicode"

	"github.com/mattn/go-runewidth"
)

const (
	gap       = 2
	narrowest = 10 // a date fits, and words stay readable
)

// tableFormat wraps rather than cuts, so no width loses any text.
type tableFormat struct{ grid }

func (t *tableFormat) finish() {
	columns := t.columns()
	if len(columns) == 0 {
		return
	}
	header := !t.flat.opts.NoHeader
	widths, multiline := make([]int, len(columns)), false
	for i := range columns {
		c := &columns[i]
		if c.key = shown(c.key); header {
			widths[i] = textWidth(c.key)
		}
		for r, cell := range c.cells {
			c.cells[r] = shown(cell)
			widths[i] = max(widths[i], textWidth(c.cells[r]))
			multiline = multiline || strings.Contains(c.cells[r], "\n")
		}
	}
	cramped := !t.fits(widths)
	fitted := t.shrink(columns, widths)
	if header && (len(t.rows) == 1 && (cramped || multiline) || len(t.rows) > 1 && !fitted) {
		t.records(columns)
		return
	}
	if header {
		t.line(widths, func(i int) string { return columns[i].key })
	}
	for r := range t.rows {
		t.line(widths, func(i int) string { return columns[i].cells[r] })
	}
}

func (t *tableFormat) fits(widths []int) bool {
	total := gap * (len(widths) - 1)
	for _, width := range widths {
		total += width
	}
	return t.flat.opts.Width <= 0 || total <= t.flat.opts.Width
}

// shrink narrows the widest columns until the table fits, and reports whether it does.
func (t *tableFormat) shrink(columns []column, widths []int) bool {
	for !t.fits(widths) {
		widest := -1
		for i, c := range columns {
			if !c.copied() && widths[i] > max(narrowest, len(c.key)) && (widest < 0 || widths[i] > widths[widest]) {
				widest = i
			}
		}
		if widest < 0 {
			return false
		}
		widths[widest] = min(widths[widest]-1, max(t.flat.opts.Width, narrowest))
	}
	return true
}

// copied reports whether people copy the column's cells, which must then stay on one line.
func (c column) copied() bool {
	last := c.key[strings.LastIndexAny(c.key, "._")+1:]
	return last == "id" || last == "url"
}

// records writes each row as key and value lines.
func (t *tableFormat) records(columns []column) {
	keyWidth := 0
	for _, c := range columns {
		keyWidth = max(keyWidth, textWidth(c.key))
	}
	for r := range t.rows {
		if r > 0 {
			_ = t.out.WriteByte('\n')
		}
		for _, c := range columns {
			pair, widths := []string{c.key, c.cells[r]}, []int{keyWidth, textWidth(c.cells[r])}
			if !t.fits(widths) && !c.copied() {
				widths[1] = max(t.flat.opts.Width-keyWidth-gap, narrowest)
			}
			t.line(widths, func(i int) string { return pair[i] })
		}
	}
}

// line writes one row, on as many lines as its tallest cell needs.
func (t *tableFormat) line(widths []int, cell func(i int) string) {
	cells, height := make([][]string, len(widths)), 0
	for i, width := range widths {
		cells[i] = wrap(cell(i), width)
		height = max(height, len(cells[i]))
	}
	for y := range height {
		owed := 0 // padding is written only when text follows it
		for i, lines := range cells {
			if y < len(lines) && lines[y] != "" {
				_, _ = t.out.WriteString(strings.Repeat(" ", owed) + lines[y])
				owed = -textWidth(lines[y])
			}
			owed = max(owed+widths[i], 0) + gap
		}
		_ = t.out.WriteByte('\n')
	}
}

func shown(text string) string {
	return strings.TrimRight(strings.ReplaceAll(Printable(text), "\t", "    "), " \n")
}

// wrap breaks text at spaces, and inside any word that is wider than width.
func wrap(text string, width int) (lines []string) {
	for paragraph := range strings.SplitSeq(text, "\n") {
		if textWidth(paragraph) <= width {
			lines = append(lines, paragraph)
			continue
		}
		line, used := "", 0
		for word := range strings.SplitAfterSeq(paragraph, " ") {
			size := textWidth(strings.TrimSuffix(word, " "))
			if used > 0 && used+size > width {
				lines, line, used = append(lines, strings.TrimRight(line, " ")), "", 0
			}
			if size > width {
				pieces := strings.Split(ruler().Wrap(word, width), "\n")
				last := len(pieces) - 1
				lines, word = append(lines, pieces[:last]...), strings.TrimLeft(pieces[last], " ")
			}
			line, used = line+word, used+textWidth(word)
		}
		if line = strings.TrimRight(line, " "); line != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

// textWidth is the width of the widest line. ASCII spares runewidth from building its tables.
func textWidth(text string) (width int) {
	for line := range strings.SplitSeq(text, "\n") {
		if strings.ContainsFunc(line, func(r rune) bool { return r > unicode.MaxASCII }) {
			width = max(width, ruler().StringWidth(line))
		} else {
			width = max(width, len(line))
		}
	}
	return width
}

// ruler measures alike in every locale, which runewidth's default does not.
func ruler() *runewidth.Condition { return &runewidth.Condition{StrictEmojiNeutral: true} }
