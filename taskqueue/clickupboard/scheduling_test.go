package clickupboard_test

import (
	"errors"
	"fmt"
	"net/http"
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/clickuptest"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/clickupboard"
)

const (
	day  = 24 * time.Hour
	week = 7 * day
)

// drain completes tasks until there is none to claim, each in a process of its own, and returns how many and what still waits.
func (s sample) drain() (completed int, _ taskqueue.Waiting) {
	s.t.Helper()
	for ; ; completed++ {
		require.Less(s.t, completed, 100, "it goes round without bound")
		claim, err := s.board().Claim(s.t.Context(), taskqueue.ClaimRequest{ListID: s.list})
		if empty, ok := errors.AsType[*taskqueue.EmptyError](err); ok {
			return completed, empty.Waiting
		}
		require.NoError(s.t, err)
		_, err = s.board().Complete(s.t.Context(), taskqueue.CompleteRequest{Task: claim.Task.ID, ClaimID: claim.ID, Summary: "Done"})
		require.NoError(s.t, err)
	}
}

func (s sample) drains(completed int, waiting taskqueue.Waiting) {
	s.t.Helper()
	gotCompleted, gotWaiting := s.drain()
	require.Equal(s.t, completed, gotCompleted)
	require.Equal(s.t, waiting, gotWaiting)
}

func TestARecurringTaskWaitsForItsTurn(t *testing.T) {
	for _, newTask := range []bool{false, true} {
		recurring := func(name string, start, due time.Duration, test func(s sample)) {
			t.Run(fmt.Sprintf("%s, as a new task: %t", name, newTask), func(t *testing.T) {
				simulated(t, func(t *testing.T, s sample) {
					task := clickuptest.Task{Name: "Weekly report"}
					if start != 0 {
						task.Start = time.Now().Add(start)
					}
					if due != 0 {
						task.Due = time.Now().Add(due)
					}
					s.SetRecurrence(s.AddTask(s.list, task), clickuptest.Recurrence{Every: week, NewTask: newTask})
					test(s)
				})
			})
		}
		notStarted := taskqueue.Waiting{NotStarted: 1}
		recurring("with a start date", -day, day, func(s sample) {
			s.drains(1, notStarted)
			time.Sleep(6*day - time.Minute)
			s.drains(0, notStarted)
			time.Sleep(2 * time.Minute)
			s.drains(1, notStarted)
		})
		recurring("with only a due date", 0, 2*day, func(s sample) {
			s.drains(1, notStarted)
			time.Sleep(2*day - time.Minute)
			s.drains(0, notStarted)
			time.Sleep(2 * time.Minute)
			for range taskqueue.MaxRounds + 2 {
				s.drains(1, notStarted)
				time.Sleep(week)
			}
		})
		recurring("closed with an update", 0, 2*day, func(s sample) {
			_, err := s.board().UpdateTask(s.t.Context(), s.claim(s.board()).Task.ID, taskqueue.TaskUpdate{StateID: "done"})
			require.NoError(s.t, err)
			completed, waiting := s.drain()
			require.Zero(s.t, completed)
			require.Equal(s.t, 1, waiting.NotStarted)
			time.Sleep(2 * day)
			completed, _ = s.drain()
			require.Equal(s.t, 1, completed)
		})
		recurring("with no date", 0, 0, func(s sample) { s.drains(taskqueue.MaxRounds, taskqueue.Waiting{Parked: 1}) })
		recurring("years overdue", 0, -200*week, func(s sample) { s.drains(taskqueue.MaxRounds, taskqueue.Waiting{Parked: 1}) })
	}
}

func TestTasksThatOnlyShareATitleAreNoSeries(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		for i := range 2 * taskqueue.MaxRounds {
			s.AddTask(s.list, clickuptest.Task{Name: "Job", Due: time.Now().Add(time.Duration(i+1) * day)})
		}
		time.Sleep(time.Second)
		s.drains(2*taskqueue.MaxRounds, taskqueue.Waiting{})
	})
}

func TestANewTaskIsNeverClaimableWithoutItsBlocker(t *testing.T) {
	const dependency = "/v2/task/*/dependency"
	for name, fault := range map[string]clickuptest.Fault{
		"the blocker is slow to be added": {Method: http.MethodPost, Path: dependency, Delay: 20 * time.Second},
		"the blocker is refused":          {Method: http.MethodPost, Path: dependency, Status: http.StatusBadRequest},
		"the reply to the create is lost": {Method: http.MethodPost, Path: "/v2/list/*/task", AfterWrite: true, Drop: true},
	} {
		t.Run(name, func(t *testing.T) {
			simulated(t, func(t *testing.T, s sample) {
				blocker := s.AddTask(s.list, clickuptest.Task{Name: "First", Status: "in progress"})
				s.Fail(fault)
				go func() {
					_, _ = s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Second", BlockedBy: []string{blocker}})
				}()
				for _, wait := range []time.Duration{time.Second, time.Minute, 2 * week} {
					time.Sleep(wait)
					s.drains(0, taskqueue.Waiting{Blocked: 1})
				}
				s.do(http.MethodPut, "/v2/task/"+blocker, `{"status":"done"}`)
				s.drains(1, taskqueue.Waiting{})
			})
		})
	}
}

func TestASetupHoldsAPlanUntilItIsWhole(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		s.SetLag(clickuptest.Lag{Lists: time.Minute, Tasks: time.Minute})
		require.NoError(t, s.board().BeginSetup(t.Context(), taskqueue.Setup{ID: "plan", ListID: s.list, Titles: []string{"Parent"}}))
		parent, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Parent"})
		require.NoError(t, err)
		s.drains(0, taskqueue.Waiting{Preparing: 1})

		child, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{Parent: parent.ID, Title: "Child"})
		require.NoError(t, err)
		require.NoError(t, s.board().EndSetup(t.Context(), "plan"))
		assert.Equal(t, child.ID, s.claim(s.board()).Task.ID)
		s.drains(0, taskqueue.Waiting{OnSubtasks: 1, Held: 1})
	})
}

func TestOwnWritesCountAtOnceThoughTheListLags(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		ids := s.add(250)
		s.SetLag(clickuptest.Lag{Lists: time.Minute})
		board := s.board()
		s.claim(board)
		s.ClearRequests()

		created, err := s.board().CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: "Fire", Priority: taskqueue.Urgent})
		require.NoError(t, err)
		assert.Equal(t, created.ID, s.claim(board).Task.ID)

		_, err = s.board().UpdateTask(t.Context(), ids[200], taskqueue.TaskUpdate{Priority: new(taskqueue.Urgent)})
		require.NoError(t, err)
		assert.Equal(t, ids[200], s.claim(board).Task.ID)

		reply, err := connect(t, s.Server, clickuptest.Token).Tasks.Create(t.Context(), s.list, clickup.TaskCreate{Name: "Flood", Priority: 1})
		require.NoError(t, err)
		require.NoError(t, board.Wrote(t.Context(), reply))
		assert.Equal(t, reply.ID, s.claim(s.board()).Task.ID)
		assert.Zero(t, s.Count(http.MethodGet, "/v2/list/*/task"))
	})
}

func TestATeammatesWritesCountAtOnceUnlessTheyAreHidden(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		s.add(1)
		owner := s.board()
		member := clickupboard.New(clickupboard.Config{Client: connect(t, s.Server, clickuptest.MemberToken), Ledger: opens(s.ledger)})
		readyAfter := func(titles ...string) (ready []string) {
			time.Sleep(time.Second)
			for _, title := range titles {
				task, err := owner.CreateTask(t.Context(), taskqueue.NewTask{ListID: s.list, Title: title})
				require.NoError(t, err)
				if title == "Secret" {
					s.do(http.MethodPatch, "/v3/workspaces/"+clickuptest.WorkspaceID+"/task/"+task.ID+"/acls", `{"private":true}`)
				}
			}
			s.ClearRequests()
			page, err := member.Ready(t.Context(), taskqueue.TaskQuery{ListID: s.list})
			require.NoError(t, err)
			for _, task := range page.Tasks {
				ready = append(ready, task.Title)
			}
			return ready
		}
		assert.Equal(t, []string{"Job"}, readyAfter())
		assert.Equal(t, []string{"Job", "New"}, readyAfter("Secret", "New"))
		assert.Len(t, s.requests(), 2)
		assert.Len(t, readyAfter("A", "B", "C", "D", "E", "F"), 8)
		assert.Equal(t, 1, s.Count(http.MethodGet, "/v2/list/*/task"))
		assert.LessOrEqual(t, len(s.requests()), 2, "many are listed, and not read one by one")
	})
}

func TestALongListIsClaimedFromAfterTenPages(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		const pages = 25
		urgent := s.AddTask(s.list, clickuptest.Task{Name: "Old and urgent", Priority: 1})
		time.Sleep(time.Second)
		s.add(pages*100 - 1)
		s.SetRateLimit(100)
		listed := func() int { return s.Count(http.MethodGet, "/v2/list/*/task") }

		claim := s.claim(s.board())
		assert.True(t, claim.Partial)
		assert.Equal(t, 10, listed())
		for board := s.board(); claim.Partial; {
			before := listed()
			time.Sleep(5 * time.Second)
			claim = s.claim(board)
			require.Greater(t, listed(), before, "each claim goes on with the listing")
			require.LessOrEqual(t, listed(), before+10)
		}
		assert.Equal(t, urgent, claim.Task.ID)
		assert.LessOrEqual(t, listed(), pages+1, "no page is read twice, but for the first")
	})
}

func TestAClaimOfASubtaskReadsEachAncestorOnce(t *testing.T) {
	s := newSample(t)
	epic := s.AddTask(s.list, clickuptest.Task{Name: "Epic"})
	story := s.AddTask(s.list, clickuptest.Task{Name: "Story", Parent: epic, Description: "The plan"})
	s.AddTasks(s.list, clickuptest.Task{Name: "First", Parent: story}, clickuptest.Task{Name: "Second", Parent: story})
	board := s.board()
	s.claim(board)
	s.ClearRequests()
	task := s.claim(board).Task
	path := "/v2/task/" + task.ID
	assert.Equal(t, []string{"GET " + path, "GET /v2/task/" + story, "GET /v2/task/" + epic, "GET " + path + "/comment", "PUT " + path}, s.requests())
	assert.Equal(t, "The plan", task.Detail.ParentDescription)
}

func TestATaskComesWithItsChecklistsAndAttachments(t *testing.T) {
	s := newSample(t)
	id := s.add(1)[0]
	client, ctx := connect(t, s.Server, clickuptest.Token), t.Context()
	checklist, err := client.Checklists.Create(ctx, clickup.TaskID(id), "Before merging")
	require.NoError(t, err)
	for _, name := range []string{"Tests", "Docs", "Under tests"} {
		s.do(http.MethodPost, "/v2/checklist/"+checklist.ID+"/checklist_item", fmt.Sprintf(`{"name":%q}`, name))
	}
	raw, err := client.Tasks.Get(ctx, clickup.TaskID(id), clickup.TaskOptions{})
	require.NoError(t, err)
	items := raw.Checklists[0].Items
	s.do(http.MethodPut, "/v2/checklist/"+checklist.ID+"/checklist_item/"+items[2].ID, fmt.Sprintf(`{"parent":%q,"resolved":true}`, items[0].ID))
	file, err := client.Attachments.Upload(ctx, clickup.TaskID(id), clickup.File{Name: "log.txt", Content: strings.NewReader("boom")})
	require.NoError(t, err)

	got, err := s.board().Task(ctx, id)
	require.NoError(t, err)
	for _, detail := range []*taskqueue.TaskDetail{got.Detail, s.claim(s.board()).Task.Detail} {
		steps := []taskqueue.ChecklistItem{{Text: "Tests"}, {Text: "Under tests", Done: true}, {Text: "Docs"}}
		assert.Equal(t, []taskqueue.Checklist{{Name: "Before merging", Items: steps}}, detail.Checklists)
		assert.Equal(t, []taskqueue.Attachment{{Name: "log.txt", URL: file.URL}}, detail.Attachments)
	}
}

func TestARecurringTasksAnswersAreNotThoseOfItsNextInstance(t *testing.T) {
	simulated(t, func(t *testing.T, s sample) {
		id, board := s.AddTask(s.list, clickuptest.Task{Name: "Weekly release", Due: time.Now().Add(day)}), s.board()
		s.SetRecurrence(id, clickuptest.Recurrence{Every: week})
		s.ask(board, "Ship this week?")
		_, err := board.Decide(t.Context(), taskqueue.Decision{Task: id, Verdict: taskqueue.VerdictAnswer, Text: "Yes"})
		require.NoError(t, err)
		for _, answers := range []int{1, 0} {
			time.Sleep(time.Hour)
			claim := s.claim(board)
			require.Len(t, claim.Task.Detail.Questions, answers)
			_, err = board.Complete(t.Context(), taskqueue.CompleteRequest{Task: id, ClaimID: claim.ID})
			require.NoError(t, err)
			time.Sleep(2 * day)
		}
	})
}
