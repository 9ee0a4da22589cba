package sqlboard

import (
	"bufio"
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/taskqueue/internal/sqldb"
)

// exportFormat changes only if an export could no longer be read as before. It may gain sections and keys.
const exportFormat = 1

// Export writes the whole board, as of one moment, as a JSON object with an array of flat records for each kind of thing.
// It holds every workspace, what is private and the Trash, but no token or claim id. It streams, a record to a line.
// [Store.Import] reads it back.
func (s *Store) Export(ctx context.Context, w io.Writer) error {
	out := bufio.NewWriter(w)
	fmt.Fprintf(out, `{"format":%d,"exported":%q`, exportFormat, s.now().UTC().Format(time.RFC3339))
	err := s.db.View(ctx, func(tx sqldb.Querier) error {
		for _, section := range sections() {
			if err := section.write(ctx, tx, out); err != nil {
				return err
			}
		}
		return nil
	})
	if err != nil {
		return err
	}
	fmt.Fprintln(out, "}")
	return out.Flush()
}

func (s section) write(ctx context.Context, q sqldb.Querier, out *bufio.Writer) error {
	values, scanners, selected := make([]any, len(s.columns)), make([]any, len(s.columns)), make([]string, len(s.columns))
	for i, c := range s.columns {
		scanners[i], selected[i] = c.scan(&values[i]), c.sql
	}
	fmt.Fprintf(out, ",\n%q:[", s.name)
	separator := "\n{"
	err := q.Each(ctx, func(row sqldb.Row) error {
		if err := row.Scan(scanners...); err != nil {
			return err
		}
		for i, c := range s.columns {
			value, err := json.Marshal(values[i])
			if err != nil {
				return err
			}
			fmt.Fprintf(out, "%s%q:%s", separator, c.key, compact.Printable(string(value))) // JSON leaves some control characters raw
			separator = ","
		}
		separator = ",\n{"
		return out.WriteByte('}') // a bufio.Writer keeps its first error
	}, `SELECT `+strings.Join(selected, ", ")+` FROM `+cmp.Or(s.from, "{"+s.name+"}")+` ORDER BY `+cmp.Or(s.order, "1, 2"))
	fmt.Fprint(out, "]")
	return err
}
