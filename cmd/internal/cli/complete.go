package cli

import (
	"fmt"
	"slices"
	"strings"

	"github.com/alecthomas/kong"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

// complete prints what may follow words and begins with current. It sends no request.
func complete(a *app.App, commands kongtool.Commands, current string, words []string) error {
	// Bash makes three words of --output=csv, and other shells one.
	words = slices.DeleteFunc(words, func(word string) bool { return word == "=" })
	current = strings.TrimPrefix(current, "=")
	var joined string
	if flag, value, ok := strings.Cut(current, "="); ok && strings.HasPrefix(flag, "--") {
		words, current, joined = append(words, flag), value, flag+"="
	}
	parser, err := newParser(a, commands, words, func(int) {})
	if err != nil {
		return err
	}
	node := parser.Model.Node
	_, command := rearrange(node, words)
	for _, word := range strings.Fields(command) {
		node = node.Children[slices.IndexFunc(node.Children, func(child *kong.Node) bool { return child.Name == word })]
	}
	var params []tool.Param
	if i := slices.IndexFunc(commands.Tools, func(t tool.Tool) bool { return t.Command == command }); i >= 0 {
		params = commands.Tools[i].InShell().Params()
	}
	var out strings.Builder
	values := func(p tool.Param) []string { return namesFor(a, command, p, words) }
	for _, c := range candidates(node, params, values, current, words) {
		if strings.HasPrefix(strings.ToLower(c.word), strings.ToLower(unquoted(current))) {
			summary, _, _ := strings.Cut(c.help, ". ")
			fmt.Fprintf(&out, "%s%s\t%s\n", joined, c.word, summary)
		}
	}
	_, err = fmt.Fprint(a.Stdout, out.String())
	return err
}

type candidate struct{ word, help string }

func candidates(node *kong.Node, params []tool.Param, values func(tool.Param) []string, current string, words []string) (found []candidate) {
	flags := slices.Concat(node.AllFlags(true)...)
	awaiting := slices.IndexFunc(flags, func(f *kong.Flag) bool {
		isLast := func(name string) bool { return len(words) > 0 && words[len(words)-1] == "--"+name }
		return (isLast(f.Name) || slices.ContainsFunc(f.Aliases, isLast)) && !f.IsBool()
	})
	switch {
	case awaiting >= 0:
		for _, value := range flagValues(flags[awaiting].Name, params, values) {
			found = append(found, candidate{word: value})
		}
	case strings.HasPrefix(current, "-"):
		for _, flag := range flags {
			found = append(found, candidate{"--" + flag.Name, flag.Help})
		}
	default:
		for _, child := range node.Children {
			found = append(found, candidate{child.Name, child.Help})
		}
		for _, p := range params {
			if p.Positional == "" {
				continue
			}
			for _, value := range values(p) {
				found = append(found, candidate{value, p.Help})
			}
		}
	}
	return found
}

func flagValues(flag string, params []tool.Param, values func(tool.Param) []string) []string {
	switch flag {
	case "output":
		return []string{string(compact.Table), string(compact.JSON), string(compact.JSONCompact), string(compact.CSV), string(compact.Dense)}
	case "lists":
		return values(tool.Param{Name: flag})
	case "backend":
		return []string{app.ClickUp, app.Board}
	}
	for _, p := range params {
		if slices.Contains(p.Flags, flag) {
			return values(p)
		}
	}
	return nil
}
