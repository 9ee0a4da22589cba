package clickupboard

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/clickup/resolve"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Me implements [taskqueue.Directory].
func (b *Board) Me(ctx context.Context) (taskqueue.Identity, error) {
	me, err := b.resolver.Me(ctx)
	if err != nil {
		return taskqueue.Identity{}, translate(err)
	}
	r, err := b.reader(ctx)
	if err != nil {
		return taskqueue.Identity{}, err
	}
	return taskqueue.Identity{Person: r.person(me), WorkspaceID: r.workspace.ID, WorkspaceName: r.workspace.Name}, nil
}

func (b *Board) allows(listID string) bool {
	return len(b.config.Policy.ListIDs) == 0 || slices.Contains(b.config.Policy.ListIDs, listID)
}

// Lists implements [taskqueue.Directory].
func (b *Board) Lists(ctx context.Context) (lists []taskqueue.List, _ error) {
	entries, err := b.resolver.Lists(ctx)
	for _, entry := range entries {
		if b.allows(entry.ID) {
			lists = append(lists, taskqueue.List{ID: entry.ID, Name: entry.Name, Path: entry.Path})
		}
	}
	return lists, translate(err)
}

func listOf(list clickup.List) taskqueue.List {
	path := []string{list.Space.Name, list.Folder.Name, list.Name}
	if list.Folder.Hidden {
		path[1] = ""
	}
	path = slices.DeleteFunc(path, func(name string) bool { return name == "" })
	return taskqueue.List{ID: list.ID, Name: list.Name, Path: strings.Join(path, "/")}
}

// list returns a live list of the board's workspace, whatever the policy says.
func (b *Board) list(ctx context.Context, listID string) (clickup.List, error) {
	list, err := b.resolver.ListDetail(ctx, listID)
	if err != nil {
		return list, readError(err, "list", listID)
	}
	held, err := b.resolver.Holds(ctx, list)
	if err == nil && (!held || list.Archived) {
		return list, notFound("list", listID)
	}
	return list, translate(err)
}

func (b *Board) allowedList(ctx context.Context, listID string) (clickup.List, error) {
	if !b.allows(listID) {
		return clickup.List{}, notFound("list", listID)
	}
	return b.list(ctx, listID)
}

// List implements [taskqueue.Directory]. People are all the workspace's, since
// ClickUp does not say who inherits access to a list.
func (b *Board) List(ctx context.Context, listID string) (detail taskqueue.ListDetail, _ error) {
	list, err := b.allowedList(ctx, listID)
	if err != nil {
		return detail, err
	}
	r, err := b.reader(ctx)
	if err != nil {
		return detail, err
	}
	flow := b.workflow(list)
	detail = taskqueue.ListDetail{List: listOf(list), States: flow.States, CompleteTo: flow.CompleteTo, People: r.people()}
	if detail.Types, err = r.taskTypes(ctx); err != nil {
		return detail, err
	}
	if detail.Labels, err = b.resolver.Tags(ctx, resolve.InList(listID)); err != nil {
		return detail, translate(err)
	}
	fields, err := b.fields(ctx, listID)
	for _, field := range fields {
		if holdsPlaceholders(field) {
			detail.Placeholders = each.Of(field.Config.Options, placeholderOf)
		} else {
			detail.Fields = append(detail.Fields, fieldOf(field))
		}
	}
	return detail, err
}

// fields returns none to a guest who may not read them.
func (b *Board) fields(ctx context.Context, listID string) ([]clickup.Field, error) {
	fields, err := b.resolver.Fields(ctx, listID)
	if unseen(err) {
		return nil, nil
	}
	return fields, translate(err)
}

func formatID(id int64) string { return strconv.FormatInt(id, 10) }

func (r *reader) person(user clickup.User) taskqueue.Person {
	name := user.Username
	if name == "" {
		name = user.Email
	}
	return taskqueue.Person{ID: formatID(user.ID), Name: name, Email: user.Email, AI: slices.Contains(r.ai, user.ID)}
}

func (r *reader) people() []taskqueue.Person {
	return each.Of(r.workspace.Members, func(m clickup.Member) taskqueue.Person { return r.person(m.User) })
}

func (b *Board) aiTeammates(ctx context.Context) (ids []int64, _ error) {
	for _, name := range b.config.AITeammates {
		id, err := b.resolver.Person(ctx, name)
		if err != nil {
			return nil, fmt.Errorf("the AI teammates in the config: %w", translate(err))
		}
		ids = append(ids, id)
	}
	return ids, nil
}

// plainType is the type of a task that has no custom one.
func plainType() taskqueue.TaskType { return taskqueue.TaskType{ID: "0", Name: "Task"} }

func (r *reader) taskTypes(ctx context.Context) ([]taskqueue.TaskType, error) {
	if r.types != nil {
		return r.types, nil
	}
	custom, err := r.resolver.TaskTypes(ctx)
	if err != nil && !unseen(err) {
		return nil, translate(err)
	}
	r.types = []taskqueue.TaskType{plainType()}
	for _, t := range custom {
		if t.ID != 0 {
			r.types = append(r.types, taskqueue.TaskType{ID: formatID(t.ID), Name: t.Name, Approval: match.Fold(t.Name) == "approval"})
		}
	}
	return r.types, nil
}

// choose finds the item with an id, or lists the names of those that there are.
func choose[T any](kind string, items []T, id string, describe func(T) (id, name string)) (T, error) {
	found, err := match.Set[T]{Kind: kind, Items: items, Describe: func(item T) match.Entry {
		id, name := describe(item)
		return match.Entry{ID: id, Name: name}
	}}.Exact(id)
	if miss, ok := errors.AsType[*match.Error](err); ok {
		return found, fmt.Errorf("%w: %w", taskqueue.ErrInvalid, miss)
	}
	return found, err
}

func chooseState(flow taskqueue.Workflow, id string) (taskqueue.State, error) {
	return choose("state", flow.States, id, func(s taskqueue.State) (string, string) { return s.ID, s.Name })
}

func (r *reader) chooseType(ctx context.Context, id string) (taskqueue.TaskType, int64, error) {
	types, err := r.taskTypes(ctx)
	if err != nil {
		return taskqueue.TaskType{}, 0, err
	}
	found, err := choose("task type", types, id, func(t taskqueue.TaskType) (string, string) { return t.ID, t.Name })
	number, _ := strconv.ParseInt(found.ID, 10, 64)
	return found, number, err
}

// userIDs refuses ids that ClickUp would pass over in silence. others are acceptable too.
func (r *reader) userIDs(ids []string, others ...taskqueue.Person) (numbers []int64, _ error) {
	people := r.people()
	for _, other := range others {
		if !slices.ContainsFunc(people, func(p taskqueue.Person) bool { return p.ID == other.ID }) {
			people = append(people, other)
		}
	}
	for _, id := range ids {
		person, err := choose("person", people, id, func(p taskqueue.Person) (string, string) { return p.ID, p.Name })
		if err != nil {
			return nil, err
		}
		number, err := strconv.ParseInt(person.ID, 10, 64)
		if err != nil {
			return nil, taskqueue.Invalidf("%s is a group: name a person here", person.Name)
		}
		numbers = append(numbers, number)
	}
	return numbers, nil
}
