package clickuptest

import (
	"cmp"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
)

func folderRoutes() routes {
	return routes{
		"GET /v2/team/{team}/folder":       getFolders, // undocumented
		"GET /v2/space/{space}/folder":     getFolders,
		"POST /v2/space/{space}/folder":    func(c *call) any { return c.folderReply(c.createFolder()) },
		"GET /v2/folder/{folder}":          getFolder,
		"PUT /v2/folder/{folder}":          updateFolder,
		"PUT /v2/folder/{folder}/position": moveFolder,
		"DELETE /v2/folder/{folder}":       deletePlace,
	}
}

// fullAccess is the permission level that replies report.
const fullAccess = "create"

type folder struct {
	place
	space  *space
	hidden bool // the wrapper that ClickUp puts around each folderless list
}

func (c *call) newFolder(sp *space, id, name string) *folder {
	f := &folder{place: sp.child(kindFolder, id, name), space: sp}
	c.folders = append(c.folders, f)
	return f
}

func (c *call) hiddenFolder(sp *space) *folder {
	return &folder{place: sp.child(kindFolder, c.newID(), "hidden"), space: sp, hidden: true}
}

func (c *call) folder() *folder { return c.folderByID(c.params["folder"]) }

func (c *call) folderByID(id string) *folder {
	demandDigits(id)
	f := find(c.folders, func(f *folder) bool { return f.id == id && c.sees(&f.place) })
	if f == nil {
		failUnauthorized()
	}
	return f
}

func (c *call) subfolders(f *folder) []*folder {
	return where(c.folders, func(sub *folder) bool { return sub.parent == &f.place && !sub.deleted })
}

// parentFolder returns a folder that may hold another. They nest one level deep.
func (c *call) parentFolder(id string) *folder {
	demand(!c.off[Subfolders], "Subfolders are not enabled in this workspace")
	parent := c.folderByID(id)
	demand(parent.parent.kind == kindSpace, "A subfolder cannot hold folders")
	return parent
}

func (c *call) folderRef(f *folder) placeRef {
	ref := c.ref(&f.place)
	ref.Hidden = &f.hidden
	return ref
}

type folderReply struct {
	ID               string        `json:"id"`
	Name             string        `json:"name"`
	OrderIndex       int           `json:"orderindex"`
	OverrideStatuses bool          `json:"override_statuses"`
	Hidden           bool          `json:"hidden"`
	Space            placeRef      `json:"space"`
	TaskCount        int           `json:"task_count,string"`
	Archived         bool          `json:"archived"`
	Deleted          bool          `json:"deleted"`
	Statuses         []*status     `json:"statuses"`
	Lists            []listReply   `json:"lists"`
	ParentFolder     string        `json:"parent_folder,omitempty"`
	Folders          []folderReply `json:"folders,omitzero"`
	PermissionLevel  string        `json:"permission_level"`
}

func (c *call) siblingFolders(f *folder) []*folder {
	return where(c.folders, func(other *folder) bool { return other.parent == f.parent && !other.deleted })
}

func (c *call) folderReply(f *folder) folderReply {
	r := folderReply{
		ID: f.id, Name: f.name, OrderIndex: slices.Index(c.siblingFolders(f), f), Space: c.ref(&f.space.place),
		Archived: f.archived, Statuses: []*status{}, Lists: []listReply{}, PermissionLevel: fullAccess,
	}
	if f.parent.kind == kindFolder {
		r.ParentFolder = f.parent.id
	}
	for _, l := range where(c.lists, func(l *list) bool { return l.folder == f && !l.archived && c.sees(&l.place) }) {
		nested := c.listReply(l)
		nested.Folder, nested.Content, nested.Statuses = placeRef{}, nil, l.statuses()
		r.Lists = append(r.Lists, nested)
		r.TaskCount += nested.TaskCount
	}
	return r
}

func getFolders(c *call) any {
	in := c.place()
	folders := where(c.folders, func(f *folder) bool { return f.within(in.id) && c.listed(&f.place) })
	return keyed("folders", each.Of(folders, c.folderReply))
}

func getFolder(c *call) any {
	f := c.folder()
	r := c.folderReply(f)
	if c.flag("include_subfolders") {
		r.Folders = each.Of(c.subfolders(f), c.folderReply)
	}
	return r
}

func (c *call) createFolder() *folder {
	sp := c.space()
	body := decode[struct {
		Name   string
		Parent string `json:"parent_folder_id"`
	}](c)
	demandName("Folder", body.Name)
	parent := &sp.place
	if body.Parent != "" {
		parent = &c.parentFolder(body.Parent).place
		demand(parent.within(sp.id), "The parent folder is in another space")
	}
	f := c.newFolder(sp, c.newID(), body.Name)
	f.parent = parent
	return f
}

func updateFolder(c *call) any {
	f := c.folder()
	body := decode[struct {
		Name     string
		Archived optional[bool]
	}](c)
	f.name = cmp.Or(body.Name, f.name)
	body.Archived.apply(&f.archived)
	return c.folderReply(f)
}

func moveFolder(c *call) any {
	f := c.folder()
	body := decode[struct {
		Parent   string `json:"parent_folder_id"`
		Space    string `json:"space_id"`
		Position *int
	}](c)
	demand(body.Parent != "" || body.Space != "" || body.Position != nil, "Give parent_folder_id, space_id or position")
	sp, parent := f.space, f.parent
	if body.Parent != "" {
		to := c.parentFolder(body.Parent)
		demand(to != f && len(c.subfolders(f)) == 0, "Folders nest only one level deep")
		sp, parent = to.space, &to.place
	} else if body.Space != "" {
		sp = c.spaceByID(body.Space)
		parent = &sp.place
	}
	demand(sp.ws == f.ws, "A folder cannot leave its workspace")

	for _, l := range c.lists {
		if sp != f.space && l.within(f.id) {
			l.ownStatuses = l.statuses() // so that its tasks keep theirs
		}
	}
	for _, moved := range append(c.subfolders(f), f) {
		moved.space = sp
	}
	f.parent = parent
	c.folders = without(c.folders, f)
	at := len(c.folders)
	if siblings := c.siblingFolders(f); body.Position != nil && *body.Position < len(siblings) && len(siblings) > 0 {
		at = slices.Index(c.folders, siblings[max(*body.Position, 0)])
	}
	c.folders = slices.Insert(c.folders, at, f)
	return done{}
}
