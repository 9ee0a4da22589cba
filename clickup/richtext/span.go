package richtext

import (
	"cmp"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
)

// style is how a piece of a line looks.
type style struct {
	bold, italic, strike, code bool
	link                       string
}

func styleOf(a clickup.RunAttributes) style {
	return style{bold: a.Bold, italic: a.Italic, strike: a.Strike, code: a.Code, link: a.Link}
}

// block is how a whole line looks.
type block struct {
	list, language string
	indent, header int
}

func blockOf(a clickup.RunAttributes) block {
	const deepest, smallest = 16, 6
	b := block{list: a.List.Kind, language: a.CodeBlock.Language, indent: min(max(a.Indent, 0), deepest), header: min(max(a.Header, 0), smallest)}
	if quote := string(a.Blockquote); quote != "" && quote != "false" && quote != "null" {
		b.indent = cmp.Or(b.indent, 1)
	}
	return b
}

type spanKind uint8

const (
	prose   spanKind = iota // text that may hold mentions and URLs
	literal                 // text that stays as it is
	mention
	preview // its text is the URL
	lineEnd
)

// span is a run in the making.
type span struct {
	kind  spanKind
	text  string
	style style
	user  int64 // of a mention
	block block // of a lineEnd
}

func (s span) visible() bool { return s.kind == mention || strings.TrimSpace(s.text) != "" }

// merged joins neighbouring text of one kind and style, and drops empty text.
func merged(spans []span) (joined []span) {
	for i := 0; i < len(spans); {
		s := spans[i]
		if s.kind != prose && s.kind != literal {
			joined, i = append(joined, s), i+1
			continue
		}
		var text strings.Builder
		for ; i < len(spans) && (spans[i].kind == s.kind && spans[i].style == s.style || spans[i].kind <= literal && spans[i].text == ""); i++ {
			text.WriteString(spans[i].text)
		}
		if s.text = text.String(); s.text != "" {
			joined = append(joined, s)
		}
	}
	return joined
}

func toRuns(spans []span, shown Preview) (runs []clickup.CommentRun) {
	for i := range spans {
		if spans[i].kind == prose {
			spans[i].kind = literal
		}
	}
	spans = merged(spans)
	for len(spans) > 0 && spans[len(spans)-1] == (span{kind: lineEnd}) {
		spans = spans[:len(spans)-1]
	}
	for _, s := range spans {
		runs = append(runs, s.run(shown))
	}
	return runs
}

func (s span) run(shown Preview) clickup.CommentRun {
	switch {
	case s.kind == mention:
		return clickup.MentionRun(s.user)
	case s.kind == preview && shown == Card:
		return clickup.BookmarkRun(s.text)
	case s.kind == preview:
		return clickup.LinkMentionRun(s.text)
	case s.kind == lineEnd:
		return clickup.CommentRun{Text: "\n", Attributes: clickup.RunAttributes{
			List: clickup.ListStyle{Kind: s.block.list}, CodeBlock: clickup.CodeStyle{Language: s.block.language},
			Indent: s.block.indent, Header: s.block.header,
		}}
	}
	return clickup.CommentRun{Text: s.text, Attributes: clickup.RunAttributes{
		Bold: s.style.bold, Italic: s.style.italic, Strike: s.style.strike, Code: s.style.code, Link: s.style.link,
	}}
}

// plainSpans sets apart what stands between backticks, which people use for code in plain text too.
func plainSpans(text string) (spans []span) {
	unclosed := map[int]bool{}
	for {
		start, size := backticks(text, 0)
		if size == 0 {
			return append(spans, span{text: text})
		}
		end := start + size
		for at, other := end, 0; !unclosed[size]; at += other {
			if at, other = backticks(text, at); other == size {
				end = at + size
				break
			}
			unclosed[size] = other == 0
		}
		spans, text = append(spans, span{text: text[:start]}, span{kind: literal, text: text[start:end]}), text[end:]
	}
}

// backticks finds the next row of them.
func backticks(text string, from int) (start, size int) {
	i := strings.IndexByte(text[from:], '`')
	if i < 0 {
		return len(text), 0
	}
	start = from + i
	return start, len(text) - start - len(strings.TrimLeft(text[start:], "`"))
}
