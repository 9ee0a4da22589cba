package mcp_test

import (
	"context"
	"encoding/json"
	"fmt"
	"regexp"
	"strconv"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/pagination"
)

// endless lists 500 rows a page for ever.
func endless(ctx context.Context, args tool.Paging) (tool.Result, error) {
	pager := pagination.ByPage(strconv.Itoa, func(_ context.Context, page int) (numbers []int, last bool, _ error) {
		for i := range 500 {
			numbers = append(numbers, page*500+i)
		}
		return numbers, false, nil
	})
	result := tool.Paged(ctx, pager, args.Walk(), func(n int) compact.Row { return compact.Row{JSON: fmt.Appendf(nil, `{"n":%d}`, n)} })
	result.Columns = []string{"n"}
	return result, nil
}

func sizeOf(m message) int { return utf8.RuneCountInString(strings.Join(m.texts(), "")) }

func TestRowsThatWereAskedForAreWholeUpToTheCap(t *testing.T) {
	server := newServer(t, mcp.Config{Tools: []tool.Tool{declare("row_list", tool.Read, endless)}, MaxResult: 1000})
	type envelope struct {
		Items      []struct{ N string }
		Pagination struct{ Resume string }
	}
	list := func(arguments string) (got envelope) {
		require.NoError(t, json.Unmarshal([]byte(pipe(t, server, callOf(1, "row_list", arguments))[0].texts()[0]), &got))
		return got
	}
	for _, arguments := range []string{`{"all":true}`, `{"all":"true","limit":1000000000}`} {
		got := list(arguments)
		require.Equal(t, mcp.DefaultMaxRows, len(got.Items))
		assert.Equal(t, "10000", list(`{"limit":1,"resume":"` + got.Pagination.Resume + `"}`).Items[0].N)
	}
	assert.Equal(t, 400, len(list(`{"limit":400}`).Items))
	for _, arguments := range []string{`{}`, `{"limit":0,"all":false,"read_rest":""}`} {
		said := pipe(t, server, callOf(1, "row_list", arguments))[0]
		assert.False(t, said.Result.IsError)
		assert.LessOrEqual(t, sizeOf(said), 1000)
	}
}

func TestACutTextIsReadOnAndNeverWrittenBack(t *testing.T) {
	arguments := `{"text":"` + strings.Repeat("a", 70_000) + `END"`
	for _, discover := range []bool{false, true} {
		server := newServer(t, mcp.Config{Discover: discover})
		call := func(wrapper, name, arguments string) message {
			if discover {
				name, arguments = wrapper, fmt.Sprintf(`{"tool":%q,"arguments":%s}`, name, arguments)
			}
			return pipe(t, server, callOf(1, name, arguments))[0]
		}
		first := call("call_read", "note_get", arguments+"}")
		require.InDelta(t, mcp.DefaultMaxResult-50, sizeOf(first), 50)
		assert.Contains(t, first.texts()[1], "repeat this call with the read_rest")
		place := regexp.MustCompile(`read_rest (\S+)\]`).FindStringSubmatch(first.texts()[0])[1]
		assert.True(t, strings.HasSuffix(call("call_read", "note_get", arguments+`,"read_rest":"`+place+`"}`).texts()[0], `aEND"}`))

		written := call("call_write", "note_add", strings.Replace(first.texts()[0], "message", "text", 1))
		assert.True(t, written.Result.IsError)
		assert.True(t, strings.HasPrefix(written.texts()[0], "Error: nothing was written"))
		assert.Contains(t, call("call_write", "note_add", arguments+"}").texts()[1], "do not repeat this call")
	}
	whole := pipe(t, newServer(t, mcp.Config{MaxResult: mcp.NoBound}), callOf(1, "note_get", arguments+"}"))[0]
	assert.Greater(t, sizeOf(whole), 70_000)
}

func TestNotesCountTowardsTheBound(t *testing.T) {
	chatty := declare("note_get", tool.Read, func(ctx context.Context, _ noArgs) (tool.Result, error) {
		for range 100 {
			tool.Notef(ctx, "%s", strings.Repeat("note ", 30))
		}
		return tool.Messagef("%s", strings.Repeat("text ", 1000)), nil
	})
	said := pipe(t, newServer(t, mcp.Config{Tools: []tool.Tool{chatty}, MaxResult: 500}), callOf(1, "note_get", `{}`))[0]
	assert.LessOrEqual(t, sizeOf(said), 500)
	assert.Contains(t, said.texts(), "More notes were left out.")

	_, err := mcp.NewServer(mcp.Config{Tools: []tool.Tool{chatty}, MaxResult: 499})
	assert.ErrorContains(t, err, "at least 500")
}

func TestNoErrorRepeatsALongInput(t *testing.T) {
	long := strings.Repeat("z", 5000)
	server := newServer(t, mcp.Config{Prompts: []mcp.Prompt{{Name: "p"}}})
	handler := newHandler(t, mcp.Config{Prompts: []mcp.Prompt{{Name: "p"}}}, mcp.HTTPConfig{})
	for _, request := range []string{
		callOf(1, "test_fail", `{"text":"`+long+`"}`), callOf(1, "note_get", `{"`+long+`":1}`), callOf(1, long, `{}`),
		`{"jsonrpc":"2.0","id":1,"method":"` + long + `"}`,
		`{"jsonrpc":"2.0","id":1,"method":"prompts/get","params":{"name":"` + long + `"}}`,
		`{"jsonrpc":"2.0","id":1,"method":"tools/call","params":["` + long + `"]}`,
	} {
		said := pipe(t, server, request)[0]
		assert.True(t, said.Result.IsError || said.Error.Code != 0)
		assert.LessOrEqual(t, strings.Count(said.Error.Message+strings.Join(said.texts(), ""), "z"), 200, "%.60s", request)
		assert.LessOrEqual(t, strings.Count(post(t.Context(), handler, request).Body.String(), "z"), 200, "%.60s over HTTP", request)
	}
}
