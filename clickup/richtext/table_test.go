package richtext_test

import (
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/richtext"
)

func TestCommentsWrittenInTheAppLoseNothing(t *testing.T) {
	const table = `{"type":"table-embed","table-embed":{"rows":[{"insert":{"id":"r1"}},{"insert":{"id":"r2"}}],
		"columns":[{"insert":{"id":"c1"}},{"insert":{"id":"c2"}},{"insert":{"id":"c3"}}],"cells":{
		"1:1":{"content":[{"insert":"Browser"},{"insert":"\n"}]},"1:2":{"content":[{"insert":"Result","attributes":{"bold":true}}]},
		"2:1":{"content":[{"insert":"a|b\nc\n"}]},"2:3":{"content":[{"insert":{"task_mention":{"task_id":"86a1"}}}]}}}}`
	const markdown = "| Browser | **Result** |  |\n| --- | --- | --- |\n| a\\|b<br>c |  | [86a1](https://app.clickup.com/t/86a1) |"
	for runs, want := range map[string]string{
		table: markdown,
		`{"text":"Results:"},` + table + `,{"text":"\n"},{"text":"Done"}`:                                                                  "Results:\n\n" + markdown + "\n\nDone",
		`{"text":"See "},{"type":"task_mention","text":"Fix SSO","task_mention":{"task_id":"86a1"}}`:                                       "See [Fix SSO](https://app.clickup.com/t/86a1)",
		`{"type":"frame","frame":{"id":"f","src":"https://example.com/clip"}}`:                                                             "<https://example.com/clip>",
		`{"text":"a"},{"text":"\n","attributes":{"list":"checked"}},{"text":"b"},{"text":"\n","attributes":{"list":{"list":"unchecked"}}}`: "- [x] a\n- [ ] b",
		`{"text":"a"},{"text":"\n","attributes":{"list":"ordered"}}`:                                                                       "1. a",
		`{"text":"x := 1"},{"text":"\n","attributes":{"code-block":"go"}}`:                                                                 "```go\nx := 1\n```",
	} {
		var comment clickup.Comment
		require.NoError(t, clickup.Unmarshal([]byte(`{"comment_text":"undefined","comment":[`+runs+`]}`), &comment))
		assert.Equal(t, want, richtext.Read(comment))
	}
}
