package importer

import (
	"fmt"
	"path"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// reading is a file on its way to being a plan.
type reading struct {
	list    taskqueue.ListDetail
	now     time.Time
	order   DateOrder
	renames renames
	names   *names

	format  Format
	records []record
	unused  []string
	notes   []string
	faults  taskqueue.RowErrors
}

// record is one task of the file. Until they are linked, its Parent and BlockedBy are as the file has them.
type record struct {
	plan.Row
	ids    []string           // what the file calls it; the first is its Ref
	listed *taskqueue.TaskRef // set if the file's id is that of a task in the list
}

// read finds the records of a file. Its error is about the file as a whole, and the faults of rows are in the reading.
func read(text string, list taskqueue.ListDetail, now time.Time, opts Options) (_ *reading, err error) {
	r := &reading{list: list, now: now, order: opts.DateOrder}
	if err := opts.DateOrder.validate(); err != nil {
		return nil, err
	}
	if r.renames, err = parseRenames(opts.Map); err != nil {
		return nil, err
	}
	r.names = newNames(list, r.renames)
	if err := r.readRecords(text, strings.ToLower(path.Ext(opts.Name))); err != nil {
		return nil, err
	}
	if len(r.records) == 0 {
		return nil, taskqueue.Invalidf("the file has no tasks")
	}
	r.notes = append(r.notes, r.names.notes()...)
	return r, r.renames.checkUsed()
}

func (r *reading) readRecords(text, extension string) error {
	if text = unfence(text); strings.TrimSpace(text) == "" {
		return nil
	}
	if extension == ".json" || looksLikeJSON(text) {
		s, err := r.readJSON(text)
		if err != nil {
			return err
		}
		return r.readSheet(s)
	}
	header := r.findHeader(text)
	isTable := extension == ".csv" || extension == ".tsv"
	// One known word alone on a line, such as "Tasks", is as likely to head an outline.
	if first := firstBullet(text); first > 0 && !isTable && (header.known < 2 || first <= header.line) {
		return r.readOutline(text)
	}
	if header.known == 0 {
		return noHeader(text)
	}
	s, err := r.readTable(text, header)
	if err != nil {
		return err
	}
	return r.readSheet(s)
}

// unfence empties the lines of a code fence around the whole text, as a chat's answer has. Lines keep their numbers.
func unfence(text string) string {
	const fence = "```"
	opening, rest, _ := strings.Cut(strings.TrimSpace(text), "\n")
	inside, closed := strings.CutSuffix(rest, "\n"+fence)
	if !strings.HasPrefix(opening, fence) || !closed {
		return text
	}
	return text[:strings.Index(text, fence)] + "\n" + inside + "\n"
}

func (r *reading) rows() []plan.Row {
	return each.Of(r.records, func(rec record) plan.Row { return rec.Row })
}

// fault reports a fault of the latest record.
func (r *reading) fault(err error) { r.faultIn(len(r.records)-1, err) }

func (r *reading) faultIn(row int, err error) { r.faults.Add(row, r.records[row].Place, err) }

// noteOf adds a note about some items, if there are any. The format has one %s, for a list of the first few.
func (r *reading) noteOf(format string, items []string) {
	if len(items) > 0 {
		r.notes = append(r.notes, fmt.Sprintf(format, some(items, 10)))
	}
}

func some(items []string, most int) string {
	if len(items) > most {
		return fmt.Sprintf("%s, and %d more", strings.Join(items[:most], ", "), len(items)-most)
	}
	return strings.Join(items, ", ")
}

func quote(text string) string { return fmt.Sprintf("%.100q", text) }

func linePlace(number int) string { return fmt.Sprint("line ", number) }
