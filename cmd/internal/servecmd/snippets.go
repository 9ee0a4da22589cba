package servecmd

import (
	"fmt"
	"regexp"
	"strings"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/token"
)

// newToken is a token at the one time when its secret is known.
type newToken struct {
	Name    string `json:"name"`
	Secret  string `json:"token"`
	Member  string `json:"member"`
	Expires string `json:"expires"`
	URL     string `json:"url"`
}

func (t newToken) instructions() string {
	text := fmt.Sprintf("Token %q acts as %s. Expires: %s. It is shown only this once:\n\n  %s", t.Name, t.Member, t.Expires, t.Secret)
	for _, snippet := range token.Snippets(t.URL, t.Secret) {
		text += fmt.Sprintf("\n\n%s:\n\n  %s", snippet.For, snippet.Text)
	}
	return compact.Printable(text)
}

// publicEndpoint takes a URL with or without /mcp. It goes into a command that people paste, so it must be plain.
func publicEndpoint(publicURL string) (string, error) {
	if !regexp.MustCompile(`^https?://[\w.:\[\]-]+(/[\w./~%-]*)?$`).MatchString(publicURL) {
		return "", fmt.Errorf("--public-url takes a plain URL such as https://mcp.example.com, not %q", publicURL)
	}
	return strings.TrimSuffix(strings.TrimRight(publicURL, "/"), "/mcp") + "/mcp", nil
}
