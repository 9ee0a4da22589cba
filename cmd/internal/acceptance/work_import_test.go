package acceptance

import (
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestWorkImport(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		const file = "\ufeffLaunch plan;;\r\n\r\nId;Job;Status;Assignee;Due;Estimate;Parent;Blocked by;Size;Room\r\n" +
			"2;Write;Open;Jo;03/04/2027;1,5;1;;large;A\r\n1;Launch;Open\r\n3;Announce;Open;;;;;1\r\n"
		c.write("plan.csv", file)
		command := []string{"work", "import", "plan.csv", "--list", "Jobs", "--map", "Job=title"}
		fixed := append(command, "--map", "Open=todo", "--map", "Jo=Sam Chen", "--date-order", "dmy")

		c.changesNothing(func() {
			refusal := c.fails(1, command...)
			for _, want := range []string{`"Open" at line 4 and 2 more`, `"Jo" at line 4`, `line 4: Due: "03/04/2027" is ambiguous: add --date-order`} {
				assert.Contains(t, refusal, want)
			}
			dry := c.try(append(fixed, "--dry-run")...)
			assert.Contains(t, dry.stdout, "2027-04-03")
			assert.Contains(t, dry.stderr, `Unused columns: "Room"`)
			assert.Contains(t, dry.stderr, "It would create 3 of the table's 3 tasks")
			assert.Equal(t, "Write\n", c.run(append(fixed, "--dry-run", "--jq", ".[0].title")...))
			assert.Equal(t, !c.onBoard, strings.Contains(dry.stderr, "requests"))
		})

		keys := column(c.rows(fixed...), "key")
		require.Len(t, keys, 3)
		work := c.work()
		written := work.get(keys[0])
		assert.Equal(t, []string{"Write", "2027-04-03", "1 h 30 m", work.get(keys[1]).Key}, []string{written.Title, written.Due, written.Estimate, written.Parent})
		assert.Equal(t, []string{"Sam Chen"}, written.Assignees)
		assert.Equal(t, 1, work.status().Blocked)

		c.write("plan.csv", file+"4;Celebrate;;;;;;3\r\n")
		assert.Equal(t, []string{"already there", "already there", "already there", "created"}, column(c.rows(fixed...), "outcome"))
		assert.Len(t, work.titles(args{"list": "Jobs"}), 4)
	})
}

func TestOurOwnCSVImportsBack(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		work := c.work()
		first := work.add("=SUM(A1), \"quoted\"", args{"priority": "high", "assignees": []string{"me", "Sam Chen"}, "labels": []string{"a", "b"}, "estimate": "90m", "due": "2027-04-03"})
		work.add("Second", args{"due": "2027-04-03T09:30:00Z", "blocked_by": []string{first}})
		listings := [][]string{{"work", "list-tasks", "--list", "Jobs", "--output", "csv"}}
		if !c.onBoard {
			listings = append(listings, []string{"task", "list", "--list", "Jobs", "--output", "csv", "--fields", "id,name,status,priority,assignees,due_date,due_time,tags,estimate"})
		}
		for _, listing := range listings {
			csv := c.run(listing...)
			assert.Equal(t, []string{"already there", "already there"}, column(c.typing(csv).rows("work", "import", "-", "--list", "Jobs"), "outcome"))

			elsewhere := crewOnBoard(t)
			elsewhere.typing(csv).run("work", "import", "-", "--list", "Jobs")
			const shown = "title,state,priority,assignees,labels,estimate,due"
			lowered := func(c crew) []string {
				return strings.Split(strings.ToLower(c.run("work", "list-tasks", "--list", "Jobs", "--output", "csv", "--fields", shown)), "\n")
			}
			assert.ElementsMatch(t, lowered(c), lowered(elsewhere))
		}
	})
}

func TestAnInterruptedImportIsFinishedByARepeat(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	c.write("plan.csv", "id,title,parent,blocked by\n1,Launch\n2,Write,1\n3,Proofread,1,2\n4,Announce,,1\n")
	command := []string{"work", "import", "plan.csv", "--list", "Jobs"}
	c.clickup.Fail(clickuptest.Fault{Method: http.MethodPost, Path: "/v2/list/*/task", Skip: 1, Times: -1, AfterWrite: true, Drop: true})
	first := c.try(command...)
	c.clickup.ClearFaults()
	require.NotZero(t, first.code)
	assert.Contains(t, first.stdout, "unknown")
	assert.Contains(t, first.stderr, "Run the same command again")

	c.run(command...)
	assert.ElementsMatch(t, []string{"Launch", "Write", "Proofread", "Announce"}, c.work().titles(args{"list": "Jobs"}))
	assert.Equal(t, "Write", c.work().claim().Task.Title)
	assert.Nil(t, c.work().claim().Task, "the rest wait for it")
}

func TestImportSeesAFieldThatWasJustAdded(t *testing.T) {
	t.Parallel()
	c := crewOnClickUp(t)
	c.write("plan.csv", "title,room\nPaint,Hall\n")
	command := []string{"work", "import", "plan.csv", "--list", "Jobs", "--dry-run"}
	assert.Contains(t, c.try(command...).stderr, `Unused columns: "room"`)
	c.clickup.AddField(c.listID, clickuptest.Field{Name: "Room", Type: "short_text"})
	assert.NotContains(t, c.try(command...).stderr, "Unused")
}
