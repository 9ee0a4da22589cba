package markdown

import (
	"slices"
	"strings"

	"github.com/yuin/goldmark/ast"
)

// tableHTML renders a paragraph whose second line is a row of dashes. It reports false for any other.
func tableHTML(paragraph string) (string, bool) {
	lines := strings.Split(strings.TrimSpace(paragraph), "\n")
	if len(lines) < 2 || !strings.Contains(lines[1], "|") {
		return "", false
	}
	notDashes := func(cell string) bool { return !strings.Contains(cell, "-") || strings.Trim(cell, ":-") != "" }
	if dashes := cells(lines[1]); len(dashes) != len(cells(lines[0])) || slices.ContainsFunc(dashes, notDashes) {
		return "", false
	}
	var out strings.Builder
	out.WriteString(`<table tabindex="0">`) // so that a wide one can be scrolled by keyboard
	for i, line := range slices.Delete(lines, 1, 2) {
		out.WriteString("<tr>")
		for _, cell := range cells(line) {
			name := "td"
			if i == 0 && cell != "" {
				name = "th"
			}
			out.WriteString("<" + name + ">" + cellHTML(cell) + "</" + name + ">")
		}
		out.WriteString("</tr>")
	}
	return out.String() + "</table>", true
}

// cells splits a row at each bar that has no backslash before it.
func cells(line string) []string {
	const escapedBar = "\x00"
	line = strings.ReplaceAll(strings.ReplaceAll(strings.TrimSpace(line), escapedBar, ""), `\|`, escapedBar)
	row := strings.Split(strings.TrimSuffix(strings.TrimPrefix(line, "|"), "|"), "|")
	for i, cell := range row {
		row[i] = strings.ReplaceAll(strings.TrimSpace(cell), escapedBar, "|")
	}
	return row
}

// cellHTML keeps a cell that looks like the start of a block, such as "-" or "# 1", as text.
func cellHTML(cell string) string {
	r := renderer{source: []byte(cell + "\n")}
	if first := Parse(r.source).FirstChild(); first != nil && first.Kind() == ast.KindParagraph {
		r.children(first)
	} else {
		r.pending.WriteString(cell)
		r.flush()
	}
	return r.out.String()
}
