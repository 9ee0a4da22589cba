package sqlboard

import (
	"cmp"
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// inserter adds rows to one table, several to a statement.
type inserter struct {
	table   string
	columns []string
	values  []func(record) any
	pending []any
}

// tables returns an inserter for each table that a section's records go to, its own first.
func (s section) tables() (tables []*inserter) {
	add := func(table, column string, value func(record) any) {
		table = cmp.Or(table, s.name)
		i := slices.IndexFunc(tables, func(t *inserter) bool { return t.table == table })
		if i < 0 {
			i, tables = len(tables), append(tables, &inserter{table: table})
		}
		tables[i].columns, tables[i].values = append(tables[i].columns, column), append(tables[i].values, value)
	}
	for _, c := range s.columns {
		if !c.unstored {
			add(c.table, c.sql, func(r record) any { return r[c.key] })
		}
	}
	for _, d := range s.derived {
		add(d.table, d.column, d.value)
	}
	return tables
}

// rowsAtOnce is the same for every table, so that a task's texts never go in before the task.
const rowsAtOnce = 8

func (t *inserter) add(ctx context.Context, tx sqldb.Querier, rec record) error {
	for _, value := range t.values {
		t.pending = append(t.pending, value(rec))
	}
	if len(t.pending) < rowsAtOnce*len(t.columns) {
		return nil
	}
	return t.flush(ctx, tx)
}

func (t *inserter) flush(ctx context.Context, tx sqldb.Querier) error {
	if len(t.pending) == 0 {
		return nil
	}
	var args arguments
	var rows []string
	for row := range slices.Chunk(t.pending, len(t.columns)) {
		rows = append(rows, "("+strings.Join(each.Of(row, args.add), ", ")+")")
	}
	t.pending = t.pending[:0]
	_, err := tx.Exec(ctx, `INSERT INTO {`+t.table+`} (`+strings.Join(t.columns, ", ")+`) {OWN_IDS} VALUES `+strings.Join(rows, ", "), args...)
	return err
}
