package importer

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// series is the ids of one file, in all its versions. Any two files that people write may each have a task 1.
type series struct {
	prefix   string                        // what goes before an id in an Identity
	known    map[string]string             // the ids of the tasks that earlier imports made, by the file's id
	tasks    map[string]*taskqueue.TaskRef // what earlier imports made and can still be read, by id
	formerID map[*record]string            // for each record that has the title of one of them
}

// identifyByID replaces the identities of the records that have ids, in a file that a person wrote.
// Such ids are often row numbers, which all change when a row is put in, so a title counts for more.
func (r *reading) identifyByID(ctx context.Context, h *history) (series, error) {
	records := r.withIDs()
	s, err := r.findSeries(ctx, h, records)
	if err != nil {
		return s, err
	}
	var rest []*record
	var renumbered, retitled []string
	for _, rec := range records {
		id, found := s.formerID[rec]
		if !found {
			rest = append(rest, rec)
			continue
		}
		rec.Identity = s.prefix + id
		if id != rec.name() {
			renumbered = append(renumbered, rec.Place)
		}
	}
	// A row may have been imported before the file had ids.
	byTitle, err := h.imported(ctx, "", each.Of(rest, func(rec *record) string { return rec.Identity }))
	for _, rec := range rest {
		task := s.tasks[rec.name()]
		if byTitle[rec.Identity] != "" || task != nil && len(renumbered) > 0 {
			continue
		}
		rec.Identity = s.prefix + rec.name()
		if task != nil {
			retitled = append(retitled, rec.takenFor(task))
		}
	}
	r.noteOf("These rows had other ids in an earlier import, and were known by their titles: %s.", renumbered)
	r.noteOf(retitledNote, retitled)
	return s, err
}

// findSeries returns the first series that has the file's ids for much the same titles, or not at all.
func (r *reading) findSeries(ctx context.Context, h *history, records []*record) (series, error) {
	own := each.Of(records, (*record).name)
	ids := slices.Concat(own, idsAfter(own))
	for number := 1; ; number++ {
		s := series{prefix: fmt.Sprint("id", number, ":")}
		known, err := h.imported(ctx, s.prefix, ids)
		if err != nil {
			return s, err
		}
		if !slices.ContainsFunc(own, func(id string) bool { return known[id] != "" }) {
			if number > 1 {
				r.notes = append(r.notes, "An earlier import had the same ids for other titles, so this counts as another file.")
			}
			return s, nil
		}
		s.known = known
		if s.tasks, err = h.find(ctx, ids, known); err != nil {
			return s, err
		}
		s.pair(records, ids)
		compared := slices.DeleteFunc(slices.Clone(own), func(id string) bool { return s.tasks[id] == nil })
		if alike(len(s.formerID), len(compared)) {
			return s, nil
		}
	}
}

// pair gives each record a task that has its title: the one with its id if it can, and otherwise the first that is left.
func (s *series) pair(records []*record, ids []string) {
	s.formerID = map[*record]string{}
	kept := map[string]bool{}
	for _, rec := range records {
		if task := s.tasks[rec.name()]; task != nil && match.Fold(task.Title) == match.Fold(rec.Title) {
			s.formerID[rec], kept[rec.name()] = rec.name(), true
		}
	}
	left := map[string][]string{} // ids, by title
	for _, id := range ids {
		if task := s.tasks[id]; task != nil && !kept[id] {
			title := match.Fold(task.Title)
			left[title] = append(left[title], id)
		}
	}
	for _, rec := range records {
		if title := match.Fold(rec.Title); !kept[rec.name()] && len(left[title]) > 0 {
			s.formerID[rec], left[title] = left[title][0], left[title][1:]
		}
	}
}

// idsAfter counts on from the last of some ids, as a longer version of their file would have.
func idsAfter(ids []string) (more []string) {
	const count = 100
	if len(ids) == 0 {
		return nil
	}
	last := ids[len(ids)-1]
	stem := strings.TrimRight(last, "0123456789")
	digits := last[len(stem):]
	for i := 1; i <= count && digits != ""; i++ {
		if id := fmt.Sprintf("%s%0*d", stem, len(digits), number(digits)+i); !slices.Contains(ids, id) {
			more = append(more, id)
		}
	}
	return more
}
