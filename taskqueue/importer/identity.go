package importer

import (
	"context"
	"errors"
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
func (r *reading) recognise(ctx context.Context, editor plan.Editor, x index) (map[string]string, error) {
	editor.Note, editor.Progress = nil, nil
	prefix, again, err := r.prefix(ctx, editor)
	if err != nil {
		return nil, err
	}
	occurrences := map[string]int{}
	absent := map[string]bool{}
	for i := range r.records {
		rec := &r.records[i]
		parentTitle := rec.Parent
		if other, ok := x.find(rec.Parent); ok && other >= 0 && rec.Parent != "" {
			parentTitle = r.records[other].Title
		}
		if len(rec.ids) > 0 {
			rec.Identity = prefix + rec.ids[0]
		} else {
			key := fmt.Sprintf("title:%q/%q", match.Fold(parentTitle), match.Fold(rec.Title))
			occurrences[key]++
			rec.Identity = fmt.Sprint(key, "#", occurrences[key])
		}
		for _, name := range append([]string{rec.Parent}, rec.BlockedBy...) {
			if _, ok := x.find(name); !ok && name != "" {
				absent[name] = true
			}
		}
	}
	earlier := map[string]string{}
	if r.format.exported() || r.format == OwnOutput {
		if earlier, err = r.imported(ctx, editor, prefix, slices.Sorted(maps.Keys(absent))); err != nil {
			return nil, err
		}
	}
	if again { // the file's ids are another tracker's, even where they look like the list's keys
		return earlier, nil
	}
	return earlier, r.findListed(ctx, editor.Board, absent, earlier)
}

// prefix returns what goes before an id in an Identity. A tracker's ids are the same in every export, but any two
// files that people write may each have a task 1. So ids that an import has used for other titles start a new series.
// again says that an earlier import has used the series.
func (r *reading) prefix(ctx context.Context, editor plan.Editor) (prefix string, again bool, _ error) {
	if r.format.exported() {
		return strings.ToLower(strings.TrimSuffix(string(r.format), " export")) + ":", false, nil
	}
	const mostAsked, mostRead = 1000, 9
	var ids []string
	titles := map[string]string{}
	for _, rec := range r.records {
		if len(rec.ids) > 0 && len(ids) < mostAsked {
			ids, titles[rec.ids[0]] = append(ids, rec.ids[0]), rec.Title
		}
	}
	for series := 1; ; series++ {
		prefix = fmt.Sprint("id", series, ":")
		known, err := r.imported(ctx, editor, prefix, ids)
		if err != nil {
			return "", false, err
		}
		var compared likeness
		for _, id := range ids {
			if known[id] == "" || compared.all == mostRead {
				continue
			}
			task, err := editor.Board.Task(ctx, known[id])
			if errors.Is(err, taskqueue.ErrNotFound) {
				continue
			} else if err != nil {
				return "", false, err
			}
			compared.add(task.Title, titles[id])
		}
		if compared.alike() {
			return prefix, len(known) > 0, nil
		}
	}
}

// likeness counts the titles that a file and the list agree on, among tasks with the same id.
type likeness struct{ same, all int }

func (l *likeness) add(a, b string) {
	l.all++
	if match.Fold(a) == match.Fold(b) {
		l.same++
	}
}

// alike allows for tasks that have been renamed since, here or there.
func (l likeness) alike() bool { return 3*l.same >= l.all }

// imported returns the tasks that earlier imports made for some of a file's ids. A dry run is how a board tells.
func (r *reading) imported(ctx context.Context, editor plan.Editor, prefix string, ids []string) (map[string]string, error) {
	tasks := map[string]string{}
	if len(ids) == 0 {
		return tasks, nil
	}
	rows := make([]plan.Row, len(ids))
	for i, id := range ids {
		rows[i] = plan.Row{Task: plan.Task{Title: "Any"}, Identity: prefix + id}
	}
	batch, err := editor.CreateMany(ctx, plan.Plan{List: r.list.ID, Rows: rows, DryRun: true})
	for i, result := range batch.Rows {
		if result.ID != "" {
			tasks[ids[i]] = result.ID
		}
	}
	return tasks, err
}

// findListed marks the records that are tasks of the list itself, as when a listing comes back with some rows added.
// It also adds to earlier those of absent that the list has.
func (r *reading) findListed(ctx context.Context, board taskqueue.Tasks, absent map[string]bool, earlier map[string]string) error {
	couldBeTask := func(rec record) bool {
		return len(rec.ids) > 0 && strings.ContainsFunc(rec.ids[0], unicode.IsLetter) && strings.ContainsFunc(rec.ids[0], unicode.IsDigit)
	}
	if r.format == JiraExport || r.format == LinearExport || !slices.ContainsFunc(r.records, couldBeTask) {
		return nil
	}
	listed := map[string]*taskqueue.TaskRef{}
	for query := (taskqueue.TaskQuery{ListID: r.list.ID, IncludeDone: true, Limit: 2000}); ; {
		page, err := board.Tasks(ctx, query)
		if err != nil {
			return fmt.Errorf("reading the tasks that the list has: %w", err)
		}
		for _, task := range page.Tasks {
			ref := task.Ref()
			listed[task.ID], listed[task.Key] = &ref, &ref
		}
		if query.Cursor = page.NextCursor; query.Cursor == "" {
			break
		}
	}
	var compared likeness
	for _, rec := range r.records {
		if task := listed[rec.name()]; task != nil {
			compared.add(task.Title, rec.Title)
		}
	}
	if compared.all == 0 || !compared.alike() { // it is another board's list, with the same key
		return nil
	}
	for i := range r.records {
		r.records[i].listed = listed[r.records[i].name()]
	}
	for name := range absent {
		if task := listed[name]; task != nil {
			earlier[name] = task.ID
		}
	}
	return nil
}
