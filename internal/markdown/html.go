package markdown

import (
	"fmt"
	"html"
	"strings"

	"github.com/yuin/goldmark/ast"
	"github.com/yuin/goldmark/util"
)

// HTML renders markdown for a page. Raw HTML stays text, only a [SafeLink] becomes a link, and an
// image becomes a link too, so that showing the text loads nothing. Line breaks are kept, as people mean them.
func HTML(source string) string {
	r := renderer{source: []byte(source + "\n")}
	r.children(Parse(r.source))
	return r.out.String()
}

type renderer struct {
	source []byte
	out    strings.Builder
	// pending is prose that is not written yet. The parser cuts a bare URL into several nodes.
	pending strings.Builder
	inLink  bool
}

func (r *renderer) children(parent ast.Node) {
	for node := parent.FirstChild(); node != nil; node = node.NextSibling() {
		if node.Type() == ast.TypeBlock {
			r.block(node)
		} else {
			r.inline(node)
		}
	}
	r.flush()
}

// tag writes markup of our own.
func (r *renderer) tag(markup string) {
	r.flush()
	r.out.WriteString(markup)
}

func (r *renderer) element(name, attributes string, node ast.Node) {
	r.tag("<" + name + attributes + ">")
	r.children(node)
	r.tag("</" + name + ">")
}

func (r *renderer) block(node ast.Node) {
	switch node := node.(type) {
	case *ast.Heading:
		// A real heading would break the outline of the page around it.
		r.element("p", fmt.Sprintf(` class="heading heading-%d"`, min(node.Level, 3)), node)
	case *ast.Blockquote:
		r.element("blockquote", "", node)
	case *ast.List:
		if node.IsOrdered() {
			r.element("ol", fmt.Sprintf(` start="%d"`, node.Start), node)
		} else {
			r.element("ul", "", node)
		}
	case *ast.ListItem:
		r.element("li", "", node)
	case *ast.FencedCodeBlock, *ast.CodeBlock:
		r.tag("<pre><code>" + html.EscapeString(string(node.Lines().Value(r.source))) + "</code></pre>")
	case *ast.HTMLBlock:
		text := string(node.Lines().Value(r.source))
		if node.HasClosure() {
			text += string(node.ClosureLine.Value(r.source))
		}
		r.tag("<pre>" + html.EscapeString(text) + "</pre>")
	case *ast.ThematicBreak:
		r.tag("<hr>")
	case *ast.TextBlock:
		r.children(node)
	default:
		if table, ok := tableHTML(string(node.Lines().Value(r.source))); ok {
			r.tag(table)
		} else {
			r.element("p", "", node)
		}
	}
}

func (r *renderer) inline(node ast.Node) {
	switch node := node.(type) {
	case *ast.Text:
		r.pending.WriteString(unescape(node.Segment.Value(r.source)))
		if node.SoftLineBreak() || node.HardLineBreak() {
			r.tag("<br>")
		}
	case *ast.String:
		r.pending.Write(node.Value)
	case *ast.RawHTML:
		r.pending.Write(node.Segments.Value(r.source))
	case *ast.CodeSpan:
		r.tag("<code>")
		for part := node.FirstChild(); part != nil; part = part.NextSibling() {
			r.tag(html.EscapeString(string(part.(*ast.Text).Segment.Value(r.source))))
		}
		r.tag("</code>")
	case *ast.Emphasis:
		r.element(map[int]string{StrikeLevel: "del", 1: "em", 2: "strong"}[node.Level], "", node)
	case *ast.Link:
		r.link(node, "", unescape(node.Destination))
	case *ast.Image:
		r.link(node, "Image: ", unescape(node.Destination))
	case *ast.AutoLink:
		r.pending.Write(node.Label(r.source))
	}
}

// link writes an unsafe target as text, so that a reader still sees what was meant.
func (r *renderer) link(label ast.Node, prefix, target string) {
	if !SafeLink(target) || r.inLink {
		const longestShown = 200 // an inline image can be megabytes long
		r.pending.WriteString(prefix)
		r.children(label)
		if target != "" && len(target) <= longestShown {
			r.pending.WriteString(" (" + target + ")")
		}
		return
	}
	r.tag(anchor(target) + prefix)
	r.inLink = true
	if !label.HasChildren() {
		r.pending.WriteString(target)
	}
	r.children(label)
	r.inLink = false
	r.tag("</a>")
}

func anchor(target string) string {
	return `<a href="` + html.EscapeString(target) + `" rel="nofollow noopener noreferrer">`
}

// flush writes the pending prose, with its bare URLs as links.
func (r *renderer) flush() {
	text, done := r.pending.String(), 0
	r.pending.Reset()
	for at := 0; at < len(text) && !r.inLink; at++ {
		if size := URLLength(text[at:]); size > 0 {
			url := text[at : at+size]
			r.out.WriteString(html.EscapeString(text[done:at]) + anchor(url) + html.EscapeString(url) + "</a>")
			done, at = at+size, at+size-1
		}
	}
	r.out.WriteString(html.EscapeString(text[done:]))
}

func unescape(text []byte) string {
	return string(util.UnescapePunctuations(util.ResolveNumericReferences(util.ResolveEntityNames(text))))
}
