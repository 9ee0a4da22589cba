package acceptance

import (
	"fmt"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

const (
	workspaceV3   = "/v3/workspaces/" + clickuptest.WorkspaceID
	chatChannels  = workspaceV3 + "/chat/channels/"
	chatMessages  = workspaceV3 + "/chat/messages/"
	generalPath   = chatChannels + clickuptest.ChannelID + "/messages"
	reactionsPath = chatMessages + clickuptest.MessageID + "/reactions"
)

func TestChannelTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	require.Equal(t, clickuptest.ChannelID, a.row("clickup_chat_channel_get", args{"channel_id": "gen"})["id"])
	made := a.row("clickup_chat_channel_create", args{"name": "gen", "description": "Codegen", "visibility": "private", "user_ids": []string{"Sam"}})
	require.Equal(t, record{"id": made["id"], "name": "gen", "visibility": "PRIVATE"}, made)
	require.Equal(t, "Codegen", a.row("clickup_chat_channel_get", args{"channel_id": "#gen"})["description"])
	for _, name := range []string{"clickup_chat_channel_members", "clickup_chat_channel_followers"} {
		require.Equal(t, []string{clickuptest.UserEmail, clickuptest.MemberEmail}, column(a.rows(name, args{"channel_id": made["id"]}), "email"))
	}

	link := "https://app.clickup.com/" + clickuptest.WorkspaceID + "/chat/r/" + made["id"]
	require.Equal(t, "codegen", a.row("clickup_chat_channel_update", args{"channel_id": link, "name": "codegen"})["name"])
	require.Equal(t, "Codegen", u.stored(chatChannels+made["id"], "data.description"))
	require.Contains(t, a.fails("clickup_chat_channel_update", args{"channel_id": made["id"]}), "nothing to change")
	require.Equal(t, []string{"general", "codegen"}, column(a.rows("clickup_chat_channel_list", args{"include_closed": true}), "name"))

	require.Contains(t, a.fails("clickup_chat_channel_delete", args{"channel_id": "code"}), "codegen")
	a.message("clickup_chat_channel_delete", args{"channel_id": "codegen"})
	u.gone(chatChannels + made["id"])

	placed := a.row("clickup_chat_channel_create", args{"list_id": "Sprint 12"})
	require.Equal(t, clickuptest.SprintListID, u.stored(chatChannels+placed["id"], "data.parent.id"))

	dm := a.message("clickup_chat_dm", args{"user_ids": []int{clickuptest.MemberID}})
	require.Contains(t, dm["channel"], `"DM"`)
	require.Equal(t, clickuptest.MemberEmail, u.stored(chatChannels+dm["id"]+"/members", "data.1.email"))
}

func TestAPublicChannelDoesNotPassForANewPrivateOne(t *testing.T) {
	failure := newUser(t).agent().fails("clickup_chat_channel_create", args{"name": "general", "visibility": "PRIVATE"})
	require.Contains(t, failure, clickuptest.ChannelID+" (general) exists")
}

func TestChatMessageTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	id := a.message("clickup_chat_message_send", args{"channel_id": "general", "content": "Hello"})["id"]
	a.message("clickup_chat_message_update", args{"message_id": id, "text": "Hello, all"})
	newest := a.rows("clickup_chat_message_list", args{"channel_id": "general"})[0]
	require.Subset(t, newest, record{"id": id, "content": "Hello, all", "user": clickuptest.UserName})

	reply := a.message("clickup_chat_reply_send", args{"message_id": id, "text": "Hi"})["id"]
	require.Subset(t, a.row("clickup_chat_reply_list", args{"message_id": id}), record{"id": reply, "content": "Hi"})
	require.Equal(t, clickuptest.UserEmail, a.row("clickup_chat_tagged_users", args{"message_id": clickuptest.MessageID})["email"])
	a.message("clickup_chat_message_delete", args{"message_id": id})
	u.gone(chatMessages + id + "/replies")

	require.Contains(t, column(a.rows("clickup_chat_post_subtypes", nil), "name"), "Announcement")
	post := args{"channel_id": "general", "content": "It is out", "type": "message", "title": "2.4", "subtype": "announce"}
	require.Contains(t, a.fails("clickup_chat_message_send", post), "only a post")
	post["type"] = "post"
	a.message("clickup_chat_message_send", post)
	require.Equal(t, "Announcement", u.stored(generalPath, "data.0.post_data.subtype.name"))
}

func TestChatReactionTools(t *testing.T) {
	u := newUser(t)
	a := u.agent()
	with := func(emoji string) args { return args{"message_id": clickuptest.MessageID, "emoji": emoji} }
	a.message("clickup_chat_reaction_add", with("❤️"))
	a.message("clickup_chat_reaction_add", with(":+1:"))
	require.Contains(t, a.fails("clickup_chat_reaction_add", with("🦑")), "emoji's name")
	rows := a.rows("clickup_chat_reaction_list", args{"message_id": clickuptest.MessageID})
	require.Equal(t, []string{"eyes", "heart", "+1"}, column(rows, "reaction"))
	require.Equal(t, clickuptest.MemberName, rows[0]["user"])

	require.Contains(t, a.fails("clickup_chat_reaction_remove", with("eyes")), `yours are ["heart" "+1"]`)
	a.message("clickup_chat_reaction_remove", with("👍"))
	require.Len(t, u.stored(reactionsPath, "data"), 2)
}

func TestChannelCommands(t *testing.T) {
	u := newUser(t)
	id := u.row("chat", "channel-create", "--name", "ops", "--visibility", "PRIVATE")["id"]
	require.Equal(t, record{"id": id, "name": "oncall", "visibility": "PRIVATE", "type": "CHANNEL"},
		u.row("chat", "channel-update", "ops", "--name", "oncall", "--topic", "Pages"))
	require.Equal(t, "Pages", u.row("chat", "channel-get", id)["topic"])
	require.Equal(t, []string{"general", "oncall"}, column(u.rows("chat", "channel-list", "--include-closed", "--all"), "name"))
	require.Len(t, u.rows("chat", "channel-followers", "general"), 3)
	require.Equal(t, clickuptest.UserName, u.row("chat", "channel-members", id)["username"])
	u.run("chat", "channel-delete", id)
	u.gone(chatChannels + id)
	require.Equal(t, "GROUP_DM", u.row("chat", "dm", "Sam", fmt.Sprint(clickuptest.AdminID))["type"])
	require.Equal(t, "DM", u.row("chat", "dm")["type"])
}

func TestChatMessageCommands(t *testing.T) {
	u := newUser(t)
	id := u.typing("From stdin\n").row("chat", "message-send", "--channel", "general", "--text", "@-")["id"]
	require.Equal(t, "From stdin", u.stored(generalPath, "data.0.content"))
	require.Equal(t, "Edited", u.row("chat", "message-update", id, "--text", "Edited")["content"])
	require.Equal(t, "Edited", u.row("chat", "message-list", "--channel", "general", "--limit", "1")["content"])
	u.run("chat", "reply-send", id, "--text", "Noted")
	require.Equal(t, "Noted", u.row("chat", "reply-list", id)["content"])
	require.Equal(t, clickuptest.UserName, u.row("chat", "tagged-users", clickuptest.MessageID)["name"])
	require.Len(t, u.rows("chat", "post-subtypes"), 4)

	require.Equal(t, "tada", decode[args](t, u.run("chat", "reaction-add", id, "--emoji", "tada"))["reaction"])
	require.Equal(t, "tada\n", u.run("-q", "chat", "reaction-list", id))
	u.run("chat", "reaction-remove", id, "tada")
	require.Empty(t, u.stored(chatMessages+id+"/reactions", "data"))
	u.run("chat", "message-delete", id)
	u.gone(chatMessages + id + "/replies")
}
