package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func tagTools() group { return group{tagList, tagCreate, tagUpdate, tagDelete} }

const tagColumns = "name,tag_fg,tag_bg"

type tagListArgs struct {
	Space space `json:"space_id" required:""`
}

var tagList = def[tagListArgs]{
	Name: "clickup_tag_list", Group: "tag", Class: tool.Read,
	Description: "List a space's task tags.",
	Columns:     tagColumns,
	Run: func(ctx context.Context, c *call, a tagListArgs) (tool.Result, error) {
		return many(c.Tags.List(ctx, a.Space.ID))
	},
}

type tagColors struct {
	Foreground string `json:"tag_fg" cli:"fg-color" help:"Text #rrggbb"`
	Background string `json:"tag_bg" cli:"bg-color" help:"Background #rrggbb"`
}

func (t tagColors) update(name string) clickup.TagUpdate {
	return clickup.TagUpdate{Name: unlessEmpty(name), Foreground: unlessEmpty(t.Foreground), Background: unlessEmpty(t.Background)}
}

// unlessEmpty is what an update sends for text that cannot be cleared.
func unlessEmpty(text string) clickup.Optional[string] {
	if text == "" {
		return clickup.Optional[string]{}
	}
	return clickup.Set(text)
}

type tagCreateArgs struct {
	tagListArgs
	Name string `json:"name" required:"" help:"Name"`
	tagColors
}

var tagCreate = def[tagCreateArgs]{
	Name: "clickup_tag_create", Group: "tag", Class: tool.Write,
	Description:    "Define a tag in a space. To tag a task use task_add_tag.",
	CommandColumns: tagColumns,
	Run: func(ctx context.Context, c *call, a tagCreateArgs) (tool.Result, error) {
		outcome := "already exists"
		_, err := c.Tags.Get(ctx, a.Space.ID, a.Name)
		switch {
		case errors.Is(err, clickup.ErrNotFound):
			outcome = "created"
			err = c.Tags.Create(ctx, a.Space.ID, clickup.Tag{Name: a.Name, Foreground: a.Foreground, Background: a.Background})
		case err == nil && a.tagColors != tagColors{}:
			outcome = "already existed, and now has these colours"
			err = c.Tags.Update(ctx, a.Space.ID, a.Name, a.update(""))
		}
		if err != nil {
			return tool.Result{}, err
		}
		return c.savedTag(ctx, a.Space.ID, a.Name, outcome)
	},
}

// savedTag confirms a write. A shell shows the tag, which ClickUp's reply does not hold.
func (c *call) savedTag(ctx context.Context, spaceID, name, outcome string) (tool.Result, error) {
	if !tool.IsCommand(ctx) {
		return tool.Messagef("Tag '%s' %s", name, outcome), nil
	}
	result, err := one(c.Tags.Get(ctx, spaceID, name))
	if err != nil {
		err = fmt.Errorf("tag %q %s, but reading it back failed: %w", name, outcome, err)
	}
	return result, err
}

type tagArgs struct {
	tagListArgs
	Tag string `json:"tag_name" required:"" cli:"tag" help:"The tag"`
}

func (a *tagArgs) Resolve(ctx context.Context, c *call) (err error) {
	if err = a.Space.Resolve(ctx, c); err == nil {
		a.Tag, err = c.names.ExistingTag(ctx, resolve.InSpace(a.Space.ID), a.Tag)
	}
	return err
}

type tagUpdateArgs struct {
	tagArgs
	Name string `json:"name" help:"New name"`
	tagColors
}

var tagUpdate = def[tagUpdateArgs]{
	Name: "clickup_tag_update", Group: "tag", Class: tool.Write,
	Description:    "Rename or recolour a tag on all tasks.",
	CommandColumns: tagColumns,
	Run: func(ctx context.Context, c *call, a tagUpdateArgs) (tool.Result, error) {
		if err := c.Tags.Update(ctx, a.Space.ID, a.Tag, a.update(a.Name)); err != nil {
			return tool.Result{}, err
		}
		return c.savedTag(ctx, a.Space.ID, cmp.Or(a.Name, a.Tag), "updated")
	},
}

var tagDelete = def[tagArgs]{
	Name: "clickup_tag_delete", Group: "tag", Class: tool.Destructive,
	Description: "Delete a tag from a space and all its tasks.",
	Run: func(ctx context.Context, c *call, a tagArgs) (tool.Result, error) {
		return done(c.Tags.Delete(ctx, a.Space.ID, a.Tag), "Tag '%s' deleted", a.Tag)
	},
}
