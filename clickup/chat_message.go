package clickup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"unicode/utf8"

	"github.com/clickcrew/clickcrew/pagination"
)

// Message is a chat message, a post or a reply.
type Message struct {
	Raw
	ID            string `json:"id"`
	Type          string `json:"type"` // message or post
	Content       string `json:"content"`
	UserID        int64  `json:"user_id"`
	Date          Time   `json:"date"`
	DateUpdated   Time   `json:"date_updated"`
	ChannelID     string `json:"parent_channel"`
	ParentID      string `json:"parent_message"`
	Assignee      int64  `json:"assignee"`
	GroupAssignee string `json:"group_assignee"`
	Resolved      bool   `json:"resolved"`
	ReplyCount    int    `json:"replies_count"`
	Post          Post   `json:"post_data"`
}

// Post is what makes a message a post.
type Post struct {
	Title   string  `json:"title,omitzero"`
	Subtype Subtype `json:"subtype,omitzero"`
}

// Subtype is a kind of post, such as an announcement.
type Subtype struct {
	Raw
	ID   string `json:"id"`
	Name string `json:"name"`
}

// MarshalJSON writes only the id, which is all that ClickUp takes.
func (s Subtype) MarshalJSON() ([]byte, error) { return json.Marshal(map[string]string{"id": s.ID}) }

// Reaction is an emoji on a message.
type Reaction struct {
	Raw
	Name   string `json:"reaction"`
	UserID int64  `json:"user_id,string"`
	Date   Time   `json:"date"`
}

const chatMessage = "/v3/workspaces/{workspace_id}/chat/messages/{message_id}"

// MessageQuery says how to list messages.
type MessageQuery struct {
	PageSize
	Format ContentFormat `url:"content_format"`
}

func (q MessageQuery) pages(r request) pagination.Pager[Message] {
	return cursorPages(r.fail(q.Format.check()).query(q), func(m Message) string { return m.ID })
}

// Messages lists the messages of a channel, without their replies.
//
// ClickUp operation: getChatMessages.
func (s ChatService) Messages(workspaceID, channelID string, query MessageQuery) pagination.Pager[Message] {
	return query.pages(s.c.get(chatChannel+"/messages", workspaceID, channelID))
}

// Replies lists the replies to a message.
//
// ClickUp operation: getChatMessageReplies.
func (s ChatService) Replies(workspaceID, messageID string, query MessageQuery) pagination.Pager[Message] {
	return query.pages(s.c.get(chatMessage+"/replies", workspaceID, messageID))
}

// MessageCreate is a message to send. Only Content is required.
type MessageCreate struct {
	Content           string        `json:"content"`
	Format            ContentFormat `json:"content_format,omitzero"`
	Type              string        `json:"type"` // message or post; if empty, Post decides
	Post              Post          `json:"post_data,omitzero"`
	Assignee          int64         `json:"assignee,omitzero,string"`
	GroupAssignee     string        `json:"group_assignee,omitzero"`
	Followers         UserIDs       `json:"followers,omitempty"`
	Reactions         []Reaction    `json:"reactions,omitempty"`
	TriagedAction     int           `json:"triaged_action,omitzero"` // 1 or 2
	TriagedObjectID   string        `json:"triaged_object_id,omitzero"`
	TriagedObjectType int           `json:"triaged_object_type,omitzero"`
}

func (m MessageCreate) send(ctx context.Context, r request) (Message, error) {
	if m.Post != (Post{}) {
		m.Type = cmp.Or(m.Type, "post")
		r = r.needs("a post's title", m.Post.Title).needs("a post's subtype id", m.Post.Subtype.ID)
	}
	m.Type = cmp.Or(m.Type, "message")
	r = r.needs("content", m.Content).fail(m.Format.check()).fail(oneOf("type", m.Type, "message", "post"))
	return fetch[Message](ctx, r.body(m).maybeUnder("data"))
}

// Send sends a message to a channel.
//
// ClickUp operation: createChatMessage.
func (s ChatService) Send(ctx context.Context, workspaceID, channelID string, message MessageCreate) (Message, error) {
	return message.send(ctx, s.c.post(chatChannel+"/messages", workspaceID, channelID))
}

// Reply sends a reply to a message.
//
// ClickUp operation: createReplyMessage.
func (s ChatService) Reply(ctx context.Context, workspaceID, messageID string, reply MessageCreate) (Message, error) {
	return reply.send(ctx, s.c.post(chatMessage+"/replies", workspaceID, messageID))
}

// MessageUpdate is a change to a message.
type MessageUpdate struct {
	Content       Optional[string] `json:"content,omitzero"`
	Format        ContentFormat    `json:"content_format,omitzero"`
	Post          Post             `json:"post_data,omitzero"`
	Assignee      int64            `json:"assignee,omitzero,string"`
	GroupAssignee string           `json:"group_assignee,omitzero"`
	Resolved      Optional[bool]   `json:"resolved,omitzero"`
}

// UpdateMessage changes what update sets.
//
// ClickUp operation: patchChatMessage.
func (s ChatService) UpdateMessage(ctx context.Context, workspaceID, messageID string, update MessageUpdate) (Message, error) {
	message, err := fetch[Message](ctx, s.c.patch(chatMessage, workspaceID, messageID).fail(update.Format.check()).changes(update).maybeUnder("data"))
	if err != nil {
		return message, err
	}
	return message, applied{"resolved": shows(update.Resolved, message.Resolved)}.check("message", messageID, message.Raw)
}

// DeleteMessage deletes a message.
//
// ClickUp operation: deleteChatMessage.
func (s ChatService) DeleteMessage(ctx context.Context, workspaceID, messageID string) error {
	return s.c.delete(chatMessage, workspaceID, messageID).do(ctx)
}

// TaggedUsers lists the people whom a message mentions.
//
// ClickUp operation: getChatMessageTaggedUsers.
func (s ChatService) TaggedUsers(workspaceID, messageID string, size PageSize) pagination.Pager[User] {
	return userPages(s.c.get(chatMessage+"/tagged_users", workspaceID, messageID).query(size))
}

// Reactions lists the reactions to a message.
//
// ClickUp operation: getChatMessageReactions.
func (s ChatService) Reactions(workspaceID, messageID string, size PageSize) pagination.Pager[Reaction] {
	r := s.c.get(chatMessage+"/reactions", workspaceID, messageID).query(size)
	return cursorPages(r, func(r Reaction) string { return fmt.Sprint(r.UserID, " ", r.Name) })
}

// React adds the caller's reaction, by an emoji's name such as "heart" or as [ReactionName] reads it.
//
// ClickUp operation: createChatReaction.
func (s ChatService) React(ctx context.Context, workspaceID, messageID, name string) (Reaction, error) {
	name = ReactionName(name)
	r := s.c.post(chatMessage+"/reactions", workspaceID, messageID).needs("reaction", name)
	if utf8.RuneCountInString(name) != len(name) {
		r = r.fail(invalidf("ClickUp takes an emoji's name, such as heart or tada: give the name of %s", name))
	}
	return fetch[Reaction](ctx, r.body(map[string]string{"reaction": name}).maybeUnder("data").provedBy("reaction"))
}

// Unreact undoes [ChatService.React].
//
// ClickUp operation: deleteChatReaction.
func (s ChatService) Unreact(ctx context.Context, workspaceID, messageID, name string) error {
	return s.c.delete(chatMessage+"/reactions/{reaction}", workspaceID, messageID, name).do(ctx)
}

// Subtypes returns a workspace's subtypes of one type of message: post, ai, syncup or ai_via_brain.
//
// ClickUp operation: getSubtypes.
func (s ChatService) Subtypes(ctx context.Context, workspaceID, messageType string) ([]Subtype, error) {
	r := s.c.get("/v3/workspaces/{workspace_id}/comments/types/{comment_type}/subtypes", workspaceID, messageType)
	r = r.fail(oneOf("the type", messageType, "post", "ai", "syncup", "ai_via_brain"))
	return fetch[[]Subtype](ctx, r.maybeUnder("comment_subtypes", "subtypes", "data")) // the reply is not documented
}
