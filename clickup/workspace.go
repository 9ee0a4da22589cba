package clickup

import (
	"context"
	"fmt"
)

// WorkspaceService reads workspaces, which v2 of the API calls teams.
type WorkspaceService struct{ c *Client }

// Workspace is the top of ClickUp's hierarchy.
type Workspace struct {
	Raw
	ID      string   `json:"id"`
	Name    string   `json:"name"`
	Color   string   `json:"color"`
	Avatar  string   `json:"avatar"`
	Members []Member `json:"members"`
}

// List returns the workspaces that the token reaches, with their members.
//
// ClickUp operation: GetAuthorizedTeams.
func (s WorkspaceService) List(ctx context.Context) ([]Workspace, error) {
	return fetch[[]Workspace](ctx, s.c.get("/v2/team").under("teams"))
}

// Get returns one of the workspaces of [WorkspaceService.List].
func (s WorkspaceService) Get(ctx context.Context, workspaceID string) (Workspace, error) {
	all, err := s.List(ctx)
	if err != nil {
		return Workspace{}, err
	}
	return pick(all, "workspace", workspaceID, func(w Workspace) string { return w.ID })
}

// pick stands in for a read by id where ClickUp has only a listing.
func pick[T any](all []T, kind, wanted string, id func(T) string) (T, error) {
	for _, item := range all {
		if id(item) == wanted {
			return item, nil
		}
	}
	return *new(T), fmt.Errorf("%s %q: %w", kind, wanted, ErrNotFound)
}

// Seats is how many places a workspace has for people.
type Seats struct {
	Raw
	Members struct {
		Filled SeatCount `json:"filled_members_seats"`
		Total  SeatCount `json:"total_member_seats"`
		Empty  SeatCount `json:"empty_member_seats"`
	} `json:"members"`
	Guests struct {
		Filled SeatCount `json:"filled_guest_seats"`
		Total  SeatCount `json:"total_guest_seats"`
		Empty  SeatCount `json:"empty_guest_seats"`
	} `json:"guests"`
}

// SeatCount is a number of seats, or [UnlimitedSeats].
type SeatCount int

// UnlimitedSeats is what ClickUp writes as "Infinity".
const UnlimitedSeats SeatCount = -1

func (n *SeatCount) fromText(text string) bool {
	count, ok := parseInteger(text)
	if text == "Infinity" {
		count, ok = int64(UnlimitedSeats), true
	}
	*n = SeatCount(count)
	return ok
}

// Seats returns the used and free seats of a workspace.
//
// ClickUp operation: GetWorkspaceseats.
func (s WorkspaceService) Seats(ctx context.Context, workspaceID string) (Seats, error) {
	return fetch[Seats](ctx, s.c.get("/v2/team/{team_id}/seats", workspaceID))
}

// Plan is what a workspace pays for.
type Plan struct {
	Raw
	ID   int    `json:"plan_id"`
	Name string `json:"plan_name"`
}

// Plan returns the plan of a workspace.
//
// ClickUp operation: GetWorkspaceplan.
func (s WorkspaceService) Plan(ctx context.Context, workspaceID string) (Plan, error) {
	return fetch[Plan](ctx, s.c.get("/v2/team/{team_id}/plan", workspaceID))
}

// TaskType is a custom task type. The plain task has the id 0 and is not listed.
type TaskType struct {
	Raw
	ID          int64  `json:"id"`
	Name        string `json:"name"`
	NamePlural  string `json:"name_plural"`
	Description string `json:"description"`
}

// TaskTypes returns the custom task types of a workspace.
//
// ClickUp operation: GetCustomItems.
func (s WorkspaceService) TaskTypes(ctx context.Context, workspaceID string) ([]TaskType, error) {
	return fetch[[]TaskType](ctx, s.c.get("/v2/team/{team_id}/custom_item", workspaceID).under("custom_items"))
}

// CustomRole is a role that a workspace defines.
type CustomRole struct {
	Raw
	ID            int64   `json:"id"`
	Name          string  `json:"name"`
	InheritedRole Role    `json:"inherited_role"`
	DateCreated   Time    `json:"date_created"`
	Members       []int64 `json:"members"`
}

// RoleOptions asks for more of each role.
type RoleOptions struct {
	Members bool `url:"include_members"`
}

// Roles returns the custom roles of a workspace.
//
// ClickUp operation: GetCustomRoles.
func (s WorkspaceService) Roles(ctx context.Context, workspaceID string, opts RoleOptions) ([]CustomRole, error) {
	return fetch[[]CustomRole](ctx, s.c.get("/v2/team/{team_id}/customroles", workspaceID).query(opts).under("custom_roles"))
}

// Shared is what has been shared with a person.
type Shared struct {
	Raw
	Tasks   []Task   `json:"tasks"`
	Lists   []List   `json:"lists"`
	Folders []Folder `json:"folders"`
}

// Shared returns what is shared with the caller from places that they cannot otherwise see.
//
// ClickUp operation: SharedHierarchy.
func (s WorkspaceService) Shared(ctx context.Context, workspaceID string) (Shared, error) {
	return fetch[Shared](ctx, s.c.get("/v2/team/{team_id}/shared", workspaceID).under("shared"))
}
