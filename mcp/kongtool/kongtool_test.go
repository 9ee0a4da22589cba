package kongtool_test

import (
	"context"
	"io/fs"
	"strings"
	"testing"
	"testing/fstest"

	"github.com/alecthomas/kong"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/kongtool"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

type noteArgs struct {
	Task     string   `json:"task_id,omitzero" cli:"<ID>" required:"" xor:"on" fallback:"task"`
	List     string   `json:"list_id,omitzero" required:"" xor:"on"`
	Text     string   `json:"text,omitzero" file:"" help:"Costs ${five}"`
	Tags     []string `json:"tags,omitzero" cli:"tag"`
	Billable *bool    `json:"billable,omitzero"`
	Count    int64    `json:"count,omitzero"`
	Team     string   `json:"team_id,omitzero" cli:"-"`
}

// echo runs "note add" and prints its arguments as JSON.
func echo(t *testing.T, args ...string) (string, error) {
	files := fstest.MapFS{"windows.md": {Data: []byte("\ufeffone\r\ntwo\r\n")}, "mac.md": {Data: []byte("a\rb\r")}, "latin1.md": {Data: []byte("caf\xe9")}}
	commands := kongtool.Commands{
		Tools: []tool.Tool{tool.Def[struct{}, noteArgs]{
			Name: "note_add", Group: "note",
			Run: func(_ context.Context, _ struct{}, args noteArgs) (tool.Result, error) {
				return tool.Result{Object: args}, nil
			},
		}.Bind(tool.Constant(struct{}{}))},
		ReadFile: func(path string) ([]byte, error) { return fs.ReadFile(files, path) },
		Fallback: func(_ context.Context, source string) (string, error) { return "default " + source, nil },
	}
	args = append([]string{"note", "add"}, args...)
	var flags struct{ kongtool.Output }
	parsed, err := kong.Must(&flags, commands.Options(args)...).Parse(args)
	if err != nil {
		return "", err
	}
	result, err := commands.Call(t.Context(), parsed)
	if err != nil {
		return "", err
	}
	var out strings.Builder
	err = flags.Print(t.Context(), &out, result)
	return out.String(), err
}

func TestFlagsBecomeArguments(t *testing.T) {
	for want, args := range map[string][]string{
		`{"task_id":"default task"}`:                  {},
		`{"list_id":"7"}`:                             {"--list", "7"},
		`{"list_id":"8"}`:                             {"--list-id=8"},
		`{"task_id":"a","text":"- item"}`:             {"a", "--text", "- item"},
		`{"task_id":"a","text":"--tag"}`:              {"a", "--text=--tag"},
		`{"task_id":"a","text":"one\ntwo"}`:           {"a", "--text", "@windows.md"},
		`{"task_id":"a","text":"a\nb"}`:               {"a", "--text", "@mac.md"},
		`{"task_id":"a","text":"@sam"}`:               {"a", "--text", "@@sam"},
		`{"task_id":"a","tags":["x,y","[\"z\"]"]}`:    {"a", "--tag", "x,y", "--tag", `["z"]`},
		`{"task_id":"a","billable":true}`:             {"--billable", "a"},
		`{"task_id":"a","billable":false}`:            {"--billable", "false", "a"},
		`{"task_id":"b","billable":false,"count":-3}`: {"b", "--billable=false", "--count", "-3"},
	} {
		got, err := echo(t, args...)
		require.NoError(t, err, args)
		require.JSONEq(t, want, got, args)
	}
}

func TestAMistakeNamesTheFlag(t *testing.T) {
	for want, args := range map[string][]string{
		"--count: want a number":                   {"--count", "many"},
		"--text: can be given only once":           {"--text", "a", "--text", "b"},
		"--text: needs a value":                    {"--text", "--billable"},
		"--tag: needs a value":                     {"--tag", "--billable"},
		"<ID> and --list cannot be given together": {"a", "--list", "7"},
		"unknown flag --team":                      {"--team", "1"},
		"write @@":                                 {"--text", "@sam look"},
		"not UTF-8":                                {"--text", "@latin1.md"},
		`"yaml" is not one of`:                     {"--output", "yaml"},
		`--jq ".["`:                                {"--jq", ".["},
		"--jq reads JSON":                          {"--jq", ".", "--output", "csv"},
	} {
		_, err := echo(t, args...)
		require.ErrorContains(t, err, want, args)
	}
}

func TestJQKeepsLongIDsAndPrintsStringsBare(t *testing.T) {
	got, err := echo(t, "a\x1b", "--count", "4611686018427388001", "--jq", ".task_id, {count}")
	require.NoError(t, err)
	require.Equal(t, "a\\u001b\n{\"count\":4611686018427388001}\n", got)
}
