package cli

import (
	"io"
	"sync"
	"time"

	"github.com/schollz/progressbar/v3"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
)

// progress is a bar on stderr for a long walk, batch or wait. It shows only at a terminal.
type progress struct {
	terminal io.Writer

	mu        sync.Mutex
	bar       *progressbar.ProgressBar
	described bool // it shows a message
	counts    bool // the bar has a known length
}

func newProgress(a *app.App) *progress {
	if app.TerminalWidth(a.Stderr) == 0 || a.Flags.Quiet {
		return &progress{}
	}
	return &progress{terminal: a.Stderr}
}

func (p *progress) show(message string) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar == nil {
		const unknownLength = -1 // ClickUp never says how many pages there are
		p.bar = progressbar.NewOptions(unknownLength, progressbar.OptionSetWriter(p.terminal), progressbar.OptionSpinnerType(14),
			progressbar.OptionSetSpinnerChangeInterval(0))
	}
	p.bar.Describe(compact.Printable(message))
	p.described = true
	if !p.counts {
		_ = p.bar.Add(1) // a bar that cannot be drawn is no reason to fail
	}
}

// count shows how many of a known number of steps are done.
func (p *progress) count(done, total int) {
	if p.terminal == nil {
		return
	}
	p.mu.Lock()
	defer p.mu.Unlock()
	if !p.counts || p.bar.GetMax() != total {
		p.bar, p.counts = progressbar.NewOptions(total, progressbar.OptionSetWriter(p.terminal), progressbar.OptionShowCount(),
			progressbar.OptionSetWidth(30), progressbar.OptionThrottle(100*time.Millisecond), progressbar.OptionClearOnFinish()), true
	}
	if p.described {
		p.bar.Describe("") // a step ends the wait that it told of
	}
	p.described = false
	_ = p.bar.Set(done)
}

func (p *progress) clear() {
	p.mu.Lock()
	defer p.mu.Unlock()
	if p.bar != nil {
		_ = p.bar.Clear()
		p.bar, p.counts = nil, false
	}
}

// clearedBefore keeps the bar out of the lines that are written to w.
func (p *progress) clearedBefore(w io.Writer) io.Writer {
	if app.TerminalWidth(w) == 0 {
		return w
	}
	return clearingWriter{w, p}
}

type clearingWriter struct {
	w io.Writer
	p *progress
}

func (c clearingWriter) Write(data []byte) (int, error) {
	c.p.clear()
	return c.w.Write(data)
}
