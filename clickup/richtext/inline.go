package richtext

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/internal/markdown"
)

// inline writes one line. Whether * and ~~ take effect depends on their neighbours
// in ways that only the parser can tell, so it asks, and leaves them out if they do not.
func inline(spans []span) string {
	spans = slices.Clone(spans)
	for i, s := range spans {
		if s.style.link != "" && !markdown.SafeLink(s.style.link) {
			spans[i].text, spans[i].style.link = s.text+" ("+strings.Join(strings.Fields(s.style.link), " ")+")", ""
		}
	}
	text := writeInline(merged(spans), false)
	if !strings.ContainsAny(text, "*_~`<[]&:") {
		return text
	}
	read, _ := linker{people: newDirectory(context.Background(), nil)}.link(parse(text)) // with no members, nothing fails
	if slices.Equal(letters(read), letters(spans)) {
		return text
	}
	for i, s := range spans {
		spans[i].style = style{code: s.style.code, link: s.style.link}
	}
	return writeInline(merged(spans), true)
}

// letter is what a reader can tell of one character, or of a mention.
type letter struct {
	char  rune
	style style
	user  int64
}

func letters(spans []span) (all []letter) {
	for _, s := range spans {
		if s.kind == mention {
			all = append(all, letter{user: s.user})
			continue
		}
		for _, char := range strings.Join(strings.Fields(s.text), "") {
			all = append(all, letter{char: char, style: s.style})
		}
	}
	return all
}

func (s style) marks() (marks []string) {
	for i, on := range []bool{s.strike, s.bold, s.italic} {
		if on {
			marks = append(marks, []string{"~~", "**", "*"}[i])
		}
	}
	return marks
}

// writeInline keeps spaces outside the marks, where markdown needs them. With cautious, it escapes more.
func writeInline(spans []span, cautious bool) string {
	var (
		out   strings.Builder
		open  []string
		space string
	)
	closeTo := func(depth int) {
		for ; len(open) > depth; open = open[:len(open)-1] {
			out.WriteString(open[len(open)-1])
		}
	}
	for _, s := range spans {
		trailing := ""
		if s.kind != mention && (!s.style.code || !s.visible()) {
			core := strings.TrimLeftFunc(s.text, unicode.IsSpace)
			space += s.text[:len(s.text)-len(core)]
			if s.text = strings.TrimRightFunc(core, unicode.IsSpace); s.text == "" {
				continue
			}
			trailing = core[len(s.text):]
		}
		marks := s.style.marks()
		if ended := slices.IndexFunc(open, func(mark string) bool { return !slices.Contains(marks, mark) }); ended >= 0 {
			closeTo(ended)
		}
		out.WriteString(space)
		for _, mark := range marks {
			if !slices.Contains(open, mark) {
				open = append(open, mark)
				out.WriteString(mark)
			}
		}
		out.WriteString(s.markdown(cautious))
		space = trailing
	}
	closeTo(0)
	return escapeEnds(out.String())
}

func (s span) markdown(cautious bool) string {
	text := escape(s.text, cautious || s.style.link != "")
	switch {
	case s.kind == mention && strings.TrimSpace(s.text) == "" && !cautious:
		return fmt.Sprintf("<@%d>", s.user)
	case s.kind == mention:
		return fmt.Sprintf("[@%s](user:%d)", cmp.Or(escape(s.text, true), fmt.Sprint(s.user)), s.user)
	case s.style.code:
		fence := fenceFor(s.text, 1)
		if text = s.text; strings.Trim(text, "` ") != text {
			text = " " + text + " "
		}
		text = fence + text + fence
	case s.text == s.style.link && markdown.URLLength(s.text) == len(s.text) && !cautious:
		return "<" + s.text + ">"
	}
	if s.style.link == "" {
		return text
	}
	return "[" + text + "](" + destination(s.style.link) + ")"
}

func destination(link string) string {
	var out strings.Builder
	for i, r := range link {
		switch {
		case r <= ' ' || r == unicode.MaxASCII:
			fmt.Fprintf(&out, "%%%02X", r)
			continue
		case strings.ContainsRune(`\()<>`+"`", r), r == '&' && isEntity(link[i:]):
			out.WriteByte('\\')
		}
		out.WriteRune(r)
	}
	return out.String()
}

func isEntity(text string) bool {
	name, _, closed := strings.Cut(text[:min(len(text), longestEntity)], ";")
	return closed && !strings.Contains(name, " ")
}

// escape puts a backslash before what would be markup. Unless cautious, it spares URLs and what is harmless as a rule.
func escape(text string, cautious bool) string {
	var out strings.Builder
	for at := 0; at < len(text); {
		if size := markdown.URLLength(text[at:]); size > 0 && !cautious {
			out.WriteString(text[at : at+size])
			at += size
			continue
		}
		before, _ := utf8.DecodeLastRuneInString(text[:at])
		after, _ := utf8.DecodeRuneInString(text[at+1:])
		var risky bool
		switch text[at] {
		case '\\', '*', '`', '[', ']':
			risky = true
		case '_':
			risky = !inWord(before) || !inWord(after) || before == '_' || after == '_' || cautious
		case '~':
			risky = before == '~' || after == '~' || cautious
		case '<':
			risky = after != ' '
		case '&':
			risky = isEntity(text[at:])
		case '!':
			risky = cautious && at == len(text)-1 // before a link, it would make an image
		case ':':
			risky = cautious && after == '/'
		}
		if risky {
			out.WriteByte('\\')
		}
		out.WriteByte(text[at])
		at++
	}
	return out.String()
}

// escapeEnds keeps a line from reading as a heading, a list, a quote or indented code.
func escapeEnds(line string) string {
	if bare := strings.TrimRight(line, "#"); bare != line && strings.TrimRight(bare, " \t") != bare {
		line = bare + `\` + line[len(bare):] // a heading would lose them
	}
	first, size := utf8.DecodeRuneInString(line)
	digits := len(line) - len(strings.TrimLeft(line, "0123456789"))
	endsWord := func(at int) bool { return at == len(line) || line[at] == ' ' || line[at] == '\t' }
	switch {
	case unicode.IsSpace(first) && first <= ' ':
		return fmt.Sprintf("&#%d;%s", first, line[size:])
	case first == '>', strings.ContainsRune("#-+=", first) && endsWord(len(line)-len(strings.TrimLeft(line, line[:1]))):
		return `\` + line
	case digits > 0 && digits < len(line) && (line[digits] == '.' || line[digits] == ')') && endsWord(digits+1):
		return line[:digits] + `\` + line[digits:]
	}
	return line
}
