package boardcmd

import (
	"context"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

// ref is an argument that names something of a kind. It holds the id by the time a handler runs.
type ref[K kind] struct {
	said     string
	ID, Name string
}

// kind is a sort of thing that a workspace has several of.
type kind interface {
	noun() string
	all(context.Context, admin) ([]match.Entry, error)
}

func (r *ref[K]) UnmarshalText(text []byte) error {
	r.said = string(text)
	return nil
}

func (ref[K]) Help() string { return "The " + (*new(K)).noun() + ", by name or id" }

func (r *ref[K]) Resolve(ctx context.Context, b admin) error {
	if r.said == "" {
		return nil
	}
	var k K
	if _, isSprint := sprint.Parse(r.said); isSprint && k.noun() == "list" && tool.ClassOf(ctx) != tool.Destructive {
		found, err := b.findList(ctx, r.said)
		r.ID, r.Name = found.ID, found.Name
		return err
	}
	all, err := k.all(ctx, b)
	if err != nil {
		return err
	}
	found, err := find(ctx, k.noun(), all, r.said)
	r.ID, r.Name = found.ID, found.Name
	return err
}

// find takes part of a name, unless the command removes something.
func find(ctx context.Context, noun string, among []match.Entry, name string) (match.Entry, error) {
	set := match.Set[match.Entry]{Kind: noun, Items: among, Describe: func(e match.Entry) match.Entry { return e }}
	if tool.ClassOf(ctx) == tool.Destructive {
		return set.Exact(name)
	}
	return set.Choose(ctx, name)
}

func entries[T any](items []T, entry func(T) match.Entry) []match.Entry {
	all := make([]match.Entry, len(items))
	for i, item := range items {
		all[i] = entry(item)
	}
	return all
}

func ids[K kind](refs []ref[K]) (ids []string) {
	for _, r := range refs {
		ids = append(ids, r.ID)
	}
	return ids
}

type (
	member      struct{}
	placeholder struct{}
	project     struct{}
	list        struct{}
	wiki        struct{}
	taskType    struct{}
)

func (member) noun() string      { return "member" }
func (placeholder) noun() string { return "placeholder" }
func (project) noun() string     { return "project" }
func (list) noun() string        { return "list" }
func (wiki) noun() string        { return "wiki" }
func (taskType) noun() string    { return "type" }

func (member) all(ctx context.Context, b admin) ([]match.Entry, error) {
	people, err := b.Members(ctx)
	return entries(people, func(p taskqueue.Person) match.Entry { return match.Person(p.ID, p.Name, p.Email) }), err
}

func (placeholder) all(ctx context.Context, b admin) ([]match.Entry, error) {
	placeholders, err := b.Placeholders(ctx)
	return entries(placeholders, func(p taskqueue.Placeholder) match.Entry { return match.Entry{ID: p.ID, Name: p.Name} }), err
}

func (list) all(ctx context.Context, b admin) ([]match.Entry, error) {
	lists, err := b.Lists(ctx)
	return entries(lists, func(l sqlboard.ListInfo) match.Entry {
		return match.Entry{ID: l.ID, Name: l.Name, Aliases: []string{l.Key, l.Path}, Label: l.Path}
	}), err
}

func (taskType) all(ctx context.Context, b admin) ([]match.Entry, error) {
	types, err := b.Types(ctx)
	return entries(types, func(t taskqueue.TaskType) match.Entry { return match.Entry{ID: t.ID, Name: t.Name} }), err
}

func (project) all(ctx context.Context, b admin) ([]match.Entry, error) {
	return containerEntries(b.Projects(ctx))
}

func (wiki) all(ctx context.Context, b admin) ([]match.Entry, error) {
	return containerEntries(b.Wikis(ctx))
}

func containerEntries(containers []sqlboard.Container, err error) ([]match.Entry, error) {
	return entries(containers, func(c sqlboard.Container) match.Entry { return match.Entry{ID: c.ID, Name: c.Name} }), err
}
