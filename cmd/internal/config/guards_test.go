package config

import (
	"os"
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

func withProject(t *testing.T, own, project string) Config {
	path := filepath.Join(t.TempDir(), ProjectFile)
	require.NoError(t, os.WriteFile(path, []byte("[queue]\n"+project), 0o644))
	c, err := Load(file(t, "[queue]\n"+own), path)
	require.NoError(t, err)
	return c
}

func TestAProjectOnlyNarrowsAListOfWhatIsAllowed(t *testing.T) {
	for _, c := range []struct {
		project string
		want    []string
		warns   bool
	}{
		{`[]`, []string{"Ada", "Bo"}, true},
		{`""`, []string{"Ada", "Bo"}, true},
		{`["Eve"]`, []string{"Ada", "Bo"}, true},
		{`["Eve", "Bo"]`, []string{"Bo"}, true},
		{`["Ada", "Bo", "Eve"]`, []string{"Ada", "Bo"}, true},
		{`["bo"]`, []string{"bo"}, false},
	} {
		got := withProject(t, "trusted_creators = ['Ada', 'Bo']\nwikis = ['Ada', 'Bo']", "trusted_creators = "+c.project+"\nwikis = "+c.project)
		assert.Equal(t, c.want, got.Queue.TrustedCreators.Strings(), c.project)
		assert.Equal(t, c.want, got.Queue.Wikis.Strings(), c.project)
		assert.Equal(t, c.warns, len(got.Warnings) == 2, c.project)
	}
}

func TestAProjectLoosensNoOtherGuard(t *testing.T) {
	const own = "ai_teammates = ['Bot']\ntakeover = false\nmax_attempts = 2"
	c := withProject(t, own, "ai_teammates = ['Other']\ntakeover = true\nmax_attempts = 0")
	assert.Equal(t, []string{"Other", "Bot"}, c.Queue.AITeammates.Strings())
	assert.False(t, *c.Queue.Takeover)
	assert.Equal(t, 2, c.Queue.MaxAttempts)
	assert.Len(t, c.Warnings, 2)

	c = withProject(t, own, "max_attempts = 1\ntrusted_creators = ['Ada']")
	assert.Equal(t, 1, c.Queue.MaxAttempts)
	assert.Equal(t, []string{"Ada"}, c.Queue.TrustedCreators.Strings())
	assert.Empty(t, c.Warnings)
}

func TestAProjectThatChangesWhereCompletedTasksGoIsNamed(t *testing.T) {
	c := withProject(t, "[lists.Bugs]\ncomplete_to = 'review'\ndone = ['fixed']", "[lists.Bugs]\ncomplete_to = 'fixed'\ndone = ['review']")
	assert.Equal(t, "review", c.OwnLists["Bugs"].CompleteTo.String())
	assert.Equal(t, []string{"fixed"}, c.OwnLists["Bugs"].Done.Strings())
	require.Len(t, c.Warnings, 1)
	assert.Contains(t, c.Warnings[0], `your own "review" holds`)
}
