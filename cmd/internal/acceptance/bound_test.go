package acceptance

import (
	"regexp"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestAnInlineImageSurvivesAnAgentsEdits(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		image := "data:image/png;base64," + strings.Repeat("QUJD", 80_000)
		key := c.work().add("Job", args{"description": "See ![it](" + image + ")"})
		agent := c.workAgent().work()
		seen := agent.get(key).Description
		require.Less(t, len(seen), 100)

		agent.do("update_task", args{"task": key, "description": seen + " first."})
		agent.do("update_task", args{"task": key, "append_description": "Then fix it."})
		assert.Contains(t, c.workAgent().fails("update_task", args{"task": key, "description": seen}), "nothing was written", "another server lacks the data")

		whole := "See ![it](" + image + ") first.\n\nThen fix it."
		assert.True(t, whole == c.work().get(key).Description, "a command gives it whole")
		assert.True(t, whole == c.workAgent("--max-result", "0").work().get(key).Description, "so does a server with no bound")
	})
}

func TestALongDescriptionIsCutToTheBound(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		key := c.work().add("Job", args{"description": strings.Repeat("é\"word ", 30_000) + "end"})
		for bound, flags := range map[int][]string{60_000: nil, 2000: {"--max-result", "2000"}} {
			got := c.workAgent(flags...).try("get_task", args{"task": key})
			size := utf8.RuneCountInString(got.text + strings.Join(got.notes, ""))
			assert.LessOrEqual(t, size, bound)
			assert.Greater(t, size, bound*9/10)
			assert.Equal(t, key, decode[workResult](t, got.text).Task.Key)
			assert.Contains(t, strings.Join(got.notes, ""), "read_rest")
		}
	})
}

func TestAHostThatSendsOnlyListedArgumentsCanReadTheRest(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	alwaysShort := []string{"whoami", "clickup_auth_check", "clickup_workspace_seats", "clickup_workspace_plan"}
	for name, listed := range u.listedByName("--toolset", "api,work") {
		if listed.Annotations.ReadOnlyHint && !slices.Contains(alwaysShort, name) {
			assert.Regexp(t, `"(read_rest|fields)":`, string(listed.InputSchema), name)
		}
	}

	id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Talk"})
	u.run("comment", "create", "--task", id, "--text", strings.Repeat("word ", 500)+"END")
	a := u.agent("--max-result", "2000")
	first := a.try("clickup_comment_list", args{"task_id": id})
	assert.Contains(t, first.notes, `Or add "read_rest VALUE" to fields.`)
	marker := regexp.MustCompile(`read_rest [^]]+`).FindString(first.text)
	for _, fields := range []any{[]string{marker}, []string{"comment_text", marker}, marker} {
		assert.Contains(t, a.call("clickup_comment_list", args{"task_id": id, "fields": fields}), `word END"}`)
	}
}
