package crew

import (
	"regexp"
	"strings"
	"sync"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/compact"
)

const (
	// commentBytes is how much of the end of a command's output becomes a comment.
	commentBytes = 4000
	// promptBytes is how much of the end of a failed step's output the next attempt is told.
	promptBytes = 16 << 10
	// actionRunes is the length of a latest action.
	actionRunes = 200
)

var styles = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`\x1b\[[0-9;:?]*[A-Za-z]`) })

// readable drops colours, which would be noise in a comment, and spells out other escapes.
func readable(text string) string {
	if strings.Contains(text, "\x1b") {
		text = styles().ReplaceAllString(text, "")
	}
	return compact.Printable(text)
}

// oneLine is the beginning of a text, fit for a cell of a table.
func oneLine(text string) string {
	runes := []rune(text[:min(len(text), (actionRunes+1)*utf8.UTFMax)])
	if len(runes) > actionRunes {
		runes = append(runes[:actionRunes-1], '…')
	}
	return strings.Join(strings.Fields(readable(string(runes))), " ")
}

func firstLine(text string) string {
	line, _, _ := strings.Cut(text, "\n")
	return strings.Clone(line)
}

func lastLine(text string) string {
	text = strings.TrimSpace(text)
	return text[strings.LastIndexByte(text, '\n')+1:]
}

// clipStart keeps the last bytes of a text, after an ellipsis if there were more.
func clipStart(text string, limit int) string {
	if len(text) <= limit {
		return text
	}
	text = text[len(text)-limit:]
	for len(text) > 0 && !utf8.RuneStart(text[0]) {
		text = text[1:]
	}
	return "…" + strings.TrimSpace(text)
}

// tail keeps more than the last limit bytes that were written to it, and at most about twice that.
type tail struct {
	limit int
	data  []byte
}

func (t *tail) Write(data []byte) (int, error) {
	t.add(string(data))
	return len(data), nil
}

func (t *tail) add(text string) {
	t.data = append(t.data, text...)
	if len(t.data) > 2*t.limit {
		t.data = t.data[:copy(t.data, t.data[len(t.data)-t.limit-1:])]
	}
}

// end returns up to limit bytes, after an ellipsis if there were more.
func (t *tail) end(limit int) string { return strings.TrimSpace(clipStart(string(t.data), limit)) }
