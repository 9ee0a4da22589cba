package clickup

import (
	"context"
	"net/url"
)

// GroupService manages user groups, which ClickUp's app calls teams.
type GroupService struct{ c *Client }

// Group is a named set of people.
type Group struct {
	Raw
	ID          string `json:"id"`
	WorkspaceID string `json:"team_id"`
	Name        string `json:"name"`
	Handle      string `json:"handle"`
	Initials    string `json:"initials"`
	CreatorID   int64  `json:"userid"`
	DateCreated Time   `json:"date_created"`
	Members     []User `json:"members"`
}

// List returns the groups of a workspace, or only those with the ids given.
//
// ClickUp operation: GetTeams1.
func (s GroupService) List(ctx context.Context, workspaceID string, groupIDs ...string) ([]Group, error) {
	r := s.c.get("/v2/group").needs("team_id", workspaceID).values(url.Values{"team_id": {workspaceID}, "group_ids": groupIDs})
	return fetch[[]Group](ctx, r.under("groups"))
}

// GroupCreate is a group to create. Only Name is required.
type GroupCreate struct {
	Name    string  `json:"name"`
	Handle  string  `json:"handle,omitzero"`
	Members []int64 `json:"members"`
}

// Create adds a group to a workspace.
//
// ClickUp operation: CreateUserGroup.
func (s GroupService) Create(ctx context.Context, workspaceID string, group GroupCreate) (Group, error) {
	group.Members = orEmpty(group.Members)
	made, err := fetch[Group](ctx, s.c.post("/v2/team/{team_id}/group", workspaceID).needs("name", group.Name).body(group))
	if err != nil {
		return made, err
	}
	return made, made.checkMembers(Change[int64]{Add: group.Members})
}

// GroupUpdate is a change to a group.
type GroupUpdate struct {
	Name    Optional[string] `json:"name,omitzero"`
	Handle  Optional[string] `json:"handle,omitzero"`
	Members Change[int64]    `json:"members,omitzero"`
}

// Update changes a group.
//
// ClickUp operation: UpdateTeam.
func (s GroupService) Update(ctx context.Context, groupID string, update GroupUpdate) (Group, error) {
	group, err := fetch[Group](ctx, s.c.put("/v2/group/{group_id}", groupID).changes(update))
	if err != nil {
		return group, err
	}
	return group, group.checkMembers(update.Members)
}

func (g Group) checkMembers(want Change[int64]) error {
	return applied{"members": showsChange(want, g.Members, userID)}.check("group", g.ID, g.Raw)
}

// Delete deletes a group. Its members stay in the workspace.
//
// ClickUp operation: DeleteTeam.
func (s GroupService) Delete(ctx context.Context, groupID string) error {
	return s.c.delete("/v2/group/{group_id}", groupID).do(ctx)
}
