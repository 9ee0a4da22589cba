package acceptance

import (
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"sync"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"github.com/tiktoken-go/tokenizer/codec"

	"github.com/clickcrew/clickcrew/internal/golden"
)

// listedTool is an entry of tools/list.
type listedTool struct {
	Name, Description string
	InputSchema       json.RawMessage
	Annotations       struct{ ReadOnlyHint, DestructiveHint bool }
}

// argumentSchema is all that a schema may say.
type argumentSchema struct {
	Type, Description string
	Enum, Required    []string
	Minimum, MaxItems *int
	Items             *argumentSchema
	Properties        map[string]argumentSchema
}

// toolsListReply is the line with which `mcp serve` answers tools/list.
func (u *user) toolsListReply(flags ...string) string {
	u.t.Helper()
	return u.typing(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).run(append([]string{"mcp", "serve"}, flags...)...)
}

func toolsIn[T any](t testing.TB, reply string) []T {
	t.Helper()
	return decode[struct{ Result struct{ Tools []T } }](t, reply).Result.Tools
}

var o200k = sync.OnceValue(codec.NewO200kBase)

func requireTokensWithin(t testing.TB, budget int, what, text string) {
	t.Helper()
	tokens, err := o200k().Count(text)
	require.NoError(t, err)
	t.Logf("%s: %d tokens of %d", what, tokens, budget)
	require.LessOrEqual(t, tokens, budget, what)
}

var listingFlags = map[string][]string{"api": nil, "work": {"--toolset", "work"}, "discover": {"--discover"}}

func TestSchemaSnapshots(t *testing.T) {
	t.Parallel()
	for name, flags := range listingFlags {
		var lines strings.Builder
		for _, entry := range toolsIn[json.RawMessage](t, newUser(t).toolsListReply(flags...)) {
			lines.Write(append(entry, '\n'))
		}
		golden.Check(t, "testdata/tools-"+name+".jsonl", lines.String())
	}
}

func TestEveryToolIsDescribedAndSuitsEveryHost(t *testing.T) {
	t.Parallel()
	for _, flags := range listingFlags {
		for _, listed := range toolsIn[listedTool](t, newUser(t).toolsListReply(flags...)) {
			assert.Regexp(t, `^[a-z_]{1,40}$`, listed.Name)
			assert.Regexp(t, `^[A-Z].+\.$`, listed.Description, listed.Name)
			assert.Empty(t, lintSchema(listed.InputSchema), listed.Name)
		}
	}
}

func TestTheSchemaLintFindsWhatBreaksHosts(t *testing.T) {
	t.Parallel()
	for property, fault := range map[string]string{
		`true`:                              "cannot unmarshal bool",
		`{"$ref":"#/$defs/a"}`:              `unknown field "$ref"`,
		`{"anyOf":[{"type":"string"}]}`:     `unknown field "anyOf"`,
		`{"type":["string","null"]}`:        "cannot unmarshal array",
		`{"type":"integer","enum":[1]}`:     "cannot unmarshal number",
		`{"type":"string","enum":[""]}`:     "a has an empty enum value",
		`{"description":"Any"}`:             "a has no type",
		`{"type":"array"}`:                  "a has no items",
		`{"type":"array","items":{}}`:       "a[] has no type",
		`{"type":"object"}`:                 "a has no properties",
		`{"type":"object","properties":{}}`: "a has no properties",
		`{"type":"string"}`:                 "a has no description",
	} {
		faults := lintSchema([]byte(`{"type":"object","properties":{"a":` + property + `}}`))
		assert.Contains(t, strings.Join(faults, "\n"), fault)
	}
}

// lintSchema finds what makes some MCP host refuse a tool, or a model guess.
// References, unions, true and enums of numbers fail in the decoder.
func lintSchema(text json.RawMessage) (faults []string) {
	var root argumentSchema
	decoder := json.NewDecoder(strings.NewReader(string(text)))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&root); err != nil {
		return []string{err.Error()}
	}
	var lint func(path string, s argumentSchema)
	lint = func(path string, s argumentSchema) {
		for fault, found := range map[string]bool{
			"no type":             !slices.Contains([]string{"string", "integer", "number", "boolean", "array", "object"}, s.Type),
			"no items":            s.Type == "array" && s.Items == nil,
			"no properties":       s.Type == "object" && (s.Properties == nil || path != "" && len(s.Properties) == 0),
			"an empty enum value": slices.Contains(s.Enum, ""),
		} {
			if found {
				faults = append(faults, path+" has "+fault)
			}
		}
		if s.Items != nil {
			lint(path+"[]", *s.Items)
		}
		for _, name := range slices.Sorted(maps.Keys(s.Properties)) {
			if path == "" && s.Properties[name].Description == "" {
				faults = append(faults, name+" has no description")
			}
			lint(strings.TrimPrefix(path+"."+name, "."), s.Properties[name])
		}
	}
	lint("", root)
	return faults
}

func TestTokenBudgets(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	requireTokensWithin(t, 21_000, "tools/list", u.toolsListReply())
	requireTokensWithin(t, 3_500, "tools/list of the work tools", u.toolsListReply("--toolset", "work"))
	requireTokensWithin(t, 500, "tools/list with --discover", u.toolsListReply("--discover"))
	requireTokensWithin(t, 500, "tools/list with --discover and both toolsets", u.toolsListReply("--discover", "--toolset", "api,work"))
	requireTokensWithin(t, 1_000, "agent-config show", u.run("agent-config", "show"))
}
