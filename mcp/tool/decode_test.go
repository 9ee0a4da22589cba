package tool_test

import (
	"context"
	"encoding/json"
	"errors"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

type estimate struct {
	Who   string `json:"who" required:""`
	Hours int    `json:"hours"`
}

type everything struct {
	Name      string           `json:"name" required:"" help:"What it is called"`
	Note      *string          `json:"note"`
	Count     int64            `json:"count" min:"1"`
	Points    *float64         `json:"points"`
	Done      *bool            `json:"done"`
	Tags      []string         `json:"tags"`
	IDs       []int64          `json:"ids"`
	Mode      string           `json:"mode" enum:"append,replace"`
	Estimates []estimate       `json:"estimates"`
	Custom    tool.NamedValues `json:"custom"`
	List      string           `json:"list_id" xor:"scope"`
	View      string           `json:"view_id" xor:"scope"`
	Hidden    bool             `json:"hidden" mcp:"-"`
}

func toolOf[A any](run func(A) (tool.Result, error)) tool.Tool {
	return tool.Def[struct{}, A]{
		Name: "test",
		Run:  func(_ context.Context, _ struct{}, args A) (tool.Result, error) { return run(args) },
	}.Bind(tool.Constant(struct{}{}))
}

func decoded(arguments string) (got everything, err error) {
	_, err = toolOf(func(args everything) (tool.Result, error) {
		got = args
		return tool.Result{}, nil
	}).Call(context.Background(), json.RawMessage(arguments))
	return got, err
}

func TestArgumentsAsHostsSendThem(t *testing.T) {
	want := everything{
		Name: "12", Count: 4611686018427388001, Points: new(2.5), Done: new(false), Tags: []string{"a, b"},
		IDs: []int64{7}, Mode: "append", Estimates: []estimate{{"me", 3}},
	}
	for _, arguments := range []string{
		`{"name":"12","count":4611686018427388001,"points":2.5,"done":false,"tags":["a, b"],"ids":[7],"mode":"append","estimates":[{"who":"me","hours":3}]}`,
		`{"name":12,"count":"4611686018427388001","points":"2.5","done":"false","tags":"[\"a, b\"]","ids":"[\"7\"]","mode":"APPEND","estimates":"[{\"who\":\"me\",\"hours\":3.0}]"}`,
		`{"name":"12","count":" 4611686018427388001","points":2.5,"done":false,"tags":"a, b","ids":7,"mode":"append","estimates":{"who":"me","hours":"3"},"note":null,"list_id":null}`,
	} {
		got, err := decoded(arguments)
		require.NoError(t, err, arguments)
		require.Equal(t, want, got, arguments)
	}
}

func TestAnEmptyStringThroughAPointerClears(t *testing.T) {
	got, err := decoded(`{"name":"x","note":"","tags":"[urgent] thing"}`)
	require.NoError(t, err)
	require.Equal(t, new(""), got.Note)
	require.Equal(t, []string{"[urgent] thing"}, got.Tags)
}

func TestNamedValuesInEachForm(t *testing.T) {
	for _, custom := range []string{`[{"name":"Size","value":"a=b"}]`, `{"name":"Size","value":"a=b"}`, `{"Size":"a=b"}`, `"{\"Size\":\"a=b\"}"`, `["Size=a=b"]`} {
		got, err := decoded(`{"name":"x","custom":` + custom + `}`)
		require.NoError(t, err, custom)
		require.Len(t, got.Custom, 1, custom)
		require.Equal(t, "Size", got.Custom[0].Name, custom)
		require.Equal(t, "a=b", got.Custom[0].Value.String(), custom)
	}
}

func TestABadArgumentSaysHowToFixIt(t *testing.T) {
	for arguments, want := range map[string]string{
		``:                                         "Missing required parameter: name",
		`{"name":"  "}`:                            "Missing required parameter: name",
		`[1]`:                                      "must be a JSON object",
		`{"name":"x","tag":"a"}`:                   `unknown argument "tag"; did you mean "tags"?`,
		`{"name":"x","hidden":true}`:               `unknown argument "hidden"`,
		`{"name":"x","name":"y"}`:                  "name is given twice",
		`{"name":["x"]}`:                           `name: want one string, not ["x"]`,
		`{"name":"x","count":-1}`:                  "count: must be at least 1, not -1",
		`{"name":"x","count":1.5}`:                 "count: want a whole number",
		`{"name":"x","count":1e30}`:                "count: want a whole number",
		`{"name":"x","points":"NaN"}`:              "points: want a number",
		`{"name":"x","done":"maybe"}`:              "done: want true or false",
		`{"name":"x","mode":"merge"}`:              `mode: "merge" is not one of: append, replace`,
		`{"name":"x","tags":["a",""]}`:             "tags: item 2 is empty",
		`{"name":"x","estimates":[{"hours":1}]}`:   "Missing required parameter: estimates[0].who",
		`{"name":"x","estimates":["me"]}`:          "estimates[0]: want a JSON object",
		`{"name":"x","custom":["Size"]}`:           "custom[0]: want NAME=VALUE",
		`{"name":"x","list_id":"1","view_id":"2"}`: "list_id and view_id cannot be given together",
	} {
		_, err := decoded(arguments)
		require.ErrorContains(t, err, want, arguments)
	}
}

type badName struct{ text string }

func (b *badName) UnmarshalText(text []byte) error {
	b.text = string(text)
	return nil
}

func (b *badName) Resolve(context.Context, struct{}) error { return errors.New("no such " + b.text) }

func TestABadNameStopsTheCallBeforeItsHandler(t *testing.T) {
	type args struct {
		Absent *badName  `json:"absent"`
		People []badName `json:"people"`
	}
	_, err := toolOf(func(args) (tool.Result, error) {
		t.Error("the handler ran")
		return tool.Result{}, nil
	}).Call(t.Context(), json.RawMessage(`{"people":["Zed"]}`))
	require.EqualError(t, err, "no such Zed")
}

func FuzzArguments(f *testing.F) {
	for _, seed := range []string{
		`{"name":"x","count":"5","tags":"[\"a\"]","done":"true"}`, `{"name":"x","custom":{"a":[1]},"estimates":"{\"who\":1}"}`, `"{}"`, `null`, `{"name":`,
	} {
		f.Add(seed)
	}
	f.Fuzz(func(t *testing.T, arguments string) {
		got, err := decoded(arguments)
		if err != nil {
			return
		}
		require.NotEmpty(t, got.Name)
		require.GreaterOrEqual(t, got.Count, int64(0))
		require.Contains(t, []string{"", "append", "replace"}, got.Mode)
		for _, named := range got.Custom {
			require.True(t, json.Valid(named.Value.JSON()))
		}
	})
}
