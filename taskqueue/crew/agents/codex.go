package agents

import (
	"cmp"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// Codex is OpenAI's Codex CLI. Its shell commands run in its sandbox, which lets them write in the task's directory
// and in temporary ones, and reach no network. It reports no cost.
func Codex() crew.Agent {
	return crew.Agent{Name: "codex", Program: "codex", Prepare: prepareCodex, NewReader: func() crew.EventReader { return reader(readCodex) }}
}

func prepareCodex(launch crew.Launch) (crew.Invocation, error) {
	var tools, env []string
	if launch.Tools.URL != "" {
		const server = "mcp_servers." + crew.ServerName
		tools = []string{
			"-c", server + ".url=" + strconv.Quote(launch.Tools.URL),
			"-c", server + ".bearer_token_env_var=" + strconv.Quote(crew.EnvToken),
			"-c", server + `.default_tools_approval_mode="approve"`,
			"-c", server + ".required=true",
		}
		env = []string{crew.EnvToken + "=" + launch.Tools.Token}
	}
	return crew.Invocation{Env: env, Args: slices.Concat(
		[]string{"exec", "--json", "--skip-git-repo-check"},
		unlessGiven(launch.Args, "--sandbox", "workspace-write", "-s"),
		tools, launch.Args,
	)}, nil
}

type codexEvent struct {
	Type, Message string
	Item          codexItem
	Usage         tokens // of the whole session so far
	Error         struct{ Message string }
}

type codexItem struct {
	Type, Status                        string
	Text, Message, Command, Tool, Query string
	Arguments                           toolInput
	Changes                             []struct{ Path string }
	Error                               struct{ Message string }
}

func readCodex(e codexEvent, progress *crew.Progress) string {
	switch e.Type {
	case "item.started":
		if tool, subject := e.Item.call(); tool != "" {
			return act(progress, tool, subject)
		}
	case "item.completed":
		return e.Item.completed(progress)
	case "turn.completed": // any error before it was overcome
		progress.Usage, progress.Failure, progress.Limited, progress.ResetAt = e.Usage.usage(), "", false, time.Time{}
	case "error", "turn.failed":
		why := cmp.Or(e.Message, e.Error.Message)
		if why != "" && why == progress.Failure { // a fatal error comes as both events
			return ""
		}
		progress.Limited, progress.ResetAt = namesALimit(why), codexReset(why, time.Now())
		return fail(progress, why)
	}
	return ""
}

// call returns no tool for an item that is not a tool call.
func (item codexItem) call() (tool, subject string) {
	switch item.Type {
	case "command_execution":
		return "run", item.Command
	case "mcp_tool_call":
		return item.Tool, item.Arguments.subject()
	case "web_search":
		return "search", item.Query
	case "file_change":
		var paths []string
		for _, change := range item.Changes {
			paths = append(paths, change.Path)
		}
		return "edit", strings.Join(paths, " ")
	}
	return "", ""
}

func (item codexItem) completed(progress *crew.Progress) string {
	switch tool, subject := item.call(); {
	case item.Type == "agent_message":
		return say(progress, item.Text)
	case item.Type == "error": // Codex goes on after these
		return warn(item.Message)
	case item.Status == "failed" || item.Status == "declined":
		return warn(cmp.Or(item.Error.Message, item.Status+": "+tool+" "+headline(subject)))
	}
	return ""
}

// codexReset reads the local time in "try again at Dec 27th, 2026 12:39 AM". On the same day there is no date.
func codexReset(message string, now time.Time) time.Time {
	found := regexp.MustCompile(`[Tt]ry again at (?:(\w+ \d+)\w\w(, \d+) )?(\d+:\d+ [AP]M)`).FindStringSubmatch(message)
	if found == nil {
		return time.Time{}
	}
	const date = "Jan 2, 2006"
	at, err := time.ParseInLocation(date+" 3:04 PM", cmp.Or(found[1]+found[2], now.Format(date))+" "+found[3], now.Location())
	if err != nil {
		return time.Time{}
	}
	return at.Add(time.Minute) // it leaves out the seconds
}
