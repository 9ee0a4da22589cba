package clickuptest

import (
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

func messageRoutes() routes {
	const (
		inChannel = " /v3/workspaces/{team}/chat/channels/{channel}/messages"
		one       = " /v3/workspaces/{team}/chat/messages/{message}"
	)
	return routes{
		"GET" + inChannel:                        func(c *call) any { return c.messages(c.channel(), "") },
		"POST" + inChannel:                       func(c *call) any { return c.sendMessage(c.channel(), "") },
		"GET" + one + "/replies":                 func(c *call) any { return c.messages(c.message().channel, c.params["message"]) },
		"POST" + one + "/replies":                func(c *call) any { return c.sendMessage(c.message().channel, c.params["message"]) },
		"PATCH" + one:                            updateMessage,
		"DELETE" + one:                           deleteMessage,
		"GET" + one + "/reactions":               getReactions,
		"POST" + one + "/reactions":              createReaction,
		"DELETE" + one + "/reactions/{reaction}": deleteReaction,
		"GET" + one + "/tagged_users":            getTaggedUsers,

		"GET /v3/workspaces/{team}/comments/types/{type}/subtypes": getSubtypes,
	}
}

type message struct {
	ID            string    `json:"id"`
	Type          string    `json:"type"`
	Content       string    `json:"content"`
	UserID        int64     `json:"user_id,string"`
	Date          int64     `json:"date"`
	Updated       int64     `json:"date_updated"`
	ChannelID     string    `json:"parent_channel"`
	ParentID      string    `json:"parent_message,omitempty"`
	Assignee      string    `json:"assignee,omitempty"`
	GroupAssignee string    `json:"group_assignee,omitempty"`
	Resolved      bool      `json:"resolved"`
	Post          *postData `json:"post_data,omitempty"`
	RepliesCount  *int      `json:"replies_count,omitempty"` // filled in only in a reply
	Links         struct {
		Reactions   string `json:"reactions"`
		Replies     string `json:"replies,omitempty"`
		TaggedUsers string `json:"tagged_users"`
	} `json:"links"`
	triage
	channel   *channel
	reactions []reaction
}

type triage struct {
	Action     int    `json:"triaged_action,omitempty"`
	ObjectID   string `json:"triaged_object_id,omitempty"`
	ObjectType int    `json:"triaged_object_type,omitempty"`
}

type postData struct {
	Title   string `json:"title"`
	Subtype named  `json:"subtype"`
}

type reaction struct {
	Date   int64  `json:"date"`
	Name   string `json:"reaction"`
	UserID string `json:"user_id"`
}

func postSubtypes() []*named {
	return []*named{{"7001", "Announcement"}, {"7002", "Discussion"}, {"7003", "Idea"}, {"7004", "Update"}}
}

func getSubtypes(c *call) any {
	c.workspace()
	kind := c.params["type"]
	demand(slices.Contains([]string{"post", "ai", "syncup", "ai_via_brain"}, kind), "Comment type invalid")
	return keyed("comment_subtypes", where(postSubtypes(), func(*named) bool { return kind == "post" }))
}

func (c *call) message() *message {
	all := slices.Concat(each.Of(c.channels(), func(ch *channel) []*message { return ch.messages })...)
	return found(find(all, func(m *message) bool { return m.ID == c.params["message"] }), "Message")
}

func (c *call) messageReply(m *message) message {
	r := *m
	r.Content = inFormat(c.query.Get("content_format"), m.Content)
	link := "/api/v3/workspaces/" + m.channel.WorkspaceID + "/chat/messages/" + m.ID
	r.Links.Reactions, r.Links.TaggedUsers = link+"/reactions", link+"/tagged_users"
	if m.ParentID == "" {
		r.Links.Replies = link + "/replies"
		r.RepliesCount = new(count(m.channel.messages, func(reply *message) bool { return reply.ParentID == m.ID }))
	}
	return r
}

// messages lists a channel or a thread, newest first.
func (c *call) messages(ch *channel, parentID string) any {
	thread := where(reversed(ch.messages), func(m *message) bool { return m.ParentID == parentID })
	return paged(c, each.Of(thread, c.messageReply), func(m message) string { return m.ID })
}

type messageBody struct {
	Type, Content string
	Format        string `json:"content_format"`
	Assignee      optional[string]
	Group         optional[string] `json:"group_assignee"`
	Resolved      optional[bool]
	Post          *postData `json:"post_data"`
	Reactions     []reaction
	triage
}

func (c *call) changedMessage(m message, body messageBody) message {
	if body.Content != "" {
		m.Content = fromFormat(body.Format, body.Content)
	}
	if body.Post != nil {
		post := postData{}
		if m.Post != nil {
			post = *m.Post
		}
		if body.Post.Title != "" {
			post.Title = body.Post.Title
		}
		if id := body.Post.Subtype.ID; id != "" {
			post.Subtype = *found(find(postSubtypes(), func(s *named) bool { return s.ID == id }), "Subtype")
		}
		m.Post = &post
	}
	demand(m.Type != "post" || m.Post != nil && m.Post.Title != "" && m.Post.Subtype.ID != "", "A post needs post_data with a title and a subtype")
	body.Assignee.apply(&m.Assignee)
	body.Group.apply(&m.GroupAssignee)
	body.Resolved.apply(&m.Resolved)
	m.Updated = int64(c.now)
	return m
}

func (c *call) sendMessage(ch *channel, parentID string) any {
	body := decode[messageBody](c)
	demand(body.Type == "message" || body.Type == "post", "type must be message or post")
	demand(body.Content != "", "content is required")
	m := c.changedMessage(message{
		Type: body.Type, UserID: c.user.ID, Date: int64(c.now), ChannelID: ch.ID, ParentID: parentID,
		triage: body.triage, channel: ch, reactions: body.Reactions,
	}, body)
	m.ID = itoa(80170000000000 + c.next("message"))
	ch.messages, ch.Latest = append(ch.messages, &m), m.Date
	return created(c.messageReply(&m))
}

func updateMessage(c *call) any {
	m := c.message()
	*m = c.changedMessage(*m, decode[messageBody](c))
	return c.messageReply(m)
}

func deleteMessage(c *call) any {
	m := c.message()
	m.channel.messages = where(m.channel.messages, func(other *message) bool { return other != m && other.ParentID != m.ID })
	return noContent()
}

func getReactions(c *call) any {
	return paged(c, c.message().reactions, func(r reaction) string { return r.UserID + r.Name })
}

func (c *call) otherReactions(m *message, name string) []reaction {
	return where(m.reactions, func(r reaction) bool { return r.Name != name || r.UserID != itoa(c.user.ID) })
}

func createReaction(c *call) any {
	m, name := c.message(), decode[reaction](c).Name
	demand(name != "" && strings.Trim(name, "abcdefghijklmnopqrstuvwxyz0123456789_+-") == "", "reaction must be the name of an emoji, such as heart")
	r := reaction{int64(c.now), name, itoa(c.user.ID)}
	m.reactions = append(c.otherReactions(m, name), r)
	return created(r)
}

func deleteReaction(c *call) any {
	m := c.message()
	m.reactions = c.otherReactions(m, c.params["reaction"])
	return noContent()
}

// getTaggedUsers finds mentions written as links to #user_mention#ID or user:ID.
func getTaggedUsers(c *call) any {
	content := c.message().Content
	return c.chatUsers(where(c.users, func(u *user) bool {
		return strings.Contains(content, "#user_mention#"+itoa(u.ID)) || strings.Contains(content, "user:"+itoa(u.ID))
	}))
}
