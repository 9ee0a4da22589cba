package cli

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
)

// A flag that clashes with a global one fails only when its command is built.
func TestEveryCommandCanBeBuiltAndHasHelp(t *testing.T) {
	a := app.New(app.Process{Name: "clickup-cli"})
	commands := newCommands(a)
	parser, err := newParser(a, commands, nil, func(int) {})
	require.NoError(t, err)
	leaves := parser.Model.Leaves(false)
	require.Len(t, leaves, len(commands.Tools), "two tools share a command")
	for _, node := range leaves {
		for _, value := range node.Positional {
			require.NotEmpty(t, value.Help, "%s <%s>", node.Path(), value.Name)
		}
		for _, flag := range node.Flags {
			require.NotEmpty(t, flag.Help, "%s --%s", node.Path(), flag.Name)
		}
		for ; node.Parent != nil; node = node.Parent {
			require.NotEmpty(t, node.Help, node.Path())
		}
	}
}

func TestTaskInBranch(t *testing.T) {
	for branch, want := range map[string]string{
		"feature/CU-86a000001-login": "86a000001", "cu-abc_title": "abc", "fix/ENG-12-crash": "ENG-12", "ENG-12_CU-abc": "abc",
		"FIX-3/ENG-4": "ENG-4", "main": "", "release/RELEASE-2": "", "docu-ment": "", "eng-12": "",
	} {
		require.Equal(t, want, taskInBranch(branch), branch)
	}
}
