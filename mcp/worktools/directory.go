package worktools

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
)

type personView struct {
	ID    string `json:"id"`
	Name  string `json:"name"`
	Email string `json:"email,omitempty"`
	AI    bool   `json:"ai,omitempty"`
}

type identityView struct {
	personView
	Workspace   string `json:"workspace,omitempty"`
	WorkspaceID string `json:"workspace_id,omitempty"`
	Now         string `json:"now"`
}

var whoami = def[struct{}]{
	Name: "whoami", Group: GroupWork, Class: tool.Read,
	Description:    "Who you act as, in which workspace, and the local time.",
	CommandColumns: "id,name,email,ai?,workspace",
	Run: func(ctx context.Context, c *call, _ struct{}) (tool.Result, error) {
		me, err := c.directory.Me(ctx)
		if err != nil {
			return tool.Result{}, err
		}
		view := identityView{personView(me.Person), me.WorkspaceName, me.WorkspaceID, viewTime(c.now, c.zone())}
		return answer(ctx, view, []identityView{view})
	},
}

type listView struct {
	ID           string          `json:"id"`
	Key          string          `json:"key,omitempty"`
	Name         string          `json:"name"`
	Path         string          `json:"path,omitempty"`
	States       []stateView     `json:"states,omitempty"`
	CompleteTo   string          `json:"complete_to,omitempty"`
	Labels       []string        `json:"labels,omitempty"`
	Types        []string        `json:"types,omitempty"`
	CustomFields []listFieldView `json:"custom_fields,omitempty"`
	People       []personView    `json:"people,omitempty"`
	Placeholders []string        `json:"placeholders,omitempty"`
}

type stateView struct {
	Name     string             `json:"name"`
	Category taskqueue.Category `json:"category"`
}

type listFieldView struct {
	Name    string              `json:"name"`
	Kind    taskqueue.FieldKind `json:"kind"`
	Options []string            `json:"options,omitempty"`
}

func viewList(l taskqueue.List) listView {
	if l.Path == l.Name {
		l.Path = ""
	}
	return listView{ID: l.ID, Key: l.Key, Name: l.Name, Path: l.Path}
}

func viewListDetail(l taskqueue.ListDetail) listView {
	v := viewList(l.List)
	v.CompleteTo, v.Labels = l.CompleteTo.Name, l.Labels
	v.States = each.Of(l.States, func(s taskqueue.State) stateView { return stateView{s.Name, s.Category} })
	v.Types = each.Of(l.Types, func(t taskqueue.TaskType) string { return t.Name })
	v.CustomFields = each.Of(l.Fields, func(f taskqueue.Field) listFieldView { return listFieldView{f.Name, f.Kind, f.Options} })
	v.People = each.Of(l.People, func(p taskqueue.Person) personView { return personView(p) })
	v.Placeholders = each.Of(activeAmong(l.Placeholders), placeholderName)
	return v
}

func (v listView) cells() []compact.Cell {
	return []compact.Cell{
		lines("states", v.States, func(s stateView) string { return fmt.Sprintf("%s (%s)", s.Name, s.Category) }),
		lines("people", v.People, func(p personView) string { return p.Name }),
		lines("custom_fields", v.CustomFields, func(f listFieldView) string {
			return strings.TrimSpace(fmt.Sprintf("%s (%s) %s", f.Name, f.Kind, strings.Join(f.Options, ", ")))
		}),
	}
}

type listListsArgs struct {
	List string `json:"list" help:"Name, key or id"`
	tool.LongText
}

var listLists = def[listListsArgs]{
	Name: "list_lists", Group: GroupWork, Class: tool.Read,
	Description:    "The task lists. With list, its states, labels, types, custom fields, people and placeholders.",
	CommandColumns: "id,key?,name,path?,states?,complete_to?,labels?,types?,custom_fields?,people?,placeholders?",
	Run: func(ctx context.Context, c *call, a listListsArgs) (tool.Result, error) {
		if !given(a.List) {
			lists, err := c.directory.Lists(ctx)
			if err != nil {
				return tool.Result{}, err
			}
			views := each.Of(lists, viewList)
			return answer(ctx, map[string][]listView{"lists": views}, views)
		}
		id, err := c.listID(ctx, a.List)
		if err != nil {
			return tool.Result{}, err
		}
		list, err := c.directory.List(ctx, id)
		if err != nil {
			return tool.Result{}, err
		}
		return single(ctx, "list", viewListDetail(list))
	},
}

func activeAmong(placeholders []taskqueue.Placeholder) []taskqueue.Placeholder {
	return slices.DeleteFunc(slices.Clone(placeholders), func(p taskqueue.Placeholder) bool { return p.Archived })
}
