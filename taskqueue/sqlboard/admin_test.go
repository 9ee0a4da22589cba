package sqlboard_test

import (
	"bytes"
	"encoding/json"
	"sync/atomic"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
	"golang.org/x/sync/errgroup"

	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/internal/storetest"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

func errorOf[T any](_ T, err error) error { return err }

func TestInitCreatesOnce(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		ctx, store := t.Context(), dialect.NewStore(t, nil)
		var creators atomic.Int64
		var group errgroup.Group
		for _, name := range []string{"One", "Two", "Three", "Four"} {
			group.Go(func() error {
				_, created, err := store.Init(ctx, sqlboard.NewWorkspace{Name: name})
				if created {
					creators.Add(1)
				}
				return err
			})
		}
		require.NoError(t, group.Wait())
		assert.EqualValues(t, 1, creators.Load())
		workspaces := ok(store.Workspaces(ctx))(t)
		require.Len(t, workspaces, 1)
		board := ok(store.Board(ctx, workspaces[0].Owner(), taskqueue.Policy{}))(t)
		assert.Equal(t, []taskqueue.List{{ID: "list_1", Key: "AQ", Name: "Agent queue", Path: "Agent queue"}}, ok(board.Lists(ctx))(t))
		assert.Equal(t, "Wiki", ok(board.CreatePage(ctx, taskqueue.NewPage{Title: "Home"}))(t).Wiki.Name)
	})
}

func TestAdmin(t *testing.T) {
	storetest.Each(t, func(t *testing.T, dialect storetest.Dialect) {
		shared := newHarness(t, dialect.NewDatabase(t))
		for name, test := range map[string]func(t *testing.T, h *harness, list string, board taskqueue.Board){
			"RemoveMember": removeMember, "PrivateProject": privateProject, "TrashAndRestore": trashAndRestore,
			"Approvals": approvals, "Refusals": adminRefusals, "Removals": removals, "Holders": holders, "Export": exportIsWhole,
		} {
			t.Run(name, func(t *testing.T) {
				h := shared.newWorkspace(t)
				test(t, h, h.AddList("Queue"), h.Board(h.Owner(), taskqueue.Policy{}))
			})
		}
	})
}

func removeMember(t *testing.T, h *harness, list string, board taskqueue.Board) {
	ctx, bot := t.Context(), h.AddAITeammate("Bot")
	h.fill(list, 2, taskqueue.NewTask{AssigneeIDs: []string{bot}})
	bots := h.Board(bot, taskqueue.Policy{})
	ok(bots.Claim(ctx, taskqueue.ClaimRequest{ListID: list}))(t)
	assert.ErrorIs(t, errorOf(h.store.Admin(ctx, h.workspace.As(bot))), taskqueue.ErrInvalid)

	require.NoError(t, h.admin.RemoveMember(ctx, bot))
	assert.ErrorIs(t, errorOf(h.store.Board(ctx, h.workspace.As(bot), taskqueue.Policy{})), taskqueue.ErrNotFound)
	assert.ErrorIs(t, errorOf(bots.Claim(ctx, taskqueue.ClaimRequest{ListID: list})), taskqueue.ErrNotFound)
	assert.Equal(t, 2, ok(board.QueueStatus(ctx, list))(t).Ready)
	assert.NotEqual(t, bot, h.AddAITeammate("Bot"))
	assert.ErrorIs(t, errorOf(h.store.Board(ctx, h.workspace.As(h.Elsewhere().Owner()), taskqueue.Policy{})), taskqueue.ErrNotFound)
}

func privateProject(t *testing.T, h *harness, _ string, board taskqueue.Board) {
	ctx, access := t.Context(), onlyFor(h.AddPerson("Insider"))
	project := ok(h.admin.AddProject(ctx, "Secret", access))(t)
	list := ok(h.admin.AddList(ctx, sqlboard.NewList{Name: "Queue", ProjectID: project.ID}))(t)
	assert.Equal(t, taskqueue.List{ID: list.ID, Key: "QUE2", Name: "Queue", Path: "Secret/Queue"}, list)
	assert.Equal(t, []sqlboard.Container{{ID: project.ID, Name: "Secret", Access: access}}, ok(h.admin.Projects(ctx))(t))
	assert.Len(t, ok(h.admin.Lists(ctx))(t), 2)

	assert.NotContains(t, ok(board.Lists(ctx))(t), list)
	assert.Contains(t, ok(h.Board(access.MemberIDs[0], taskqueue.Policy{}).Lists(ctx))(t), list)
	require.NoError(t, h.admin.SetAccess(ctx, project.ID, sqlboard.Access{}))
	assert.Contains(t, ok(board.Lists(ctx))(t), list)
}

func trashAndRestore(t *testing.T, h *harness, list string, board taskqueue.Board) {
	ctx := t.Context()
	for _, task := range []taskqueue.NewTask{{}, {Parent: "QUE-1"}, {Parent: "QUE-1"}, {BlockedBy: []string{"QUE-2"}}} {
		task.ListID, task.Title = list, "Work"
		ok(board.CreateTask(ctx, task))(t)
	}
	h.Trash("QUE-3")
	h.Trash("que-1")
	assert.Len(t, ok(h.admin.Trashed(ctx, list))(t), 3)
	assert.Equal(t, taskqueue.QueueStatus{Ready: 1}, ok(board.QueueStatus(ctx, list))(t))
	assert.ErrorContains(t, errorOf(h.admin.Restore(ctx, "QUE-2")), "QUE-1, which is in the Trash too")

	ok(h.admin.Restore(ctx, "QUE-1"))(t)
	assert.Equal(t, taskqueue.QueueStatus{Ready: 1, Waiting: taskqueue.Waiting{Blocked: 1, OnSubtasks: 1}}, ok(board.QueueStatus(ctx, list))(t))
	var actions []sqlboard.Action
	for _, entry := range ok(h.admin.Activity(ctx, "QUE-2"))(t) {
		actions = append(actions, entry.Action)
	}
	assert.Equal(t, []sqlboard.Action{sqlboard.Created, sqlboard.Trashed, sqlboard.Restored}, actions)
}

func approvals(t *testing.T, h *harness, list string, board taskqueue.Board) {
	ctx, boss := t.Context(), h.AddPerson("Boss")
	approval := ok(h.admin.Types(ctx))(t)[2]
	ok(board.CreateTask(ctx, taskqueue.NewTask{ListID: list, Title: "Ship it?", TypeID: approval.ID, AssigneeIDs: []string{boss}}))(t)
	ok(board.CreateTask(ctx, taskqueue.NewTask{ListID: list, Title: "Ship", BlockedBy: []string{"QUE-1"}}))(t)
	assert.ErrorContains(t, errorOf(h.admin.AnswerApproval(ctx, "QUE-1", sqlboard.Approve, "")), "for Boss to answer")
	assert.ErrorContains(t, errorOf(h.admin.AnswerApproval(ctx, "QUE-2", sqlboard.Approve, "")), "not an Approval")

	admin := ok(h.store.Admin(ctx, h.workspace.As(boss)))(t)
	for answer, state := range map[sqlboard.Answer]string{sqlboard.Approve: "Done", sqlboard.Reject: "Cancelled", sqlboard.RequestChanges: "Todo"} {
		assert.Equal(t, state, ok(admin.AnswerApproval(ctx, "QUE-1", answer, "Because"))(t).State.Name)
		assert.Equal(t, answer == sqlboard.Approve, ok(board.QueueStatus(ctx, list))(t).Ready == 1, answer)
	}
}

func adminRefusals(t *testing.T, h *harness, list string, _ taskqueue.Board) {
	ctx, a := t.Context(), h.admin
	for want, err := range map[string]error{
		"already a workspace": errorOf(h.store.AddWorkspace(ctx, sqlboard.NewWorkspace{Name: h.workspace.Name})),
		"already a member":    errorOf(a.AddMember(ctx, sqlboard.NewMember{Name: "OWNER"})),
		"not an email":        errorOf(a.AddMember(ctx, sqlboard.NewMember{Name: "New", Email: "new"})),
		"owner cannot":        a.RemoveMember(ctx, h.Owner()),
		"already a list":      errorOf(a.AddList(ctx, sqlboard.NewList{Name: "queue"})),
		"has the key QUE":     errorOf(a.AddList(ctx, sqlboard.NewList{Name: "New", Key: "que"})),
		"cannot be a key":     errorOf(a.AddList(ctx, sqlboard.NewList{Name: "New", Key: "A-B"})),
		"category todo":       a.RemoveState(ctx, list, h.stateID(list, "Todo")),
		"not a category":      errorOf(a.AddState(ctx, list, "New", "soon")),
		"claimed again":       a.SetCompleteTo(ctx, list, h.stateID(list, "Todo")),
		"needs options":       errorOf(a.AddField(ctx, list, taskqueue.Field{Name: "Size", Kind: taskqueue.SelectField})),
		"make it private":     a.SetAccess(ctx, list, sqlboard.Access{MemberIDs: []string{h.Owner()}}),
	} {
		assert.ErrorIs(t, err, taskqueue.ErrInvalid, want)
		assert.ErrorContains(t, err, want)
	}
	assert.ErrorIs(t, a.AddLabel(ctx, h.Elsewhere().AddList("Theirs"), "api"), taskqueue.ErrNotFound)
}

func removals(t *testing.T, h *harness, list string, board taskqueue.Board) {
	ctx, review := t.Context(), h.stateID(list, "Review")
	field := ok(h.admin.AddField(ctx, list, taskqueue.Field{Name: "Note", Kind: taskqueue.TextField}))(t)
	h.fill(list, 2, taskqueue.NewTask{Fields: []taskqueue.FieldValue{{Field: field, Values: []string{"x"}}}})
	require.NoError(t, h.admin.RemoveField(ctx, list, field.ID))
	require.NoError(t, h.admin.RemoveLabel(ctx, list, "API"))
	require.NoError(t, h.admin.RemoveState(ctx, list, h.stateID(list, "In progress")))
	require.NoError(t, h.admin.AllowType(ctx, list, ok(h.admin.Types(ctx))(t)[0].ID, false))

	task := ok(board.Task(ctx, "QUE-1"))(t)
	assert.Empty(t, task.Labels)
	assert.Empty(t, task.Detail.Fields)
	assert.Equal(t, review, ok(board.Claim(ctx, taskqueue.ClaimRequest{ListID: list}))(t).Task.State.ID)
	assert.Equal(t, "Milestone", ok(board.CreateTask(ctx, taskqueue.NewTask{ListID: list, Title: "New"}))(t).Type.Name)
}

func holders(t *testing.T, h *harness, list string, board taskqueue.Board) {
	ctx, other := t.Context(), h.Board(h.AddPerson("Other"), taskqueue.Policy{})
	h.fill(list, 2, taskqueue.NewTask{})
	request := taskqueue.ClaimRequest{ListID: list, RequestID: "first"}
	task := ok(board.Claim(ctx, request))(t).Task.ID
	assert.ErrorContains(t, errorOf(other.Complete(ctx, taskqueue.CompleteRequest{Task: task})), "is held by Owner")
	ok(board.UpdateTask(ctx, task, taskqueue.TaskUpdate{StateID: h.stateID(list, "Review")}))(t)
	ok(board.Complete(ctx, taskqueue.CompleteRequest{Task: task, Summary: "raw \x00\xff output"}))(t)
	comments := ok(board.Task(ctx, task))(t).Detail.Comments
	assert.Equal(t, "raw \uFFFD\uFFFD output", comments[len(comments)-1].Text)
	assert.ErrorIs(t, errorOf(board.Claim(ctx, request)), taskqueue.ErrClaimLost, "finished work is not handed out by a repeat")
}

func exportIsWhole(t *testing.T, h *harness, list string, board taskqueue.Board) {
	const title = `"Quoted" \ title`
	task := ok(board.CreateTask(t.Context(), taskqueue.NewTask{ListID: list, Title: title, Priority: taskqueue.High}))(t)
	claim := ok(board.Claim(t.Context(), taskqueue.ClaimRequest{ListID: list}))(t)
	h.Trash(task.ID)
	var out bytes.Buffer
	require.NoError(t, h.store.Export(t.Context(), &out))
	type record struct{ ID, Title, Priority, Trashed string }
	var export struct{ Tasks []record }
	require.NoError(t, json.Unmarshal(out.Bytes(), &export))
	assert.Contains(t, export.Tasks, record{task.ID, title, "high", "2027-01-01T09:00:00Z"})
	assert.NotContains(t, out.String(), claim.ID)
}
