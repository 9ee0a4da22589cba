package richtext_test

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
)

func members(context.Context) ([]clickup.User, error) {
	return []clickup.User{
		{ID: 11, Username: "Ana"}, {ID: 12, Username: "Ana María"}, {ID: 13, Username: "Sam"},
		{ID: 14, Username: "Sam Lee"}, {ID: 15, Username: "sam lee"}, {ID: 16, Email: "invited@example.com"},
	}, nil
}

func runs(t testing.TB, text string, opts richtext.Options) []clickup.CommentRun {
	t.Helper()
	got, err := richtext.Runs(context.Background(), text, opts)
	require.NoError(t, err)
	return got
}

// sketch shows runs briefly: text as it is, with anything else about it in braces.
func sketch(runs []clickup.CommentRun) string {
	var out strings.Builder
	for _, run := range runs {
		attributes, _ := json.Marshal(run.Attributes)
		brief := strings.NewReplacer(`"list":{`, "", `"code-block":{`, "", `"`, "", ":true", "", "{", "", "}", "").Replace(string(attributes))
		switch {
		case run.Type == clickup.RunMention:
			fmt.Fprintf(&out, "{@%d}", run.User.ID)
		case run.Type != "":
			fmt.Fprintf(&out, "{%s %s}", run.Type, run.LinkMention.URL+run.Bookmark.URL)
		case brief == "":
			out.WriteString(run.Text)
		case run.Text == "\n":
			fmt.Fprintf(&out, "{%s}\n", brief)
		default:
			fmt.Fprintf(&out, "{%s %s}", brief, run.Text)
		}
	}
	return out.String()
}

func TestMarkdownToRuns(t *testing.T) {
	for markdown, want := range map[string]string{
		"a **b *c*** `d` ~~e~~":                   "a {bold b }{bold,italic c} {code d} {strike e}",
		"\ufeffone\r\ntwo\r\n\r\nthree":           "one\ntwo\n\nthree",
		"## Title\ntext":                          "{bold Title}{header:2}\ntext",
		"Steps:\n1. a\n   - b\n     more\n2. c":   "Steps:\na{list:ordered}\nb{list:bullet,indent:1}\nmore{indent:2}\nc{list:ordered}\n",
		"- [ ] a\n- [X] **b**\n- [y] c":           "a{list:unchecked}\n{bold b}{list:checked}\n[y] c{list:bullet}\n",
		"5. five\n6. six":                         "5. five\n6. six",
		"> a\n>\n> b\n\nc":                        "a{indent:1}\n{indent:1}\nb{indent:1}\n\nc",
		"```go\nx *y*\n\n\tz\n```":                "x *y*{code-block:go}\n{code-block:go}\n\tz{code-block:go}\n",
		"```not a language":                       "not a language{code-block:plain}\n",
		`[a](https://x.test/?a=1&copy=2 "tip")`:   `{link:https://x.test/?a=1\u0026copy=2 a} (tip)`,
		"![](https://x.test/a.png)":               "{link:https://x.test/a.png https://x.test/a.png}",
		"[![b](https://x.test/b)](http://y.test)": "{link:http://y.test b (https://x.test/b)}",
		"[a](javascript:alert(1)) [b](docs/b.md)": "a (javascript:alert(1)) b (docs/b.md)",
		"https://x.test/__init__.py is *it*":      "https://x.test/__init__.py is {italic it}",
		"| a | b |\n|---|---|\n| 1 | 2 |":         "| a | b |\n|---|---|\n| 1 | 2 |",
		"<details>\n<b>x</b>\n</details>":         "<details>\n<b>x</b>\n</details>",
		"<!-- a\nb -->":                           "<!-- a\nb -->",
		"List<String> and <std::vec>":             "List<String> and <std::vec>",
		"[note]: unused":                          "[note]: unused",
		`\*a\* &lt; \&lt; &ampere; ~5 C:\dir`:     `*a* < &lt; &ampere; ~5 C:\dir`,
		"a\n\n***\n\nb":                           "a\n\n---\n\nb",
		"#":                                       "#",
	} {
		assert.Equal(t, want, sketch(runs(t, markdown, richtext.Options{Markdown: true})), markdown)
	}
}

func TestMentions(t *testing.T) {
	for text, want := range map[string]string{
		"[@Anyone](user:99), <@98> and @13":       "{@99}, {@98} and {@13}",
		"@ana maría, @ANA. (@Ana Marí) @Ana's":    "{@12}, {@11}. ({@11} Marí) {@11}'s",
		"@Ana Mari\u0301a/@Sam":                   "{@12}/{@13}",
		"@Sam Lee is two people":                  "",
		"@Anabel @ana-bot @ana/lib @ana.test @10": "",
		"sam@ana @ana@example.com @ Ana @":        "",
		"https://x.test/@ana":                     "",
		"<@0> <@1x> <@99999999999999999999>":      "",
	} {
		if want == "" {
			want = text
		}
		for _, markdown := range []bool{false, true} {
			assert.Equal(t, want, sketch(runs(t, text, richtext.Options{Markdown: markdown, Members: members})))
		}
	}
	const code = "`@Ana` **@Sam**\n```\n<@11> ` @Ana\n```"
	assert.Equal(t, "`@Ana` **{@13}**\n```\n<@11> ` @Ana\n```", sketch(runs(t, code, richtext.Options{Members: members})))
	assert.Equal(t, "{code @Ana} {@13}\n<@11> ` @Ana{code-block:plain}\n", sketch(runs(t, code, richtext.Options{Markdown: true, Members: members})))
	assert.Equal(t, "@Ana", sketch(runs(t, `\@Ana`, richtext.Options{Markdown: true, Members: members})))
}

func TestMembersAreAskedForOnlyWhenNeeded(t *testing.T) {
	asked, failure := 0, error(nil)
	opts := richtext.Options{Members: func(context.Context) ([]clickup.User, error) {
		asked++
		return nil, failure
	}}
	runs(t, "a@example.com `@Ana` <@1> [@Ana](user:1)", opts)
	require.Zero(t, asked)
	runs(t, "@Ana @Sam", opts)
	require.Equal(t, 1, asked)

	failure = clickup.ErrForbidden
	require.Equal(t, "@Ana", sketch(runs(t, "@Ana", opts)))
	failure = errors.New("outage")
	_, err := richtext.Runs(t.Context(), "@Ana", opts)
	require.ErrorIs(t, err, failure, "or the comment would be posted and notify nobody")
}

func TestPreviews(t *testing.T) {
	const text = "See https://x.test/a_(b), (http://y.test). `https://z.test` [c](https://c.test) <https://d.test>"
	require.Equal(t, "See {link_mention https://x.test/a_(b)}, ({link_mention http://y.test}). {code https://z.test} {link:https://c.test c} {link_mention https://d.test}",
		sketch(runs(t, text, richtext.Options{Markdown: true, Preview: richtext.Inline})))
	require.Equal(t, "*a* {bookmark https://x.test/?a[]=1}!", sketch(runs(t, "*a* https://x.test/?a[]=1!", richtext.Options{Preview: richtext.Card})))
	_, err := richtext.Runs(t.Context(), text, richtext.Options{Preview: "big"})
	require.ErrorContains(t, err, "use inline or card")
}

func TestBodyIsTextUnlessItNeedsRuns(t *testing.T) {
	text, rich, err := richtext.Body(t.Context(), "**as typed** @nobody\r\n", richtext.Options{Members: members})
	require.NoError(t, err)
	require.Equal(t, "**as typed** @nobody\r\n", text)
	require.Empty(t, rich)

	text, rich, err = richtext.Body(t.Context(), "hi @Ana", richtext.Options{Members: members})
	require.NoError(t, err)
	require.Empty(t, text)
	require.Equal(t, "hi {@11}", sketch(rich))
}

func TestRead(t *testing.T) {
	for comment, want := range map[string]string{
		`{"comment_text": "- *a*\n", "comment": [{"text": "- *a*"}, {"text": "\n", "attributes": {"block-id": "b"}}]}`:       "- *a*",
		`{"comment": [{"type": "tag", "text": "@Ana", "user": {"id": 11, "username": "Ana"}}, {"text": " 2*3 a_b"}]}`:        `[@Ana](user:11) 2\*3 a_b`,
		`{"comment": [{"text": "a "}, {"text": "b ", "attributes": {"bold": true}}, {"text": "c"}]}`:                         "a **b** c",
		`{"comment": [{"text": "a"}, {"text": "(b)", "attributes": {"bold": true}}, {"text": "c"}]}`:                         "a(b)c",
		`{"comment": [{"text": "a"}, {"text": "\n", "attributes": {"blockquote": {}}}, {"text": "# b"}]}`:                    "> a\n\n\\# b",
		`{"comment": [{"type": "bookmark", "bookmark": {"url": "https://x.test"}}, {"type": "frame"}]}`:                      "<https://x.test>(frame)",
		`{"comment": [{"type": "image", "image": {"title": "a.png", "url": "https://x.test/a b"}}]}`:                         "[a.png](https://x.test/a%20b)",
		`{"comment": [{"type": "emoticon", "emoticon": {"code": "1f44d"}}, {"type": "tag", "text": "@Team", "user": null}]}`: "👍@Team",
	} {
		var read clickup.Comment
		require.NoError(t, clickup.Unmarshal([]byte(comment), &read))
		assert.Equal(t, want, richtext.Read(read))
	}
}

func TestMarkupPastTheLimitsStaysText(t *testing.T) {
	require.Equal(t, "a{indent:32}\n", sketch(runs(t, strings.Repeat(">", 32)+"a", asMarkdown)))
	require.Equal(t, ">a{indent:32}\n", sketch(runs(t, strings.Repeat(">", 33)+"a", asMarkdown)))
	require.Equal(t, strings.Repeat("{italic a} ", 1000)+"*b*\n*c*\n\n{italic d}", sketch(runs(t, strings.Repeat("*a* ", 1000)+"*b*\n*c*\n\n*d*", asMarkdown)))
}
