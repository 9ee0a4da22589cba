package compact_test

import (
	"encoding/json"
	"io"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/reftest"
)

var taskOptions = compact.Options{
	Fields:     []string{"id", "name", "status", "priority", "assignees", "due_date", "custom_id?"},
	DateLayout: dateLayout,
}

func recordedTasks(t testing.TB) (page []byte, rows []string) {
	page = reftest.Recorded(t, "ben-tasks-full-page.json")
	var reply struct{ Tasks []json.RawMessage }
	require.NoError(t, json.Unmarshal(page, &reply))
	require.Len(t, reply.Tasks, 100)
	for _, task := range reply.Tasks {
		rows = append(rows, string(task))
	}
	return page, rows
}

func TestADensePageOfTasksIsWithinItsTokenBudget(t *testing.T) {
	_, rows := recordedTasks(t)
	opts := taskOptions
	opts.Format = compact.Dense
	tokens, err := codec.NewO200kBase().Count(render(t, opts, rows...))
	require.NoError(t, err)
	t.Log(tokens, "tokens")
	require.LessOrEqual(t, tokens, 1200)
}

// BenchmarkWritePage reports its time as a share of encoding/json's to decode the same page into any.
func BenchmarkWritePage(b *testing.B) {
	page, texts := recordedTasks(b)
	var rows []compact.Row
	for _, text := range texts {
		rows = append(rows, row(text))
	}
	opts := taskOptions
	opts.Format, opts.Minify = compact.JSONCompact, true
	var ours, baseline time.Duration
	for b.Loop() {
		start := time.Now()
		w, _ := compact.NewWriter(io.Discard, opts)
		for _, r := range rows {
			_ = w.Write(r)
		}
		require.NoError(b, w.Close())
		middle := time.Now()
		require.NoError(b, json.Unmarshal(page, new(any)))
		ours, baseline = ours+middle.Sub(start), baseline+time.Since(middle)
	}
	b.ReportMetric(float64(ours)/float64(baseline), "x-decode")
}
