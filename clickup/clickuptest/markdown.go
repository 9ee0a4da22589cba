package clickuptest

import (
	"regexp"
	"strings"
	"sync"
)

// markup matches one piece of markdown. Whichever group matched is the text that remains.
var markup = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(strings.Join([]string{
		`\\([[:punct:]])`,
		"(?s:```[^\n]*\n(.*?)\n?```)",
		"`([^`\n]+)`",
		`!\[[^\]]*\]\([^)]*\)`,
		`\[([^\]]*)\]\([^)]*\)`,
		`\*\*([^*\n]+)\*\*`,
		`~~([^~\n]+)~~`,
		`(?m:^(?:#{1,6}|>|[ \t]*[-*+](?: \[[ x]\])?) )`,
		`\*([^*\s][^*\n]*)\*`,
	}, "|"))
})

// plainText drops formatting, images and the targets of links, as ClickUp's plain fields do.
func plainText(markdown string) string {
	if !strings.ContainsAny(markdown, "\\`[*~#>-+") {
		return markdown
	}
	return markup().ReplaceAllString(markdown, "$1$2$3$4$5$6$7")
}

// escapeMarkdown returns the markdown of text that was never parsed as such.
func escapeMarkdown(text string) string {
	return strings.NewReplacer(`\`, `\\`, "*", `\*`, "[", `\[`, "]", `\]`, "`", "\\`", "# ", `\# `).Replace(text)
}
