package clickupboard_test

import (
	"strings"
	"testing"

	"github.com/pelletier/go-toml/v2"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

func withStatuses(t *testing.T, specs string) sample {
	s := newSample(t)
	s.list = s.AddList(clickuptest.SpaceID, "Odd jobs", statuses(strings.Split(specs, ", ")...)...)
	return s
}

func mapped(key string, statuses clickupboard.StatusMap) func(*clickupboard.Config) {
	return func(config *clickupboard.Config) { config.Lists = map[string]clickupboard.StatusMap{key: statuses} }
}

func (s sample) categories(board *clickupboard.Board) string {
	detail, err := board.List(s.t.Context(), s.list)
	require.NoError(s.t, err)
	var categories []string
	for _, state := range detail.States {
		categories = append(categories, string(state.Category))
	}
	return strings.Join(categories, " ")
}

func TestClearStatusesAreInferred(t *testing.T) {
	for specs, want := range map[string]string{
		"to do:open, in progress, complete:closed":                        "todo in_progress done",
		"backlog:open, ready for dev, in development, qa, done:closed":    "backlog todo in_progress in_progress done",
		"requests:open, up next:unstarted, doing, won't do:closed":        "backlog todo in_progress cancelled",
		"open:open, on hold:unstarted, wip, ready to ship, closed:closed": "todo backlog in_progress in_progress done",
		"not started:open, started, iced, done, closed:closed":            "todo in_progress backlog done done",
		"pendiente:open, en curso, hecho:closed":                          "todo in_progress done",
		"📥 to-do:open, 🚧 in-progress, ready for review, ✅ done:closed":    "todo in_progress in_progress done",
	} {
		t.Run(specs, func(t *testing.T) {
			s := withStatuses(t, specs)
			board := s.board()
			assert.Equal(t, want, s.categories(board))
			_, err := board.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job"})
			require.NoError(t, err)
			assert.Equal(t, taskqueue.InProgress, s.claim(board).Task.State.Category)
		})
	}
}

func TestAmbiguousStatusesAreSettledByTheLinesInTheError(t *testing.T) {
	for specs, working := range map[string]string{
		"to do:open, review, doing, done:closed":               "doing",
		"wip:open, iced, review, done:closed":                  "wip",
		"backlog:open, in progress, done:closed":               "in progress",
		"open:open, ready:unstarted, in progress, done:closed": "in progress",
		`neu:open, entwurf "1", umsetzung, fertig:closed`:      `entwurf "1"`,
	} {
		t.Run(specs, func(t *testing.T) {
			s := withStatuses(t, specs)
			_, err := s.board().Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
			require.ErrorIs(t, err, taskqueue.ErrInvalid)
			require.ErrorContains(t, err, "ambiguous")

			var config struct {
				Lists map[string]struct {
					Backlog, Todo, Done []string
					InProgress          []string `toml:"in_progress"`
				}
			}
			_, lines, _ := strings.Cut(err.Error(), "\n\n")
			require.NoError(t, toml.Unmarshal([]byte(lines), &config), lines)
			given := config.Lists[s.list]
			board := s.board(mapped(s.list, clickupboard.StatusMap{Backlog: given.Backlog, Todo: given.Todo, InProgress: given.InProgress, Done: given.Done}))
			_, err = board.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Job"})
			require.NoError(t, err)
			assert.Equal(t, working, s.claim(board).Task.State.Name)
		})
	}
}

func TestAStatusMapIsFoundByIDPathOrName(t *testing.T) {
	s := withStatuses(t, "open:open, ready:unstarted, review, doing, done:closed")
	for _, key := range []string{s.list, "Engineering/Odd jobs", " odd JOBS"} {
		board := s.board(mapped(key, clickupboard.StatusMap{Todo: []string{"Ready"}, InProgress: []string{"doing"}, CompleteTo: "review"}))
		assert.Equal(t, "backlog todo in_progress in_progress done", s.categories(board))
		s.AddTask(s.list, clickuptest.Task{Name: "Job", Status: "ready"})
		claim := s.claim(board)
		assert.Equal(t, "doing", s.status(claim.Task.ID))
		_, err := board.Complete(t.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID})
		require.NoError(t, err)
		assert.Equal(t, "review", s.status(claim.Task.ID))
	}
}

func TestAStatusMapThatDoesNotFitIsRefused(t *testing.T) {
	s := withStatuses(t, "to do:open, doing, done:closed")
	for want, given := range map[string]clickupboard.StatusMap{
		`"todo"; choose from: to do, doing, done`: {Todo: []string{"todo"}},
		`"doing" is both todo and in_progress`:    {Todo: []string{"doing"}, InProgress: []string{"doing"}},
		`complete_to is "to do"`:                  {CompleteTo: "to do"},
		`"review"; choose from`:                   {CompleteTo: "review"},
	} {
		_, err := s.board(mapped("Odd jobs", given)).Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
		require.ErrorIs(t, err, taskqueue.ErrInvalid)
		assert.ErrorContains(t, err, `[lists."Odd jobs"]`)
		assert.ErrorContains(t, err, want)
	}
}

func TestAListWithNoWorkingStatusSaysWhatToAdd(t *testing.T) {
	s := withStatuses(t, "to do:open, complete:closed")
	id := s.add(1)[0]
	_, err := s.board().Claim(t.Context(), taskqueue.ClaimRequest{ListID: s.list})
	require.ErrorContains(t, err, `Add one in ClickUp, such as "in progress"`)
	_, err = s.board().Complete(t.Context(), taskqueue.CompleteRequest{Task: id})
	require.NoError(t, err, "a task that nobody claimed can still be completed")
}
