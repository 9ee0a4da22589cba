package boardcmd

import (
	"context"

	"github.com/clickcrew/clickcrew/mcp/tool"
	"github.com/clickcrew/clickcrew/taskqueue"
	"github.com/clickcrew/clickcrew/taskqueue/sqlboard"
)

const memberColumns = "id,name,email,ai"

func memberRow(p taskqueue.Person) any {
	return struct {
		named
		Email string `json:"email,omitzero"`
		AI    bool   `json:"ai"`
	}{named{p.ID, p.Name}, p.Email, p.AI}
}

var memberList = command[noArgs]{
	Name: "member list", Class: tool.Read, Columns: memberColumns,
	Description: "List the people and AI teammates, the owner first.",
	Run: func(ctx context.Context, b admin, _ noArgs) (tool.Result, error) {
		members, err := b.Members(ctx)
		return rows(members, err, memberRow)
	},
}

type memberAddArgs struct {
	nameArgs
	Email string `json:"email" help:"Their email"`
	AI    bool   `json:"ai" help:"An AI teammate, whose tasks nobody else may claim"`
}

var memberAdd = command[memberAddArgs]{
	Name: "member add", Class: tool.Write, Columns: memberColumns,
	Description: "Add a person or an AI teammate.",
	Run: func(ctx context.Context, b admin, a memberAddArgs) (tool.Result, error) {
		added, err := b.AddMember(ctx, sqlboard.NewMember{Name: a.Name, Email: a.Email, AI: a.AI})
		return one(added, err, memberRow)
	},
}

// oneOf is the arguments of a command about one thing.
type oneOf[K kind] struct {
	It ref[K] `json:"name" required:"" cli:"<NAME>"`
}

var memberRemove = command[oneOf[member]]{
	Name: "member remove", Class: tool.Destructive,
	Description: "Remove a member. Their tokens stop working, and what they hold is requeued.",
	Run: func(ctx context.Context, b admin, a oneOf[member]) (tool.Result, error) {
		return done(b.RemoveMember(ctx, a.It.ID), "Removed %s", a.It.Name)
	},
}

const placeholderColumns = "id,name,archived"

func placeholderRow(p taskqueue.Placeholder) any {
	return struct {
		named
		Archived bool `json:"archived"`
	}{named{p.ID, p.Name}, p.Archived}
}

var placeholderList = command[noArgs]{
	Name: "placeholder list", Class: tool.Read, Columns: placeholderColumns,
	Description: "List the placeholder people.",
	Run: func(ctx context.Context, b admin, _ noArgs) (tool.Result, error) {
		placeholders, err := b.Placeholders(ctx)
		return rows(placeholders, err, placeholderRow)
	},
}

var placeholderAdd = command[nameArgs]{
	Name: "placeholder add", Class: tool.Write, Columns: placeholderColumns,
	Description: "Add a name to plan with, who is never a member.",
	Run: func(ctx context.Context, b admin, a nameArgs) (tool.Result, error) {
		added, err := b.AddPlaceholder(ctx, a.Name)
		return one(added, err, placeholderRow)
	},
}

var placeholderArchive = command[oneOf[placeholder]]{
	Name: "placeholder archive", Class: tool.Write,
	Description: "Keep a placeholder off new tasks. It stays on those that it has.",
	Run: func(ctx context.Context, b admin, a oneOf[placeholder]) (tool.Result, error) {
		return done(b.ArchivePlaceholder(ctx, a.It.ID, true), "%s is archived", a.It.Name)
	},
}

var placeholderUnarchive = command[oneOf[placeholder]]{
	Name: "placeholder unarchive", Class: tool.Write,
	Description: "Make a placeholder active again.",
	Run: func(ctx context.Context, b admin, a oneOf[placeholder]) (tool.Result, error) {
		return done(b.ArchivePlaceholder(ctx, a.It.ID, false), "%s is active", a.It.Name)
	},
}
