package clickup

import (
	"context"
)

// Tags returns the tags that a workspace has used on time entries.
//
// ClickUp operation: Getalltagsfromtimeentries.
func (s TimeEntryService) Tags(ctx context.Context, workspaceID string) ([]Tag, error) {
	return fetch[[]Tag](ctx, s.c.get(timeEntries+"/tags", workspaceID).under("data"))
}

// AddTags puts tags on entries. Only their names are required.
//
// ClickUp operation: Addtagsfromtimeentries.
func (s TimeEntryService) AddTags(ctx context.Context, workspaceID string, entryIDs []string, tags ...Tag) error {
	return tagEntries(ctx, s.c.post(timeEntries+"/tags", workspaceID), entryIDs, coloredTags(tags))
}

// RemoveTags takes tags off entries.
//
// ClickUp operation: Removetagsfromtimeentries.
func (s TimeEntryService) RemoveTags(ctx context.Context, workspaceID string, entryIDs []string, names ...string) error {
	return tagEntries(ctx, s.c.delete(timeEntries+"/tags", workspaceID), entryIDs, namedTags(names))
}

func tagEntries[T any](ctx context.Context, r request, entryIDs []string, tags []T) error {
	if len(entryIDs) == 0 || len(tags) == 0 {
		return invalidf("give at least one time entry and one tag")
	}
	return r.body(struct {
		EntryIDs []string `json:"time_entry_ids"`
		Tags     []T      `json:"tags"`
	}{entryIDs, tags}).do(ctx)
}

// UpdateTag renames or recolours a tag on all entries. ClickUp wants every field, so the tag is read first.
//
// ClickUp operation: Changetagnamesfromtimeentries.
func (s TimeEntryService) UpdateTag(ctx context.Context, workspaceID, name string, update TagUpdate) error {
	r := s.c.put(timeEntries+"/tags", workspaceID).changes(update)
	if r.err != nil {
		return r.err
	}
	all, err := s.Tags(ctx, workspaceID)
	if err != nil {
		return err
	}
	now, err := pickTag(all, name)
	if err != nil {
		return err
	}
	update = update.over(now)
	return r.body(map[string]string{
		"name": now.Name, "new_name": update.Name.value, "tag_fg": update.Foreground.value, "tag_bg": update.Background.value,
	}).do(ctx)
}

func coloredTags(tags []Tag) []Tag {
	colored := make([]Tag, len(tags))
	for i, tag := range tags {
		colored[i] = tag.colored()
	}
	return colored
}

func namedTags(names []string) []named {
	tags := make([]named, len(names))
	for i, name := range names {
		tags[i] = named{name}
	}
	return tags
}
