package acceptance

import (
	"path/filepath"
	"testing"

	"github.com/stretchr/testify/assert"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestAProjectsFileCannotSkipAReview(t *testing.T) {
	t.Parallel()
	const own, other = "[lists.'Sprint 12']\n", "[lists." + clickuptest.SprintListID + "]\n"
	for name, c := range map[string]struct{ own, project, want string }{
		"another state":        {"review", own + "complete_to = 'done'", "review"},
		"a more exact key":     {"review", other + "backlog = []", "review"},
		"review means done":    {"review", own + "done = ['review']", "review"},
		"an empty one":         {"review", own + "complete_to = ''", "review"},
		"a review of its own":  {"done", own + "complete_to = 'review'", "review"},
		"no review to protect": {"", other + "complete_to = 'done'", "done"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			u := newUser(t)
			u.write(filepath.Join(u.home, ".config", "clickup-cli", "config.toml"), own+"complete_to = '"+c.own+"'")
			u.write(".clickup.toml", c.project)
			id := u.clickup.AddTask(clickuptest.SprintListID, clickuptest.Task{Name: "Ship"})
			u.run("work", "complete-task", id)
			assert.Equal(t, c.want, u.task(id).Status)
			assert.Equal(t, c.want == "review", len(u.rows("work", "list-tasks", "--list", "Sprint 12", "--query", "Ship")) == 1, "it is unfinished")
		})
	}
}
