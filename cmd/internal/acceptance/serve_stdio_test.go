package acceptance

import (
	"slices"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// piped gives `mcp serve` a tools/list, as a script would, and returns the tools' names and what is on stderr.
func (u *user) piped(flags ...string) (names []string, stderr string) {
	u.t.Helper()
	got := u.typing(`{"jsonrpc":"2.0","id":1,"method":"tools/list"}`).try(append([]string{"mcp", "serve"}, flags...)...)
	require.Zero(u.t, got.code, got.stderr)
	type listing struct{ Tools []struct{ Name string } }
	for _, listed := range decode[struct{ Result listing }](u.t, got.stdout).Result.Tools {
		names = append(names, strings.TrimPrefix(listed.Name, "clickup_"))
	}
	return names, got.stderr
}

func TestServeTakesEachFilterAsAFlagAndAsAVariable(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	spaces := []string{"space_list", "space_get", "space_create", "space_update", "space_delete"}
	for _, c := range []struct {
		flag, variable, line string
		want                 []string
	}{
		{"--profile=safe", "CLICKUP_MCP_PROFILE=safe", "profile=safe, groups=[space], exposing 4/", spaces[:4]},
		{"--read-only", "CLICKUP_MCP_READ_ONLY=yes", "profile=read, groups=[space], exposing 2/", spaces[:2]},
		{"--groups=auth", "CLICKUP_MCP_GROUPS= space, ,auth", "profile=all, groups=[space,auth], exposing 7/", append([]string{"whoami", "auth_check"}, spaces...)},
		{"--exclude-groups=task,doc", "CLICKUP_MCP_EXCLUDE_GROUPS=task,doc", "profile=all, groups=[space], exclude-groups=[task,doc], exposing 5/", spaces},
		{"--tools=clickup_space_get,clickup_task_get", "CLICKUP_MCP_TOOLS=clickup_space_get", "profile=all, groups=[space], exposing 1/", spaces[1:2]},
		{"--exclude-tools=clickup_space_list", "CLICKUP_MCP_EXCLUDE_TOOLS=clickup_space_list", "profile=all, groups=[space], exposing 4/", spaces[1:]},
	} {
		names, stderr := u.piped("--groups", "space", c.flag)
		assert.ElementsMatch(t, c.want, names, c.flag)
		assert.Regexp(t, `^MCP: \Q`+c.line+`\E\d+ tools\n$`, stderr)
		byVariable, sameLine := u.with("CLICKUP_MCP_GROUPS=space", c.variable).piped()
		assert.Equal(t, names, byVariable, c.variable)
		assert.Equal(t, stderr, sameLine)
	}
	names, _ := u.piped("--exclude-groups", "space")
	assert.NotContains(t, names, "space_list")
	names, _ = u.with("CLICKUP_MCP_GROUPS=task", "CLICKUP_MCP_PROFILE=read").piped("--groups", "space", "--profile", "all")
	assert.ElementsMatch(t, spaces, names, "a flag replaces its variable")

	assert.Contains(t, u.agent("--read-only").refused("clickup_task_delete"), "filtered out at startup")
	assert.Empty(t, u.clickup.Requests(), "starting and listing cost no request")
}

func TestServeWarnsOfWhatWouldOtherwiseBeIgnored(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	_, stderr := u.with("CLICKUP_MCP_READ_ONLY=ture").piped()
	assert.Contains(t, stderr, "leaves writes on")
	_, stderr = u.piped("--jq", ".id")
	assert.Contains(t, stderr, "do not change what a server answers")
	_, stderr = u.piped("--toolset", "api,work", "--lists", "Agent queue")
	assert.Contains(t, stderr, "reach every list")
}

func TestServeToolsets(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	api, _ := u.piped()
	work, _ := u.piped("--toolset", "work")
	assert.NotContains(t, api, "claim_next_task")
	assert.Len(t, work, 19)

	both, _ := u.with("CLICKUP_MCP_TOOLSET=work,api").piped()
	assert.Equal(t, slices.Concat(api, work), both)
	onBoard, _ := u.with("CLICKUP_TOKEN=").piped("--backend", "board")
	assert.Equal(t, work, onBoard)
	confined, _ := u.piped("--toolset", "work", "--lists", "Agent queue")
	assert.Equal(t, work[:len(work)-2], confined, "the wiki writes are gone")
}

func TestServeHonoursTheGlobalFlags(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	sam := u.agent("--token", clickuptest.MemberToken, "--output", "dense")
	assert.Contains(t, sam.call("clickup_whoami", nil), clickuptest.MemberName)
	assert.Contains(t, sam.call("clickup_space_list", nil), clickuptest.SpaceID+"\tEngineering")
	assert.Contains(t, u.with("CLICKUP_TOKEN=").agent("--demo").call("clickup_space_list", nil), "Engineering")
}

func TestServeSaysWhyItCannotStart(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	taken := strings.TrimSuffix(strings.TrimPrefix(u.serveHTTP().url, "http://"), "/mcp")
	u.write("empty.pem", "")
	for flags, want := range map[string]string{
		"--read-only --profile safe":                        "conflicts with the profile",
		"--profile most":                                    "all, read, safe",
		"--groups tasks":                                    "the groups are: auth,",
		"--tools task_get":                                  `did you mean "clickup_task_get"`,
		"--read-only --tools clickup_task_delete":           "never adds",
		"--groups task --exclude-groups task":               "leaves no tools",
		"--toolset everything":                              "api, work",
		"--lists Backlog":                                   "add --toolset work",
		"--tls-cert empty.pem":                              "add --http",
		"--http=":                                           "--http is empty",
		"--http " + taken:                                   "give a free HOST:PORT",
		"--http :0 --as Ada":                                "give --as to `token create`",
		"--http :0 --backend board --toolset api":           "hold no ClickUp credential",
		"--http :0 --public-url mcp.example.com":            "such as https://",
		"--http :0 --tls-cert empty.pem":                    "give both",
		"--http :0 --tls-cert empty.pem --tls-key none.pem": "none.pem",
	} {
		assert.Contains(t, u.fails(1, append([]string{"mcp", "serve"}, strings.Fields(flags)...)...), want, flags)
	}
	assert.Contains(t, u.fails(3, "mcp", "serve", "--backend", "board", "--as", "nobody"), "no member")
	assert.Contains(t, u.with("CLICKUP_MCP_TOOLS=").fails(1, "mcp", "serve"), "leaves no tools")
	assert.Contains(t, u.with("CLICKUP_TOKEN=").fails(1, "mcp", "serve"), "no ClickUp token")
	assert.Contains(t, u.fails(3, "mcp", "serve", "--toolset", "work", "--lists", "Nowhere"), "--lists:")
}
