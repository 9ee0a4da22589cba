package clickupboard

import (
	"context"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// LookUpGroup returns the id of a user group, which can stand among a task's assignees.
func (b *Board) LookUpGroup(ctx context.Context, name string) (string, error) {
	id, err := b.resolver.Group(ctx, name)
	if errors.Is(err, clickup.ErrNotFound) || errors.Is(err, clickup.ErrForbidden) || err == nil && !isGroupID(id) {
		return "", notFound("group", name)
	}
	return id, translate(err)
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
