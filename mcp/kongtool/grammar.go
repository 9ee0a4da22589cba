package kongtool

import (
	"fmt"
	"reflect"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

// node is a command, or a group of them.
type node struct {
	name, help string
	tool       *tool.Tool
	children   []*node
	all        []tool.Tool // for the help that names another
}

func (c Commands) tree() *node {
	root := &node{}
	for i, t := range c.Tools {
		at, words := root, strings.Fields(t.Command)
		for depth, word := range words {
			found := slices.IndexFunc(at.children, func(n *node) bool { return n.name == word })
			if found < 0 {
				found = len(at.children)
				at.children = append(at.children, &node{name: word, help: c.Help[strings.Join(words[:depth+1], " ")]})
			}
			at = at.children[found]
		}
		at.tool, at.all, at.help = &c.Tools[i], c.Tools, tool.ForShell(t.Description, c.Tools)
	}
	return root
}

func (n *node) grammar(args []string) any { return reflect.New(n.structType(args)).Interface() }

// structType writes the struct that kong would have been given by hand.
func (n *node) structType(args []string) reflect.Type {
	if args != nil && !slices.Contains(args, n.name) {
		return reflect.TypeFor[struct{}]()
	}
	var fields []reflect.StructField
	add := func(t reflect.Type, tag string) {
		fields = append(fields, reflect.StructField{Name: "F" + strconv.Itoa(len(fields)), Type: t, Tag: reflect.StructTag(tag)})
	}
	if n.tool != nil {
		params := n.tool.InShell().Params()
		for _, p := range params {
			p.Help = tool.ForShell(p.HelpInShell(params), n.all)
			add(holder(p), flagTag(p))
		}
		return reflect.StructOf(fields)
	}
	if !slices.ContainsFunc(n.children, func(child *node) bool { return slices.Contains(args, child.name) }) {
		args = nil // the group's help shows the arguments of each command
	}
	for _, child := range n.children {
		add(child.structType(args), fmt.Sprintf(`cmd:"" name:%q help:%q`, child.name, escapeVars(child.help)))
	}
	return reflect.StructOf(fields)
}

func holder(p tool.Param) reflect.Type {
	switch {
	case p.Type == "array" && p.Positional != "":
		return reflect.TypeFor[[]string]()
	case p.Type == "array":
		return reflect.TypeFor[repeated]()
	case p.Type == "boolean":
		return reflect.TypeFor[toggle]()
	}
	return reflect.TypeFor[single]()
}

func flagTag(p tool.Param) string {
	help := p.Help
	if p.Enum != nil {
		help += " (" + strings.Join(p.Enum, ", ") + ")"
	}
	if p.File {
		help += " (@FILE or @- reads it)"
	}
	if p.Stdin {
		help += " (- reads them from stdin)"
	}
	tag := fmt.Sprintf(`help:%q sep:"none"`, escapeVars(strings.TrimSpace(help)))
	if p.Required && p.Xor == "" && p.Fallback == "" {
		tag += ` required:""`
	} else if p.Positional != "" {
		tag += ` optional:""`
	}
	if p.Positional != "" {
		return tag + fmt.Sprintf(` arg:"" name:%q`, p.Positional)
	}
	tag += fmt.Sprintf(` name:%q`, p.Flags[0])
	if p.Type != "boolean" {
		tag += fmt.Sprintf(` placeholder:%q`, strings.ToUpper(p.Flags[0][strings.LastIndex(p.Flags[0], "-")+1:]))
	}
	if len(p.Flags) > 1 {
		tag += fmt.Sprintf(` aliases:%q`, strings.Join(p.Flags[1:], ","))
	}
	return tag
}

func escapeVars(help string) string { return strings.ReplaceAll(help, "$", "$$") }
