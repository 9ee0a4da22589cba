package clickuptools

import (
	"context"

	"github.com/clickcrew/clickcrew/clickup"
	"github.com/clickcrew/clickcrew/mcp/tool"
)

func channelTools() group {
	return group{channelList, channelCreate, channelGet, channelUpdate, channelDelete, channelFollowers, channelMembers, directChannel}
}

const (
	channelColumns  = "id,name,visibility,type"
	chatUserColumns = "id,name,username,email"
)

type channel struct {
	said
	ID string
}

func (channel) Help() string { return "Name or id" }

func (ch *channel) Resolve(ctx context.Context, c *call) error {
	return lookUp(ctx, ch.said, &ch.ID, c.names.Channel)
}

type channelListArgs struct {
	inWorkspace
	IncludeClosed bool `json:"include_closed" help:"Closed DMs too"`
	tool.CursorPaging
}

var channelList = def[channelListArgs]{
	Name: "clickup_chat_channel_list", Group: "chat", Class: tool.Read,
	Description: "List chat channels and DMs.",
	Columns:     "id,name,type", CommandColumns: channelColumns,
	Run: func(ctx context.Context, c *call, a channelListArgs) (tool.Result, error) {
		result, err := paged(ctx, c.Chat.Channels(a.Workspace.ID, clickup.ChannelQuery{IncludeClosed: a.IncludeClosed}), a.Walk())
		return leavingOut(result, when(!a.IncludeClosed, unless(ctx, "closed DMs", "include_closed"))), err
	},
}

type channelCreateArgs struct {
	inWorkspace
	Name        string             `json:"name" required:"" xor:"what" help:"Its name"`
	Space       space              `json:"space_id" required:"" xor:"what" help:"Or its space"`
	Folder      folder             `json:"folder_id" required:"" xor:"what" help:"Or its folder"`
	List        list               `json:"list_id" required:"" xor:"what" help:"Or its list"`
	Description string             `json:"description" file:"" help:"Its purpose"`
	Topic       string             `json:"topic" mcp:"-" help:"Its topic"`
	Visibility  clickup.Visibility `json:"visibility" enum:"PUBLIC,PRIVATE" help:"Who can join"`
	Members     people             `json:"user_ids" cli:"member" help:"People to add"`
}

func (a channelCreateArgs) location() clickup.Location {
	switch {
	case a.Space.given():
		return clickup.InSpace(a.Space.ID)
	case a.Folder.given():
		return clickup.InFolder(a.Folder.ID)
	case a.List.given():
		return clickup.InList(a.List.ID)
	}
	return clickup.Location{}
}

var channelCreate = def[channelCreateArgs]{
	Name: "clickup_chat_channel_create", Group: "chat", Class: tool.Write,
	Description: "Create a chat channel, or return the one with that name or place.",
	Columns:     "id,name,visibility", CommandColumns: channelColumns,
	Run: func(ctx context.Context, c *call, a channelCreateArgs) (tool.Result, error) {
		defer c.names.Forget()
		return one(c.Chat.CreateChannel(ctx, a.Workspace.ID, clickup.ChannelCreate{
			Name: a.Name, Location: a.location(), Description: a.Description, Topic: a.Topic, Visibility: a.Visibility, UserIDs: a.Members.ids(),
		}))
	},
}

type channelArgs struct {
	inWorkspace
	Channel channel `json:"channel_id" required:"" cli:"<ID>"`
}

var channelGet = def[channelArgs]{
	Name: "clickup_chat_channel_get", Group: "chat", Class: tool.Read,
	Description: "Get a chat channel's details. For its messages use chat_message_list.",
	Columns:     channelColumns + ",topic?,description?",
	Run: func(ctx context.Context, c *call, a channelArgs) (tool.Result, error) {
		return one(c.Chat.Channel(ctx, a.Workspace.ID, a.Channel.ID, ""))
	},
}

type channelUpdateArgs struct {
	channelArgs
	Name        *string            `json:"name" clear:"-" help:"New name"`
	Description *string            `json:"description" clear:"" file:"" help:"New description"`
	Topic       *string            `json:"topic" clear:"" help:"New topic"`
	Visibility  clickup.Visibility `json:"visibility" mcp:"-" enum:"PUBLIC,PRIVATE" help:"Who can join"`
}

var channelUpdate = def[channelUpdateArgs]{
	Name: "clickup_chat_channel_update", Group: "chat", Class: tool.Write,
	Description: "Rename a chat channel, or change its topic or description.",
	Columns:     "id,name,topic?,description?", CommandColumns: channelColumns,
	Run: func(ctx context.Context, c *call, a channelUpdateArgs) (tool.Result, error) {
		defer c.names.Forget()
		return one(c.Chat.UpdateChannel(ctx, a.Workspace.ID, a.Channel.ID, clickup.ChannelUpdate{
			Name: clickup.SetIf(a.Name), Description: clickup.SetIf(a.Description), Topic: clickup.SetIf(a.Topic), Visibility: a.Visibility,
		}))
	},
}

var channelDelete = def[channelArgs]{
	Name: "clickup_chat_channel_delete", Group: "chat", Class: tool.Destructive,
	Description: "Delete a chat channel and its messages.",
	Run: func(ctx context.Context, c *call, a channelArgs) (tool.Result, error) {
		defer c.names.Forget()
		return done(c.Chat.DeleteChannel(ctx, a.Workspace.ID, a.Channel.ID), "Channel %s deleted", a.Channel.ID)
	},
}

type channelPeopleArgs struct {
	channelArgs
	tool.CursorPaging
}

var channelFollowers = def[channelPeopleArgs]{
	Name: "clickup_chat_channel_followers", Group: "chat", Class: tool.Read,
	Description: "List who follows a chat channel.",
	Columns:     chatUserColumns,
	Run: func(ctx context.Context, c *call, a channelPeopleArgs) (tool.Result, error) {
		return paged(ctx, c.Chat.Followers(a.Workspace.ID, a.Channel.ID, clickup.PageSize{}), a.Walk())
	},
}

var channelMembers = def[channelPeopleArgs]{
	Name: "clickup_chat_channel_members", Group: "chat", Class: tool.Read,
	Description: "List who can access a chat channel.",
	Columns:     chatUserColumns,
	Run: func(ctx context.Context, c *call, a channelPeopleArgs) (tool.Result, error) {
		return paged(ctx, c.Chat.Members(a.Workspace.ID, a.Channel.ID, clickup.PageSize{}), a.Walk())
	},
}

type directChannelArgs struct {
	inWorkspace
	With people `json:"user_ids" cli:"<USER_IDS>" help:"Names, emails or ids; none for yourself"`
}

var directChannel = def[directChannelArgs]{
	Name: "clickup_chat_dm", Group: "chat", Class: tool.Write,
	Description: "Open a private conversation (direct message, DM) with people. Sends nothing: give its id to chat_message_send.",
	Columns:     channelColumns,
	Run: func(ctx context.Context, c *call, a directChannelArgs) (tool.Result, error) {
		opened, err := c.Chat.DirectChannel(ctx, a.Workspace.ID, a.With.ids()...)
		return confirmed(row(opened), "DM channel ready").With("id", opened.ID).With("channel", opened.JSON()), err
	},
}
