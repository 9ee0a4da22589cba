package sqlboard

import (
	"cmp"
	"context"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/internal/sprint"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// LookUpList finds "current sprint", "next sprint" and "last sprint" by the dates in the names of lists. Any
// other name is [taskqueue.ErrNotFound], which leaves it to the caller, and so is a phrase that is a list's very name.
func (b *board) LookUpList(ctx context.Context, name string) (taskqueue.List, error) {
	phrase, ok := sprint.Parse(name)
	if !ok {
		return taskqueue.List{}, listKind.notFound(name)
	}
	lists, err := b.Lists(ctx)
	if err != nil {
		return taskqueue.List{}, err
	}
	if slices.ContainsFunc(lists, func(l taskqueue.List) bool {
		return match.Strings("", []string{l.Name}).Has(name) || match.Fold(l.Path) == match.Fold(name)
	}) {
		return taskqueue.List{}, listKind.notFound(name)
	}
	all := each.Of(lists, func(l taskqueue.List) sprint.List {
		list := sprint.List{ID: l.ID, Name: l.Name}
		if project, inOne := strings.CutSuffix(l.Path, "/"+l.Name); inOne {
			list.Parents = []string{project}
		}
		return list
	})
	candidates := phrase.Candidates(all)
	// One config file serves both backends, so the folder may be one that only ClickUp has.
	if inFolder := sprint.Within(b.policy.SprintFolder, all); phrase.Within == "" && b.policy.SprintFolder != "" && len(inFolder) > 0 {
		candidates = inFolder
	}
	found, err := sprint.Choose(phrase.Which, candidates, b.store.now().In(cmp.Or(b.policy.Zone, time.Local)))
	if err != nil {
		return taskqueue.List{}, taskqueue.Invalidf("%w", err)
	}
	match.Tell(ctx, found.Note(name))
	return lists[slices.IndexFunc(lists, func(l taskqueue.List) bool { return l.ID == found.ID })], nil
}
