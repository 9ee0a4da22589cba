package importer

import (
	"cmp"
	"context"
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// connect settles which records the list has already, and how they all relate.
func (r *reading) connect(ctx context.Context, editor plan.Editor) error {
	x := r.index()
	for i := range r.records {
		r.records[i].BlockedBy = r.blockers(x, r.records[i].BlockedBy)
	}
	earlier, err := r.recognise(ctx, editor, x)
	if err == nil {
		r.link(x, earlier)
	}
	return err
}

// index finds the record that a parent or a blocker names.
type index struct {
	byID       map[string]int
	byFoldedID map[string]int
	byTitle    map[string]int // -1 for a title that several have
}

func (r *reading) index() index {
	x := index{make(map[string]int, len(r.records)), make(map[string]int, len(r.records)), make(map[string]int, len(r.records))}
	for i, rec := range r.records {
		for _, id := range rec.ids {
			x.byID[id], x.byFoldedID[match.Fold(id)] = i, i
		}
		title := match.Fold(rec.Title)
		if _, taken := x.byTitle[title]; taken {
			x.byTitle[title] = -1
		} else {
			x.byTitle[title] = i
		}
	}
	for i, rec := range r.records { // last, so that a first id wins over another task's second
		x.byID[rec.name()] = i
	}
	return x
}

// name is what the other rows of a plan call a record.
func (rec record) name() string {
	if len(rec.ids) > 0 {
		return rec.ids[0]
	}
	return rec.Place
}

// find returns the record with that id, or else with that title. If several have the title, it is -1.
func (x index) find(name string) (record int, ok bool) {
	if record, ok = x.byID[name]; ok {
		return record, true
	}
	if record, ok = x.byFoldedID[wholeNumber(strings.TrimPrefix(match.Fold(name), "#"))]; ok {
		return record, true
	}
	record, ok = x.byTitle[match.Fold(name)]
	return record, ok
}

// shownTask is a task as our own output mentions one: "AQ-3 Fix the build (Todo)".
var shownTask = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^(\S*\d\S*) .*\(.+\)$`) })

// blockers returns the tasks that some cells name.
func (r *reading) blockers(x index, cells []string) (names []string) {
	for _, cell := range cells {
		for line := range strings.SplitSeq(cell, "\n") {
			if _, whole := x.find(line); whole {
				names = append(names, line)
			} else if shown := shownTask().FindStringSubmatch(line); shown != nil {
				names = append(names, shown[1])
			} else {
				names = append(names, r.split(line)...)
			}
		}
	}
	return names
}

// link gives each record its Ref, and names its parent and blockers by theirs. In a file that a person wrote, any other
// name is left to be an existing task. An export is often a part of a whole, whose keys mean nothing here, so its others are dropped.
func (r *reading) link(x index, earlier map[string]string) {
	var dropped []string
	for i := range r.records {
		rec := &r.records[i]
		refer := func(name string) string {
			other, inFile := x.find(name)
			switch {
			case inFile && other < 0:
				r.faultIn(i, fmt.Errorf("several tasks have the title %s: give them ids, and name one by its id", quote(name)))
				return ""
			case inFile && r.records[other].listed != nil:
				return r.records[other].listed.ID
			case inFile:
				return r.records[other].name()
			case earlier[name] == "" && (r.format.exported() || r.format == OwnOutput):
				dropped = append(dropped, fmt.Sprintf("%s at %s", quote(name), rec.Place))
				return ""
			}
			return cmp.Or(earlier[name], name)
		}
		blockers := rec.BlockedBy
		rec.Ref, rec.BlockedBy = rec.name(), nil
		if rec.Parent != "" {
			rec.Parent = refer(rec.Parent)
		}
		for _, name := range blockers {
			if ref := refer(name); ref != "" {
				rec.BlockedBy = append(rec.BlockedBy, ref)
			}
		}
	}
	r.noteOf("These parents and blockers are not in the file, and were left out: %s.", dropped)
}
