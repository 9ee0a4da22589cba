package clickuptools

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/internal/each"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func accessTools() group { return group{aclUpdate} }

type aclEntry struct {
	Kind  string              `json:"kind" required:"" enum:"user,group" help:"What id names"`
	ID    string              `json:"id" required:"" help:"Name or id"`
	Level clickup.AccessLevel `json:"permission_level" help:"1 read, 3 comment, 4 edit, 5 full; 0 or absent revokes"`
}

func (e *aclEntry) Resolve(ctx context.Context, c *call) (err error) {
	if e.Kind == "group" {
		e.ID, err = c.names.Group(ctx, e.ID)
		return err
	}
	id, err := c.names.Person(ctx, e.ID)
	e.ID = strconv.FormatInt(id, 10)
	return err
}

type aclObject struct {
	Type   string `json:"object_type" required:"" cli:"<OBJECT_TYPE>" help:"space, folder, list, task, doc, view…"`
	Object string `json:"object_id" required:"" cli:"<OBJECT_ID>" help:"Name or id"`
}

// find returns the object's type as ClickUp spells it, and its id.
func (o aclObject) find(ctx context.Context, c *call) (kind, id string, err error) {
	kind = strings.ToLower(strings.TrimSpace(o.Type))
	find := map[string]func(context.Context, string) (string, error){
		"space": c.names.Space, "folder": c.names.Folder, "list": c.names.List, "doc": c.names.Doc, "view": c.names.View, "goal": c.names.Goal,
		"task": func(ctx context.Context, text string) (string, error) {
			t := nativeTask{task{said: said{text}}}
			err := t.Resolve(ctx, c)
			return t.Ref.String(), err
		},
	}[kind]
	if find == nil {
		return strings.TrimSpace(o.Type), o.Object, nil
	}
	id, err = find(ctx, o.Object)
	return kind, id, err
}

type aclChange struct {
	Private *bool      `json:"private" clear:"false" help:"true for private, false for public"`
	Entries []aclEntry `json:"entries" help:"Who gains or loses access"`
}

type aclUpdateArgs struct {
	inWorkspace
	aclObject
	aclChange
}

var aclUpdate = def[aclUpdateArgs]{
	Name: "clickup_acl_update", Group: "acl", Class: tool.Write, Admin: true,
	Description: "Make a space, folder, list, task or doc private or public, and grant or revoke access to it for members and groups.",
	CommandArgs: tool.ConvertFrom(aclFromFlags),
	Run: func(ctx context.Context, c *call, a aclUpdateArgs) (tool.Result, error) {
		kind, id, err := a.find(ctx, c)
		if err != nil {
			return tool.Result{}, err
		}
		update, revoked := clickup.AccessUpdate{Private: clickup.SetIf(a.Private)}, 0
		for _, entry := range a.Entries {
			update.Entries = append(update.Entries, clickup.AccessEntry{Kind: entry.Kind, ID: entry.ID, Level: entry.Level})
			if entry.Level == clickup.AccessNone {
				revoked++
			}
		}
		err = c.Workspaces.UpdateAccess(ctx, a.Workspace.ID, kind, id, update)
		return done(err, "Access to %s %s updated: %d granted, %d revoked", kind, id, len(a.Entries)-revoked, revoked)
	},
}

// grant is WHO or WHO:LEVEL.
type grant struct {
	who   string
	level clickup.AccessLevel
}

func (grant) Help() string {
	return "WHO[:LEVEL], where LEVEL is read (the default), comment, edit or create"
}

func (g *grant) UnmarshalText(text []byte) error {
	g.who, g.level = string(text), clickup.AccessRead
	colon := strings.LastIndex(g.who, ":")
	if colon < 0 {
		return nil
	}
	given := strings.TrimSpace(g.who[colon+1:])
	for word, level := range map[string]clickup.AccessLevel{
		"read": clickup.AccessRead, "comment": clickup.AccessComment, "edit": clickup.AccessEdit, "create": clickup.AccessCreate,
	} {
		if strings.EqualFold(given, word) || given == strconv.Itoa(int(level)) {
			g.who, g.level = g.who[:colon], level
			return nil
		}
	}
	return fmt.Errorf("the level %.60q is not one of: read (1), comment (3), edit (4), create (5)", given)
}

type aclFlags struct {
	aclObject
	Private      *bool    `json:"private" help:"Make it private, or not"`
	GrantUsers   []grant  `json:"grant_user"`
	GrantGroups  []grant  `json:"grant_group"`
	RevokeUsers  []string `json:"revoke_user" help:"Name, email or id"`
	RevokeGroups []string `json:"revoke_group" help:"Name or id"`
	Body         string   `json:"body" file:"" help:"JSON with private and entries, in place of the other flags"`
}

func aclFromFlags(ctx context.Context, f aclFlags) (aclUpdateArgs, error) {
	change := aclChange{Private: f.Private, Entries: slices.Concat(
		each.Of(f.GrantUsers, func(g grant) aclEntry { return aclEntry{"user", g.who, g.level} }),
		each.Of(f.GrantGroups, func(g grant) aclEntry { return aclEntry{"group", g.who, g.level} }),
		each.Of(f.RevokeUsers, func(who string) aclEntry { return aclEntry{"user", who, clickup.AccessNone} }),
		each.Of(f.RevokeGroups, func(who string) aclEntry { return aclEntry{"group", who, clickup.AccessNone} }),
	)}
	if f.Body != "" {
		if change.Private != nil || len(change.Entries) > 0 {
			tool.Notef(ctx, "--body is the whole change, so the other flags were not applied.")
		}
		change = aclChange{}
		decoder := json.NewDecoder(strings.NewReader(f.Body))
		decoder.DisallowUnknownFields()
		if err := decoder.Decode(&change); err != nil {
			return aclUpdateArgs{}, fmt.Errorf(`--body must be like {"private":true,"entries":[{"kind":"user","id":"1","permission_level":1}]}: %w`, err)
		}
	}
	return aclUpdateArgs{aclObject: f.aclObject, aclChange: change}, nil
}
