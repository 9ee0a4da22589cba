package console_test

import (
	"context"
	"fmt"
	"net/http"
	"regexp"
	"slices"
	"strconv"
	"sync/atomic"
	"testing"
	"time"

	"github.com/jackc/pgx/v5"
	"github.com/jackc/pgx/v5/pgxpool"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
	"github.com/clickcrew/clickcrew/taskqueue/postgres"
)

// fill gives the list so many tasks: half done, a tenth in the backlog, a tenth blocked, and the rest ready.
// The crew's part is the same at any size: 3 questions, 3 reviews and 4 tasks under way.
func (s *site) fill(count int) {
	rows := make([]plan.Row, count)
	for i := range rows {
		rows[i] = plan.Row{Ref: strconv.Itoa(i), Task: plan.Task{
			Title: fmt.Sprintf("Fix fault %d of the sign-in page", i*7919%count), Labels: []string{"api"},
			Priority: []string{"urgent", "high", "normal", "low", ""}[i%7%5], Description: "What is wrong, and how to tell that it is fixed.",
		}}
		switch {
		case i%10 < 5:
			rows[i].State = "Done"
		case i%10 == 5:
			rows[i].State = "Backlog"
		case i%10 == 9:
			rows[i].BlockedBy = []string{strconv.Itoa(i - 1)}
		}
	}
	ok(plan.Editor{Board: s.board}.CreateMany(s.t.Context(), plan.Plan{List: s.listID, Rows: rows}))(s.t)
	for range 3 {
		s.ask(s.claimed("Asked"), "Which way?", "Left", "Right")
		s.complete(s.claimed("In review"), "Done.")
	}
	for range 4 {
		s.claimed("Under way")
	}
}

// weight is what a first visit to a page transfers, compressed and with its assets.
func (b *browser) weight(path string) (bytes int) {
	paths := []string{path}
	for _, asset := range regexp.MustCompile(`"`+prefix+`(/assets/[^"]+)"`).FindAllStringSubmatch(b.html(path), -1) {
		paths = append(paths, asset[1])
	}
	for _, path := range paths {
		bytes += b.send(http.MethodGet, path, nil, "Accept-Encoding", "gzip").Body.Len()
	}
	return bytes
}

// BenchmarkPages gives the time of each page with 100,000 tasks over its time with 1,000, as medians of loads in turn.
func BenchmarkPages(b *testing.B) {
	for _, dialect := range []storetest.Dialect{storetest.SQLite, storetest.Postgres} {
		b.Run(string(dialect), func(b *testing.B) {
			var browsers []*browser
			for _, count := range []int{1000, 100_000} {
				s := newBoardSite(b, dialect.NewStore(b, nil))
				s.fill(count)
				browsers = append(browsers, s.signIn())
			}
			for name, path := range map[string]string{"now": "/", "board": "/board"} {
				const loads = 101
				var times [2][]time.Duration
				for range loads {
					for i, browser := range browsers {
						began := time.Now()
						browser.html(path)
						times[i] = append(times[i], time.Since(began))
					}
				}
				small, large := slices.Sorted(slices.Values(times[0]))[loads/2], slices.Sorted(slices.Values(times[1]))[loads/2]
				b.ReportMetric(float64(large)/float64(small), name+"-100k/1k")
				b.ReportMetric(large.Seconds()*1000, name+"-ms")
				b.ReportMetric(float64(browsers[1].weight(path))/1000, name+"-KB")
			}
		})
	}
}

type queryCounter struct{ atomic.Int64 }

func (c *queryCounter) TraceQueryStart(ctx context.Context, _ *pgx.Conn, _ pgx.TraceQueryStartData) context.Context {
	c.Add(1)
	return ctx
}

func (*queryCounter) TraceQueryEnd(context.Context, *pgx.Conn, pgx.TraceQueryEndData) {}

// BenchmarkTabs counts the statements that PostgreSQL gets for fifty open tabs and for one,
// while the board is idle and while another process adds two tasks a second.
func BenchmarkTabs(b *testing.B) {
	database, queries := storetest.Postgres.NewDatabase(b), &queryCounter{}
	other := database.Store(b, nil)
	config := ok(pgxpool.ParseConfig(database.URL))(b)
	config.ConnConfig.Tracer = queries
	pool := ok(pgxpool.NewWithConfig(b.Context(), config))(b)
	defer pool.Close()
	s := newBoardSite(b, ok(postgres.New(pool, postgres.Options{Schema: database.Schema}))(b))
	s.board = ok(other.Board(b.Context(), s.workspace.Owner(), policy))(b)
	s.fill(1000)
	person := s.signIn()

	cost := func(tabs int, busy bool) (count int64) {
		person.keepOpen(tabs, []string{"/"}, func(func(string) string) {
			time.Sleep(2 * time.Second)
			queries.Store(0)
			for range 40 {
				if busy {
					s.add(taskqueue.NewTask{Title: "Job"})
				}
				time.Sleep(500 * time.Millisecond)
			}
			count = queries.Load()
		})
		require.Positive(b, count)
		return count
	}
	b.ReportMetric(float64(cost(50, false))/float64(cost(1, false)), "idle-50/1")
	b.ReportMetric(float64(cost(50, true))/float64(cost(1, true)), "busy-50/1")
}
