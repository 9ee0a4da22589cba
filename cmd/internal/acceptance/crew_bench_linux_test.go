package acceptance

import (
	"fmt"
	"os/exec"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/require"
)

func crewForBenchmark(b *testing.B) crew {
	c := crew{user: newUser(b).with("CLICKUP_BACKEND=board"), onBoard: true}
	c.run("board", "list", "add", "Jobs")
	return c
}

// BenchmarkRunnerCost is a whole run, start-up included, against starting its command as many times.
func BenchmarkRunnerCost(b *testing.B) {
	const tasks, script = 50, "echo done > out"
	for name, flags := range map[string][]string{"plain": nil, "worktree": {"--worktree", "--verify", "true"}} {
		b.Run(name, func(b *testing.B) {
			c := crewForBenchmark(b)
			c.initRepository()
			var bare, ours []time.Duration
			for b.Loop() {
				began := time.Now()
				for range tasks {
					command := exec.Command("sh", "-c", script)
					command.Dir = c.home
					require.NoError(b, command.Run())
				}
				bare = append(bare, time.Since(began)/tasks)

				for range tasks {
					c.run("work", "create-task", "--list", "Jobs", "--title", "A task")
				}
				run := c.binary(runScript(script, flags...)...)
				began = time.Now()
				output, err := run.CombinedOutput()
				ours = append(ours, time.Since(began)/tasks)
				require.NoError(b, err)
				require.Contains(b, string(output), fmt.Sprintf("\n%d completed.", tasks))
			}
			b.ReportMetric(medianRatio(ours, bare), "run/bare")
			b.ReportMetric(bare[len(bare)/2].Seconds()*1000, "bare-ms/task")
			b.ReportMetric((ours[len(ours)/2]-bare[len(bare)/2]).Seconds()*1000, "own-ms/task")
		})
	}
}

// BenchmarkRunnerMemory is the runner's peak after a command has printed 1 GB, against that after 10 MB.
func BenchmarkRunnerMemory(b *testing.B) {
	for name, printer := range map[string]string{"lines": "yes 'compiling a package with quite a long name, and all is well'", "one-line": `tr '\0' x < /dev/zero`} {
		b.Run(name, func(b *testing.B) {
			peakAfter := func(bytes int) float64 {
				c := crewForBenchmark(b)
				c.run("work", "create-task", "--list", "Jobs", "--title", "A task")
				// The verify command is the runner's child, and runs when all the output has been read.
				run := c.binary(runScript(fmt.Sprintf("%s | head -c %d", printer, bytes), "--verify", "grep VmHWM /proc/$PPID/status > peak")...)
				require.NoError(b, run.Run())
				kB, err := strconv.ParseFloat(strings.Fields(c.fileText("peak"))[1], 64)
				require.NoError(b, err)
				return kB * 1024 / 1e6
			}
			for b.Loop() {
				small, began := peakAfter(1e7), time.Now()
				large := peakAfter(1e9)
				b.ReportMetric(1000/time.Since(began).Seconds(), "MB/s")
				b.ReportMetric(large, "peak-MB")
				b.ReportMetric(large/small, "1GB/10MB")
			}
		})
	}
}
