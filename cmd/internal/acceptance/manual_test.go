package acceptance

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// manual returns the text of each page, by its path.
func manual(t *testing.T) map[string]string {
	pages := map[string]string{}
	for _, pattern := range []string{"README.md", "docs/*.md", "docs/reference/*.md"} {
		paths, _ := filepath.Glob(filepath.Join("../../..", pattern))
		require.NotEmpty(t, paths, pattern)
		for _, path := range paths {
			text, err := os.ReadFile(path)
			require.NoError(t, err)
			pages[path] = string(text)
		}
	}
	return pages
}

func TestTheManualsLinksLeadSomewhere(t *testing.T) {
	t.Parallel()
	link := regexp.MustCompile(`\]\(([^):#\s]*)(?:#([^)]+))?\)`)
	heading, punctuation := regexp.MustCompile(`(?m)^#+ (.+)`), regexp.MustCompile(`[^\w -]`)
	pages := manual(t)
	for path, text := range pages {
		for _, found := range link.FindAllStringSubmatch(text, -1) {
			target := path
			if found[1] != "" {
				target = filepath.Join(filepath.Dir(path), found[1])
			}
			_, err := os.Stat(target)
			assert.NoError(t, err, path)
			anchors := []string{""}
			for _, title := range heading.FindAllStringSubmatch(pages[target], -1) {
				anchors = append(anchors, strings.ReplaceAll(punctuation.ReplaceAllString(strings.ToLower(title[1]), ""), " ", "-"))
			}
			assert.Contains(t, anchors, found[2], "%s links to %s", path, target)
		}
	}
}

// accountlessScripts returns each command with --demo, and each whole block that opts for the board.
func accountlessScripts(page string) (scripts []string) {
	joined := strings.NewReplacer("\\\n", "", "|\n", "|", "go run ./cmd/", "")
	for _, block := range regexp.MustCompile("(?s)```sh\n(.*?)```").FindAllStringSubmatch(page, -1) {
		if strings.HasPrefix(block[1], "export CLICKUP_BACKEND=board") {
			scripts = append(scripts, block[1])
		}
		for line := range strings.Lines(joined.Replace(block[1])) {
			// The console runs until it is stopped, and has tests of its own.
			if strings.Contains(line, "--demo") && !strings.Contains(line, "--demo console") {
				scripts = append(scripts, line)
			}
		}
	}
	return scripts
}

func TestTheManualsExamplesRun(t *testing.T) {
	t.Parallel()
	program, err := build()
	require.NoError(t, err)
	ran := 0
	for path, text := range manual(t) {
		for _, script := range accountlessScripts(text) {
			u := newUser(t).with("PATH="+filepath.Dir(program)+string(os.PathListSeparator)+os.Getenv("PATH"), "CLICKUP_TOKEN=", "CLICKUP_WORKSPACE=")
			shell := exec.CommandContext(t.Context(), "sh", "-ec", script)
			shell.Env, shell.Dir = u.env, u.dir
			output, err := shell.CombinedOutput()
			assert.NoError(t, err, "%s: %s%s", path, script, output)
			assert.NotContains(t, string(output), `"isError":true`, "%s: %s", path, script)
			ran++
		}
	}
	assert.Greater(t, ran, 10)
}
