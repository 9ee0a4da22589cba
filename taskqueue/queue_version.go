package taskqueue

import (
	"cmp"
	"slices"
	"strings"
	"time"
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

	Parent string `json:"parent,omitempty"`
	// OpenSubtasks is known only from a read of the task itself. A listing does not have it.
	OpenSubtasks []string `json:"subtasks,omitempty"`
	Lists        []string `json:"in,omitempty"` // its own, and then the others that show it
	Start        Due      `json:"start,omitzero"`
	Due          Due      `json:"due,omitzero"`
	Title        string   `json:"t,omitempty"`

	display
}

// display is what no rule depends on, and is kept so that a task can be shown without a request.
type display struct {
	Key          string        `json:"key,omitempty"`   // empty if it is the id
	StateName    string        `json:"state,omitempty"` // empty if it is the state's id
	CreatorName  string        `json:"creator,omitempty"`
	People       []Person      `json:"people,omitempty"`
	Placeholders []Placeholder `json:"placeholders,omitempty"`
	TypeID       string        `json:"ty,omitempty"`
	TypeName     string        `json:"type,omitempty"`
	Estimate     time.Duration `json:"estimate,omitempty"`
	Request      string        `json:"request,omitempty"` // an Approval's description
}

// assigneeNames names the people, and then the placeholders.
func (d display) assigneeNames() string {
	var names []string
	for _, person := range d.People {
		names = append(names, person.Name)
	}
	for _, placeholder := range d.Placeholders {
		names = append(names, placeholder.Name)
	}
	return strings.Join(names, ", ")
}

func versionOf(item Item) taskVersion {
	if item.Trashed {
		return taskVersion{ID: item.ID, Trashed: true}
	}
	s := taskVersion{
		ID: item.ID, Updated: item.Updated.UnixNano(), Created: item.Created.UnixMilli(), Priority: item.Priority,
		State: item.State.ID, Category: item.State.Category, Creator: item.CreatorID, Labels: item.Labels,
		Blockers: item.BlockerIDs, Placeholder: len(item.Placeholders) > 0, Approval: item.Type.Approval,
		Parent: item.ParentID, Lists: append([]string{item.ListID}, item.OtherListIDs...), Start: item.Start, Due: item.Due, Title: item.Title,
		display: display{
			People: item.Assignees, Placeholders: item.Placeholders, TypeID: item.Type.ID, TypeName: item.Type.Name, Estimate: item.Estimate,
		},
	}
	if item.Key != item.ID {
		s.Key = item.Key
	}
	if item.State.Name != item.State.ID {
		s.StateName = item.State.Name
	}
	if item.Detail != nil {
		s.CreatorName = item.Detail.Creator.Name
		if s.Approval {
			s.Request = item.Detail.Description
		}
	}
	for _, subtask := range item.openSubtasks() {
		s.OpenSubtasks = append(s.OpenSubtasks, subtask.ID)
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

// unfinished is also true of a task that the caller cannot see.
func (s taskVersion) unfinished() bool { return !s.Trashed && !s.Category.Finished() }

// rejected reports whether the task is an Approval that a person has turned down.
func (s taskVersion) rejected() bool { return s.Approval && s.Category == Cancelled }

// hidden reports whether the tracker refused to show the task to the caller.
func (s taskVersion) hidden() bool { return s.Elsewhere && s.Updated == 0 }

// replaces reports whether a read of one task is to be believed over another version.
// A read that found nothing has no version, and is always believed.
func (s taskVersion) replaces(other taskVersion) bool {
	return s.Updated >= other.Updated || s.Updated == 0
}

func (s taskVersion) homeListID() string {
	if len(s.Lists) == 0 {
		return ""
	}
	return s.Lists[0]
}

func (s taskVersion) ref() TaskRef {
	state := State{ID: s.State, Name: cmp.Or(s.StateName, s.State), Category: s.Category}
	return TaskRef{ID: s.ID, Key: cmp.Or(s.Key, s.ID), Title: s.Title, State: state}
}

// task returns the version as a listing shows it.
func (s taskVersion) task() Task {
	ref := s.ref()
	return Task{
		ID: s.ID, Key: ref.Key, ListID: s.homeListID(), Title: s.Title, State: ref.State, Priority: s.Priority,
		Assignees: slices.Clone(s.People), Placeholders: slices.Clone(s.Placeholders), Labels: slices.Clone(s.Labels),
		Type: TaskType{ID: s.TypeID, Name: s.TypeName, Approval: s.Approval}, Estimate: s.Estimate,
		Start: s.Start, Due: s.Due, Created: time.UnixMilli(s.Created), ParentID: s.Parent,
	}
}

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
