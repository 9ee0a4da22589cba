package clickuptest

import (
	"cmp"
	"slices"
	"strings"

	"github.com/clickcrew/clickcrew/internal/each"
)

func channelRoutes() routes {
	const channels = " /v3/workspaces/{team}/chat/channels"
	people := func(c *call) any { return c.chatUsers(c.channel().members) }
	return routes{
		"GET" + channels:                          getChannels,
		"POST" + channels:                         createChannel,
		"POST" + channels + "/location":           createLocationChannel,
		"POST" + channels + "/direct_message":     createDirectMessage,
		"GET" + channels + "/{channel}":           func(c *call) any { return keyed("data", c.channelReply(c.channel())) },
		"PATCH" + channels + "/{channel}":         updateChannel,
		"DELETE" + channels + "/{channel}":        deleteChannel,
		"GET" + channels + "/{channel}/followers": people,
		"GET" + channels + "/{channel}/members":   people,
	}
}

type channel struct {
	ID          string    `json:"id"`
	Name        string    `json:"name,omitempty"` // a direct message has none
	Description string    `json:"description,omitempty"`
	Topic       string    `json:"topic,omitempty"`
	Type        string    `json:"type"`
	Visibility  string    `json:"visibility"`
	Parent      parentRef `json:"parent"`
	Creator     int64     `json:"creator,string"`
	WorkspaceID string    `json:"workspace_id"`
	Created     int64     `json:"created_at"`
	Updated     int64     `json:"updated_at"`
	RoomUpdated int64     `json:"room_updated_at"`
	Latest      int64     `json:"latest_comment_at,omitempty"`
	Canonical   bool      `json:"is_canonical_channel"`
	Archived    bool      `json:"archived"`
	Category    *string   `json:"chat_room_category"`
	Links       struct {
		Members   string `json:"members"`
		Followers string `json:"followers"`
	} `json:"links"`
	members  []*user
	messages []*message // with replies, oldest first
}

func (c *call) channels() []*channel {
	return where(c.workspace().channels, func(ch *channel) bool {
		return slices.Contains(ch.members, c.user) || ch.Visibility == "PUBLIC" && c.sees(&c.workspace().place)
	})
}

func (c *call) channel() *channel {
	return found(find(c.channels(), func(ch *channel) bool { return ch.ID == c.params["channel"] }), "Channel")
}

func (c *call) channelReply(ch *channel) channel {
	r := *ch
	r.Description = inFormat(c.query.Get("description_format"), ch.Description)
	return r
}

func (c *call) chatUsers(users []*user) any {
	type chatUser struct {
		ID       string     `json:"id"`
		Email    string     `json:"email"`
		Initials string     `json:"initials"`
		Name     nullString `json:"name"`
		Username nullString `json:"username"`
	}
	rows := each.Of(users, func(u *user) chatUser { return chatUser{itoa(u.ID), u.Email, u.Initials, u.Username, u.Username} })
	return paged(c, rows, func(u chatUser) string { return u.ID })
}

func getChannels(c *call) any {
	types := strings.Join(slices.Concat(c.query["channel_types"], c.query["channel_types[]"]), ",")
	since := c.number("with_message_since", -1)
	channels := where(c.channels(), func(ch *channel) bool {
		return (types == "" || slices.Contains(strings.Split(types, ","), ch.Type)) && ch.Latest > since &&
			(!c.flag("is_follower") || slices.Contains(ch.members, c.user))
	})
	return paged(c, each.Of(channels, c.channelReply), func(ch channel) string { return ch.ID })
}

type channelBody struct {
	Name, Visibility   string
	Description, Topic optional[string]
	UserIDs            []integer `json:"user_ids"`
	Location           *struct{ ID, Type string }
}

func (c *call) changeChannel(ch *channel, body channelBody) {
	demand(slices.Contains([]string{"", "PUBLIC", "PRIVATE"}, body.Visibility), "visibility must be PUBLIC or PRIVATE")
	if at := body.Location; at != nil {
		kind := map[string]placeKind{"space": kindSpace, "folder": kindFolder, "list": kindList}[at.Type]
		demand(kind != 0, "The location's type must be space, folder or list")
		in := c.placeIn(c.workspace(), kind, at.ID)
		ch.Parent, ch.Name, ch.Canonical = parentRef{in.id, kind}, cmp.Or(ch.Name, in.name), true
	}
	ch.Name, ch.Visibility = cmp.Or(body.Name, ch.Name), cmp.Or(body.Visibility, ch.Visibility)
	body.Description.apply(&ch.Description)
	body.Topic.apply(&ch.Topic)
	ch.Updated, ch.RoomUpdated = int64(c.now), int64(c.now)
}

func (c *call) draftChannel(body channelBody) *channel {
	ws := c.workspace()
	ch := &channel{
		Type: "CHANNEL", Visibility: "PUBLIC", Parent: parentRef{ws.id, kindWorkspace}, Creator: c.user.ID,
		WorkspaceID: ws.id, Created: int64(c.now), members: with([]*user{c.user}, ws.people(body.UserIDs)...),
	}
	c.changeChannel(ch, body)
	return ch
}

// saveChannel answers 201 with the new channel, or 200 with one that is the same.
func (c *call) saveChannel(ch *channel, same func(*channel) bool) any {
	if existing := find(c.channels(), same); existing != nil {
		return keyed("data", existing)
	}
	ws := c.workspace()
	ch.ID = "2kcha7-" + itoa(100+c.next("channel"))
	link := "/api/v3/workspaces/" + ws.id + "/chat/channels/" + ch.ID
	ch.Links.Members, ch.Links.Followers = link+"/members", link+"/followers"
	ws.channels = append(ws.channels, ch)
	return created(keyed("data", ch))
}

func createChannel(c *call) any {
	ch := c.draftChannel(decode[channelBody](c))
	demand(ch.Name != "", "name is required")
	return c.saveChannel(ch, func(other *channel) bool { return other.Name == ch.Name })
}

func createLocationChannel(c *call) any {
	ch := c.draftChannel(decode[channelBody](c))
	demand(ch.Canonical, "location is required")
	return c.saveChannel(ch, func(other *channel) bool { return other.Parent == ch.Parent })
}

// createDirectMessage only opens the conversation; it sends no text.
func createDirectMessage(c *call) any {
	ch := c.draftChannel(channelBody{Visibility: "PRIVATE", UserIDs: decode[channelBody](c).UserIDs})
	if ch.Type = "DM"; len(ch.members) > 2 {
		ch.Type = "GROUP_DM"
	}
	return c.saveChannel(ch, func(other *channel) bool {
		return other.Type == ch.Type && len(other.members) == len(ch.members) && len(without(other.members, ch.members...)) == 0
	})
}

func updateChannel(c *call) any {
	ch := c.channel()
	c.changeChannel(ch, decode[channelBody](c))
	return keyed("data", ch)
}

func deleteChannel(c *call) any {
	ws := c.workspace()
	ws.channels = without(ws.channels, c.channel())
	return noContent()
}
