package agents

import (
	"cmp"
	"net/http"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
	"github.com/clickcrew/clickcrew/taskqueue/crew/journal"
)

// Claude is Claude Code. It may run only the shell commands that its settings allow, or an added --allowedTools.
// It loads no MCP server but that of the work tools, unless --mcp-config is added.
func Claude() crew.Agent {
	return crew.Agent{
		Name: "claude", Program: "claude", ReportsCost: true, Prepare: prepareClaude,
		NewReader: func() crew.EventReader { return reader(new(claudeStream).read) },
	}
}

func prepareClaude(launch crew.Launch) (crew.Invocation, error) {
	var tools []string
	if launch.Tools.URL != "" {
		server, path := serverAt(launch.Tools), filepath.Join(launch.Scratch, "mcp.json")
		server.AlwaysLoad = true
		if err := (mcpConfig{Servers: map[string]mcpServer{crew.ServerName: server}}).save(path); err != nil {
			return crew.Invocation{}, err
		}
		tools = []string{"--mcp-config", path, "--allowedTools", "mcp__" + crew.ServerName, "--strict-mcp-config"}
	}
	return crew.Invocation{Args: slices.Concat(
		[]string{"-p", "--output-format", "stream-json", "--verbose"},
		unlessGiven(launch.Args, "--permission-mode", "acceptEdits"),
		tools, launch.Args,
	)}, nil
}

type claudeEvent struct {
	Type, Subtype string

	Servers []struct{ Name, Status string } `json:"mcp_servers"`

	Message struct {
		ID      string
		Content []claudeBlock
		Usage   struct {
			Input      int64 `json:"input_tokens"`
			CacheRead  int64 `json:"cache_read_input_tokens"`
			CacheWrite int64 `json:"cache_creation_input_tokens"`
			Output     int64 `json:"output_tokens"`
		}
	}
	Error string // set on a message that only repeats an error of the API

	Limit struct {
		Status   string
		ResetsAt int64
	} `json:"rate_limit_info"`

	Result     string
	Errors     []string
	IsError    bool    `json:"is_error"`
	APIStatus  int     `json:"api_error_status"`
	CostUSD    float64 `json:"total_cost_usd"`
	ModelUsage map[string]struct{ InputTokens, CacheReadInputTokens, CacheCreationInputTokens, OutputTokens int64 }
}

type claudeBlock struct {
	Type, Text, Name string
	Input            toolInput
	Content          string // of a tool's result
	IsError          bool   `json:"is_error"`
}

type claudeStream struct {
	counted string // the message whose tokens were added last; each of its blocks is an event that repeats them
	// rejected and resetAt are the latest word on the usage limit.
	rejected bool
	resetAt  time.Time
}

func (s *claudeStream) read(e claudeEvent, progress *crew.Progress) string {
	switch e.Type {
	case "system":
		for _, server := range e.Servers {
			if server.Status == "failed" {
				return warn("the MCP server " + server.Name + " could not be reached")
			}
		}
	case "assistant", "user":
		return s.message(e, progress)
	case "rate_limit_event": // the attempt may still succeed, on paid extra usage or another model
		s.rejected, s.resetAt = e.Limit.Status == "rejected", time.Time{}
		if s.rejected && e.Limit.ResetsAt > 0 {
			s.resetAt = time.Unix(e.Limit.ResetsAt, 0)
		}
	case "result":
		return s.result(e, progress)
	}
	return ""
}

// message counts tokens as they come, since a command that is stopped gives no result.
func (s *claudeStream) message(e claudeEvent, progress *crew.Progress) string {
	if used := e.Message.Usage; e.Type == "assistant" && e.Message.ID != s.counted {
		s.counted = e.Message.ID
		progress.Usage = progress.Usage.Add(journal.Usage{InputTokens: used.Input + used.CacheRead + used.CacheWrite, OutputTokens: used.Output})
	}
	var lines []string
	for _, block := range e.Message.Content {
		switch {
		case block.Type == "tool_use":
			lines = append(lines, act(progress, strings.TrimPrefix(block.Name, "mcp__"+crew.ServerName+"__"), block.Input.subject()))
		case block.Type == "tool_result" && block.IsError:
			lines = append(lines, warn(cmp.Or(block.Content, "the call failed")))
		case block.Type == "text" && e.Type == "assistant" && e.Error == "":
			lines = append(lines, say(progress, block.Text))
		}
	}
	return strings.Join(lines, "\n")
}

func (s *claudeStream) result(e claudeEvent, progress *crew.Progress) string {
	if len(e.ModelUsage) > 0 {
		progress.Usage = journal.Usage{}
	}
	for _, used := range e.ModelUsage {
		progress.Usage.InputTokens += used.InputTokens + used.CacheReadInputTokens + used.CacheCreationInputTokens
		progress.Usage.OutputTokens += used.OutputTokens
	}
	progress.Usage.CostUSD = e.CostUSD
	if !e.IsError {
		say(progress, e.Result)
		return ""
	}
	if e.APIStatus == http.StatusTooManyRequests || e.APIStatus == 0 && s.rejected {
		progress.Limited, progress.ResetAt = true, s.resetAt
	}
	return fail(progress, cmp.Or(e.Result, strings.Join(e.Errors, "\n"), e.Subtype))
}
