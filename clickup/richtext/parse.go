package richtext

import (
	"cmp"
	"html"
	"slices"
	"strconv"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"

	"github.com/clickcrew/clickcrew/internal/markdown"
)

// reader turns a markdown tree into spans.
type reader struct {
	source []byte
	spans  []span
	indent int
	item   string // the kind of list item that the next line starts
	header int
}

func parse(source string) []span {
	r := reader{source: []byte(source + "\n")}
	r.blocks(markdown.Parse(r.source))
	return r.spans
}

func (r *reader) add(kind spanKind, text string, s style) {
	r.spans = append(r.spans, span{kind: kind, text: text, style: s})
}

func (r *reader) endLine() {
	b := block{list: r.item, indent: r.indent, header: r.header}
	if r.item != "" {
		b.indent-- // an item's marker stands one level out from its other lines
	}
	r.spans, r.item = append(r.spans, span{kind: lineEnd, block: b}), ""
}

func (r *reader) blocks(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		// ClickUp puts no space between blocks. Within an item, a blank line would restart the numbering.
		if before := node.PreviousSibling(); before != nil && parent.Kind() != ast.KindListItem &&
			(node.HasBlankPreviousLines() || node.Kind() == before.Kind() && node.Kind() == ast.KindParagraph) {
			r.endLine()
		}
		r.block(node)
	}
}

func (r *reader) block(node ast.Node) {
	if r.item != "" && node.Kind() != ast.KindParagraph && node.Kind() != ast.KindTextBlock && node.Kind() != ast.KindHeading {
		r.endLine()
	}
	switch node := node.(type) {
	case *ast.Heading:
		// Bold as well, since ClickUp does not document headings.
		r.header = node.Level
		r.inlines(node, style{bold: true})
		r.endLine()
		r.header = 0
	case *ast.Blockquote:
		r.indent++
		r.blocks(node)
		r.indent--
	case *ast.List:
		r.list(node)
	case *ast.FencedCodeBlock:
		language := "plain"
		if node.Info != nil {
			info := string(node.Info.Segment.Value(r.source))
			if language = info; strings.ContainsAny(info, " \t") { // more than the name of a language
				language = "plain"
				r.code(info, language)
			}
		}
		for _, line := range r.lines(node) {
			r.code(line, language)
		}
	case *ast.CodeBlock:
		for _, line := range r.lines(node) {
			r.code(line, "plain")
		}
	case *ast.HTMLBlock:
		lines := r.lines(node)
		if node.HasClosure() {
			lines = append(lines, strings.TrimSuffix(string(node.ClosureLine.Value(r.source)), "\n"))
		}
		for _, line := range lines {
			r.spans = append(r.spans, plainSpans(line)...)
			r.endLine()
		}
	case *ast.ThematicBreak:
		r.add(literal, "---", style{})
		r.endLine()
	default:
		r.inlines(node, style{})
		r.endLine()
	}
}

func (r *reader) lines(node ast.Node) (lines []string) {
	for _, segment := range node.Lines().Sliced(0, node.Lines().Len()) {
		lines = append(lines, strings.TrimSuffix(string(segment.Value(r.source)), "\n"))
	}
	return lines
}

func (r *reader) code(line, language string) {
	r.add(literal, line, style{})
	r.spans = append(r.spans, span{kind: lineEnd, block: block{language: language}})
}

func (r *reader) list(list *ast.List) {
	number := list.Start
	for item := list.FirstChild(); item != nil; item, number = item.NextSibling(), number+1 {
		if list.IsOrdered() && list.Start != 1 { // ClickUp would count from 1
			r.add(literal, strconv.Itoa(number)+string(list.Marker)+" ", style{})
			if r.blocks(item); !item.HasChildren() {
				r.endLine()
			}
			continue
		}
		r.item = "bullet"
		if list.IsOrdered() {
			r.item = "ordered"
		}
		r.item = cmp.Or(r.takeCheckbox(item.FirstChild()), r.item)
		r.indent++
		if r.blocks(item); r.item != "" {
			r.endLine()
		}
		r.indent--
	}
}

// takeCheckbox removes the "[ ] " or "[x] " that starts an item's text, and returns the kind of item that it makes.
func (r *reader) takeCheckbox(first ast.Node) string {
	const size = len("[x] ")
	if first == nil || first.Kind() != ast.KindParagraph && first.Kind() != ast.KindTextBlock || first.Lines().Len() == 0 {
		return ""
	}
	start := first.Lines().At(0).Start
	box := strings.ToLower(string(r.source[start:min(start+size, len(r.source))]))
	kind := map[string]string{"[ ] ": "unchecked", "[x] ": "checked", "[ ]\n": "unchecked", "[x]\n": "checked"}[box]
	for node := first.FirstChild(); node != nil && kind != ""; node = node.NextSibling() {
		piece, ok := node.(*ast.Text)
		if !ok || piece.Segment.Start >= start+size {
			break
		}
		piece.Segment.Start = min(start+size, piece.Segment.Stop)
	}
	return kind
}

func (r *reader) inlines(parent ast.Node, s style) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		switch node := node.(type) {
		case *ast.Text:
			r.spans = unescape(r.spans, string(node.Segment.Value(r.source)), s)
			if node.SoftLineBreak() || node.HardLineBreak() { // in a comment, people mean their line breaks
				r.endLine()
			}
		case *ast.String:
			r.add(prose, string(node.Value), s)
		case *ast.CodeSpan:
			inner := s
			inner.code = true
			for part := node.FirstChild(); part != nil; part = part.NextSibling() {
				r.add(literal, strings.ReplaceAll(string(part.(*ast.Text).Segment.Value(r.source)), "\n", " "), inner)
			}
		case *ast.Emphasis:
			inner := s
			inner.italic, inner.bold, inner.strike = s.italic || node.Level == 1, s.bold || node.Level == 2, s.strike || node.Level == markdown.StrikeLevel
			r.inlines(node, inner)
		case *ast.Link:
			r.link(node, unescaped(node.Destination), unescaped(node.Title), s)
		case *ast.Image:
			r.link(node, unescaped(node.Destination), unescaped(node.Title), s)
		case *ast.AutoLink:
			r.autoLink(node, s)
		case *ast.RawHTML:
			r.add(literal, strings.ReplaceAll(string(node.Segments.Value(r.source)), "\n", " "), s)
		}
	}
}

func (r *reader) link(label ast.Node, target, title string, s style) {
	digits, isUser := strings.CutPrefix(target, "user:")
	start := len(r.spans)
	if id, ok := userID(digits); ok && isUser {
		r.spans = append(r.spans, span{kind: mention, user: id})
	} else if markdown.SafeLink(target) && s.link == "" {
		inner := s
		inner.link = target
		if r.inlines(label, inner); !slices.ContainsFunc(r.spans[start:], span.visible) {
			r.add(literal, target, inner)
		}
	} else if r.inlines(label, s); target != "" {
		r.add(literal, " ("+target+")", s)
	}
	if title != "" {
		r.add(literal, " ("+strings.ReplaceAll(title, "\n", " ")+")", s)
	}
}

func (r *reader) autoLink(node *ast.AutoLink, s style) {
	label := string(node.Label(r.source))
	switch {
	case node.AutoLinkType == ast.AutoLinkEmail:
		s.link = cmp.Or(s.link, "mailto:"+label)
	case markdown.SafeLink(label):
		s.link = cmp.Or(s.link, label)
	default:
		label = "<" + label + ">"
	}
	r.add(literal, label, s)
}

const longestEntity = len("&CounterClockwiseContourIntegral;")

// unescape resolves backslashes and entities. An escaped @, < or [ starts no mention.
func unescape(spans []span, text string, s style) []span {
	for {
		at := strings.IndexAny(text, `\&`)
		if at < 0 || at == len(text)-1 {
			return append(spans, span{text: text, style: s})
		}
		found, size := span{text: text[at : at+1], style: s}, 1
		if next := text[at+1]; text[at] == '\\' && util.IsPunct(next) {
			if found.text, size = string(next), 2; strings.Contains("@<[", found.text) {
				found.kind = literal
			}
		} else if name, _, closed := strings.Cut(text[at:min(len(text), at+longestEntity)], ";"); closed && text[at] == '&' {
			// html also resolves a name that only starts like an entity, and leaves the rest of it.
			if char := html.UnescapeString(name + ";"); !strings.HasSuffix(char, name[len(name)-1:]+";") && !strings.ContainsAny(name[1:], "&\\ ") {
				found.text, size = strings.NewReplacer("\n", " ", "\r", " ").Replace(char), len(name)+1
			}
		}
		spans, text = append(spans, span{text: text[:at], style: s}, found), text[at+size:]
	}
}

func unescaped(source []byte) string {
	var text strings.Builder
	for _, s := range unescape(nil, string(source), style{}) {
		text.WriteString(s.text)
	}
	return text.String()
}
