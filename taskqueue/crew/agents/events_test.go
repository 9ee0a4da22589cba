package agents

import (
	"os"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// recorded returns a file of testdata. The real CLIs printed its streams, in UTC, for the scripted model of
// .ci/clients/presets.test.js. Each turn of that model uses 100 tokens of input and 10 of output.
// Claude's first event is cut down to the fields that matter here.
func recorded(t testing.TB, name string) string {
	data, err := os.ReadFile("testdata/" + name)
	require.NoError(t, err)
	return strings.TrimSpace(string(data))
}

// play reads a stream, and returns what a person would have seen of it and each action in turn.
func play(agent crew.Agent, stream string) (progress crew.Progress, log string, actions []string) {
	read := agent.NewReader()
	for line := range strings.SplitSeq(stream, "\n") {
		before := progress.Action
		if text := read([]byte(line), &progress); text != "" {
			log += text + "\n"
		}
		if progress.Action != before {
			actions = append(actions, progress.Action)
		}
	}
	return progress, log, actions
}

func TestARecordedSuccess(t *testing.T) {
	eachPreset(t, func(t *testing.T, agent crew.Agent) {
		progress, log, actions := play(agent, recorded(t, agent.Name+"-done.jsonl"))
		assert.Equal(t, agent.ReportsCost, progress.Usage.CostUSD > 0)
		progress.Usage.CostUSD = 0
		assert.Equal(t, crew.Progress{
			Action: "I wrote hello.txt.…", Summary: "I wrote hello.txt.\n\nIt says hello.", Usage: journal.Usage{InputTokens: 400, OutputTokens: 40},
		}, progress)
		assert.Regexp(t, `^(Write|edit|write_file) \S*hello.txt$`, actions[0])
		assert.Equal(t, "add_comment AQ-1", actions[1])
		assert.Contains(t, log, "> add_comment AQ-1\n")
		assert.Equal(t, 1, strings.Count(log, "It says hello."), log)
		assert.NotContains(t, log, `"type"`)
	})
}

func TestARecordedFailure(t *testing.T) {
	eachPreset(t, func(t *testing.T, agent crew.Agent) {
		progress, log, _ := play(agent, recorded(t, agent.Name+"-invalid.jsonl"))
		assert.Contains(t, progress.Failure, "The scripted model refuses this request.")
		assert.Equal(t, 1, strings.Count(log, progress.Failure), log)
		assert.False(t, progress.Limited)
		assert.Empty(t, progress.Summary)
	})
}

func TestARecordedUsageLimit(t *testing.T) {
	eachPreset(t, func(t *testing.T, agent crew.Agent) {
		seconds, err := strconv.ParseInt(recorded(t, agent.Name+"-limit.reset"), 10, 64)
		require.NoError(t, err)
		reset := time.Unix(seconds, 0).UTC()
		if agent.Name == "codex" { // it gives the local time, with no zone
			reset, err = time.ParseInLocation(time.DateTime, reset.Format(time.DateTime), time.Local)
			require.NoError(t, err)
		}

		progress, _, _ := play(agent, recorded(t, agent.Name+"-limit.jsonl"))
		assert.True(t, progress.Limited, progress.Failure)
		assert.WithinDuration(t, reset, progress.ResetAt, time.Minute)
	})
}

func TestClaudeCountsTokensBeforeItIsStopped(t *testing.T) {
	stream := recorded(t, "claude-done.jsonl")
	progress, _, _ := play(Claude(), stream[:strings.LastIndex(stream, "\n")])
	assert.EqualValues(t, 400, progress.Usage.InputTokens)
}

func TestStreamsThatWereNotRecorded(t *testing.T) {
	for name, c := range map[string]struct {
		agent  crew.Agent
		stream string
		want   crew.Progress
	}{
		"a limit that extra usage covers": {Claude(), `{"type":"rate_limit_event","rate_limit_info":{"status":"rejected","resetsAt":5}}
			{"type":"result","subtype":"success","result":"Done"}`, crew.Progress{Action: "Done", Summary: "Done"}},
		"too many turns": {Claude(), `{"type":"result","subtype":"error_max_turns","is_error":true}`, crew.Progress{Failure: "error_max_turns"}},
		"an error that was overcome": {Codex(), `{"type":"error","message":"Reconnecting... 1/5 (rate limit)"}
			{"type":"turn.completed","usage":{}}`, crew.Progress{}},
		"a limit with no reset": {Codex(), `{"type":"turn.failed","error":{"message":"429 Too Many Requests"}}`,
			crew.Progress{Failure: "429 Too Many Requests", Limited: true}},
		"words about limits": {Codex(), `{"type":"item.completed","item":{"type":"agent_message","text":"A usage limit"}}`,
			crew.Progress{Action: "A usage limit", Summary: "A usage limit"}},
		"an answer in pieces": {Gemini(), `{"type":"message","role":"assistant","content":"First."}
			{"type":"tool_use","tool_name":"glob"}
			{"type":"message","role":"assistant","content":"All "}
			{"type":"message","role":"assistant","content":"done."}`, crew.Progress{Action: "All done.", Summary: "All done."}},
		"a result with no message": {Gemini(), `{"type":"error","message":"Loop detected"}
			{"type":"result","status":"error"}`, crew.Progress{Failure: "Loop detected"}},
	} {
		progress, _, _ := play(c.agent, c.stream)
		assert.Equal(t, c.want, progress, name)
	}
}

func TestOtherLinesAreShownAndUnknownEventsAreNot(t *testing.T) {
	eachPreset(t, func(t *testing.T, agent crew.Agent) {
		const other = "Please log in\n[1]\n42\n{\"type\":\"resu\n"
		progress, log, _ := play(agent, other+`{"type":"news","message":7,"error":[]}`)
		assert.Equal(t, other, log)
		assert.Zero(t, progress)
	})
}

func TestCodexGivesNoDateForAResetOnTheSameDay(t *testing.T) {
	zone := time.FixedZone("east", 9*3600)
	now := time.Date(2027, 3, 1, 8, 0, 0, 0, zone)
	assert.Equal(t, time.Date(2027, 3, 1, 15, 6, 0, 0, zone), codexReset("Try again at 3:05 PM.", now))
	assert.Equal(t, time.Date(2027, 3, 2, 0, 1, 0, 0, zone), codexReset("or try again at Mar 2nd, 2027 12:00 AM.", now))
	assert.Zero(t, codexReset("Try again later.", now))
}

func TestAnActionIsOneShortLine(t *testing.T) {
	assert.Equal(t, strings.Repeat("語", 120)+"…", headline(strings.Repeat("語", 500)))
	assert.Equal(t, "short", headline("short"))
}

func FuzzReaders(f *testing.F) {
	presets := []crew.Agent{Claude(), Codex(), Gemini()}
	for _, agent := range presets {
		f.Add(recorded(f, agent.Name+"-limit.jsonl"))
	}
	f.Fuzz(func(t *testing.T, stream string) {
		for _, agent := range presets {
			progress, _, _ := play(agent, stream)
			assert.NotContains(t, progress.Action, "\n")
			assert.False(t, progress.Limited && progress.Failure == "", "a limit always says why")
		}
	})
}
