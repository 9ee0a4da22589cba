package mcp_test

import (
	"context"
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/mcp"
)

func TestDiscoverListsOnlyTheWrappersThatHaveSomethingToCall(t *testing.T) {
	for profile, want := range map[string]string{
		mcp.ProfileAll:  "find_tools call_read call_write call_destructive",
		mcp.ProfileSafe: "find_tools call_read call_write",
		mcp.ProfileRead: "find_tools call_read",
	} {
		listed := pipe(t, newServer(t, mcp.Config{Discover: true, Filter: mcp.Filter{Profile: profile}}), listTools)[0]
		require.Equal(t, strings.Fields(want), listed.toolNames(t))
		annotations := []string{`"readOnlyHint":true`, `"readOnlyHint":true`, `"destructiveHint":false`, `"destructiveHint":true`}
		for i, entry := range listed.Result.Tools {
			require.Contains(t, string(entry), annotations[i])
		}
	}
}

func TestFindToolsSearchesWhatTheFilterLeaves(t *testing.T) {
	find := func(filter mcp.Filter, query string) []string {
		return pipe(t, newServer(t, mcp.Config{Discover: true, Filter: filter}), callOf(1, "find_tools", `{"query":"`+query+`"}`))[0].texts()
	}
	const entry = `{"name":"note_delete","call_with":"call_destructive","description":"Does note_delete.",` +
		`"inputSchema":{"properties":{"text":{"type":"string","description":"Any text"}},"type":"object"}}`
	require.Equal(t, []string{"[" + entry + "]"}, find(mcp.Filter{}, "note_delete"))
	require.True(t, strings.HasPrefix(find(mcp.Filter{}, "Removing my notes")[0], "["+entry+","))
	require.NotContains(t, find(mcp.Filter{Profile: mcp.ProfileSafe}, "note_delete")[0], "note_delete")

	nothing := find(mcp.Filter{}, "zebra")
	require.Equal(t, "[]", nothing[0])
	require.Contains(t, nothing[1], "No tool matches")
}

func TestAWrapperRunsTheRealToolThroughTheHookAndTheLog(t *testing.T) {
	for _, arguments := range []string{`{"text":"hi"}`, `"{\"text\":\"hi\"}"`} {
		var log logbook
		var seen []string
		server := newServer(t, mcp.Config{Discover: true, Logger: log.logger(), Hook: func(ctx context.Context, call mcp.Call, next func(context.Context) error) error {
			seen = append(seen, call.Tool.Name+string(call.Arguments))
			return next(ctx)
		}})
		said := pipe(t, server, callOf(1, "call_write", `{"tool":"note_add","arguments":`+arguments+`}`))
		require.Equal(t, []string{`{"message":"hi"}`}, said[0].texts())
		require.Equal(t, []string{`note_add{"text":"hi"}`}, seen)
		require.Contains(t, log.String(), "tool=note_add")
		require.NotContains(t, log.String(), "call_write")
	}
}

func TestAWrapperSaysHowToFixACall(t *testing.T) {
	server := newServer(t, mcp.Config{Discover: true, Filter: mcp.Filter{ExcludeTools: []string{"test_walk"}}})
	for arguments, want := range map[string]string{
		`{"tool":"note_delete"}`:                      "run it with call_destructive",
		`{"tool":"note_add"}`:                         "run it with call_write",
		`{"tool":"test_walk"}`:                        "not among the tools that you may use",
		`{"tool":"note_gte"}`:                         `the nearest name is "note_get"`,
		`{"tool":"note_get","arguments":"text=hi"}`:   "want a JSON object",
		`{"tool":"note_get","arguments":{"txt":"a"}}`: `did you mean "text"`,
		`{"tool":"note_get","text":"a"}`:              "The arguments are: tool, arguments",
		`{"tool":"test_fail"}`:                        "Hint: Try another. A note.",
		`{}`:                                          "Missing required parameter: tool",
	} {
		said := pipe(t, server, callOf(1, "call_read", arguments))[0]
		require.True(t, said.Result.IsError, arguments)
		require.Contains(t, strings.Join(said.texts(), " "), want)
	}
}

func FuzzFindTools(f *testing.F) {
	for _, seed := range []string{"add a note", "note_get", "ss ies ing", "größe 日本語"} {
		f.Add(seed)
	}
	server := newServer(f, mcp.Config{Discover: true})
	f.Fuzz(func(t *testing.T, query string) {
		arguments, err := json.Marshal(map[string]string{"query": "note " + query})
		require.NoError(t, err)
		require.Contains(t, pipe(t, server, callOf(1, "find_tools", string(arguments)))[0].texts()[0], `[{"name":`)
	})
}
