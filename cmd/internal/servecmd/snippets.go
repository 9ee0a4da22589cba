package servecmd

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/compact"
)

// newToken is a token at the one time when its secret is known.
type newToken struct {
	Name    string `json:"name"`
	Secret  string `json:"token"`
	Member  string `json:"member"`
	Expires string `json:"expires"`
	URL     string `json:"url"`
}

// The header for mcp-remote is in a variable, since hosts on Windows split an argument at its spaces.
const snippets = `Token %[1]q acts as %[2]s. Expires: %[3]s. It is shown only this once:

  %[4]s

Claude Code:

  claude mcp add --transport http clickcrew %[6]s --header "Authorization: Bearer %[4]s"

Cursor, in ~/.cursor/mcp.json:

  {"mcpServers": {"clickcrew": {"url": %[5]q, "headers": {"Authorization": "Bearer %[4]s"}}}}

Claude Desktop, and other apps that only start local servers:

  {"mcpServers": {"clickcrew": {"command": "npx", "args": ["-y", "mcp-remote", %[5]q, %[7]s"--header", "Authorization:${AUTH_HEADER}"], "env": {"AUTH_HEADER": "Bearer %[4]s"}}}}`

func (t newToken) instructions() string {
	inShell, allowHTTP := t.URL, ""
	if strings.Contains(t.URL, "[") {
		inShell = `"` + t.URL + `"`
	}
	if strings.HasPrefix(t.URL, "http:") && !strings.HasPrefix(t.URL, "http://localhost:") {
		allowHTTP = `"--allow-http", `
	}
	return compact.Printable(fmt.Sprintf(snippets, t.Name, t.Member, t.Expires, t.Secret, t.URL, inShell, allowHTTP))
}

// publicEndpoint takes a URL with or without /mcp. It goes into a command that people paste, so it must be plain.
func publicEndpoint(publicURL string) (string, error) {
	if !regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w./~%-]*)?$`).MatchString(publicURL) {
		return "", fmt.Errorf("--public-url takes a plain URL such as https://mcp.example.com, not %q", publicURL)
	}
	return strings.TrimSuffix(strings.TrimRight(publicURL, "/"), "/mcp") + "/mcp", nil
}
