package clickuptools

import (
	"cmp"
	"context"
	"errors"
	"strconv"
	"sync"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/compact"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func messageTools() group {
	return group{messageList, messageSend, messageUpdate, messageDelete, replyList, replySend, taggedUsers, postSubtypes}
}

const messageColumns = "id,content,type,date"

// userCell names a person whom chat gives only by id. It looks the workspace's people up
// when first called, and keeps to the id if that fails.
func (c *call) userCell(ctx context.Context) func(id int64) []compact.Cell {
	names := sync.OnceValue(func() map[int64]string {
		members, _ := c.names.Members(ctx)
		names := make(map[int64]string, len(members))
		for _, member := range members {
			names[member.ID] = cmp.Or(member.Username, member.Email)
		}
		return names
	})
	return func(id int64) []compact.Cell {
		return []compact.Cell{{Key: "user", Text: cmp.Or(names()[id], strconv.FormatInt(id, 10))}}
	}
}

func (c *call) messageRow(ctx context.Context) func(clickup.Message) compact.Row {
	user := c.userCell(ctx)
	return func(m clickup.Message) compact.Row { return compact.Row{JSON: m.JSON(), Computed: user(m.UserID)} }
}

type inChannel struct {
	inWorkspace
	Channel channel `json:"channel_id" required:""`
}

type messageListArgs struct {
	inChannel
	tool.CursorPaging
}

var messageList = def[messageListArgs]{
	Name: "clickup_chat_message_list", Group: "chat", Class: tool.Read,
	Description: "Read a chat channel's messages, newest first, without replies.",
	Columns:     "id,content,date,user,replies_count?,post_data.title?", CommandColumns: messageColumns + ",user,replies_count?,post_data.title?",
	Run: func(ctx context.Context, c *call, a messageListArgs) (tool.Result, error) {
		result := tool.Paged(ctx, c.Chat.Messages(a.Workspace.ID, a.Channel.ID, clickup.MessageQuery{}), a.Walk(), c.messageRow(ctx))
		return leavingOut(result, "replies ("+tool.Name(ctx, "clickup_chat_reply_list")+")"), nil
	},
}

type postSubtype struct {
	said
	ID string
}

func (s *postSubtype) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, s.said, &s.ID, c.names.PostSubtype)
}

type messageSendArgs struct {
	inChannel
	Content string      `json:"content" required:"" cli:"text" file:"" help:"Markdown"`
	Type    string      `json:"type" enum:"message,post" help:"A post needs title and subtype"`
	Title   string      `json:"title" help:"A post's title"`
	Subtype postSubtype `json:"subtype" help:"A post's kind, such as Update"`
}

var messageSend = def[messageSendArgs]{
	Name: "clickup_chat_message_send", Group: "chat", Class: tool.Write,
	Description: "Send a chat message or a post to a channel or DM.",
	Columns:     messageColumns,
	Run: func(ctx context.Context, c *call, a messageSendArgs) (tool.Result, error) {
		post := clickup.Post{Title: a.Title, Subtype: clickup.Subtype{ID: a.Subtype.ID}}
		if a.Type == "message" && post != (clickup.Post{}) {
			return tool.Result{}, errors.New("only a post has a title and a subtype: make the type post, or leave them out")
		}
		sent, err := c.Chat.Send(ctx, a.Workspace.ID, a.Channel.ID, clickup.MessageCreate{Content: a.Content, Type: a.Type, Post: post})
		return confirmed(row(sent), "Message sent").With("id", sent.ID), err
	},
}

type messageArgs struct {
	inWorkspace
	Message string `json:"message_id" required:"" cli:"<MSG_ID>" help:"Message id"`
}

type messageTextArgs struct {
	messageArgs
	Text string `json:"text" required:"" file:"" help:"Markdown"`
}

var messageUpdate = def[messageTextArgs]{
	Name: "clickup_chat_message_update", Group: "chat", Class: tool.Write,
	Description: "Replace a chat message's text.",
	Columns:     messageColumns,
	Run: func(ctx context.Context, c *call, a messageTextArgs) (tool.Result, error) {
		saved, err := c.Chat.UpdateMessage(ctx, a.Workspace.ID, a.Message, clickup.MessageUpdate{Content: clickup.Set(a.Text)})
		if saved.ID == "" {
			return done(err, "Message %s updated", a.Message)
		}
		return confirmed(row(saved), "Message %s updated", a.Message), err
	},
}

var messageDelete = def[messageArgs]{
	Name: "clickup_chat_message_delete", Group: "chat", Class: tool.Destructive,
	Description: "Delete a chat message.",
	Run: func(ctx context.Context, c *call, a messageArgs) (tool.Result, error) {
		return done(c.Chat.DeleteMessage(ctx, a.Workspace.ID, a.Message), "Message %s deleted", a.Message)
	},
}

type messagePagingArgs struct {
	messageArgs
	tool.CursorPaging
}

var replyList = def[messagePagingArgs]{
	Name: "clickup_chat_reply_list", Group: "chat", Class: tool.Read,
	Description: "List the replies in a chat message's thread.",
	Columns:     "id,content,date,user", CommandColumns: messageColumns + ",user",
	Run: func(ctx context.Context, c *call, a messagePagingArgs) (tool.Result, error) {
		return tool.Paged(ctx, c.Chat.Replies(a.Workspace.ID, a.Message, clickup.MessageQuery{}), a.Walk(), c.messageRow(ctx)), nil
	},
}

var replySend = def[messageTextArgs]{
	Name: "clickup_chat_reply_send", Group: "chat", Class: tool.Write,
	Description: "Reply in a chat message's thread.",
	Columns:     messageColumns,
	Run: func(ctx context.Context, c *call, a messageTextArgs) (tool.Result, error) {
		sent, err := c.Chat.Reply(ctx, a.Workspace.ID, a.Message, clickup.MessageCreate{Content: a.Text})
		return confirmed(row(sent), "Reply sent").With("id", sent.ID), err
	},
}

var taggedUsers = def[messagePagingArgs]{
	Name: "clickup_chat_tagged_users", Group: "chat", Class: tool.Read,
	Description: "List who a chat message mentions.",
	Columns:     chatUserColumns,
	Run: func(ctx context.Context, c *call, a messagePagingArgs) (tool.Result, error) {
		return paged(ctx, c.Chat.TaggedUsers(a.Workspace.ID, a.Message, clickup.PageSize{}), a.Walk())
	},
}

type postSubtypesArgs struct {
	inWorkspace
	Type string `json:"type" mcp:"-" enum:"post,ai,syncup,ai_via_brain" help:"Of this type of message, not of posts"`
}

var postSubtypes = def[postSubtypesArgs]{
	Name: "clickup_chat_post_subtypes", Group: "chat", Class: tool.Read,
	Description: "List the kinds of chat post.",
	Columns:     "id,name",
	Run: func(ctx context.Context, c *call, a postSubtypesArgs) (tool.Result, error) {
		return many(c.Chat.Subtypes(ctx, a.Workspace.ID, cmp.Or(a.Type, "post")))
	},
}
