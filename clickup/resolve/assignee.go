package resolve

import (
	"context"
	"errors"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/match"
)

// Assignee is a person or a user group. One of its ids is set.
type Assignee struct {
	UserID  int64
	GroupID string
}

// Assignee finds someone to give a task to: a person as [Resolver.Person] does, or a user group by id, name
// or handle. A whole name wins over a part of one, and otherwise a person wins over a group.
func (r *Resolver) Assignee(ctx context.Context, text string) (Assignee, error) {
	text = strings.TrimPrefix(strings.TrimSpace(text), "@")
	if looksLikeUUID(text) {
		return Assignee{GroupID: text}, nil
	}
	return search(r, func(l *lookup) (Assignee, error) {
		groups, err := l.groupsThatMayBe(ctx, text)
		if err != nil {
			return Assignee{}, err
		}
		set := match.Set[clickup.Group]{Kind: "group", Items: groups, Describe: func(g clickup.Group) match.Entry {
			return match.Entry{ID: g.ID, Name: g.Name, Aliases: []string{g.Handle}}
		}}
		if !set.Has(text) {
			id, err := l.person(ctx, text)
			if _, noGroup := set.Find(text); !isUnknown(err) || isUnknown(noGroup) {
				return Assignee{UserID: id}, err
			}
		}
		group, err := choose(ctx, set, text, l.strict)
		return Assignee{GroupID: group.ID}, err
	})
}

func isUnknown(err error) bool {
	miss, ok := errors.AsType[*match.Error](err)
	return ok && !miss.Ambiguous
}

// groupsThatMayBe spares the request for groups when text is surely a person.
func (l *lookup) groupsThatMayBe(ctx context.Context, text string) ([]clickup.Group, error) {
	if isID(text) || match.IsMe(text) {
		return nil, nil
	}
	members, err := l.members(ctx)
	people := match.People("person", members, func(u clickup.User) (id, name, email string) {
		return strconv.FormatInt(u.ID, 10), u.Username, u.Email
	})
	if err != nil || people.Has(text) {
		return nil, err
	}
	return l.groups(ctx)
}

// Groups returns the workspace's user groups, or none if the token may not read them.
func (r *Resolver) Groups(ctx context.Context) ([]clickup.Group, error) {
	return search(r, func(l *lookup) ([]clickup.Group, error) { return l.groups(ctx) })
}

func (l *lookup) groups(ctx context.Context) ([]clickup.Group, error) {
	workspace, err := l.workspaceID(ctx)
	if err != nil {
		return nil, err
	}
	groups, err := source[[]clickup.Group]{"groups/" + workspace, func(ctx context.Context) (any, error) {
		return raws(l.client.Groups.List(ctx, workspace))
	}}.load(ctx, l)
	if denied(err) {
		return nil, nil
	}
	return groups, err
}
