package tool

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/pagination"
)

// Text writes the result for a model: minified JSON, or, if dense, rows as tab-separated
// lines. What else it must know goes to the host's Note. A listing whose later page
// fails, or runs out of time, gives what it has and how to go on.
func (r Result) Text(ctx context.Context, dense bool) (string, error) {
	switch {
	case r.Plain != "":
		return r.Plain, nil
	case r.fields != nil:
	case r.Object != nil:
		text, err := marshal(r.Object)
		return string(text), err
	case r.Message != "" || r.Rows == nil:
		text, err := r.messageJSON()
		return string(text), err
	}
	opts := compact.Options{Format: compact.JSONCompact, Minify: true, Fields: r.fields}
	if dense {
		opts.Format = compact.Dense
	}
	var out strings.Builder
	summary, err := r.writeRows(ctx, &out, opts)
	if err != nil && (summary.Resume == "" || errors.Is(err, context.Canceled)) {
		return "", err
	}
	if err != nil {
		Notef(ctx, "The listing stopped early: %v.", err)
	}
	notes := r.footnotes(r.fields)
	if err != nil || !r.Envelope || summary.Capped {
		notes = append(notes, restNote(ctx, summary, `resume: %q`, "all: true"))
	}
	noteLines(ctx, notes)
	rows := strings.TrimRight(out.String(), "\n")
	if !r.Envelope {
		return rows, nil
	}
	paging, err := marshal(summary)
	if dense {
		return rows + "\npagination: " + string(paging), err
	}
	return `{"items":` + rows + `,"pagination":` + string(paging) + "}", err
}

// Print writes the result for a shell. Fields default to the tool's columns, and the
// result supplies the dates. What else the reader must know goes to the host's Note.
func (r Result) Print(ctx context.Context, w io.Writer, opts compact.Options) error {
	opts.Fields = splitFields(opts.Fields...)
	asJSON := opts.Format == compact.JSON
	if opts.Fields != nil && (asJSON || opts.Format == compact.IDs || r.Rows == nil && r.Object == nil) {
		Notef(ctx, "--fields has no effect on this output. It chooses the columns of table, csv, dense and json-compact.")
		opts.Fields = nil
	}
	switch {
	case r.Object != nil && (asJSON || r.Rows == nil && r.Message == "" && opts.Fields == nil):
		return printJSON(w, r.Object)
	case r.Rows != nil || opts.Fields != nil:
		summary, err := r.writeRows(ctx, w, opts)
		switch rest := restNote(ctx, summary, "--resume %s", "--all"); {
		case err == nil:
			noteLines(ctx, append(r.footnotes(opts.Fields), rest))
		case !errors.As(err, new(writeError)):
			noteLines(ctx, []string{rest})
		}
		return err
	case r.Message == "":
		return nil
	case asJSON:
		text, err := r.messageJSON()
		if err == nil {
			_, err = fmt.Fprintln(w, compact.Printable(string(text)))
		}
		return err
	}
	_, err := fmt.Fprintln(w, compact.Printable(r.Message))
	return err
}

func printJSON(w io.Writer, value any) error {
	text, err := marshal(value)
	var out bytes.Buffer
	if err = cmp.Or(err, json.Indent(&out, text, "", "  ")); err == nil {
		_, err = fmt.Fprintln(w, compact.Printable(out.String()))
	}
	return err
}

// writeError is a failure of the output, after which no position in the listing can be trusted.
type writeError struct{ error }

func (e writeError) Unwrap() error { return e.error }

func (r Result) writeRows(ctx context.Context, w io.Writer, opts compact.Options) (pagination.Summary, error) {
	var none pagination.Summary
	if r.Rows == nil {
		object, err := RowsOf(r.Object)
		if err != nil {
			return none, err
		}
		r.Rows = object.Rows
	}
	chosen := opts.Fields != nil
	if !chosen {
		opts.Fields = r.Columns
	}
	opts.DateLayout, opts.Zone = r.DateLayout, r.Zone
	rows, err := compact.NewWriter(w, opts)
	if err != nil {
		return none, err
	}
	written := false
	summary, err := r.Rows(func(row compact.Row) error {
		written = true
		if err := rows.Write(row); err != nil {
			return writeError{err}
		}
		return nil
	})
	if err != nil && !written && !summary.HasMore {
		return none, err // an empty table would pass for an empty listing
	}
	if closeErr := rows.Close(); closeErr != nil {
		return none, writeError{closeErr}
	}
	if unknown := rows.Unknown(); chosen && unknown != nil {
		Notef(ctx, "%v", unknown)
	}
	return summary, err
}

func (r Result) footnotes(fields []string) []string {
	if r.Footnotes == nil {
		return nil
	}
	return r.Footnotes(fields)
}

// noteLines makes one note of the lines that are not empty.
func noteLines(ctx context.Context, lines []string) {
	if lines = slices.DeleteFunc(lines, func(line string) bool { return line == "" }); len(lines) > 0 {
		Notef(ctx, "%s", strings.Join(lines, "\n"))
	}
}

// restNote says how to go on with a listing. It comes last, since scripts take the resume value from the end.
func restNote(ctx context.Context, summary pagination.Summary, resume, all string) string {
	if summary.Resume == "" {
		return ""
	}
	resume = fmt.Sprintf(resume, summary.Resume)
	switch {
	case summary.Capped && summary.Returned == hostOf(ctx).MaxRows:
		return fmt.Sprintf("Stopped at the cap on rows, after %d items. For the rest, repeat with %s", summary.Returned, resume)
	case summary.Capped:
		return fmt.Sprintf("Stopped at the cap on pages, after %d items; --max-pages raises it. For the rest, repeat with %s", summary.Returned, resume)
	case summary.All || summary.Truncated > 0:
		return fmt.Sprintf("More remains after these %d. For the rest, repeat with %s", summary.Returned, resume)
	}
	return fmt.Sprintf("More remains after these %d. For everything, repeat with %s; for the next page, with %s", summary.Returned, all, resume)
}
