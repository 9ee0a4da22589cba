package sqlboard

import (
	"bytes"
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"

	"golang.org/x/text/encoding"
	"golang.org/x/text/encoding/unicode"
	"golang.org/x/text/transform"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// Imported counts some of what [Store.Import] restored.
type Imported struct {
	Workspaces, Lists, Tasks, Pages int
	Held                            int // tasks whose claim was open
}

// Import restores what [Store.Export] wrote, in this release or an earlier one, into a store that has no workspace.
// Ids and keys stay as they were, but for the ids of claims. It reads all of r first, and writes in one
// transaction, so after an error the store is still empty. A file that is not a whole export is [taskqueue.ErrInvalid].
func (s *Store) Import(ctx context.Context, r io.Reader) (Imported, error) {
	export, err := readExport(r)
	if err != nil {
		return Imported{}, err
	}
	imported, err := within(ctx, s.db.Update, func(tx sqldb.Querier) (Imported, error) {
		existing, err := lockWorkspaces(ctx, tx)
		if err != nil {
			return Imported{}, err
		}
		if len(existing) > 0 {
			return Imported{}, taskqueue.Invalidf("this database already has the workspace %q, and an export goes only into an empty one: name a new database", existing[0].Name)
		}
		r := &restoration{store: s, tx: tx, ids: map[kind]map[int64]bool{}, claims: map[int64]*claimHistory{}}
		return r.run(ctx, export)
	})
	if s.db.IsDuplicate(err) {
		err = taskqueue.Invalidf("the export has the same record twice: %w", err)
	}
	return imported, err
}

// readExport returns the text of each section.
func readExport(r io.Reader) (export map[string]json.RawMessage, _ error) {
	text, err := io.ReadAll(transform.NewReader(r, unicode.BOMOverride(encoding.UTF8Validator)))
	if err != nil && !errors.Is(err, encoding.ErrInvalidUTF8) {
		return nil, fmt.Errorf("reading the export: %w", err)
	}
	if err == nil {
		err = json.Unmarshal(text, &export)
	}
	switch format := string(export["format"]); {
	case err != nil:
		return nil, taskqueue.Invalidf("this is not what `board export` writes, or not all of it (%w). For a file of tasks, use `work import`", err)
	case format == "":
		return nil, taskqueue.Invalidf("this is not what `board export` writes. For a file of tasks, use `work import`")
	case format != fmt.Sprint(exportFormat):
		return nil, taskqueue.Invalidf("the export has format %.20s, and this version reads format %d: upgrade", format, exportFormat)
	}
	known := []string{"format", "exported"}
	for _, s := range sections() {
		if known = append(known, s.name); export[s.name] == nil && !s.later {
			return nil, taskqueue.Invalidf("the export has no %q: export the board again", s.name)
		}
	}
	return export, onlyKnown(export, known)
}

// onlyKnown refuses what would be lost without a word.
func onlyKnown(object map[string]json.RawMessage, known []string) error {
	for _, key := range slices.Sorted(maps.Keys(object)) {
		if !slices.Contains(known, key) {
			return taskqueue.Invalidf("this version does not know %.100q in an export: upgrade to the version that wrote it", key)
		}
	}
	return nil
}

// restoration is one attempt at an import.
type restoration struct {
	store *Store
	tx    sqldb.Querier

	ids     map[kind]map[int64]bool // those read so far
	awaited []reference             // to records that come later
	claims  map[int64]*claimHistory // by task
	early   bool                    // the first release wrote the export
}

type reference struct {
	kind  kind
	row   int64
	place string
}

// claimHistory is what a task's claims add up to.
type claimHistory struct {
	latest  string
	lasting bool
	holders int
}

func (r *restoration) run(ctx context.Context, export map[string]json.RawMessage) (done Imported, _ error) {
	for _, s := range sections() {
		if err := r.restore(ctx, s, export[s.name]); err != nil {
			return done, err
		}
	}
	for _, ref := range r.awaited {
		if !r.ids[ref.kind][ref.row] {
			return done, taskqueue.Invalidf("%s: the export has no %s", ref.place, ref.kind.id(ref.row))
		}
	}
	if err := r.derive(ctx); err != nil {
		return done, err
	}
	done = Imported{Workspaces: len(r.ids[workspaceKind]), Lists: len(r.ids[listKind]), Tasks: len(r.ids[taskKind]), Pages: len(r.ids[pageKind])}
	if err := r.tx.Loaded(ctx, done.Tasks); err != nil {
		return done, err
	}
	err := r.tx.Row(ctx, `SELECT count(*) FROM {tasks} WHERE hold = 'held'`).Scan(&done.Held)
	return done, err
}

func (r *restoration) restore(ctx context.Context, s section, array json.RawMessage) error {
	if array == nil {
		return nil
	}
	decoder := json.NewDecoder(bytes.NewReader(array))
	if opening, _ := decoder.Token(); opening != json.Delim('[') {
		return taskqueue.Invalidf("%s in the export is not an array", s.name)
	}
	if s.columns[0].key == "id" && s.columns[0].refers != "" {
		r.ids[s.columns[0].refers] = map[int64]bool{}
	}
	tables := s.tables()
	for i := 0; decoder.More(); i++ {
		place := fmt.Sprintf("%s[%d]", s.name, i)
		var object map[string]json.RawMessage
		if decoder.Decode(&object) != nil {
			return taskqueue.Invalidf("%s in the export is not an object", place)
		}
		rec, err := r.read(s, object, place)
		if err != nil {
			return err
		}
		for _, table := range tables {
			if err := table.add(ctx, r.tx, rec); err != nil {
				return err
			}
		}
	}
	for _, table := range tables {
		if err := table.flush(ctx, r.tx); err != nil {
			return err
		}
	}
	if s.columns[0].key == "id" {
		return r.tx.AdvanceSerial(ctx, s.name)
	}
	return nil
}

// read checks a record, since most references have no foreign key to do it.
func (r *restoration) read(s section, object map[string]json.RawMessage, place string) (_ record, err error) {
	rec := make(record, len(s.columns)+1)
	present := 0
	for _, c := range s.columns {
		switch {
		case object[c.key] != nil:
			present++
		case !c.later:
			return nil, taskqueue.Invalidf("%s in the export has no %q", place, c.key)
		case c.key == "last_number":
			r.early = true
		}
		if rec[c.key], err = c.read(object[c.key]); err != nil {
			return nil, taskqueue.Invalidf("%s.%s in the export: %w", place, c.key, err)
		}
	}
	if present < len(object) {
		return nil, onlyKnown(object, slices.Collect(maps.Keys(rec)))
	}
	for _, c := range s.columns {
		row := rec.number(c.key)
		seen, begun := r.ids[c.refers]
		switch {
		case c.refers == "" || row == 0 || c.key == "id" || seen[row]:
		case !begun || c.key == "trashed_with":
			r.awaited = append(r.awaited, reference{c.refers, row, place})
		default: // a parent comes before its subtasks, so none can be its own ancestor
			return nil, taskqueue.Invalidf("%s.%s: the export has no %s before it", place, c.key, c.refers.id(row))
		}
	}
	if first := s.columns[0]; first.key == "id" && first.refers != "" {
		r.ids[first.refers][rec.number("id")] = true
	}
	if s.name == "claims" {
		r.addClaim(rec)
	}
	return rec, nil
}

// addClaim gives a claim a new id. An early export does not say which is the latest, but has them in order of time.
func (r *restoration) addClaim(claim record) {
	id, ended := newClaimID(claim.number("since")), outcome(claim.text("outcome"))
	claim["new_id"] = id
	h := cmp.Or(r.claims[claim.number("task_id")], &claimHistory{})
	r.claims[claim.number("task_id")] = h
	if claim["latest"] == true || r.early && !h.lasting {
		h.latest, h.lasting = id, ended == lasting
	}
	if h.holders++; (ended == completed || ended == released) && !h.lasting {
		h.holders = 0
	}
}
