package console

import (
	"context"
	"errors"
	"slices"

	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/taskqueue"
)

// profiles are those of an MCP server's filter.
var profiles = []option{{"all", "Everything that you can do"}, {"safe", "All but deleting"}, {"read", "Only reading"}}

// tokensView is what the template "tokens" shows.
type tokensView struct {
	Agents   []tokenRow
	SignIns  []tokenRow // links and sessions
	Profiles []option
	Lists    []taskqueue.List
}

type tokenRow struct {
	token.Token
	Status string
	Scope  string
}

// newTokenView is what the template "new-token" shows, at the one time when the secret is known.
type newTokenView struct {
	Secret   string
	Snippets []token.Snippet
}

func tokensPage(ctx context.Context, v *visit) (page, error) {
	if v.Keyring == nil {
		return page{}, errNoSuchPage
	}
	lists, err := v.reads.Lists(ctx)
	if err != nil {
		return page{}, err
	}
	own, err := v.Keyring.List(ctx)
	view := tokensView{Profiles: profiles, Lists: lists}
	for _, t := range own {
		named := t.Grant
		named.ListIDs = each.Of(t.ListIDs, func(id string) string { return listName(lists, id) })
		row := tokenRow{Token: t, Status: t.Status(v.now), Scope: named.Scope()}
		if t.Kind == token.Agent {
			view.Agents = append(view.Agents, row)
		} else if !t.Expired(v.now) {
			view.SignIns = append(view.SignIns, row)
		}
	}
	return page{Title: "Tokens", Section: "tokens", Template: "tokens", Data: view}, err
}

func listName(lists []taskqueue.List, id string) string {
	if i := slices.IndexFunc(lists, func(list taskqueue.List) bool { return list.ID == id }); i >= 0 {
		return lists[i].Name
	}
	return id
}

func createToken(ctx context.Context, v *visit, o *outcome) (err error) {
	if v.Keyring == nil {
		return errNoSuchPage
	}
	request := token.Request{Name: v.value("name"), Profile: v.value("profile"), ListIDs: v.request.PostForm["lists"]}
	if !slices.ContainsFunc(profiles, func(p option) bool { return p.Value == request.Profile }) {
		return taskqueue.Invalidf("choose what the token may do")
	}
	if request.Expires, err = token.ParseExpiry(v.value("expires"), v.now); err != nil {
		return taskqueue.Invalidf("%w", err)
	}
	for _, id := range request.ListIDs {
		if _, err := v.Board.List(ctx, id); err != nil {
			return err
		}
	}
	secret, err := v.Keyring.Issue(ctx, request)
	switch {
	case errors.Is(err, token.ErrExists):
		return taskqueue.Invalidf("a token called %q exists: choose another name", request.Name)
	case errors.Is(err, token.ErrRefused):
		return taskqueue.Invalidf("%w", err)
	case err != nil:
		return err
	}
	view := newTokenView{Secret: secret}
	if v.console.MCPURL != "" {
		view.Snippets = token.Snippets(v.console.MCPURL, secret)
	}
	o.sayf("Created the token “%s”.", request.Name)
	return o.showResult(v, "new-token", view)
}

func revokeToken(ctx context.Context, v *visit, o *outcome) error {
	if v.Keyring == nil {
		return errNoSuchPage
	}
	err := v.Keyring.Revoke(ctx, v.value("name"))
	if errors.Is(err, token.ErrNotFound) {
		return changedf("you have no token of that name, or no longer")
	}
	o.sayf("Revoked “%s”.", v.value("name"))
	return err
}
