package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
)

// Space returns the id of a space given by id, name or URL.
func (r *Resolver) Space(ctx context.Context, text string) (string, error) {
	return r.place(ctx, spaceKind, text)
}

// Folder returns the id of a folder given by id, name, path or URL.
func (r *Resolver) Folder(ctx context.Context, text string) (string, error) {
	return r.place(ctx, folderKind, text)
}

// List returns the id of a list given by id, name, path ("Engineering/Sprint 12") or URL. A path may leave
// levels out, and is how to give a name made of digits. When no live list matches, an archived one may, by its whole name.
//
// "current sprint", "next sprint" and "last sprint" go by lists' dates, and then by those in their names, unless a list
// has that very name. They may end a path. If no list fits, or several do, the error gives the candidates.
func (r *Resolver) List(ctx context.Context, text string) (string, error) {
	if phrase, ok := sprint.Parse(text); ok {
		return search(r, func(l *lookup) (string, error) { return l.sprint(ctx, phrase, strings.TrimSpace(text)) })
	}
	return r.place(ctx, listKind, text)
}

// ListEntry is a list and where it is.
type ListEntry struct {
	ID, Name string
	Path     string // such as "Engineering/Sprints/Sprint 12"
	SpaceID  string // empty for a list that is shared from a space which the token cannot see
}

// Lists returns the live lists that the token sees.
func (r *Resolver) Lists(ctx context.Context) ([]ListEntry, error) {
	return search(r, func(l *lookup) ([]ListEntry, error) {
		nodes, err := l.tree(ctx, listKind)
		return each.Of(only(listKind, nodes), func(n node) ListEntry {
			return ListEntry{ID: n.ID, Name: n.name(), Path: strings.Join(n.Path, "/"), SpaceID: n.SpaceID}
		}), err
	})
}

// ListDetail returns a list with its statuses, as of the last look-up.
func (r *Resolver) ListDetail(ctx context.Context, listID string) (clickup.List, error) {
	list, err := r.detailOf(listID).load(ctx, r.begin())
	list.Statuses = slices.Clone(list.Statuses)
	return list, err
}

func (r *Resolver) detailOf(listID string) source[clickup.List] {
	return source[clickup.List]{"list/" + listID, func(ctx context.Context) (any, error) {
		list, err := r.client.Lists.Get(ctx, listID)
		return list.JSON(), err
	}}
}

func (r *Resolver) place(ctx context.Context, want kind, text string) (string, error) {
	text = strings.TrimSpace(text)
	if isID(text) {
		return text, nil
	}
	if text == "" {
		return "", fmt.Errorf("%w: the %s is empty: give its name, id or URL", clickup.ErrInvalid, want)
	}
	if link, ok := parseLink(text); ok {
		return r.linked(ctx, want, link, text)
	}
	var live []node
	id, err := search(r, func(l *lookup) (id string, err error) {
		if live, err = l.tree(ctx, want); err != nil {
			return "", err
		}
		return choosePlace(ctx, want, live, text, l.strict)
	})
	if r.offline && errors.Is(err, clickup.ErrServer) {
		// A copy may lack some places, so a name that it does not have may still exist.
		if id, again := choosePlace(ctx, want, each.Of(*r.copied, TreePlace.node), text, r.strict); !errors.Is(again, ErrNoMatch) {
			return id, again
		}
	}
	if !errors.Is(err, ErrNoMatch) {
		return id, err
	}
	// A slip of the pen is likelier than an archived name, so what is archived is not refreshed, and its failures are not reported.
	named := func(folder node) bool { return strings.Contains(match.Fold(text), match.Fold(folder.name())) }
	if archived, failure := r.begin().archived(ctx, want, live, named); failure == nil {
		if id, again := choosePlace(ctx, want, archived, text, true); !errors.Is(again, ErrNoMatch) {
			return id, again
		}
	}
	return "", err
}

func (r *Resolver) linked(ctx context.Context, want kind, target link, text string) (string, error) {
	// Deleting by a view's URL may be meant to delete the view, and not its list.
	if target.kind == viewKind && !r.strict {
		parent, err := source[clickup.Parent]{"view/" + target.id, func(ctx context.Context) (any, error) {
			view, err := r.client.Views.Get(ctx, target.id)
			return view.Parent, err
		}}.load(ctx, r.begin())
		if err != nil {
			return "", err
		}
		target = link{kind: parentKind(strconv.Itoa(int(parent.Type))), id: parent.ID}
	}
	switch target.kind {
	case want:
		return target.id, nil
	case "":
		return "", fmt.Errorf("%w: %q is not the URL of a %s: use its Copy link, its name or its id", clickup.ErrInvalid, text, want)
	}
	return "", fmt.Errorf("%w: %q is the URL of a %s: give that of a %s, or its name or id", clickup.ErrInvalid, text, target.kind, want)
}

// choosePlace takes a whole name or a full path, else a path that leaves levels out, else a part of a name.
func choosePlace(ctx context.Context, want kind, nodes []node, text string, whole bool) (string, error) {
	segments, gaps := strings.Split(text, "/"), false
	set := match.Set[node]{Kind: string(want), Subjects: true, Items: only(want, nodes), Describe: func(n node) match.Entry {
		entry := match.Entry{ID: n.ID, Name: n.name(), Label: strings.Join(n.Path, "/")}
		if len(segments) > 1 && spells(segments, n.Path, gaps) {
			entry.Aliases = []string{text}
		}
		return entry
	}}
	found, err := choose(ctx, set, text, true)
	if gaps = true; errors.Is(err, ErrNoMatch) {
		found, err = choose(ctx, set, text, whole)
	}
	return found.ID, err
}

// spells reports whether segments end in the last name of path, after
// the names before it in order: all of them, or with gaps only some.
func spells(segments, path []string, gaps bool) bool {
	for i, name := range slices.Backward(path) {
		parts := strings.Split(name, "/") // a name may hold a slash of its own
		if start := len(segments) - len(parts); start >= 0 && slices.EqualFunc(segments[start:], parts, sameName) {
			segments = segments[:start]
		} else if !gaps || i == len(path)-1 {
			return false
		}
	}
	return len(segments) == 0
}

func sameName(text, name string) bool {
	return match.Strings("", []string{name}).Has(text) || strings.TrimSpace(text+name) == ""
}
