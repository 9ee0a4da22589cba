package resolve

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/internal/match"
)

// The names in this file are seldom used twice, so they are looked up each time and not remembered.

// looksLikeUUID reports whether text is the id of a goal, a key result, a checklist or an item.
func looksLikeUUID(text string) bool {
	return len(text) >= 32 && strings.Trim(text, "0123456789abcdefABCDEF-") == ""
}

// pickID returns the id of the item that text names.
func pickID[T any](ctx context.Context, r *Resolver, what string, items []T, text string, describe func(T) match.Entry) (string, error) {
	found, err := choose(ctx, match.Set[T]{Kind: what, Subjects: true, Items: items, Describe: describe}, text, r.strict)
	if err != nil {
		return "", err
	}
	return describe(found).ID, nil
}

// Goal returns the id of a goal given by id, name or URL.
func (r *Resolver) Goal(ctx context.Context, text string) (string, error) {
	if text = strings.TrimSpace(text); looksLikeUUID(text) {
		return text, nil
	}
	goals, err := r.goals(ctx)
	if err != nil {
		return "", err
	}
	return pickID(ctx, r, "goal", goals, text, func(g clickup.Goal) match.Entry {
		return match.Entry{ID: g.ID, Name: g.Name, Aliases: []string{g.URL}}
	})
}

func (r *Resolver) goals(ctx context.Context) ([]clickup.Goal, error) {
	workspace, err := r.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	return r.client.Goals.List(ctx, workspace, clickup.GoalQuery{IncludeCompleted: true})
}

// KeyResult returns the id of a key result given by id, by name, or as "Goal/Name".
func (r *Resolver) KeyResult(ctx context.Context, text string) (string, error) {
	if text = strings.TrimSpace(text); looksLikeUUID(text) {
		return text, nil
	}
	goals, err := r.goals(ctx)
	if err != nil {
		return "", err
	}
	elsewhere := func(g clickup.Goal) bool { return !strings.HasPrefix(match.Fold(text), match.Fold(g.Name)+"/") }
	if named := slices.DeleteFunc(slices.Clone(goals), elsewhere); len(named) > 0 {
		goals = named
	}
	if len(goals) > mostRequests {
		return "", fmt.Errorf("%w: %d goals are too many to search for %q: give Goal/Name, or the id that getting the goal shows", clickup.ErrInvalid, len(goals), text)
	}
	var entries []match.Entry
	for _, listed := range goals {
		goal, err := r.client.Goals.Get(ctx, listed.ID)
		if err != nil {
			return "", err
		}
		for _, result := range goal.KeyResults {
			path := goal.Name + "/" + result.Name
			entries = append(entries, match.Entry{ID: result.ID, Name: result.Name, Aliases: []string{path}, Label: path})
		}
	}
	return pickID(ctx, r, "key result", entries, text, func(e match.Entry) match.Entry { return e })
}

// Checklist finds a checklist given by id, or by its task and name as "ENG-12/Launch".
// ClickUp reads checklists only through their task, so one that is given by id has nothing but its ID.
func (r *Resolver) Checklist(ctx context.Context, text string) (clickup.Checklist, error) {
	text = strings.TrimSpace(text)
	owner, name, isPath := strings.Cut(text, "/")
	if !isPath {
		if !looksLikeUUID(text) {
			return clickup.Checklist{}, fmt.Errorf("%w: %q is not a checklist's id: give its task too, as in ENG-12/%s", clickup.ErrInvalid, text, text)
		}
		return clickup.Checklist{ID: text}, nil
	}
	ref, err := r.Task(ctx, owner)
	if err != nil {
		return clickup.Checklist{}, err
	}
	task, err := r.client.Tasks.Get(ctx, ref, clickup.TaskOptions{})
	if err != nil {
		return clickup.Checklist{}, err
	}
	return choose(ctx, match.Set[clickup.Checklist]{Kind: "checklist", Subjects: true, Items: task.Checklists, Describe: func(c clickup.Checklist) match.Entry {
		return match.Entry{ID: c.ID, Name: c.Name}
	}}, name, r.strict)
}

// ChecklistItem returns the id of an item, given by id or name, of a checklist from [Resolver.Checklist].
func (r *Resolver) ChecklistItem(in clickup.Checklist, text string) (string, error) {
	if text = strings.TrimSpace(text); looksLikeUUID(text) {
		return text, nil
	}
	if in.Name == "" {
		return "", fmt.Errorf("%w: %q is not an item's id: to go by names, give the checklist with its task, as in ENG-12/Launch", clickup.ErrInvalid, text)
	}
	return pickID(context.Background(), r, "checklist item", in.AllItems(), text, func(item clickup.ChecklistItem) match.Entry {
		return match.Entry{ID: item.ID, Name: item.Name}
	})
}

// View returns the id of a view given by id or URL, or by name after that of its list, folder
// or space ("Sprint 12/Board"). A name alone is a view of the whole workspace.
func (r *Resolver) View(ctx context.Context, text string) (string, error) {
	text = strings.TrimSpace(text)
	if link, ok := parseLink(text); ok {
		if link.view == "" {
			return "", fmt.Errorf("%w: %q is not the URL of a view: use its Copy link, or its id", clickup.ErrInvalid, text)
		}
		return link.view, nil
	}
	if isID(text) || isSlug(text) && strings.Contains(text, "-") && strings.ContainsAny(text, "0123456789") {
		return text, nil
	}
	slash := strings.LastIndex(text, "/")
	in, err := r.viewHolder(ctx, text[:max(slash, 0)])
	if err != nil {
		return "", err
	}
	views, err := r.client.Views.List(ctx, in)
	if err != nil {
		return "", err
	}
	describe := func(v clickup.View) match.Entry { return match.Entry{ID: v.ID, Name: v.Name} }
	// Saved views go first, so that a name keeps its meaning beside the built-in List and Board.
	saved := slices.DeleteFunc(slices.Clone(views), func(v clickup.View) bool { return v.BuiltIn })
	id, err := pickID(ctx, r, "view", saved, text[slash+1:], describe)
	if errors.Is(err, ErrNoMatch) {
		id, err = pickID(ctx, r, "view", views, text[slash+1:], describe)
	}
	if slash < 0 && errors.Is(err, ErrNoMatch) {
		err = fmt.Errorf("%w; for a view of a list, folder or space, give that first, as in Sprint 12/%s", err, text)
	}
	return id, err
}

// viewHolder finds a place of any level, by its whole name if one has it.
func (r *Resolver) viewHolder(ctx context.Context, text string) (clickup.Location, error) {
	if text == "" {
		id, err := r.Workspace(ctx)
		return clickup.InWorkspace(id), err
	}
	if isID(text) {
		return clickup.InList(text), nil
	}
	return search(r, func(l *lookup) (clickup.Location, error) {
		nodes, err := l.tree(ctx, listKind)
		if err != nil {
			return clickup.Location{}, err
		}
		const anyKind = "list, folder or space"
		levels := map[kind]func(string) clickup.Location{spaceKind: clickup.InSpace, folderKind: clickup.InFolder, listKind: clickup.InList}
		places := map[string]clickup.Location{}
		id, err := choosePlace(ctx, anyKind, each.Of(nodes, func(n node) node {
			places[n.ID], n.Kind = levels[n.Kind](n.ID), anyKind
			return n
		}), text, l.strict)
		return places[id], err
	})
}

// TaskTemplate returns the id of a task template given by id or name.
func (r *Resolver) TaskTemplate(ctx context.Context, text string) (string, error) {
	return r.template(ctx, "task template", text, func(ctx context.Context, workspace string) (all []clickup.Template, _ error) {
		for template, err := range r.client.Templates.Tasks(workspace).All(ctx) {
			if err != nil {
				return nil, err
			}
			all = append(all, template)
		}
		return all, nil
	})
}

// ListTemplate returns the id of a list template given by id or name.
func (r *Resolver) ListTemplate(ctx context.Context, text string) (string, error) {
	return r.template(ctx, "list template", text, r.client.Templates.Lists)
}

// FolderTemplate returns the id of a folder template given by id or name.
func (r *Resolver) FolderTemplate(ctx context.Context, text string) (string, error) {
	return r.template(ctx, "folder template", text, r.client.Templates.Folders)
}

func (r *Resolver) template(ctx context.Context, what, text string, list func(context.Context, string) ([]clickup.Template, error)) (string, error) {
	if text = strings.TrimSpace(text); isID(text) || isSlug(text) && strings.HasPrefix(text, "t-") {
		return text, nil
	}
	workspace, err := r.Workspace(ctx)
	if err != nil {
		return "", err
	}
	templates, err := list(ctx, workspace)
	if err != nil {
		return "", err
	}
	return pickID(ctx, r, what, templates, text, func(t clickup.Template) match.Entry { return match.Entry{ID: t.ID, Name: t.Name} })
}

// TimeTags returns the stored spellings of tags that time entries have had, given whole in any case.
func (r *Resolver) TimeTags(ctx context.Context, texts ...string) ([]string, error) {
	workspace, err := r.Workspace(ctx)
	if err != nil {
		return nil, err
	}
	tags, err := r.client.TimeEntries.Tags(ctx, workspace)
	if err != nil {
		return nil, err
	}
	known, names := each.Of(tags, func(t clickup.Tag) string { return t.Name }), make([]string, len(texts))
	for i, text := range texts {
		if names[i], err = spelling("time tag", known, text, true); err != nil {
			return nil, err
		}
	}
	return names, nil
}
