package plan

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// names matches the names of one call against one list. It goes on after a failure, so that all can be reported.
type names struct {
	Editor
	ctx   context.Context
	list  taskqueue.ListDetail
	errs  []error
	known map[question]answer // since the rows of a batch repeat a few names many times
}

type question struct {
	kind Kind
	name string
}

type answer struct {
	found any
	err   error
}

// names starts on a list, which is read only if needed.
func (e Editor) names(ctx context.Context, listID string, needed bool) (n *names, err error) {
	if e.Now.IsZero() {
		e.Now = time.Now()
	}
	n = &names{Editor: e, ctx: ctx, known: map[question]answer{}}
	if needed {
		n.list, err = e.Board.List(ctx, listID)
	}
	return n, err
}

// takeErr returns what has failed since it was last called.
func (n *names) takeErr() error {
	errs := n.errs
	n.errs = nil
	if len(errs) == 1 {
		return errs[0]
	}
	return errors.Join(errs...)
}

// one is find's answer for a name that was given and found, and otherwise the zero value.
func one[T any](n *names, name string, find func(string) (T, error)) (none T) {
	if !given(name) {
		return none
	}
	found, err := find(name)
	if err != nil {
		n.errs = append(n.errs, err)
		return none
	}
	return found
}

// all is [one] for several names, without repeats.
func all(n *names, several []string, find func(string) (string, error)) (found []string) {
	for _, name := range several {
		if item := one(n, name, find); item != "" && !slices.Contains(found, item) {
			found = append(found, item)
		}
	}
	return found
}

// once returns a find that looks for each name only once.
func once[T any](n *names, kind Kind, find func(string) (T, error)) func(string) (T, error) {
	return func(name string) (T, error) {
		a, asked := n.known[question{kind, name}]
		if !asked {
			a.found, a.err = find(name)
			n.known[question{kind, name}] = a
		}
		return a.found.(T), a.err
	}
}

func stateSet(states []taskqueue.State) match.Set[taskqueue.State] {
	return match.Set[taskqueue.State]{Kind: "state", Items: states, Describe: func(s taskqueue.State) match.Entry {
		return match.Entry{ID: s.ID, Name: s.Name}
	}}
}

func personSet(what string, people []taskqueue.Person) match.Set[taskqueue.Person] {
	return match.People(what, people, func(p taskqueue.Person) (id, name, email string) { return p.ID, p.Name, p.Email })
}

func placeholderSet(what string, placeholders []taskqueue.Placeholder) match.Set[taskqueue.Placeholder] {
	return match.Set[taskqueue.Placeholder]{Kind: what, Items: placeholders, Describe: func(p taskqueue.Placeholder) match.Entry {
		return match.Entry{ID: p.ID, Name: p.Name}
	}}
}

func (n *names) stateID(name string) string {
	return one(n, name, once(n, KindState, func(name string) (taskqueue.State, error) {
		return choose(n.ctx, KindState, stateSet(n.list.States), name)
	})).ID
}

func (n *names) typeID(name string) string {
	return one(n, name, once(n, KindType, func(name string) (taskqueue.TaskType, error) {
		return choose(n.ctx, KindType, match.Set[taskqueue.TaskType]{Kind: "task type", Items: n.list.Types, Describe: func(t taskqueue.TaskType) match.Entry {
			return match.Entry{ID: t.ID, Name: t.Name}
		}}, name)
	})).ID
}

func (n *names) personIDs(several ...string) []string {
	return all(n, several, once(n, KindPerson, n.personAmong("person", n.list.People)))
}

// personAmong matches whole names among the list's people, and parts of names among candidates. A whole
// name, be it a placeholder's or a group's, outranks a part of one. Otherwise a person outranks both.
func (n *names) personAmong(what string, candidates []taskqueue.Person) func(string) (string, error) {
	return func(name string) (string, error) {
		if match.IsMe(name) {
			me, err := n.Board.Me(n.ctx)
			return me.ID, err
		}
		people, placeholders := personSet(what, candidates), placeholderSet("placeholder", n.list.Placeholders)
		if people.Has(name) || personSet(what, n.list.People).Has(name) {
			person, err := wholeOrAmong(n.ctx, KindPerson, people, n.list.People, name)
			return person.ID, err
		}
		groups, err := n.groups()
		if err != nil {
			return "", err
		}
		_, noPerson := people.Find(name)
		_, noGroup := groups.Find(name)
		placeholder, noPlaceholder := placeholders.Find(name)
		switch {
		case placeholders.Has(name), !groups.Has(name) && unknown(noPerson) && noPlaceholder == nil:
			return "", taskqueue.Invalidf("%q is a placeholder, not a member: use placeholders, add_placeholders or remove_placeholders for it", placeholder.Name)
		case groups.Has(name), unknown(noPerson) && !unknown(noGroup):
			group, err := choose(n.ctx, KindPerson, groups, name)
			return group.ID, err
		}
		person, err := choose(n.ctx, KindPerson, people, name)
		return person.ID, err
	}
}

// wholeOrAmong chooses from set, unless name is the whole name of one of others. So taking
// off Ann, who is not on a task, does not take off Anna, who is.
func wholeOrAmong[T any](ctx context.Context, kind Kind, set match.Set[T], others []T, name string) (T, error) {
	if !set.Has(name) {
		if found, err := (match.Set[T]{Items: others, Describe: set.Describe}).Exact(name); err == nil {
			return found, nil
		}
	}
	return choose(ctx, kind, set, name)
}

func (n *names) placeholderIDs(several []string) []string {
	return all(n, several, once(n, KindPlaceholder, func(name string) (string, error) {
		active := slices.DeleteFunc(slices.Clone(n.list.Placeholders), func(p taskqueue.Placeholder) bool { return p.Archived })
		placeholder, err := choose(n.ctx, KindPlaceholder, placeholderSet("active placeholder", active), name)
		if len(n.list.Placeholders) == 0 {
			return "", fmt.Errorf(`%w; in ClickUp they are the options of a custom field of the type Labels named "Placeholders"`, err)
		}
		return placeholder.ID, err
	}))
}

// labelsToAdd spells labels as the list does. Any other is new: a part of a name
// is not enough, or "bug" could never be added beside "debug".
func (n *names) labelsToAdd(several []string) []string {
	return all(n, several, once(n, KindLabel, func(name string) (string, error) {
		label, err := match.Strings("label", n.list.Labels).Exact(name)
		switch {
		case ambiguous(err):
			return "", &NameError{Kind: KindLabel, Name: name, Err: err}
		case err != nil:
			label = strings.TrimSpace(name)
		}
		return label, nil
	}))
}

// noteNewLabels lets a person who mistyped a label see that it makes another.
func (n *names) noteNewLabels() {
	const mostNoted = 10
	var fresh []string
	for asked, a := range n.known {
		if label, _ := a.found.(string); asked.kind == KindLabel && a.err == nil && !slices.Contains(n.list.Labels, label) {
			fresh = append(fresh, label)
		}
	}
	if cache, ok := n.Board.(Cache); ok && len(fresh) > 0 {
		cache.Forget()
	}
	if len(n.list.Labels) == 0 {
		return
	}
	slices.Sort(fresh)
	fresh = slices.Compact(fresh)
	for _, label := range fresh[:min(len(fresh), mostNoted)] {
		n.notef("The label %q is new. The nearest that the list had: %s.", label, strings.Join(match.Nearest(label, n.list.Labels, 5), ", "))
	}
	if len(fresh) > mostNoted {
		n.notef("%d more labels are new.", len(fresh)-mostNoted)
	}
}
