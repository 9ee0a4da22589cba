package acceptance

import (
	"encoding/json"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func TestAnEmptyGuardIsNeverFullAccess(t *testing.T) {
	u := newUser(t)
	for _, flag := range []string{"--profile", "--groups", "--exclude-groups", "--tools", "--exclude-tools", "--lists", "--workspace", "--backend", "--db"} {
		for _, value := range []string{"", " "} {
			assert.Contains(t, u.fails(1, "token", "create", "--name", "n", flag, value), "empty", flag)
			assert.Contains(t, u.fails(1, "mcp", "serve", "--toolset", "work", flag, value), "empty", flag)
		}
	}
	assert.Empty(t, u.rows("token", "list"))
	assert.Contains(t, u.fails(1, "mcp", "serve", "--toolset", ""), "empty")
	assert.Contains(t, u.fails(1, "mcp", "serve", "--http", "localhost:0", "--tls-cert", "", "--tls-key", ""), "empty")
	_, stderr := u.with("CLICKUP_MCP_PROFILE=").piped()
	assert.Contains(t, stderr, "CLICKUP_MCP_PROFILE is set but empty")
}

func TestATimeInTheConfigNeedsItsUnit(t *testing.T) {
	c := crewOnBoard(t)
	for _, setting := range []string{"lease = 3600", `lease = "3600"`, "lease = 1.5", "backoff = 5000"} {
		c.configure("queue." + setting)
		assert.Contains(t, c.fails(1, "work", "whoami"), "with its unit", setting)
	}
}

func TestExportEscapesControlCharacters(t *testing.T) {
	const text = "a\x1b[2J\u009b2J\x7f\u202eb"
	c := crewOnBoard(t)
	c.work().add("Task", args{"description": text})
	exported := c.run("board", "export")
	assert.False(t, strings.ContainsAny(exported, "\x1b\u009b\x7f\u202e"))
	var board struct {
		Tasks []struct{ Description string }
	}
	require.NoError(t, json.Unmarshal([]byte(exported), &board))
	assert.Equal(t, text, only(t, board.Tasks).Description)
}

func TestTheBridgeSnippetHasNoSpaceInAnArgument(t *testing.T) {
	lines := strings.Split(strings.TrimSpace(newUser(t).run("token", "create", "--name", "n")), "\n")
	type server struct {
		Args []string
		Env  map[string]string
	}
	bridge := decode[struct{ MCPServers map[string]server }](t, lines[len(lines)-1]).MCPServers["clickcrew"]
	assert.NotContains(t, strings.Join(bridge.Args, ""), " ")
	assert.Contains(t, bridge.Args, "Authorization:${AUTH_HEADER}")
	assert.Regexp(t, `^Bearer tc_\w+$`, bridge.Env["AUTH_HEADER"])
}
