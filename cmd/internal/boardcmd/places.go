package boardcmd

import (
	"context"
	"errors"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// place is the row of a project, a list or a wiki.
type place struct {
	named
	Key     string   `json:"key,omitzero"`
	Private bool     `json:"private"`
	Members []string `json:"members,omitzero"`
}

const placeColumns = "id,key?,name,private,members"

func (b admin) places(ctx context.Context, containers []sqlboard.Container, err error, keys ...string) (tool.Result, error) {
	if err != nil {
		return tool.Result{}, err
	}
	members, err := b.Members(ctx)
	if err != nil {
		return tool.Result{}, err
	}
	places := make([]place, len(containers))
	for i, c := range containers {
		places[i] = place{named: named{c.ID, c.Name}, Private: c.Access.Private}
		if keys != nil {
			places[i].Key = keys[i]
		}
		for _, m := range members {
			if slices.Contains(c.Access.MemberIDs, m.ID) {
				places[i].Members = append(places[i].Members, m.Name)
			}
		}
	}
	return tool.RowsOf(places...)
}

type placeArgs struct {
	nameArgs
	Members []ref[member] `json:"members" cli:"member" help:"Make it private, seen only by these members; repeat for each"`
}

func seenBy(members []ref[member]) sqlboard.Access {
	return sqlboard.Access{Private: len(members) > 0, MemberIDs: ids(members)}
}

var projectList = command[noArgs]{
	Name: "project list", Class: tool.Read, Columns: placeColumns,
	Description: "List the projects, and who sees each.",
	Run: func(ctx context.Context, b admin, _ noArgs) (tool.Result, error) {
		projects, err := b.Projects(ctx)
		return b.places(ctx, projects, err)
	},
}

var projectAdd = command[placeArgs]{
	Name: "project add", Class: tool.Write, Columns: placeColumns,
	Description: "Add a project, to hold lists.",
	Run: func(ctx context.Context, b admin, a placeArgs) (tool.Result, error) {
		added, err := b.AddProject(ctx, a.Name, seenBy(a.Members))
		return b.places(ctx, []sqlboard.Container{added}, err)
	},
}

var wikiList = command[noArgs]{
	Name: "wiki list", Class: tool.Read, Columns: placeColumns,
	Description: "List the wikis, and who sees each.",
	Run: func(ctx context.Context, b admin, _ noArgs) (tool.Result, error) {
		wikis, err := b.Wikis(ctx)
		return b.places(ctx, wikis, err)
	},
}

var wikiAdd = command[placeArgs]{
	Name: "wiki add", Class: tool.Write, Columns: placeColumns,
	Description: "Add a wiki.",
	Run: func(ctx context.Context, b admin, a placeArgs) (tool.Result, error) {
		added, err := b.AddWiki(ctx, a.Name, seenBy(a.Members))
		return b.places(ctx, []sqlboard.Container{added}, err)
	},
}

func (b admin) listPlaces(ctx context.Context, lists []sqlboard.ListInfo, err error) (tool.Result, error) {
	containers, keys := make([]sqlboard.Container, len(lists)), make([]string, len(lists))
	for i, l := range lists {
		containers[i], keys[i] = sqlboard.Container{ID: l.ID, Name: l.Path, Access: l.Access}, l.Key
	}
	return b.places(ctx, containers, err, keys...)
}

var listList = command[noArgs]{
	Name: "list list", Class: tool.Read, Columns: placeColumns,
	Description: "List the lists, private ones too, and who sees each.",
	Run: func(ctx context.Context, b admin, _ noArgs) (tool.Result, error) {
		lists, err := b.Lists(ctx)
		return b.listPlaces(ctx, lists, err)
	},
}

type listAddArgs struct {
	placeArgs
	Key     string       `json:"key" help:"What its tasks' keys begin with, as DEV in DEV-12; by default made from the name"`
	Project ref[project] `json:"project"`
}

var listAdd = command[listAddArgs]{
	Name: "list add", Class: tool.Write, Columns: placeColumns,
	Description: "Add a list, with the states Backlog, Todo, In progress, Done and Cancelled.",
	Run: func(ctx context.Context, b admin, a listAddArgs) (tool.Result, error) {
		access := seenBy(a.Members)
		added, err := b.AddList(ctx, sqlboard.NewList{Name: a.Name, Key: a.Key, ProjectID: a.Project.ID, Access: access})
		return b.listPlaces(ctx, []sqlboard.ListInfo{{List: added, Access: access}}, err)
	},
}

type accessArgs[K kind] struct {
	oneOf[K]
	Members  []ref[member] `json:"members" cli:"member" required:"" xor:"who" help:"Who sees it from now on; repeat for each, the owner included"`
	Everyone bool          `json:"everyone" required:"" xor:"who" help:"Every member sees it"`
}

// access is destructive because it replaces who sees a thing, which must not hang on part of a name.
func access[K kind](noun string) command[accessArgs[K]] {
	return command[accessArgs[K]]{
		Name: noun + " access", Class: tool.Destructive,
		Description: "Say who sees a " + noun + ".",
		Run: func(ctx context.Context, b admin, a accessArgs[K]) (tool.Result, error) {
			if len(a.Members) == 0 && !a.Everyone {
				return tool.Result{}, errors.New("give --everyone, or --member for each member who should see it")
			}
			who := "everyone"
			if !a.Everyone {
				var names []string
				for _, m := range a.Members {
					names = append(names, m.Name)
				}
				who = "only " + strings.Join(names, ", ")
			}
			return done(b.SetAccess(ctx, a.It.ID, seenBy(a.Members)), "%s is seen by %s", a.It.Name, who)
		},
	}
}
