package clickup

import (
	"cmp"
	"context"
	"slices"
)

// GoalService reads and writes goals and their key results, which ClickUp's app calls targets.
type GoalService struct{ c *Client }

// Goal is an objective that key results measure.
type Goal struct {
	Raw
	ID               string            `json:"id"`
	PrettyID         string            `json:"pretty_id"`
	WorkspaceID      string            `json:"team_id"`
	FolderID         string            `json:"folder_id"`
	Name             string            `json:"name"`
	Description      string            `json:"description"`
	Color            string            `json:"color"`
	Private          bool              `json:"private"`
	Archived         bool              `json:"archived"`
	CreatorID        int64             `json:"creator"`
	MultipleOwners   bool              `json:"multiple_owners"`
	Owners           []User            `json:"owners"`
	Members          []User            `json:"members"`
	DateCreated      Time              `json:"date_created"`
	StartDate        Time              `json:"start_date"`
	DueDate          Time              `json:"due_date"`
	PercentCompleted float64           `json:"percent_completed"` // from 0 to 1
	KeyResultCount   int               `json:"key_result_count"`
	KeyResults       []KeyResult       `json:"key_results"` // only from Get
	History          []KeyResultChange `json:"history"`
	URL              string            `json:"pretty_url"`
}

// KeyResult is one measure of a goal.
type KeyResult struct {
	Raw
	ID               string          `json:"id"`
	GoalID           string          `json:"goal_id"`
	Name             string          `json:"name"`
	Type             string          `json:"type"`
	Unit             string          `json:"unit"`
	StepsStart       float64         `json:"steps_start"`
	StepsEnd         float64         `json:"steps_end"`
	StepsCurrent     float64         `json:"steps_current"`
	PercentCompleted float64         `json:"percent_completed"` // from 0 to 1
	Completed        bool            `json:"completed"`
	Owners           []User          `json:"owners"`
	TaskIDs          []string        `json:"task_ids"`
	ListIDs          []string        `json:"subcategory_ids"`
	LastAction       KeyResultChange `json:"last_action"`
}

// KeyResultChange is a report of progress.
type KeyResultChange struct {
	ID          string  `json:"id"`
	KeyResultID string  `json:"key_result_id"`
	UserID      int64   `json:"userid"`
	Note        string  `json:"note"`
	Date        Time    `json:"date_modified"`
	StepsBefore float64 `json:"steps_before"`
	StepsTaken  float64 `json:"steps_taken"`
}

// GoalQuery selects goals.
type GoalQuery struct {
	IncludeCompleted bool `url:"include_completed"`
}

// List returns the goals of a workspace, with those that are in goal folders.
//
// ClickUp operation: GetGoals.
func (s GoalService) List(ctx context.Context, workspaceID string, query GoalQuery) ([]Goal, error) {
	type folder struct {
		Goals   []Goal   `json:"goals"`
		Folders []folder `json:"folders"`
	}
	r := s.c.get("/v2/team/{team_id}/goal", workspaceID).query(query)
	top, err := fetch[folder](ctx, r.with("goals"))
	for _, f := range top.Folders {
		for _, goal := range f.Goals {
			if !slices.ContainsFunc(top.Goals, func(g Goal) bool { return g.ID == goal.ID }) {
				top.Goals = append(top.Goals, goal)
			}
		}
	}
	return top.Goals, err
}

// Get returns a goal with its key results.
//
// ClickUp operation: GetGoal.
func (s GoalService) Get(ctx context.Context, goalID string) (Goal, error) {
	return fetch[Goal](ctx, s.c.get("/v2/goal/{goal_id}", goalID).under("goal"))
}

// GoalCreate is a goal to create. Only Name is required.
type GoalCreate struct {
	Name           string  `json:"name"`
	Description    string  `json:"description,omitzero"`
	DueDate        Time    `json:"due_date,omitzero"`
	Color          string  `json:"color,omitzero"`
	Owners         []int64 `json:"owners,omitempty"`
	MultipleOwners bool    `json:"multiple_owners"` // implied by several Owners
}

// Create adds a goal to a workspace.
//
// ClickUp operation: CreateGoal.
func (s GoalService) Create(ctx context.Context, workspaceID string, goal GoalCreate) (Goal, error) {
	goal.MultipleOwners = goal.MultipleOwners || len(goal.Owners) > 1
	made, err := fetch[Goal](ctx, s.c.post("/v2/team/{team_id}/goal", workspaceID).needs("name", goal.Name).body(goal).under("goal"))
	if err != nil {
		return made, err
	}
	return made, applied{
		"due_date": showsDate(given(goal.DueDate), false, made.DueDate),
		"owners":   showsChange(Change[int64]{Add: goal.Owners}, made.Owners, userID),
	}.check("new goal", made.ID, made.Raw)
}

// GoalUpdate is a change to a goal.
type GoalUpdate struct {
	Name         Optional[string] `json:"name,omitzero"`
	Description  Optional[string] `json:"description,omitzero"`
	DueDate      Optional[Time]   `json:"due_date,omitzero"`
	Color        Optional[string] `json:"color,omitzero"`
	AddOwners    []int64          `json:"add_owners,omitempty"`
	RemoveOwners []int64          `json:"rem_owners,omitempty"`
}

// Update changes what update sets. ClickUp wants the name and the description,
// so without both the goal is read first.
//
// ClickUp operation: UpdateGoal.
func (s GoalService) Update(ctx context.Context, goalID string, update GoalUpdate) (Goal, error) {
	r := s.c.put("/v2/goal/{goal_id}", goalID).changes(update).under("goal")
	if r.err == nil && (update.Name.IsZero() || update.Description.IsZero()) {
		now, err := s.Get(ctx, goalID)
		if err != nil {
			return Goal{}, err
		}
		update.Name, update.Description = cmp.Or(update.Name, Set(now.Name)), cmp.Or(update.Description, Set(now.Description))
	}
	goal, err := fetch[Goal](ctx, r.body(update))
	if err != nil {
		return goal, err
	}
	return goal, applied{
		"due_date": showsDate(update.DueDate, false, goal.DueDate),
		"owners":   showsChange(Change[int64]{update.AddOwners, update.RemoveOwners}, goal.Owners, userID),
	}.check("goal", goalID, goal.Raw)
}

// Delete deletes a goal and its key results.
//
// ClickUp operation: DeleteGoal.
func (s GoalService) Delete(ctx context.Context, goalID string) error {
	return s.c.delete("/v2/goal/{goal_id}", goalID).do(ctx)
}

// KeyResultCreate is a key result to create. Name and Type are required.
type KeyResultCreate struct {
	Name       string    `json:"name"`
	Type       string    `json:"type"` // number, currency, boolean, percentage or automatic
	StepsStart float64   `json:"steps_start"`
	StepsEnd   float64   `json:"steps_end"`
	Unit       string    `json:"unit"`
	Owners     []int64   `json:"owners"`
	Tasks      []TaskRef `json:"task_ids"` // what an automatic one counts
	ListIDs    []string  `json:"list_ids"`
}

// AddKeyResult adds a key result to a goal.
//
// ClickUp operation: CreateKeyResult.
func (s GoalService) AddKeyResult(ctx context.Context, goalID string, result KeyResultCreate) (KeyResult, error) {
	result.Owners, result.Tasks, result.ListIDs = orEmpty(result.Owners), orEmpty(result.Tasks), orEmpty(result.ListIDs)
	r := s.c.post("/v2/goal/{goal_id}/key_result", goalID).about(result.Tasks...).nativeOnly().needs("name", result.Name)
	r = r.needs("type", result.Type).fail(oneOf("type", result.Type, "number", "currency", "boolean", "percentage", "automatic"))
	return fetch[KeyResult](ctx, r.body(result).under("key_result"))
}

// KeyResultUpdate is a change to a key result.
type KeyResultUpdate struct {
	StepsCurrent Optional[float64] `json:"steps_current,omitzero"`
	Note         Optional[string]  `json:"note,omitzero"`
	// ClickUp does not document these two, so the reply is checked for them.
	Name Optional[string] `json:"name,omitzero"`
	Unit Optional[string] `json:"unit,omitzero"`
}

// UpdateKeyResult reports progress. Each call adds to the goal's history.
//
// ClickUp operation: EditKeyResult.
func (s GoalService) UpdateKeyResult(ctx context.Context, keyResultID string, update KeyResultUpdate) (KeyResult, error) {
	r := s.c.put("/v2/key_result/{key_result_id}", keyResultID).changes(update).repeat(false)
	update.Note = cmp.Or(update.Note, Set(""))
	result, err := fetch[KeyResult](ctx, r.body(update).under("key_result"))
	if err != nil {
		return result, err
	}
	return result, applied{
		"steps_current": shows(update.StepsCurrent, result.StepsCurrent),
		"name":          shows(update.Name, result.Name),
		"unit":          shows(update.Unit, result.Unit),
	}.check("key result", keyResultID, result.Raw)
}

// DeleteKeyResult deletes a key result.
//
// ClickUp operation: DeleteKeyResult.
func (s GoalService) DeleteKeyResult(ctx context.Context, keyResultID string) error {
	return s.c.delete("/v2/key_result/{key_result_id}", keyResultID).do(ctx)
}
