package clickup

import (
	"context"
	"slices"
)

// ChecklistService writes the checklists of tasks. To read them, get the task.
type ChecklistService struct{ c *Client }

// Checklist is a list of things to tick off in a task.
type Checklist struct {
	Raw
	ID         string          `json:"id"`
	TaskID     string          `json:"task_id"`
	Name       string          `json:"name"`
	OrderIndex float64         `json:"orderindex"`
	Resolved   int             `json:"resolved"`
	Unresolved int             `json:"unresolved"`
	Items      []ChecklistItem `json:"items"`
}

// ChecklistItem is one thing to tick off.
type ChecklistItem struct {
	Raw
	ID          string          `json:"id"`
	Name        string          `json:"name"`
	OrderIndex  float64         `json:"orderindex"`
	Resolved    bool            `json:"resolved"`
	Assignee    User            `json:"assignee"`
	Parent      string          `json:"parent"`
	Children    []ChecklistItem `json:"children"`
	DateCreated Time            `json:"date_created"`
}

// AllItems returns the items at every depth.
func (c Checklist) AllItems() []ChecklistItem {
	items := slices.Clone(c.Items)
	for i := 0; i < len(items); i++ {
		for _, child := range items[i].Children {
			// ClickUp may list a nested item at the top as well, and here by its id alone.
			if child.Name != "" && !slices.ContainsFunc(items, func(item ChecklistItem) bool { return item.ID == child.ID }) {
				items = append(items, child)
			}
		}
	}
	return items
}

// Newest returns the item that was added last, which after [ChecklistService.AddItem] is the new one.
func (c Checklist) Newest() (newest ChecklistItem) {
	for _, item := range c.Items {
		if !item.DateCreated.Before(newest.DateCreated.Time) {
			newest = item
		}
	}
	return newest
}

// Create adds a checklist to a task.
//
// ClickUp operation: CreateChecklist.
func (s ChecklistService) Create(ctx context.Context, task TaskRef, name string) (Checklist, error) {
	return fetch[Checklist](ctx, s.c.post("/v2/task/{task_id}/checklist", task).needs("name", name).body(named{name}).under("checklist"))
}

// ChecklistUpdate is a change to a checklist.
type ChecklistUpdate struct {
	Name     Optional[string] `json:"name,omitzero"`
	Position Optional[int]    `json:"position,omitzero"` // 0 is the top
}

// Update renames or moves a checklist.
//
// ClickUp operation: EditChecklist.
func (s ChecklistService) Update(ctx context.Context, checklistID string, update ChecklistUpdate) error {
	return s.c.put("/v2/checklist/{checklist_id}", checklistID).changes(update).do(ctx)
}

// Delete deletes a checklist and its items.
//
// ClickUp operation: DeleteChecklist.
func (s ChecklistService) Delete(ctx context.Context, checklistID string) error {
	return s.c.delete("/v2/checklist/{checklist_id}", checklistID).do(ctx)
}

// ChecklistItemCreate is an item to add. Only Name is required.
type ChecklistItemCreate struct {
	Name     string `json:"name"`
	Assignee int64  `json:"assignee,omitzero"`
}

// AddItem adds an item, and returns the whole checklist.
//
// ClickUp operation: CreateChecklistItem.
func (s ChecklistService) AddItem(ctx context.Context, checklistID string, item ChecklistItemCreate) (Checklist, error) {
	r := s.c.post("/v2/checklist/{checklist_id}/checklist_item", checklistID)
	checklist, err := fetch[Checklist](ctx, r.needs("name", item.Name).body(item).under("checklist"))
	if err != nil {
		return checklist, err
	}
	made := checklist.Newest()
	return checklist, applied{"assignee": shows(given(item.Assignee), made.Assignee.ID)}.check("new checklist item", made.ID, made.Raw)
}

// ChecklistItemUpdate is a change to an item.
type ChecklistItemUpdate struct {
	Name     Optional[string] `json:"name,omitzero"`
	Resolved Optional[bool]   `json:"resolved,omitzero"`
	Assignee Optional[int64]  `json:"assignee,omitzero" null:"clears"`
	Parent   Optional[string] `json:"parent,omitzero" null:"clears"` // the item to nest it under
}

// UpdateItem changes an item, and returns the whole checklist.
//
// ClickUp operation: EditChecklistItem.
func (s ChecklistService) UpdateItem(ctx context.Context, checklistID, itemID string, update ChecklistItemUpdate) (Checklist, error) {
	r := s.c.put("/v2/checklist/{checklist_id}/checklist_item/{checklist_item_id}", checklistID, itemID)
	checklist, err := fetch[Checklist](ctx, r.changes(update).under("checklist"))
	if err != nil {
		return checklist, err
	}
	item, err := pick(checklist.AllItems(), "checklist item", itemID, func(item ChecklistItem) string { return item.ID })
	if err != nil {
		return checklist, err
	}
	return checklist, applied{
		"resolved": shows(update.Resolved, item.Resolved),
		"assignee": shows(update.Assignee, item.Assignee.ID),
		"parent":   shows(update.Parent, item.Parent),
	}.check("checklist item", itemID, item.Raw)
}

// DeleteItem deletes an item.
//
// ClickUp operation: DeleteChecklistItem.
func (s ChecklistService) DeleteItem(ctx context.Context, checklistID, itemID string) error {
	return s.c.delete("/v2/checklist/{checklist_id}/checklist_item/{checklist_item_id}", checklistID, itemID).do(ctx)
}
