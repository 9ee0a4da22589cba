package agents

import (
	"cmp"
	"encoding/json"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// reader decodes each line as an event of type E, and hands it to read. Any other line is shown as it is.
func reader[E any](read func(E, *crew.Progress) string) crew.EventReader {
	return func(line []byte, progress *crew.Progress) string {
		var event E
		err := json.Unmarshal(line, &event)
		// Events share keys with different types, and each CLI adds more. The other fields are still decoded.
		if mismatch, ok := errors.AsType[*json.UnmarshalTypeError](err); ok && mismatch.Field != "" {
			err = nil
		}
		if err != nil {
			return string(line)
		}
		return read(event, progress)
	}
}

// tokens is a total as Codex and Gemini CLI report it. Cached tokens are part of the input.
type tokens struct {
	Input  int64 `json:"input_tokens"`
	Output int64 `json:"output_tokens"`
}

func (t tokens) usage() journal.Usage {
	return journal.Usage{InputTokens: t.Input, OutputTokens: t.Output}
}

// toolInput has the arguments that say what a tool call is about, under the names that the CLIs' tools and ours give them.
type toolInput struct {
	Command, Pattern, Query, URL, Task string
	FilePath                           string `json:"file_path"`
	DirPath                            string `json:"dir_path"`
}

func (in toolInput) subject() string {
	return cmp.Or(in.Command, in.FilePath, in.Pattern, in.DirPath, in.Query, in.URL, in.Task)
}

// act makes a tool call the latest action, and returns its line in the log.
func act(progress *crew.Progress, tool, subject string) string {
	call := strings.TrimSpace(tool + " " + subject)
	progress.Action = headline(call)
	return "> " + call
}

// say makes the agent's words its summary, until it says more.
func say(progress *crew.Progress, text string) string {
	text = strings.TrimSpace(text)
	if text != "" {
		progress.Summary, progress.Action = text, headline(text)
	}
	return text
}

// fail records why the attempt failed, and returns its line in the log.
func fail(progress *crew.Progress, why string) string {
	progress.Failure = cmp.Or(strings.TrimSpace(why), "the agent failed, and did not say why")
	return warn(progress.Failure)
}

func warn(text string) string { return "! " + strings.TrimSpace(text) }

// headline is the start of a text, to fit a row of a table. The log has all of it.
func headline(text string) string {
	const most = 120
	line, _, more := strings.Cut(text, "\n")
	if short := []rune(line[:min(len(line), 4*most+4)]); len(short) > most {
		line, more = string(short[:most]), true
	}
	if more {
		line += "…"
	}
	return line
}

// namesALimit recognises a usage limit by the words of a failure, which is all that Codex and Gemini CLI give.
func namesALimit(failure string) bool {
	failure = strings.ToLower(failure)
	return slices.ContainsFunc([]string{
		"usage limit", "rate limit", "too many requests", "quota exceeded", "out of credits",
		"exhausted your", "exceeded your current quota", "resource_exhausted", "resource has been exhausted",
	}, func(phrase string) bool { return strings.Contains(failure, phrase) })
}
