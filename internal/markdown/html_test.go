package markdown

import (
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
)

const rel = `" rel="nofollow noopener noreferrer">`

var renderings = map[string]string{
	"**bold** *and* ~~not~~ `a<b`":     "<p><strong>bold</strong> <em>and</em> <del>not</del> <code>a&lt;b</code></p>",
	"one\ntwo":                         "<p>one<br>two</p>",
	"# Plan\n3. first\n4. second":      `<p class="heading heading-1">Plan</p><ol start="3"><li>first</li><li>second</li></ol>`,
	"```html\n<b>\n```":                "<pre><code>&lt;b&gt;\n</code></pre>",
	"a List<String> &amp; \\*stars\\*": "<p>a List&lt;String&gt; &amp; *stars*</p>",
	"<script>alert(1)</script>":        "<pre>&lt;script&gt;alert(1)&lt;/script&gt;\n</pre>",

	"see https://example.com/__init__.py.": `<p>see <a href="https://example.com/__init__.py` + rel + `https://example.com/__init__.py</a>.</p>`,
	`[x](https://example.com/?a="b")`:      `<p><a href="https://example.com/?a=&#34;b&#34;` + rel + `x</a></p>`,
	"![logo](https://example.com/a.png)":   `<p><a href="https://example.com/a.png` + rel + `Image: logo</a></p>`,
	"[x](javascript:alert(1))":             "<p>x (javascript:alert(1))</p>",
	"[x](java&#115;cript:alert(1))":        "<p>x (javascript:alert(1))</p>",
	"[x](/signout) <javascript:alert(1)>":  "<p>x (/signout) javascript:alert(1)</p>",

	"| a | b |\n|---|:-:|\n| **1** \\| 2 | - |": `<table tabindex="0"><tr><th>a</th><th>b</th></tr><tr><td><strong>1</strong> | 2</td><td>-</td></tr></table>`,
	"a | b\nc | d": "<p>a | b<br>c | d</p>",
}

func TestHTML(t *testing.T) {
	for source, want := range renderings {
		assert.Equal(t, want, HTML(source), source)
	}
}

func FuzzHTMLHasOnlyOurOwnTags(f *testing.F) {
	for source := range renderings {
		f.Add(source)
	}
	ours := regexp.MustCompile(`</?(p|br|hr|em|strong|del|code|pre|ul|ol|li|blockquote|table|tr|th|td|a)>|<p class="heading heading-\d">|<ol start="\d+">|<table tabindex="0">|` +
		`<a href="(?i:https?|mailto|tel):[^"<>]*` + rel)
	f.Fuzz(func(t *testing.T, source string) {
		if rest := ours.ReplaceAllString(HTML(source), ""); strings.ContainsAny(rest, `<>"`) {
			t.Errorf("%q leaves the markup %q", source, rest)
		}
	})
}
