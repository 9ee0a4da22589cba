package acceptance

import (
	"strings"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"
)

// whys lists the waiting tasks of Jobs: each title with its why.
func (w workCaller) whys() map[string]string {
	whys := map[string]string{}
	for _, task := range w.do("list_tasks", args{"list": "Jobs", "queue": "waiting"}).Tasks {
		whys[task.Title] = task.Why
	}
	return whys
}

func (w workCaller) addUnder(parent, title string) string {
	return w.get(w.do("create_subtask", args{"parent": parent, "title": title}).Task.ID).Key
}

func TestARequestIDReplaysOnlyForTheOneWhoMadeIt(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		for range 9 {
			c.work().add("Work", nil)
		}
		seen := map[string]bool{}
		claims := func(w workCaller, agent, id string, wantReplay bool) {
			t.Helper()
			claim := w.do("claim_next_task", args{"list": "Jobs", "agent": agent, "request_id": id})
			require.NotNil(t, claim.Task)
			assert.Equal(t, []bool{wantReplay, wantReplay}, []bool{claim.Replayed, seen[claim.Task.ID]}, "%s %s", agent, id)
			seen[claim.Task.ID] = true
		}
		claims(c.work(), "alpha", "1", false)
		claims(c.work(), "beta", "1", false)
		claims(c.work(), "alpha", "1", true)

		one, other := c.workAgent().work(), c.workAgent().work()
		short, long := strings.Repeat("é", 15), strings.Repeat("x", 16)
		claims(one, "alpha", short, false)
		claims(other, "alpha", short, false)
		claims(one, "alpha", short, true)
		claims(one, "alpha", long, false)
		claims(other, "alpha", long, true)

		laptop, desktop := c.token("laptop"), c.token("desktop")
		server := c.serveHTTP("--toolset", "work")
		claims(server.agent(laptop).work(), "alpha", "1", false)
		claims(server.agent(desktop).work(), "alpha", "1", false)
		claims(server.agent(laptop).work(), "alpha", long, false)
		claims(c.serveHTTP("--toolset", "work").agent(laptop).work(), "alpha", "1", true)
	})
}

func TestPeopleSeeWhatIsReadyAndWhyTheRestWaits(t *testing.T) {
	throughBothDoors(t, func(t *testing.T, w workCaller) {
		day := time.Now().AddDate(0, 0, 9).Format(time.DateOnly)
		later := w.add("Later", args{"start": day, "priority": "urgent"})
		require.Equal(t, day, w.get(later).Start)
		approval := w.add("Go ahead?", args{"type": "Approval"})
		gated := w.add("Gated", args{"blocked_by": []string{approval}})
		gatedPart := w.addUnder(gated, "Gated part")
		parent := w.add("Parent", nil)
		part := w.addUnder(parent, "Part")
		w.add("Urgent", args{"priority": "urgent"})

		require.Equal(t, []string{"Urgent", "Part"}, w.titles(args{"queue": "ready"}))
		whys := w.whys()
		assert.Contains(t, whys["Later"], "waiting for its start, "+day)
		assert.Equal(t, "blocked by "+approval, whys["Gated"])
		assert.Equal(t, "under "+gated+", which is blocked", whys["Gated part"])
		assert.Equal(t, "waiting for its subtask "+part, whys["Parent"])
		listed := only(t, w.do("list_tasks", args{"parent": parent}).Tasks)
		assert.Equal(t, []string{part, parent}, []string{listed.Key, listed.Parent})

		refused := w.do("claim_next_task", args{"task": gatedPart})
		require.Nil(t, refused.Task)
		assert.Equal(t, gatedPart+" cannot be claimed: it is under "+gated+", which is blocked.", refused.Message)
		assert.Equal(t, part, w.do("claim_next_task", args{"list": "Jobs", "task": part}).Task.Key)
		assert.Equal(t, []struct{ Key string }{{part}}, w.do("complete_task", args{"task": parent}).OpenSubtasks)

		assert.Empty(t, w.do("update_task", args{"task": later, "start": ""}).Task.Start)
		assert.Equal(t, later, w.claim().Task.Key)
	})
}

func TestParentsAnyHandsOutAParentFirst(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		w := c.work()
		parent := w.add("Parent", nil)
		w.addUnder(parent, "Part")
		require.Contains(t, c.fails(1, "work", "claim-next-task"), "--list is required")
		require.Contains(t, c.fails(1, "work", "claim-next-task", "--task", parent, "--list", "Agent queue"), "list")
		c.configure(`queue.parents = "any"`)
		require.Equal(t, parent+"\n", c.run("work", "claim-next-task", "--list", "Jobs", "-q"))
	})
}

func TestAClaimBringsItsContextAfterItsID(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		a := c.workAgent()
		w := a.work()
		design := w.add("Design", nil)
		parent := w.add("Launch", args{"description": "For the spring."})
		part := w.addUnder(parent, "Build")
		w.do("update_task", args{"task": part, "add_blocked_by": design})
		w.do("complete_task", args{"task": w.claim().Task.Key, "summary": "Use a queue."})
		want := []string{`"parent_title":"Launch","parent_description":"For the spring."`, `"summary":"Use a queue."`}
		if !c.onBoard {
			checklist := c.row("checklist", "create", "--task", part, "--name", "Steps")["id"]
			c.run("checklist", "add-item", checklist, "--name", "Test it")
			c.run("attachment", "upload", "--task", part, c.write("plan.txt", "A plan."))
			want = append(want, `"checklists":[{"name":"Steps","items":[{"text":"Test it","done":false}]}]`, `"attachments":[{"name":"plan.txt","url":"http`)
		}

		claim, task := a.call("claim_next_task", args{"list": "Jobs"}), a.call("get_task", args{"task": part})
		assert.True(t, strings.HasPrefix(claim, `{"claim_id":`), claim)
		for _, text := range want {
			assert.Contains(t, claim, text)
			assert.Contains(t, task, text)
		}
	})
}
