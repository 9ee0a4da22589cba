package worktools

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// nameError is a name that matched nothing, or too much.
type nameError struct {
	error
	class error // one of taskqueue's
}

func (e nameError) Unwrap() []error { return []error{e.error, e.class} }

func (e nameError) unknown() bool { return !ambiguous(e.error) }

func ambiguous(err error) bool {
	miss, ok := errors.AsType[*match.Error](err)
	return ok && miss.Ambiguous
}

// choose finds a name. A miss is [taskqueue.ErrInvalid], and among subjects [taskqueue.ErrNotFound] too.
func choose[T any](ctx context.Context, set match.Set[T], name string) (T, error) {
	found, err := set.Choose(ctx, name)
	miss, ok := errors.AsType[*match.Error](err)
	if !ok {
		return found, err
	}
	err = nameError{miss, taskqueue.ErrInvalid}
	if miss.NotFound {
		err = nameError{fmt.Errorf("%w: %w", taskqueue.ErrNotFound, err), taskqueue.ErrNotFound}
	}
	return found, err
}

func given(text string) bool { return strings.TrimSpace(text) != "" }

// ListFinder is a [taskqueue.Directory] that knows a quicker way to some lists
// than reading them all, or more names for them, such as their URLs.
type ListFinder interface {
	// LookUpList returns [taskqueue.ErrNotFound] to leave the name to [FindList].
	LookUpList(ctx context.Context, name string) (taskqueue.List, error)
}

// FindList returns the list with that id, key, path or name in any case, else the only one
// whose name contains it. Its error lists the choices.
func FindList(ctx context.Context, directory taskqueue.Directory, name string) (taskqueue.List, error) {
	if finder, ok := directory.(ListFinder); ok {
		if list, err := finder.LookUpList(ctx, name); !errors.Is(err, taskqueue.ErrNotFound) {
			return list, err
		}
	}
	lists, err := directory.Lists(ctx)
	if err != nil {
		return taskqueue.List{}, err
	}
	return choose(ctx, match.Set[taskqueue.List]{Kind: "list", Subjects: true, Items: lists, Describe: func(l taskqueue.List) match.Entry {
		return match.Entry{ID: l.ID, Name: l.Name, Aliases: []string{l.Key, l.Path}, Label: l.Path}
	}}, name)
}

// FindLabel returns the label of a list that name means, as [FindList] finds a list.
func FindLabel(ctx context.Context, directory taskqueue.Directory, listID, name string) (string, error) {
	list, err := directory.List(ctx, listID)
	if err != nil {
		return "", err
	}
	return choose(ctx, match.Strings("label", list.Labels), name)
}

func (c *call) listID(ctx context.Context, name string) (string, error) {
	if c.directory == nil {
		return strings.TrimSpace(name), nil
	}
	list, err := FindList(ctx, c.directory, name)
	return list.ID, err
}

// names matches a call's names against one list. After a failure it matches no more, and keeps the error.
type names struct {
	*call
	list taskqueue.ListDetail
	err  error
}

func (c *call) namesIn(ctx context.Context, listID string) *names {
	list, err := c.directory.List(ctx, listID)
	return &names{call: c, list: list, err: err}
}

// one is find's answer for a name that was given, and otherwise the zero value.
func one[T any](n *names, name string, find func(string) (T, error)) (found T) {
	if n.err == nil && given(name) {
		found, n.err = find(name)
	}
	return found
}

// all is [one] for several names, without repeats.
func all(n *names, several []string, find func(string) (string, error)) (found []string) {
	for _, name := range several {
		if item := one(n, name, find); !slices.Contains(found, item) {
			found = append(found, item)
		}
	}
	return found
}

func stateSet(states []taskqueue.State) match.Set[taskqueue.State] {
	return match.Set[taskqueue.State]{Kind: "state", Items: states, Describe: func(s taskqueue.State) match.Entry {
		return match.Entry{ID: s.ID, Name: s.Name}
	}}
}

func personSet(kind string, people []taskqueue.Person) match.Set[taskqueue.Person] {
	return match.People(kind, people, func(p taskqueue.Person) (id, name, email string) { return p.ID, p.Name, p.Email })
}

func placeholderSet(kind string, placeholders []taskqueue.Placeholder) match.Set[taskqueue.Placeholder] {
	return match.Set[taskqueue.Placeholder]{Kind: kind, Items: placeholders, Describe: func(p taskqueue.Placeholder) match.Entry {
		return match.Entry{ID: p.ID, Name: p.Name}
	}}
}

func (n *names) stateID(name string) (string, error) {
	state, err := choose(n.ctx, stateSet(n.list.States), name)
	return state.ID, err
}

func (n *names) typeID(name string) (string, error) {
	kind, err := choose(n.ctx, match.Set[taskqueue.TaskType]{Kind: "task type", Items: n.list.Types, Describe: func(t taskqueue.TaskType) match.Entry {
		return match.Entry{ID: t.ID, Name: t.Name}
	}}, name)
	return kind.ID, err
}

// personID matches whole names among the list's people, and parts of names among candidates.
func (n *names) personID(ctx context.Context, kind string, candidates []taskqueue.Person) func(string) (string, error) {
	return func(name string) (string, error) {
		if match.IsMe(name) {
			me, err := n.directory.Me(ctx)
			return me.ID, err
		}
		person, err := wholeOrAmong(ctx, personSet(kind, candidates), n.list.People, name)
		if err == nil && personSet(kind, []taskqueue.Person{person}).Has(name) {
			return person.ID, nil
		}
		// A placeholder's whole name outranks a part of a person's.
		placeholders := placeholderSet("placeholder", n.list.Placeholders)
		if p, miss := placeholders.Find(name); miss == nil && (err != nil && !ambiguous(err) || placeholders.Has(name)) {
			return "", taskqueue.Invalidf("%q is a placeholder, not a member: use placeholders, add_placeholders or remove_placeholders for it", p.Name)
		}
		return person.ID, err
	}
}

// wholeOrAmong chooses from set, unless name is the whole name of one of others. So taking
// off Ann, who is not on a task, does not take off Anna, who is.
func wholeOrAmong[T any](ctx context.Context, set match.Set[T], others []T, name string) (T, error) {
	if !set.Has(name) {
		if found, err := (match.Set[T]{Items: others, Describe: set.Describe}).Exact(name); err == nil {
			return found, nil
		}
	}
	return choose(ctx, set, name)
}

func active(placeholders []taskqueue.Placeholder) []taskqueue.Placeholder {
	return slices.DeleteFunc(slices.Clone(placeholders), func(p taskqueue.Placeholder) bool { return p.Archived })
}

func (n *names) placeholderID(name string) (string, error) {
	if len(n.list.Placeholders) == 0 {
		return name, nil // the board refuses it, and knows how placeholders are set up
	}
	placeholder, err := choose(n.ctx, placeholderSet("active placeholder", active(n.list.Placeholders)), name)
	return placeholder.ID, err
}

// labelToAdd spells a label as the list does. Any other is new: a part of a name
// is not enough, or "bug" could never be added beside "debug".
func (n *names) labelToAdd(name string) (string, error) {
	label, err := match.Strings("label", n.list.Labels).Exact(name)
	if err != nil && !ambiguous(err) {
		return strings.TrimSpace(name), nil
	}
	return label, err
}
