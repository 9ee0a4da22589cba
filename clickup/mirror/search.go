package mirror

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/clickup/tasksearch"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/words"
	"github.com/clickcrew/clickcrew/pagination"
)

// Search gives the best hits in the mirror as it is, archived lists included. Call [Mirror.Refresh] first.
// Names gives the time and the zones for a filter by what is overdue. It may be nil for any other query.
func (m *Mirror) Search(ctx context.Context, q search.Query, names *resolve.Resolver) (results search.Results, _ error) {
	if err := q.Check(); err != nil {
		return results, err
	}
	where, err := m.entryConditions(ctx, q, names)
	if err != nil {
		return results, err
	}
	query, limit := words.Parse(q.Sought()), cmp.Or(q.Limit, search.DefaultLimit)
	err = m.read(ctx, func(f *file) error {
		best, err := rank(ctx, f, query, where, limit+1)
		if err != nil {
			return err
		}
		results.More = len(best) > limit
		results.Hits, err = describe(ctx, f, query, best[:min(len(best), limit)])
		return err
	})
	return results, err
}

// entryConditions selects from the table of entries. It has no condition if the query has only text.
func (m *Mirror) entryConditions(ctx context.Context, q search.Query, names *resolve.Resolver) (where conditions, _ error) {
	all := []search.Kind{search.Task, search.Comment, search.Doc}
	if kinds := slices.DeleteFunc(slices.Clone(all), func(kind search.Kind) bool { return !q.Wants(kind) }); len(kinds) < len(all) {
		where.add(`kind`+among, toJSON(kinds))
	}
	filter := q.Tasks()
	tasks, err := taskConditions(filter)
	sifts := filter.Overdue || filter.Blocked || filter.Unassigned || len(filter.GroupIDs) > 0
	if err != nil || len(tasks.all) == 0 && !sifts {
		return where, err
	}
	if sifts {
		ids, err := m.sift(ctx, filter, tasks, names)
		if err != nil {
			return where, err
		}
		tasks = conditions{}
		tasks.add(`tasks.id`+among, toJSON(ids))
	}
	var docs conditions
	spaces, folders, lists := placeKeys(filter)
	for _, keys := range [][]string{spaces, folders, lists} {
		anyOf(&docs, `docs.place IN `+placesUnder, keys)
	}
	where.add(`iif(kind = 'doc', EXISTS (SELECT 1 FROM docs WHERE docs.id = owner AND `+docs.String()+`),
		EXISTS (SELECT 1 FROM tasks WHERE tasks.id = owner AND `+tasks.String()+`))`, slices.Concat(docs.args, tasks.args)...)
	return where, nil
}

// sift returns the ids of the tasks that pass the filters which only a Finder can judge.
func (m *Mirror) sift(ctx context.Context, filter tasksearch.Query, narrowed conditions, names *resolve.Resolver) ([]string, error) {
	if filter.Overdue && names == nil {
		return nil, fmt.Errorf("%w: a search for what is overdue needs a resolver, for the time zone", clickup.ErrInvalid)
	}
	candidates, err := m.selectTasks(ctx, narrowed, "number")
	if err != nil {
		return nil, err
	}
	matches, err := tasksearch.Finder{Source: chosen{m, candidates}, Names: names}.Find(ctx, filter)
	if err != nil {
		return nil, err
	}
	ids := []string{}
	for task, err := range matches.All(ctx) {
		if err != nil {
			return nil, err
		}
		ids = append(ids, strings.Clone(task.ID))
	}
	return ids, nil
}

// chosen is a Source whose tasks were chosen beforehand.
type chosen struct {
	*Mirror
	tasks pagination.Pager[clickup.Task]
}

func (c chosen) Tasks(context.Context, tasksearch.Query) (pagination.Pager[clickup.Task], error) {
	return c.tasks, nil
}

// rank returns the numbers of the best entries.
func rank(ctx context.Context, f *file, query words.Query, where conditions, limit int) ([]int64, error) {
	if query.Literal != "" { // the index has only words
		where.add(`instr(title, ?) OR instr(body, ?)`, query.Literal, query.Literal)
		return column[int64](ctx, f.reader, `SELECT number FROM entries WHERE `+where.String()+` ORDER BY updated DESC LIMIT ?`, append(where.args, limit)...)
	}
	from := `words`
	if len(where.all) > 0 {
		from += ` CROSS JOIN entries ON entries.number = words.rowid`
	}
	where.add(`words MATCH ?`, expression(query))
	order := fmt.Sprintf(`bm25(words, %d, %d, %d)`, words.KeyWeight, words.TitleWeight, words.BodyWeight)
	return column[int64](ctx, f.reader, `SELECT words.rowid FROM `+from+` WHERE `+where.String()+` ORDER BY `+order+` LIMIT ?`, append(where.args, limit)...)
}

// expression writes a query for FTS5. Every term is quoted, and no word holds a quote, so none is read as syntax.
func expression(query words.Query) string {
	var terms []string
	for _, term := range query.Terms {
		phrase := `"` + strings.Join(term.Words, " ") + `"`
		if term.Prefix { // a whole word matches both ways, and so ranks above a longer one
			phrase = "(" + phrase + " OR " + phrase + "*)"
		}
		terms = append(terms, phrase)
	}
	return strings.Join(terms, " AND ")
}

// describe makes hits of entries. A path has at most four places: a space, a folder, a subfolder and a list.
func describe(ctx context.Context, f *file, query words.Query, numbers []int64) ([]search.Hit, error) {
	type row struct {
		search.Hit
		body    string
		updated int64
	}
	rows, err := collect(ctx, f.reader, func(r *row) []any {
		return []any{&r.Kind, &r.ID, &r.updated, &r.body, &r.TaskID, &r.DocID, &r.CustomID, &r.Status, &r.Name, &r.Place}
	}, `SELECT hit.kind, hit.id, hit.updated, hit.body,
			iif(hit.kind = 'comment', hit.owner, ''), coalesce(docs.id, ''), coalesce(custom_id, ''), coalesce(status, ''),
			coalesce(nullif(hit.title, ''), docs.name, (SELECT title FROM entries WHERE owner = hit.owner AND kind = 'task'), ''),
			concat_ws('/', nullif(p4.name, ''), nullif(p3.name, ''), nullif(p2.name, ''), nullif(p1.name, ''), docs.name)
		FROM json_each(?) AS best CROSS JOIN entries AS hit ON hit.number = best.value
		LEFT JOIN tasks ON tasks.id = hit.owner LEFT JOIN docs ON docs.id = hit.owner
		LEFT JOIN places AS p1 ON p1.key = coalesce(list, place) LEFT JOIN places AS p2 ON p2.key = p1.parent
		LEFT JOIN places AS p3 ON p3.key = p2.parent LEFT JOIN places AS p4 ON p4.key = p3.parent
		ORDER BY best.key`, toJSON(numbers))
	return each.Of(rows, func(r row) search.Hit {
		if r.updated != 0 {
			r.Updated = clickup.At(time.UnixMilli(r.updated))
		}
		r.Snippet = query.Snippet(cmp.Or(strings.TrimSpace(r.body), r.Name))
		return r.Hit
	}), err
}
