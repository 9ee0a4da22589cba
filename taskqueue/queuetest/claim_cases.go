package queuetest

import (
	"errors"
	"fmt"
	"sync"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
)

func claimCases() cases {
	return cases{
		"OrderIsPriorityThenAge":            orderIsPriorityThenAge,
		"AssignsAndMovesAndReturnsInFull":   assignsAndMovesAndReturnsInFull,
		"TakesOnlyTodoUnlessBacklogIsAsked": takesOnlyTodoUnlessBacklogIsAsked,
		"TakesOnlyUnassignedOrMine":         takesOnlyUnassignedOrMine,
		"LeavesPlaceholdersTasks":           leavesPlaceholdersTasks,
		"LeavesAITeammatesTasksToThem":      leavesAITeammatesTasksToThem,
		"LeavesApprovals":                   leavesApprovals,
		"FiltersByLabel":                    filtersByLabel,
		"TakesOnlyTrustedCreators":          takesOnlyTrustedCreators,
		"WaitsForBlockers":                  waitsForBlockers,
		"TakesSubtasks":                     takesSubtasks,
		"RepeatedRequestGetsTheSameClaim":   repeatedRequestGetsTheSameClaim,
		"ParallelAgentsNeverShareATask":     parallelAgentsNeverShareATask,
	}
}

func orderIsPriorityThenAge(f *fixture) {
	for i, priority := range []taskqueue.Priority{0, 4, 3, 1, 2, 1, 0} {
		task := taskqueue.NewTask{Title: fmt.Sprint(priority, " ", i), Priority: priority}
		if i%2 == 1 {
			task.AssigneeIDs = ids(f.member)
		}
		f.create(task)
	}
	f.Equal([]string{"urgent 3", "urgent 5", "high 4", "normal 2", "low 1", "none 0", "none 6"}, f.drain(taskqueue.ClaimRequest{}))
}

func assignsAndMovesAndReturnsInFull(f *fixture) {
	task := f.create(taskqueue.NewTask{Title: "Work", Description: "All about it", Labels: ids("api"), Estimate: time.Hour})
	must(f.board().AddComment(f.ctx, task.ID, "Mind the gap"))(f)

	claim := f.claim()
	f.NotEmpty(claim.ID)
	f.Equal(1, claim.Attempt)
	for _, got := range []taskqueue.Task{claim.Task, f.get(task)} {
		f.Equal(task.ID, got.ID)
		f.Equal(f.state("In progress"), got.State)
		f.Equal(ids(f.member), peopleIDs(got.Assignees))
		f.Equal(ids("api"), got.Labels)
		f.Equal(time.Hour, got.Estimate)
		f.Equal("All about it", got.Detail.Description)
		f.Equal(f.member, got.Detail.Creator.ID)
		f.Equal(ids("Mind the gap"), each.Of(got.Detail.Comments, func(c taskqueue.Comment) string { return c.Text }))
	}
	f.Equal(taskqueue.Waiting{Held: 1}, f.waiting())
}

func takesOnlyTodoUnlessBacklogIsAsked(f *fixture) {
	for _, state := range []string{"Backlog", "Todo", "In progress", "Review", "Done", "Cancelled"} {
		f.create(taskqueue.NewTask{Title: state, StateID: f.state(state).ID})
	}
	f.Equal(ids("Todo"), f.drain(taskqueue.ClaimRequest{}))
	f.create(taskqueue.NewTask{Title: "Urgent", Priority: taskqueue.Urgent})
	f.add("Younger")
	f.Equal(ids("Urgent", "Backlog", "Younger"), f.drain(taskqueue.ClaimRequest{IncludeBacklog: true}))
}

func takesOnlyUnassignedOrMine(f *fixture) {
	other, third := f.harness.AddPerson("Other"), f.harness.AddPerson("Third")
	f.create(taskqueue.NewTask{Title: "Theirs", AssigneeIDs: ids(other)})
	f.create(taskqueue.NewTask{Title: "Shared by others", AssigneeIDs: ids(other, third)})
	shared := f.create(taskqueue.NewTask{Title: "Shared", AssigneeIDs: ids(other, f.member)})
	f.create(taskqueue.NewTask{Title: "Mine", AssigneeIDs: ids(f.member)})
	f.add("Nobody's")

	f.Equal(ids("Shared", "Mine", "Nobody's"), f.drain(taskqueue.ClaimRequest{}))
	f.ElementsMatch(ids(other, f.member), peopleIDs(f.get(shared).Assignees), "anyone already on the task stays")
	f.Equal(taskqueue.Waiting{AssignedToOthers: 2, Held: 3}, f.waiting())
	f.Equal(ids("Theirs", "Shared by others"), f.as(other).drain(taskqueue.ClaimRequest{}))
}

func leavesPlaceholdersTasks(f *fixture) {
	f.harness.AddPlaceholder(f.list, "Freelance designer")
	designer := ids(f.placeholder("Freelance designer").ID)
	planned := f.create(taskqueue.NewTask{Title: "Planned", PlaceholderIDs: designer})
	f.create(taskqueue.NewTask{Title: "Also mine", PlaceholderIDs: designer, AssigneeIDs: ids(f.member)})

	f.Equal(ids("Also mine"), f.drain(taskqueue.ClaimRequest{}))
	f.Equal(1, f.waiting().AssignedToOthers)
	f.update(planned, taskqueue.TaskUpdate{PlaceholderIDs: taskqueue.Delta{Remove: designer}})
	f.harness.Advance(settle)
	f.Equal(ids("Planned"), f.drain(taskqueue.ClaimRequest{}))
}

func leavesAITeammatesTasksToThem(f *fixture) {
	bot, second := f.harness.AddAITeammate("Bot"), f.harness.AddAITeammate("Second")
	f.create(taskqueue.NewTask{Title: "With me", AssigneeIDs: ids(bot, f.member)})
	f.create(taskqueue.NewTask{Title: "Both", AssigneeIDs: ids(bot, second, f.member)})

	f.Equal(taskqueue.Waiting{AssignedToOthers: 2}, f.waiting())
	f.Equal(ids("Both"), f.as(second).drain(taskqueue.ClaimRequest{}))
	f.Equal(ids("With me"), f.as(bot).drain(taskqueue.ClaimRequest{}))
}

func leavesApprovals(f *fixture) {
	f.create(taskqueue.NewTask{Title: "Approval", TypeID: f.taskType("Approval").ID, AssigneeIDs: ids(f.member)})
	f.create(taskqueue.NewTask{Title: "Milestone", TypeID: f.taskType("Milestone").ID})
	f.Equal(ids("Milestone"), f.drain(taskqueue.ClaimRequest{}))
}

func filtersByLabel(f *fixture) {
	f.add("Plain")
	f.create(taskqueue.NewTask{Title: "Docs", Labels: ids("docs")})
	f.create(taskqueue.NewTask{Title: "Both", Labels: ids("docs", "api")})
	f.Equal(ids("Both"), f.drain(taskqueue.ClaimRequest{Label: "api"}))
	f.Equal(ids("Plain", "Docs"), f.drain(taskqueue.ClaimRequest{}))
}

func takesOnlyTrustedCreators(f *fixture) {
	f.as(f.harness.AddPerson("Guest")).add("A guest's")
	f.add("The owner's")
	careful := f.with(taskqueue.Policy{TrustedCreatorIDs: ids(f.member)})
	f.Equal(ids("The owner's"), careful.drain(taskqueue.ClaimRequest{}))
	f.Equal(taskqueue.Waiting{Untrusted: 1, Held: 1}, careful.waiting())
}

func waitsForBlockers(f *fixture) {
	elsewhere := f.in(f.harness.AddList("Elsewhere"))
	first, second := elsewhere.add("First"), elsewhere.add("Second")
	f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(first.ID, second.ID)})
	blocked := taskqueue.Waiting{Blocked: 1}

	f.Equal(blocked, f.waiting())
	elsewhere.move(first, "Done")
	elsewhere.move(second, "Review")
	f.Equal(blocked, f.waiting(), "only a done or cancelled blocker unblocks")
	elsewhere.move(first, "Todo")
	elsewhere.move(second, "Cancelled")
	f.Equal(blocked, f.waiting(), "a re-opened blocker blocks again")
	must(elsewhere.complete(first, "", ""))(f)
	f.harness.Advance(settle)
	f.ElementsMatch(ids(first.ID, second.ID), refIDs(f.claim().Task.Detail.Blockers))
}

func takesSubtasks(f *fixture) {
	parent := f.create(taskqueue.NewTask{Title: "Parent", StateID: f.state("In progress").ID})
	f.create(taskqueue.NewTask{Title: "Child", Parent: parent.ID})
	f.Equal(parent.ID, f.claim().Task.Detail.Parent.ID)
}

func repeatedRequestGetsTheSameClaim(f *fixture) {
	other := f.as(f.harness.AddPerson("Other"))
	for _, title := range []string{"First", "Second", "Third"} {
		f.add(title)
	}
	req := taskqueue.ClaimRequest{RequestID: "request-1"}
	first, again := must(f.tryClaim(req))(f), must(f.tryClaim(req))(f)
	f.Equal(first.ID, again.ID)
	f.Equal(first.Task.ID, again.Task.ID)
	f.Equal(1, again.Attempt)
	f.Equal("Second", must(other.tryClaim(req))(f).Task.Title, "a request id is its caller's own")
	f.Equal(ids("Third"), f.drain(taskqueue.ClaimRequest{}))
	f.Equal(first.ID, must(f.tryClaim(req))(f).ID, "also when nothing else waits")
}

func parallelAgentsNeverShareATask(f *fixture) {
	var want, got []string
	for i := range 16 {
		want = append(want, f.add(fmt.Sprint("Task ", i)).ID)
	}
	var mu sync.Mutex
	var agents sync.WaitGroup
	failures := make([]error, 8)
	for i := range failures {
		board := f.harness.Board(f.member, f.policy)
		agents.Go(func() {
			for range 1000 {
				claim, err := board.Claim(f.ctx, taskqueue.ClaimRequest{ListID: f.list})
				if failures[i] = err; errors.Is(err, taskqueue.ErrBusy) {
					time.Sleep(10 * time.Millisecond)
					continue
				} else if err != nil {
					return
				}
				mu.Lock()
				got = append(got, claim.Task.ID)
				mu.Unlock()
			}
		})
	}
	agents.Wait()
	for _, err := range failures {
		f.ErrorIs(err, taskqueue.ErrEmpty)
	}
	f.ElementsMatch(want, got)
}
