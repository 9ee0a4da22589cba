package acceptance

import (
	"cmp"
	"encoding/json"
	"maps"
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// filler is what a host sends for an argument that the model does not use.
func (s argumentSchema) filler() any {
	if s.Type == "object" {
		members := args{}
		for name, member := range s.Properties {
			members[name] = member.filler()
		}
		return members
	}
	return map[string]any{"string": "", "array": []any{}, "integer": 0, "number": 0, "boolean": false}[s.Type]
}

// withFiller returns a call with every argument that it lacks as filler, and whether any of that is more than a zero.
func withFiller(call args, schema argumentSchema) (filled args, hasEmpty bool) {
	filled = maps.Clone(call)
	for name, argument := range schema.Properties {
		if _, given := call[name]; !given {
			filled[name] = argument.filler()
			hasEmpty = hasEmpty || filled[name] != 0 && filled[name] != false
		}
	}
	return filled, hasEmpty
}

// fillerSamples are for the arguments that argumentSamples lacks, or has for another tool.
var fillerSamples = map[string]string{
	"any number": `3`, "any array": `["<other task>"]`, "any object": `{}`,
	"list": `"<list>"`, "task": `"<task>"`, "page": `"<doc>/<page>"`, "object_type": `"list"`,
	"view_create scope_id": `"<space>"`, "view_create type": `"board"`,
}

// workingCall returns the shortest call to a tool that succeeds, or else its required arguments.
// A tool that can clear is given something else to change.
func (s *stage) workingCall(a *agent, name string, schema argumentSchema) (call args, works bool) {
	short := strings.TrimPrefix(name, "clickup_")
	sample := func(argument string) json.RawMessage {
		property, group := schema.Properties[argument], strings.Split(short, "_")[0]
		if property.Enum != nil {
			return json.RawMessage(`"` + property.Enum[0] + `"`)
		}
		return json.RawMessage(s.fill(cmp.Or(fillerSamples[short+" "+argument], argumentSamples[short+" "+argument], argumentSamples[group+" "+argument],
			fillerSamples[argument], argumentSamples[argument], fillerSamples["any "+property.Type], argumentSamples["any "+property.Type])))
	}
	required := args{}
	for _, argument := range schema.Required {
		required[argument] = sample(argument)
	}
	for _, extra := range slices.Concat([]string{"", "name", "title"}, slices.Sorted(maps.Keys(schema.Properties))) {
		call = maps.Clone(required)
		if _, takes := schema.Properties[extra]; takes && extra != "clear" {
			call[extra] = sample(extra)
		} else if extra != "" {
			continue
		}
		if s.reset(name); !a.try(name, call).isError {
			return call, true
		}
	}
	return required, false
}

func TestEveryToolIgnoresFiller(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	a, swept := s.agent("--toolset", "api,work"), 0
	for name, listed := range s.listedByName("--toolset", "api,work") {
		schema := decode[argumentSchema](t, string(listed.InputSchema))
		call, works := s.workingCall(a, name, schema)
		filled, hasEmpty := withFiller(call, schema)
		if !hasEmpty {
			continue
		}
		outcome := func(call args) []any {
			s.reset(name)
			got := a.try(name, call)
			switch {
			case listed.Annotations.ReadOnlyHint:
				return []any{got.isError, got.text}
			case !strings.HasPrefix(name, "clickup_") && schema.Properties["clear"].Type == "":
				return []any{got.isError, len(s.writes())} // the queue's ids are random
			}
			return []any{got.isError, got.text, s.sent(nil)}
		}
		if name == "claim_next_task" {
			assert.False(t, a.try(name, filled).isError) // the ledger remembers claims, so no two calls are alike
			continue
		}
		assert.Equal(t, outcome(call), outcome(filled), name)
		if works {
			swept++
		} else {
			t.Log(name, "was compared only by its error")
		}
	}
	t.Log(swept, "tools gave the same requests and result with filler")
	require.Greater(t, swept, 100)
}

func TestEveryArgumentThatClearNamesCanBeCleared(t *testing.T) {
	t.Parallel()
	s := newStage(t)
	a := s.agent("--toolset", "api,work")
	for name, listed := range s.listedByName("--toolset", "api,work") {
		schema := decode[argumentSchema](t, string(listed.InputSchema))
		// A batch sends nothing to clear what is empty, so TestManyTasksChangeAndMoveInOneCall has that case.
		if schema.Properties["clear"].Items == nil || schema.Properties["dry_run"].Type != "" {
			continue
		}
		call, works := s.workingCall(a, name, schema)
		for _, argument := range schema.Properties["clear"].Items.Enum {
			// A key result's note is sent with every update, empty unless it is given.
			if _, given := call[argument]; given || !works || name == "clickup_goal_update_kr" && argument == "note" {
				continue
			}
			filled, _ := withFiller(call, schema)
			filled["clear"] = []string{argument}
			s.reset(name)
			a.call(name, call)
			without := s.sent(nil)
			s.reset(name)
			a.call(name, filled)
			assert.NotEqual(t, without, s.sent(nil), "%s does not clear %s", name, argument)
		}
	}
}

func TestFillerKeepsATasksData(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		key := a.work().add("Old", args{"description": "Words", "due": "2027-01-15", "estimate": "2h", "priority": "", "labels": []string{}})
		state := func() []bool {
			text := a.call("get_task", args{"task": key})
			return []bool{strings.Contains(text, "Words"), strings.Contains(text, "2027-01-15"), strings.Contains(text, `"estimate"`)}
		}
		got := a.try("update_task", args{"task": key, "title": "New", "description": "", "due": "", "estimate": "", "state": ""})
		require.Equal(t, []string{`Empty values were taken as unused, so these were kept: description, due, estimate. To empty one, name it in clear, as in clear: ["description"].`}, got.notes)
		require.Equal(t, []bool{true, true, true}, state())
		require.Equal(t, []string{"New"}, a.work().titles(args{"list": "Jobs", "limit": 0}))

		a.try("update_task", args{"task": key, "title": "New", "description": " ", "due": " ", "state": " "})
		require.Equal(t, []bool{true, true, true}, state())

		a.call("update_task", args{"task": key, "title": "Newer", "estimate": ""})
		require.Equal(t, []bool{true, true, false}, state())
		a.call("update_task", args{"task": key, "title": "", "state": "", "due": "", "clear": []string{"description"}})
		require.Equal(t, []bool{false, true, false}, state())
		c.run("work", "update-task", key, "--title", "Newest", "--state", "", "--due", "")
		require.Equal(t, []bool{false, false, false}, state())
	})
}

func TestFillerThroughDiscovery(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	before := u.task(clickuptest.TaskID)
	got := u.agent("--discover").try("call_write", args{"tool": "clickup_task_update", "arguments": args{
		"task_id": clickuptest.TaskID, "name": "New", "description": "", "due_date": "", "priority": "", "time_estimate": 0, "archived": false,
	}})
	require.False(t, got.isError, got.text)
	require.Contains(t, strings.Join(got.notes, ""), "name it in clear")
	after := u.task(clickuptest.TaskID)
	require.NotEmpty(t, before.Description)
	require.Equal(t, []any{"New", before.Description, before.Due, before.Priority, before.Estimate}, []any{after.Name, after.Description, after.Due, after.Priority, after.Estimate})
}
