package clickuptest

import (
	"net/http"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func sharingRoutes() routes {
	r := routes{
		"GET /v2/team/{team}/shared":                       getSharedHierarchy,
		"PATCH /v3/workspaces/{team}/{kind}/{object}/acls": updateACL,
	}
	for _, kind := range []string{"task", "list", "folder"} {
		path := " /v2/" + kind + "/{" + kind + "}/guest/{guest}"
		r["POST"+path], r["DELETE"+path] = enterprise(shareWithGuest), enterprise(shareWithGuest)
	}
	return r
}

type sharedItems struct {
	Tasks   []taskReply   `json:"tasks"`
	Lists   []sharedList  `json:"lists"`
	Folders []folderReply `json:"folders"`
}

type sharedList struct {
	listReply
	TaskCount int `json:"task_count,string"`
}

func (c *call) sharedWith(m *member) *sharedItems {
	shared := func(p *place) bool { return m.shared[p.id] != "" && !p.gone() }
	return &sharedItems{
		Tasks:   each.Of(where(m.ws.tasks, func(t *task) bool { return m.shared[t.id] != "" && !t.gone() }), c.taskReply),
		Folders: each.Of(where(c.folders, func(f *folder) bool { return shared(&f.place) }), c.folderReply),
		Lists: each.Of(where(c.lists, func(l *list) bool { return shared(&l.place) }), func(l *list) sharedList {
			r := c.listReply(l)
			return sharedList{r, r.TaskCount}
		}),
	}
}

func getSharedHierarchy(c *call) any {
	return keyed("shared", c.sharedWith(c.workspace().member(c.user.ID)))
}

func shareWithGuest(c *call) any {
	on := c.subject()
	guest := c.member(on.in.ws)
	if c.method == http.MethodDelete {
		delete(guest.shared, on.object)
		return c.memberDetail(guest)
	}
	level := decode[struct {
		Level string `json:"permission_level"`
	}](c).Level
	demand(slices.Contains([]string{"read", "comment", "edit", fullAccess}, level), "permission_level must be read, comment, edit or create")
	guest.shared[on.object] = level
	return c.memberDetail(guest)
}

// updateACL decides who can read an object. The level of a grant is kept, but does not limit writes.
func updateACL(c *call) any {
	ws, id := c.workspace(), c.params["object"]
	if kind := map[string]placeKind{"space": kindSpace, "folder": kindFolder, "list": kindList}[c.params["kind"]]; kind != 0 {
		c.placeIn(ws, kind, id)
	} else if c.params["kind"] == "task" {
		c.nativeTask(id)
	}
	body := decode[struct {
		Private *bool
		Entries []struct {
			Kind, ID string
			Level    int `json:"permission_level"`
		}
	}](c)
	levels := map[int]string{0: "", 1: "read", 3: "comment", 4: "edit", 5: fullAccess} // none takes access away
	grants := map[*user]string{}
	for _, entry := range body.Entries {
		level, known := levels[entry.Level]
		demand(known && entry.ID != "" && (entry.Kind == "user" || entry.Kind == "group"), "An entry needs a kind of user or group, an id, and a level of 1, 3, 4 or 5")
		if entry.Kind == "user" {
			grants[found(ws.person(integer(atoi(entry.ID))), "User")] = level
			continue
		}
		for _, u := range ws.group(entry.ID).Members {
			grants[u] = level
		}
	}
	for _, m := range ws.members {
		if level, named := grants[m.user]; named {
			m.shared[id] = level
		}
	}
	if body.Private != nil {
		c.setPrivate(ws, id, *body.Private)
	}
	return emptyBody()
}
