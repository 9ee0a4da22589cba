package tool_test

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp/tool"
)

var errNobody = errors.New("nobody")

// owner counts its look-ups in its env.
type owner string

func (o *owner) Resolve(_ context.Context, lookUps *int) error {
	if *o == "" {
		return nil
	}
	*lookUps++
	if *o != "Sam" {
		return fmt.Errorf("%w is called %s", errNobody, *o)
	}
	return nil
}

type rowFields struct {
	Title string `json:"title" required:""`
	Hours int    `json:"hours"`
	Owner owner  `json:"owner"`
}

type plan struct {
	Tasks []struct{ rowFields } `json:"tasks" required:""`
}

const badPlan = `{"tasks":[{"title":"a","owner":"Zed"},{"hours":"x"},"{\"title\":\"c\",\"hours\":\"2\",\"owner\":\"Sam\"}",{"title":"d","owner":"Zed"},{"titel":"e"}]}`

func TestEveryBadRowIsReportedAtOnce(t *testing.T) {
	lookUps := 0
	_, _, err := callTool(t, tool.Def[*int, plan]{Run: func(context.Context, *int, plan) (tool.Result, error) {
		t.Error("the handler ran")
		return tool.Result{}, nil
	}}.Bind(tool.Constant(&lookUps)), badPlan)
	require.EqualError(t, err, `tasks[0].owner, tasks[3].owner: nobody is called Zed
tasks[1].hours: want a number, not "x"
Missing required parameter: tasks[1].title
tasks[4]: unknown argument "titel"; did you mean "title"? The arguments are: title, hours, owner`)
	require.ErrorIs(t, err, errNobody)
	require.Equal(t, 2, lookUps, "a name that failed is not tried again")
}

func TestARowWithAnUnknownArgumentKeepsItsOthers(t *testing.T) {
	type checkedPlan struct {
		plan
		Problems tool.Problems `json:"-"`
	}
	var title string
	_, _, err := callTool(t, tool.Def[*int, checkedPlan]{Run: func(_ context.Context, _ *int, a checkedPlan) (tool.Result, error) {
		title = a.Tasks[0].Title
		return tool.Result{}, a.Problems.Err()
	}}.Bind(tool.Constant(new(int))), `{"tasks":[{"colour":"red","title":"a","hours":"x"}]}`)
	require.ErrorContains(t, err, `tasks[0]: unknown argument "colour"`)
	require.ErrorContains(t, err, "tasks[0].hours: want a number")
	require.Equal(t, "a", title)
}

func TestAHandlerAddsItsOwnProblems(t *testing.T) {
	type checkedPlan struct {
		plan
		Problems tool.Problems `json:"-"`
	}
	_, _, err := callTool(t, tool.Def[*int, checkedPlan]{Run: func(_ context.Context, _ *int, a checkedPlan) (tool.Result, error) {
		for i, task := range a.Tasks {
			if !a.Problems.Has(tool.Place("tasks", i, "")) {
				a.Problems.Add(tool.Place("tasks", i, "title"), fmt.Errorf("%q is taken", task.Title))
			}
		}
		return tool.Result{}, a.Problems.Err()
	}}.Bind(tool.Constant(new(int))), badPlan)
	require.ErrorContains(t, err, "tasks[1].title\ntasks[2].title: \"c\" is taken\ntasks[4]:")
	require.Equal(t, 1, strings.Count(err.Error(), "is taken"))
}

// wordy quotes all that it is given, as it is or changed.
type wordy struct{}

func (*wordy) UnmarshalText(text []byte) error {
	return fmt.Errorf("%q is no word: give one", strings.ReplaceAll(string(text), "Z", "z"))
}

func TestErrorsQuoteLittleOfTheInput(t *testing.T) {
	type args struct {
		everything
		Word wordy `json:"word"`
	}
	for _, sent := range []string{`"word":"…"`, `"word":"Z…"`, `"…":1`, `"count":"…"`, `"count":-…`, `"points":-0.…e999999`, `"done":"…"`, `"mode":"…"`, `"custom":["…"]`, `"estimates":["…"]`, `"list_id":["…"]`} {
		_, _, err := callTool(t, echo[args](tool.Write), `{"name":"x",`+strings.Replace(sent, "…", strings.Repeat("7", 300), 1)+`}`)
		require.Error(t, err, sent)
		require.LessOrEqual(t, strings.Count(err.Error(), "7"), 200, sent)
		if strings.HasPrefix(sent, `"word"`) {
			require.ErrorContains(t, err, "is no word: give one")
		}
	}
}
