package resolve

import (
	"context"
	"errors"
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/match"
	"github.com/clickcrew/clickcrew/pagination"
)

// v3ID is the usual id of a doc, a page or a channel: 8cd0c-1001, 6-9012-8, or a number.
var v3ID = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`^(\d+(-\d+-\d+)?|\d[0-9a-z]{4,}-\d+)$`)
})

// v3Name resolves text as an id, a URL of which inLink gives the id, or a name.
func v3Name(what, text string, inLink func(link) string, byName func(string) (string, error)) (string, error) {
	text = strings.TrimSpace(text)
	if link, isLink := parseLink(text); isLink {
		if !isSlug(inLink(link)) {
			return "", fmt.Errorf("%w: %.200q is not the URL of a %s: give its id or name", clickup.ErrInvalid, text, what)
		}
		return inLink(link), nil
	}
	if v3ID().MatchString(text) {
		return text, nil
	}
	id, err := byName(text)
	// ClickUp promises no form for these ids, and its listings leave out what is archived.
	if (errors.Is(err, ErrNoMatch) || denied(err)) && isSlug(text) && strings.ContainsAny(text, "0123456789") {
		return text, nil
	}
	return id, err
}

// listed finds text in a listing of the workspace, which is remembered.
func listed[T any](ctx context.Context, r *Resolver, what, text string, list func(ctx context.Context, workspace string) (any, error), describe func(T) match.Entry) (string, error) {
	return search(r, func(l *lookup) (string, error) {
		workspace, err := l.workspaceID(ctx)
		if err != nil {
			return "", err
		}
		items, err := source[[]T]{what + "s/" + workspace, func(ctx context.Context) (any, error) { return list(ctx, workspace) }}.load(ctx, l)
		if err != nil {
			return "", err
		}
		return pickID(ctx, r, what, items, text, describe)
	})
}

func everyPage[T any](ctx context.Context, pager pagination.Pager[T]) ([]T, error) {
	all, err := pager.Collect(ctx, pagination.Options{All: true})
	if err == nil && all.Pagination.Capped {
		err = fmt.Errorf("%w: there are too many to search by name: give an id or a URL", clickup.ErrInvalid)
	}
	return all.Items, err
}

// Channel returns the id of a chat channel given by id, URL, name or #name.
func (r *Resolver) Channel(ctx context.Context, text string) (string, error) {
	return v3Name("channel", text, func(l link) string { return l.channel }, func(name string) (string, error) {
		return listed(ctx, r, "channel", strings.TrimPrefix(name, "#"), func(ctx context.Context, workspace string) (any, error) {
			all, err := everyPage(ctx, r.client.Chat.Channels(workspace, clickup.ChannelQuery{PageSize: clickup.PageSize{Limit: 100}}))
			return raws(slices.DeleteFunc(all, func(c clickup.Channel) bool { return c.Name == "" }), err)
		}, func(c clickup.Channel) match.Entry { return match.Entry{ID: c.ID, Name: c.Name} })
	})
}

// PostSubtype returns the id of a kind of chat post, such as Announcement, given by id or name.
func (r *Resolver) PostSubtype(ctx context.Context, text string) (string, error) {
	if text = strings.TrimSpace(text); isID(text) {
		return text, nil
	}
	return listed(ctx, r, "subtype", text, func(ctx context.Context, workspace string) (any, error) {
		return raws(r.client.Chat.Subtypes(ctx, workspace, "post"))
	}, func(s clickup.Subtype) match.Entry { return match.Entry{ID: s.ID, Name: s.Name} })
}

// Doc returns the id of a doc given by id, URL or name.
func (r *Resolver) Doc(ctx context.Context, text string) (string, error) {
	return v3Name("doc", text, func(l link) string { return l.doc }, func(name string) (string, error) {
		return listed(ctx, r, "doc", name, func(ctx context.Context, workspace string) (any, error) {
			return raws(everyPage(ctx, r.client.Docs.List(workspace, clickup.DocQuery{PageSize: clickup.PageSize{Limit: 100}})))
		}, func(d clickup.Doc) match.Entry { return match.Entry{ID: d.ID, Name: d.Name} })
	})
}

// Page returns the id of a doc's page given by id, URL, name or path ("Onboarding/Local setup").
// Pages come and go too often to be remembered.
func (r *Resolver) Page(ctx context.Context, docID, text string) (string, error) {
	return v3Name("page", text, func(l link) string { return l.page }, func(name string) (string, error) {
		workspace, err := r.Workspace(ctx)
		if err != nil {
			return "", err
		}
		tree, err := r.client.Docs.Outline(ctx, workspace, docID, 0)
		if err != nil {
			return "", err
		}
		return pickID(ctx, r, "page", pageEntries("", tree), name, func(e match.Entry) match.Entry { return e })
	})
}

func pageEntries(above string, pages []clickup.Page) (entries []match.Entry) {
	for _, page := range pages {
		path := above + page.Name
		entries = append(entries, match.Entry{ID: page.ID, Name: page.Name, Aliases: []string{path}, Label: path})
		entries = append(entries, pageEntries(path+"/", page.Pages)...)
	}
	return entries
}

// Group returns the id of a user group given by id, name or handle.
func (r *Resolver) Group(ctx context.Context, text string) (string, error) {
	if text = strings.TrimSpace(text); looksLikeUUID(text) || isID(text) {
		return text, nil
	}
	return listed(ctx, r, "group", strings.TrimPrefix(text, "@"), func(ctx context.Context, workspace string) (any, error) {
		return raws(r.client.Groups.List(ctx, workspace))
	}, func(g clickup.Group) match.Entry {
		return match.Entry{ID: g.ID, Name: g.Name, Aliases: []string{g.Handle}}
	})
}

// CustomRole returns the id of a custom role given by id or name.
func (r *Resolver) CustomRole(ctx context.Context, text string) (int64, error) {
	if id, err := strconv.ParseInt(strings.TrimSpace(text), 10, 64); err == nil {
		return id, nil
	}
	id, err := listed(ctx, r, "role", text, func(ctx context.Context, workspace string) (any, error) {
		return raws(r.client.Workspaces.Roles(ctx, workspace, clickup.RoleOptions{}))
	}, func(role clickup.CustomRole) match.Entry {
		return match.Entry{ID: strconv.FormatInt(role.ID, 10), Name: role.Name}
	})
	if err != nil {
		return 0, err
	}
	return strconv.ParseInt(id, 10, 64)
}
