package cli

import (
	"slices"
	"strings"

	"github.com/alecthomas/kong"
)

// rearrange puts two habits of clickup-cli's users in the order that kong needs: paging
// flags before the command that they belong to, and "help" as a word. With no arguments
// at all it asks for help. It also returns the words of the command.
func rearrange(node *kong.Node, args []string) (arranged []string, command string) {
	root := node
	var moved, words []string
	for len(args) > 0 && len(node.Children) > 0 {
		arg, taken := args[0], 1
		name, _, joined := strings.Cut(arg, "=")
		paging := slices.Contains([]string{"--all", "--limit", "--page", "--cursor", "--start", "--start-id", "--resume"}, name)
		takesValue := slices.ContainsFunc(root.Flags, func(f *kong.Flag) bool { return "--"+f.Name == name && !f.IsBool() })
		if !joined && (takesValue || paging && name != "--all") {
			taken = min(2, len(args))
		}
		switch child := slices.IndexFunc(node.Children, func(c *kong.Node) bool { return c.Name == arg }); {
		case paging:
			moved = append(moved, args[:taken]...)
		case arg == "help":
			moved = append(moved, "--help")
		case child >= 0:
			node, words, arranged = node.Children[child], append(words, arg), append(arranged, arg)
		case strings.HasPrefix(arg, "-"):
			arranged = append(arranged, args[:taken]...)
		default: // a mistyped command, for kong to report
			return slices.Concat(arranged, args), strings.Join(words, " ")
		}
		args = args[taken:]
	}
	if len(arranged) == 0 && len(moved) == 0 {
		moved = []string{"--help"}
	}
	return slices.Concat(arranged, moved, args), strings.Join(words, " ")
}
