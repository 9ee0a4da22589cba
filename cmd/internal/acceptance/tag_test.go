package acceptance

import (
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const marketingTags = "/v2/space/" + clickuptest.MarketingSpaceID + "/tag"

func TestTagTools(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	a.message("clickup_tag_create", args{"space_id": "Marketing", "name": "Q1/Q2 #1", "tag_fg": "#000000", "tag_bg": "#ffee00"})
	require.Equal(t, record{"name": "q1/q2 #1", "tag_fg": "#000000", "tag_bg": "#ffee00"}, a.row("clickup_tag_list", args{"space_id": "Marketing"}))

	require.Contains(t, a.message("clickup_tag_create", args{"space_id": "Marketing", "name": "q1/q2 #1"})["message"], "already exists")
	a.message("clickup_tag_update", args{"space_id": "Marketing", "tag_name": "Q1/Q2 #1", "name": "h1", "tag_fg": "#111111"})
	require.Subset(t, u.stored(marketingTags, "tags.0"), args{"name": "h1", "tag_fg": "#111111", "tag_bg": "#ffee00"})

	a.message("clickup_tag_delete", args{"space_id": "Marketing", "tag_name": "H1"})
	require.Empty(t, u.stored(marketingTags, "tags"))
}

func TestTagCommands(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	want := record{"name": "launch", "tag_fg": "#000000", "tag_bg": "#ffee00"}
	require.Equal(t, want, u.row("tag", "create", "--space", "Marketing", "--name", "Launch", "--fg-color", "#000000", "--bg-color", "#ffee00"))
	want["tag_fg"] = "#222222"
	require.Equal(t, want, u.row("tag", "create", "--space", "Marketing", "--name", "Launch", "--fg-color", "#222222"))
	want["name"], want["tag_bg"] = "release", "#00ff00"
	require.Equal(t, want, u.row("tag", "update", "--space", "Marketing", "--tag", "launch", "--name", "Release", "--bg-color", "#00ff00"))
	require.Equal(t, "release\n", u.run("tag", "list", "--space", "Marketing", "-q"))

	u.run("tag", "delete", "--space", "Marketing", "--tag", "release")
	require.Empty(t, u.stored(marketingTags, "tags"))
}
