package crew

import (
	"bytes"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"sync"
	"time"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// A line without end is broken at these lengths, so that memory stays bounded.
const (
	longestLine  = 64 << 10
	longestEvent = 16 << 20
)

// screen takes whole lines from commands that run side by side, and events.
type screen struct {
	stdout, stderr io.Writer // either may be nil
	report         func(Event)
	broken         func(error) // hears that nobody is reading

	mu sync.Mutex
}

// show writes lines, each after a task's key.
func (s *screen) show(to io.Writer, key, lines string) {
	if to == nil {
		return
	}
	prefix := "[" + readable(key) + "] "
	text := prefix + strings.ReplaceAll(strings.TrimSuffix(lines, "\n"), "\n", "\n"+prefix) + "\n"
	s.mu.Lock()
	defer s.mu.Unlock()
	if _, err := io.WriteString(to, text); err != nil {
		// The cause is not wrapped: a program may take a closed pipe for a quiet end, and this run is unfinished.
		s.broken(fmt.Errorf("the run was stopped, since its output cannot be written: %s", err.Error()))
	}
}

func (s *screen) tell(event Event) {
	if s.report != nil {
		s.mu.Lock()
		defer s.mu.Unlock()
		s.report(event)
	}
}

// output is what a job has printed. Job.mu guards it.
type output struct {
	log        *os.File // has every byte; nil if it could not be written
	kept       tail     // for the journal
	savedBytes int64    // how much of the output the journal has had
	step       tail     // of the step that is running
	showing    int      // how many streams are waiting for the screen
	own        *stream  // what Job.Write goes through
}

// unsaved returns what the journal has not had, given the length of all.
func (o *output) unsaved(total int64) []byte {
	length := int(min(total-o.savedBytes, int64(len(o.kept.data))))
	return bytes.Clone(o.kept.data[len(o.kept.data)-length:])
}

func (j *Job) openOutput() {
	j.output = output{kept: tail{limit: journal.KeptOutput}, own: j.newStream(j.shift.screen.stdout, nil)}
	name := fmt.Sprintf("%s-%s-%s.log", safeName(j.record.Key), j.record.Started.UTC().Format("20060102-150405"), j.record.ID[:6])
	log, err := os.OpenFile(filepath.Join(j.shift.logDir(), name), os.O_WRONLY|os.O_CREATE|os.O_EXCL, 0o600)
	if err != nil {
		j.shift.Logger.Warn("the attempt has no log file", "task", j.record.Key, "error", err)
		return
	}
	j.output.log, j.record.LogFile = log, log.Name()
}

func (j *Job) closeOutput() {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.output.log != nil {
		_ = j.output.log.Close() // nothing is buffered
		j.output.log = nil
	}
}

// beginOutput starts a step's output, under a heading if there can be several.
func (j *Job) beginOutput(step journal.Step) {
	s := j.shift
	if s.Setup != "" || s.Verify != "" || s.OnDone != "" {
		heading := "--- " + string(step) + "\n"
		j.writeLog([]byte(heading))
		j.keep(heading)
	}
	j.mu.Lock()
	defer j.mu.Unlock()
	j.output.step = tail{limit: promptBytes}
}

// endOutput returns the end of what the step printed.
func (j *Job) endOutput() tail {
	j.output.own.finish()
	j.mu.Lock()
	defer j.mu.Unlock()
	return j.output.step
}

// Write adds to the output of a [Runner.Func], as a command's stdout would.
func (j *Job) Write(data []byte) (int, error) { return j.output.own.Write(data) }

func (j *Job) writeLog(data []byte) {
	j.mu.Lock()
	defer j.mu.Unlock()
	j.record.LastOutput, j.changed = time.Now(), true
	if j.output.log == nil {
		return
	}
	if _, err := j.output.log.Write(data); err != nil {
		j.shift.Logger.Warn("the log file is cut short", "task", j.record.Key, "error", err)
		_ = j.output.log.Close()
		j.output.log = nil
	}
}

func (j *Job) keep(text string) {
	j.update(func(a *journal.Attempt) {
		j.output.kept.add(text)
		j.output.step.add(text)
		a.OutputBytes += int64(len(text))
	})
}

// show puts lines on the screen. A slow reader holds the command up, which must not count as its silence.
func (j *Job) show(to io.Writer, lines string) {
	j.update(func(*journal.Attempt) { j.output.showing++ })
	j.shift.screen.show(to, j.snapshot().Key, lines)
	j.update(func(a *journal.Attempt) {
		j.output.showing--
		a.LastOutput = time.Now()
	})
}

// silence is how long the running step has printed nothing.
func (j *Job) silence() time.Duration {
	j.mu.Lock()
	defer j.mu.Unlock()
	if j.output.showing > 0 {
		return 0
	}
	return min(time.Since(j.record.LastOutput), time.Since(j.record.StepStarted))
}

// stream splits one of a command's two outputs into lines. A carriage return ends one too, as progress bars use it.
type stream struct {
	job     *Job
	to      io.Writer
	read    EventReader // nil unless the lines are an agent's events
	longest int

	mu      sync.Mutex
	pending []byte // the line so far
	afterCR bool
	lines   []byte // whole ones, that are about to be passed on
}

func (j *Job) newStream(to io.Writer, read EventReader) *stream {
	if read != nil {
		return &stream{job: j, to: to, read: read, longest: longestEvent}
	}
	return &stream{job: j, to: to, longest: longestLine}
}

func (s *stream) Write(data []byte) (int, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.job.writeLog(data)
	for line := range bytes.Lines(data) {
		line, ended := bytes.CutSuffix(line, []byte("\n"))
		for more := true; more; {
			var text []byte
			text, line, more = bytes.Cut(line, []byte("\r"))
			s.add(text)
			s.afterCR = s.afterCR || more
		}
		if ended {
			s.endLine()
		}
	}
	s.passOn()
	return len(data), nil
}

// add takes a stretch of a line. It breaks one that is too long between two characters.
func (s *stream) add(text []byte) {
	if len(text) > 0 && s.afterCR && len(s.pending) > 0 {
		s.endLine()
	}
	for len(text) > 0 {
		s.afterCR = false
		fits := min(max(s.longest-len(s.pending), 0), len(text))
		for fits < len(text) && !utf8.RuneStart(text[fits]) && len(s.pending)+fits < s.longest+utf8.UTFMax {
			fits++
		}
		s.pending, text = append(s.pending, text[:fits]...), text[fits:]
		if len(text) > 0 {
			s.endLine()
		}
	}
}

// finish passes on a last line that has no end.
func (s *stream) finish() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if len(s.pending) > 0 {
		s.endLine()
		s.passOn()
	}
}

func (s *stream) endLine() {
	line := s.pending
	s.pending, s.afterCR = s.pending[:0], false
	if s.read == nil {
		s.lines = append(append(s.lines, line...), '\n')
	} else if text := s.read(line, &s.job.progress); text != "" {
		s.lines = append(append(s.lines, strings.TrimRight(text, "\n")...), '\n')
	}
}

func (s *stream) passOn() {
	j, text := s.job, readable(string(s.lines))
	s.lines = s.lines[:0]
	j.update(func(a *journal.Attempt) {
		switch last := lastLine(text); {
		case s.read != nil:
			a.Action, a.Usage = oneLine(j.progress.Action), j.progress.Usage
		case last != "" && (j.shift.Agent == nil || a.Step != journal.CommandStep): // an agent's stderr is not what it is doing
			a.Action = oneLine(last)
		}
	})
	if text != "" {
		j.keep(text)
		j.show(s.to, text)
	}
}
