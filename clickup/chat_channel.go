package clickup

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"reflect"
	"strconv"
	"strings"
	"time"

	"github.com/clickcrew/clickcrew/pagination"
)

// ChatService reads and writes chat channels and messages. ClickUp calls this API experimental.
type ChatService struct{ c *Client }

// Channel is a chat channel or a direct conversation.
type Channel struct {
	Raw
	ID              string     `json:"id"`
	WorkspaceID     string     `json:"workspace_id"`
	Name            string     `json:"name"`
	Description     string     `json:"description"`
	Topic           string     `json:"topic"`
	Type            string     `json:"type"` // such as CHANNEL, DM or GROUP_DM
	Visibility      Visibility `json:"visibility"`
	Parent          Parent     `json:"parent"`
	CreatorID       int64      `json:"creator"`
	Archived        bool       `json:"archived"`
	CreatedAt       Time       `json:"created_at"`
	UpdatedAt       Time       `json:"updated_at"`
	LatestCommentAt Time       `json:"latest_comment_at"`
}

// Visibility is who can find a channel or a doc.
type Visibility string

// The visibilities. The last two are for docs only.
const (
	VisibilityPublic   Visibility = "PUBLIC"
	VisibilityPrivate  Visibility = "PRIVATE"
	VisibilityPersonal Visibility = "PERSONAL"
	VisibilityHidden   Visibility = "HIDDEN"
)

func (v Visibility) checkForChannel() error {
	return oneOf("visibility", v, VisibilityPublic, VisibilityPrivate)
}

// ContentFormat is how a text of v3 is written. The default is markdown.
type ContentFormat string

// The formats.
const (
	FormatMarkdown ContentFormat = "text/md"
	FormatPlain    ContentFormat = "text/plain"
)

func (f ContentFormat) check() error { return oneOf("the format", f, FormatMarkdown, FormatPlain) }

const (
	chatChannels = "/v3/workspaces/{workspace_id}/chat/channels"
	chatChannel  = chatChannels + "/{channel_id}"
)

// ChannelQuery selects channels.
type ChannelQuery struct {
	PageSize
	Format           ContentFormat `url:"description_format"`
	Following        bool          `url:"is_follower"`
	IncludeClosed    bool          `url:"include_closed"`
	WithMessageSince time.Time     `url:"with_message_since"`
	Types            []string      `url:"channel_types"` // CHANNEL, DM or GROUP_DM
}

// Channels lists the channels of a workspace.
//
// ClickUp operation: getChatChannels.
func (s ChatService) Channels(workspaceID string, query ChannelQuery) pagination.Pager[Channel] {
	return cursorPages(s.c.get(chatChannels, workspaceID).fail(query.Format.check()).query(query), func(c Channel) string { return c.ID })
}

// Channel returns a channel, with its description in format.
//
// ClickUp operation: getChatChannel.
func (s ChatService) Channel(ctx context.Context, workspaceID, channelID string, format ContentFormat) (Channel, error) {
	r := s.c.get(chatChannel, workspaceID, channelID).fail(format.check())
	return fetch[Channel](ctx, r.param("description_format", string(format)).under("data"))
}

// ChannelCreate is a channel to create. It has either a Name or a Location, whose name it takes.
type ChannelCreate struct {
	Name        string     `json:"name,omitzero"`
	Location    Location   `json:"-"` // a space, a folder or a list
	Description string     `json:"description,omitzero"`
	Topic       string     `json:"topic,omitzero"`
	Visibility  Visibility `json:"visibility,omitzero"`
	UserIDs     UserIDs    `json:"user_ids,omitempty"`
}

// UserIDs are people, whom v3 wants as strings.
type UserIDs []int64

// MarshalJSON writes each id as a string.
func (ids UserIDs) MarshalJSON() ([]byte, error) {
	return json.Marshal(queryTexts(reflect.ValueOf(ids)))
}

// channelLocation is a [Location] as chat writes it.
type channelLocation struct {
	ID   string `json:"id"`
	Type string `json:"type"`
}

func (l Location) forChannel() (channelLocation, error) {
	if l == (Location{}) {
		return channelLocation{}, nil
	}
	return channelLocation{l.id, l.level}, l.mustBe("space", "folder", "list")
}

// CreateChannel creates a channel, or returns the one that already has that name or location.
// If that one is not as asked, such as public and not private, the error is [ErrIgnored].
//
// ClickUp operations: createChatChannel, createLocationChatChannel.
func (s ChatService) CreateChannel(ctx context.Context, workspaceID string, channel ChannelCreate) (Channel, error) {
	location, err := channel.Location.forChannel()
	r := s.c.post(chatChannels, workspaceID).needs("name", channel.Name)
	if channel.Location != (Location{}) {
		if r = s.c.post(chatChannels+"/location", workspaceID).fail(err); channel.Name != "" {
			r = r.fail(invalidf("a channel takes the name of its location: give one or the other"))
		}
	}
	made, err := fetch[Channel](ctx, r.fail(channel.Visibility.checkForChannel()).under("data").body(struct {
		ChannelCreate
		Location channelLocation `json:"location,omitzero"`
	}{channel, location}))
	// A description may come back as other markdown, so only its absence tells.
	if err == nil && (!shows(given(channel.Visibility), cmp.Or(made.Visibility, channel.Visibility)) ||
		!shows(given(strings.TrimSpace(channel.Topic)), strings.TrimSpace(made.Topic)) ||
		strings.TrimSpace(channel.Description) != "" && made.Description == "") {
		err = fmt.Errorf("%w: channel %s (%s) exists with other settings: update it, or choose another name", ErrIgnored, made.ID, made.Name)
	}
	return made, err
}

// DirectChannel returns the caller's conversation with these people, starting it
// if need be. With nobody it is the caller's own. It sends no message.
//
// ClickUp operation: createDirectMessageChatChannel.
func (s ChatService) DirectChannel(ctx context.Context, workspaceID string, userIDs ...int64) (Channel, error) {
	return fetch[Channel](ctx, s.c.post(chatChannels+"/direct_message", workspaceID).repeat(true).under("data").body(struct {
		UserIDs UserIDs `json:"user_ids,omitempty"`
	}{userIDs}))
}

// ChannelUpdate is a change to a channel.
type ChannelUpdate struct {
	Name        Optional[string] `json:"name,omitzero"`
	Description Optional[string] `json:"description,omitzero"`
	Format      ContentFormat    `json:"content_format,omitzero"`
	Topic       Optional[string] `json:"topic,omitzero"`
	Visibility  Visibility       `json:"visibility,omitzero"`
	Location    Location         `json:"-"`
}

// UpdateChannel changes what update sets.
//
// ClickUp operation: updateChatChannel.
func (s ChatService) UpdateChannel(ctx context.Context, workspaceID, channelID string, update ChannelUpdate) (Channel, error) {
	location, err := update.Location.forChannel()
	r := s.c.patch(chatChannel, workspaceID, channelID).fail(err).fail(update.Format.check()).fail(update.Visibility.checkForChannel())
	channel, err := fetch[Channel](ctx, r.under("data").changes(struct {
		ChannelUpdate
		Location channelLocation `json:"location,omitzero"`
	}{update, location}))
	if err != nil {
		return channel, err
	}
	return channel, applied{"visibility": shows(given(update.Visibility), channel.Visibility)}.check("channel", channelID, channel.Raw)
}

// DeleteChannel deletes a channel and its messages.
//
// ClickUp operation: deleteChatChannel.
func (s ChatService) DeleteChannel(ctx context.Context, workspaceID, channelID string) error {
	return s.c.delete(chatChannel, workspaceID, channelID).do(ctx)
}

// Followers lists the people who follow a channel.
//
// ClickUp operation: getChatChannelFollowers.
func (s ChatService) Followers(workspaceID, channelID string, size PageSize) pagination.Pager[User] {
	return userPages(s.c.get(chatChannel+"/followers", workspaceID, channelID).query(size))
}

// Members lists the people with access to a channel.
//
// ClickUp operation: getChatChannelMembers.
func (s ChatService) Members(workspaceID, channelID string, size PageSize) pagination.Pager[User] {
	return userPages(s.c.get(chatChannel+"/members", workspaceID, channelID).query(size))
}

func userPages(r request) pagination.Pager[User] {
	return cursorPages(r, func(u User) string { return strconv.FormatInt(u.ID, 10) })
}
