package cli

import (
	"cmp"
	"fmt"
	"maps"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/internal/golden"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
)

//go:generate go test -run TestTheReferenceIsCurrent -update

const (
	referenceDir = "../../../docs/reference/"
	generated    = "<!-- Generated from the declarations by `go generate ./...`. Do not edit. -->\n\n"
	ungrouped    = "general"
)

func TestTheReferenceIsCurrent(t *testing.T) {
	a := app.New(app.Process{Name: "clickup-cli"})
	commands := newCommands(a)
	parser, err := newParser(a, commands, nil, func(int) {})
	require.NoError(t, err)
	served := slices.Concat(clickuptools.Tools(a.Session), worktools.Tools(a.Board))
	help := groupHelp()
	help[ungrouped] = "Set-up, checks, and any endpoint."

	var groups []string
	pages := map[string]string{}
	for _, command := range commands.Tools {
		group, _, grouped := strings.Cut(command.Command, " ")
		if !grouped {
			group = ungrouped
		}
		if pages[group] == "" {
			groups, pages[group] = append(groups, group), fmt.Sprintf("# %s\n\n%s\n", group, help[group])
		}
		isTool := slices.ContainsFunc(served, func(s tool.Tool) bool { return s.Command == command.Command })
		pages[group] += referenceEntry(command, isTool)
	}
	pages["README"] = referenceIndex(groups, help, parser.Model.Flags)

	var want []string
	for _, name := range slices.Sorted(maps.Keys(pages)) {
		want = append(want, filepath.Join(referenceDir, name+".md"))
		golden.Check(t, referenceDir+name+".md", generated+pages[name])
	}
	saved, err := filepath.Glob(referenceDir + "*")
	require.NoError(t, err)
	require.ElementsMatch(t, want, saved, "remove the pages of groups that are gone")
}

func referenceIndex(groups []string, help map[string]string, flags []*kong.Flag) string {
	page := "# Tools and commands\n\n" +
		"Each tool is also a command. A **bold** argument is required. A flag for an array is repeated for each item.\n" +
		"A column that ends in `?` is left out when it is empty.\n\n" + tableHead("Group", "For")
	for _, group := range groups {
		page += tableRow(fmt.Sprintf("[%[1]s](%[1]s.md)", group), help[group])
	}
	page += "\n## Global flags\n\nThey work before or after the command.\n\n" + tableHead("Flag", "Meaning")
	for _, flag := range flags {
		page += tableRow(code(flag.String()), flag.Help)
	}
	return page
}

func referenceEntry(t tool.Tool, isTool bool) string {
	var facts []string
	var arguments []tool.Param
	var shownColumns string
	head := []string{"Flag", "Type", "Meaning"}
	if isTool {
		arguments, head = t.Params(), append([]string{"Tool argument"}, head...)
		facts = append(facts, fmt.Sprintf("Tool `%s`: %s, in the group `%s`.", t.Name, t.Class, t.Group))
		if shownColumns = strings.Join(t.Columns(), " "); shownColumns != "" {
			facts = append(facts, "Columns: "+code(shownColumns)+".")
		}
	}
	if columns := strings.Join(t.InShell().Columns(), " "); columns != shownColumns {
		facts = append(facts, "The command's columns: "+code(columns)+".")
	}
	var table string
	pairs := pairUp(arguments, t.InShell().Params())
	for _, pair := range pairs {
		cells := []string{label(pair.argument, pair.argument.Name), label(pair.flag, spellings(pair.flag)...), pair.described().Type, meaning(pair, pairs)}
		table = cmp.Or(table, tableHead(head...)) + tableRow(cells[len(cells)-len(head):]...)
	}
	paragraphs := []string{"\n## " + t.Command, t.Description, strings.Join(facts, " "), strings.TrimSpace(table)}
	return strings.Join(slices.DeleteFunc(paragraphs, func(p string) bool { return p == "" }), "\n\n") + "\n"
}

// paramPair is an argument as a tool and as a command has it. Either may lack it.
type paramPair struct{ argument, flag tool.Param }

func (p paramPair) described() tool.Param {
	if p.argument.Name != "" {
		return p.argument
	}
	return p.flag
}

func pairUp(arguments, flags []tool.Param) (pairs []paramPair) {
	for _, argument := range arguments {
		pairs = append(pairs, paramPair{argument: argument})
	}
	for _, flag := range flags {
		if i := slices.IndexFunc(arguments, func(a tool.Param) bool { return a.Name == flag.Name && a.Help == flag.Help }); i >= 0 {
			pairs[i].flag = flag
		} else {
			pairs = append(pairs, paramPair{flag: flag})
		}
	}
	return pairs
}

func spellings(p tool.Param) (names []string) {
	if p.Flags == nil {
		return []string{p.Positional}
	}
	for _, flag := range p.Flags {
		names = append(names, "--"+flag)
	}
	return names
}

func label(p tool.Param, names ...string) string {
	if p.Name == "" {
		return ""
	}
	text := code(strings.Join(names, "`, `"))
	if p.Required && p.Xor == "" && p.Fallback == "" {
		return "**" + text + "**"
	}
	return text
}

func meaning(pair paramPair, all []paramPair) string {
	p := pair.described()
	sentences := []string{strings.TrimSuffix(strings.NewReplacer("<", "&lt;", "*", `\*`, "[", `\[`).Replace(p.Help), ".")}
	if p.Enum != nil {
		sentences = append(sentences, "One of "+code(strings.Join(p.Enum, "`, `")))
	}
	if p.Xor != "" {
		var rivals []string
		for _, other := range all {
			if other.described().Xor == p.Xor {
				rivals = append(rivals, code(cmp.Or(other.argument.Name, spellings(other.flag)[0])))
			}
		}
		count := map[bool]string{true: "Exactly", false: "At most"}[p.Required]
		sentences = append(sentences, count+" one of "+strings.Join(rivals, ", "))
	}
	if pair.flag.File {
		sentences = append(sentences, "The flag takes `@FILE`")
	}
	if pair.flag.Fallback != "" {
		sentences = append(sentences, "The command has a [default task](../cli.md#the-default-task)")
	}
	return strings.Join(sentences, ". ") + "."
}

func code(text string) string { return "`" + text + "`" }

func tableHead(titles ...string) string {
	return tableRow(titles...) + strings.Repeat("|---", len(titles)) + "|\n"
}

func tableRow(cells ...string) string {
	row := "|"
	for _, cell := range cells {
		row += " " + strings.ReplaceAll(cell, "|", `\|`) + " |"
	}
	return row + "\n"
}
