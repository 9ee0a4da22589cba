package clickuptest

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
)

// seed runs f as the owner of the workspace that holds the place with this id.
func (s *Server) seed(placeID string, f func(*call, *place)) {
	s.locked(func() {
		in := find(s.places(), func(p *place) bool { return p.id == placeID && !p.gone() })
		demand(in != nil, "no workspace, space, folder or list has the id %q", placeID)
		f(&call{Server: s, direct: true, user: in.ws.members[0].user, now: toMillis(s.clock())}, in)
	})
}

func (s *Server) places() []*place {
	return slices.Concat(
		each.Of(s.workspaces, func(ws *workspace) *place { return &ws.place }),
		each.Of(s.spaces, func(sp *space) *place { return &sp.place }),
		each.Of(s.folders, func(f *folder) *place { return &f.place }),
		each.Of(s.lists, func(l *list) *place { return &l.place }),
	)
}

// Member is a person with a token of their own.
type Member struct {
	ID    int64
	Token string
}

func (s *Server) issueToken(u *user) Member {
	m := Member{u.ID, fmt.Sprintf("pk_%d_SAMPLE", u.ID)}
	s.tokens[m.Token] = u
	return m
}

// AddMember adds a person to the sample workspace.
func (s *Server) AddMember(name, email string) Member { return s.AddMemberTo(WorkspaceID, name, email) }

// AddMemberTo adds a person to a workspace.
func (s *Server) AddMemberTo(workspaceID, name, email string) (m Member) {
	s.seed(workspaceID, func(c *call, in *place) { m = s.issueToken(c.join(in.ws, s.newUser(name, email), roleMember).user) })
	return m
}

// AddGuest adds a guest to the sample workspace, who can read only the given tasks, lists and
// folders. Asking for anything else, such as a shared task's space, gets 401.
func (s *Server) AddGuest(name, email string, sharedIDs ...string) (m Member) {
	s.seed(WorkspaceID, func(c *call, in *place) {
		guest := c.join(in.ws, s.newUser(name, email), roleGuest)
		for _, id := range sharedIDs {
			guest.shared[id] = fullAccess
		}
		m = s.issueToken(guest.user)
	})
	return m
}

// RevokeToken makes a token unknown.
func (s *Server) RevokeToken(token string) { s.locked(func() { delete(s.tokens, token) }) }

// Workspace is a workspace beside the sample, with one space that has one empty list.
type Workspace struct {
	ID, SpaceID, ListID string
	Owner               Member
}

// AddWorkspace adds a workspace that only its new owner and the given users can see.
func (s *Server) AddWorkspace(name string, userIDs ...int64) (w Workspace) {
	s.seed(WorkspaceID, func(c *call, sample *place) {
		people := sample.ws.people(integers(userIDs))
		id := c.newID()
		ws := c.newWorkspace(id, name, s.newUser(name+" Owner", "owner"+id+"@example.com"))
		for _, u := range people {
			c.join(ws, u, roleMember)
		}
		sp := c.newSpace(ws, c.newID(), "General")
		w = Workspace{ws.id, sp.id, c.newList(c.hiddenFolder(sp), c.newID(), "Inbox").id, s.issueToken(ws.members[0].user)}
	})
	return w
}

func integers(ids []int64) []integer {
	return each.Of(ids, func(id int64) integer { return integer(id) })
}

// AddList adds a list to a space or folder and returns its id. Given no statuses, it has its space's.
func (s *Server) AddList(parentID, name string, statuses ...Status) (id string) {
	s.seed(parentID, func(c *call, in *place) {
		demand(in.kind == kindSpace || in.kind == kindFolder, "a list goes in a space or folder, and %s is neither", parentID)
		id = c.newID()
		own := newStatuses("sc"+id, statuses)
		if l := c.newList(c.folderFor(in), id, name); len(own) > 0 {
			l.ownStatuses = own
		}
	})
	return id
}

// SetListDates gives a list a start and a due date, as a sprint has. They are kept exactly, and a zero time is no date.
func (s *Server) SetListDates(listID string, start, due time.Time) {
	s.seed(listID, func(c *call, _ *place) {
		l := c.listByID(listID)
		l.start, l.due = toMillis(start), toMillis(due)
	})
}

// AddField adds a custom field to a list, folder, space or workspace and returns its id.
func (s *Server) AddField(parentID string, f Field) (id string) {
	s.seed(parentID, func(c *call, in *place) { id = c.newField(in, c.newUUID(), f).ID })
	return id
}

// AddTaskType adds a task type to the sample workspace and returns its id.
func (s *Server) AddTaskType(name string) (id int64) { return s.AddTaskTypeTo(WorkspaceID, name) }

// AddTaskTypeTo adds a task type to a workspace and returns its id.
func (s *Server) AddTaskTypeTo(workspaceID, name string) (id int64) {
	s.seed(workspaceID, func(c *call, in *place) {
		id = BugTypeID + c.next("task type")
		in.ws.taskTypes = append(in.ws.taskTypes, &taskType{ID: id, Name: name, NamePlural: name + "s"})
	})
	return id
}

// seedValue sets a field by its name, and options by theirs.
func (c *call) seedValue(t *task, name string, value any) {
	f := find(t.fields(), func(f *field) bool { return f.Name == name || f.ID == name })
	demand(f != nil, "task %q can have no field %q", t.name, name)
	optionID := func(name string) string {
		option := find(f.Config.Options, func(o *fieldOption) bool { return strings.EqualFold(o.text(), name) })
		return cmp.Or(option, &fieldOption{ID: name}).ID
	}
	switch v := value.(type) {
	case string:
		value = optionID(v)
	case []string:
		value = each.Of(v, optionID)
	}
	c.setValue(t, f, fieldBody{Value: marshal(value)})
}
