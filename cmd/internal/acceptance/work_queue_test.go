package acceptance

import (
	"net"
	"regexp"
	"slices"
	"strconv"
	"sync"
	"testing"
	"time"

	sdk "github.com/modelcontextprotocol/go-sdk/mcp"
	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestThePlainRecipeTakesWhatIsMineInOrderAndThenSaysWhatIsLeft(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		w := a.work()
		require.JSONEq(t, `{"task": null, "message": "Nothing is waiting."}`, a.call("claim_next_task", args{"list": "Jobs"}))

		w.add("no priority", nil)
		w.add("low", args{"priority": "low"})
		shared := w.add("shared", args{"priority": "high", "assignees": []string{"sam", "me"}})
		w.add("high, but newer", args{"priority": "high"})
		w.add("urgent, once unblocked", args{"priority": "urgent", "blocked_by": shared})
		sams := w.add("Sam's", args{"priority": "urgent", "assignees": "sam"})
		w.add("a placeholder's", args{"priority": "urgent", "placeholders": "writer"})
		w.add("blocked for good", args{"priority": "urgent", "blocked_by": sams})
		approval := w.add("an Approval", args{"priority": "urgent", "type": "approval"})
		w.add("someday", args{"state": "backlog"})
		w.add("someday, labelled", args{"state": "backlog", "labels": "docs"})

		var done []string
		claim := w.claim()
		for ; claim.Task != nil; claim = w.claim() {
			done = append(done, claim.Task.Title)
			require.EqualValues(t, "done", w.do("complete_task", args{"task": claim.Task.Key, "summary": "Did it."}).Task.State)
		}
		require.Equal(t, []string{"shared", "urgent, once unblocked", "high, but newer", "low", "no priority"}, done)
		require.Equal(t, []int{1, 2}, []int{claim.Blocked, claim.AssignedToOthers})
		require.Contains(t, claim.Message, "1 blocked by unfinished tasks, 2 assigned to others")
		require.ElementsMatch(t, []string{"Alex Rivera", "Sam Chen"}, w.get(shared).Assignees)

		require.Equal(t, "someday, labelled", w.do("claim_next_task", args{"list": "Jobs", "include_backlog": true, "label": "DOCS"}).Task.Title)
		c.changesNothing(func() {
			require.Contains(t, a.fails("complete_task", args{"task": approval}), "Approval")
			require.Contains(t, a.fails("update_task", args{"task": approval, "state": "done"}), "Approval")
			require.Contains(t, a.fails("update_task", args{"task": approval, "type": "task"}), "Approval")
		})
	})
}

func TestWaitSecondsWaitsForWhatAnotherAgentHolds(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		holder, waiter := c.workAgent().work(), c.workAgent().work()
		first := holder.add("First", nil)
		second := holder.add("Second", args{"blocked_by": first})
		holder.claim()

		began := time.Now()
		nothing := waiter.do("claim_next_task", args{"list": "Jobs", "wait_seconds": 0.3})
		require.GreaterOrEqual(t, time.Since(began), 300*time.Millisecond)
		require.Nil(t, nothing.Task)
		require.Equal(t, []int{1, 1}, []int{nothing.Blocked, nothing.Held})
		require.Contains(t, nothing.Message, "wait_seconds")

		var finishing sync.WaitGroup
		defer finishing.Wait()
		finishing.Go(func() {
			time.Sleep(100 * time.Millisecond)
			holder.do("complete_task", args{"task": first})
		})
		require.Equal(t, second, waiter.do("claim_next_task", args{"list": "Jobs", "wait_seconds": 30}).Task.Key)
	})
}

func TestATakenOverClaimIsRefusedAndKeepsItsSummary(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		c.configure(`queue.lease = "1ms"`)
		a := c.workAgent()
		key := a.work().add("Slow", nil)
		slow := a.work().claim()
		time.Sleep(5 * time.Millisecond)
		require.True(t, only(t, a.work().status().HeldTasks).Overdue)
		require.Nil(t, a.work().claim().Task, "without takeover it is only reported")

		c.configure(`queue.takeover = true`)
		quick := c.work().claim()
		require.Equal(t, []any{key, 2}, []any{quick.Task.Key, quick.Attempt})
		require.Contains(t, a.fails("add_comment", args{"task": key, "text": "Still here.", "claim_id": slow.ClaimID}), "claim lost")
		require.Contains(t, a.fails("complete_task", args{"task": key, "summary": "Too late.", "claim_id": slow.ClaimID}), "claim lost")
		require.Contains(t, a.fails("complete_task", args{"task": key, "summary": "Who am I?"}), "claim_id")
		task := a.work().get(key)
		require.EqualValues(t, "in progress", task.State)
		require.Regexp(t, `(?s)Still here.*Too late.*Who am I`, task.commentText())
		require.EqualValues(t, "done", a.work().do("complete_task", args{"task": key, "claim_id": quick.ClaimID}).Task.State)
	})
}

func TestOnlyTheTasksOfTrustedCreatorsAreClaimed(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		sam, flags := c.asSam()
		sam.run(append(flags, "work", "create-task", "--list", "Jobs", "--title", "Sam's idea", "--priority", "urgent")...)
		c.work().add("My idea", nil)
		c.configure(`queue.trusted_creators = ["me"]`)
		require.Equal(t, "My idea", c.work().claim().Task.Title)
		require.Equal(t, 1, c.work().claim().Untrusted)
		c.configure(`queue.trusted_creators = ["Sam"]`)
		require.Regexp(t, "queue.trusted_creators.*Sam Chen", c.fails(1, "work", "claim-next-task", "--list", "Jobs"))
		c.configure(`queue.trusted_creators = ["sam@example.com"]`)
		require.Equal(t, "Sam's idea", c.work().claim().Task.Title)
	})
}

func TestBadQueueSettingsAreNamed(t *testing.T) {
	t.Parallel()
	c := crew{user: boardOwner(t)}
	for key, value := range map[string]string{"queue.lease": `"0"`, "queue.backoff": `"soon"`, "queue.max_attempts": "-1", "queue.parents": `"first"`} {
		c.configure(key + " = " + value)
		require.Contains(t, c.fails(1, "work", "claim-next-task", "--list", "AQ"), key)
	}
}

func TestAnAITeammatesTaskIsForThatTeammateAlone(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	c.configure(`queue.ai_teammates = ["Sam Chen"]`)
	key := c.work().add("For the bot", args{"assignees": []string{"me", "sam"}})
	require.Nil(t, c.work().claim().Task)
	sam, _ := c.asSam()
	require.Equal(t, key, sam.work().claim().Task.Key)
}

func TestAmbiguousStatusesShowTheConfigLinesThatSettleThem(t *testing.T) {
	t.Parallel()
	c := crew{user: newUser(t)}
	list := c.clickup.AddList(clickuptest.SpaceID, "Jobs", clickuptest.Status{Name: "new", Type: "open"},
		clickuptest.Status{Name: "review", Type: "custom"}, clickuptest.Status{Name: "doing", Type: "custom"}, clickuptest.Status{Name: "shipped", Type: "closed"})
	id := c.clickup.AddTask(list, clickuptest.Task{Name: "Ship"})

	refusal := c.workAgent().fails("claim_next_task", args{"list": "Jobs"})
	require.Empty(t, c.writes())
	lines := regexp.MustCompile(`(?s)\[lists\..*\]`).FindString(refusal)
	require.Contains(t, c.try("doctor", "--list", "Jobs").stdout, `[lists."`+list+`"]`)

	c.configure(lines + "\ncomplete_to = \"review\"")
	w := c.workAgent().work()
	w.claim()
	require.Equal(t, "doing", c.task(id).Status)
	w.do("complete_task", args{"task": id})
	require.Equal(t, "review", c.task(id).Status)
}

func TestARateLimitIsNotAnEmptyQueue(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	a := c.workAgent()
	a.work().add("Waiting", nil)
	c.clickup.SetRateLimit(1)
	require.Regexp(t, `busy: .*call again in \d`, a.fails("claim_next_task", args{"list": "Jobs"}))
}

func TestAClaimFailsWithoutItsLedger(t *testing.T) {
	t.Parallel()
	hangsUp, err := net.Listen("tcp", "127.0.0.1:0")
	require.NoError(t, err)
	defer hangsUp.Close()
	go func() {
		for conn, err := hangsUp.Accept(); err == nil; conn, err = hangsUp.Accept() {
			conn.Close()
		}
	}()
	u := newUser(t)
	for _, db := range []string{"postgres://ada:hunter2hunter2@" + hangsUp.Addr().String() + "/crew", u.write("notes.txt", "This is no database.")} {
		cut := u.with("CLICKUP_DB=" + db)
		a := cut.agent("--toolset", "work")
		refusal := a.fails("claim_next_task", args{"list": "Agent queue"})
		require.Contains(t, refusal, "claim ledger")
		require.NotContains(t, refusal, "hunter2")
		require.NotEmpty(t, a.work().do("list_tasks", args{"list": "Agent queue"}).Tasks, "reading needs no ledger")
		require.Contains(t, cut.fails(1, "doctor"), "these checks failed: ledger")
	}
	require.Empty(t, u.writes())
}

func TestStdioServersOnOneMachineNeverShareATask(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		var keys []string
		setUp := c.workAgent().work()
		for i := range 12 {
			keys = append(keys, setUp.add("Job "+strconv.Itoa(i), nil))
		}
		servers := make([]*agent, 4)
		for i := range servers {
			server := c.binary("mcp", "serve", "--toolset", "work")
			server.Dir = t.TempDir() // as in worktrees
			session, err := sdk.NewClient(&sdk.Implementation{Name: "test"}, nil).Connect(t.Context(), &sdk.CommandTransport{Command: server}, nil)
			require.NoError(t, err)
			defer session.Close()
			servers[i] = &agent{t, session}
		}
		claimed := make([][]string, len(servers))
		var agents sync.WaitGroup
		for i, a := range servers {
			agents.Go(func() {
				for range len(keys) / len(servers) {
					if task := a.work().do("claim_next_task", args{"list": "Jobs", "wait_seconds": 30}).Task; assert.NotNil(t, task) {
						claimed[i] = append(claimed[i], task.Key)
					}
				}
			})
		}
		agents.Wait()
		require.ElementsMatch(t, keys, slices.Concat(claimed...))
		require.Equal(t, len(keys), setUp.claim().Held)
	})
}
