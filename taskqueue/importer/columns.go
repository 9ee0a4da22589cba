package importer

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"sync"
	"time"
	"unicode"

	"github.com/clickcrew/clickcrew/internal/duration"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// field is what a column holds.
type field string

const (
	unused       field = ""
	title        field = "title"
	description  field = "description"
	status       field = "status"
	priority     field = "priority"
	assignee     field = "assignee"
	placeholder  field = "placeholder"
	taskType     field = "type"
	due          field = "due"
	start        field = "start"
	estimate     field = "estimate"
	tags         field = "tags"
	id           field = "id"
	parent       field = "parent"
	blockedBy    field = "blocked by"
	custom       field = "custom field"
	customFields field = "custom fields" // a line "Name: value" for each
	dueClock     field = "due time"
	startClock   field = "start time"
	category     field = "status category"
)

// several reports whether a task takes the values of all the columns with this field, and not only those of the best.
func (f field) several() bool {
	return f == assignee || f == placeholder || f == tags || f == id || f == blockedBy || f == customFields
}

// plainHeaders are the headers of each field, best first, as [squash] spells them.
var plainHeaders = map[field][]string{
	title:        {"title", "taskname", "tasktitle", "name", "summary", "task", "subject", "tasks", "item"},
	description:  {"markdowndescription", "markdowncontent", "description", "taskdescription", "details", "notes", "content", "body"},
	status:       {"status", "state"},
	priority:     {"priority"},
	assignee:     {"assignee", "assignees", "assignedto", "assigned", "owner"},
	placeholder:  {"placeholders", "placeholder"},
	taskType:     {"type", "tasktype", "issuetype"},
	due:          {"due", "duedate", "dueon", "deadline"},
	start:        {"start", "startdate", "starton"},
	estimate:     {"estimate", "timeestimate", "timeestimated", "estimatedtime", "estimatedhours"},
	tags:         {"tags", "tag", "labels", "label"},
	id:           {"ref", "key", "customid", "id", "taskid"},
	parent:       {"parent", "parentkey", "parentid", "parenttask"},
	blockedBy:    {"blockedby", "blockers", "dependson", "waitingon", "waitson", "dependencies"},
	customFields: {"customfields"},
	dueClock:     {"duetime"},
	startClock:   {"starttime"},
}

// squash leaves the letters and digits of a name, so that "Due Date" and "due_date" are the same.
func squash(name string) string {
	return strings.Map(func(r rune) rune {
		if unicode.IsLetter(r) || unicode.IsDigit(r) {
			return r
		}
		return -1
	}, match.Fold(name))
}

// column is what a header was taken to mean.
type column struct {
	header string
	field  field
	custom taskqueue.Field
	unit   time.Duration // of an estimate that is a bare number; hours when zero
	rank   int           // among the columns of one field, the lowest is the best
}

// The ranks that the lists of headers are counted from.
const (
	mappedRank = iota * 100
	dialectRank
	plainRank
)

// assign gives each header its meaning. Of several for one field, only the best is read, and any that repeat it.
// Unless the headers are final, the renamings do not count as used.
func (r *reading) assign(headers []string, d dialect, final bool) []column {
	columns := make([]column, len(headers))
	best := map[[2]string]int{}
	key := func(c column) [2]string { return [2]string{string(c.field), c.custom.ID} }
	for i, header := range headers {
		c := r.meaning(header, d)
		if rename := r.renames.ofColumn(header, r.target); rename != nil {
			unit := c.unit
			c, _ = r.target(rename.to)
			c.unit, c.rank, rename.used = cmp.Or(c.unit, unit, unitIn(header)), mappedRank, rename.used || final
		}
		if rank, seen := best[key(c)]; !seen || c.rank < rank {
			best[key(c)] = c.rank
		}
		c.header = header
		columns[i] = c
	}
	for i, c := range columns {
		if !c.field.several() && c.rank > best[key(c)] {
			columns[i].field = unused
		}
	}
	return columns
}

// target reads the field that a header is mapped to. An empty one leaves the column out.
func (r *reading) target(name string) (column, bool) {
	c := r.meaning(name, plain)
	return c, c.field != unused || name == ""
}

var brackets = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(.*?)\s*[(\[](.*)[)\]]$`) })

func (r *reading) meaning(header string, d dialect) column {
	name := squash(header)
	if slices.Contains(d.ignored, name) {
		return r.customColumn(header)
	}
	if f, rank := lookUp(d.headers, name); f != unused {
		return column{field: f, rank: dialectRank + rank, unit: d.unit}
	}
	f, rank := lookUp(plainHeaders, name)
	// The list's own field "Owner" is what such a column means, but its field "Status" is not.
	if c := r.customColumn(header); c.field != unused && name != squash(string(f)) && name != "name" {
		return c
	}
	if name == "timeestimate" && d.format != Table {
		return column{field: f, rank: plainRank + rank, unit: time.Millisecond} // as ClickUp's API has it
	}
	if f != unused {
		return column{field: f, rank: plainRank + rank}
	}
	if name, ok := strings.CutPrefix(header, "custom_fields."); ok {
		return r.customColumn(name)
	}
	parts := brackets().FindStringSubmatch(match.Fold(header))
	switch {
	case parts == nil || len(header) > longestHeader:
		return column{}
	case slices.Contains(customPrefixes, squash(parts[1])): // Jira's "Custom field (Team)"
		if c := r.meaning(parts[2], plain); c.field == custom || c.field == start {
			return c
		}
		return r.customColumn(parts[2])
	case d.format != Table:
		return column{}
	}
	c := r.meaning(parts[1], d) // a remark, as in "Estimate (hours)" or "Team (drop down)"
	c.unit, c.rank = unitIn(header), c.rank+plainRank
	if c.field == estimate && c.unit == 0 { // points or days, which are no length of time
		return column{}
	}
	return c
}

const longestHeader = 200

func lookUp(headers map[field][]string, name string) (field, int) {
	for f, names := range headers {
		if rank := slices.Index(names, name); rank >= 0 {
			return f, rank
		}
	}
	return unused, 0
}

func (r *reading) customColumn(name string) column {
	for _, same := range []func(string) string{match.Fold, squash} {
		want := same(name)
		if i := slices.IndexFunc(r.list.Fields, func(f taskqueue.Field) bool { return same(f.Name) == want }); i >= 0 && want != "" {
			return column{field: custom, custom: r.list.Fields[i], rank: plainRank}
		}
	}
	return column{}
}

// unitIn returns the unit that a header such as "Estimate (min)" gives in brackets, or 0.
func unitIn(header string) time.Duration {
	parts := brackets().FindStringSubmatch(match.Fold(header))
	if parts == nil {
		return 0
	}
	unit, _ := duration.Parse("1"+strings.TrimPrefix(parts[2], "in "), 0) // 0 for any other remark
	return unit
}
