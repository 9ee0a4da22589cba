package importer

import (
	"cmp"
	"fmt"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// values turns the cells of a sheet into the words that a plan takes.
type values struct {
	*reading
	sheet         sheet
	columns       []column
	skipped       map[string]bool
	decimalCommas bool
}

func (v values) skip(header string) {
	if !v.skipped[header] {
		v.skipped[header], v.unused = true, append(v.unused, header)
	}
}

// blank reports whether a cell only says that there is no value.
func (v values) blank(f field, text string) bool {
	is := func(words ...string) bool {
		return slices.ContainsFunc(words, func(word string) bool { return strings.EqualFold(text, word) })
	}
	switch {
	case f == title:
		return false
	case v.format == ClickUpExport && is("null", "[]"), v.format != JSON && is("-", "–", "—"):
		return true
	case f == description || f == status || f == tags || f == custom:
		return false
	}
	return is("none", "null", "n/a", "tbd", "unassigned", "no priority")
}

// ids returns what a row calls its task, the best first.
func (v values) ids(row row) (ids []string) {
	cells := slices.DeleteFunc(slices.Clone(row.cells), func(c cell) bool { return v.columns[c.column].field != id || v.blank(id, c.text) })
	slices.SortStableFunc(cells, func(a, b cell) int { return v.columns[a.column].rank - v.columns[b.column].rank })
	for _, c := range cells {
		ids = append(ids, wholeNumber(c.text))
	}
	return ids
}

// wholeNumber drops the decimals that a spreadsheet may give an id.
func wholeNumber(id string) string {
	if whole, decimals, _ := strings.Cut(id, "."); whole != "" && strings.Trim(whole, "0123456789") == "" && decimals == "0" {
		return whole
	}
	return id
}

func (v values) fill(task *plan.Task, row row) {
	var single cellsOf
	for _, c := range row.cells {
		col := v.columns[c.column]
		switch {
		case col.field == unused && col.header == "":
			v.skip(fmt.Sprint("column ", c.column+1))
		case col.field == unused || col.field == id || v.blank(col.field, c.text):
		case col.field.several() || col.field == custom:
			v.add(task, col, c.text)
		case single.of(col.field).text == "":
			single = append(single, value{col, c.text})
		case single.of(col.field).text != c.text:
			v.fault(fmt.Errorf("it has two values under %s, %s and %s: keep one", quote(col.header), quote(single.of(col.field).text), quote(c.text)))
		}
	}
	task.Title = strings.Join(strings.FieldsFunc(single.of(title).text, func(r rune) bool { return r == '\n' }), " ")
	task.Description, task.Parent = single.of(description).text, single.of(parent).text
	if outer := row.nestedIn; outer != nil && task.Parent == "" {
		task.Parent = record{Row: plan.Row{Place: outer.place}, ids: v.ids(*outer)}.name()
	}
	if v.format == ClickUpExport {
		task.Description = strings.TrimSpace(strings.ReplaceAll(task.Description, `\n`, "\n"))
	}
	task.State = v.names.state(single.of(status).text, single.of(category).text, row.place)
	task.Priority = v.names.priority(single.of(priority).text, row.place)
	task.Type = v.names.taskType(single.of(taskType).text, row.place)
	task.Due = v.date(single.of(due), single.of(dueClock).text)
	task.Start = v.date(single.of(start), single.of(startClock).text)
	task.Estimate = v.estimate(single.of(estimate))
}

// value is a cell that is not blank.
type value struct {
	column
	text string
}

type cellsOf []value

func (values cellsOf) of(f field) value {
	if i := slices.IndexFunc(values, func(v value) bool { return v.field == f }); i >= 0 {
		return values[i]
	}
	return value{}
}

func (v values) add(task *plan.Task, col column, text string) {
	place := v.records[len(v.records)-1].Place
	switch col.field {
	case assignee:
		people := []string{text} // "Chen, Sam" may be one person
		if v.format != JiraExport && !v.names.knowsPerson(text) {
			people = v.split(text)
		}
		for _, name := range people {
			v.names.assign(task, name, place)
		}
	case placeholder:
		task.Placeholders = append(task.Placeholders, v.split(text)...)
	case tags:
		task.Labels = append(task.Labels, v.split(text)...)
	case blockedBy:
		task.BlockedBy = append(task.BlockedBy, text) // it is split when it is linked, since a title may hold a comma
	case custom:
		v.addField(task, value{col, text})
	case customFields:
		v.addFields(task, text)
	}
}

// split returns the items of a cell. Those of JSON are apart already.
func (r *reading) split(text string) (items []string) {
	if r.format == JSON {
		return []string{text}
	}
	if inner, ok := strings.CutPrefix(text, "["); ok && strings.HasSuffix(inner, "]") { // as ClickUp writes them
		text = strings.ReplaceAll(strings.TrimSuffix(inner, "]"), `"`, "")
	}
	for item := range strings.FieldsFuncSeq(text, func(r rune) bool { return r == ',' || r == ';' || r == '\n' }) {
		if item = strings.TrimSpace(item); item != "" {
			items = append(items, item)
		}
	}
	return items
}

// addFields reads our own column of custom fields. A line that names no field goes on with the value before it.
func (v values) addFields(task *plan.Task, text string) {
	var found []value
	for line := range strings.SplitSeq(text, "\n") {
		name, text, named := strings.Cut(line, ": ")
		if named || len(found) == 0 {
			col := v.assign([]string{"custom_fields." + name}, plain, true)[0]
			found = append(found, value{col, text})
		} else {
			found[len(found)-1].text += "\n" + line
		}
	}
	for _, f := range found {
		if f.field == custom {
			v.addField(task, f)
		} else {
			v.skip(f.header)
		}
	}
}

func (v values) addField(task *plan.Task, f value) {
	kind, text := f.custom.Kind, f.text
	switch {
	case kind != taskqueue.TextField && kind != taskqueue.SelectField && kind != taskqueue.MultiSelectField && v.blank(due, text):
		return
	case kind == taskqueue.DateField:
		text = v.date(f, "")
	case kind == taskqueue.NumberField:
		text = v.number(f)
	case kind == taskqueue.CheckboxField && slices.Contains([]string{"x", "y", "✓", "✔", "☑"}, strings.ToLower(text)):
		text = "true"
	case kind == taskqueue.CheckboxField && slices.Contains([]string{"n", "☐"}, strings.ToLower(text)):
		text = "false"
	case kind == taskqueue.MultiSelectField && !slices.Contains(f.custom.Options, text):
		text = strings.Join(v.split(text), ",")
	}
	earlier := slices.IndexFunc(task.Fields, func(given plan.Field) bool { return given.Name == f.custom.Name })
	switch {
	case text == "" || earlier >= 0 && task.Fields[earlier].Value == text:
	case earlier >= 0 && kind == taskqueue.MultiSelectField: // Jira repeats the column for each option
		task.Fields[earlier].Value += "," + text
	default:
		task.Fields = append(task.Fields, plan.Field{Name: f.custom.Name, Value: text})
	}
}

var withSeconds = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\d+):([0-5]\d):([0-5]\d)$`) })

func (v values) estimate(cell value) string {
	if cell.text == "" {
		return ""
	}
	if cell.text = v.number(cell); cell.text == "" {
		return ""
	}
	length, err := duration.Parse(withSeconds().ReplaceAllString(cell.text, "${1}h ${2}m ${3}s"), cmp.Or(cell.unit, time.Hour))
	if err != nil {
		v.fault(fmt.Errorf("%s: %w", cell.header, err))
	}
	return taskqueue.FormatEstimate(length)
}
