package richtext

import (
	"cmp"
	"encoding/json"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// tableOf writes a table as markdown, with its first row as the header. It is empty if there are no cells.
func tableOf(table clickup.RunTable) string {
	type place struct{ row, column int }
	cells, rows, columns := map[place]string{}, map[int]bool{}, map[int]bool{}
	for key, cell := range table.Cells {
		var at place
		if _, err := fmt.Sscanf(key, "%d:%d", &at.row, &at.column); err == nil {
			cells[at], rows[at.row], columns[at.column] = cellText(cell), true, true
		}
	}
	if len(cells) == 0 {
		return ""
	}
	// An empty row or column keeps its place, so that an empty header does not make the next row one.
	for i := range table.Rows {
		rows[i+1] = true
	}
	for i := range table.Columns {
		columns[i+1] = true
	}
	var out strings.Builder
	across := slices.Sorted(maps.Keys(columns))
	for i, row := range slices.Sorted(maps.Keys(rows)) {
		for _, column := range across {
			out.WriteString("| " + cells[place{row, column}] + " ")
		}
		out.WriteString("|\n")
		if i == 0 {
			out.WriteString(strings.Repeat("| --- ", len(across)) + "|\n")
		}
	}
	return out.String()
}

// cellText keeps a cell on one line, and its bars from ending it.
func cellText(cell clickup.RunCell) string {
	runs := make([]clickup.CommentRun, len(cell.Content))
	for i, piece := range cell.Content {
		runs[i] = runOf(piece)
	}
	var lines []string
	for _, l := range splitLines(runs) {
		if text := inline(l.spans); text != "" {
			lines = append(lines, text)
		}
	}
	return strings.ReplaceAll(strings.Join(lines, "<br>"), "|", `\|`)
}

// runOf reads a piece of a cell. ClickUp does not document the embedded ones, so one that is not known is kept as its JSON.
func runOf(piece clickup.RunInsert) (run clickup.CommentRun) {
	if json.Unmarshal(piece.Insert, &run.Text) != nil {
		_ = clickup.Unmarshal(piece.Insert, &run) // what does not fit stays empty
		switch {
		case run.Task.ID != "":
			run.Type = clickup.RunTaskMention
		case run.User.ID != 0:
			run.Type = clickup.RunMention
		default:
			run = clickup.CommentRun{Text: cmp.Or(run.Text, string(piece.Insert))}
		}
	}
	run.Attributes = piece.Attributes
	return run
}

// table sets a table off with blank lines, without which markdown would join it to its neighbours.
func (w *writer) table(text string) {
	if !strings.HasSuffix(w.out.String(), "\n\n") {
		w.out.WriteString("\n")
	}
	w.out.WriteString(text + "\n")
	w.levels, w.quoted, w.afterTable = nil, 0, true
}
