package clickup

import (
	"context"
	"slices"
)

// AccessUpdate changes who can reach something.
type AccessUpdate struct {
	Private Optional[bool] `json:"private,omitzero"`
	Entries []AccessEntry  `json:"entries,omitempty"`
}

// AccessEntry is what one user or group may do.
type AccessEntry struct {
	Kind  string      `json:"kind"` // user or group
	ID    string      `json:"id"`
	Level AccessLevel `json:"permission_level"`
	// These say where inherited access comes from.
	FromGroupID    string `json:"from_group_id,omitzero"`
	FromParentType string `json:"from_parent_type,omitzero"`
	FromParentID   string `json:"from_parent_id,omitzero"`
	Calculated     bool   `json:"calculated,omitzero"`
}

// AccessLevel is a [Permission] as v3 numbers it.
type AccessLevel int

// The levels.
const (
	AccessNone    AccessLevel = 0 // takes access away
	AccessRead    AccessLevel = 1
	AccessComment AccessLevel = 3
	AccessEdit    AccessLevel = 4
	AccessCreate  AccessLevel = 5
)

// MarshalJSON writes the number, or null for none.
func (l AccessLevel) MarshalJSON() ([]byte, error) { return given(int(l)).MarshalJSON() }

// UpdateAccess changes the privacy and sharing of an object, whose type is a word such
// as space, folder, list, task or doc. Sharing can add to the workspace's bill.
//
// ClickUp operation: publicPatchAcl.
func (s WorkspaceService) UpdateAccess(ctx context.Context, workspaceID, objectType, objectID string, update AccessUpdate) error {
	r := s.c.patch("/v3/workspaces/{workspace_id}/{object_type}/{object_id}/acls", workspaceID, objectType, objectID)
	for _, entry := range update.Entries {
		r = r.needs("an entry's id", entry.ID).needs("an entry's kind", entry.Kind).fail(oneOf("kind", entry.Kind, "user", "group"))
		if !slices.Contains([]AccessLevel{AccessNone, AccessRead, AccessComment, AccessEdit, AccessCreate}, entry.Level) {
			r = r.fail(invalidf("permission level %d does not exist: use 1 (read), 3 (comment), 4 (edit) or 5 (create)", entry.Level))
		}
	}
	return r.changes(update).do(ctx)
}
