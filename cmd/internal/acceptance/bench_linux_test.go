package acceptance

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"sync/atomic"
	"testing"
	"time"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// These measure the built binary from outside. Its servers check nothing, so that they cost little.

func userOfUnchecked(b *testing.B, api http.HandlerFunc) *user {
	server := httptest.NewServer(api)
	b.Cleanup(server.Close)
	return newUser(b).with("CLICKUP_API_URL="+server.URL+"/api", "CLICKUP_TIMEZONE=UTC")
}

// peakMB is the most memory that a live process has held. What wait4
// reports is no use, since it includes the peak of the parent that forked.
func peakMB(b *testing.B, pid int) float64 {
	status, err := os.ReadFile(fmt.Sprintf("/proc/%d/status", pid))
	require.NoError(b, err)
	_, rest, _ := strings.Cut(string(status), "VmHWM:")
	kB, err := strconv.ParseFloat(strings.Fields(rest)[0], 64)
	require.NoError(b, err)
	return kB * 1024 / 1e6
}

func medianRatio(ours, baseline []time.Duration) float64 {
	slices.Sort(ours)
	slices.Sort(baseline)
	return float64(ours[len(ours)/2]) / float64(baseline[len(baseline)/2])
}

func BenchmarkStartUp(b *testing.B) {
	arrived := make(chan time.Time, 1)
	u := userOfUnchecked(b, func(w http.ResponseWriter, _ *http.Request) {
		select {
		case arrived <- time.Now():
		default: // only a command's first request is timed
		}
		_, _ = io.WriteString(w, `{"tasks":[],"last_page":true}`)
	})
	empty := filepath.Join(b.TempDir(), "empty")
	require.NoError(b, exec.Command("go", "build", "-o", empty, u.write("empty.go", "package main\nfunc main() {}\n")).Run())

	var bare, listed, requested []time.Duration
	var peak float64
	for b.Loop() {
		began := time.Now()
		require.NoError(b, exec.Command(empty).Run())
		bare = append(bare, time.Since(began))

		took, held := firstToolsList(b, u)
		listed, peak = append(listed, took), max(peak, held)

		list := u.binary("task", "list", "--list", clickuptest.SprintListID)
		began = time.Now()
		require.NoError(b, list.Run())
		requested = append(requested, (<-arrived).Sub(began))
	}
	b.ReportMetric(medianRatio(listed, bare), "tools-list/empty")
	b.ReportMetric(medianRatio(requested, bare), "first-request/empty")
	b.ReportMetric(peak, "server-MB")
	b.ReportMetric(bare[len(bare)/2].Seconds()*1000, "empty-ms")
}

// firstToolsList starts a server as a host does: it waits for the answer to initialize, and then asks.
func firstToolsList(b *testing.B, u *user) (took time.Duration, peak float64) {
	server := u.binary("mcp", "serve")
	in, err := server.StdinPipe()
	require.NoError(b, err)
	out, err := server.StdoutPipe()
	require.NoError(b, err)
	replies := bufio.NewReaderSize(out, 1<<20)
	ask := func(lines string) []byte {
		_, err := io.WriteString(in, lines+"\n")
		require.NoError(b, err)
		reply, err := replies.ReadSlice('\n')
		require.NoError(b, err)
		return reply
	}

	began := time.Now()
	require.NoError(b, server.Start())
	ask(`{"jsonrpc":"2.0","id":1,"method":"initialize","params":{"protocolVersion":"2025-06-18","capabilities":{},"clientInfo":{"name":"b","version":"1"}}}`)
	tools := ask(`{"jsonrpc":"2.0","method":"notifications/initialized"}` + "\n" + `{"jsonrpc":"2.0","id":2,"method":"tools/list"}`)
	took, peak = time.Since(began), peakMB(b, server.Process.Pid)

	require.Greater(b, bytes.Count(tools, []byte(`"inputSchema"`)), 143)
	require.NoError(b, in.Close())
	require.NoError(b, server.Wait())
	return took, peak
}

// peakAt runs a command, and returns the peak of its memory when the server last called measure.
type peakAt struct {
	pid  atomic.Int64
	last atomic.Value
}

func (p *peakAt) measure(b *testing.B) { p.last.Store(peakMB(b, int(p.pid.Load()))) }

func (p *peakAt) run(b *testing.B, cmd *exec.Cmd) float64 {
	require.NoError(b, cmd.Start())
	p.pid.Store(int64(cmd.Process.Pid))
	require.NoError(b, cmd.Wait())
	return p.last.Load().(float64)
}

type lineCounter int

func (n *lineCounter) Write(p []byte) (int, error) {
	*n += lineCounter(bytes.Count(p, []byte("\n")))
	return len(p), nil
}

func BenchmarkLongListingAsCSV(b *testing.B) {
	_, task := clickuptest.New().Do(clickuptest.Token, http.MethodGet, "/v2/task/"+clickuptest.TaskID, "")
	before, after, _ := bytes.Cut(task, []byte(clickuptest.TaskID))
	var peak peakAt
	// The list's id is how many pages it has.
	u := userOfUnchecked(b, func(w http.ResponseWriter, r *http.Request) {
		pages, _ := strconv.Atoi(filepath.Base(filepath.Dir(r.URL.Path)))
		page, _ := strconv.Atoi(r.FormValue("page"))
		if page == pages-1 {
			peak.measure(b)
		}
		var tasks [][]byte
		for i := 0; i < 100 && page < pages; i++ {
			tasks = append(tasks, fmt.Appendf(nil, "%sp%dt%d%s", before, page, i, after))
		}
		fmt.Fprintf(w, `{"tasks":[%s],"last_page":%t}`, bytes.Join(tasks, []byte(",")), page >= pages-1)
	})
	walk := func(pages int) (seconds, megabytes float64) {
		var lines lineCounter
		list := u.binary("task", "list", "--list", fmt.Sprintf("%09d", pages), "--all", "--max-pages", "2000", "--output", "csv", "--no-header")
		list.Stdout = &lines
		began := time.Now()
		megabytes = peak.run(b, list)
		require.EqualValues(b, 100*pages, lines)
		return time.Since(began).Seconds(), megabytes
	}
	for b.Loop() {
		shortTime, shortPeak := walk(100)
		longTime, longPeak := walk(1000)
		b.ReportMetric(longTime/shortTime, "time-100k/10k")
		b.ReportMetric(longPeak/shortPeak, "memory-100k/10k")
		b.ReportMetric(longPeak, "100k-MB")
	}
}

func BenchmarkUploadOf500MB(b *testing.B) {
	const size = 500 << 20
	var peak peakAt
	var received atomic.Int64
	u := userOfUnchecked(b, func(w http.ResponseWriter, r *http.Request) {
		n, _ := io.Copy(io.Discard, r.Body)
		received.Store(n)
		peak.measure(b)
		_, _ = io.WriteString(w, `{"id":"a.bin","title":"big.bin"}`)
	})
	require.NoError(b, os.Truncate(u.write("big.bin", ""), size))
	for b.Loop() {
		b.ReportMetric(peak.run(b, u.binary("attachment", "upload", "--task", clickuptest.TaskID, "big.bin")), "MB")
		require.Greater(b, received.Load(), int64(size))
	}
}
