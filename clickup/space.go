package clickup

import (
	"context"
	"fmt"
)

// SpaceService reads and writes spaces.
type SpaceService struct{ c *Client }

// Space holds folders and lists.
type Space struct {
	Raw
	ID                string        `json:"id"`
	Name              string        `json:"name"`
	Color             string        `json:"color"`
	Avatar            string        `json:"avatar"`
	Private           bool          `json:"private"`
	Archived          bool          `json:"archived"`
	AdminCanManage    bool          `json:"admin_can_manage"`
	MultipleAssignees bool          `json:"multiple_assignees"`
	Statuses          []Status      `json:"statuses"`
	Members           []Member      `json:"members"`
	Features          SpaceFeatures `json:"features"`
}

// SpaceFeatures are the ClickApps of a space. A nil one is not reported, or is left alone.
type SpaceFeatures struct {
	DueDates          *DueDatesFeature `json:"due_dates,omitzero"`
	TimeTracking      *Feature         `json:"time_tracking,omitzero"`
	Priorities        *Feature         `json:"priorities,omitzero"`
	Tags              *Feature         `json:"tags,omitzero"`
	TimeEstimates     *Feature         `json:"time_estimates,omitzero"`
	Checklists        *Feature         `json:"checklists,omitzero"`
	CustomFields      *Feature         `json:"custom_fields,omitzero"`
	RemapDependencies *Feature         `json:"remap_dependencies,omitzero"`
	DependencyWarning *Feature         `json:"dependency_warning,omitzero"`
	Portfolios        *Feature         `json:"portfolios,omitzero"`
}

// Feature is a ClickApp that is only on or off.
type Feature struct {
	Enabled bool `json:"enabled"`
}

// DueDatesFeature is how a space treats dates.
type DueDatesFeature struct {
	Enabled            bool `json:"enabled"`
	StartDate          bool `json:"start_date"`
	RemapDueDates      bool `json:"remap_due_dates"`
	RemapClosedDueDate bool `json:"remap_closed_due_date"`
}

// List returns the spaces of a workspace.
//
// ClickUp operation: GetSpaces.
func (s SpaceService) List(ctx context.Context, workspaceID string, which Listing) ([]Space, error) {
	return fetch[[]Space](ctx, s.c.get("/v2/team/{team_id}/space", workspaceID).query(which).under("spaces"))
}

// Get returns a space.
//
// ClickUp operation: GetSpace.
func (s SpaceService) Get(ctx context.Context, spaceID string) (Space, error) {
	return fetch[Space](ctx, s.c.get("/v2/space/{space_id}", spaceID))
}

// SpaceCreate is a space to create. Only Name is required.
type SpaceCreate struct {
	Name              string        `json:"name"`
	MultipleAssignees bool          `json:"multiple_assignees"`
	Features          SpaceFeatures `json:"features"`
	Private           bool          `json:"-"`
}

// Create adds a space to a workspace. ClickUp creates only public ones, so a private one takes
// a second request. If that fails, the space is returned beside the error.
//
// ClickUp operation: CreateSpace.
func (s SpaceService) Create(ctx context.Context, workspaceID string, space SpaceCreate) (Space, error) {
	made, err := fetch[Space](ctx, s.c.post("/v2/team/{team_id}/space", workspaceID).needs("name", space.Name).body(space))
	if err != nil || !space.Private {
		return made, err
	}
	private, err := s.Update(ctx, made.ID, SpaceUpdate{Name: Set(made.Name), Private: Set(true)})
	if err != nil {
		return made, fmt.Errorf("space %s was created, but is not private; update it rather than create another: %w", made.ID, err)
	}
	return private, nil
}

// SpaceUpdate is a change to a space.
type SpaceUpdate struct {
	Name              Optional[string] `json:"name,omitzero"`
	Color             Optional[string] `json:"color,omitzero"`
	Private           Optional[bool]   `json:"private,omitzero"`
	Archived          Optional[bool]   `json:"archived,omitzero"` // not documented, so the reply is checked for it
	AdminCanManage    Optional[bool]   `json:"admin_can_manage,omitzero"`
	MultipleAssignees Optional[bool]   `json:"multiple_assignees,omitzero"`
	Features          SpaceFeatures    `json:"features,omitzero"`
}

// Update changes what update sets. ClickUp wants the name, so without one the space is read first.
//
// ClickUp operation: UpdateSpace.
func (s SpaceService) Update(ctx context.Context, spaceID string, update SpaceUpdate) (Space, error) {
	r := s.c.put("/v2/space/{space_id}", spaceID).changes(update)
	if r.err == nil && update.Name.IsZero() {
		now, err := s.Get(ctx, spaceID)
		if err != nil {
			return Space{}, err
		}
		update.Name = Set(now.Name)
	}
	space, err := fetch[Space](ctx, r.body(update))
	if err != nil {
		return space, err
	}
	return space, applied{
		"private":            shows(update.Private, space.Private),
		"archived":           shows(update.Archived, space.Archived),
		"multiple_assignees": shows(update.MultipleAssignees, space.MultipleAssignees),
	}.check("space", spaceID, space.Raw)
}

// Delete deletes a space and all that is in it.
//
// ClickUp operation: DeleteSpace.
func (s SpaceService) Delete(ctx context.Context, spaceID string) error {
	return s.c.delete("/v2/space/{space_id}", spaceID).do(ctx)
}
