package acceptance

import (
	"fmt"
	"testing"
	"time"

	"github.com/stretchr/testify/assert"
	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestASprintHasTheTasksAddedToIt(t *testing.T) {
	t.Parallel()
	u := newUser(t, clickuptest.WithSprints())
	a := u.agent()
	const added = "Split the billing module"
	assert.Contains(t, column(a.rows("clickup_task_list", args{"list_id": "current sprint"}), "name"), added)
	assert.Contains(t, column(a.rows("clickup_task_search", args{"list_ids": []string{"current sprint"}}), "name"), added)
	assert.NotContains(t, column(a.rows("clickup_task_list", args{"list_id": "current sprint", "include_timl": false}), "name"), added)
	assert.Contains(t, u.work().titles(args{"list": "current sprint"}), added)

	made := u.try("task", "create", "--list", "next sprint", "--name", "Later", "-q")
	require.Zero(t, made.code, made.stderr)
	assert.Equal(t, []string{"Later"}, column(u.rows("task", "list", "--list", "Sprint 13"), "name"))
	assert.Contains(t, u.try("task", "create", "--list", "last sprint", "--name", "Late").stderr, `Took "last sprint" to mean the list "Engineering/Sprint 11"`)
	assert.Contains(t, u.fails(1, "list", "delete", "last sprint"), "only by its whole name or its id")
}

func TestAReadSaysWhichSprintItTook(t *testing.T) {
	t.Parallel()
	u := newUser(t, clickuptest.WithSprints())
	for _, command := range [][]string{{"task", "report"}, {"work", "list-tasks"}} {
		assert.Contains(t, u.try(append(command, "--list", "current sprint")...).stderr, `to mean the list "Engineering/Sprint 12"`)
		assert.NotContains(t, u.try(append(command, "--list", "Infra")...).stderr, "Took")
	}
}

func TestTasksAddedToASprintAreCountedOrNamedAsLeftOut(t *testing.T) {
	t.Parallel()
	u := newUser(t, clickuptest.WithSprints())
	const added = "Split the billing module"
	change := func(list string) outcome {
		return u.try("task", "update-many", "--where", fmt.Sprintf(`{"list_ids":%q}`, list), "--priority", "urgent", "--dry-run")
	}
	assert.Contains(t, change("current sprint").stdout, added)
	byName := change("Sprint 12")
	assert.NotContains(t, byName.stdout, added)
	assert.Contains(t, byName.stderr, "tasks added from other lists (include_timl: true in where)")

	u.run("time", "create", "--task", "ENG-19", "--start", "-3h", "--duration", "1h")
	hours := func(list string) outcome { return u.try("time", "report", "--list", list, "--group-by", "task") }
	assert.Contains(t, hours("current sprint").stdout, added)
	assert.Contains(t, hours("current sprint").stdout, "Fix login timeout")
	assert.NotContains(t, hours("next sprint").stdout, added)
	assert.Contains(t, hours("Sprint 12").stderr, "time on tasks added from other lists")
}

func TestASprintOutsideTheConfinementIsNotNamed(t *testing.T) {
	t.Parallel()
	u := newUser(t, clickuptest.WithSprints())
	create := func(list string) outcome {
		return u.try("--lists", "Sprint 13", "work", "create-task", "--list", list, "--title", "Plan")
	}
	for _, hidden := range []string{"current sprint", "Marketing/last sprint", "Infra"} {
		refused := create(hidden)
		assert.Equal(t, 3, refused.code)
		assert.NotContains(t, refused.stderr, "Sprint 12")
		assert.NotContains(t, refused.stderr, "Infrastructure")
	}
	assert.Contains(t, create("next sprint").stderr, `Took "next sprint" to mean the list "Engineering/Sprint 13"`)
}

func TestSprintsByTheirNames(t *testing.T) {
	onBothBackends(t, func(t *testing.T, c crew) {
		// Today is well inside the current sprint, in any time zone.
		name := func(number int) string {
			start := time.Now().AddDate(0, 0, 14*(number-2)-7)
			return fmt.Sprintf("Sprint %d (%s - %s)", number, start.Format("Jan 2"), start.AddDate(0, 0, 13).Format("Jan 2"))
		}
		addFolder := func(folder string, lists ...string) {
			if c.onBoard {
				c.run("board", "project", "add", folder)
			} else {
				c.run("folder", "create", "--space", "Engineering", "--name", folder)
			}
			for i, list := range lists {
				if c.onBoard {
					c.run("board", "list", "add", list, "--project", folder, "--key", fmt.Sprint(folder, i))
				} else {
					c.run("list", "create", "--folder", folder, "--name", list)
				}
			}
		}
		add := func(list string) { c.run("work", "create-task", "--list", list, "--title", list) }
		titlesIn := func(list string) []string { return c.work().titles(args{"list": list}) }

		addFolder("WEB", name(1), name(2), name(3))
		for number, phrase := range map[int]string{1: "last sprint", 2: "current sprint", 3: "next sprint"} {
			add(phrase)
			assert.Equal(t, []string{phrase}, titlesIn(name(number)))
		}

		addFolder("APP", name(2))
		refusal := c.fails(1, "work", "list-tasks", "--list", "current sprint")
		assert.Contains(t, refusal, "WEB/"+name(2))
		assert.Contains(t, refusal, "APP/"+name(2))
		assert.Empty(t, titlesIn("APP/current sprint"))
		assert.Contains(t, c.fails(3, "work", "list-tasks", "--list", "APP/next sprint"), "no list is the next sprint")
		c.configure("[defaults]\nsprint_folder = \"WEB\"\n")
		assert.Equal(t, []string{"current sprint"}, titlesIn("current sprint"))
		if c.onBoard {
			c.run("board", "label", "add", "urgent", "--list", "current sprint")
		}

		addFolder("OLD", "Current sprint")
		assert.Empty(t, titlesIn("current sprint"), "a list has that very name")
	})
}
