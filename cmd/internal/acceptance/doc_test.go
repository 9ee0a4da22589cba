package acceptance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const (
	docsPath       = workspaceV3 + "/docs/"
	handbookPages  = docsPath + clickuptest.DocID + "/pages/"
	onboardingPath = handbookPages + clickuptest.PageID
)

func TestDocTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	require.Equal(t, clickuptest.DocID, a.row("clickup_doc_get", args{"doc_id": "handbook"})["id"])
	for name, parent := range map[string]args{"Handbook": {"id": clickuptest.FolderID, "type": 5}, "Plans": {"id": "Platform", "type": "folder"}} {
		id := a.row("clickup_doc_create", args{"name": name, "parent": parent})["id"]
		require.Equal(t, args{"id": clickuptest.FolderID, "type": 5.0}, u.stored(docsPath+id, "parent"))
		require.Equal(t, id, a.row("clickup_doc_get", args{"doc_id": name})["id"])
	}
	require.Contains(t, a.fails("clickup_doc_create", args{"name": "X", "parent": args{"type": "list"}}), "needs both")
	require.Len(t, a.rows("clickup_doc_list", nil), 3)
}

func TestDocPageTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	id := a.row("clickup_doc_add_page", args{"doc_id": "handbook", "name": "Keys", "content": "Ask", "sub_title": "SSH", "parent_page_id": "Onboarding"})["id"]
	require.Equal(t, "SSH", u.stored(handbookPages+id, "sub_title"))
	pages := a.rows("clickup_doc_pages", args{"doc_id": clickuptest.DocID})
	require.Equal(t, []string{"Onboarding", "Local setup", "Keys", "Releasing"}, column(pages, "name"))
	require.Equal(t, record{"id": id, "name": "Keys", "parent_page_id": clickuptest.PageID}, pages[2])
	require.Equal(t, "Ask", a.rows("clickup_doc_pages", args{"doc_id": clickuptest.DocID, "content": true})[2]["content"])

	edit := func(change args) args {
		change["doc_id"], change["page_id"] = clickuptest.DocID, id
		return change
	}
	require.Equal(t, record{"id": id, "name": "Access"}, a.row("clickup_doc_edit_page", edit(args{"name": "Access"})))
	a.row("clickup_doc_edit_page", edit(args{"content": "Sam", "mode": "append"}))
	require.Regexp(t, `^Ask\s+Sam$`, u.stored(handbookPages+id, "content"))
	a.row("clickup_doc_edit_page", edit(args{"content": "New"}))
	require.Contains(t, a.fails("clickup_doc_edit_page", edit(args{"mode": "append"})), "nothing to change")
	require.Contains(t, a.fails("clickup_doc_edit_page", edit(args{"mode": "append", "content": ""})), "nothing to change")

	link := "https://app.clickup.com/" + clickuptest.WorkspaceID + "/v/dc/" + clickuptest.DocID + "/" + id + "?block=1"
	for _, named := range []args{{"doc_id": link, "page_id": link}, {"doc_id": "handbook", "page_id": "Onboarding/Access"}} {
		require.Equal(t, "New", decode[args](t, a.call("clickup_doc_get_page", named))["content"])
	}

	u.clickup.Fail(clickuptest.Fault{Method: http.MethodGet, Path: handbookPages + id, Status: http.StatusForbidden})
	require.Contains(t, a.message("clickup_doc_edit_page", edit(args{"content": "Saved"}))["message"], "was saved")
}

func TestDocEmbedImageTool(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	image := args{"doc_id": "handbook", "page_id": "8cd0c-9", "task_id": clickuptest.TaskCustomID, "file_path": u.write("flow (1).png", "png"), "alt": "a [b]"}
	a.fails("clickup_doc_embed_image", image)
	require.Empty(t, u.writes(), "a wrong page uploads nothing")

	image["page_id"] = "Onboarding"
	got := a.message("clickup_doc_embed_image", image)
	require.Subset(t, got, record{"page_id": clickuptest.PageID, "mode": "append", "url": u.stored("/v2/task/"+clickuptest.TaskID, "attachments.1.url").(string)})
	require.Regexp(t, `(?s)^# Welcome.*\n!\[a \\\[b\\\]\]\(http://\S+flow%20%281%29.png\)\s*$`, u.stored(onboardingPath, "content"))

	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPut, Status: http.StatusForbidden})
	failure := a.fails("clickup_doc_embed_image", image)
	require.Contains(t, failure, "uploaded as attachment "+u.stored("/v2/task/"+clickuptest.TaskID, "attachments.2.id").(string))
}

func TestDocCommands(t *testing.T) {
	u := newUser(t)
	doc := u.row("doc", "create", "--name", "Runbook", "--visibility", "private", "--parent-type", "LIST", "--parent-id", "Sprint 12")["id"]
	require.Equal(t, clickuptest.SprintListID, u.stored(docsPath+doc, "parent.id"))
	require.Contains(t, u.fails(1, "doc", "create", "--name", "X", "--parent-id", "Sprint 12"), "needs both")
	require.Equal(t, "Runbook", u.row("doc", "get", doc)["name"])
	require.Len(t, u.rows("doc", "list", "--creator", "me"), 2)
	require.Empty(t, u.rows("doc", "list", "--creator", "Sam"))
	require.Empty(t, u.rows("doc", "list", "--archived"))

	u.write("page.md", "Step one\n")
	page := u.row("doc", "add-page", "handbook", "--name", "Restart", "--content", "@page.md", "--parent-page", clickuptest.PageID)["id"]
	u.run("doc", "edit-page", "handbook", page, "--content", "Step zero", "--mode", "prepend")
	require.Regexp(t, `^Step zero\s+Step one$`, u.row("doc", "page", "handbook", "Restart")["content"])
	require.Equal(t, page, only(t, decode[[]args](t, u.run("--output", "json", "doc", "page", "handbook", page)))["id"])

	require.Len(t, u.rows("doc", "pages", "handbook"), 4)
	require.Equal(t, []string{"Onboarding", "Releasing"}, column(u.rows("doc", "pages", "handbook", "--max-depth", "1"), "name"))
	cut := u.try("doc", "pages", "handbook", "--content", "--limit", "1")
	require.Contains(t, cut.stdout, "Welcome")
	require.Contains(t, cut.stderr, "1 of 4")

	u.write("chart.png", "png")
	url := u.run("-q", "doc", "embed-image", "handbook", page, "chart.png", "--via-task", clickuptest.TaskID, "--mode", "prepend")
	content := strings.TrimSpace(u.stored(handbookPages+page, "content").(string))
	require.True(t, strings.HasPrefix(content, "![chart.png]("+strings.TrimSpace(url)+")\n"), content)
}

func TestDocPagesToADepth(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	top := []string{"Onboarding", "Releasing"}
	require.Equal(t, top, column(u.agent().rows("clickup_doc_pages", args{"doc_id": clickuptest.DocID, "max_depth": 1}), "name"))
	require.Equal(t, top, column(u.rows("doc", "pages", clickuptest.DocID, "--max-depth", "1"), "name"))
}
