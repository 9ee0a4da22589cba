package console

import (
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/importer"
)

// planView is what the template "plan-result" shows.
type planView struct {
	Rows   []planRow
	Hidden int
	Notes  []string
}

type planRow struct {
	taskqueue.RowResult
	Parent    string
	BlockedBy string
}

// addPlan creates the tasks of pasted text, or only shows what they would be. Pasting it again adds only what is new.
func addPlan(ctx context.Context, v *visit, o *outcome) error {
	preview := v.value("preview") != ""
	options := importer.Options{DryRun: preview, DateOrder: importer.DateOrder(v.value("date-order")), Map: tidy(strings.Split(v.text("map"), "\n"))}
	result, err := importer.Import(ctx, v.editor(o), v.value("list"), strings.NewReader(v.text("text")), options)
	if len(result.Batch.Rows) == 0 {
		return err
	}
	if preview {
		o.sayf("This would add %s.", count(result.Batch.Count(taskqueue.RowPlanned), "task"))
	} else {
		o.sayf("Added %s.", count(result.Batch.Count(taskqueue.RowDone), "task"))
	}
	if known := result.Batch.Count(taskqueue.RowAlready); known > 0 {
		o.sayf("%s The list already had %s of this plan.", o.Message, count(known, "task"))
	}
	o.KeepInput = preview
	if shown := o.showResult(v, "plan-result", viewPlan(result)); err == nil {
		err = shown
	}
	return err
}

func viewPlan(result importer.Result) planView {
	titles := map[string]string{}
	for _, row := range result.Tasks {
		titles[row.Ref] = row.Title
	}
	titleOf := func(refs ...string) string {
		refs = tidy(refs)
		for i, ref := range refs {
			if title, inPlan := titles[ref]; inPlan {
				refs[i] = title
			}
		}
		return strings.Join(refs, ", ")
	}
	shown := min(len(result.Tasks), pageLength)
	view := planView{Hidden: len(result.Tasks) - shown, Notes: result.Notes}
	for i, row := range result.Tasks[:shown] {
		view.Rows = append(view.Rows, planRow{RowResult: result.Batch.Rows[i], Parent: titleOf(row.Parent), BlockedBy: titleOf(row.BlockedBy...)})
	}
	return view
}
