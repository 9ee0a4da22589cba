// Package importer makes tasks of a file: CSV or TSV with a header, a markdown outline, or JSON.
// It knows plain headers, Clickcrew's own output, and the exports of ClickUp, Jira and Linear.
//
// The whole file is checked before the first write. Importing it again adds only what is new,
// which is also how an interrupted import is finished.
package importer

import (
	"context"
	"errors"
	"io"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// A larger file is refused.
const (
	MaxRows  = 100_000
	MaxBytes = 256 << 20
)

// Options say how to read a file. The zero value suits most.
type Options struct {
	// Name is the file's name, if it has one. Its extension settles whether the text is a table or an outline.
	Name string
	// DryRun checks everything, and writes nothing.
	DryRun bool
	// Map holds renamings, each written FROM=TO: a header to a field, or a person, status, priority or type
	// to one that the list has. An empty TO leaves it out. FROM may begin with column:, person:, status:,
	// priority: or type:, and after one of the last four, * stands for all that are unknown.
	Map []string
	// DateOrder says how to read a date such as 03/04/2027. Without it, such a date is refused.
	DateOrder DateOrder
}

// Format is what a file was found to be.
type Format string

// The formats.
const (
	Table         Format = "table"
	Outline       Format = "outline"
	JSON          Format = "JSON"
	OwnOutput     Format = "Clickcrew listing"
	ClickUpExport Format = "ClickUp export"
	JiraExport    Format = "Jira export"
	LinearExport  Format = "Linear export"
)

// Result is what was read, and what became of it.
type Result struct {
	Format Format
	// Tasks are in the file's order. A Parent or BlockedBy is another one's Ref, or a task that exists.
	Tasks []plan.Row
	// Batch has a row for each of Tasks.
	Batch taskqueue.BatchResult
	// Unused are the headers of the columns that were not read.
	Unused []string
	// Notes tell a person, in whole sentences, what was left out or assumed. One of them names Unused.
	Notes []string
}

// Import adds the tasks of a file to a list, which is given by its name, key or id.
//
// If anything is wrong with the file, nothing is written, and the error is [taskqueue.ErrInvalid] and reports every
// fault: see [UnknownNames] and [taskqueue.RowErrors]. With [taskqueue.ErrUnfinished], the Result says what was done.
func Import(ctx context.Context, editor plan.Editor, list string, file io.Reader, opts Options) (Result, error) {
	text, err := readText(file)
	if err != nil {
		return Result{}, err
	}
	found, err := plan.FindList(ctx, editor.Board, list)
	if err != nil {
		return Result{}, err
	}
	// A status or a field that the last try called unknown may have been added since.
	if cache, ok := editor.Board.(plan.Cache); ok {
		cache.Forget()
	}
	detail, err := editor.Board.List(ctx, found.ID)
	if err != nil {
		return Result{}, err
	}
	if editor.Now.IsZero() {
		editor.Now = time.Now()
	}
	r, err := read(text, detail, editor.Now, opts)
	if err != nil {
		return Result{}, err
	}
	if err := r.connect(ctx, editor); err != nil {
		return Result{}, err
	}
	batch, err := r.create(ctx, editor, opts.DryRun)
	return Result{Format: r.format, Tasks: r.rows(), Batch: batch, Unused: r.unused, Notes: r.notes}, err
}

// create writes the records that are not tasks of the list already. After a fault
// in the file it only checks them, so that the other faults are reported with it.
func (r *reading) create(ctx context.Context, editor plan.Editor, dryRun bool) (batch taskqueue.BatchResult, err error) {
	unknown := r.names.unknown()
	faulty := len(unknown)+len(r.faults) > 0
	if faulty {
		editor.Note = nil
	}
	results := make([]taskqueue.RowResult, len(r.records))
	var rows []plan.Row
	var indexes []int // of each row's record
	for i, rec := range r.records {
		if rec.listed != nil {
			results[i] = taskqueue.RowResult{Outcome: taskqueue.RowAlready, ID: rec.listed.ID, Key: rec.listed.Key, Title: rec.Title}
		} else {
			rows, indexes = append(rows, rec.Row), append(indexes, i)
		}
	}
	if len(rows) > 0 {
		batch, err = editor.CreateMany(ctx, plan.Plan{List: r.list.ID, Rows: rows, DryRun: dryRun || faulty})
	}
	if more, ok := errors.AsType[taskqueue.RowErrors](err); ok {
		for _, fault := range more {
			fault.Row = indexes[fault.Row]
			r.faults = append(r.faults, fault)
		}
		err = nil
	}
	if len(r.faults) > 0 {
		err = errors.Join(r.faults.Err(), err)
	}
	if len(unknown) > 0 {
		err = errors.Join(unknown, err)
	}
	if err != nil && !errors.Is(err, taskqueue.ErrUnfinished) {
		return taskqueue.BatchResult{}, err
	}
	for i, result := range batch.Rows {
		results[indexes[i]] = result
	}
	batch.Rows = results
	return batch, err
}
