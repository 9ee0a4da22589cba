package importer

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// recognise gives each record the Identity by which the list knows it from an earlier import. It returns the ids of
// the tasks that the file mentions without holding them, and that the list is known to have, by the file's name for each.
//
// Lists remember identities, so their spelling must never change.
func (r *reading) recognise(ctx context.Context, editor plan.Editor, x index) (earlier map[string]string, err error) {
	editor.Note, editor.Progress = nil, nil
	h := &history{editor: editor, listID: r.list.ID}
	r.identifyByTitle(x)
	var s series
	if r.format.exported() { // a tracker's ids are the same in every export
		s.prefix = strings.ToLower(strings.TrimSuffix(string(r.format), " export")) + ":"
		for _, rec := range r.withIDs() {
			rec.Identity = s.prefix + rec.name()
		}
	} else if s, err = r.identifyByID(ctx, h); err != nil {
		return nil, err
	}
	absent := r.absent(x)
	earlier = map[string]string{}
	if r.format.exported() || r.format == OwnOutput {
		if earlier, err = h.imported(ctx, s.prefix, absent); err != nil {
			return nil, err
		}
	}
	// An id that an earlier import has had is the file's own, even where it looks like one of the list's keys.
	others := slices.DeleteFunc(r.withIDs(), func(rec *record) bool { return s.known[rec.name()] != "" })
	return earlier, r.findListed(ctx, h, others, absent, earlier)
}

// identifyByTitle knows each record by its title and its parent's, and tells those that are alike apart by their order.
func (r *reading) identifyByTitle(x index) {
	occurrences := make(map[string]int, len(r.records))
	for i := range r.records {
		rec := &r.records[i]
		parentTitle := rec.Parent
		if other, ok := x.find(rec.Parent); ok && other >= 0 && rec.Parent != "" {
			parentTitle = r.records[other].Title
		}
		key := fmt.Sprintf("title:%q/%q", match.Fold(parentTitle), match.Fold(rec.Title))
		occurrences[key]++
		rec.Identity = fmt.Sprint(key, "#", occurrences[key])
	}
}

func (r *reading) withIDs() (records []*record) {
	for i := range r.records {
		if len(r.records[i].ids) > 0 {
			records = append(records, &r.records[i])
		}
	}
	return records
}

// absent returns the parents and blockers that are not in the file.
func (r *reading) absent(x index) []string {
	names := map[string]bool{}
	for _, rec := range r.records {
		for _, name := range append([]string{rec.Parent}, rec.BlockedBy...) {
			if _, ok := x.find(name); !ok && name != "" {
				names[name] = true
			}
		}
	}
	return slices.Sorted(maps.Keys(names))
}

// findListed marks the records that are tasks of the list itself, as when a listing comes back with some rows added.
// It also adds to earlier those of absent that the list has.
func (r *reading) findListed(ctx context.Context, h *history, records []*record, absent []string, earlier map[string]string) error {
	couldBeTask := func(rec *record) bool {
		return strings.ContainsFunc(rec.name(), unicode.IsLetter) && strings.ContainsFunc(rec.name(), unicode.IsDigit)
	}
	if r.format == JiraExport || r.format == LinearExport || !slices.ContainsFunc(records, couldBeTask) {
		return nil
	}
	listed, err := h.tasks(ctx)
	if err != nil {
		return err
	}
	var same int
	var retitled []string
	for _, rec := range records {
		switch task := listed[rec.name()]; {
		case task == nil:
		case match.Fold(task.Title) == match.Fold(rec.Title):
			same++
		default:
			retitled = append(retitled, rec.takenFor(task))
		}
	}
	if same == 0 || !alike(same, same+len(retitled)) { // it is another board's list, with the same key
		return nil
	}
	r.noteOf(retitledNote, retitled)
	for _, rec := range records {
		rec.listed = listed[rec.name()]
		if rec.listed == nil && couldBeTask(rec) {
			if rec.listed, err = h.moved(ctx, rec.name(), rec.Title); err != nil {
				return err
			}
		}
	}
	for _, name := range absent {
		if task := listed[name]; task != nil {
			earlier[name] = task.ID
		}
	}
	return nil
}

// alike reports whether a file is about some tasks, given how many of their titles it has.
// It allows for those that have been renamed since, here or there.
func alike(same, all int) bool { return 3*same >= all }

const retitledNote = "These rows have the id of a task with another title, and were taken to be that task: %s. Give any that is new an id of its own."

func (rec record) takenFor(task *taskqueue.TaskRef) string {
	return fmt.Sprintf("%s for %s", rec.Place, quote(task.Title))
}
