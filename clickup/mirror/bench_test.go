package mirror_test

import (
	"database/sql"
	"fmt"
	"math/rand/v2"
	"net/http"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/mirror"
	"github.com/clickcrew/clickcrew/clickup/search"
)

const rareWord = "zyzzyva"

// workspaceOf has tasks of about 600 bytes of text, ten of them with the rare word. They were
// updated over three years, ever more often, and words are as unevenly common as in a language.
func workspaceOf(b *testing.B, size int) *world {
	w, random := newWorld(b, fake.New(), b.TempDir(), fake.Token), rand.New(rand.NewPCG(1, 2))
	common := rand.NewZipf(random, 1.1, 2, 40_000)
	text := func(words int) string {
		var out strings.Builder
		for range words {
			for n := common.Uint64() + 26*26*26; n > 0; n /= 26 {
				out.WriteByte('a' + byte(n%26))
			}
			out.WriteByte(' ')
		}
		return out.String()
	}
	ages := make([]time.Duration, size)
	for i := range ages {
		ages[i] = time.Hour + time.Duration(random.Float64()*random.Float64()*float64(3*365*24*time.Hour))
	}
	slices.Sort(ages)
	tasks, now := make([]fake.Task, size), time.Now()
	for i := range tasks {
		tasks[i] = fake.Task{Name: text(8), Description: text(112), Created: now.Add(-ages[size-1-i])}
		if i%(size/10) == 0 {
			tasks[i].Description += rareWord
		}
	}
	for part := range slices.Chunk(tasks, size/20) {
		w.server.AddTasks(w.server.AddList(fake.FolderID, fmt.Sprint("List ", part[0].Created.UnixMilli())), part...)
	}
	return w
}

func liveHeap() float64 {
	runtime.GC()
	var stats runtime.MemStats
	runtime.ReadMemStats(&stats)
	return float64(stats.HeapAlloc)
}

func median(runs int, fn func()) float64 {
	times := make([]time.Duration, runs)
	for i := range times {
		began := time.Now()
		fn()
		times[i] = time.Since(began)
	}
	slices.Sort(times)
	return float64(times[runs/2])
}

// BenchmarkFirstSync times a sample of pages in turn, since all 1,000 would take over three minutes.
func BenchmarkFirstSync(b *testing.B) {
	const size, samplePages = 100_000, 10
	for b.Loop() {
		w := workspaceOf(b, size)
		w.server.SetLatency(200 * time.Millisecond)
		w.server.SetRateLimit(10_000)
		pages, began := 0, time.Now()
		for _, err := range w.client.Tasks.Search(fake.WorkspaceID, clickup.TaskQuery{}).FetchAhead(nil).Pages(b.Context()) {
			require.NoError(b, err)
			if pages++; pages == samplePages {
				break
			}
		}
		inTurn := float64(time.Since(began)) / float64(pages) * size / 100

		began = time.Now()
		requests := w.requests(func() { require.GreaterOrEqual(b, w.sync(plain).Tasks, size) })
		b.ReportMetric(float64(time.Since(began))/inTurn, "sync/in-turn")
		b.ReportMetric(float64(requests)/(size/100), "requests/100-tasks")
		w.requests(func() { w.sync(plain) })
		b.ReportMetric(float64(w.server.Count("GET", "/v2/*/*/task")), "task-requests-unchanged")
	}
}

// BenchmarkSyncRequests counts those of a first sync of the workspaces that cost more for each task.
func BenchmarkSyncRequests(b *testing.B) {
	const size = 10_000
	perPage := func(w *world) float64 { return float64(w.requests(func() { w.sync(plain) })) / (size / 100) }
	tied := func(group, createdTogether int) *world {
		w := newWorld(b, fake.New(), b.TempDir(), fake.Token)
		w.addTies(size/group, group, createdTogether)
		return w
	}
	for b.Loop() {
		b.ReportMetric(perPage(workspaceOf(b, size)), "10k")
		b.ReportMetric(perPage(tied(1000, 1)), "edited-by-1000")
		b.ReportMetric(perPage(tied(1000, 1000)), "created-by-1000")
		b.ReportMetric(perPage(tied(100, 1)), "edited-by-100")
		b.ReportMetric(perPage(tied(50, 1)), "edited-by-50")
	}
}

// BenchmarkSyncMemory samples how far the live heap has grown during a first sync, about 35 times at either size. The fake
// is in that heap from the start. The peak has pages in flight, and what is kept is measured when the last has landed.
// A sample also counts what the sync allocates while the collector goes through the fake, which an unused one shows.
func BenchmarkSyncMemory(b *testing.B) {
	growth := func(size int) (peak, kept float64) {
		w := workspaceOf(b, size)
		must(w.client.Tasks.Search(fake.WorkspaceID, clickup.TaskQuery{OrderBy: clickup.OrderByUpdated}).Page(b.Context())) // the fake sorts once
		var mu sync.Mutex
		before, requests := liveHeap(), 0
		w.before = func(r *http.Request) {
			mu.Lock()
			defer mu.Unlock()
			if requests++; strings.HasSuffix(r.URL.Path, "/docs") {
				w.server.ClearRequests()
				kept = liveHeap() - before
			} else if requests%(size/3300) == 0 {
				peak = max(peak, liveHeap()-before)
			}
		}
		w.sync(plain)
		return peak / 1e6, kept / 1e6
	}
	for b.Loop() {
		smallPeak, smallKept := growth(10_000)
		largePeak, largeKept := growth(100_000)
		unused := workspaceOf(b, 90_000)
		besidePeak, _ := growth(10_000)
		runtime.KeepAlive(unused)
		b.ReportMetric(besidePeak/smallPeak, "peak-10k-beside-90k/10k")
		b.ReportMetric(largePeak/smallPeak, "peak-100k/10k")
		b.ReportMetric(largePeak, "peak-100k-MB")
		b.ReportMetric(smallKept, "kept-10k-MB")
		b.ReportMetric(largeKept, "kept-100k-MB")
	}
}

func BenchmarkSearch(b *testing.B) {
	rare := func(w *world) float64 {
		return median(101, func() { require.Len(b, must(w.Search(b.Context(), search.Query{Text: rareWord}, nil)).Hits, 10) })
	}
	for b.Loop() {
		small, large := workspaceOf(b, 10_000), workspaceOf(b, 100_000)
		small.sync(plain)
		large.sync(plain)
		runtime.GC()
		db := must(sql.Open("sqlite", large.Path()))
		scan := median(5, func() {
			var hits int
			require.NoError(b, db.QueryRow(`SELECT count(*) FROM entries WHERE title LIKE ?1 OR body LIKE ?1`, "%"+rareWord+"%").Scan(&hits))
			require.Equal(b, 10, hits)
		})
		require.NoError(b, db.Close())
		atSmall, atLarge := rare(small), rare(large)
		b.ReportMetric(scan/atLarge, "LIKE/rare")
		b.ReportMetric(atLarge/atSmall, "100k/10k")
		b.ReportMetric(atLarge/1e6, "rare-ms")

		large.rename(fake.TaskID, rareWord)
		time.Sleep(mirror.FreshFor)
		b.ReportMetric(float64(large.requests(func() { require.Len(b, large.find(rareWord), 11) })), "requests/search")
	}
}
