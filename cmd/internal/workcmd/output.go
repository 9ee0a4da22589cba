package workcmd

import (
	"fmt"
	"io"
	"log/slog"
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
)

const (
	// tailBytes is how much of the end of a command's output becomes a comment.
	tailBytes = 4000
	// longestLine is where a line without end is broken, so that memory stays bounded.
	longestLine = 64 << 10
)

// screen takes whole lines from commands that run side by side, and makes them safe for a terminal.
type screen struct {
	stdout, stderr io.Writer
	quiet          bool
	broken         func(error) // hears that nobody is reading
	styles         *regexp.Regexp

	mu sync.Mutex
}

func newScreen(a *app.App, broken func(error)) *screen {
	s := &screen{stdout: a.Stdout, stderr: a.Stderr, quiet: a.Flags.Quiet, broken: broken, styles: regexp.MustCompile(`\x1b\[[0-9;:?]*[A-Za-z]`)}
	if !forPeople(a) {
		s.stdout = a.Stderr
	}
	return s
}

func (s *screen) println(w io.Writer, line string) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := fmt.Fprintln(w, compact.Printable(line)); err != nil {
		s.broken(err)
	}
}

func (s *screen) notef(format string, args ...any) {
	if !s.quiet {
		s.println(s.stderr, fmt.Sprintf(format, args...))
	}
}

func (s *screen) logger() *slog.Logger {
	return slog.New(slog.NewTextHandler(noteWriter{s}, nil))
}

type noteWriter struct{ *screen }

func (w noteWriter) Write(line []byte) (int, error) {
	w.notef("%s", strings.TrimSpace(string(line)))
	return len(line), nil
}

// transcript is one command's output: it shows each line after the task's key, and keeps the last ones.
type transcript struct {
	screen *screen
	key    string

	mu   sync.Mutex
	tail []byte
	cut  bool
}

func (t *transcript) add(w io.Writer, raw []byte) {
	// Colours would be noise in a comment, and other escapes are spelt out.
	line := compact.Printable(t.screen.styles.ReplaceAllString(string(raw), ""))
	t.screen.println(w, "["+t.key+"] "+line)

	t.mu.Lock()
	defer t.mu.Unlock()
	t.tail = append(append(t.tail, line...), '\n')
	if extra := len(t.tail) - tailBytes; extra > 0 {
		for !utf8.RuneStart(t.tail[extra]) {
			extra++
		}
		t.tail, t.cut = t.tail[extra:], true
	}
}

// end returns the end of the output, after an ellipsis if there was more.
func (t *transcript) end() string {
	t.mu.Lock()
	defer t.mu.Unlock()
	text := strings.TrimSpace(string(t.tail))
	if t.cut {
		return "…" + text
	}
	return text
}

// stream splits one of a command's two outputs into lines. A carriage return ends one too, as progress bars use it.
type stream struct {
	*transcript
	to      io.Writer
	pending []byte
	afterCR bool
}

func (s *stream) Write(data []byte) (int, error) {
	for _, b := range data {
		switch b {
		case '\r':
		case '\n':
			s.add(s.to, s.pending)
			s.pending = s.pending[:0]
		default:
			if full := len(s.pending) - longestLine; s.afterCR || full >= 0 && utf8.RuneStart(b) || full >= utf8.UTFMax {
				s.flush()
			}
			s.pending = append(s.pending, b)
		}
		s.afterCR = b == '\r'
	}
	return len(data), nil
}

func (s *stream) flush() {
	if len(s.pending) > 0 {
		s.add(s.to, s.pending)
		s.pending = s.pending[:0]
	}
}
