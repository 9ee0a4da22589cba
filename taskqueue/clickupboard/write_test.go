package clickupboard_test

import (
	"fmt"
	"net/http"
	"testing"
	"time"
	_ "time/tzdata"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

func TestLabelsThatACreateIgnoresAreAddedAfterIt(t *testing.T) {
	s := newSample(t)
	s.SetFeature(clickuptest.TagsOnCreate, false)
	task, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job", Labels: []string{"api"}})
	require.NoError(t, err)
	assert.Equal(t, []string{"api"}, task.Labels)
}

func TestAWriteThatFailsHalfwaySaysWhatWasSaved(t *testing.T) {
	s := newSample(t)
	s.Fail(clickuptest.Fault{Path: "/v2/task/*/dependency", Status: http.StatusForbidden})
	_, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job", BlockedBy: []string{"eng-1"}})
	require.Error(t, err)
	assert.Regexp(t, `task 86\w+ was created, but the rest failed: adding the blocker ENG-1`, err.Error())
	assert.NotErrorIs(t, err, taskqueue.ErrInvalid, "which would say that nothing changed")
}

func TestAWriteDoesNotAnswerWithALaggingRead(t *testing.T) {
	s := newSample(t)
	id := s.AddTask(s.list, clickuptest.Task{Name: "Old", Tags: []string{"docs"}})
	s.SetLag(clickuptest.Lag{Tasks: time.Hour})
	task, err := s.board().UpdateTask(t.Context(), id, taskqueue.TaskUpdate{
		Title: new("New"), Labels: taskqueue.Delta{Add: []string{"API"}, Remove: []string{"Docs"}},
	})
	require.NoError(t, err)
	assert.Equal(t, "New", task.Title)
	assert.Equal(t, []string{"api"}, task.Labels)
}

func TestPlaceholdersNeedTheirField(t *testing.T) {
	s := newSample(t)
	_, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job", PlaceholderIDs: []string{"Designer"}})
	require.ErrorIs(t, err, taskqueue.ErrInvalid)
	assert.ErrorContains(t, err, `type Labels named "Placeholders"`)
}

func TestAMisspeltAITeammateIsAnError(t *testing.T) {
	s := newSample(t)
	board := s.board(func(config *clickupboard.Config) { config.AITeammates = []string{"robot@example.com"} })
	_, err := board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
	assert.ErrorContains(t, err, clickuptest.MemberEmail)
}

func TestADateKeepsItsDayWhateverTheZones(t *testing.T) {
	for _, names := range [][2]string{{"Pacific/Honolulu", "Pacific/Auckland"}, {"Pacific/Auckland", "Pacific/Honolulu"}} {
		account, err := time.LoadLocation(names[0])
		require.NoError(t, err)
		shown, err := time.LoadLocation(names[1])
		require.NoError(t, err)
		s := sample{Server: clickuptest.New(clickuptest.WithTimeZone(account)), t: t, list: clickuptest.QueueListID}
		board := s.board(func(config *clickupboard.Config) {
			config.Resolver = resolve.New(config.Client, resolve.Config{Zone: shown})
		})
		day := taskqueue.Due{Time: time.Date(2027, 4, 4, 0, 0, 0, 0, shown)}
		task, err := board.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job", Due: day})
		require.NoError(t, err)
		assert.False(t, task.Due.HasTime)
		assert.Equal(t, "2027-04-04", task.Due.Time.Format(time.DateOnly))
	}
}

func TestAGuestCanReadTheirTask(t *testing.T) {
	s := newSample(t)
	task, err := clickupboard.New(clickupboard.Config{Client: connect(t, s.Server, clickuptest.GuestToken)}).Task(t.Context(), clickuptest.TaskID)
	require.NoError(t, err)
	assert.Equal(t, taskqueue.InProgress, task.State.Category)
}

func TestASearchThatTheRateLimitStopsCanGoOn(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		s.add(250)
		needle := s.AddTask(s.list, clickuptest.Task{Name: "Needle"})
		board := s.board()
		query := taskqueue.TaskQuery{ListID: s.list, Text: "needle"}
		s.Fail(clickuptest.Fault{Path: "/v2/list/*/task", Skip: 1, Times: -1, Status: http.StatusTooManyRequests})
		page, err := board.Tasks(t.Context(), query)
		require.NoError(t, err)
		require.NotEmpty(t, page.NextCursor)

		query.Cursor = page.NextCursor
		_, err = board.Tasks(t.Context(), query)
		require.ErrorIs(t, err, taskqueue.ErrBusy)
		s.ClearFaults()
		page, err = board.Tasks(t.Context(), query)
		require.NoError(t, err)
		assert.Equal(t, needle, page.Tasks[0].ID)
	})
}

func TestPagesOfTooManyDocsAreReachedByDoc(t *testing.T) {
	s := newSample(t)
	addDoc := func(n int) {
		s.do(http.MethodPost, "/v3/workspaces/"+clickuptest.WorkspaceID+"/docs", fmt.Sprintf(`{"name":"Doc %d"}`, n))
	}
	board := s.board()
	wikis, err := board.Wikis(t.Context())
	require.NoError(t, err)
	for n := len(wikis); n < 50; n++ {
		addDoc(n)
	}
	pages, err := board.Pages(t.Context(), "onboarding")
	require.NoError(t, err)
	require.NotEmpty(t, pages)

	addDoc(50)
	_, err = board.Pages(t.Context(), "onboarding")
	require.ErrorContains(t, err, "51 are too many")
	byDoc, err := board.Pages(t.Context(), "engineering handbook")
	require.NoError(t, err)
	assert.Subset(t, byDoc, pages)
	narrowed, err := s.board(func(config *clickupboard.Config) { config.Wikis = []string{clickuptest.DocID} }).Pages(t.Context(), "onboarding")
	require.NoError(t, err)
	assert.Equal(t, pages, narrowed)

	page, err := board.Page(t.Context(), "https://app.clickup.com/"+clickuptest.WorkspaceID+"/v/dc/"+clickuptest.DocID+"/"+clickuptest.PageID+"?block=1")
	require.NoError(t, err)
	assert.Equal(t, "Onboarding", page.Title)
}
