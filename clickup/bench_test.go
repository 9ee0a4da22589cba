package clickup_test

import (
	"io"
	"runtime"
	"testing"
	"time"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func BenchmarkFetchAhead(b *testing.B) {
	pager := over(longList().Transport(), Config{}).Tasks.List(fake.InfraListID, TaskQuery{})
	for b.Loop() {
		began := time.Now()
		all(pager)
		ahead := time.Since(began)
		all(pager.FetchAhead(nil))
		b.ReportMetric(float64(ahead)/float64(time.Since(began)-ahead), "ahead/in-turn")
	}
}

type zeros struct{}

func (zeros) Read(p []byte) (int, error) { clear(p); return len(p), nil }

// BenchmarkUpload reports all that is allocated, by client and fake, which bounds the peak.
func BenchmarkUpload(b *testing.B) {
	const size = 500 << 20
	c := over(fake.New().Transport(), Config{})
	for b.Loop() {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		must(c.Attachments.Upload(ctx, bug, File{Name: "a", Content: io.LimitReader(zeros{}, size)}))
		runtime.ReadMemStats(&after)
		b.ReportMetric(float64(after.TotalAlloc-before.TotalAlloc)/size, "allocated/uploaded")
	}
}
