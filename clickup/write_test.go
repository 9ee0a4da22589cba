package clickup_test

import (
	"fmt"
	"net/http"
	"strings"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	. "github.com/clickcrew/clickcrew/clickup"
	fake "github.com/clickcrew/clickcrew/clickup/clickuptest"
)

// quickly is for reads that are repeated until a change shows.
var quickly = Config{Retry: Retry{Backoff: -1}}

func TestAppendsOfOneProcessTakeTurns(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		server := fake.New()
		server.SetLatency(time.Second)
		server.SetLag(fake.Lag{Tasks: 3 * time.Second})
		var appends sync.WaitGroup
		for i, task := range []TaskRef{bug, bugKey, bug, bugKey} {
			appends.Go(func() {
				_, err := over(server.Transport(), Config{}).Tasks.Edit(t.Context(), task, TaskEdit{Append: "The same note"})
				assert.NoError(t, err, i)
			})
		}
		appends.Wait()
		task, _ := server.Task(fake.TaskID)
		assert.Equal(t, 4, strings.Count(task.Description, "The same note"))
	})
}

func TestAnAppendThatIsSavedOverFails(t *testing.T) {
	server := fake.New()
	c := over(roundTripper(func(r *http.Request) (*http.Response, error) {
		reply, err := server.Transport().RoundTrip(r)
		if r.Method == http.MethodPut {
			server.Do(fake.Token, http.MethodPut, "/v2/task/"+fake.TaskID, `{"markdown_content":"Note 2"}`)
		}
		return reply, err
	}), quickly)
	_, err := c.Tasks.Edit(ctx, bug, TaskEdit{Append: "Note 1"})
	require.ErrorIs(t, err, ErrIgnored)
	assert.ErrorContains(t, err, "the text is missing")
}

func TestAnEditRefusesWhatOnlyItsOrderWouldDecide(t *testing.T) {
	c, server := start(t)
	severity := Field{ID: fake.SeverityFieldID, Name: "Severity"}
	for want, edit := range map[string]TaskEdit{
		"tag docs is both":          {Tags: Change[string]{Add: []string{"Docs"}, Remove: []string{"docs"}}},
		"assignee 7 is both":        {TaskUpdate: TaskUpdate{Assignees: Change[int64]{Add: []int64{7}, Remove: []int64{7}}}},
		`"Severity" is given twice`: {Fields: []FieldEdit{{severity, new(OptionValue("a"))}, {severity, new(OptionValue("b"))}}},
		"once to clear it":          {Fields: []FieldEdit{{severity, new(LabelsValue("a"))}, {severity, nil}}},
	} {
		_, err := c.Tasks.Edit(ctx, bug, edit)
		assert.ErrorIs(t, err, ErrInvalid)
		assert.ErrorContains(t, err, want)
	}
	assert.Empty(t, server.Requests())
}

func TestAWriteAnsweredByNothingHasAnUnknownOutcome(t *testing.T) {
	errorOf := func(_ any, err error) error { return err }
	for _, body := range []string{"{}", "", "null"} {
		c, comment := over(answering(http.StatusOK, body), quickly), CommentCreate{Text: "Hi"}
		for i, err := range []error{
			errorOf(c.Tasks.Create(ctx, "1", TaskCreate{Name: "x"})),
			errorOf(c.Tasks.Update(ctx, bug, TaskUpdate{Name: Set("x")})),
			errorOf(c.Spaces.Create(ctx, ws, SpaceCreate{Name: "x"})),
			errorOf(c.Folders.Create(ctx, "1", FolderCreate{Name: "x"})),
			errorOf(c.Lists.Create(ctx, InSpace("1"), ListCreate{Name: "x"})),
			errorOf(c.Goals.Create(ctx, ws, GoalCreate{Name: "x"})),
			errorOf(c.Docs.Create(ctx, ws, DocCreate{Name: "x"})),
			errorOf(c.Docs.CreatePage(ctx, ws, "1", PageCreate{})),
			errorOf(c.Comments.Create(ctx, bug, comment)),
			errorOf(c.Comments.Reply(ctx, "1", comment)),
			errorOf(c.Chat.Send(ctx, ws, "1", MessageCreate{Content: "x"})),
			errorOf(c.Templates.CreateTask(ctx, "1", "t-1", "x")),
			errorOf(c.TimeEntries.Create(ctx, ws, TimeEntryCreate{Start: At(noon), Duration: Duration(time.Hour)})),
		} {
			assert.ErrorIs(t, err, ErrOutcomeUnknown, fmt.Sprintf("call %d answered by %q", i, body))
		}
	}
}

func TestAReplyAnsweredByNothingIsFoundInItsThread(t *testing.T) {
	c, server := start(t)
	server.Fail(fake.Fault{Method: http.MethodPost, AfterWrite: true, Status: http.StatusOK, Body: "{}"})
	reply, err := c.Comments.Reply(ctx, fake.CommentID, CommentCreate{Text: "On it"})
	require.NoError(t, err)
	assert.NotEmpty(t, reply.ID)
}

func TestANotFoundErrorLeadsWithWhatWasNamed(t *testing.T) {
	c, server := start(t)
	_, err := c.Tasks.Get(ctx, TaskID("86zzz"), TaskOptions{})
	assert.Regexp(t, `^task 86zzz was not found.*Team not authorized.*OAUTH_027`, err.Error())
	_, err = c.Lists.Get(ctx, "404")
	assert.Regexp(t, `^list 404\b`, err.Error())

	status, _ := server.Do(fake.Token, http.MethodGet, "/v2/task/"+fake.TaskID+"/", "")
	assert.Equal(t, http.StatusOK, status, "a path may end in a slash")
}
