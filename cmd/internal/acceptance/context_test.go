package acceptance

import (
	"net/http"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestTheWorkspaceTreeHasEveryPlaceAndPerson(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	rows := u.agent().rows("clickup_workspace_tree", args{})
	assert.Subset(t, figures(rows, "kind", "id", "name", "in"), []string{
		"space | " + clickuptest.SpaceID + " | Engineering | ",
		"folder | " + clickuptest.FolderID + " | Platform | Engineering",
		"list | " + clickuptest.BacklogListID + " | Backlog | Engineering/Platform",
		"list | " + clickuptest.CampaignsListID + " | Campaigns | Marketing",
		"person | 81000002 | Sam Chen | ",
	})
	assert.Len(t, rows, 2+1+5+4)

	added := u.clickup.AddList(clickuptest.FolderID, "Made elsewhere")
	assert.Contains(t, column(u.rows("workspace", "tree"), "id"), added, "it must not come from the cache of names")
}

func TestTaskGetTakesComments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	assert.NotContains(t, a.row("clickup_task_get", args{"task_id": "ENG-1"}), "comments")
	assert.Regexp(t, `^Sam Chen, .*I can reproduce.*\n  Alex Rivera, .*password sign-in too\?\n  Sam Chen, .*only with SSO\.\nPriya Patel, .*take it first\.$`,
		a.row("clickup_task_get", args{"task_id": "ENG-1", "comments": true})["comments"])
	assert.Contains(t, u.run("--output", "json", "task", "get", "ENG-1", "--comments"), "only with SSO")

	busy := u.clickup.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Busy", Comments: strings.Fields(strings.Repeat("word ", 26))})
	assert.Contains(t, a.said("clickup_task_get", args{"task_id": busy, "comments": true}), "older comments (clickup_comment_list)")
}

func TestDocCreateTakesContent(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	made := u.agent().row("clickup_doc_create", args{"name": "Retro", "content": "# Went well\n\nAll of it."})
	page := u.row("doc", "pages", made["id"], "--content")
	assert.Equal(t, []string{made["page_id"], "Retro", "# Went well\n\nAll of it."}, []string{page["id"], page["name"], page["content"]})

	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, Path: "/v3/workspaces/*/docs/*/pages", Status: http.StatusBadRequest})
	assert.Regexp(t, `doc \S+ was created, but adding its content failed`, u.fails(1, "doc", "create", "--name", "Half", "--content", "Lost?"))
}

func TestAModelGetsAttachmentsAsContent(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	image := only(t, a.try("clickup_attachment_download", args{"task_id": "ENG-1"}).images)
	assert.Equal(t, "image/png", image.MIMEType)
	assert.Equal(t, "\x89PNG", string(image.Data[:4]))

	long := strings.Repeat("C:\\new\t\"quoted\" "+strings.Repeat("x", 200)+"\n", 400)
	for name, content := range map[string]string{"notes.png": "\ufeffone\ntwo\n", "long.log": long, "data.txt": "\x00\x01\x02"} {
		u.run("attachment", "upload", "--task", "ENG-4", u.write(name, content))
	}
	get := func(title string) string {
		return a.call("clickup_attachment_download", args{"task_id": "ENG-4", "attachment_id": title})
	}
	assert.Equal(t, "one\ntwo\n", get("notes.png"))
	assert.Contains(t, get("data.txt"), "neither UTF-8 text nor an image")
	assert.Contains(t, a.fails("clickup_attachment_download", args{"task_id": "ENG-4"}), "give one by its id")
	assert.Contains(t, a.fails("clickup_attachment_download", args{"task_id": "ENG-4", "attachment_id": "login-error.png"}), "choose from")
	assert.Contains(t, a.fails("clickup_attachment_download", args{"task_id": "ENG-1", "to": "saved.png"}), `"to"`)

	first, marker, cut := strings.Cut(get("long.log"), " [text cut: ")
	require.True(t, cut)
	_, place, _ := strings.Cut(strings.TrimSuffix(marker, "]"), "read_rest ")
	rest := decode[record](t, a.call("clickup_attachment_download", args{"task_id": "ENG-4", "attachment_id": "long.log", "read_rest": place}))
	assert.Equal(t, long, first+rest["text"])
}

func TestTheDownloadCommandSavesANewFile(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	u.run("attachment", "upload", "--task", "ENG-4", u.write("source", "secret plan"), "--file-name", "../.profile")
	for want, more := range map[string][]string{"profile": nil, "copy.txt": {"--to", "copy.txt"}} {
		download := append([]string{"attachment", "download", "--task", "ENG-4"}, more...)
		path := u.row(download...)["path"]
		assert.Equal(t, filepath.Join(u.dir, want), path)
		saved, err := os.ReadFile(path)
		require.NoError(t, err)
		assert.Equal(t, "secret plan", string(saved))
		assert.Contains(t, u.fails(1, download...), "save under another name")
	}
}
