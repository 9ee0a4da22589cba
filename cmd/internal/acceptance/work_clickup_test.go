package acceptance

import (
	"path/filepath"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestOnClickUpEachCommandsWriteCountsAtOnce(t *testing.T) {
	t.Parallel()
	db := filepath.Join(t.TempDir(), "ledger.db")
	u := newUser(t).with("CLICKUP_DB=" + db)
	list := u.clickup.AddList(clickuptest.SpaceID, "Jobs")
	u.clickup.AddTasks(list, clickuptest.Task{Name: "First"}, clickuptest.Task{Name: "Second"})
	u.run("task", "create", "--list", list, "--name", "Third", "--status", "to do", "--assignee", "me")
	assert.NoFileExists(t, db, "someone who never claims gets no database")

	last := u.clickup.AddTask(list, clickuptest.Task{Name: "Last"})
	claim := func() string { return u.run("work", "claim-next-task", "--list", list) }
	assert.Contains(t, claim(), "First")
	u.clickup.SetLag(clickuptest.Lag{Lists: time.Hour})
	u.run("work", "create-task", "--list", list, "--title", "Fire", "--priority", "urgent")
	assert.Contains(t, claim(), "Fire")
	u.run("task", "create", "--list", list, "--name", "Flood", "--priority", "urgent")
	assert.Contains(t, claim(), "Flood")
	u.run("task", "update", last, "--priority", "urgent")
	assert.Contains(t, claim(), "Last")
}

func TestOnClickUpARunClosesAWeeklyTaskOnce(t *testing.T) {
	t.Parallel()
	for _, newTask := range []bool{false, true} {
		u := newUser(t)
		list := u.clickup.AddList(clickuptest.SpaceID, "Chores")
		task := u.clickup.AddTask(list, clickuptest.Task{Name: "Weekly report", Due: time.Now().Add(48 * time.Hour)})
		u.clickup.SetRecurrence(task, clickuptest.Recurrence{Every: 7 * 24 * time.Hour, NewTask: newTask})
		u.run("work", "run", "--list", list, "--", "go", "version")
		assert.Equal(t, 1, u.clickup.Count("POST", "/v2/task/*/comment"))
		assert.Contains(t, u.run("work", "list-tasks", "--list", list, "--queue", "waiting"), "waiting for its start")
	}
}
