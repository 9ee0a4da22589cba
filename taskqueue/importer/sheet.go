package importer

import (
	"fmt"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// sheet is a table or a JSON array, before its columns have a meaning.
type sheet struct {
	dialect
	delimiter rune
	headers   []string
	rows      []row
}

type row struct {
	place string
	cells []cell // only those that are not empty
	fault error

	nestedIn *row // in JSON, the task that has this one among its subtasks
}

type cell struct {
	column int
	text   string
}

// readSheet makes a record of each row.
func (r *reading) readSheet(s sheet) error {
	r.format = s.format
	columns := r.assign(s.headers, s.dialect, true)
	if len(s.rows) > 0 && !slices.ContainsFunc(columns, func(c column) bool { return c.field == title }) {
		return taskqueue.Invalidf(`no task has a "title": give each one, or name its key with --map "KEY=title"`)
	}
	v := values{reading: r, sheet: s, columns: columns, skipped: map[string]bool{}, decimalCommas: s.hasDecimalCommas(columns)}
	for _, c := range columns {
		if c.field == unused && c.header != "" {
			v.skip(c.header)
		}
	}
	first := map[string]int{} // the row that each id was first on
	var repeated []string
	r.records = make([]record, 0, len(s.rows))
	for i, row := range s.rows {
		ids := v.ids(row)
		if row.fault != nil { // its cells cannot be trusted, so it only stands in for those that name it
			r.records = append(r.records, record{Row: plan.Row{Place: row.place, Task: plan.Task{Title: row.place}}, ids: ids})
			r.fault(row.fault)
			continue
		}
		if len(ids) > 0 {
			earlier, seen := first[ids[0]]
			// ClickUp exports a task once for each list that it is in.
			if seen && (s.format.exported() || slices.Equal(s.rows[earlier].cells, row.cells)) {
				repeated = append(repeated, row.place)
				continue
			}
			if seen {
				row.fault, ids = fmt.Errorf("its id %s is also that of %s: give each task its own", quote(ids[0]), s.rows[earlier].place), nil
			} else {
				first[ids[0]] = i
			}
		}
		r.records = append(r.records, record{Row: plan.Row{Place: row.place}, ids: ids})
		if row.fault != nil {
			r.fault(row.fault)
		}
		v.fill(&r.records[len(r.records)-1].Task, row)
	}
	r.noteOf("Passed over what repeats an earlier task: %s.", repeated)
	if len(r.unused) > 0 {
		r.notes = append(r.notes, fmt.Sprintf(`Unused columns: %s. To read one, add --map "HEADER=FIELD".`, some(each.Of(r.unused, quote), 200)))
	}
	return nil
}
