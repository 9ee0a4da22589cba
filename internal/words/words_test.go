package words_test

import (
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/internal/words"
)

func TestSpaced(t *testing.T) {
	for text, want := range map[string]string{
		"Don’t ship ENG-123":       "don t ship eng 123",
		"C++17, C# and PR#12":      "c ++ 17 c # and pr 12",
		"Straße Łódź SØREN Việt":   "strasse lodz soren viet",
		"cafe\u0301 co\u00adop ЁЖ": "cafe coop еж",
		"修复login页面":                "修 复 login 页 面",
		"ｻｰﾊﾞ ＡＢＣ":                 "サ ー バ abc",
		"go🚀 हिन्दी":               "go 🚀 हिन्दी",
		"a\xffb\x00c":              "a b c",
	} {
		assert.Equal(t, want, strings.TrimSpace(words.Spaced(text)), text)
	}
}

func TestSnippetShowsTheMatch(t *testing.T) {
	text := strings.Repeat("before ", 50) + "the\nCafé " + strings.Repeat("after ", 50)
	snippet := words.Parse("cafe").Snippet(text)
	assert.Regexp(t, `^…(before )+the Café after.*…$`, snippet)
	assert.LessOrEqual(t, utf8.RuneCountInString(snippet), 162)
	assert.Equal(t, "no match here", words.Parse("cafe").Snippet("no match here"))
}

func FuzzAnyTextFindsItself(f *testing.F) {
	for _, seed := range []string{"ENG-123", `say "it`, "C++", "->", "登录 页面", "a\u0301\xff", "½#"} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, text string) {
		query := words.Parse(text)
		query.Snippet(text)
		if strings.TrimSpace(text) != "" {
			assert.Positive(t, query.Score(words.Text{Body: text}))
		}
	})
}
