package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
)

// sprintError is a phrase that no list fits, or several.
type sprintError struct{ cause *sprint.Error }

func (e sprintError) Error() string { return e.cause.Error() }

func (e sprintError) Unwrap() []error {
	if e.cause.Ambiguous {
		return []error{ErrAmbiguous, e.cause}
	}
	return []error{ErrNoMatch, clickup.ErrNotFound, e.cause}
}

// sprint returns the list that a phrase such as "current sprint" means, unless a list has that very name.
func (l *lookup) sprint(ctx context.Context, phrase sprint.Phrase, text string) (string, error) {
	nodes, err := l.tree(ctx, listKind)
	if err != nil {
		return "", err
	}
	if id, err := choosePlace(ctx, listKind, nodes, text, true); !errors.Is(err, ErrNoMatch) {
		return id, err
	}
	lists, err := l.sprintLists(ctx, phrase, nodes)
	if err != nil {
		return "", err
	}
	found, err := sprint.Choose(phrase.Which, lists, l.Now(ctx))
	if cause, ok := errors.AsType[*sprint.Error](err); ok {
		return "", sprintError{cause}
	}
	if l.strict {
		return "", fmt.Errorf("%w: this call takes a list only by its whole name or its id. The %s is %s", clickup.ErrInvalid, phrase.Which, found)
	}
	match.Tell(ctx, found.Note(text))
	return found.ID, nil
}

// sprintLists returns the lists that a phrase chooses among.
func (l *lookup) sprintLists(ctx context.Context, phrase sprint.Phrase, nodes []node) ([]sprint.List, error) {
	userZone, err := l.UserZone(ctx)
	if err != nil {
		return nil, err
	}
	candidates := func(nodes []node) []sprint.List {
		return phrase.Candidates(each.Of(only(listKind, nodes), func(n node) sprint.List { return n.asSprint(userZone) }))
	}
	if l.sprintFolder != "" && phrase.Within == "" {
		folder, err := l.sprintFolderID(ctx, nodes)
		if err != nil {
			return nil, fmt.Errorf("defaults.sprint_folder: %w", err)
		}
		candidates = func(nodes []node) []sprint.List {
			inside := slices.DeleteFunc(only(listKind, nodes), func(n node) bool { return !slices.Contains(n.Folders, folder) })
			return each.Of(inside, func(n node) sprint.List { return n.asSprint(userZone) })
		}
	}
	live := candidates(nodes)
	if phrase.Which != sprint.Last {
		return live, nil
	}
	// A sprint is often archived as soon as it ends, and the one before it must not then pass for the last.
	var sources []source[[]node]
	for _, n := range nodes {
		holds := func(list sprint.List) bool { return slices.Equal(list.Parents, n.Path) }
		if n.Kind != listKind && len(sources) < mostRequests && slices.ContainsFunc(live, holds) {
			sources = append(sources, l.listsOf(n, clickup.Listing{Archived: true}))
		}
	}
	archived, _, err := gather(ctx, l, sources)
	return candidates(distinct(slices.Concat(nodes, archived), func(n node) string { return string(n.Kind) + n.ID })), err
}

func (l *lookup) sprintFolderID(ctx context.Context, nodes []node) (string, error) {
	name := l.sprintFolder
	if link, ok := parseLink(name); ok && link.kind == folderKind {
		name = link.id
	}
	return choosePlace(ctx, folderKind, nodes, name, true)
}

func (n node) asSprint(userZone *time.Location) sprint.List {
	list := sprint.List{ID: n.ID, Name: n.name(), Parents: n.Path[:len(n.Path)-1]}
	if n.Start.IsZero() || n.Due.IsZero() {
		return list
	}
	list.Start, list.End = n.Start.In(userZone), n.Due.In(userZone)
	// ClickUp may run a sprint from 00:00 to 23:59 in another zone. Seen from here its
	// end can fall on the first day of the next sprint, so its length decides instead.
	const day, daylightSaving = 24 * time.Hour, time.Hour
	length := n.Due.Truncate(time.Minute).Add(time.Minute).Sub(n.Start)
	if days := length.Round(day); days > 0 && n.Due.UTC().Minute()%15 == 14 && (length-days).Abs() <= daylightSaving {
		list.End = list.Start.AddDate(0, 0, int(days/day)-1)
	}
	return list
}
