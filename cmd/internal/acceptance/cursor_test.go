package acceptance

import (
	"fmt"
	"maps"
	"net/http"
	"strings"
	"testing"

	"github.com/stretchr/testify/require"

	"github.com/clickcrew/clickcrew/clickup/clickuptest"
)

func TestCursorToolsGiveTheBareArrayAndTheEnvelope(t *testing.T) {
	const seeded, pageSize = 51, 50
	u := newUser(t)
	post := func(path, body string) record {
		status, reply := u.clickup.Do(clickuptest.Token, http.MethodPost, path, body)
		require.Less(t, status, 300, "%s", reply)
		made := decode[struct {
			ID   string
			Data struct{ ID string }
		}](t, string(reply))
		return record{"channel_id": made.Data.ID, "message_id": made.ID}
	}
	var people, mentions []string
	for i := range seeded {
		id := u.clickup.AddMember(fmt.Sprint("Person ", i), fmt.Sprintf("p%d@example.com", i)).ID
		people, mentions = append(people, fmt.Sprintf(`"%d"`, id)), append(mentions, fmt.Sprintf("[@x](user:%d)", id))
	}
	channel := post(workspaceV3+"/chat/channels", `{"name":"all","user_ids":[`+strings.Join(people, ",")+`]}`)["channel_id"]
	message := post(chatChannels+channel+"/messages", `{"type":"message","content":"`+strings.Join(mentions, " ")+`"}`)["message_id"]
	for i := range seeded {
		post(workspaceV3+"/docs", fmt.Sprintf(`{"name":"Doc %d"}`, i))
		post(workspaceV3+"/chat/channels", fmt.Sprintf(`{"name":"room %d"}`, i))
		post(chatChannels+channel+"/messages", `{"type":"message","content":"More"}`)
		post(chatMessages+message+"/replies", `{"type":"message","content":"More"}`)
		post(chatMessages+message+"/reactions", fmt.Sprintf(`{"reaction":"emoji_%d"}`, i))
	}

	a := u.agent()
	inChannel, onMessage := args{"channel_id": channel}, args{"message_id": message}
	for name, c := range map[string]struct {
		args  args
		total int
	}{
		"clickup_doc_list":               {args{}, seeded + 1},
		"clickup_chat_channel_list":      {args{}, seeded + 2},
		"clickup_chat_channel_followers": {inChannel, seeded + 1},
		"clickup_chat_channel_members":   {inChannel, seeded + 1},
		"clickup_chat_message_list":      {inChannel, seeded + 1},
		"clickup_chat_reply_list":        {onMessage, seeded},
		"clickup_chat_reaction_list":     {onMessage, seeded},
		"clickup_chat_tagged_users":      {onMessage, seeded},
	} {
		with := func(more args) args {
			maps.Copy(more, c.args)
			return more
		}
		all := a.envelope(name, with(args{"all": true}))
		require.Len(t, all.Items, c.total, name)
		require.False(t, all.Pagination.HasMore, name)

		bare := a.try(name, c.args)
		require.Equal(t, all.Items[:pageSize], decode[[]record](t, bare.text), name)
		require.Contains(t, only(t, bare.notes), "More remains", name)

		cut := a.envelope(name, with(args{"limit": 2}))
		require.Equal(t, all.Items[:2], cut.Items, name)
		require.EqualValues(t, "cursor", cut.Pagination.Style, name)
		require.True(t, cut.Pagination.HasMore, name)
		require.Equal(t, all.Items[pageSize:], a.envelope(name, with(args{"cursor": cut.Pagination.NextCursor})).Items, name)
		require.Equal(t, all.Items[2:], a.envelope(name, with(args{"resume": cut.Pagination.Resume, "all": true})).Items, name)
	}
}
