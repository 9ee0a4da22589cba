package importer_test

import (
	"fmt"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
)

// table has a description, a person, a date and a tag on each row. Of every ten, four are subtasks and two are blocked.
func table(rows int) string {
	var text strings.Builder
	text.WriteString("ID,Title,Description,Status,Priority,Assignee,Due,Estimate,Tags,Parent,Blocked by\n")
	for i := range rows {
		var parent, blocker string
		switch i % 10 {
		case 1, 2, 3, 4:
			parent = fmt.Sprint(i - i%10)
		case 8, 9:
			blocker = fmt.Sprint(i - 1)
		}
		fmt.Fprintf(&text, "%d,Task %[1]d,What is wrong and how to tell that it is fixed.,Todo,%d,Sam Chen,2027-03-%02d,1.5,area %d,%s,%s\n",
			i, 1+i%4, 1+i%28, i%20, parent, blocker)
	}
	return text.String()
}

// BenchmarkImport reports how much longer 100,000 rows take than 10,000, each into an empty board.
func BenchmarkImport(b *testing.B) {
	for _, dialect := range []storetest.Dialect{storetest.SQLite, storetest.Postgres} {
		b.Run(string(dialect), func(b *testing.B) {
			timed := func(rows int) time.Duration {
				m, text := newTeamOn(b, dialect), table(rows)
				start := time.Now()
				require.Equal(b, rows, m.add(text).Batch.Count(taskqueue.RowDone))
				return time.Since(start)
			}
			var small, large time.Duration
			for b.Loop() {
				small, large = timed(10_000), timed(100_000)
			}
			b.ReportMetric(large.Seconds(), "s/100k")
			b.ReportMetric(float64(large)/float64(small), "x-10k")
		})
	}
}
