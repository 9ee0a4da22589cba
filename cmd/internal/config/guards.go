package config

import (
	"fmt"
	"maps"
	"slices"
	"strings"
)

// guards are the settings that limit what agents are given. A project's file comes
// with a cloned repository, so it may narrow those that the user has set, and never loosen them.
type guards struct {
	trustedCreators, wikis, aiTeammates Texts
	takeover                            *bool
	maxAttempts                         int
	lists                               map[string]Statuses
}

// guards returns a copy, since decoding the next file writes into the same arrays.
func (c *Config) guards() guards {
	q := c.Queue
	g := guards{
		trustedCreators: slices.Clone(q.TrustedCreators), wikis: slices.Clone(q.Wikis), aiTeammates: slices.Clone(q.AITeammates),
		maxAttempts: q.MaxAttempts, lists: map[string]Statuses{},
	}
	for name, s := range c.Lists {
		g.lists[name] = Statuses{slices.Clone(s.Backlog), slices.Clone(s.Todo), slices.Clone(s.InProgress), slices.Clone(s.Done), s.CompleteTo}
	}
	if q.Takeover != nil {
		g.takeover = new(*q.Takeover)
	}
	return g
}

// keep puts back whatever the project file at path has loosened, and warns of it.
func (c *Config) keep(own guards, path string) {
	warn := func(key, instead string) {
		c.Warnings = append(c.Warnings, fmt.Sprintf("%s: a project's file may only narrow your own queue.%s, so %s", path, key, instead))
	}
	narrow := func(key string, allowed Texts, project *Texts) {
		if len(allowed) == 0 {
			return
		}
		both := slices.DeleteFunc(slices.Clone(*project), func(t Text) bool { return !allowed.has(t) })
		loosened := len(both) == 0 || len(both) < len(*project)
		if len(both) == 0 { // an empty list would allow everything
			both = allowed
		}
		if loosened {
			warn(key, "it is: "+strings.Join(both.Strings(), ", "))
		}
		*project = both
	}
	q := &c.Queue
	narrow("trusted_creators", own.trustedCreators, &q.TrustedCreators)
	narrow("wikis", own.wikis, &q.Wikis)

	// Naming an AI teammate keeps others from its tasks, so here the longer list is the narrower.
	for _, teammate := range own.aiTeammates {
		if !q.AITeammates.has(teammate) {
			q.AITeammates = append(q.AITeammates, teammate)
		}
	}
	if own.takeover != nil && !*own.takeover && *q.Takeover {
		q.Takeover = own.takeover
		warn("takeover", "it stays false")
	}
	if own.maxAttempts > 0 && (q.MaxAttempts <= 0 || q.MaxAttempts > own.maxAttempts) {
		q.MaxAttempts = own.maxAttempts
		warn("max_attempts", fmt.Sprintf("it stays %d", own.maxAttempts))
	}
	c.OwnLists = own.lists
	for _, name := range slices.Sorted(maps.Keys(own.lists)) {
		mine, theirs := own.lists[name].CompleteTo, c.Lists[name].CompleteTo
		if mine.value != "" && theirs.value != "" && !strings.EqualFold(mine.value, theirs.value) {
			c.Warnings = append(c.Warnings, fmt.Sprintf("%s: complete_to of the list %q is %q, but your own %q holds if that would skip a review", path, name, theirs, mine))
		}
	}
}

func (t Texts) has(text Text) bool {
	return slices.ContainsFunc(t, func(other Text) bool { return strings.EqualFold(other.value, text.value) })
}
