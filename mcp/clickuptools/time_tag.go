package clickuptools

import (
	"context"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

var timeTags = def[inWorkspace]{
	Name: "clickup_time_tags", Group: "time", Class: tool.Read,
	Description: "List the tags used on time entries.",
	Columns:     "name",
	Run: func(ctx context.Context, c *call, a inWorkspace) (tool.Result, error) {
		return many(c.TimeEntries.Tags(ctx, a.Workspace.ID))
	},
}

type timeTaggingArgs struct {
	inWorkspace
	Entries []string `json:"entry_ids" required:"" cli:"entry-id" help:"Time entry ids"`
	Tags    []string `json:"tag_names" required:"" cli:"tag" help:"Tags"`
}

var timeAddTags = def[timeTaggingArgs]{
	Name: "clickup_time_add_tags", Group: "time", Class: tool.Write,
	Description: "Put tags on time entries. They are separate from task tags.",
	Run: func(ctx context.Context, c *call, a timeTaggingArgs) (tool.Result, error) {
		known, err := c.TimeEntries.Tags(ctx, a.Workspace.ID)
		if err != nil {
			return tool.Result{}, err
		}
		// ClickUp wants colours with each tag, so one that exists is sent with its own.
		tags := each.Of(a.Tags, func(name string) clickup.Tag {
			if i := slices.IndexFunc(known, func(t clickup.Tag) bool { return strings.EqualFold(t.Name, name) }); i >= 0 {
				return known[i]
			}
			return clickup.Tag{Name: name}
		})
		return done(c.TimeEntries.AddTags(ctx, a.Workspace.ID, a.Entries, tags...), "Tags added")
	},
}

var timeRemoveTags = def[timeTaggingArgs]{
	Name: "clickup_time_remove_tags", Group: "time", Class: tool.Destructive,
	Description: "Take tags off time entries.",
	Run: func(ctx context.Context, c *call, a timeTaggingArgs) (tool.Result, error) {
		names, err := c.names.TimeTags(ctx, a.Tags...)
		if err == nil {
			err = c.TimeEntries.RemoveTags(ctx, a.Workspace.ID, a.Entries, names...)
		}
		return done(err, "Tags removed")
	},
}

type timeRenameTagArgs struct {
	inWorkspace
	Name    string `json:"name" required:"" help:"The tag"`
	NewName string `json:"new_name" required:"" help:"New name"`
	tagColors
}

var timeRenameTag = def[timeRenameTagArgs]{
	Name: "clickup_time_rename_tag", Group: "time", Class: tool.Write,
	Description: "Rename a tag on all time entries.",
	Run: func(ctx context.Context, c *call, a timeRenameTagArgs) (tool.Result, error) {
		names, err := c.names.TimeTags(ctx, a.Name)
		if err == nil {
			err = c.TimeEntries.UpdateTag(ctx, a.Workspace.ID, names[0], a.update(a.NewName))
		}
		return done(err, "Tag '%s' renamed to '%s'", a.Name, a.NewName)
	},
}
