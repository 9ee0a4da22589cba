package clickupboard

import (
	"context"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/plan"
)

// Groups returns the user groups, whose ids can stand among a task's assignees.
func (b *Board) Groups(ctx context.Context) ([]plan.Group, error) {
	groups, err := b.resolver.Groups(ctx)
	return each.Of(groups, func(g clickup.Group) plan.Group { return plan.Group{ID: g.ID, Name: g.Name, Handle: g.Handle} }), translate(err)
}

// isGroupID goes by the form: a group's id is a UUID, and a person's is a number.
func isGroupID(id string) bool { return len(id) == 36 && strings.Count(id, "-") == 4 }

// assignees parts ids as ClickUp wants them. others are acceptable beside the workspace's people.
func (r *reader) assignees(ids []string, others ...taskqueue.Person) (people []int64, groups []string, err error) {
	var personIDs []string
	for _, id := range ids {
		if isGroupID(id) {
			groups = append(groups, id)
		} else {
			personIDs = append(personIDs, id)
		}
	}
	people, err = r.userIDs(personIDs, others...)
	return people, groups, err
}
