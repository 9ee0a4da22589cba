package taskqueue

import (
	"cmp"
	"slices"
)

// taskVersion is what the queue keeps of a task as one read showed it.
// Its JSON keys are short because a listing holds thousands.
type taskVersion struct {
	ID          string   `json:"id"`
	Updated     int64    `json:"u,omitempty"`
	Created     int64    `json:"c,omitempty"`
	Priority    Priority `json:"p,omitempty"`
	State       string   `json:"s,omitempty"`
	Category    Category `json:"k,omitempty"`
	Creator     string   `json:"by,omitempty"`
	Labels      []string `json:"labels,omitempty"`
	Assignees   []string `json:"assignees,omitempty"`
	AIAssignees []string `json:"ai,omitempty"` // those of Assignees who are AI teammates
	Blockers    []string `json:"blockers,omitempty"`
	Placeholder bool     `json:"placeholder,omitempty"`
	Approval    bool     `json:"approval,omitempty"`
	Trashed     bool     `json:"gone,omitempty"`      // in the trash
	Elsewhere   bool     `json:"elsewhere,omitempty"` // not in the list, or not for the caller to see
}

func versionOf(item Item) taskVersion {
	if item.Trashed {
		return taskVersion{ID: item.ID, Trashed: true}
	}
	s := taskVersion{
		ID: item.ID, Updated: item.Updated.UnixNano(), Created: item.Created.UnixMilli(), Priority: item.Priority,
		State: item.State.ID, Category: item.State.Category, Creator: item.CreatorID, Labels: item.Labels,
		Blockers: item.BlockerIDs, Placeholder: len(item.Placeholders) > 0, Approval: item.Type.Approval,
	}
	for _, person := range item.Assignees {
		s.Assignees = append(s.Assignees, person.ID)
		if person.AI {
			s.AIAssignees = append(s.AIAssignees, person.ID)
		}
	}
	return s
}

func (c Category) isWaiting() bool { return c == Todo || c == Backlog }

func (s taskVersion) isWaiting() bool { return !s.Trashed && s.Category.isWaiting() }

// blocksOthers reports whether a task keeps others waiting. One that the caller cannot see does.
func (s taskVersion) blocksOthers() bool { return !s.Trashed && !s.Category.Finished() }

// openTo reports whether the task is unassigned, or assigned to the person.
// added is the assignee whom an earlier claim added, and who does not count.
func (s taskVersion) openTo(personID, added string) bool {
	counted := func(id string) bool { return id != added }
	mine := personID != added && slices.Contains(s.Assignees, personID)
	if slices.ContainsFunc(s.AIAssignees, counted) {
		return mine && slices.Contains(s.AIAssignees, personID)
	}
	return mine || !s.Placeholder && !slices.ContainsFunc(s.Assignees, counted)
}

// inQueueOrder puts the most urgent first, then the oldest.
func inQueueOrder(a, b taskVersion) int {
	return cmp.Or(
		cmp.Compare(cmp.Or(a.Priority, Low+1), cmp.Or(b.Priority, Low+1)),
		cmp.Compare(a.Created, b.Created),
		cmp.Compare(len(a.ID), len(b.ID)),
		cmp.Compare(a.ID, b.ID),
	)
}
