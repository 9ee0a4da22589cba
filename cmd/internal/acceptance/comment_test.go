package acceptance

import (
	"net/http"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/pagination"
)

const sampleComments = "/v2/task/" + clickuptest.TaskID + "/comment"

func TestCommentsOnEachSubject(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	for kind, ids := range map[string][2]string{
		"task": {"ENG-4", clickuptest.OverdueTaskID}, "list": {"Backlog", clickuptest.BacklogListID}, "view": {clickuptest.ChatViewID, clickuptest.ChatViewID},
	} {
		long := strings.TrimSpace(strings.Repeat("**as typed** ", 10))
		first := a.message("clickup_comment_create", args{kind + "_id": ids[0], "text": long})["id"]
		second := u.with("CLICKUP_TASK_ID=ENG-1").row("comment", "create", "--"+kind, ids[0], "--text", "Second", "--notify-all")
		assert.Equal(t, long, u.stored("/v2/"+kind+"/"+ids[1]+"/comment", "comments.1.comment_text"))

		rows := a.rows("clickup_comment_list", args{kind + "_id": ids[0]})
		assert.Equal(t, second, rows[0])
		assert.Equal(t, []string{first, long, clickuptest.UserName}, []string{rows[1]["id"], rows[1]["comment_text"], rows[1]["user"]})
		assert.Regexp(t, `^\d{4}-\d\d-\d\d \d\d:\d\d$`, rows[1]["date"])
		assert.Equal(t, rows, u.rows("comment", "list", "--"+kind, ids[0]))
	}
	assert.Contains(t, a.fails("clickup_comment_list", nil), "Missing required parameter: task_id")
	assert.Contains(t, u.fails(1, "comment", "list", "--task", "ENG-1", "--list", "Backlog"), "choose one")
	assert.Contains(t, u.fails(1, "comment", "create", "--view", clickuptest.ChatViewID, "--text", "Hi", "--assignee", "me"), "cannot be assigned")
}

func TestRichComments(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	a.message("clickup_comment_create", args{"task_id": "ENG-1", "text": "**Fixed**, @sam chen", "markdown": true, "assignee": "Priya"})
	assert.Equal(t, true, u.stored(sampleComments, "comments.0.comment.0.attributes.bold"))
	assert.EqualValues(t, clickuptest.MemberID, u.stored(sampleComments, "comments.0.comment.2.user.id"))
	newest := a.rows("clickup_comment_list", args{"task_id": "ENG-1"})[0]
	assert.Equal(t, []string{"**Fixed**, <@81000002>", clickuptest.AdminName}, []string{newest["comment_text"], newest["assignee"]})

	u.with("CLICKUP_TASK_ID=ENG-1").run("comment", "create", "--text", "https://example.com/pr/1", "--link-preview", "card")
	assert.Equal(t, "bookmark", u.stored(sampleComments, "comments.0.comment.0.type"))
}

func TestCommentThreads(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const replies = "/v2/comment/" + clickuptest.CommentID + "/reply"
	id := a.message("clickup_comment_reply", args{"comment_id": clickuptest.CommentID, "text": "`Third`", "markdown": true})["id"]
	u.run("comment", "reply", clickuptest.CommentID, "--text", "Fourth", "--assignee", "me")
	assert.Equal(t, id, u.stored(replies, "comments.1.id"))
	assert.EqualValues(t, clickuptest.UserID, u.stored(replies, "comments.0.assignee.id"))
	rows := a.rows("clickup_comment_replies", args{"comment_id": clickuptest.CommentID})
	assert.Equal(t, []string{"Fourth", "`Third`", "No, only with SSO.", "Does it happen with password sign-in too?"}, column(rows, "comment_text"))
	assert.Equal(t, rows, u.rows("comment", "replies", clickuptest.CommentID))

	assert.Equal(t, []string{"", "4"}, column(a.rows("clickup_comment_list", args{"task_id": "ENG-1"}), "reply_count"))
	u.clickup.ClearRequests()
	thread := a.rows("clickup_comment_list", args{"task_id": "ENG-1", "include_replies": true})[1]["replies"]
	assert.Regexp(t, `^Alex Rivera, .*too\?\nSam Chen, .*SSO\.\n.*\(`+id+`\): .Third.\n.*Fourth$`, thread)
	assert.Equal(t, 1, u.clickup.Count(http.MethodGet, "/v2/comment/*/reply"))
	assert.Equal(t, "Fourth\n", u.run("comment", "list", "--task", "ENG-1", "--replies", "--jq", ".[1].replies[3].comment_text"))

	u.clickup.Fail(clickuptest.Fault{Path: replies, Status: http.StatusBadRequest})
	assert.Contains(t, a.fails("clickup_comment_list", args{"task_id": "ENG-1", "include_replies": true}), "replies to comment "+clickuptest.CommentID)
}

func TestCommentUpdateAndDelete(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	id := a.message("clickup_comment_create", args{"task_id": "ENG-1", "text": "Draft"})["id"]
	a.message("clickup_comment_update", args{"comment_id": id, "text": "*Final*", "markdown": true, "assignee": clickuptest.MemberID, "resolved": true})
	assert.Equal(t, true, u.stored(sampleComments, "comments.0.comment.0.attributes.italic"))
	assert.Equal(t, true, u.stored(sampleComments, "comments.0.resolved"))
	assert.Equal(t, id, u.row("comment", "update", id, "--text", "Again", "--resolved=false")["id"])
	assert.Equal(t, []any{"Again", false, clickuptest.MemberName}, []any{
		u.stored(sampleComments, "comments.0.comment_text"), u.stored(sampleComments, "comments.0.resolved"), u.stored(sampleComments, "comments.0.assignee.username"),
	})

	a.message("clickup_comment_delete", args{"comment_id": id})
	u.run("comment", "delete", clickuptest.CommentID)
	assert.Len(t, u.stored(sampleComments, "comments"), 1)
}

func TestCommentsArePaged(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	task := u.clickup.AddTask(clickuptest.InfraListID, clickuptest.Task{Name: "Busy", Comments: slices.Repeat([]string{"More"}, 30)})
	bare := a.try("clickup_comment_list", args{"task_id": task})
	assert.Len(t, decode[[]record](t, bare.text), 25)
	assert.Contains(t, only(t, bare.notes), "More remains")

	first := a.envelope("clickup_comment_list", args{"task_id": task, "all": false})
	next := first.Pagination
	second := a.envelope("clickup_comment_list", args{"task_id": task, "start": next.NextStart, "start_id": next.NextStartID})
	assert.Equal(t, pagination.Summary{Style: "start_id", Returned: 5}, second.Pagination)
	assert.Equal(t, append(first.Items, second.Items...), u.rows("comment", "list", "--task", task, "--all"))
	assert.Equal(t, second.Items, u.rows("comment", "list", "--task", task, "--start", strconv.FormatInt(next.NextStart, 10), "--start-id", next.NextStartID))
}

func TestRepliesArePagedThoughClickUpGivesThemAll(t *testing.T) {
	t.Parallel()
	u := newUser(t)
	a := u.agent()
	const id = clickuptest.CommentID
	for range 28 {
		u.clickup.Do(clickuptest.Token, http.MethodPost, "/v2/comment/"+id+"/reply", `{"comment_text": "More"}`)
	}
	all := a.envelope("clickup_comment_replies", args{"comment_id": id, "all": true})
	assert.Equal(t, pagination.Summary{Style: "start_id", Returned: 30, All: true}, all.Pagination)
	assert.Equal(t, 1, u.clickup.Count(http.MethodGet, "/v2/comment/*/reply"))
	cut := a.envelope("clickup_comment_replies", args{"comment_id": id, "limit": 4})
	assert.Equal(t, all.Items[4:], a.envelope("clickup_comment_replies", args{"comment_id": id, "resume": cut.Pagination.Resume}).Items)
	assert.Equal(t, all.Items[4:], a.envelope("clickup_comment_replies", args{"comment_id": id, "start": 1, "start_id": all.Items[3]["id"]}).Items)
}
