package clickuptest

import "time"

// The lists that [WithSprints] adds to Engineering.
const (
	LastSprintListID = "901200000011" // Sprint 11
	NextSprintListID = "901200000013" // Sprint 13, which is empty
)

// WithSprints makes Sprint 12 the current one of three sprints, each of two weeks, and adds a task
// from Backlog to it. Without it no list has dates, which leaves a test free to make its own sprints.
func WithSprints() Option { return func(s *Server) { s.sprints = true } }

func (c *call) addSampleSprints(now time.Time) {
	in := func(days int) millis { return c.date(toMillis(now.In(c.zone).AddDate(0, 0, days)), false) }
	current := c.listByID(SprintListID)
	last := c.newList(c.hiddenFolder(current.folder.space), LastSprintListID, "Sprint 11")
	next := c.newList(c.hiddenFolder(current.folder.space), NextSprintListID, "Sprint 13")
	last.start, last.due = in(-21), in(-8)
	current.start, current.due = in(-7), in(6)
	next.start, next.due = in(7), in(20)

	c.seedTask(last, Task{Name: "Ship single sign-on", Status: "done", Priority: 2, Assignees: []int64{UserID}, Created: in(-21).time()})
	added := c.listByID(BacklogListID).tasks[1]
	added.alsoIn, current.tasks = with(added.alsoIn, current), insertTask(current.tasks, added)
}
