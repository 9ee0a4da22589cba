package clickuptools

import (
	"context"
	"slices"
	"strconv"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func folderTools() group {
	return group{folderList, folderGet, folderCreate, folderUpdate, folderMove, folderDelete}
}

const folderColumns = "id,name,task_count,list_count,parent_folder"

func folderRow(f clickup.Folder) compact.Row {
	return compact.Row{JSON: f.JSON(), Computed: []compact.Cell{{Key: "list_count", Text: strconv.Itoa(len(f.Lists))}}}
}

type folderListArgs struct {
	Space    space  `json:"space_id" required:""`
	Parent   folder `json:"parent_folder_id" cli:"parent" help:"Only this folder's subfolders"`
	Archived bool   `json:"archived" help:"Archived ones instead"`
}

var folderList = def[folderListArgs]{
	Name: "clickup_folder_list", Group: "folder", Class: tool.Read,
	Description: "List a space's folders and subfolders.",
	Columns:     folderColumns,
	Run: func(ctx context.Context, c *call, a folderListArgs) (tool.Result, error) {
		folders, err := c.Folders.List(ctx, a.Space.ID, clickup.Listing{Archived: a.Archived})
		if a.Parent.given() {
			folders = slices.DeleteFunc(folders, func(f clickup.Folder) bool { return f.ParentFolderID != a.Parent.ID })
		}
		return leavingOut(rowsBy(folderRow, folders...), when(!a.Archived, archivedOnes(ctx, "folders"))), err
	},
}

type folderArgs struct {
	Folder folder `json:"folder_id" required:"" cli:"<ID>"`
}

var folderGet = def[folderArgs]{
	Name: "clickup_folder_get", Group: "folder", Class: tool.Read,
	Description: "Get a folder with its lists.",
	Columns:     folderColumns + ",lists.name?",
	Run: func(ctx context.Context, c *call, a folderArgs) (tool.Result, error) {
		found, err := c.Folders.Get(ctx, a.Folder.ID, clickup.FolderOptions{})
		result := rowsBy(folderRow, found)
		result.Columns = columnsIf(map[string]bool{"archived": found.Archived})
		return result, err
	},
}

type folderCreateArgs struct {
	Space  space  `json:"space_id" required:""`
	Name   string `json:"name" required:"" help:"Name"`
	Parent folder `json:"parent_folder_id" cli:"parent" help:"Folder to nest it in"`
}

var folderCreate = def[folderCreateArgs]{
	Name: "clickup_folder_create", Group: "folder", Class: tool.Write,
	Description: "Create a folder in a space, or a subfolder in a folder.",
	Columns:     "id,name",
	Run: func(ctx context.Context, c *call, a folderCreateArgs) (tool.Result, error) {
		return one(c.Folders.Create(ctx, a.Space.ID, clickup.FolderCreate{Name: a.Name, ParentFolderID: a.Parent.ID}))
	},
}

type folderUpdateArgs struct {
	folderArgs
	Name string `json:"name" required:"" help:"New name"`
}

var folderUpdate = def[folderUpdateArgs]{
	Name: "clickup_folder_update", Group: "folder", Class: tool.Write,
	Description: "Rename a folder.",
	Columns:     "id,name",
	Run: func(ctx context.Context, c *call, a folderUpdateArgs) (tool.Result, error) {
		return one(c.Folders.Rename(ctx, a.Folder.ID, a.Name))
	},
}

type folderMoveArgs struct {
	folderArgs
	Space    space  `json:"space_id" xor:"to" help:"To this space"`
	Parent   folder `json:"parent_folder_id" xor:"to" cli:"parent" help:"Or into this folder"`
	Position *int   `json:"position" min:"0" help:"Among its siblings; 0 is first"`
}

var folderMove = def[folderMoveArgs]{
	Name: "clickup_folder_move", Group: "folder", Class: tool.Write,
	Description: "Move a folder to another space or folder, or reorder it.",
	Run: func(ctx context.Context, c *call, a folderMoveArgs) (tool.Result, error) {
		move := clickup.FolderMove{SpaceID: a.Space.ID, ParentFolderID: a.Parent.ID, Position: clickup.SetIf(a.Position)}
		return done(c.Folders.Move(ctx, a.Folder.ID, move), "Folder %s moved", a.Folder.ID)
	},
}

var folderDelete = def[folderArgs]{
	Name: "clickup_folder_delete", Group: "folder", Class: tool.Destructive,
	Description: "Delete a folder and all its lists and tasks.",
	Run: func(ctx context.Context, c *call, a folderArgs) (tool.Result, error) {
		return done(c.Folders.Delete(ctx, a.Folder.ID), "Folder %s deleted", a.Folder.ID)
	},
}
