package clickuptest

import (
	"cmp"
	"strings"
)

func tagRoutes() routes {
	return routes{
		"GET /v2/space/{space}/tag":          func(c *call) any { return keyed("tags", orEmpty(c.space().tags)) },
		"POST /v2/space/{space}/tag":         createTag,
		"PUT /v2/space/{space}/tag/{tag}":    updateTag,
		"DELETE /v2/space/{space}/tag/{tag}": deleteTag,
		"POST /v2/task/{task}/tag/{tag}":     tagTask,
		"DELETE /v2/task/{task}/tag/{tag}":   untagTask,
	}
}

type tag struct {
	Name       string `json:"name"`
	Foreground string `json:"tag_fg"`
	Background string `json:"tag_bg"`
	Creator    int64  `json:"creator"`
	deleted    bool
}

func (t *tag) exists() bool { return !t.deleted }

func findTag(tags []*tag, name string) *tag {
	return find(tags, func(t *tag) bool { return t.exists() && strings.EqualFold(t.Name, name) })
}

// ensureTag returns the tag of that name in tags, adding it if need be.
func (c *call) ensureTag(tags *[]*tag, want tag) *tag {
	demandName("Tag", want.Name)
	t := findTag(*tags, want.Name)
	if t == nil {
		t = &tag{Name: strings.ToLower(want.Name), Foreground: "#ffffff", Background: "#7c4dff", Creator: c.user.ID}
		*tags = append(*tags, t)
	}
	t.Foreground, t.Background = cmp.Or(want.Foreground, t.Foreground), cmp.Or(want.Background, t.Background)
	return t
}

func (c *call) addTags(t *task, names ...string) {
	for _, name := range names {
		if findTag(t.tags, name) == nil {
			t.tags = with(t.tags, c.ensureTag(&t.list.folder.space.tags, tag{Name: name}))
		}
	}
}

func createTag(c *call) any {
	c.ensureTag(&c.space().tags, decode[struct{ Tag tag }](c).Tag)
	return done{}
}

// tagEdit names the colours differently from everywhere else.
type tagEdit struct {
	Name       string `json:"name"`
	Foreground string `json:"fg_color"`
	Background string `json:"bg_color"`
}

func updateTag(c *call) any {
	t, edit := found(findTag(c.space().tags, c.params["tag"]), "Tag"), decode[struct{ Tag tagEdit }](c).Tag
	t.Name = cmp.Or(strings.ToLower(edit.Name), t.Name)
	t.Foreground, t.Background = cmp.Or(edit.Foreground, t.Foreground), cmp.Or(edit.Background, t.Background)
	return keyed("tag", tagEdit{t.Name, t.Foreground, t.Background})
}

func deleteTag(c *call) any {
	sp := c.space()
	if t := findTag(sp.tags, c.params["tag"]); t != nil {
		t.deleted, sp.tags = true, without(sp.tags, t)
	}
	return done{}
}

func tagTask(c *call) any {
	c.editTagsOrFields(c.task(), func(t *task) { c.addTags(t, c.params["tag"]) })
	return done{}
}

func untagTask(c *call) any {
	c.editTagsOrFields(c.task(), func(t *task) { t.tags = without(t.tags, findTag(t.tags, c.params["tag"])) })
	return done{}
}
