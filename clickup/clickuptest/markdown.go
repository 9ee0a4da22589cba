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

func joinBlocks(first, second string) string {
	return strings.Join(without([]string{first, second}, ""), "\n\n")
}

func isPlain(format string) bool {
	demand(format == "" || format == "text/md" || format == "text/plain", "The format must be text/md or text/plain")
	return format == "text/plain"
}

// inFormat renders stored markdown in a v3 content format.
func inFormat(format, markdown string) string {
	if isPlain(format) {
		return plainText(markdown)
	}
	return markdown
}

// fromFormat is the reverse of inFormat.
func fromFormat(format, content string) string {
	if isPlain(format) {
		return escapeMarkdown(content)
	}
	return content
}
