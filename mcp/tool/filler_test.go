package tool_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

type edit struct {
	ID          string   `json:"id,omitzero" required:""`
	Team        string   `json:"team,omitzero" change:"false"`
	Title       *string  `json:"title,omitzero" clear:"-"`
	Description *string  `json:"description,omitzero"`
	Due         *string  `json:"due,omitzero" clear:""`
	Estimate    *string  `json:"estimate,omitzero"`
	Priority    string   `json:"priority,omitzero" clear:"none"`
	Points      *float64 `json:"points,omitzero" clear:"0"`
	Archived    *bool    `json:"archived,omitzero"`
	Limit       int      `json:"limit,omitzero" min:"1"`
	Tags        []string `json:"tags,omitzero"`
	Parent      *struct {
		ID    string `json:"id" required:""`
		Depth int    `json:"depth,omitzero"`
	} `json:"parent,omitzero"`
	Steps []struct {
		Name string  `json:"name" required:""`
		Due  *string `json:"due,omitzero"`
		Done *bool   `json:"done,omitzero"`
	} `json:"steps,omitzero"`
}

// echo is a tool that answers with the arguments that its handler was given.
func echo[A any](class tool.Class) tool.Tool {
	return tool.Def[struct{}, A]{
		Name: "echo", Class: class,
		Run: func(_ context.Context, _ struct{}, args A) (tool.Result, error) {
			return tool.Result{Object: args}, nil
		},
	}.Bind(tool.Constant(struct{}{}))
}

func callTool(t *testing.T, called tool.Tool, arguments string) (text, notes string, err error) {
	t.Helper()
	ctx := tool.WithHost(t.Context(), tool.Host{Note: func(note string) { notes += note }})
	result, err := called.Call(ctx, json.RawMessage(arguments))
	if err == nil {
		text, err = result.Text(ctx, false)
	}
	return text, notes, err
}

func TestTheRuleForFiller(t *testing.T) {
	withID := func(members string) string { return strings.Replace(`{"id":"1",`+members+`}`, ",}", "}", 1) }
	for _, c := range []struct{ sent, want, kept string }{
		{`"title":"New","description":"","due":"","estimate":"","priority":""`, `"title":"New"`, "description, due, estimate, priority"},
		{`"title":"New","estimate":""`, `"title":"New","estimate":""`, ""},
		{`"title":"New","estimate":"","due":null`, `"title":"New","estimate":""`, ""},
		{`"due":"","estimate":""`, `"due":"","estimate":""`, ""},
		{`"due":"","title":""`, ``, "due"},
		{`"due":"","tags":[]`, ``, "due"},
		{`"due":"","tags":"[]"`, ``, "due"},
		{`"due":"","tags":[""]`, ``, "due"},
		{`"due":"","clear":[]`, ``, "due"},
		{`"due":"","limit":0`, ``, "due"},
		{`"limit":"0"`, ``, ""},

		{`"description":""`, `"description":""`, ""},
		{`"description":"","team":"Acme"`, `"description":"","team":"Acme"`, ""},
		{`"description":"","title":"New"`, `"title":"New"`, "description"},
		{`"description":"","due":""`, ``, "description, due"},
		{`"description":"","archived":false`, `"archived":false`, "description"},

		{`"title":"New","points":0,"archived":false`, `"title":"New","points":0,"archived":false`, ""},
		{`"title":"New","points":0,"archived":"false","tags":[]`, `"title":"New"`, "points, archived"},
		{`"title":"New","due":0,"tags":[]`, `"title":"New"`, "due"},
		{`"title":"","team":"Acme","archived":false`, `"team":"Acme","archived":false`, ""},

		{`"clear":["description","priority","points"],"title":"New"`, `"title":"New","description":"","priority":"none","points":0`, ""},
		{`"clear":["due"],"due":"","estimate":"","title":"","archived":false`, `"due":""`, "estimate, archived"},
		{`"clear":"description","description":"","due":""`, `"description":"","due":""`, ""},

		{`"parent":{},"due":""`, ``, "due"},
		{`"parent":{"id":"","depth":0},"steps":[{"name":"","due":"","done":false}]`, ``, ""},
		{`"steps":[{"name":"a","due":""}]`, `"steps":[{"name":"a","due":""}]`, ""},
		{`"tags":[],"steps":[{"name":"a","due":""}]`, `"steps":[{"name":"a"}]`, "steps[0].due"},
		{`"due":"","steps":[{"name":"a","done":""}]`, `"steps":[{"name":"a"}]`, "due"},
	} {
		got, note, err := callTool(t, echo[edit](tool.Write), withID(c.sent))
		require.NoError(t, err, c.sent)
		assert.JSONEq(t, withID(c.want), got, c.sent)
		if c.kept == "" {
			assert.Empty(t, note, c.sent)
		} else {
			assert.Contains(t, note, "kept: "+c.kept+".", c.sent)
		}
	}
}

func TestClearRefusesWhatItCannotDo(t *testing.T) {
	for sent, want := range map[string]string{
		`{"id":"1","clear":["title"]}`:              `clear: "title" is not one of: description, due, estimate, priority, points`,
		`{"id":"1","clear":["due"],"due":"friday"}`: "due: it has a new value, and clear names it too: choose one",
		`{"id":"","title":""}`:                      "Missing required parameter: id",
	} {
		_, _, err := callTool(t, echo[edit](tool.Write), sent)
		require.EqualError(t, err, want)
	}
}

func TestAReadingToolTakesZerosAsFillerAndHasNothingToClear(t *testing.T) {
	got, note, err := callTool(t, echo[edit](tool.Read), `{"id":"1","tags":[],"points":0,"archived":false}`)
	require.NoError(t, err)
	require.JSONEq(t, `{"id":"1"}`, got)
	require.Empty(t, note)
	require.Nil(t, echo[edit](tool.Read).Schema().Properties.Value("clear"))
}

func TestWhatIsTypedInAShellIsNeverFiller(t *testing.T) {
	command := echo[edit](tool.Write).InShell()
	got, note, err := callTool(t, command, `{"id":"1","title":"New","description":"","priority":"","archived":"false","clear":["due"]}`)
	require.NoError(t, err)
	require.JSONEq(t, `{"id":"1","title":"New","description":"","archived":false,"due":""}`, got)
	require.Empty(t, note)
	for value, want := range map[string]string{"0": "--limit: must be at least 1, not 0", "": `--limit: want a number, not ""`} {
		_, _, err = callTool(t, command, `{"id":"1","limit":"`+value+`"}`)
		require.EqualError(t, err, want)
	}
}

func TestAValueBesideItsNameIsNeverFiller(t *testing.T) {
	got, err := decoded(`{"name":"x","tags":[],"custom":[{"name":"Cost","value":0},{"name":"Size","value":""},{"name":"","value":""}]}`)
	require.EqualError(t, err, "Missing required parameter: custom[2].name", got)
	got, err = decoded(`{"name":"x","tags":[],"custom":{"Cost":0,"Size":""}}`)
	require.NoError(t, err)
	require.Equal(t, []string{`0`, `""`}, []string{string(got.Custom[0].Value.JSON()), string(got.Custom[1].Value.JSON())})
	got, err = decoded(`{"name":"x","custom":[{"name":"","value":""}]}`)
	require.NoError(t, err)
	require.Empty(t, got.Custom)
}
