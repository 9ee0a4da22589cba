package clickup

import (
	"context"
	"fmt"
)

// FolderService reads and writes folders, which parts of the API call projects.
type FolderService struct{ c *Client }

// Folder holds lists.
type Folder struct {
	Raw
	ID               string    `json:"id"`
	Name             string    `json:"name"`
	OrderIndex       float64   `json:"orderindex"`
	Hidden           bool      `json:"hidden"`
	Archived         bool      `json:"archived"`
	TaskCount        int       `json:"task_count"`
	Space            Container `json:"space"`
	ParentFolderID   string    `json:"parent_folder"`
	OverrideStatuses bool      `json:"override_statuses"`
	Statuses         []Status  `json:"statuses"`
	Lists            []List    `json:"lists"`
	Folders          []Folder  `json:"folders"` // with [FolderOptions.Subfolders]
	PermissionLevel  string    `json:"permission_level"`
}

// List returns the folders of a space, subfolders among them, with their lists.
//
// ClickUp operation: GetFolders.
func (s FolderService) List(ctx context.Context, spaceID string, which Listing) ([]Folder, error) {
	return fetch[[]Folder](ctx, s.c.get("/v2/space/{space_id}/folder", spaceID).query(which).under("folders"))
}

// ListAll returns the folders of every space in one request, with their lists.
// ClickUp does not document this endpoint, so be ready to fall back on [FolderService.List].
func (s FolderService) ListAll(ctx context.Context, workspaceID string) ([]Folder, error) {
	return fetch[[]Folder](ctx, s.c.get("/v2/team/{team_id}/folder", workspaceID).under("folders"))
}

// FolderOptions asks for more of a folder.
type FolderOptions struct {
	Subfolders bool `url:"include_subfolders"`
}

// Get returns a folder.
//
// ClickUp operation: GetFolder.
func (s FolderService) Get(ctx context.Context, folderID string, opts FolderOptions) (Folder, error) {
	return fetch[Folder](ctx, s.c.get("/v2/folder/{folder_id}", folderID).query(opts))
}

// FolderCreate is a folder to create. Only Name is required.
type FolderCreate struct {
	Name           string `json:"name"`
	ParentFolderID string `json:"parent_folder_id,omitzero"`
}

// Create adds a folder to a space.
//
// ClickUp operation: CreateFolder.
func (s FolderService) Create(ctx context.Context, spaceID string, folder FolderCreate) (Folder, error) {
	made, err := fetch[Folder](ctx, s.c.post("/v2/space/{space_id}/folder", spaceID).needs("name", folder.Name).body(folder))
	if err == nil && !shows(given(folder.ParentFolderID), made.ParentFolderID) {
		err = &IgnoredError{Kind: "folder", ID: made.ID, Fields: []string{"parent_folder_id"}}
	}
	return made, err
}

// Rename renames a folder, which is all that ClickUp's update can do.
//
// ClickUp operation: UpdateFolder.
func (s FolderService) Rename(ctx context.Context, folderID, name string) (Folder, error) {
	return fetch[Folder](ctx, s.c.put("/v2/folder/{folder_id}", folderID).needs("name", name).body(named{name}))
}

// named is a body that holds only a name.
type named struct {
	Name string `json:"name"`
}

// FolderMove says where a folder goes.
type FolderMove struct {
	SpaceID        string        `json:"space_id,omitzero"`
	ParentFolderID string        `json:"parent_folder_id,omitzero"`
	Position       Optional[int] `json:"position,omitzero"`
	// TaskTypes maps the ids of task types in the folder to those that they become.
	TaskTypes map[int64]int64 `json:"custom_type_map,omitempty"`
}

// Move puts a folder in another space, folder or position. ClickUp's
// reply says nothing, so the folder is read back to see that it moved.
//
// ClickUp operation: MoveFolder.
func (s FolderService) Move(ctx context.Context, folderID string, move FolderMove) error {
	if err := s.c.put("/v2/folder/{folder_id}/position", folderID).changes(move).do(ctx); err != nil {
		return err
	}
	now, err := s.Get(ctx, folderID, FolderOptions{})
	if err != nil {
		return fmt.Errorf("ClickUp accepted the move of folder %s, but reading it back to check failed: %w", folderID, err)
	}
	if !shows(given(move.SpaceID), now.Space.ID) || !shows(given(move.ParentFolderID), now.ParentFolderID) {
		return fmt.Errorf("%w: folder %s is in space %s, with the parent folder %q", ErrIgnored, folderID, now.Space.ID, now.ParentFolderID)
	}
	return nil
}

// Delete deletes a folder and all that is in it.
//
// ClickUp operation: DeleteFolder.
func (s FolderService) Delete(ctx context.Context, folderID string) error {
	return s.c.delete("/v2/folder/{folder_id}", folderID).do(ctx)
}
