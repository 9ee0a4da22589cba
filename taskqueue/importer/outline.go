package importer

import (
	"fmt"
	"regexp"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// An outline is read by its indentation. By the rules of CommonMark, a
// bullet that is two spaces in under "1." would be no subtask, which nobody means.
var bulletPattern = sync.OnceValue(func() *regexp.Regexp {
	const marker = `[-*+•◦▪‣●○■–—]|(?:[a-z]|[ivx]{2,4})[.)]|(\d{1,6}(?:\.\d{1,3})*)[.)]|(\d{1,3}(?:\.\d{1,3})+)`
	return regexp.MustCompile(`^(?:` + marker + `)(?:[\t\p{Zs}]+|$)(?:\[([ xX]?)\](?:\s+|$))?`)
})

// boldOpening is how models begin a bullet. A title is plain text.
var boldOpening = sync.OnceValue(func() *regexp.Regexp { return regexp.MustCompile(`^\*\*([^*\s/][^*]*)\*\*`) })

// outlineLine is a line without its indentation.
type outlineLine struct {
	number, indent int
	text           string
	literal        bool // it is within a code fence, a comment or front matter, so it is no bullet
}

func outlineLines(text string, yield func(outlineLine) bool) {
	var line outlineLine
	closer := "" // what ends the literal block that is open
	for raw := range strings.Lines(text) {
		body := strings.TrimLeft(raw, " \t\u00a0")
		line = outlineLine{number: line.number + 1, text: strings.TrimSpace(body), literal: closer != ""}
		for _, r := range raw[:len(raw)-len(body)] {
			if line.indent++; r == '\t' {
				line.indent = (line.indent + 3) / 4 * 4
			}
		}
		switch {
		case closer != "" && strings.HasSuffix(line.text, closer):
			closer = ""
		case closer != "":
		case strings.HasPrefix(line.text, "~~~"), strings.HasPrefix(line.text, "```") && strings.Count(line.text, "```") == 1:
			closer = line.text[:3]
		case strings.HasPrefix(line.text, "<!--") && !strings.Contains(line.text, "-->"):
			closer = "-->"
		case line.number == 1 && line.text == "---" && strings.Contains(text, "\n---\n"):
			closer = "---"
		}
		if !yield(line) {
			return
		}
	}
}

// bullet is a line that gives a task.
type bullet struct {
	title  string
	number string // such as 2 or 2.1, if it has one
	ticked bool
}

func (l outlineLine) bullet() (_ bullet, ok bool) {
	marker := bulletPattern().FindStringSubmatch(l.text)
	if marker == nil || l.literal || l.isRule() {
		return bullet{}, false
	}
	title := boldOpening().ReplaceAllString(l.text[len(marker[0]):], "$1")
	return bullet{title, marker[1] + marker[2], strings.EqualFold(marker[3], "x")}, true
}

// follows returns 2.3 for the number 2.4. It is "" for a number with no dot, and for the first of a section.
func (b bullet) follows() string {
	dot := strings.LastIndex(b.number, ".")
	if dot < 0 {
		return ""
	}
	section, nth := b.number[:dot], number(b.number[dot+1:])
	if nth == 1 {
		return ""
	}
	return fmt.Sprint(section, ".", nth-1)
}

func (l outlineLine) isRule() bool { return len(l.text) >= 3 && strings.Trim(l.text, "-*_= ") == "" }

// firstBullet returns the number of the first line that is a bullet, or 0.
func firstBullet(text string) (number int) {
	outlineLines(text, func(line outlineLine) bool {
		if b, ok := line.bullet(); ok && b.title != "" {
			number = line.number
		}
		return number == 0
	})
	return number
}

// item is a bullet that may still get subtasks or a description.
type item struct {
	record      int
	number      string
	indent      int
	margin      int // the indentation of its description
	description strings.Builder
}

// readOutline makes a task of each bullet, a subtask of each nested one, and a description of the text that is indented under one.
func (r *reading) readOutline(text string) (err error) {
	r.format = Outline
	var open []*item // the latest bullet and its ancestors
	// Task 2.1 belongs to task 2, even if it is not indented.
	closeFrom := func(indent int, number string) {
		for len(open) > 0 {
			last := open[len(open)-1]
			if last.indent < indent || strings.HasPrefix(number, last.number+".") {
				return
			}
			r.records[last.record].Description = strings.TrimSpace(last.description.String())
			open = open[:len(open)-1]
		}
	}
	var outside []string
	numbers := map[string]bool{}
	outlineLines(text, func(line outlineLine) bool {
		b, isBullet := line.bullet()
		if line.text != "" {
			closeFrom(line.indent, b.number)
		}
		// A description may begin "1.5 hours", so under a task such a number must be the next in its order.
		if b.follows() != "" && len(open) > 0 && open[len(open)-1].indent < line.indent && !numbers[b.follows()] {
			isBullet = false
		}
		switch {
		case isBullet && b.title == "":
		case isBullet && len(r.records) == MaxRows:
			err = errTooLong
		case isBullet:
			rec := record{Row: plan.Row{Place: linePlace(line.number), Task: plan.Task{Title: b.title}}}
			if len(open) > 0 {
				rec.Parent = r.records[open[len(open)-1].record].Place
			}
			if b.ticked {
				rec.State = r.names.firstIn(taskqueue.Done)
			}
			numbers[b.number] = true
			open, r.records = append(open, &item{record: len(r.records), number: b.number, indent: line.indent}), append(r.records, rec)
		case len(open) > 0:
			open[len(open)-1].describe(line)
		case line.text != "" && !line.isRule():
			outside = append(outside, linePlace(line.number))
		}
		return err == nil
	})
	closeFrom(0, "")
	r.noteOf("Only bullets are tasks, so the headings and other text were left out: %s.", outside)
	return err
}

func (it *item) describe(line outlineLine) {
	if it.margin == 0 && line.text != "" {
		it.margin = line.indent
	}
	if line.text != "" {
		it.description.WriteString(strings.Repeat(" ", max(line.indent-it.margin, 0)))
	}
	it.description.WriteString(line.text + "\n")
}
