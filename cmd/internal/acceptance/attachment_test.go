package acceptance

import (
	"fmt"
	"net/http"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// uploads returns the size of each file that ClickUp received.
func (u *user) uploads() (sizes []int64) {
	for _, r := range u.clickup.Requests() {
		if r.Uploaded > 0 {
			sizes = append(sizes, r.Uploaded)
		}
	}
	return sizes
}

func TestAttachmentTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	first := a.message("clickup_attachment_upload", args{"task_id": clickuptest.TaskCustomID, "file_path": u.write("logs/run.txt", "12345")})
	a.message("clickup_attachment_upload", args{"task_id": clickuptest.TaskID, "content_base64": "aGk=", "file_name": "hi.txt"})
	require.Equal(t, []int64{5, 2}, u.uploads())
	require.Equal(t, first["url"], u.stored("/v2/task/"+clickuptest.TaskID, "attachments.1.url"))

	files := a.rows("clickup_attachment_list", args{"task_id": clickuptest.TaskCustomID})
	require.Equal(t, []string{"run.txt", "hi.txt"}, column(files[1:], "title"))
	require.Equal(t, first["id"], files[1]["id"])
}

func TestAttachmentThatCannotBeSentChangesNothing(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	for want, given := range map[string]args{
		"file_path or content_base64": {},
		"cannot be given together":    {"file_path": "a", "content_base64": "aGk="},
		"needs file_name":             {"content_base64": "aGk="},
		"standard base64":             {"content_base64": "not base64!", "file_name": "a"},
		"is a directory":              {"file_path": u.dir},
		"absent.txt":                  {"file_path": "absent.txt"},
		"holds no files":              {"content_base64": "aGk=", "file_name": "a", "field_id": "Severity"},
	} {
		given["task_id"] = clickuptest.TaskID
		require.Contains(t, a.fails("clickup_attachment_upload", given), want)
	}
	require.Empty(t, u.writes())
}

func TestAttachmentInACustomField(t *testing.T) {
	u := newUser(t)
	field := u.clickup.AddField(clickuptest.SprintListID, clickuptest.Field{Name: "Designs", Type: "attachment"})
	a := u.agent()
	upload := args{"task_id": clickuptest.TaskCustomID, "field_id": "designs", "content_base64": "aGk=", "file_name": "mock.png"}
	id := a.message("clickup_attachment_upload", upload)["id"]
	require.Contains(t, fmt.Sprint(u.stored("/v2/task/"+clickuptest.TaskID, "custom_fields")), id)
	for _, named := range []string{field, "Designs"} {
		file := a.row("clickup_attachment_list", args{"field_id": named})
		require.Equal(t, id, file["id"])
		require.Regexp(t, `^\d{4}-\d\d-\d\d \d\d:\d\d$`, file["date"])
	}

	u.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, Path: "/v2/task/*/field/*", Status: http.StatusForbidden})
	failure := a.fails("clickup_attachment_upload", upload)
	require.Contains(t, failure, "uploaded as attachment "+a.rows("clickup_attachment_list", args{"field_id": field})[1]["id"])
}

func TestAttachmentCommands(t *testing.T) {
	u := newUser(t).with("CLICKUP_TASK_ID=" + clickuptest.SubtaskID)
	u.write("notes.md", "abc")
	require.Equal(t, "notes.md", u.row("attachment", "upload", "notes.md")["title"])
	u.typing("aGk=\n").run("attachment", "upload", "--content-base64", "@-", "--file-name", "hi.txt", "--task", clickuptest.SubtaskID)
	require.Equal(t, []int64{3, 2}, u.uploads())
	require.Equal(t, []string{"notes.md", "hi.txt"}, column(u.rows("attachment", "list"), "title"))
}
