package mirror

import (
	"cmp"
	"context"
	"errors"
	"net/http"
	"net/url"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/search"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/jsonscan"
	"github.com/clickcrew/clickcrew/internal/match"
)

// noteWrite tells every mirror of the credential, since few paths name their workspace. It makes no request.
func (s *Set) noteWrite(ctx context.Context, write clickup.Write) {
	for _, m := range s.existing() {
		err := m.use(ctx, func(f *file) error {
			return m.change(ctx, f, func(c *change) { c.noteWrite(write, m.workspace) })
		})
		if err != nil && !errors.Is(err, search.ErrNoMirror) {
			s.log.WarnContext(ctx, "the mirror missed a write", "path", write.Path, "error", err)
		}
	}
}

// noteWrite stores what the reply shows, and leaves errands for the rest. A poll
// would not do, since listings lag and show neither deletions nor every change.
func (c *change) noteWrite(write clickup.Write, workspace string) {
	c.Asked = time.Time{} // a write can change other tasks too, as a dependency or an automation does
	path := strings.Split(strings.Trim(write.Path, "/"), "/")[1:]
	if len(path) > 2 && path[0] == "workspaces" {
		if path[1] != workspace {
			return
		}
		path = path[2:]
	}
	path = append(path, "", "", "", "")
	resource, part := path[0], path[2]
	id, _ := url.PathUnescape(path[1]) // the client escaped it
	deleted := write.Method == http.MethodDelete && part == "" && !write.Unsure
	var reply struct {
		ID       string
		Name     string
		Archived bool
	}
	_ = clickup.Unmarshal(write.Reply, &reply) // many replies are empty

	switch {
	case resource == "tasks" && part == "home_list": // subtasks move with their parent
		c.addErrand(readMoved, each.Of(c.family(c.nativeID(id)), func(member string) string { return movedID(member, path[3]) })...)
	case resource == "task" || resource == "tasks":
		c.noteTaskWrite(write, workspace, c.nativeID(id), part, deleted)
	case resource == "list" && part == "task" && path[3] != "": // added to another list, or taken from it
		c.addErrand(readTask, c.nativeID(path[3]))
	case resource == "list" && (part == "task" || part == "taskTemplate"):
		c.noteTaskWrite(write, workspace, reply.ID, "", false)
	case resource == "comment":
		c.addErrand(readComments, c.ids(`SELECT owner FROM entries WHERE kind = ? AND id = ?`, string(search.Comment), id)...)
	case resource == "docs" && id+reply.ID != "":
		c.addErrand(readDoc, cmp.Or(id, reply.ID))
	case resource == "team" && part == "space" && id == workspace && reply.ID != "" && len(c.Spaces) == 0:
		c.putPlace(place{key: spaceKey(reply.ID), name: reply.Name})
	case resource == "space" && part == "tag" && path[3] != "": // its tasks change, and keep their dates
		tag, _ := url.PathUnescape(path[3])
		c.addErrand(readTask, c.ids(`SELECT id FROM tasks WHERE list IN `+placesUnder+` AND EXISTS (SELECT 1 FROM json_each(tags) WHERE value = ?)`,
			toJSON([]string{spaceKey(id)}), match.Fold(tag))...)
	case part == "" && (resource == "list" || resource == "folder" || resource == "space"):
		switch key := resource + ":" + id; {
		case deleted:
			c.dropPlace(key)
		case write.Unsure:
			c.addErrand(readPlace, key)
		case reply.ID == id:
			c.renamePlace(key, reply.Name, reply.Archived)
		}
	}
}

func (c *change) noteTaskWrite(write clickup.Write, workspace, id, part string, deleted bool) {
	var body struct {
		Parent  string
		Sources []string `json:"source_task_ids"`
	}
	_ = clickup.Unmarshal(write.Body, &body) // many writes have none
	task, whole := wholeTask(write.Reply)
	switch {
	case deleted:
		c.dropTasks(c.family(id)...)
		return
	case whole && part == "":
		c.putWholeTask(task, workspace)
	case id != "":
		c.addErrand(readTask, id)
	}
	if part == "comment" && c.Comments {
		c.addErrand(readComments, id)
	}
	if body.Parent != "" || write.Method == http.MethodDelete && part == "" { // subtasks go where their parent does
		c.addErrand(readTask, slices.DeleteFunc(c.family(id), func(member string) bool { return member == id })...)
	}
	for _, merged := range body.Sources {
		c.addErrand(readTask, c.family(merged)...)
	}
}

// wholeTask reads a reply that can stand for the task. That to an update sometimes leaves the description out.
func wholeTask(reply []byte) (task clickup.Task, whole bool) {
	if clickup.Unmarshal(reply, &task) != nil || task.ID == "" || task.List.ID == "" || task.DateUpdated.IsZero() {
		return task, false
	}
	return task, jsonscan.New(string(reply)).Find("description")
}

// nativeID returns ClickUp's own id for a custom one that the mirror knows, and any other as it is.
func (c *change) nativeID(id string) string {
	var native string
	if id == "" || c.find(`SELECT id FROM tasks WHERE id = ?`, id, &native) || !c.find(`SELECT id FROM tasks WHERE custom_id = ? COLLATE NOCASE`, id, &native) {
		return id
	}
	return native
}
