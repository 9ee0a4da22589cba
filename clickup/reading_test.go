package clickup_test

import (
	"encoding/json"
	"fmt"
	"io"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/internal/each"
)

func TestAShortPageWithoutLastPageIsNotTheEnd(t *testing.T) {
	c, server := start(t)
	server.SetFeature(fake.FullPages, false)
	tasks := make([]fake.Task, 230)
	for i := range tasks {
		tasks[i].Name = fmt.Sprint("Task ", i)
	}
	server.AddTasks(fake.InfraListID, tasks...)
	search := c.Tasks.Search(ws, TaskQuery{ListIDs: []string{fake.InfraListID}})
	first := must(search.Page(ctx))
	require.Len(t, first.Items, 99)
	require.True(t, first.More)
	require.Len(t, all(search), 230)
}

func TestADeletedListIsNotFound(t *testing.T) {
	c, server := start(t)
	require.NoError(t, c.Lists.Delete(ctx, fake.InfraListID))
	status, reply := server.Do(fake.Token, "GET", "/v2/list/"+fake.InfraListID, "")
	require.Equal(t, http.StatusOK, status)
	require.Contains(t, string(reply), `"deleted":true`)

	_, err := c.Lists.Get(ctx, fake.InfraListID)
	require.ErrorIs(t, err, ErrNotFound)
	require.ErrorContains(t, err, `("Infrastructure") was deleted`)
}

func TestViewsIncludeTheBuiltInOnes(t *testing.T) {
	c, _ := start(t)
	views := must(c.Views.List(ctx, InList(fake.SprintListID)))
	require.Equal(t, []string{"Sprint board", "Board", "List"}, each.Of(views, func(v View) string { return v.Name }))
	require.Contains(t, string(views[1].JSON()), `"type":"board"`)
	for _, task := range all(c.Views.Tasks(views[1].ID)) {
		require.Empty(t, task.Description)
		require.Empty(t, task.Checklists)
	}
	require.Equal(t, "List", must(c.Views.Get(ctx, "6-"+fake.QueueListID+"-1")).Name)
}

func TestTimeEntriesOfSeveralPeopleWithAnOAuthToken(t *testing.T) {
	c, server := start(t)
	must(c.TimeEntries.Create(ctx, ws, TimeEntryCreate{Start: At(time.Now().Add(-time.Hour)), Duration: Duration(time.Minute), Assignee: fake.MemberID}))
	app := over(server.Transport(), Config{Token: fake.OAuthToken})
	require.Len(t, must(app.TimeEntries.List(ctx, ws, TimeEntryQuery{Assignees: []int64{fake.UserID, fake.MemberID, fake.UserID}})), 3)
	require.Equal(t, 3, server.Count("GET", "/v2/team/*/time_entries"), "one refused, and one for each person")
}

func TestWhatMovesDateUpdated(t *testing.T) {
	c, server := start(t)
	moves := func(write func()) bool {
		before, _ := server.Task(fake.TaskID)
		write()
		after, _ := server.Task(fake.TaskID)
		return after.Updated.After(before.Updated)
	}
	assert.True(t, moves(func() { must(c.Comments.Create(ctx, bug, CommentCreate{Text: "Hello"})) }))
	assert.True(t, moves(func() {
		must(c.TimeEntries.Create(ctx, ws, TimeEntryCreate{Start: At(noon), Duration: Duration(time.Hour), Task: bug}))
	}))
	assert.True(t, moves(func() { must(c.Tasks.Edit(ctx, bug, TaskEdit{Tags: Change[string]{Add: []string{"one"}}})) }))
	server.SetFeature(fake.TagsAndFieldsUpdateTasks, false)
	assert.False(t, moves(func() { must(c.Tasks.Edit(ctx, bug, TaskEdit{Tags: Change[string]{Add: []string{"two"}}})) }))
}

func TestAnUpdateSurvivesJSON(t *testing.T) {
	update := TaskUpdate{
		Name: Set(""), Priority: Set(PriorityHigh), DueDate: Null[Time](), StartDate: Set(At(time.UnixMilli(1800000000000))),
		TimeEstimate: Set(Duration(time.Hour)), Archived: Set(false), Parent: bug, Assignees: Change[int64]{Remove: []int64{7}},
	}
	var read TaskUpdate
	require.NoError(t, json.Unmarshal(must(json.Marshal(update)), &read))
	require.Equal(t, update, read)
	require.Error(t, json.Unmarshal([]byte(`{"points":"many"}`), &read))

	var lenient TaskUpdate
	require.NoError(t, Unmarshal([]byte(`{"points":"3","due_date":null}`), &lenient))
	require.Equal(t, TaskUpdate{Points: Set(3.0), DueDate: Null[Time]()}, lenient)
}

func TestDownload(t *testing.T) {
	c, _ := start(t)
	only := must(c.Attachments.Download(ctx, bug, ""))
	require.Equal(t, "image/png", http.DetectContentType(must(io.ReadAll(only))))
	require.NoError(t, only.Close())

	log := must(c.Attachments.Upload(ctx, bug, File{Name: "Run 1.log", Content: strings.NewReader("it failed")}))
	for _, which := range []string{log.ID, log.URL, "run 1.LOG"} {
		file := must(c.Attachments.Download(ctx, bug, which))
		require.Equal(t, "it failed", string(must(io.ReadAll(file))))
		require.NoError(t, file.Close())
	}
	_, err := c.Attachments.Download(ctx, bug, "")
	require.ErrorContains(t, err, "has 2 such attachments")
	_, err = c.Attachments.Download(ctx, TaskID(fake.SubtaskID), log.URL)
	require.ErrorIs(t, err, ErrNotFound)
	_, err = c.Attachments.Download(ctx, bug, only.Attachment.URL+"?other")
	require.ErrorIs(t, err, ErrNotFound)
}

// The transport answers everything itself, so no request leaves the test.
func TestDownloadKeepsToClickUpsHostsAndSendsNoToken(t *testing.T) {
	const stored = "https://t1.p.clickup-attachments.com/a.txt"
	for address, allowed := range map[string]bool{
		stored:                                            true,
		"https://attachments.clickup.com/a.txt":           true,
		"http://clickup.test/a.txt":                       true,
		"http://clickup.test/to?url=" + stored:            true,
		"http://clickup.test/to?url=https://other.test/a": false,
		"http://clickup.test:81/a.txt":                    false,
		"http://t1.p.clickup-attachments.com/a.txt":       false,
		"https://clickup-attachments.com.other.test/a":    false,
		"https://other.test/a.clickup-attachments.com":    false,
		"https://user@attachments.clickup.com/a.txt":      false,
		"": false,
	} {
		c := over(roundTripper(func(r *http.Request) (*http.Response, error) {
			if strings.HasPrefix(r.URL.Path, "/api/") {
				return answering(200, fmt.Sprintf(`{"id":"1","attachments":[{"id":"a","url":%q}]}`, address))(r)
			}
			assert.Empty(t, r.Header.Get("Authorization"))
			if r.URL.Path == "/to" {
				return &http.Response{StatusCode: http.StatusFound, Header: http.Header{"Location": r.URL.Query()["url"]}, Body: http.NoBody}, nil
			}
			assert.True(t, allowed, "%s was fetched", r.URL)
			return answering(200, "text")(r)
		}), Config{})
		file, err := c.Attachments.Download(ctx, bug, "a")
		if !allowed {
			assert.ErrorIs(t, err, ErrInvalid, address)
			continue
		}
		require.NoError(t, err, address)
		require.NoError(t, file.Close())
	}
}
