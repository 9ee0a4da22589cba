package servecmd

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/cmd/internal/app"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp"
	"github.com/clickcrew/clickcrew/mcp/clickuptools"
	"github.com/clickcrew/clickcrew/mcp/token"
	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/mcp/worktools"
)

type createArgs struct {
	Name    string  `json:"name" required:"" help:"What to call it, in lists and logs"`
	Expires *string `json:"expires" help:"When it ends: 90d, 12h or 2027-06-30; by default never"`
	filterArgs
	AnyWorkspace bool   `json:"any_workspace" help:"Allow the clickup_* tools, though they reach every workspace of your ClickUp account"`
	PublicURL    string `json:"public_url" help:"The server's URL, for the snippets (http://localhost:4000)"`
}

var createToken = app.Command[createArgs]{
	Name: "create", Group: "token", Class: tool.Write,
	Description: "Create a token for the HTTP server, and show it once. It acts as you, or on the board as --as; --lists confines it.",
	Columns:     "name,token,member,expires,url",
	Run: func(ctx context.Context, a *app.App, args createArgs) (tool.Result, error) {
		endpoint, err := publicEndpoint(cmp.Or(args.PublicURL, defaultServerURL))
		if err != nil {
			return tool.Result{}, err
		}
		if a.Flags.Fields != nil && !slices.Contains(a.Flags.Fields, "token") {
			return tool.Result{}, errors.New("a token is shown only once, so --fields must include token")
		}
		created, err := issue(ctx, a, args, endpoint)
		switch {
		case err != nil:
			return tool.Result{}, err
		case a.Flags.Quiet:
			return tool.Result{Message: created.Secret}, nil
		case a.Flags.Fields == nil && slices.Contains([]compact.Format{"", compact.Table, compact.JSON}, a.Flags.Format):
			return tool.Result{Message: created.instructions(), Object: created}, nil
		}
		return tool.RowsOf(created)
	},
}

func issue(ctx context.Context, a *app.App, args createArgs, endpoint string) (none newToken, _ error) {
	var expires time.Time
	if args.Expires != nil {
		var err error
		if expires, err = token.ParseExpiry(*args.Expires, time.Now().In(zone(a))); err != nil {
			return none, fmt.Errorf("--expires: %w", err)
		}
	}
	grant, err := grantFor(ctx, a, args)
	if err != nil {
		return none, err
	}
	store, err := a.Store(ctx)
	if err != nil {
		return none, err
	}
	secret, err := token.Issue(ctx, store.Tokens(), token.Token{Name: args.Name, Grant: grant, Expires: expires}, ownCredential(a))
	return newToken{Name: strings.TrimSpace(args.Name), Secret: secret, Member: grant.MemberName, Expires: when(a, expires), URL: endpoint}, err
}

func grantFor(ctx context.Context, a *app.App, args createArgs) (none token.Grant, _ error) {
	onBoard := a.Settings.Backend == app.Board
	if args.AnyWorkspace && (onBoard || a.Flags.Lists != nil) {
		return none, errors.New("--any-workspace allows the clickup_* tools, which a token for the board or with --lists never has: leave it out")
	}
	work := worktools.Tools(a.Board)
	tools := work
	if !onBoard {
		tools = append(clickuptools.Tools(a.Session), work...)
	}
	filter, err := args.filter()
	if err != nil {
		return none, err
	}
	if err := checkFilter(filter, tools); err != nil {
		return none, err
	}

	session, err := a.Board(ctx)
	if err != nil {
		return none, err
	}
	me, err := session.Board.Me(ctx)
	if err != nil {
		return none, err
	}
	lists, err := a.ListIDs(ctx)
	if err != nil {
		return none, err
	}
	if lists != nil {
		filter.ExcludeTools = append(filter.ExcludeTools, wikiWrites(work)...)
	}
	if !onBoard {
		if filter, err = confineOnClickUp(ctx, a, args, filter); err != nil {
			return none, err
		}
	}
	if checkFilter(filter, tools) != nil {
		return none, errors.New("the filter leaves none of the tools that this token can have: name the groups work, queue or wiki, or their tools")
	}
	return token.Grant{
		Backend: token.Backend(a.Settings.Backend), WorkspaceID: me.WorkspaceID, MemberID: me.ID, MemberName: me.Name,
		Filter: token.Filter(filter), ListIDs: lists, AnyWorkspace: args.AnyWorkspace,
	}, nil
}

const noAdminTools = "No token gets a tool that writes members, guests, groups or ACLs."

// checkFilter also refuses a filter that asks for what no token gets.
func checkFilter(filter mcp.Filter, tools []tool.Tool) error {
	left, err := filter.Apply(tools)
	if err != nil {
		return err
	}
	admin := slices.IndexFunc(left, func(t tool.Tool) bool { return t.Admin })
	if admin >= 0 && (filter.Tools != nil || !slices.ContainsFunc(left, func(t tool.Tool) bool { return !t.Admin })) {
		return fmt.Errorf("%s works only on stdio, so leave it out. %s", left[admin].Name, noAdminTools)
	}
	return nil
}

func wikiWrites(work []tool.Tool) (names []string) {
	confined := worktools.Confine(work)
	for _, t := range work {
		if !slices.ContainsFunc(confined, func(kept tool.Tool) bool { return kept.Name == t.Name }) {
			names = append(names, t.Name)
		}
	}
	return names
}

// confineOnClickUp takes the clickup_* tools from a token that they would let out of its lists or its workspace.
func confineOnClickUp(ctx context.Context, a *app.App, args createArgs, filter mcp.Filter) (mcp.Filter, error) {
	own, err := a.Session(ctx)
	if err != nil {
		return filter, err
	}
	workspaces, err := own.Client.Workspaces.List(ctx)
	var reason string
	switch {
	case err != nil:
		return filter, err
	case a.Flags.Lists != nil:
		reason = "The clickup_* tools cannot be confined to lists."
	case len(workspaces) > 1 && !args.AnyWorkspace:
		reason = "Your ClickUp account has several workspaces, and the clickup_* tools would reach them all; --any-workspace allows that."
	default:
		return filter, nil
	}
	tool.Notef(ctx, "This token gets only the work tools, which a server has with --toolset work. %s", reason)
	asked := filter.Groups
	filter.Groups = slices.DeleteFunc([]string{worktools.GroupWork, worktools.GroupQueue, worktools.GroupWiki}, func(group string) bool {
		return asked != nil && !slices.Contains(asked, group)
	})
	return filter, nil
}
