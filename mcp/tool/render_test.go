package tool_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// numbers lists 0 to 5, two to a page. The page failAt runs out of time.
func numbers(failAt int) tool.Tool {
	pager := pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) ([]int, bool, error) {
		if page == failAt {
			return nil, false, context.DeadlineExceeded
		}
		return []int{2 * page, 2*page + 1}, page == 2, nil
	})
	return tool.Def[struct{}, tool.PagePaging]{
		Name: "numbers", Class: tool.Read, Columns: "id",
		Run: func(ctx context.Context, _ struct{}, args tool.PagePaging) (tool.Result, error) {
			return tool.Paged(ctx, pager, args.Walk(), func(n int) compact.Row {
				return compact.Row{JSON: fmt.Appendf(nil, `{"id":%d,"square":%d}`, n, n*n)}
			}), nil
		},
	}.Bind(tool.Constant(struct{}{}))
}

type call struct {
	ctx    context.Context
	result tool.Result
	notes  []string
}

func start(t *testing.T, listing tool.Tool, maxPages int, arguments string) *call {
	c := &call{}
	c.ctx = tool.WithHost(t.Context(), tool.Host{MaxPages: maxPages, Note: func(note string) { c.notes = append(c.notes, note) }})
	var err error
	c.result, err = listing.Call(c.ctx, json.RawMessage(arguments))
	require.NoError(t, err)
	return c
}

func (c *call) text(t *testing.T) string {
	text, err := c.result.Text(c.ctx, false)
	require.NoError(t, err)
	return text
}

func TestABareArraySaysHowToGetTheRest(t *testing.T) {
	first := start(t, numbers(-1), 0, `{}`)
	require.Equal(t, `[{"id":"0"},{"id":"1"}]`, first.text(t))
	resume := regexp.MustCompile(`resume: (".*")`).FindStringSubmatch(strings.Join(first.notes, ""))[1]

	rest := start(t, numbers(-1), 0, `{"all":true,"fields":"square","resume":`+resume+`}`)
	require.JSONEq(t, `{"items":[{"square":"4"},{"square":"9"},{"square":"16"},{"square":"25"}],
		"pagination":{"style":"page","page":2,"last_page":true,"has_more":false,"returned":4,"all":true}}`, rest.text(t))
	require.Empty(t, rest.notes)
}

func TestAnyPagingArgumentAsksForTheEnvelope(t *testing.T) {
	for _, arguments := range []string{`{"all":false}`, `{"page":0}`, `{"limit":5}`} {
		require.Contains(t, start(t, numbers(-1), 0, arguments).text(t), `"has_more":true`, arguments)
	}
}

func TestAWalkThatRunsOutOfTimeKeepsWhatItHas(t *testing.T) {
	c := start(t, numbers(2), 0, `{"all":true}`)
	var got pagination.Envelope[map[string]string]
	require.NoError(t, json.Unmarshal([]byte(c.text(t)), &got))
	require.Len(t, got.Items, 4)
	require.Contains(t, c.notes[0], "stopped early")
	require.Contains(t, start(t, numbers(-1), 0, `{"resume":"`+got.Pagination.Resume+`"}`).text(t), `[{"id":"4"},{"id":"5"}]`)
}

func TestAFailedFirstPageIsAnErrorAndNoEmptyList(t *testing.T) {
	for _, arguments := range []string{`{}`, `{"all":true,"page":0}`} {
		c := start(t, numbers(0), 0, arguments)
		_, err := c.result.Text(c.ctx, false)
		require.ErrorIs(t, err, context.DeadlineExceeded)
		var out strings.Builder
		require.Error(t, c.result.Print(c.ctx, &out, compact.Options{Format: compact.JSON}))
		require.Empty(t, out.String())
		require.Empty(t, c.notes)
	}
}

func TestAShellPrintsWhatItHasAndStillFails(t *testing.T) {
	c := start(t, numbers(1), 0, `{"all":true}`)
	var out strings.Builder
	require.ErrorIs(t, c.result.Print(c.ctx, &out, compact.Options{Format: compact.CSV}), context.DeadlineExceeded)
	require.Equal(t, "id\n0\n1\n", out.String())
	require.Contains(t, c.notes[0], "--resume r")
}

func TestThePageCapIsReported(t *testing.T) {
	at := start(t, numbers(-1), 3, `{"all":true}`)
	require.NotContains(t, at.text(t), "capped")
	past := start(t, numbers(-1), 2, `{"all":true}`)
	require.Contains(t, past.text(t), `"capped":true`)
	require.Contains(t, past.notes[0], "--max-pages")
}

func TestAnUnknownFieldIsNamed(t *testing.T) {
	c := start(t, numbers(-1), 0, `{"page":2,"fields":["sqare"]}`)
	c.text(t)
	require.Contains(t, c.notes[0], "square")
}

func TestAMessageIsSafeForATerminal(t *testing.T) {
	result := tool.Messagef("Renamed to <b>\x1b[2J\u009b").With("id", 7)
	text, err := result.Text(t.Context(), false)
	require.NoError(t, err)
	require.JSONEq(t, `{"message":"Renamed to <b>\u001b[2J\u009b","id":7}`, text)
	for _, format := range []compact.Format{compact.Table, compact.JSON} {
		var out strings.Builder
		require.NoError(t, result.Print(t.Context(), &out, compact.Options{Format: format}))
		require.Contains(t, out.String(), `<b>\u001b[2J\u009b`)
	}
}
