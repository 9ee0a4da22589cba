package richtext

import (
	"cmp"
	"net/url"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// Markdown returns runs as markdown that [Runs] reads back. Previews, images, attachments, recordings and
// mentioned tasks become links, and a table a markdown table.
// Where markdown cannot mark a style, as with some within a word, the text is kept without it.
func Markdown(runs []clickup.CommentRun) string {
	var w writer
	for lines := splitLines(runs); len(lines) > 0; {
		size := 1
		switch first := lines[0].block; {
		case lines[0].table != "":
			w.table(lines[0].table)
		case first.language != "":
			for size < len(lines) && lines[size].block.language == first.language {
				size++
			}
			w.code(lines[:size])
		default:
			w.line(lines[0])
		}
		lines = lines[size:]
	}
	return strings.Trim(w.out.String(), "\n")
}

type line struct {
	spans []span
	block block
	table string // a whole table, in place of spans
}

func splitLines(runs []clickup.CommentRun) (lines []line) {
	var open []span
	for _, run := range runs {
		if table := tableOf(run.Table); table != "" {
			if open = merged(open); len(open) > 0 {
				lines = append(lines, line{spans: open})
			}
			lines, open = append(lines, line{table: table}), nil
			continue
		}
		s := spanOf(run)
		parts := strings.Split(strings.NewReplacer("\r\n", "\n", "\r", "\n").Replace(s.text), "\n")
		if s.kind == mention {
			parts = []string{strings.Join(parts, " ")}
		}
		for i, part := range parts {
			if i > 0 {
				lines, open = append(lines, line{spans: merged(open), block: blockOf(run.Attributes)}), nil
			}
			s.text = part
			open = append(open, s)
		}
	}
	if open = merged(open); len(open) > 0 {
		lines = append(lines, line{spans: open})
	}
	return lines
}

func spanOf(run clickup.CommentRun) span {
	s := span{kind: literal, text: run.Text, style: styleOf(run.Attributes)}
	switch run.Type {
	case "":
	case clickup.RunTaskMention:
		s.text = cmp.Or(run.Text, run.Task.ID, "(a task)")
		if run.Task.ID != "" {
			s.style.link = "https://app.clickup.com/t/" + url.PathEscape(run.Task.ID)
		}
	case clickup.RunMention:
		if run.User.ID > 0 { // a group has no such id
			return span{kind: mention, user: run.User.ID, text: cmp.Or(run.User.Username, strings.TrimPrefix(run.Text, "@"), run.User.Email)}
		}
		fallthrough
	default:
		s.style.link = cmp.Or(run.LinkMention.URL, run.Bookmark.URL, run.Image.URL, run.Attachment.URL, run.Frame.URL, s.style.link)
		s.text = cmp.Or(run.Image.Title, run.Attachment.Title, run.Text, run.Image.Name, run.Attachment.Name, emoji(run.Emoticon.Code), s.style.link, "("+string(run.Type)+")")
	}
	return s
}

func emoji(code string) (text string) {
	for point := range strings.SplitSeq(code, "-") {
		if r, err := strconv.ParseUint(point, 16, 21); err == nil {
			text += string(rune(r))
		}
	}
	return text
}

type writer struct {
	out        strings.Builder
	levels     []level // the list items that are open
	quoted     int     // the depth of the quote that is open
	afterTable bool    // the blank line that ends a table has just been written
}

type level struct {
	width  int // of its marker
	number int // 0 in a list of bullets
}

func (w *writer) margin(depth int) string {
	width := 0
	for _, l := range w.levels[:depth] {
		width += l.width
	}
	return strings.Repeat(" ", width)
}

func (w *writer) line(l line) {
	b, prefix := l.block, ""
	if b.header > 0 {
		for i := range l.spans {
			l.spans[i].style.bold = false
		}
	}
	text := inline(l.spans)
	if b.header > 0 {
		text = strings.Repeat("#", b.header) + " " + text
	}
	switch {
	case b.list != "":
		if text == "" && (b.indent >= len(w.levels) || (b.list == "ordered") != (w.levels[b.indent].number > 0)) {
			text = "&#32;" // an empty item cannot start a list
		}
		prefix = w.item(b)
	case b.indent > 0 && len(w.levels) > 0:
		depth := min(b.indent, len(w.levels))
		if depth < len(w.levels) {
			w.out.WriteString("\n")
		}
		prefix, w.levels = w.margin(depth), w.levels[:depth]
	default:
		// Without a break, markdown would read the line as more of the one above.
		if text != "" && (len(w.levels) > 0 || b.indent < w.quoted) {
			w.out.WriteString(strings.Repeat(">", b.indent) + "\n")
		}
		prefix, w.levels, w.quoted = strings.Repeat("> ", b.indent), nil, b.indent
	}
	if prefix+text == "" && w.afterTable {
		return
	}
	w.afterTable = false
	w.out.WriteString(strings.TrimRight(prefix+text, " ") + "\n")
}

func (w *writer) item(b block) (prefix string) {
	depth := min(b.indent, len(w.levels))
	marker, number := cmp.Or(map[string]string{"checked": "- [x] ", "unchecked": "- [ ] "}[b.list], "- "), 0
	width := len("- ")
	if b.list == "ordered" {
		if number = 1; depth < len(w.levels) {
			number += w.levels[depth].number
		}
		marker = strconv.Itoa(number) + ". "
		width = len(marker)
	}
	prefix = w.margin(depth) + marker
	w.levels, w.quoted = append(w.levels[:depth], level{width, number}), 0
	return prefix
}

func (w *writer) code(lines []line) {
	var body strings.Builder
	for _, l := range lines {
		for _, s := range l.spans {
			body.WriteString(s.text)
		}
		body.WriteString("\n")
	}
	language := lines[0].block.language
	if language == "plain" || strings.ContainsAny(language, "` \t\r\n") {
		language = ""
	}
	fence := fenceFor(body.String(), 3)
	w.out.WriteString(fence + language + "\n" + body.String() + fence + "\n")
	w.levels, w.quoted = nil, 0
}

// fenceFor returns more backticks than code has in a row.
func fenceFor(code string, least int) string {
	for at, size := backticks(code, 0); size > 0; at, size = backticks(code, at+size) {
		least = max(least, size+1)
	}
	return strings.Repeat("`", least)
}
