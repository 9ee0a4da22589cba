package queuetest

import (
	"time"

	"github.com/clickcrew/clickcrew/taskqueue"
)

func monitorCases() cases {
	return cases{
		"StatusCountsAndNamesHolders": statusCountsAndNamesHolders,
		"RequeueFreesAHeldTask":       requeueFreesAHeldTask,
		"RequeueFreesAParkedTask":     requeueFreesAParkedTask,
		"RequeueLeavesAFinishedTask":  requeueLeavesAFinishedTask,
	}
}

func statusCountsAndNamesHolders(f *fixture) {
	other := f.harness.AddPerson("Other")
	task := f.add("Held")
	claim := must(f.tryClaim(taskqueue.ClaimRequest{Agent: "worker-1"}))(f)
	f.add("Ready")
	f.create(taskqueue.NewTask{Title: "Blocked", BlockedBy: ids(task.ID)})
	f.create(taskqueue.NewTask{Title: "Theirs", AssigneeIDs: ids(other)})
	f.create(taskqueue.NewTask{Title: "Later", StateID: f.state("Backlog").ID})
	f.harness.Advance(settle)

	status := f.status()
	f.Equal(1, status.Ready)
	f.Equal(taskqueue.Waiting{Blocked: 1, AssignedToOthers: 1, Held: 1}, status.Waiting)
	f.Empty(status.Parked)
	f.Len(status.Held, 1)
	hold := status.Held[0]
	f.Equal(ids(task.ID, task.Key, "Held"), ids(hold.Task.ID, hold.Task.Key, hold.Task.Title))
	f.Equal(ids(f.member, "worker-1"), ids(hold.Holder.ID, hold.Agent))
	f.Equal(1, hold.Attempt)
	f.WithinDuration(claim.Expires, hold.Expires, time.Second)
	f.WithinDuration(hold.Since.Add(taskqueue.DefaultLease), hold.Expires, time.Minute)
	f.False(hold.Overdue)
	f.Equal(2, f.as(other).status().Ready)
}

func requeueFreesAHeldTask(f *fixture) {
	other := f.as(f.harness.AddPerson("Other"))
	task, old := f.add("Work"), f.claim()
	requeued := must(other.board().Requeue(f.ctx, task.Key))(f)
	f.Equal(f.state("Todo"), requeued.State)
	f.Empty(requeued.Assignees)
	f.ErrorIs(errOf(f.complete(task, old.ID, "")), taskqueue.ErrClaimLost)
	f.Equal(1, other.claim().Attempt)
}

func requeueFreesAParkedTask(f *fixture) {
	f = f.with(taskqueue.Policy{MaxAttempts: 1})
	task := f.add("Poison")
	f.fail(f.claim(), "It broke")
	status := f.status()
	f.Empty(status.Held)
	f.Len(status.Parked, 1)
	f.Equal(task.ID, status.Parked[0].Task.ID)
	f.NotEmpty(status.Parked[0].Note)

	must(f.board().Requeue(f.ctx, task.ID))(f)
	f.Empty(f.status().Parked)
	f.Equal(1, f.claim().Attempt)
}

func requeueLeavesAFinishedTask(f *fixture) {
	task := f.add("Work")
	must(f.complete(task, f.claim().ID, ""))(f)
	f.ErrorIs(errOf(f.board().Requeue(f.ctx, task.ID)), taskqueue.ErrInvalid)
	f.Equal(f.state("Done"), f.get(task).State)
}
