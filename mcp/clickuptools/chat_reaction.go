package clickuptools

import (
	"context"
	"fmt"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func reactionTools() group { return group{reactionList, reactionAdd, reactionRemove} }

var reactionList = def[messagePagingArgs]{
	Name: "clickup_chat_reaction_list", Group: "chat", Class: tool.Read,
	Description: "List a chat message's emoji reactions.",
	Columns:     "reaction,user,date",
	Run: func(ctx context.Context, c *call, a messagePagingArgs) (tool.Result, error) {
		user := c.userCell(ctx)
		return tool.Paged(ctx, c.Chat.Reactions(a.Workspace.ID, a.Message, clickup.PageSize{}), a.Walk(), func(r clickup.Reaction) compact.Row {
			return compact.Row{JSON: r.JSON(), Computed: user(r.UserID)}
		}), nil
	},
}

type reactionAddArgs struct {
	messageArgs
	Emoji string `json:"emoji" required:"" help:"Its name: heart, +1"`
}

var reactionAdd = def[reactionAddArgs]{
	Name: "clickup_chat_reaction_add", Group: "chat", Class: tool.Write,
	Description: "React to a chat message with an emoji.",
	Run: func(ctx context.Context, c *call, a reactionAddArgs) (tool.Result, error) {
		reaction, err := c.Chat.React(ctx, a.Workspace.ID, a.Message, a.Emoji)
		if tool.IsCommand(ctx) {
			return tool.Result{Object: reaction.JSON()}, err
		}
		return done(err, "Reaction %s added", clickup.ReactionName(a.Emoji))
	},
}

type reactionRemoveArgs struct {
	messageArgs
	Emoji string `json:"emoji" required:"" cli:"<EMOJI>" help:"Its name"`
}

var reactionRemove = def[reactionRemoveArgs]{
	Name: "clickup_chat_reaction_remove", Group: "chat", Class: tool.Destructive,
	Description: "Remove your emoji reaction to a chat message.",
	Run: func(ctx context.Context, c *call, a reactionRemoveArgs) (tool.Result, error) {
		name, err := c.ownReaction(ctx, a)
		if err != nil {
			return tool.Result{}, err
		}
		return done(c.Chat.Unreact(ctx, a.Workspace.ID, a.Message, name), "Reaction %s removed", name)
	},
}

// ownReaction finds the reaction first, since removing one that is not there also answers with success.
func (c *call) ownReaction(ctx context.Context, a reactionRemoveArgs) (string, error) {
	me, err := c.names.Me(ctx)
	if err != nil {
		return "", err
	}
	var others []string
	for reaction, err := range c.Chat.Reactions(a.Workspace.ID, a.Message, clickup.PageSize{Limit: 100}).All(ctx) {
		switch {
		case err != nil:
			return "", err
		case reaction.UserID != me.ID:
		case clickup.ReactionName(reaction.Name) == clickup.ReactionName(a.Emoji):
			return reaction.Name, nil
		default:
			others = append(others, reaction.Name)
		}
	}
	return "", fmt.Errorf("you have no reaction %q on message %s; yours are %q", a.Emoji, a.Message, others)
}
