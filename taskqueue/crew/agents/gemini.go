package agents

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/taskqueue/crew"
)

// Gemini is Google's Gemini CLI. It may run only the shell commands that its settings or policies allow, and it
// trusts the task's directory, as it must to do any work there. It loads no MCP server but that of the work tools,
// unless --allowed-mcp-server-names is added. It reports no cost.
func Gemini() crew.Agent {
	return crew.Agent{
		Name: "gemini", Program: "gemini", Prepare: prepareGemini,
		NewReader: func() crew.EventReader { return reader(new(geminiStream).read) },
	}
}

func prepareGemini(launch crew.Launch) (crew.Invocation, error) {
	invocation := crew.Invocation{Args: slices.Concat(
		[]string{"--output-format", "stream-json", "--skip-trust"},
		unlessGiven(launch.Args, "--approval-mode", "auto_edit", "--yolo", "-y"),
	)}
	if launch.Tools.URL != "" {
		home := filepath.Join(launch.Scratch, "home")
		if err := makeGeminiHome(home, launch); err != nil {
			return crew.Invocation{}, fmt.Errorf("giving Gemini CLI the work tools: %w", err)
		}
		invocation.Env = []string{"GEMINI_CLI_HOME=" + home}
		invocation.Args = append(invocation.Args, "--allowed-mcp-server-names="+crew.ServerName)
	}
	invocation.Args = append(invocation.Args, launch.Args...)
	return invocation, nil
}

// makeGeminiHome stands in for the flag that Gemini CLI lacks, to add an MCP server for one run. The new home has
// links to the user's login, settings and extensions, and one more extension that names the server.
func makeGeminiHome(home string, launch crew.Launch) error {
	const extensions = ".gemini/extensions"
	extension := mcpConfig{Name: crew.ServerName, Version: "1.0.0", Servers: map[string]mcpServer{crew.ServerName: serverAt(launch.Tools)}}
	if err := extension.save(filepath.Join(home, extensions, crew.ServerName, "gemini-extension.json")); err != nil {
		return err
	}
	own := cmp.Or(variable(launch.Env, "GEMINI_CLI_HOME"), variable(launch.Env, "HOME"), variable(launch.Env, "USERPROFILE"))
	if own == "" {
		return nil
	}
	for _, folder := range []string{".", ".gemini", extensions} {
		entries, err := os.ReadDir(filepath.Join(own, folder))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return err
		}
		for _, entry := range entries {
			if folder == "." && entry.Name() != ".env" && entry.Name() != ".agents" { // all that it reads outside .gemini
				continue
			}
			err := os.Symlink(filepath.Join(own, folder, entry.Name()), filepath.Join(home, folder, entry.Name()))
			if err != nil && !errors.Is(err, fs.ErrExist) {
				return err
			}
		}
	}
	return nil
}

// variable returns the last value of a name in an environment, which is the one that counts.
func variable(env []string, name string) string {
	for _, entry := range slices.Backward(env) {
		if value, ok := strings.CutPrefix(entry, name+"="); ok {
			return value
		}
	}
	return ""
}

type geminiEvent struct {
	Type, Role, Content, Status, Message string
	Timestamp                            time.Time
	Tool                                 string `json:"tool_name"`
	Parameters                           toolInput
	Error                                struct{ Message string }
	Stats                                tokens
}

type geminiStream struct {
	saying strings.Builder // a message comes in pieces, and ends at the next event of another kind
	// problem is the latest error event. A failed result may have no message of its own.
	problem string
}

func (s *geminiStream) read(e geminiEvent, progress *crew.Progress) string {
	if e.Type == "message" && e.Role == "assistant" {
		s.saying.WriteString(e.Content)
		say(progress, s.saying.String())
		return ""
	}
	said := s.saying.String()
	s.saying.Reset()
	return strings.TrimSpace(strings.TrimSpace(said) + "\n" + s.other(e, progress))
}

func (s *geminiStream) other(e geminiEvent, progress *crew.Progress) string {
	switch e.Type {
	case "tool_use":
		return act(progress, strings.TrimPrefix(e.Tool, "mcp_"+crew.ServerName+"_"), e.Parameters.subject())
	case "tool_result":
		if e.Status == "error" {
			return warn(e.Error.Message)
		}
	case "error":
		s.problem = e.Message
		return warn(e.Message)
	case "result":
		progress.Usage = e.Stats.usage()
		if e.Status == "error" {
			why := cmp.Or(e.Error.Message, s.problem)
			progress.Limited, progress.ResetAt = namesALimit(why), geminiReset(why, e.Timestamp)
			return fail(progress, why)
		}
	}
	return ""
}

// geminiReset reads the wait in "will reset after 3h0m0s" or "retry in 34.5s".
func geminiReset(message string, said time.Time) time.Time {
	found := regexp.MustCompile(`(?:reset after|retry in) ([\d.hms]+[hms])`).FindStringSubmatch(message)
	if found == nil || said.IsZero() {
		return time.Time{}
	}
	wait, err := time.ParseDuration(found[1])
	if err != nil {
		return time.Time{}
	}
	return said.Add(wait)
}
