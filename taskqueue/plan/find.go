package plan

import (
	"context"
	"errors"
	"strings"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// Kind is the sort of thing that a name is for.
type Kind string

// The kinds.
const (
	KindList        Kind = "list"
	KindState       Kind = "state"
	KindPerson      Kind = "person"
	KindPlaceholder Kind = "placeholder"
	KindType        Kind = "type"
	KindLabel       Kind = "label"
	KindField       Kind = "field"
	KindOption      Kind = "option"
)

// NameError is a name that matches nothing, or several things. It is [taskqueue.ErrInvalid].
// For a thing that calls are about, such as a list, a name that matches nothing is also [taskqueue.ErrNotFound].
type NameError struct {
	Kind Kind
	Name string
	Err  error // lists the names that would do
}

var errUnknownName = errors.New("unknown name")

func (e *NameError) Error() string {
	if errors.Is(e, taskqueue.ErrNotFound) {
		return taskqueue.ErrNotFound.Error() + ": " + e.Err.Error()
	}
	return e.Err.Error()
}

// Unwrap returns Err and the errors of package taskqueue that it counts as.
func (e *NameError) Unwrap() []error {
	errs := []error{e.Err, taskqueue.ErrInvalid}
	if miss, ok := errors.AsType[*match.Error](e.Err); ok && miss.NotFound {
		errs = append(errs, taskqueue.ErrNotFound)
	}
	if !ambiguous(e.Err) {
		errs = append(errs, errUnknownName)
	}
	return errs
}

func ambiguous(err error) bool {
	miss, ok := errors.AsType[*match.Error](err)
	return ok && miss.Ambiguous
}

func unknown(err error) bool { return err != nil && !ambiguous(err) }

func choose[T any](ctx context.Context, kind Kind, set match.Set[T], name string) (T, error) {
	found, err := set.Choose(ctx, name)
	if err != nil {
		return found, &NameError{Kind: kind, Name: name, Err: err}
	}
	return found, nil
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
	return choose(ctx, KindList, match.Set[taskqueue.List]{Kind: "list", Subjects: true, Items: lists, Describe: func(l taskqueue.List) match.Entry {
		return match.Entry{ID: l.ID, Name: l.Name, Aliases: []string{l.Key, l.Path}, Label: l.Path}
	}}, name)
}

// FindLabel returns the label of a list that name means, as [FindList] finds a list.
func FindLabel(ctx context.Context, directory taskqueue.Directory, listID, name string) (string, error) {
	list, err := directory.List(ctx, listID)
	if err != nil {
		return "", err
	}
	return choose(ctx, KindLabel, match.Strings("label", list.Labels), name)
}

// FindState returns the state of a list that name means, as [FindList] finds a list.
func FindState(ctx context.Context, directory taskqueue.Directory, listID, name string) (taskqueue.State, error) {
	list, err := directory.List(ctx, listID)
	if err != nil {
		return taskqueue.State{}, err
	}
	return choose(ctx, KindState, stateSet(list.States), name)
}
