package clickup

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"strings"
)

// TagService manages the tags of a space, and puts them on tasks.
type TagService struct{ c *Client }

// Tag is a label on a task or a time entry. ClickUp keeps names in lower case.
type Tag struct {
	Raw
	Name       string `json:"name"`
	Foreground string `json:"tag_fg"`
	Background string `json:"tag_bg"`
}

// colored fills in the colours that ClickUp requires.
func (t Tag) colored() Tag {
	return Tag{Name: t.Name, Foreground: cmp.Or(t.Foreground, "#ffffff"), Background: cmp.Or(t.Background, "#7b68ee")}
}

// List returns the tags of a space.
//
// ClickUp operation: GetSpaceTags.
func (s TagService) List(ctx context.Context, spaceID string) ([]Tag, error) {
	return fetch[[]Tag](ctx, s.c.get("/v2/space/{space_id}/tag", spaceID).under("tags"))
}

// Get returns one of the tags of [TagService.List], by its name in any case.
func (s TagService) Get(ctx context.Context, spaceID, name string) (Tag, error) {
	all, err := s.List(ctx, spaceID)
	if err != nil {
		return Tag{}, err
	}
	return pickTag(all, name)
}

func pickTag(all []Tag, name string) (Tag, error) {
	return pick(all, "tag", foldName(name), func(t Tag) string { return foldName(t.Name) })
}

// Create adds a tag to a space. Only its name is required.
//
// ClickUp operation: CreateSpaceTag.
func (s TagService) Create(ctx context.Context, spaceID string, tag Tag) error {
	return s.c.post("/v2/space/{space_id}/tag", spaceID).needs("name", tag.Name).body(map[string]Tag{"tag": tag.colored()}).do(ctx)
}

// TagUpdate is a change to a tag.
type TagUpdate struct {
	Name       Optional[string] `json:"name,omitzero"`
	Foreground Optional[string] `json:"fg_color,omitzero"`
	Background Optional[string] `json:"bg_color,omitzero"`
}

// over fills in what u leaves alone.
func (u TagUpdate) over(now Tag) TagUpdate {
	now = now.colored()
	return TagUpdate{cmp.Or(u.Name, Set(now.Name)), cmp.Or(u.Foreground, Set(now.Foreground)), cmp.Or(u.Background, Set(now.Background))}
}

// Update renames or recolours a tag. ClickUp wants every field, so the tag is read first.
// It is read back too, since ClickUp's reference names the colours in two ways.
//
// ClickUp operation: EditSpaceTag.
func (s TagService) Update(ctx context.Context, spaceID, name string, update TagUpdate) error {
	if r := s.c.put("/v2/space/{space_id}/tag/{tag_name}", spaceID, name).changes(update); r.err != nil {
		return r.err
	}
	now, err := s.Get(ctx, spaceID, name)
	if err != nil {
		return err
	}
	r := s.c.put("/v2/space/{space_id}/tag/{tag_name}", spaceID, now.Name)
	whole := update.over(now)
	if err := r.body(map[string]TagUpdate{"tag": whole}).do(ctx); err != nil {
		return err
	}
	saved, err := s.Get(ctx, spaceID, whole.Name.value)
	switch {
	case errors.Is(err, ErrNotFound):
		return fmt.Errorf("%w: space %s has no tag %q", ErrIgnored, spaceID, whole.Name.value)
	case err != nil:
		return fmt.Errorf("ClickUp accepted the change to tag %q, but reading it back to check failed: %w", now.Name, err)
	}
	return applied{
		"tag_fg": update.Foreground.IsZero() || strings.EqualFold(update.Foreground.value, saved.Foreground),
		"tag_bg": update.Background.IsZero() || strings.EqualFold(update.Background.value, saved.Background),
	}.check("tag", saved.Name, saved.Raw)
}

// Delete deletes a tag from a space and its tasks. ClickUp wants the whole tag, so it is read first.
//
// ClickUp operation: DeleteSpaceTag.
func (s TagService) Delete(ctx context.Context, spaceID, name string) error {
	now, err := s.Get(ctx, spaceID, name)
	if err != nil {
		return err
	}
	return s.c.delete("/v2/space/{space_id}/tag/{tag_name}", spaceID, now.Name).body(map[string]Tag{"tag": now.colored()}).do(ctx)
}

// Add puts a tag on a task, and creates it in the space if it is new.
//
// ClickUp operation: AddTagToTask.
func (s TagService) Add(ctx context.Context, task TaskRef, name string) error {
	return s.c.post("/v2/task/{task_id}/tag/{tag_name}", task, name).repeat(true).do(ctx)
}

// Remove takes a tag off a task.
//
// ClickUp operation: RemoveTagFromTask.
func (s TagService) Remove(ctx context.Context, task TaskRef, name string) error {
	return s.c.delete("/v2/task/{task_id}/tag/{tag_name}", task, name).do(ctx)
}
