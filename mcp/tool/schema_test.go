package tool_test

import (
	"encoding/json"
	"testing"

	"github.com/invopop/jsonschema"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

type colour string

func (colour) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Description: "As #rrggbb", Pattern: "^#[0-9a-f]{6}$"}
}

type percent int

func (percent) JSONSchemaExtend(s *jsonschema.Schema) { s.Maximum = "100" }

type review struct {
	Title  string   `json:"title" jsonschema:"required,minLength=2,maxLength=4,description=Short"`
	Stars  uint     `json:"stars,omitzero" min:"1" jsonschema:"maximum=5" help:"Rating"`
	Step   *float64 `json:"step,omitzero" jsonschema:"multipleOf=0.1,exclusiveMinimum=0,exclusiveMaximum=1"`
	Size   int      `json:"size" jsonschema:"enum=1,enum=2,default=2"`
	Kinds  []string `json:"kinds,omitzero" jsonschema:"maxItems=2,uniqueItems=true,enum=bug,enum=idea"`
	Colour colour   `json:"colour,omitzero"`
	Done   percent  `json:"done,omitzero"`
	Lines  []struct {
		Ref  string `json:"ref" required:"" help:"Its name here"`
		Text string `json:"text" help:"What it says" jsonschema:"maxLength=3"`
	} `json:"lines,omitzero" brief:"ref"`
}

func TestTheSchemaHonoursBothKindsOfTag(t *testing.T) {
	reviewing := echo[review](tool.Write)
	require.NoError(t, reviewing.Validate())
	reviewing.Schema().Properties.Value("stars").Maximum = "9" // a copy
	schema, err := json.Marshal(reviewing.Schema())
	require.NoError(t, err)
	require.JSONEq(t, `{"type":"object","required":["title"],"properties":{
		"title":{"type":"string","minLength":2,"maxLength":4,"description":"Short"},
		"stars":{"type":"integer","minimum":1,"maximum":5,"description":"Rating"},
		"step":{"type":"number","multipleOf":0.1,"exclusiveMinimum":0,"exclusiveMaximum":1},
		"size":{"type":"integer","default":2,"description":"(one of [1 2])"},
		"kinds":{"type":"array","maxItems":2,"uniqueItems":true,"items":{"type":"string","enum":["bug","idea"]}},
		"colour":{"type":"string","pattern":"^#[0-9a-f]{6}$","description":"As #rrggbb"},
		"done":{"type":"integer","maximum":100},
		"lines":{"type":"array","items":{"type":"object","required":["ref"],"properties":{
			"ref":{"type":"string","description":"Its name here"},"text":{"type":"string","maxLength":3}}}}}}`, string(schema))
}

func TestCallsAreHeldToTheSchema(t *testing.T) {
	got, _, err := callTool(t, echo[review](tool.Write), `{"title":"éééé","stars":"5","step":0.3,"kinds":["BUG"],"colour":"#00ff00","done":100}`)
	require.NoError(t, err)
	require.JSONEq(t, `{"title":"éééé","stars":5,"step":0.3,"size":2,"kinds":["bug"],"colour":"#00ff00","done":100}`, got)

	for sent, want := range map[string]string{
		`"title":"a"`:                        "title: must have at least 2 characters, not 1",
		`"title":"abcde"`:                    "title: must have at most 4 characters, not 5",
		`"stars":6`:                          "stars: must be at most 5, not 6",
		`"step":0.25`:                        "step: must be a multiple of 0.1, not 0.25",
		`"step":-1`:                          "step: must be more than 0, not -1",
		`"step":1`:                           "step: must be less than 1, not 1",
		`"size":3`:                           `size: "3" is not one of: 1, 2`,
		`"kinds":["bug","idea","bug"]`:       "kinds: must have at most 2 items, not 3",
		`"kinds":["bug","Bug"]`:              "kinds: items 1 and 2 are the same",
		`"colour":"red"`:                     `colour: "red" does not match ^#`,
		`"done":101`:                         "done: must be at most 100",
		`"lines":{"ref":"a","text":"words"}`: "lines[0].text: must have at most 3 characters",
		`"stars":1`:                          "Missing required parameter: title",
	} {
		_, _, err := callTool(t, echo[review](tool.Write), "{"+sent+"}")
		assert.ErrorContains(t, err, want)
	}
}

type level int

func (level) JSONSchema() *jsonschema.Schema {
	return &jsonschema.Schema{Type: "string", Enum: []any{"low", "high"}}
}

func (l *level) UnmarshalJSON(data []byte) error {
	*l = map[string]level{`"low"`: 1, `"high"`: 2}[string(data)]
	return nil
}

type printJob struct {
	Page struct {
		Size   int `json:"size" jsonschema:"default=7"`
		Copies int `json:"copies,omitzero"`
	} `json:"page"`
	Scale  float64    `json:"scale,omitzero" jsonschema:"enum=0.5,enum=1.0"`
	Level  level      `json:"level,omitzero"`
	Tray   tool.Value `json:"tray,omitzero" enum:"a,b"`
	Notify bool       `json:"notify" jsonschema:"default=true"`
}

func (printJob) JSONSchemaExtend(s *jsonschema.Schema) {
	s.Properties.Value("page").Properties.Value("copies").Maximum = "3"
}

func TestWhatTheSchemaAdvertisesIsWhatACallGets(t *testing.T) {
	printing := echo[printJob](tool.Write)
	require.NoError(t, printing.Validate())
	for sent, want := range map[string]string{
		`{}`:                         `{"page":{"size":7},"notify":true}`,
		`{"page":{}}`:                `{"page":{"size":7},"notify":true}`,
		`{"scale":1,"notify":false}`: `{"page":{"size":7},"scale":1,"notify":false}`,
		`{"level":"High"}`:           `{"page":{"size":7},"level":2,"notify":true}`,
	} {
		got, notes, err := callTool(t, printing, sent)
		require.NoError(t, err)
		assert.JSONEq(t, want, got, sent)
		assert.Empty(t, notes, sent)
	}
	for sent, want := range map[string]string{
		`{"page":{"copies":4}}`: "page.copies: must be at most 3",
		`{"tray":"z"}`:          `tray: "z" is not one of: a, b`,
		`{"scale":0.75}`:        "is not one of",
	} {
		_, _, err := callTool(t, printing, sent)
		assert.ErrorContains(t, err, want)
	}
	_, notes, err := callTool(t, printing, `{"scale":1,"level":"","notify":false}`)
	require.NoError(t, err)
	assert.Contains(t, notes, "kept: notify.")
}

type tree struct {
	Children []tree `json:"children"`
}

func TestValidateNamesTheToolAndItsMistake(t *testing.T) {
	for want, bad := range map[string]tool.Tool{
		"field Labels: an argument cannot be a map[string]string": echo[struct {
			Labels map[string]string `json:"labels"`
		}](tool.Read),
		"field Any: an argument cannot be a []interface {}": echo[struct {
			Rows []struct {
				Any []any `json:"any"`
			} `json:"rows"`
		}](tool.Read),
		"field Name has no json tag": echo[struct{ Name string }](tool.Read),
		`its Class is ""`:            echo[struct{}](""),
		"must be a struct":           echo[string](tool.Read),
		"contains itself":            echo[tree](tool.Read),
		"not a pointer to it":        echo[struct{ *tool.Paging }](tool.Read),
		`another field is named "limit"`: echo[struct {
			tool.Paging
			Most int `json:"limit"`
		}](tool.Read),
		"argument id: some hosts refuse a schema without exactly one type": echo[struct {
			ID string `json:"id" jsonschema:"oneof_type=string;integer"`
		}](tool.Read),
		`jsonschema:"maximum=5" means nothing for the type string`: echo[struct {
			ID string `json:"id" jsonschema:"maximum=5"`
		}](tool.Read),
		"is not JSON": echo[struct {
			Count int `json:"count" min:"one"`
		}](tool.Read),
		"error parsing regexp": echo[struct {
			ID string `json:"id" jsonschema:"pattern=("`
		}](tool.Read),
		`a comma ends the pattern before "5}$": write it as \\,`: echo[struct {
			ID string `json:"id" jsonschema:"pattern=^[a-z]{2,5}$"`
		}](tool.Read),
		"its default: must be at most 5, not 9": echo[struct {
			Count int `json:"count" jsonschema:"default=9,maximum=5"`
		}](tool.Read),
		"it has no Run":        tool.Def[int, struct{}]{Name: "echo", Class: tool.Read}.Bind(tool.Constant(0)),
		"it has no definition": {Name: "echo", Class: tool.Read},
	} {
		assert.ErrorContains(t, bad.Validate(), want)
		assert.ErrorContains(t, bad.Validate(), `tool "echo"`)
	}
}
