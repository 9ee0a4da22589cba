package richtext_test

import (
	"fmt"
	"math/rand/v2"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
)

var asMarkdown = richtext.Options{Markdown: true}

func pick[T any](random *rand.Rand, from ...T) T { return from[random.IntN(len(from))] }

func randomLine(random *rand.Rand) string {
	words := make([]string, 1+random.IntN(4))
	for i := range words {
		word := pick(random, "plain", "two words", "é日本", "snake_case", `2\*3`, `\[x\]`, "a < b", "R&D", "`co*de`", "`` a`b ``",
			"[label](https://x.test/?a=1&b=2)", "<https://x.test/a>", "https://x.test/__a__/b")
		words[i] = fmt.Sprintf(pick(random, "%s", "%s", "**%s**", "*%s*", "~~%s~~", "***%s***", "%s <@7>"), word)
	}
	return strings.Join(words, " and ")
}

func randomDocument(random *rand.Rand) string {
	blocks := make([]string, 1+random.IntN(4))
	for i := range blocks {
		shape := pick(random, "_", "_\n_", "## _", "> _\n> _", "> _\n>\n> > _", "_\n- _\n- _", "_\n1. _\n   - _\n     _\n2. _",
			"_\n- [ ] _\n  - [x] _", "```go\n_\n\n  _\n```", "````\n```\n````", "| _ | _ |\n|---|---|")
		parts := strings.Split(shape, "_")
		for j := range parts[1:] {
			parts[j] += randomLine(random)
		}
		blocks[i] = strings.Join(parts, "")
	}
	return strings.Join(blocks, "\n\n")
}

func TestMarkdownSurvivesTheRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(7, 8))
	for range 500 {
		document := randomDocument(random)
		want := runs(t, document, asMarkdown)
		written := richtext.Markdown(want)
		require.Equal(t, sketch(want), sketch(runs(t, written, asMarkdown)), "%s\nwas written as\n%s", document, written)
	}
}

// words is what a reader sees, without spaces.
func words(runs []clickup.CommentRun) string {
	var out strings.Builder
	for _, run := range runs {
		if out.WriteString(run.Text); run.Type == clickup.RunMention {
			fmt.Fprintf(&out, "{@%d}", run.User.ID)
		}
	}
	return strings.Join(strings.Fields(out.String()), "")
}

func TestAnyTextSurvivesTheRoundTrip(t *testing.T) {
	random := rand.New(rand.NewPCG(9, 10))
	pieces := strings.Split("a,é,1, ,    ,\t,\n,*,_,~,`,#,-,+,=,.,),(,[,],<,>,!,\\,&,amp;,:,http://x,<@7>,[x] ", ",")
	for range 5000 {
		comment := []clickup.CommentRun{{Text: "x\n"}}
		for range 1 + random.IntN(4) {
			run := clickup.CommentRun{Attributes: pick(random, clickup.RunAttributes{}, clickup.RunAttributes{}, clickup.RunAttributes{Bold: true},
				clickup.RunAttributes{Italic: true, Strike: true}, clickup.RunAttributes{Code: true}, clickup.RunAttributes{Link: "https://x.test/(a"},
				clickup.RunAttributes{Header: 1}, clickup.RunAttributes{Indent: 1}, clickup.RunAttributes{List: clickup.ListStyle{Kind: "bullet"}})}
			for range 1 + random.IntN(4) {
				run.Text += pick(random, pieces...)
			}
			comment = append(comment, pick(random, run, run, run, run, clickup.MentionRun(7)))
		}
		written := richtext.Markdown(comment)
		require.Equal(t, words(comment), words(runs(t, written, asMarkdown)), "%q was written as %q", sketch(comment), written)
	}
}

func FuzzMarkdown(f *testing.F) {
	f.Add(randomDocument(rand.New(rand.NewPCG(1, 1))))
	f.Add("- [x]\n\n\t> 1) [@Ana](user:11) `a\n<b\nc> ![a](b 'c') &#x2a; @Sam")
	f.Add("* a\n\n  1)")
	f.Add("**a.**b ~~~ https://x.test/a)b\\")
	f.Fuzz(func(t *testing.T, text string) {
		runs(t, text, richtext.Options{Markdown: true, Members: members, Preview: richtext.Card})
		if !utf8.ValidString(text) || strings.Contains(text, "\ufeff") {
			return
		}
		if !strings.Contains(text, "@") {
			require.Equal(t, strings.Join(strings.Fields(text), ""), words(runs(t, text, richtext.Options{})))
		}
		want := runs(t, "x\n\n"+text, asMarkdown)
		written := richtext.Markdown(want)
		require.Equal(t, words(want), words(runs(t, written, asMarkdown)), "%q", written)
	})
}
