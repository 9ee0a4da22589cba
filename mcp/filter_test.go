package mcp_test

import (
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/mcp"
)

func TestFilter(t *testing.T) {
	list := strings.Fields
	for _, c := range []struct {
		filter         mcp.Filter
		tools, summary string
	}{
		{mcp.Filter{}, "note_get note_add note_delete user_invite", "profile=all, exposing 4/4"},
		{mcp.Filter{Profile: "safe"}, "note_get note_add user_invite", "profile=safe, exposing 3/4"},
		{mcp.Filter{ReadOnly: true}, "note_get", "profile=read, exposing 1/4"},
		{mcp.Filter{ReadOnly: true, Profile: "read"}, "note_get", "profile=read, exposing 1/4"},
		{mcp.Filter{Groups: list("user note"), ExcludeGroups: list("note")}, "user_invite", "profile=all, groups=[user,note], exclude-groups=[note], exposing 1/4"},
		{mcp.Filter{Groups: list("note"), Tools: list("user_invite note_add note_get")}, "note_get note_add", "profile=all, groups=[note], exposing 2/4"},
		{mcp.Filter{Tools: list("note_add note_get"), ExcludeTools: list("note_get")}, "note_add", "profile=all, exposing 1/4"},
	} {
		server := newServer(t, mcp.Config{Tools: sampleTools()[:4], Filter: c.filter})
		assert.Equal(t, list(c.tools), pipe(t, server, listTools)[0].toolNames(t))
		assert.Equal(t, "MCP: "+c.summary+" tools", server.Summary())
	}
}

func TestFilterErrorsComeInOrder(t *testing.T) {
	filter := mcp.Filter{
		ReadOnly: true, Profile: "nope", Groups: []string{}, ExcludeGroups: []string{"Note"},
		Tools: []string{"note_delete"}, ExcludeTools: []string{"note_gte"},
	}
	for _, step := range []struct {
		want string
		mend func()
	}{
		{"--read-only conflicts", func() { filter.ReadOnly = false }},
		{`unknown profile "nope"`, func() { filter.Profile = "safe" }},
		{`unknown group "Note"; the groups are: note, user, test`, func() { filter.ExcludeGroups = nil }},
		{`did you mean "note_get"`, func() { filter.ExcludeTools = nil }},
		{`the profile "safe" excludes note_delete`, func() { filter.Tools = nil }},
		{"leaves no tools", func() { filter.Groups = nil }},
	} {
		_, err := filter.Apply(sampleTools())
		assert.ErrorContains(t, err, step.want)
		step.mend()
	}
	_, err := filter.Apply(sampleTools())
	assert.NoError(t, err)
}

func TestFilterHoldsForCalls(t *testing.T) {
	server := newServer(t, mcp.Config{Filter: mcp.Filter{ReadOnly: true}})
	for name, want := range map[string]string{
		"note_delete": "Method not found: note_delete (filtered out at startup)",
		"note_gte":    "Method not found: note_gte (did you mean note_get?)",
	} {
		refusal := pipe(t, server, callOf(1, name, `{}`))[0].Error
		assert.Equal(t, -32601, refusal.Code)
		assert.Equal(t, want, refusal.Message)
	}
}
