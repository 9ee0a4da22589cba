package acceptance

import (
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// BenchmarkFirstSyncMemory measures the whole process, so it counts SQLite's memory, which is outside Go's heap, and not the fake's.
func BenchmarkFirstSyncMemory(b *testing.B) {
	peakOf := func(size int) float64 {
		tasks, began := make([]clickuptest.Task, size), time.Now().AddDate(-1, 0, 0)
		for i := range tasks {
			text := strings.Repeat(fmt.Sprintf("some words for task %d ", i), 24)
			tasks[i] = clickuptest.Task{Name: fmt.Sprint("Task ", i), Description: text, Created: began.Add(time.Duration(i) * time.Minute)}
		}
		server := clickuptest.New()
		server.AddTasks(clickuptest.InfraListID, tasks...)
		var peak peakAt
		u := userOfUnchecked(b, func(w http.ResponseWriter, r *http.Request) {
			if strings.HasSuffix(r.URL.Path, "/docs") { // they are read after the tasks
				peak.measure(b)
			}
			server.ServeHTTP(w, r)
		})
		return peak.run(b, u.binary("sync"))
	}
	for b.Loop() {
		small, large := peakOf(10_000), peakOf(100_000)
		b.ReportMetric(large/small, "memory-100k/10k")
		b.ReportMetric(large, "100k-MB")
	}
}
