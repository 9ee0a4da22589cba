package clickuptest

import (
	"fmt"
	"net/http"
	"time"
)

// The rest of the sample.
const (
	DocID       = "8cd0c-1001"   // Engineering handbook
	PageID      = "8cd0c-500001" // its page Onboarding
	ChildPageID = "8cd0c-500002" // Local setup, under Onboarding

	ChannelID   = "2kcha7-101"                           // general
	MessageID   = "80170000000001"                       // with a reply and a reaction
	GoalID      = "90a10000-0000-4000-8000-100000000001" // with two key results
	ViewID      = "3v1ew-101"                            // a board of Sprint 12
	ChatViewID  = "3v1ew-102"                            // a conversation in Engineering
	TimeEntryID = "4611686018427388001"                  // 90 minutes of UserID on TaskID, yesterday
	RoleID      = 4501                                   // the custom role Contractor

	TaskTemplateID   = "t-86t000001"
	ListTemplateID   = "t-901400000001"
	FolderTemplateID = "t-90150000001"
)

// addSampleRest makes everything but the hierarchy and its tasks, through the API itself.
func (c *call) addSampleRest(now time.Time) {
	ws := c.workspaces[0]
	ws.roles = []*customRole{{roleRef: roleRef{RoleID, "Contractor"}, TeamID: ws.id, Inherited: roleMember, Created: c.now}}
	for _, status := range []string{"success", "failed", "success"} {
		c.now += millis(day.Milliseconds())
		c.audit(ws, "auth-and-security", "USER_LOGIN", status)
	}

	post := func(token, path, body string, args ...any) {
		if status, reply := c.Do(token, http.MethodPost, path, fmt.Sprintf(body, args...)); status >= 300 {
			panic(fmt.Errorf("clickuptest: sample: POST %s: %s", path, reply))
		}
	}
	const v2, v3 = "/v2/team/" + WorkspaceID, "/v3/workspaces/" + WorkspaceID
	in := func(d time.Duration) int64 { return now.Add(d).UnixMilli() }

	post(Token, v3+"/docs", `{"name":"Engineering handbook","parent":{"id":%q,"type":4},"create_page":false}`, SpaceID)
	const pages = v3 + "/docs/" + DocID + "/pages"
	post(Token, pages, `{"name":"Onboarding","content":"# Welcome\n\nStart with the [style guide](https://example.com/style)."}`)
	post(Token, pages, `{"name":"Local setup","parent_page_id":%q,"content":"Install Go, then run **make test**."}`, PageID)
	post(Token, pages, `{"name":"Releasing","content":"1. Tag the commit.\n2. Publish the notes."}`)

	post(Token, v3+"/chat/channels", `{"name":"general","topic":"Anything about the product","user_ids":["%d","%d"]}`, MemberID, AdminID)
	post(AdminToken, v3+"/chat/channels/"+ChannelID+"/messages", `{"type":"message","content":"[@Alex Rivera](#user_mention#%d) is 2.4 still on track?"}`, UserID)
	post(Token, v3+"/chat/messages/"+MessageID+"/replies", `{"type":"message","content":"Yes, once the SSO fix is in."}`)
	post(MemberToken, v3+"/chat/messages/"+MessageID+"/reactions", `{"reaction":"eyes"}`)
	post(MemberToken, v3+"/chat/channels/"+ChannelID+"/messages", `{"type":"message","content":"CSV export is ready for review."}`)

	post(Token, v2+"/goal", `{"name":"Ship version 2.4","description":"On time, with no critical bugs.","color":"#32a852","due_date":%d,"multiple_owners":true,"owners":[%d]}`, in(30*day), UserID)
	post(Token, "/v2/goal/"+GoalID+"/key_result", `{"name":"Finish Sprint 12","type":"automatic","unit":"tasks","list_ids":[%q]}`, SprintListID)
	post(Token, "/v2/goal/"+GoalID+"/key_result", `{"name":"Sign up beta customers","type":"number","unit":"customers","steps_end":20,"owners":[%d]}`, AdminID)

	post(Token, "/v2/list/"+SprintListID+"/view", `{"name":"Sprint board","type":"board"}`)
	post(Token, "/v2/space/"+SpaceID+"/view", `{"name":"Stand-up","type":"conversation"}`)
	updated := c.tasks[TaskID].updated
	post(Token, v2+"/time_entries", `{"description":"Tracing the timeout","tid":%q,"start":%d,"duration":5400000,"billable":true,"tags":[{"name":"debugging"}]}`, TaskID, in(-day))
	c.tasks[TaskID].updated = updated // the sample has no change as recent as its own making
	post(Token, v2+"/time_entries", `{"description":"Sprint planning","start":%d,"duration":1800000}`, in(-3*day))
	post(Token, v2+"/group", `{"name":"Backend","members":[%d,%d]}`, UserID, MemberID)
	post(Token, v2+"/webhook", `{"endpoint":"https://example.com/clickup","events":["taskCreated","taskStatusUpdated"]}`)
	ws.webhooks[0].onlyListed = true
}
